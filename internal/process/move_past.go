package process

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// Past is all the tasks and copies of an outermost instance, in order, as they were before the command.
// The state does not remember who had them.
type Past struct {
	Tasks  []flow.Task
	Copies []flow.Copy
}

// pastMove is what a move made of the steps. Closed tasks and copies keep the ids that
// their steps had, and an id may mean another step in each version.
type pastMove struct {
	Instance ids.Ref           `json:"instance,omitempty"`
	Seq      int64             `json:"seq"`
	From     flow.DefinitionID `json:"from"`
	To       flow.DefinitionID `json:"to"`
	Renamed  map[string]string `json:"renamed,omitempty"` // to "" for a step that had no counterpart
}

func (m *mover) rememberMove() {
	move := pastMove{Instance: m.root.Ref, Seq: m.in.next(), From: m.from.ID, To: m.to.ID, Renamed: map[string]string{}}
	for node := range m.from.Model.All() {
		if id := m.idOf(node.ID); node.Step != nil && id != node.ID {
			move.Renamed[node.ID] = id
		}
	}
	m.in.Moves = append(m.in.Moves, move)
}

// origin says where a task or a copy came from.
type origin struct {
	instance   ids.Ref
	definition flow.DefinitionID // that its instance was last on
	node       string
	seq        int64 // at which its id was written for good
}

func (m *mover) originOfTask(t flow.Task) origin {
	o := origin{ids.Parse(t.Instance).Ref, t.Definition, t.Node, t.Sequence}
	if t.Closed.IsZero() { // every earlier move has renamed it
		o.seq = m.in.Moves[len(m.in.Moves)-1].Seq
	}
	return o
}

func originOfCopy(c flow.Copy) origin {
	return origin{ids.Parse(c.Instance).Ref, c.Definition, c.Node, c.Sequence}
}

// career is a node as it was at first, before this move, and after it. One that was dropped stays as it last was.
type career struct{ first, was, is *model.Node }

// follow takes a node through the moves that came after it. Its career is empty if it is no node of the model.
func (m *mover) follow(o origin) (c career, _ error) {
	moves := slices.DeleteFunc(slices.Clone(m.in.Moves), func(move pastMove) bool { return move.Instance != o.instance || move.Seq < o.seq })
	if len(moves) > 0 {
		o.definition = moves[0].From
	}
	from, err := m.in.world.Definition(o.definition)
	if err != nil {
		return c, err
	}
	node, dropped := from.Model.Nodes[o.node], false
	if c = (career{node, node, node}); node == nil || node.Step == nil {
		return c, nil
	}
	for _, move := range moves {
		to, err := m.in.world.Definition(move.To)
		if err != nil {
			return c, err
		}
		next := move.counterpart(c.is.ID, dropped, from.Model, to.Model)
		if c.was, dropped, from = c.is, next == nil, to; !dropped {
			c.is = next
		}
	}
	if o.instance != m.root.Ref {
		c.was = c.is
	}
	return c, nil
}

// counterpart is nil if the step has none. One that was dropped comes back as a new step with its id.
func (move pastMove) counterpart(id string, dropped bool, from, to *model.Process) *model.Node {
	if dropped && (from.Nodes[id] != nil || slices.Contains(slices.Collect(maps.Values(move.Renamed)), id)) {
		return nil
	}
	if renamed, differs := move.Renamed[id]; differs {
		id = renamed
	}
	if node := to.Nodes[id]; node != nil && node.Step != nil {
		return node
	}
	return nil
}
