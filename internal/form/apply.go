package form

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/value"
)

// Mode says how much of a form is checked.
type Mode int

// The modes.
const (
	Draft  Mode = iota // types only
	Submit             // all rules on all fields
	Edit               // an approver's: all rules on the fields sent, and on the computed ones that change
)

// Apply checks changes on top of the current variables, and returns all that must be set: the changes as the
// form stores them, every computed field and, except in an edit, the defaults of fields that were never set.
// A refusal is [flow.ErrInvalid], and lists every faulty field.
func (f *Form) Apply(env Env, current, changes flow.Variables, mode Mode) (flow.Variables, error) {
	r, set := f.apply(&pass{env: env, mode: mode}, current, changes)
	if err := r.refusal(); err != nil {
		return nil, err
	}
	return set, nil
}

func (f *Form) apply(p *pass, current, changes flow.Variables) (*record, flow.Variables) {
	r, mode := &record{pass: p, group: f.top, values: map[string]any{}}, p.mode
	sent := r.normal(changes)
	r.take(sent)
	set := flow.Variables(maps.Clone(r.values))
	for _, field := range f.top.fields {
		old, isSet := current[field.Name]
		switch _, isSent := sent[field.Name]; {
		case isSent:
		case !isSet && field.Default != nil && mode != Edit:
			r.values[field.Name], set[field.Name] = field.Default, field.Default
		case mode == Submit && field.computed == nil:
			// A set step or the host may have put anything there.
			r.values[field.Name] = r.typed(field, field.withoutDroppedCells(old))
		default:
			r.values[field.Name] = old
		}
	}
	for _, field := range f.top.derived {
		_, isSent := sent[field.Name]
		r.derive(field, isSent)
		if v := r.values[field.Name]; field.computed != nil || isSent || !expr.Equal(v, current[field.Name]) {
			set[field.Name] = v
		}
	}
	before := &record{pass: r.pass, group: f.top, values: current}
	for _, field := range f.top.fields {
		v, isSet := set[field.Name]
		if mode == Submit || mode == Edit && isSet && (field.computed == nil || !expr.Equal(v, current[field.Name])) {
			r.values[field.Name] = r.typed(field, r.values[field.Name])
			r.check(field, true)
		} else if mode == Edit && field.Required && isEmpty(r.values[field.Name]) && r.shows(field) && !before.shows(field) {
			r.fault(r.path(field), flow.ReasonRequired, "is required after this edit")
		}
	}
	return r, set
}

func (p *pass) normal(values flow.Variables) map[string]any {
	normal := make(map[string]any, len(values))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		var err error
		if normal[name], err = value.Normal(values[name]); err != nil {
			p.fault(name, flow.ReasonType, "is not valid: %v", err)
		}
	}
	return normal
}

// derive computes a field, or the computed cells of a table. If it was sent, what it holds must agree.
func (r *record) derive(f *field, isSent bool) {
	if f.computed != nil {
		v := r.compute(f)
		if !r.makes(f, v) {
			v = nil
		}
		if claimed := r.values[f.Name]; isSent && claimed != nil && !expr.Equal(claimed, v) {
			r.fault(r.path(f), flow.ReasonComputed, "is computed, and the value sent differs; leave it out")
		}
		r.values[f.Name] = v
		return
	}
	list, _ := r.values[f.Name].([]any)
	if list == nil {
		return
	}
	list = slices.Clone(list) // normal values are shared, and never modified
	for i, item := range list {
		if cells, ok := item.(map[string]any); ok {
			row := r.row(f, i, make(map[string]any, len(cells)+len(f.columns.derived)))
			maps.Copy(row.values, cells)
			for _, column := range f.columns.derived {
				row.derive(column, isSent)
			}
			list[i] = row.values
		}
	}
	r.values[f.Name] = list
}

// compute gives null where every input is missing, or where the expression fails for want of one.
// Otherwise a missing input counts as 0: a sum that turned null for one blank field would slip under every threshold.
func (r *record) compute(f *field) any {
	inputs, missing := f.computed.Variables(), 0
	for _, name := range inputs {
		if v, _, _ := r.Variable(name); v == nil {
			missing++
		}
	}
	if missing > 0 && missing == len(inputs) || r.stage == written || r.failure != nil {
		return nil
	}
	v, err := f.computed.Eval(r)
	switch {
	case err == nil:
	case r.mode == Draft || missing > 0 && !r.readsMisfit(f):
		return nil
	case r.mode == Edit: // the error may quote a field that is hidden from this approver
		r.fault(r.path(f), flow.ReasonEvaluation, "cannot be computed from these values")
		return nil
	default:
		r.fault(r.path(f), flow.ReasonEvaluation, "cannot be computed: %v", err)
		return nil
	}
	v = r.typed(f, v)
	if number, ok := v.(flow.Number); ok && f.Decimals != nil {
		return r.typed(f, rounded(number, *f.Decimals).Text('f'))
	}
	return v
}
