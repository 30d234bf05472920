package process

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/value"
)

// variables are those of one scope, decoded only when they are read.
type variables map[string]json.RawMessage

// lookup finds a variable in the nearest scope that has it.
func (in *Instance) lookup(x *Execution, name string) (any, bool) {
	for at := range x.outward() {
		if v, ok := in.local(at, name); ok {
			return v, true
		}
	}
	return nil, false
}

func (in *Instance) local(x *Execution, name string) (any, bool) {
	if v, ok := x.transient[name]; ok {
		return v, true
	}
	if stored, ok := x.Vars[name]; ok {
		return in.load(stored), true
	}
	if x.Loop != nil {
		return x.Loop.counter(name, x.node.Loop.Sequential)
	}
	return nil, false
}

// visible returns all the variables that x can see.
func (in *Instance) visible(x *Execution) flow.Variables {
	all := flow.Variables{}
	for at := range x.outward() {
		for name, stored := range at.Vars {
			if _, hidden := all[name]; !hidden {
				all[name] = in.load(stored)
			}
		}
	}
	return all
}

// inheritable is [Instance.visible] with what is not stored: the counters of the nearest loop.
func (in *Instance) inheritable(x *Execution) flow.Variables {
	all := in.visible(x)
	for _, name := range counters {
		if v, found := in.lookup(x, name); found {
			all[name] = v
		}
	}
	return all
}

func (in *Instance) loadAll(stored variables) flow.Variables {
	all := make(flow.Variables, len(stored))
	for name, v := range stored {
		all[name] = in.load(v)
	}
	return all
}

// owner is the nearest scope that has the name, or else the process.
func (x *Execution) owner(name string) *Execution {
	for at := range x.outward() {
		if _, has := at.Vars[name]; has {
			return at
		}
	}
	return x.process
}

// home is where x sets a variable. As in Flowable, an item whose results are gathered keeps what is set within it.
func (x *Execution) home(name string) *Execution {
	for at := range x.outward() {
		if _, has := at.Vars[name]; has || at.Item != nil && len(at.node.Loop.Aggregations) > 0 {
			return at
		}
	}
	return x.process
}

// itself is the home of a local variable.
func (x *Execution) itself(string) *Execution { return x }

func (in *Instance) set(x *Execution, name string, v any) error {
	return in.setAll(x, flow.Variables{name: v})
}

func (in *Instance) setAll(x *Execution, values flow.Variables) error {
	return in.alter(x, flow.Change{Variables: values}, x.home)
}

// setOwn sets variables of x itself.
func (in *Instance) setOwn(x *Execution, values flow.Variables) error {
	return in.alter(x, flow.Change{Variables: values}, x.itself)
}

// mend sets a variable where it is, also from within an item that would keep it to itself.
func (in *Instance) mend(x *Execution, name string, v any) error {
	return in.setLocal(x.owner(name), name, v)
}

func (in *Instance) setLocal(x *Execution, name string, v any) error {
	delete(x.transient, name)
	return in.put(x, x.Ref, &x.Vars, name, v)
}

func (in *Instance) setOnTask(x *Execution, t *Task, values flow.Variables) error {
	return each(x, values, func(x *Execution, name string, v any) error { return in.put(x, t.Ref, &t.Vars, name, v) })
}

// seed sets a variable that a scope begins with, which is no change to the request.
func (in *Instance) seed(x *Execution, name string, v any) error {
	return in.unnoticed(x, func() error { return in.setLocal(x, name, v) })
}

// unnoticed makes a change of variables that does not count as one of the data that people approved.
func (in *Instance) unnoticed(x *Execution, change func() error) error {
	data, numbers, edited := in.DataAt, in.NumbersAt, x.process.Process.Edited
	err := change()
	in.DataAt, in.NumbersAt, x.process.Process.Edited = data, numbers, edited
	return err
}

func (x *Execution) setTransient(name string, v any) {
	if x.transient == nil {
		x.transient = map[string]any{}
	}
	x.transient[name] = v
}

// each applies a setter to some variables, in the order of their names so that runs repeat.
func each(x *Execution, values flow.Variables, set func(*Execution, string, any) error) error {
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if err := set(x, name, values[name]); err != nil {
			return err
		}
	}
	return nil
}

// put sets a variable of a scope, which is x or its task. Setting the same value again is no change.
func (in *Instance) put(x *Execution, scope ids.Ref, vars *variables, name string, v any) error {
	v, err := checkVariable(name, v)
	if err != nil {
		return err
	}
	encoded := value.Encode(v)
	old, had := (*vars)[name]
	if had {
		size := in.sizeOf(old)
		if bytes.Equal(old, encoded) || size >= largeValue && size == len(encoded) && bytes.Equal(value.Encode(in.load(old)), encoded) {
			return nil
		}
		in.Bytes -= len(name) + size
	} else if len(*vars) >= flow.MaxVariables {
		return tooManyVariables().OnField(name)
	}
	if in.dataChanged(x, old, v); had {
		in.release(old)
	}
	if in.Bytes += len(name) + len(encoded); in.Bytes > flow.MaxVariableBytes {
		return tooMuchData().OnField(name)
	}
	if *vars == nil {
		*vars = variables{}
	}
	(*vars)[name] = in.store(v, encoded)
	in.record(VariableSet{Place: in.place(x), Scope: scope, Name: name, Value: v, Encoded: encoded})
	in.noteChange(x)
	return nil
}

func (in *Instance) unset(x *Execution, scope ids.Ref, vars variables, name string) {
	if old, had := vars[name]; had {
		in.Bytes -= len(name) + in.sizeOf(old)
		in.dataChanged(x, old, nil)
		in.release(old)
		delete(vars, name)
		in.record(VariableRemoved{Place: in.place(x), Scope: scope, Name: name})
		in.noteChange(x)
	}
}

// dropVariables lets go of the variables of a scope that has ended.
func (in *Instance) dropVariables(x *Execution, scope ids.Ref, vars *variables) {
	if len(*vars) == 0 {
		return
	}
	for name, stored := range *vars {
		in.Bytes -= len(name) + in.sizeOf(stored)
		in.release(stored)
	}
	*vars = nil
	if scope != x.process.Ref {
		in.record(ScopeClosed{Scope: scope, Seq: in.Seq})
	}
}

func checkVariable(name string, v any) (any, error) {
	if err := RequireName("variable name", name); err != nil {
		return nil, err
	}
	if tooLarge(v) {
		return nil, tooMuchData().OnField(name)
	}
	v, err := value.Normal(v)
	if refusal, ok := errors.AsType[*flow.Error](err); ok {
		return nil, refusal.Kind.Refuse("variable %q: %v", name, err).OnField(name)
	}
	return v, err
}

// Payload checks variables that are to be set later, and returns them encoded.
func Payload(values flow.Variables) ([]byte, error) {
	if len(values) > flow.MaxVariables {
		return nil, tooManyVariables().OnField("variables")
	}
	normal := make(map[string]any, len(values))
	for name, v := range values {
		var err error
		if normal[name], err = checkVariable(name, v); err != nil {
			return nil, err
		}
	}
	if tooLarge(normal) {
		return nil, tooMuchData().OnField("variables")
	}
	encoded := value.Encode(normal)
	if len(encoded) > flow.MaxVariableBytes {
		return nil, tooMuchData().OnField("variables")
	}
	return encoded, nil
}

func (in *Instance) unpack(payload json.RawMessage) flow.Variables {
	if payload == nil {
		return nil
	}
	values, _ := in.load(payload).(map[string]any)
	return values
}

func tooLarge(v any) bool { return value.Weigh(v, flow.MaxVariableBytes) > flow.MaxVariableBytes }

func tooManyVariables() *flow.Error {
	return flow.ErrLimit.Refuse("an instance, an execution or a task may have at most %d variables; keep many values in one list or object", flow.MaxVariables)
}

func tooMuchData() *flow.Error {
	return flow.ErrLimit.Refuse("the variables of an instance may take at most %d MB; attach large content instead", flow.MaxVariableBytes>>20)
}

// SetVariables changes the variables of an instance or of one of its executions,
// and then evaluates the conditional events of that instance.
func (in *Instance) SetVariables(ref ids.Ref, change flow.Change) error {
	if err := in.open(change.By); err != nil {
		return err
	}
	x := in.find(ref, func(x *Execution) bool { return x.Ref == ref })
	if x == nil {
		return ErrGone
	}
	if err := in.mustManageOthers("set its variables"); err != nil {
		return err
	}
	in.auditChange(x, change)
	if err := in.alter(x, change, x.itself); err != nil {
		return err
	}
	if err := in.fireConditions(x.process, true); err != nil {
		return err
	}
	return in.settle()
}

func (in *Instance) auditChange(x *Execution, change flow.Change) {
	if names := append(slices.Sorted(maps.Keys(change.Variables)), change.Remove...); len(names) > 0 {
		in.audit(x, 0, "setVariables", flow.Variables{"names": names})
	}
}
