package form

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
)

// Recompute returns the computed fields and tables that follow from some variables, which were changed by
// something that the form does not check. It refuses only what cannot be computed.
func (f *Form) Recompute(env Env, current flow.Variables, changed []string) (flow.Variables, error) {
	r, set := &record{pass: &pass{env: env, mode: Edit}, group: f.top, values: maps.Clone(current)}, flow.Variables{}
	isChanged := func(name string) bool {
		_, recomputed := set[name]
		return recomputed || slices.Contains(changed, name)
	}
	for _, name := range changed {
		if field := f.top.named[name]; field != nil && field.columns != nil && current[name] != nil {
			r.values[name] = r.withDefaults(field, current[name])
			set[name] = r.values[name]
		}
	}
	for _, field := range f.top.derived {
		if field.computed == nil && current[field.Name] == nil {
			continue // a table with no rows
		}
		if slices.ContainsFunc(field.inputs(), isChanged) || field.computed == nil && isChanged(field.Name) {
			r.derive(field, false)
			set[field.Name] = r.values[field.Name]
		}
	}
	return set, r.refusal()
}

// withDefaults fills the cells that the rows of a table lack, which would otherwise count as 0.
func (r *record) withDefaults(table *field, v any) any {
	if rows, _ := v.([]any); !r.fits(table, len(rows)) {
		return v
	}
	return table.editRows(v, func(cells map[string]any) { maps.Copy(cells, r.defaultCells(table, cells)) })
}
