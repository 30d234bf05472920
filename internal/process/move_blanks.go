package process

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

// blank is a value that an instance which had begun on the new version would have, and this one lacks.
type blank struct {
	cause   string // its own name, or that of the blank from which it is made
	renamed bool   // it may have taken the place of a value by which the old version decided
}

// findBlanks is called before new fields get their defaults, since a default is not what the applicant entered.
func (m *mover) findBlanks(at position) map[string]blank {
	if m.in.atApplicant() != nil { // they will fill it in, and every step runs again
		return nil
	}
	was, is := m.from.Model, m.to.Model
	blanks, renamed := map[string]blank{}, m.losesDecidingValue()
	lack := func(name string) {
		if m.root.Vars[name] == nil {
			for _, made := range is.WithAllMadeFrom([]string{name}) {
				blanks[made] = blank{name, renamed}
			}
		}
	}
	for node := range is.All() {
		for _, assignment := range node.Set {
			if !was.Declares(assignment.Name) && at.hasPassed(node) {
				lack(assignment.Name)
			}
		}
	}
	if f, old := is.Policy.Form, was.Policy.Form; f != nil {
		for _, field := range f.Fields() {
			demanded := field.Required && field.Default == nil && (old == nil || !old.Has(field.Name) || f.Demands(field.Name) && !old.Demands(field.Name))
			if !f.Computed(field.Name) && (demanded || renamed && !was.Declares(field.Name)) {
				lack(field.Name)
			}
		}
	}
	return blanks
}

// losesDecidingValue reports whether the new version has dropped a value of this instance by which the old one decided.
func (m *mover) losesDecidingValue() bool {
	was := m.from.Model
	lost := slices.DeleteFunc(slices.Collect(maps.Keys(m.root.Vars)), func(name string) bool { return !was.Declares(name) || m.to.Model.Declares(name) })
	if len(lost) == 0 {
		return false
	}
	lost = was.WithAllMadeFrom(lost)
	for node := range was.All() {
		if slices.ContainsFunc(decidesBy(node), func(name string) bool { return slices.Contains(lost, name) }) {
			return true
		}
	}
	return false
}

// decidesBy lists the variables whose being blank could lead past a node, or down another flow, with nobody the wiser.
func decidesBy(node *model.Node) (names []string) {
	read := func(expressions ...*expr.Expression) {
		for _, e := range expressions {
			if e != nil {
				names = append(names, e.Variables()...)
			}
		}
	}
	read(node.Skip)
	for _, f := range node.Out {
		read(f.Condition)
	}
	if node.Loop != nil {
		read(node.Loop.Collection, node.Loop.Cardinality)
	}
	if asksPeople(node) && node.Step.IfNobody == model.PassStep {
		for _, s := range node.Step.By {
			if read(s.Expression); readsField(s) {
				names = append(names, s.Name)
			}
		}
	}
	return names
}

// mustNotDecideBlank refuses a route that would rest on a blank. Where that may be a value under a new name,
// the nodes behind count too, since a return leads there.
func (m *mover) mustNotDecideBlank(blanks map[string]blank, at position) error {
	if len(blanks) == 0 {
		return nil
	}
	for node := range m.to.Model.All() {
		for _, name := range decidesBy(node) {
			if b, lacks := blanks[name]; lacks && (b.renamed || at.live[node] || at.ahead[node]) {
				return refuseAt(node, flow.ErrState, "version %d decides there by %q, for which the instance has no value; set it, or return the request to its applicant", m.to.Version, b.cause).
					Coded(flow.CodeValueMissing, "step", node.ID, "name", node.Name, "field", b.cause)
			}
		}
	}
	return nil
}
