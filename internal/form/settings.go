package form

import (
	"maps"
	"slices"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/expr"
)

// stage says what kind of values a pass looks at.
type stage int

const (
	entered   stage = iota // by a person, into a form
	written                // by a designer, as the settings of a step, in which ${...} is yet to be evaluated
	evaluated              // those settings, once it has been
)

// Fault is what is wrong with one field, or one cell.
type Fault struct{ Path, Reason, Message string }

// CheckSettings holds the settings of a step to the form, as far as they are known before it runs,
// and returns them with their defaults.
func (f *Form) CheckSettings(settings flow.Variables) (flow.Variables, []Fault) {
	r, set := f.apply(&pass{env: trusting{nowhere{}}, mode: Submit, stage: written}, nil, settings)
	if r.failure != nil { // with no surroundings, only a limit can fail
		return set, []Fault{{Reason: flow.ReasonMax, Message: r.failure.Error()}}
	}
	return set, r.faults
}

// FinishSettings holds those settings to the form once they are evaluated, and adds the computed ones.
func (f *Form) FinishSettings(env Env, settings flow.Variables) (flow.Variables, error) {
	r, set := f.apply(&pass{env: trusting{env}, mode: Submit, stage: evaluated}, nil, settings)
	return set, r.refusal()
}

// undecided reports whether a value is not known until the step runs. Each cell of a table is judged alone.
func (r *record) undecided(f *field, v any) bool {
	if _, isList := v.([]any); r.stage != written || isList && f.Type == flow.TableField {
		return false
	}
	return holdsTemplate(v)
}

func holdsTemplate(v any) bool {
	switch v := v.(type) {
	case string:
		return expr.IsTemplate(v)
	case []any:
		return slices.ContainsFunc(v, holdsTemplate)
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), holdsTemplate)
	}
	return false
}

// surroundings is the part of [Env] that expressions use.
type surroundings interface {
	Zone() *time.Location
	Function(name string) (expr.Function, bool)
	Calendar(name string) (*calendar.Working, error)
}

// trusting takes every id for good, so that a published step does not stop when someone that it names leaves.
type trusting struct{ surroundings }

func (trusting) User(id string) (flow.User, error) { return flow.User{ID: id}, nil }

func (trusting) Department(id string) (flow.Department, bool, error) {
	return flow.Department{ID: id}, true, nil
}

func (trusting) HasAttachment(flow.AttachmentID) (bool, error) { return true, nil }

// nowhere is the surroundings of a check, which has no engine.
type nowhere struct{}

func (nowhere) Zone() *time.Location { return time.UTC }

func (nowhere) Function(string) (expr.Function, bool) { return nil, false }

func (nowhere) Calendar(name string) (*calendar.Working, error) {
	return nil, flow.ErrNotFound.Refuse("the calendar %q is not known here", name)
}
