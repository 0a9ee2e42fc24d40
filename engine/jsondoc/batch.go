package jsondoc

import (
	"slices"
	"strings"
)

// Batch is memory that many short documents share, which costs a fraction of what each having its own would.
// Any of them that is kept, keeps all. The nil Batch gives each its own.
type Batch struct {
	text      strings.Builder
	nodes     []node
	documents []document
}

// NewBatch makes room for so many documents, of so many bytes in all.
func NewBatch(documents, bytes int) *Batch {
	b := &Batch{documents: make([]document, 0, documents)}
	b.text.Grow(bytes)
	return b
}

// ParseEnvelope is Parse for an object that wraps a document, and so may be one level deeper.
func (b *Batch) ParseEnvelope(data []byte) (Value, error) { return b.parse(data, MaxDepth+1) }

// keep copies a text and its index.
func (b *Batch) keep(text []byte, nodes []node, knownUTF8 bool) *document {
	const nodesAtOnce = 2048
	if b == nil {
		return &document{string(text), slices.Clone(nodes), knownUTF8}
	}
	if len(nodes) > cap(b.nodes)-len(b.nodes) {
		b.nodes = make([]node, 0, max(len(nodes), nodesAtOnce))
	}
	b.text.Write(text)
	b.nodes = append(b.nodes, nodes...)
	b.documents = append(b.documents, document{b.text.String()[b.text.Len()-len(text):], b.nodes[len(b.nodes)-len(nodes):], knownUTF8})
	return &b.documents[len(b.documents)-1]
}
