package model

import "github.com/assent-bpm/assent/internal/form"

// About how many bytes of memory each part of a process takes.
const (
	processWeight = 4 << 10
	xmlByteWeight = 3 // its texts, and the settings that are read from them
	nodeWeight    = 700
	flowWeight    = 150
)

// Weight estimates the memory that the process takes once all its expressions have been evaluated.
func (p *Process) Weight() int {
	weight := processWeight + xmlByteWeight*p.XMLBytes + p.Policy.Form.Weight()
	counted := map[*form.Form]bool{}
	for n := range p.All() {
		weight += nodeWeight + flowWeight*len(n.Out)
		if s := n.Service; s != nil && !counted[s.Form] { // the steps of one node type share its form
			weight, counted[s.Form] = weight+s.Form.Weight(), true
		}
	}
	for _, e := range p.Expressions() {
		weight += e.Weight()
	}
	return weight
}
