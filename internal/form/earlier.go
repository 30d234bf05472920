package form

import (
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
)

// This file is for values that were entered in another version of a form.

// Complete returns what a form gives to the values that it finds: defaults, also of cells, and what is computed.
func (f *Form) Complete(env Env, current flow.Variables) (flow.Variables, error) {
	tables, filled := flow.Variables{}, maps.Clone(current)
	r := &record{pass: &pass{env: env}, group: f.top}
	for _, table := range f.top.fields {
		if table.columns == nil {
			continue
		}
		if rows := r.withDefaults(table, current[table.Name]); !expr.Equal(rows, current[table.Name]) {
			tables[table.Name], filled[table.Name] = rows, rows
		}
	}
	if err := r.refusal(); err != nil {
		return nil, err
	}
	set, err := f.Apply(env, filled, nil, Draft)
	maps.Copy(tables, set)
	return tables, err
}

// withoutDroppedCells leaves out the cells of columns that a table does not have, since nobody could mend them.
func (f *field) withoutDroppedCells(v any) any {
	return f.editRows(v, func(cells map[string]any) {
		maps.DeleteFunc(cells, func(name string, _ any) bool { return f.columns.named[name] == nil })
	})
}

// editRows edits a copy of a table's rows. Any other value comes back as it is.
func (f *field) editRows(v any, edit func(cells map[string]any)) any {
	rows, isList := v.([]any)
	if !isList || f.columns == nil {
		return v
	}
	rows = slices.Clone(rows)
	for i, row := range rows {
		if cells, ok := row.(map[string]any); ok {
			cells = maps.Clone(cells)
			edit(cells)
			rows[i] = cells
		}
	}
	return rows
}

// Misfits reports whether a value is not of a field's type. Cells do not count.
func (f *Form) Misfits(env Env, name string, v any) bool {
	r := &record{pass: &pass{env: env}, group: f.top}
	r.typed(f.top.named[name], v)
	return r.reasons[name] != ""
}

// ComputesFrom reports whether a formula reads a column of a table, in its row or as sum names it.
func (f *Form) ComputesFrom(table, column string) bool {
	for name, formulas := range f.Formulas() {
		for _, e := range formulas {
			quoted := strings.Contains(e.Source(), "'"+column+"'") || strings.Contains(e.Source(), `"`+column+`"`)
			if name == table && slices.Contains(e.Variables(), column) || quoted && slices.Contains(e.Variables(), table) {
				return true
			}
		}
	}
	return false
}
