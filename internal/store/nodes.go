package store

import (
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

var nodeTable = newTable("assent_node", "process version seq node parent kind step name")

// AddNodes lists the nodes of a new definition, which SQL could not read from its file.
func (b *Batch) AddNodes(d flow.Definition, p *model.Process) {
	var rows []row
	for n := range p.All() {
		if n == p.Root {
			continue
		}
		parent, step := "", ""
		if n.Parent != p.Root {
			parent = n.Parent.ID
		}
		if n.Step != nil {
			step = string(n.Step.Kind)
		}
		rows = append(rows, row{d.Key, d.Version, len(rows) + 1, n.ID, parent, string(n.Kind), step, n.Name})
	}
	b.insert(nodeTable, rows...)
}
