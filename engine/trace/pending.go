package trace

import (
	"hash/maphash"
	"slices"

	"mcploupe/engine/jsondoc"
)

// maxPendingBytes bounds the memory that the unanswered requests of one connection hold.
const maxPendingBytes = 20 << 20

// requestKey is a sender and an id in one word, which a map finds faster than a Key. An id that is no
// small number is taken by its digest, of which 62 bits make a collision too unlikely to reckon with.
type requestKey uint64

func keyOfRequest(sender Actor, id jsondoc.Value) (key requestKey) {
	if number, ok := id.Int(); ok && uint64(number) < 1<<62 {
		key = requestKey(number) << 2
	} else {
		key = requestKey(maphash.Comparable(digestSeed, KeyOf(id)))<<2 | 2
	}
	if sender == Client {
		key |= 1
	}
	return key
}

var digestSeed = maphash.MakeSeed()

// pendingRequests holds the requests that await an answer. Over its bound, it forgets the older half.
type pendingRequests struct {
	byKey map[requestKey]*Step
	bytes int
	// lossy is set once a request was forgotten.
	lossy bool
}

// weight estimates the memory that a request holds: its text and index, its event and its step.
func weight(request *Step) int { return 2*len(request.Body.Raw()) + 1024 }

// put returns the request that had the key before.
func (p *pendingRequests) put(key requestKey, request *Step) *Step {
	if p.byKey == nil {
		p.byKey = map[requestKey]*Step{}
	}
	earlier := p.take(key)
	if p.bytes > maxPendingBytes && len(p.byKey) > 1 {
		p.forgetOlderHalf()
	}
	p.byKey[key] = request
	p.bytes += weight(request)
	return earlier
}

func (p *pendingRequests) take(key requestKey) *Step {
	request := p.byKey[key]
	if request != nil {
		delete(p.byKey, key)
		p.bytes -= weight(request)
	}
	return request
}

func (p *pendingRequests) forgetOlderHalf() {
	seqs := make([]uint64, 0, len(p.byKey))
	for _, request := range p.byKey {
		seqs = append(seqs, request.Seq)
	}
	slices.Sort(seqs)
	for key, request := range p.byKey {
		if request.Seq <= seqs[(len(seqs)-1)/2] {
			p.take(key)
		}
	}
	p.lossy = true
}
