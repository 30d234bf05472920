package form

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
)

// Recompute returns the computed fields and tables that follow from changes to some fields, which are made by
// something that the form does not check. It asks only for the current values that it needs, since a table may be
// large, and refuses only what cannot be computed.
func (f *Form) Recompute(env Env, changes flow.Variables, current func(name string) any) (flow.Variables, error) {
	r, set := &record{pass: &pass{env: env, mode: Edit}, group: f.top, values: maps.Clone(changes)}, flow.Variables{}
	for _, field := range f.top.fields {
		if v := changes[field.Name]; field.columns != nil && v != nil {
			set[field.Name] = r.withDefaults(field, v)
		}
	}
	maps.Copy(r.values, set)
	isChanged := func(name string) bool {
		_, given := changes[name]
		_, recomputed := set[name]
		return given || recomputed
	}
	for _, field := range f.top.derived {
		reads := field.inputs()
		if field.computed == nil {
			reads = append(reads, field.Name)
		}
		if !slices.ContainsFunc(reads, isChanged) {
			continue
		}
		for _, name := range reads {
			if _, known := r.values[name]; !known {
				r.values[name] = current(name)
			}
		}
		if r.derive(field, false); field.computed != nil || r.values[field.Name] != nil {
			set[field.Name] = r.values[field.Name]
		}
	}
	return set, r.refusal()
}

// Defaults returns the values of the fields that have a default, as the form stores them.
func (f *Form) Defaults() flow.Variables {
	defaults := flow.Variables{}
	for _, field := range f.top.fields {
		if field.Default != nil {
			defaults[field.Name] = field.Default
		}
	}
	return defaults
}

// readsMisfit reports whether a formula reads a value that is not of its field's type.
func (r *record) readsMisfit(f *field) bool {
	probe := &record{pass: &pass{env: r.env}, group: r.group}
	for _, name := range f.computed.Variables() {
		holder := r
		if r.group.named[name] == nil {
			holder = r.outer
		}
		probe.typed(holder.group.named[name], holder.values[name])
	}
	return slices.ContainsFunc(probe.faults, func(fault Fault) bool { return fault.Reason == flow.ReasonType })
}

// withDefaults fills the cells that the rows of a table lack, which would otherwise count as 0.
func (r *record) withDefaults(table *field, v any) any {
	if rows, _ := v.([]any); !r.fits(table, len(rows)) {
		return v
	}
	return table.editRows(v, func(cells map[string]any) { maps.Copy(cells, r.defaultCells(table, cells)) })
}
