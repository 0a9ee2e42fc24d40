package judge

import (
	"fmt"
	"slices"
	"strings"

	"mcploupe/engine/jsondoc"
	"mcploupe/engine/trace"
)

// hindrances are what kept probes from showing anything, so that a report can say why their rules are not observed.
type hindrances []hindrance

type hindrance struct {
	cause  string
	probes []string
}

// maxHindered bounds both the causes and the probes of each.
const maxHindered = 64

// note takes an event of a probe.
func (h *hindrances) note(e *trace.Event) {
	var cause string
	switch {
	case e.Kind == trace.KindSkip:
		cause = jsondoc.Clip(e.Text, 400)
	case e.Status == 429:
		cause = "a rate limit (HTTP 429) turned requests away; raise it for this client"
	case trace.IsTransient(e.Status):
		cause = fmt.Sprintf("the server or its gateway answered HTTP %d", e.Status)
	default:
		return
	}
	i := slices.IndexFunc(*h, func(known hindrance) bool { return known.cause == cause })
	if i < 0 {
		if i = len(*h); i == maxHindered {
			return
		}
		*h = append(*h, hindrance{cause: strings.Clone(cause)})
	}
	if known, probe := &(*h)[i], jsondoc.Clip(e.Probe, 80); len(known.probes) < maxHindered && !slices.Contains(known.probes, probe) {
		known.probes = append(known.probes, strings.Clone(probe))
	}
}

func (h *hindrances) notes() (notes []string) {
	for _, known := range *h {
		notes = append(notes, fmt.Sprintf("%s. What these probes test may not be observed: %s", known.cause, strings.Join(known.probes, ", ")))
	}
	return notes
}
