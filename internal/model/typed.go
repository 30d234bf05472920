package model

import "github.com/assent-bpm/assent/flow"

// Typed is what a step of a node type says, as it was written.
type Typed struct {
	Key         string
	Settings    flow.Variables
	Lines       map[string]int // of each setting
	StatesFinal bool           // it says whether it is final
	Bound       bool           // its type has been found, and has said what the node does
}

// NodeTypes are the types that the file of a process brings with it.
type NodeTypes struct {
	Declared []flow.NodeType // by its author, for the catalogue
	Carried  []flow.NodeType // from the catalogue, as they were when it was published
}

// Add adds those of another process.
func (t *NodeTypes) Add(more NodeTypes) {
	t.Declared, t.Carried = append(t.Declared, more.Declared...), append(t.Carried, more.Carried...)
}

// Assigned returns the variables that the set steps assign, so far as their types are bound.
func (p *Process) Assigned() map[string]bool {
	assigned := map[string]bool{}
	for n := range p.All() {
		for _, assignment := range n.Set {
			assigned[assignment.Name] = true
		}
	}
	return assigned
}
