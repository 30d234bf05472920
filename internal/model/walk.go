package model

import (
	"iter"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/internal/expr"
)

// All yields the root and every node below it, in the order of the file.
func (p *Process) All() iter.Seq[*Node] {
	return func(yield func(*Node) bool) { p.Root.walk(yield) }
}

func (n *Node) walk(yield func(*Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.Children {
		if !child.walk(yield) {
			return false
		}
	}
	return true
}

// Expressions yields every expression of the process, each with the node or flow that holds it.
func (p *Process) Expressions() iter.Seq2[Place, *expr.Expression] {
	return func(yield func(Place, *expr.Expression) bool) {
		each := func(place Place, list expressions) bool {
			for _, e := range list {
				if !yield(place, e) {
					return false
				}
			}
			return true
		}
		if !each(p.Root.Place(), p.Policy.expressions()) {
			return
		}
		for n := range p.All() {
			if !each(n.Place(), n.expressions()) {
				return
			}
			for _, f := range n.Out {
				var list expressions
				list.add(f.Condition, f.Skip)
				list.addListeners(f.Listeners)
				if !each(f.Place(), list) {
					return
				}
			}
		}
	}
}

func (p Policy) expressions() (list expressions) {
	list.add(p.Title)
	list.addSelectors(p.Managers)
	list.addSelectors(p.Starters)
	if p.Form != nil {
		list.add(p.Form.Expressions()...)
	}
	return list
}

func (n *Node) expressions() (list expressions) {
	if s := n.Step; s != nil {
		list.addSelectors(s.By)
		list.addSelectors(s.Fallback)
	}
	if n.Form != nil {
		list.add(n.Form.Expressions()...)
	}
	for _, assignment := range n.Set {
		list.addLeaves(assignment.Value)
	}
	list.add(n.Skip)
	list.addListeners(n.Listeners)
	if e := n.Event; e != nil {
		list.add(e.Name, e.Condition)
		list.addMappings(e.In)
		list.addMappings(e.Received)
		if e.Timer != nil {
			list.add(e.Timer.When, e.Timer.Until)
		}
	}
	if l := n.Loop; l != nil {
		list.add(l.Cardinality, l.Collection, l.Completion)
		for _, a := range l.Aggregations {
			list.add(a.Target)
			list.addMappings(a.Variables)
		}
	}
	if t := n.Task; t != nil {
		list.add(t.Name, t.Description, t.Assignee, t.Owner, t.Due, t.Priority, t.Category, t.FormKey, t.IDVariable, t.CompleterVariable)
		list.add(t.CandidateUsers...)
		list.add(t.CandidateGroups...)
		list.addListeners(t.Listeners)
	}
	if s := n.Service; s != nil {
		list.add(s.Expression, s.Topic)
		for _, name := range slices.Sorted(maps.Keys(s.Fields)) {
			list.add(s.Fields[name])
		}
		list.addLeaves(s.Settings)
		if s.Form != nil {
			list.add(s.Form.Expressions()...)
		}
		list.addMappings(s.In)
		list.addMappings(s.Out)
	}
	if c := n.Call; c != nil {
		list.add(c.Process, c.BusinessKey, c.InstanceName, c.IDVariable)
		list.addMappings(c.In)
		list.addMappings(c.Out)
	}
	return list
}

type expressions []*expr.Expression

func (list *expressions) add(more ...*expr.Expression) {
	for _, e := range more {
		if e != nil {
			*list = append(*list, e)
		}
	}
}

func (list *expressions) addListeners(listeners []Listener) {
	for _, l := range listeners {
		list.add(l.Call)
	}
}

func (list *expressions) addMappings(mappings []Mapping) {
	for _, m := range mappings {
		list.add(m.Expression)
	}
}

func (list *expressions) addSelectors(selectors []Selector) {
	for _, s := range selectors {
		list.add(s.Expression)
	}
}

func (list *expressions) addLeaves(value any) {
	switch value := value.(type) {
	case *expr.Expression:
		list.add(value)
	case []any:
		for _, item := range value {
			list.addLeaves(item)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			list.addLeaves(value[key])
		}
	}
}

// UsesCalendar reports whether a timer, timeout or due date counts in a working calendar.
func (p *Process) UsesCalendar(name string) bool {
	for _, n := range p.Nodes {
		if n.Task != nil && n.Task.Calendar == name || n.Event != nil && n.Event.Timer != nil && n.Event.Timer.Calendar == name ||
			n.Step != nil && slices.ContainsFunc(n.Step.Timeouts, func(t Timeout) bool { return t.Calendar == name }) {
			return true
		}
	}
	return false
}
