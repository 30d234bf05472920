package process

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

// fieldMark begins the name of a field in a mapping. No id of a step has a colon.
const fieldMark = "field:"

// markedField finds the field that an entry of a mapping names.
func markedField(p *model.Process, entry string) (flow.Field, bool) {
	name, marked := strings.CutPrefix(entry, fieldMark)
	field, found := fieldNamed(fieldsOf(p), name)
	return field, marked && found
}

func fieldNamed(fields []flow.Field, name string) (flow.Field, bool) {
	if at := slices.IndexFunc(fields, func(f flow.Field) bool { return f.Name == name }); at >= 0 {
		return fields[at], true
	}
	return flow.Field{}, false
}

func fieldsOf(p *model.Process) []flow.Field {
	if p.Policy.Form == nil {
		return nil
	}
	return p.Policy.Form.Fields()
}

// storedAs pairs the types that differ only in how they are shown.
var storedAs = map[flow.FieldType]flow.FieldType{flow.MoneyField: flow.NumberField, flow.LongTextField: flow.TextField}

func canBecome(was, is flow.Field) bool {
	return cmp.Or(storedAs[was.Type], was.Type) == cmp.Or(storedAs[is.Type], is.Type) && was.Multiple == is.Multiple && is.Computed == ""
}

// renaming is an entry of a mapping that names fields.
type renaming struct {
	was, is flow.Field
	leaves  bool // the old name does not keep the value
}

func findRenamings(from, to *model.Process, mapping map[string]string) (all []renaming) {
	for _, entry := range slices.Sorted(maps.Keys(mapping)) {
		if was, isField := markedField(from, entry); isField && mapping[entry] != entry {
			is, _ := markedField(to, mapping[entry])
			all = append(all, renaming{was: was, is: is})
		}
	}
	for i, r := range all {
		namesake, stays := fieldNamed(fieldsOf(to), r.was.Name)
		all[i].leaves = !stays || !canBecome(r.was, namesake) || slices.ContainsFunc(all, func(other renaming) bool { return other.is.Name == r.was.Name })
	}
	return all
}

// leftNames lists the fields whose values go on under another name alone.
func (m *matching) leftNames() (names []string) {
	for _, r := range m.renamings {
		if r.leaves {
			names = append(names, r.was.Name)
		}
	}
	return names
}

// formerField is the field of the old version whose value a field of the new one has.
func (m *matching) formerField(name string) (flow.Field, bool) {
	if at := slices.IndexFunc(m.renamings, func(r renaming) bool { return r.is.Name == name }); at >= 0 {
		return m.renamings[at].was, true
	}
	was, found := fieldNamed(fieldsOf(m.from.Model), name)
	if !found || slices.Contains(m.leftNames(), name) {
		return flow.Field{}, false
	}
	return was, true
}

// isNew reports whether the old version has no value for a field of the new one.
func (m *matching) isNew(field flow.Field) bool {
	_, known := m.formerField(field.Name)
	return !known && (!m.from.Model.Declares(field.Name) || slices.Contains(m.leftNames(), field.Name))
}

// renameFields gives each mapped field's value to the field that takes its place. All leave before any arrives, so names can be swapped.
func (m *mover) renameFields() error {
	in, root := m.in, m.root
	values := in.loadAll(root.Vars)
	for _, name := range m.leftNames() {
		in.unset(root, root.Ref, root.Vars, name)
	}
	for _, r := range m.renamings {
		if !canBecome(r.was, r.is) {
			return flow.ErrInvalid.Refuse("the field %q cannot take the place of %q: it must hold the same kind of value, and not be computed", r.is.Name, r.was.Name).OnField("mapping")
		}
		v := values[r.was.Name]
		if v == nil {
			continue
		}
		if own, _ := in.local(root, r.is.Name); own != nil && !expr.Equal(own, v) {
			return flow.ErrState.Refuse("the field %q cannot take the value of %q, since it has another; remove the one that is not wanted", r.is.Name, r.was.Name).OnField("mapping")
		}
		if err := in.setLocal(root, r.is.Name, v); err != nil {
			return err
		}
		m.note(flow.MoveChange{Kind: flow.MoveMapped, Step: fieldAsStep(r.was), To: fieldAsStep(r.is)})
	}
	return nil
}

// offerFields offers for mapping each field whose value the new form has no place for, with the new ones that could take it.
func (m *mover) offerFields() {
	for _, was := range fieldsOf(m.from.Model) {
		u := flow.Unmatched{Step: fieldAsStep(was)}
		if m.root.Vars[was.Name] == nil || m.to.Model.Declares(was.Name) || slices.ContainsFunc(m.unmatched, func(o flow.Unmatched) bool { return o.Step == u.Step }) {
			continue
		}
		for _, is := range fieldsOf(m.to.Model) {
			if m.isNew(is) && canBecome(was, is) {
				u.Candidates = append(u.Candidates, fieldAsStep(is))
			}
		}
		if u.Candidates != nil {
			m.unmatched = append(m.unmatched, u)
		}
	}
}

func fieldAsStep(f flow.Field) flow.Step { return flow.Step{Node: fieldMark + f.Name, Name: f.Label} }

// has reports whether a version has what an entry of a mapping names.
func has(d *Definition, entry string) bool {
	_, isField := markedField(d.Model, entry)
	return isField || d.Model.Nodes[entry] != nil
}

func kindOfEntry(entry string) string {
	if strings.HasPrefix(entry, fieldMark) {
		return "field"
	}
	return "step"
}
