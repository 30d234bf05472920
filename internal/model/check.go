package model

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
)

// Check returns what is wrong with the shape of the graph, by line. The caller adds the file's name.
func (p *Process) Check() flow.Problems {
	c := checker{ids: map[string]int{}}
	for n := range p.All() {
		c.id(n.Place())
		c.connections(n)
		c.event(n)
		c.boundaries(n)
		if n.IsScope() {
			c.scope(n)
		}
		if n.Loop != nil && n.Loop.Cardinality == nil && n.Loop.Collection == nil {
			c.fault(n, "noCount", "it is multi-instance but has no count; give it a collection or a loopCardinality")
		}
	}
	c.cycles(p)
	slices.SortStableFunc(c.problems, func(a, b flow.Problem) int { return cmp.Compare(a.Line, b.Line) })
	return c.problems
}

type checker struct {
	ids      map[string]int // the line of each id's first use
	problems flow.Problems
}

func (c *checker) add(p flow.Problem) { c.problems = append(c.problems, p) }

func (c *checker) fault(n *Node, code, format string, args ...any) {
	c.add(n.Place().Fault(format, args...).Coded(code))
}

func (c *checker) id(at Place) {
	if utf8.RuneCountInString(at.ID) > flow.MaxNameLength {
		c.add(at.Fault("its id is longer than %d characters", flow.MaxNameLength).Coded("badId"))
	}
	if line, taken := c.ids[at.ID]; taken {
		c.add(at.Fault("its id is already used on line %d; give each element its own", line).Coded("idTwice"))
		return
	}
	c.ids[at.ID] = at.Line
}

func (c *checker) connections(n *Node) {
	if len(n.Out) == 0 && (n.Kind == ExclusiveGateway || n.Kind == EventGateway) {
		c.fault(n, "noWayOut", "no flow leaves it; add one, or use an end event")
	}
	for _, f := range n.Out {
		c.id(f.Place())
		from, to := f.From, f.To
		switch {
		case from.Parent != to.Parent:
			c.add(f.Place().Fault("it crosses the border of a sub-process, from %s to %s; connect to the sub-process itself", from.Place(), to.Place()).Coded("crossesBorder"))
		case to.Kind == StartEvent || to.Kind == BoundaryEvent || to.Kind == EventSubProcess:
			c.add(f.Place().Fault("it leads to %s, which no flow may enter", to.Place()).Coded("badConnection"))
		case from.Kind == EndEvent || from.Kind == EventSubProcess:
			c.add(f.Place().Fault("it comes from %s, which no flow may leave", from.Place()).Coded("badConnection"))
		case from.Kind == EventGateway && (to.Kind != CatchEvent || to.Is(Link)):
			c.add(f.Place().Fault("it leads from %s to %s; only intermediate catch events may follow that gateway", from.Place(), to.Place()).Coded("afterEventGateway"))
		}
	}
}

func (c *checker) scope(n *Node) {
	depth := 0
	for outer := n.Parent; outer != nil; outer = outer.Parent {
		depth++
	}
	if depth == flow.MaxNesting+1 {
		c.fault(n, "tooDeep", "it is nested more than %d deep", flow.MaxNesting)
	}
	starts := n.Starts()
	if len(starts) == 0 {
		c.fault(n, "noStart", "it has no start event; add one")
	}
	var plain *Node
	for _, start := range starts {
		switch {
		case start.Event != nil:
		case n.Kind == EventSubProcess:
			c.fault(start, "noTrigger", "it starts an event sub-process, so it needs an event definition")
		case plain != nil:
			c.fault(start, "startTwice", "%s is already a plain start of %s; keep one, and fork after it with a gateway", plain.Place(), n.Place())
		default:
			plain = start
		}
	}
	c.distinctMessages(starts)
}
