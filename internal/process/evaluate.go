package process

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/form"
	"github.com/assent-bpm/assent/internal/model"
)

// evaluator is the scope of an expression: what a token can see. Its errors name the element at fault.
type evaluator struct {
	in      *Instance
	x       *Execution
	node    *model.Node
	flow    *model.Flow
	event   model.Moment
	task    *Task          // in a task listener
	extra   flow.Variables // seen before any other variable
	masked  []string       // variables that it may not see
	lenient bool           // a variable that is not set reads as null
}

func (in *Instance) at(x *Execution) evaluator { return evaluator{in: in, x: x, node: x.node} }

func (e evaluator) onFlow(f *model.Flow) evaluator {
	e.flow = f
	return e
}

func (e evaluator) blaming(node *model.Node) evaluator {
	e.node = node
	return e
}

// Variable implements expr.Scope.
func (e evaluator) Variable(name string) (any, bool, error) {
	switch {
	case name == "execution":
		e.task = nil // whose variables are not the execution's
		return executionObject{e}, true, nil
	case name == "authenticatedUserId":
		return orNull(e.in.by), true, nil
	case e.task != nil && name == "task":
		return taskObject{e}, true, nil
	}
	if e.masks(name) {
		return nil, e.lenient, nil
	}
	v, found := e.lookup(name)
	if name == model.ApplicantID && e.x.isApproval() && (!found || !e.x.mayHideApplicant(v)) {
		return e.in.applicant(e.x)
	}
	return v, found || e.lenient || e.isBlank(name), e.in.broken
}

// isBlank reports whether a variable that is not set is a field that was left blank, and so null.
// A preview does not take one for blank that the applicant has yet to fill in.
func (e evaluator) isBlank(name string) bool {
	for _, f := range []*form.Form{e.x.policy().Form, e.in.Root.policy().Form} {
		if f != nil && f.Has(name) {
			return e.in.ahead == nil || !f.Demands(name)
		}
	}
	return false
}

func (e evaluator) masks(name string) bool {
	return e.in.ahead.masks(name) || slices.Contains(e.masked, name)
}

func (e evaluator) lookup(name string) (any, bool) {
	if v, ok := e.extra[name]; ok {
		return v, true
	}
	if e.task != nil && e.task.Vars[name] != nil {
		return e.in.load(e.task.Vars[name]), true
	}
	return e.in.lookup(e.x, name)
}

// Function implements expr.Scope.
func (e evaluator) Function(name string) (expr.Function, bool) {
	if name == taskFunction {
		return e.taskByID, true
	}
	f, ok := e.in.world.Function(name)
	if !ok {
		return nil, false
	}
	return func(args []any) (any, error) {
		v, err := f(args)
		if err != nil {
			return nil, hostError{err}
		}
		return v, nil
	}, true
}

// hostError marks the failure of a host's function, which unlike a fault in the data may pass by itself.
type hostError struct{ error }

func (e hostError) Unwrap() error { return e.error }

func (e evaluator) value(what string, expression *expr.Expression) (any, error) {
	if expression == nil {
		return nil, nil
	}
	v, err := expression.Eval(e)
	if err != nil {
		return nil, e.refuse(what, expression, err)
	}
	return v, nil
}

func (e evaluator) text(what string, expression *expr.Expression) (string, error) {
	v, err := e.value(what, expression)
	return expr.Format(v), err
}

// name is text that must serve as an identifier.
func (e evaluator) name(what string, expression *expr.Expression) (string, error) {
	name, err := e.text(what, expression)
	if err != nil {
		return "", err
	}
	return name, blame(e.node, CheckName(what, name))
}

func (e evaluator) truth(what string, expression *expr.Expression) (bool, error) {
	v, err := e.value(what, expression)
	// A switch that was left blank is off.
	if holds, ok := v.(bool); ok || err != nil || v == nil && slices.ContainsFunc(expression.Variables(), e.isBlank) {
		return holds, err
	}
	return false, e.refuse(what, expression, fmt.Errorf("it gives %s, and not true or false", show(v)))
}

// instant evaluates a date, or text that read takes for one.
func (e evaluator) instant(what string, expression *expr.Expression, read func(string) (time.Time, error)) (time.Time, error) {
	v, err := e.value(what, expression)
	if date, ok := v.(time.Time); ok || v == nil || err != nil {
		return date, err
	}
	date, err := read(expr.Format(v))
	if err != nil {
		return date, e.refuse(what, expression, err)
	}
	return date, nil
}

func (e evaluator) refuse(what string, expression *expr.Expression, cause error) error {
	// What a service task sends may hold a token, and whoever gave the command reads the refusal.
	if sends := e.flow == nil && e.node != nil && e.node.Service != nil && e.node.Service.Topic != nil; !sends {
		what += fmt.Sprintf(" %.200s", strings.TrimSpace(expression.Source()))
	}
	refusal := refuseAt(e.node, flow.ErrEvaluation, "the %s fails: %v", what, cause)
	if e.flow != nil {
		refusal.Element = e.flow.ID
		refusal.Message = fmt.Sprintf("flow %q", e.flow.ID) + strings.TrimPrefix(refusal.Message, describe(e.node))
	}
	if unknown, ok := errors.AsType[*expr.UnknownVariableError](cause); ok {
		refusal.Field = unknown.Name
	}
	refusal.Cause = cause
	return refusal
}

// notify runs the listeners for a moment.
func (in *Instance) notify(x *Execution, listeners []model.Listener, on model.Moment) error {
	if len(listeners) == 0 {
		return nil
	}
	return in.at(x).notify(listeners, on)
}

func (e evaluator) notify(listeners []model.Listener, on model.Moment) error {
	e.event = on
	for _, listener := range listeners {
		if listener.On == on {
			if _, err := e.value(string(on)+" listener", listener.Call); err != nil {
				return err
			}
		}
	}
	return nil
}

// setNamed sets the variable that a setting names, if it names one.
func (in *Instance) setNamed(x *Execution, what string, setting *expr.Expression, v any) error {
	name, err := in.at(x).text(what, setting)
	if err != nil || name == "" {
		return err
	}
	return in.set(x, name, v)
}

// Frame is the present moment in a zone and a working calendar. Either name may be empty.
func Frame(world World, zone, working string) (frame calendar.Frame, err error) {
	frame.Now, frame.Zone = world.Now(), world.Zone()
	if zone != "" {
		if frame.Zone, err = calendar.Zone(zone); err != nil {
			return frame, err
		}
	}
	if working != "" {
		frame.Working, err = world.Calendar(working)
	}
	return frame, err
}
