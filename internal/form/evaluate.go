package form

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
)

// FieldOf returns the field that a path such as rows[1].cost lies in.
func FieldOf(path string) string {
	field, _, _ := strings.Cut(path, "[")
	return field
}

// Evaluate is [Form.Apply] for someone who is still typing: it reports faults and refuses nothing.
//
// The hidden fields take no part, or trying values would tell theirs. What is computed from one stays as it is,
// and what is shown according to one is shown.
func (f *Form) Evaluate(env Env, current, changes flow.Variables, mode Mode, hidden []string) (flow.FormState, error) {
	unknown := slices.Clone(hidden)
	readsUnknown := func(names []string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return slices.Contains(unknown, name) })
	}
	for _, field := range f.top.derived {
		if readsUnknown(field.inputs()) {
			unknown = append(unknown, field.Name)
		}
	}
	known, changes := maps.Clone(current), maps.Clone(changes)
	maps.DeleteFunc(known, func(name string, _ any) bool { return slices.Contains(hidden, name) })
	maps.DeleteFunc(changes, func(name string, _ any) bool { return f.Computed(name) })
	r, _ := f.apply(&pass{env: env, mode: mode}, known, changes)
	shown, err := f.Shown(env, r.values)
	if r.failure != nil || err != nil {
		return flow.FormState{}, cmp.Or(r.failure, err)
	}
	state := flow.FormState{Shown: shown, Variables: flow.Variables{}, Faults: map[string]string{}}
	for _, field := range f.top.fields {
		if field.shownWhen != nil && readsUnknown(field.shownWhen.Variables()) {
			shown[field.Name] = true
		}
	}
	for _, field := range f.top.derived {
		if !slices.Contains(unknown, field.Name) {
			state.Variables[field.Name] = r.values[field.Name]
		}
	}
	for path, reason := range r.reasons {
		if !slices.Contains(unknown, FieldOf(path)) {
			state.Faults[path] = reason
		}
	}
	maps.DeleteFunc(shown, func(path string, _ bool) bool { return slices.Contains(hidden, FieldOf(path)) })
	return state, nil
}

// HoldsFiles reports whether a field is an attachment, or a table that has one as a column.
func (f *Form) HoldsFiles(name string) bool {
	isFile := func(field flow.Field) bool { return field.Type == flow.AttachmentField }
	return f.Has(name) && (isFile(f.top.named[name].Field) || slices.ContainsFunc(f.top.named[name].Columns, isFile))
}

// Fields describes the readable properties.
func (p *Properties) Fields() (fields []flow.Field) {
	for _, property := range p.List {
		if property.Readable {
			fields = append(fields, property.field())
		}
	}
	return fields
}
