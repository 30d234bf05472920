package process

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

// blanks are the values that a version counts on and the instance lacks. Each leads to itself, or to the blank from which it is made.
type blanks map[string]string

func (b blanks) add(p *model.Process, name string) {
	for _, made := range p.WithAllMadeFrom([]string{name}) {
		b[made] = name
	}
}

// findBlanks judges the instance by the version that it is on: the required fields, and what the steps behind it set.
func (m *mover) findBlanks(at position) blanks {
	in, p, found := m.in, m.root.definition().Model, blanks{}
	for node := range p.All() {
		for _, assignment := range node.Set {
			if m.root.Vars[assignment.Name] == nil && at.hasPassed(node) {
				found.add(p, assignment.Name)
			}
		}
	}
	if f := p.Policy.Form; f != nil {
		values := in.loadAll(m.root.Vars)
		shown, unknown := f.Shown(formEnv{in.world, in.at(m.root)}, values)
		for _, field := range f.Fields() {
			if field.Required && values[field.Name] == nil && (shown[field.Name] || unknown != nil) {
				found.add(p, field.Name)
			}
		}
	}
	return found
}

// possibleRenames lists the new fields that have no value, if the new version drops a value by which the old one decided.
// It is called before they get their defaults, since a default is not what the applicant entered.
func (m *mover) possibleRenames() (names []string) {
	was, is := m.from.Model, m.to.Model
	lost := slices.DeleteFunc(slices.Collect(maps.Keys(m.root.Vars)), func(name string) bool { return !was.Declares(name) || is.Declares(name) })
	if len(lost) == 0 || is.Policy.Form == nil {
		return nil
	}
	gone := blanks{}
	for _, name := range lost {
		gone.add(was, name)
	}
	if !slices.ContainsFunc(slices.Collect(was.All()), func(node *model.Node) bool { return len(gone.deciding(node)) > 0 }) {
		return nil
	}
	for _, field := range is.Policy.Form.Fields() {
		if !was.Declares(field.Name) && m.root.Vars[field.Name] == nil && field.Computed == "" {
			names = append(names, field.Name)
		}
	}
	return names
}

// deciding lists the blanks that could lead past a node, or down another flow, with nobody the wiser.
func (b blanks) deciding(node *model.Node) (names []string) {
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
	if call := node.Call; call != nil { // it may decide by whatever it is given
		if call.InheritVariables {
			return slices.Sorted(maps.Keys(b))
		}
		for _, in := range call.In {
			read(in.Expression)
			names = append(names, in.Source)
		}
	}
	return slices.DeleteFunc(names, func(name string) bool { return b[name] == "" })
}

// mustNotDecideBlank refuses a route that would rest on a blank, unless it did so before. A node behind counts, since
// a return leads there; but not a new one, which can only pass by people whom the old version never asked.
func (m *mover) mustNotDecideBlank(before, now blanks, at position) error {
	if len(now) == 0 || m.in.atApplicant() != nil { // they will fill it in, and every step runs again
		return nil
	}
	excused := map[*model.Node][]string{}
	for was, is := range m.nodes {
		excused[is] = append(excused[is], before.deciding(was)...)
	}
	for node := range m.to.Model.All() {
		if names := minus(now.deciding(node), excused[node]); len(names) > 0 && (m.known[node] || !at.hasPassed(node)) {
			return refuseAt(node, flow.ErrState, "version %d decides there by %q, for which the instance has no value; map a field to it, or return the request to its applicant", m.to.Version, now[names[0]]).
				Coded(flow.CodeValueMissing, "step", node.ID, "name", node.Name, "field", now[names[0]])
		}
	}
	return nil
}
