package model

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
)

// TraceHidden prepares [Step.Hidden] and [Process.EverHidden]. It is called when the process is whole, and again if node types then add to it.
func (p *Process) TraceHidden() {
	madeFrom := map[string][]string{}
	p.madeFrom, p.made = madeFrom, map[string]bool{}
	note := func(name string, sources expressions) {
		p.made[name] = true
		for _, e := range sources {
			for _, source := range e.Variables() {
				madeFrom[source] = append(madeFrom[source], name)
			}
		}
	}
	if p.Policy.Form != nil {
		for name, formulas := range p.Policy.Form.Formulas() {
			note(name, formulas)
		}
	}
	for n := range p.All() {
		for _, assignment := range n.Set {
			var sources expressions
			sources.addLeaves(assignment.Value)
			note(assignment.Name, sources)
		}
		if n.Loop != nil && n.Loop.Collection != nil && n.Loop.ElementVariable != "" {
			note(n.Loop.ElementVariable, expressions{n.Loop.Collection})
		}
	}
	ever := map[string]bool{}
	for n := range p.All() {
		if n.Step != nil {
			n.Step.madeFrom = madeFrom
		}
		for _, name := range n.Step.Hidden() {
			ever[name] = true
		}
	}
	p.everHidden = slices.Sorted(maps.Keys(ever))
}

// Hidden lists what a step hides, with all that the process makes from that, unless the step names it as read or edit.
// The maps in also have the form of [Process.MadeFrom], and add what earlier versions made.
func (s *Step) Hidden(also ...map[string][]string) (names []string) {
	if s == nil {
		return nil
	}
	for name, access := range s.Fields {
		if access == flow.Hidden {
			names = append(names, name)
		}
	}
	return spread(names, s.Fields, append(also, s.madeFrom))
}

// WithAllMadeFrom returns some names, with all that the process makes from them.
func (p *Process) WithAllMadeFrom(names []string, also ...map[string][]string) []string {
	return spread(slices.Clone(names), nil, append(also, p.madeFrom))
}

func spread(names []string, except map[string]flow.Access, links []map[string][]string) []string {
	seen := map[string]bool{}
	for i := 0; i < len(names); i++ {
		for _, madeFrom := range links {
			for _, made := range madeFrom[names[i]] {
				if _, excepted := except[made]; !excepted && !seen[made] {
					seen[made], names = true, append(names, made)
				}
			}
		}
	}
	return names
}

// MadeFrom gives, for each variable, those that the process makes from it directly. It must not be changed.
func (p *Process) MadeFrom() map[string][]string { return p.madeFrom }

// Declares reports whether a variable is a field of the form, or one that the process makes.
func (p *Process) Declares(name string) bool {
	return p.made[name] || p.Policy.Form != nil && p.Policy.Form.Has(name)
}

// EverHidden lists what some step hides, in order. The list must not be changed.
func (p *Process) EverHidden() []string { return p.everHidden }
