package process

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
)

// alter removes and sets variables, each in the scope that home gives it, and keeps the computed fields and
// the title of the process true to them. Each is written once, so what comes out as it was is no change.
func (in *Instance) alter(x *Execution, change flow.Change, home func(name string) *Execution) error {
	root, own := x.process, flow.Variables{}
	for _, name := range change.Remove {
		at := home(name)
		if in.unset(at, at.Ref, at.Vars, name); at == root {
			own[name] = nil
		}
	}
	for name, v := range change.Variables {
		if home(name) == root {
			own[name] = v
		}
	}
	computed, err := in.recompute(root, own)
	if err != nil {
		return err
	}
	err = each(x, change.Variables, func(_ *Execution, name string, v any) error {
		if _, replaced := computed[name]; replaced && home(name) == root {
			return nil
		}
		return in.setLocal(home(name), name, v)
	})
	if err == nil {
		err = each(root, computed, in.setLocal)
	}
	if err != nil || len(own) == 0 {
		return err
	}
	return in.retitle(root)
}

// give sets the variables that a called process begins with, and what its form adds to them.
func (in *Instance) give(child *Execution, given flow.Variables) error {
	values := flow.Variables{}
	if f := child.policy().Form; f != nil {
		values = f.Defaults()
	}
	maps.Copy(values, given)
	computed, err := in.recompute(child, values)
	if err != nil {
		return err
	}
	maps.Copy(values, computed)
	return each(child, values, in.seed)
}

// recompute returns what the form of a process makes of some changes to its variables, in which null is a removal too.
func (in *Instance) recompute(root *Execution, changes flow.Variables) (_ flow.Variables, err error) {
	f, fields := root.policy().Form, flow.Variables{}
	if f == nil {
		return fields, nil
	}
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		if f.Has(name) {
			if fields[name], err = checkVariable(name, changes[name]); err != nil {
				return nil, err
			}
		}
	}
	if len(fields) == 0 {
		return fields, nil
	}
	return f.Recompute(formEnv{in.world, in.at(root)}, fields, func(name string) any {
		if stored, has := root.Vars[name]; has {
			return in.load(stored)
		}
		return nil
	})
}
