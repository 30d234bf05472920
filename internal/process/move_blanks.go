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

// findBlanks judges the instance by the version that it is on: the required fields, those whose value
// is of another type, and what the steps behind it set.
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
		env, values := formEnv{in.world, in.at(m.root)}, in.loadAll(m.root.Vars)
		shown, unknown := f.Shown(env, values)
		for _, field := range f.Fields() {
			if v := values[field.Name]; field.Required && v == nil && (shown[field.Name] || unknown != nil) || f.Misfits(env, field.Name, v) {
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
	values := m.in.loadAll(m.root.Vars)
	lost := slices.DeleteFunc(slices.Collect(maps.Keys(values)), func(name string) bool { return values[name] == nil || !was.Declares(name) || is.Declares(name) })
	if is.Policy.Form == nil {
		return m.possibleRenamesInCaller()
	} else if len(lost) == 0 {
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
		if m.isNew(field) && values[field.Name] == nil && field.Computed == "" {
			names = append(names, field.Name)
		}
	}
	return names
}

// possibleRenamesInCaller is for a called instance with no form. It goes by its copy of the request's fields, and takes one that it lacks for blank.
func (m *mover) possibleRenamesInCaller() []string {
	if m.in.Root.policy().Form == nil {
		return nil
	}
	hasValue := func(name string) bool {
		v, _, _ := m.in.at(m.root).Variable(name)
		return v != nil
	}
	was, is := inputsOf(m.from.Model), inputsOf(m.to.Model)
	if !slices.ContainsFunc(minus(was, is), hasValue) {
		return nil
	}
	return slices.DeleteFunc(minus(is, was), hasValue)
}

// inputsOf lists what a process decides by or makes values from, and does not declare.
func inputsOf(p *model.Process) []string {
	names := slices.Sorted(maps.Keys(p.MadeFrom()))
	for node := range p.All() {
		names = append(names, decidesBy(node)...)
	}
	return slices.DeleteFunc(distinct(names), p.Declares)
}

// outdatedFields lists those whose values the new version could misread, though they are of its types.
func (m *mover) outdatedFields() (names []string) {
	for _, is := range fieldsOf(m.to.Model) {
		was, _ := m.formerField(is.Name)
		v, _ := m.in.local(m.root, is.Name)
		if rows, _ := v.([]any); len(rows) > 0 && m.lacksColumn(was, is) || mayRenameOption(was, is, v) {
			names = append(names, is.Name)
		}
	}
	return names
}

// mayRenameOption reports whether an option that was chosen is gone, and a new one may stand for it.
func mayRenameOption(was, is flow.Field, chosen any) bool {
	offers := func(f flow.Field, v any) bool {
		return slices.ContainsFunc(f.Options, func(o flow.Option) bool { return o.Value == expr.Format(v) })
	}
	all, isList := chosen.([]any)
	if !isList && chosen != nil {
		all = []any{chosen}
	}
	return slices.ContainsFunc(all, func(v any) bool { return !offers(is, v) }) &&
		slices.ContainsFunc(is.Options, func(o flow.Option) bool { return !offers(was, o.Value) })
}

// lacksColumn reports whether a formula reads a new column that is required and has no default, or that may be a dropped one.
func (m *mover) lacksColumn(was, is flow.Field) bool {
	dropped := columnsOnlyIn(was, is)
	return slices.ContainsFunc(columnsOnlyIn(is, was), func(column flow.Field) bool {
		renamed := slices.ContainsFunc(dropped, func(old flow.Field) bool { return canBecome(old, column) })
		return (renamed || column.Required && column.Default == nil) && m.to.Model.Policy.Form.ComputesFrom(is.Name, column.Name)
	})
}

// columnsOnlyIn lists the columns that are entered in one table, and that another does not have.
func columnsOnlyIn(table, other flow.Field) []flow.Field {
	return slices.DeleteFunc(slices.Clone(table.Columns), func(column flow.Field) bool {
		_, shared := fieldNamed(other.Columns, column.Name)
		return shared || column.Computed != ""
	})
}

// deciding lists the blanks among what a node decides by. A call may decide by whatever it is given.
func (b blanks) deciding(node *model.Node) []string {
	if node.Call != nil && node.Call.InheritVariables {
		return slices.Sorted(maps.Keys(b))
	}
	return slices.DeleteFunc(decidesBy(node), func(name string) bool { return b[name] == "" })
}

// decidesBy lists the variables that, if blank, could lead past a node or down another flow with nobody the wiser.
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
	if call := node.Call; call != nil {
		for _, in := range call.In {
			read(in.Expression)
			names = append(names, in.Source)
		}
	}
	return names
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
			return refuseAt(node, flow.ErrState, "version %d decides there by %q, for which the instance has no value that fits; map a field to it, or return the request to its applicant", m.to.Version, now[names[0]]).
				Coded(flow.CodeValueMissing, "step", node.ID, "name", node.Name, "field", now[names[0]])
		}
	}
	return nil
}
