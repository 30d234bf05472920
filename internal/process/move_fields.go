package process

import (
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// fieldMark begins the name of a field in a mapping. No id of a step has a colon.
const fieldMark = "field:"

// markedField finds the field that an entry of a mapping names.
func markedField(p *model.Process, entry string) (flow.Field, bool) {
	name, marked := strings.CutPrefix(entry, fieldMark)
	if !marked || p.Policy.Form == nil || !p.Policy.Form.Has(name) {
		return flow.Field{}, false
	}
	fields := fieldsOf(p)
	return fields[slices.IndexFunc(fields, func(f flow.Field) bool { return f.Name == name })], true
}

func fieldsOf(p *model.Process) []flow.Field {
	if p.Policy.Form == nil {
		return nil
	}
	return p.Policy.Form.Fields()
}

func canBecome(was, is flow.Field) bool { return was.Type == is.Type && is.Computed == "" }

// renameFields gives each mapped field's value to the field that takes its place, unless that has one.
func (m *mover) renameFields() error {
	in, root := m.in, m.root
	for _, entry := range slices.Sorted(maps.Keys(m.request.Mapping)) {
		was, isField := markedField(m.from.Model, entry)
		is, _ := markedField(m.to.Model, m.request.Mapping[entry])
		if !isField || root.Vars[was.Name] == nil || root.Vars[is.Name] != nil {
			continue
		}
		if !canBecome(was, is) {
			return flow.ErrInvalid.Refuse("the field %q cannot take the place of %q: it must be of the same type, and not computed", is.Name, was.Name).OnField("mapping")
		}
		v := in.load(root.Vars[was.Name])
		err := in.unnoticed(root, func() error {
			if !m.to.Model.Declares(was.Name) {
				in.unset(root, root.Ref, root.Vars, was.Name)
			}
			return in.setLocal(root, is.Name, v)
		})
		if err != nil {
			return err
		}
		root.Process.noteMadeFrom(was.Name, is.Name)
		m.note(flow.MoveChange{Kind: flow.MoveMapped, Step: fieldAsStep(was), To: fieldAsStep(is)})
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
			if !m.from.Model.Declares(is.Name) && canBecome(was, is) {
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
