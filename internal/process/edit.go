package process

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/form"
)

// formEnv lets a form ask the world, with a host's failures marked as in any expression.
type formEnv struct {
	World
	at evaluator
}

func (e formEnv) Function(name string) (expr.Function, bool) { return e.at.Function(name) }

// edit sets the variables that came with a task's completion or a decision. In an approval process,
// it holds people to their field permissions and to the form.
func (in *Instance) edit(x *Execution, changes flow.Variables) error {
	if len(changes) == 0 || !x.isApproval() || in.by == "" && x.Seat == nil {
		return in.setAll(x, changes)
	}
	payload, err := Payload(changes)
	if err != nil {
		return err
	}
	changes, current := in.unpack(payload), in.visible(x)
	fields, err := in.permittedFields(x, current, changes)
	if err != nil {
		return err
	}
	if f := x.policy().Form; f != nil && len(fields) > 0 {
		if fields, err = f.Apply(formEnv{in.world, in.at(x)}, current, fields, form.Edit); err != nil {
			return err
		}
		maps.Copy(changes, fields)
	}
	branches := in.branchesTaken(x)
	for i := range branches {
		branches[i].before = in.retake(branches[i])
	}
	write := func(x *Execution, name string, v any) error {
		if _, isField := fields[name]; isField || slices.Contains(x.process.Process.Submitted, name) { // the request's own, wherever it is edited
			return in.mend(x, name, v)
		}
		return in.set(x, name, v)
	}
	if err := each(x, changes, write); err != nil {
		return err
	}
	for _, b := range branches {
		if now := in.retake(b); !slices.Equal(now, b.before) && !slices.Equal(now, b.visit.Took) {
			refusal := flow.ErrState.Refuse("this edit would have changed a branch that was already taken; return the request instead").
				Coded(flow.CodeChangesBranch, "step", b.node.ID, "name", b.node.Name)
			refusal.Element = b.node.ID
			return refusal.OnField("variables")
		}
	}
	return in.retitle(x.process)
}

// permittedFields refuses, by name, a change that is not this person's to make, and returns those that a form must check.
func (in *Instance) permittedFields(x *Execution, current, changes flow.Variables) (flow.Variables, error) {
	hidden, err := in.hiddenAt(x)
	if err != nil {
		return nil, err
	}
	f, fields := x.policy().Form, flow.Variables{}
	closed := x.Seat != nil && (f != nil || in.keptToProgram(x)) // to variables that the step does not name
	for _, name := range slices.Sorted(maps.Keys(changes)) {
		var access flow.Access
		if x.node.Step != nil {
			access = x.node.Step.Fields[name]
		}
		was, has := current[name]
		guarded := access != "" || slices.Contains(x.process.Process.Submitted, name) || f != nil && f.Has(name) || closed
		switch {
		case access == flow.Edit:
			fields[name] = changes[name]
		case slices.Contains(hidden, name): // even the same value is refused, or it could be guessed
			return nil, flow.ErrForbidden.Refuse("the field %q may not be changed at step %q", name, x.NodeID).Coded(flow.CodeFieldReadOnly).OnField(name)
		case !guarded:
		case has && expr.Equal(was, changes[name]):
			delete(changes, name)
		default:
			return nil, flow.ErrForbidden.Refuse("the field %q may not be changed at step %q", name, x.NodeID).Coded(flow.CodeFieldReadOnly).OnField(name)
		}
	}
	return fields, nil
}

// mustNotShadow keeps a person from giving a step's task its own value for a field, which would then be read as the request's.
func (in *Instance) mustNotShadow(x *Execution, local flow.Variables) error {
	if in.by == "" || x.node.Step == nil {
		return nil
	}
	f, current := x.policy().Form, in.visible(x)
	for _, name := range slices.Sorted(maps.Keys(local)) {
		if _, has := current[name]; has || f != nil && f.Has(name) {
			return flow.ErrForbidden.Refuse("the field %q belongs to the request, and changes only with a decision", name).Coded(flow.CodeFieldReadOnly).OnField(name)
		}
	}
	return nil
}

// branch is a choice that was made and still stands.
type branch struct {
	*stop
	before []string
}

// branchesTaken lists those of a token's own process, but for any that it will come to again.
func (in *Instance) branchesTaken(x *Execution) (branches []branch) {
	ahead := downstream(x.node, nil)
	for _, s := range in.standing(x.process) {
		if len(s.visit.Took) > 0 && s.scope.process == x.process && !ahead[s.node] {
			branches = append(branches, branch{stop: s})
		}
	}
	return branches
}

// retake returns the flows that a branch would take now, or none if it could not be evaluated.
func (in *Instance) retake(b branch) []string {
	probe := &Execution{Ref: b.scope.Ref, NodeID: b.node.ID, node: b.node, parent: b.scope, process: b.scope.process}
	if _, err := in.route(probe); err != nil {
		return nil
	}
	return probe.Visit.Took
}
