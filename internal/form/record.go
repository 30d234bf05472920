package form

import (
	"errors"
	"fmt"
	"iter"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
)

// A refusal lists so many faulty fields, and spells out so many in its message.
const (
	mostFaults  = 200
	mostSpelled = 10
)

// pass is one look at a form's values, and what it has found wrong.
type pass struct {
	env     Env
	mode    Mode
	stage   stage
	reasons map[string]string
	faults  []Fault
	failure error // of the database or the host, or a limit, which outranks any fault

	cells   int
	cellsOf map[*field]int
	made    int // bytes
}

// fault notes what is wrong with a field, unless something already is.
func (p *pass) fault(path, reason, format string, args ...any) {
	if p.reasons[path] != "" || len(p.reasons) == mostFaults {
		return
	}
	if p.reasons == nil {
		p.reasons = map[string]string{}
	}
	p.reasons[path] = reason
	p.faults = append(p.faults, Fault{path, reason, fmt.Sprintf("the field %.400q ", path) + fmt.Sprintf(format, args...)})
}

// asked passes on an error of Env, and keeps one that is no refusal.
func (p *pass) asked(err error) error {
	if _, refused := errors.AsType[*flow.Error](err); !refused && p.failure == nil {
		p.failure = err
	}
	return err
}

func (p *pass) refusal() error {
	if p.failure != nil || p.reasons == nil {
		return p.failure
	}
	var messages []string
	for _, fault := range p.faults[:min(len(p.faults), mostSpelled)] {
		messages = append(messages, fault.Message)
	}
	if len(p.faults) > mostSpelled {
		messages = append(messages, "and more")
	}
	return &flow.Error{Kind: flow.ErrInvalid, Code: flow.CodeInvalidForm, Message: strings.Join(messages, "; "), Field: p.faults[0].Path, Fields: p.reasons}
}

// record is the values of a form, or of one row of a table. It is the scope of their expressions.
type record struct {
	*pass
	group  *group
	values map[string]any
	outer  *record // the form around a row
	prefix string  // of a row, as in "rows[1]."
}

func (r *record) path(f *field) string { return r.prefix + f.Name }

func (r *record) row(table *field, index int, values map[string]any) *record {
	return &record{pass: r.pass, group: table.columns, values: values, outer: r, prefix: fmt.Sprintf("%s[%d].", table.Name, index)}
}

// rows yields the rows of a field, if it is a table.
func (r *record) rows(f *field) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		list, _ := r.values[f.Name].([]any)
		for i, item := range list {
			if cells, ok := item.(map[string]any); ok && f.columns != nil && !yield(r.row(f, i, cells)) {
				return
			}
		}
	}
}

// shows evaluates shownWhen. A field is hidden only by a clear no, so that a fault cannot lift `required`.
func (r *record) shows(f *field) bool {
	if f.shownWhen == nil {
		return true
	}
	shown, err := f.shownWhen.Eval(r)
	return err != nil || shown != nil && shown != false
}

// Variable reads a cell of the row, or a field of the form. One that is not set is null.
func (r *record) Variable(name string) (any, bool, error) {
	if r.group.named[name] == nil && r.outer != nil {
		return r.outer.Variable(name)
	}
	return r.values[name], r.group.named[name] != nil, nil
}

// Function finds a function of forms, or else one of the host's.
func (r *record) Function(name string) (expr.Function, bool) {
	switch name {
	case sumFunction:
		return sum, true
	case workingDaysFunction:
		return r.workingDays, true
	case calendarDaysFunction:
		return calendarDays, true
	}
	return r.env.Function(name)
}
