// Package form holds the rules of forms: what each field takes, when it is shown, and how it is computed.
package form

import (
	"cmp"
	"regexp"
	"slices"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/expr"
)

// Env is what a form may ask about. An error that is no *flow.Error fails the command, and blames no field.
type Env interface {
	Zone() *time.Location
	Function(name string) (expr.Function, bool)
	Calendar(name string) (*calendar.Working, error)
	User(id string) (flow.User, error)
	// Department reports false for one that the directory does not list.
	Department(id string) (flow.Department, bool, error)
	// HasAttachment reports whether a file is attached to the instance.
	HasAttachment(id flow.AttachmentID) (bool, error)
}

// Form is a checked list of fields. It is safe for concurrent use.
type Form struct {
	written []flow.Field
	top     *group
	used    tally
}

// group is the fields of a form, or the columns of a table.
type group struct {
	fields  []*field
	named   map[string]*field
	derived []*field // computed fields, and tables with computed columns, each after those that it reads
}

type field struct {
	flow.Field
	least, most *apd.Decimal // Min and Max, as measure counts
	pattern     *regexp.Regexp
	options     map[string]bool
	columns     *group
	shownWhen   *expr.Expression
	computed    *expr.Expression
}

// Fields returns the form as it was written.
func (f *Form) Fields() []flow.Field { return f.written }

// Has reports whether the form has a field of this name. The columns of a table are not its fields.
func (f *Form) Has(name string) bool { return f.top.named[name] != nil }

// Label is what people call a field that the form has.
func (f *Form) Label(name string) string { return cmp.Or(f.top.named[name].Label, name) }

// Demands reports whether every submission has a value for this field.
func (f *Form) Demands(name string) bool {
	return f.Has(name) && f.top.named[name].Required && f.top.named[name].shownWhen == nil
}

// Computed reports whether the form computes this field, so that nobody can edit it.
func (f *Form) Computed(name string) bool { return f.Has(name) && f.top.named[name].computed != nil }

// Expressions lists the expressions of all fields and columns.
func (f *Form) Expressions() []*expr.Expression { return f.top.expressions() }

// Formulas gives, for each field that is computed or has computed columns, the expressions that do it.
func (f *Form) Formulas() map[string][]*expr.Expression {
	formulas := map[string][]*expr.Expression{}
	for _, top := range f.top.derived {
		parts := []*field{top}
		if top.columns != nil {
			parts = top.columns.derived
		}
		for _, part := range parts {
			formulas[top.Name] = append(formulas[top.Name], part.computed)
		}
	}
	return formulas
}

func (g *group) expressions() (list []*expr.Expression) {
	for _, f := range g.fields {
		if list = append(list, f.shownWhen, f.computed); f.columns != nil {
			list = append(list, f.columns.expressions()...)
		}
	}
	return slices.DeleteFunc(list, func(e *expr.Expression) bool { return e == nil })
}

// Shown says which fields are shown with these values, and which cells, as in rows[1].cost, of a column with shownWhen.
func (f *Form) Shown(env Env, values flow.Variables) (map[string]bool, error) {
	shown := make(map[string]bool, len(f.top.fields))
	top := &record{pass: &pass{env: env}, group: f.top, values: values}
	for _, field := range f.top.fields {
		shown[field.Name] = top.shows(field)
		for row := range top.rows(field) {
			for _, column := range field.columns.fields {
				if column.shownWhen != nil {
					shown[row.path(column)] = shown[field.Name] && row.shows(column)
				}
			}
		}
	}
	return shown, top.failure
}

// Attachments lists the files that a field holds, or the columns of a table.
func (f *Form) Attachments(values flow.Variables, name string) []flow.AttachmentID {
	if !f.Has(name) {
		return nil
	}
	return (&record{values: values}).attachments(f.top.named[name])
}

func (r *record) attachments(f *field) (files []flow.AttachmentID) {
	if f.Type == flow.AttachmentField {
		for _, id := range texts(r.values[f.Name]) {
			files = append(files, flow.AttachmentID(id))
		}
	}
	for row := range r.rows(f) {
		for _, column := range f.columns.fields {
			files = append(files, row.attachments(column)...)
		}
	}
	return files
}
