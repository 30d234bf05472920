package process

import (
	"cmp"
	"errors"
	"maps"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// maxScopes bounds scopes within scopes across calls, since the stored state nests as they do.
const maxScopes = 1000

// call starts the instance of a call activity, as a child of its token.
func (in *Instance) call(x *Execution) error {
	calls, scopes := 0, 0
	for at := x; at != nil; at = at.parent {
		if scopes++; at.Process != nil {
			calls++
		}
	}
	if calls > flow.MaxCallDepth || scopes > maxScopes {
		return refuseAt(x.node, flow.ErrLimit, "calls are nested more than %d deep", min(calls-1, flow.MaxCallDepth))
	}
	definition, err := in.callee(x)
	if err != nil {
		return err
	}
	start, err := in.callStart(x)
	if err != nil {
		return err
	}
	in.markFollowed(x)
	child := in.spawn(x)
	if err := in.createProcess(child, definition, start); err != nil {
		return blame(x.node, err)
	}
	if err := cmp.Or(in.give(child, start.Variables), in.label(child)); err != nil {
		return blame(x.node, err)
	}
	if x.node.Call.InheritVariables {
		in.inheritTransient(x, child)
	}
	in.noteSubmitted(child, start.Variables)
	in.announce(child, "")
	if err := in.setNamed(x, "idVariableName", x.node.Call.IDVariable, in.public(child.Ref)); err != nil {
		return err
	}
	return in.begin(child, "")
}

func (in *Instance) inheritTransient(x, child *Execution) {
	for at := range x.outward() {
		for name := range at.transient {
			v, _ := in.lookup(x, name)
			child.setTransient(name, v)
		}
	}
}

func (in *Instance) callee(x *Execution) (*Definition, error) {
	key, err := in.at(x).text("called element", x.node.Call.Process)
	if err != nil {
		return nil, err
	}
	var deployment flow.DeploymentID
	if x.node.Call.SameDeployment {
		deployment = x.definition().Deployment
	}
	definition, err := in.world.Current(key, deployment)
	if errors.Is(err, flow.ErrNotFound) {
		return nil, refuseAt(x.node, flow.ErrEvaluation, "it calls the process %q, which is not deployed", key)
	}
	return definition, err
}

func (in *Instance) callStart(x *Execution) (start flow.Start, err error) {
	call, at := x.node.Call, in.at(x)
	start.By, start.Department = x.process.Process.Starter, x.process.Process.Department
	if start.BusinessKey, err = at.text("business key", call.BusinessKey); err != nil {
		return start, err
	}
	if call.BusinessKey == nil && call.InheritBusinessKey {
		start.BusinessKey = x.process.Process.BusinessKey
	}
	start.Variables = flow.Variables{}
	if call.InheritVariables {
		start.Variables = in.inheritable(x)
	}
	if err := at.mapInto(start.Variables, call.In); err != nil {
		return start, err
	}
	at.extra = start.Variables // Flowable names the instance from its own variables
	start.Title, err = at.text("instance name", call.InstanceName)
	return start, err
}

// returnFrom hands the results of a called instance that has completed to its call activity.
func (in *Instance) returnFrom(child *Execution) error {
	x := child.parent
	call, results := x.node.Call, flow.Variables{}
	if call.OutAll {
		results = in.visible(child)
	}
	if err := in.at(child).blaming(x.node).mapInto(results, call.Out); err != nil {
		return err
	}
	in.remove(child)
	set := in.setAll
	if call.OutLocal {
		set = in.setOwn
	}
	if err := set(x, results); err != nil {
		return err
	}
	return in.complete(x)
}

// mapInto applies mappings. One whose source is missing gives null.
func (e evaluator) mapInto(into flow.Variables, mappings []model.Mapping) (err error) {
	for _, m := range mappings {
		if m.Expression == nil {
			into[m.Target], _ = e.lookup(m.Source)
		} else if into[m.Target], err = e.value("mapping", m.Expression); err != nil {
			return err
		}
	}
	return nil
}

// received applies mappings to what an event or a worker sent. A plain source is looked for there alone.
func (e evaluator) received(sent flow.Variables, mappings []model.Mapping) (flow.Variables, error) {
	e.extra = flow.Variables{}
	for _, m := range mappings {
		e.extra[m.Source] = nil
	}
	maps.Copy(e.extra, sent)
	mapped := flow.Variables{}
	return mapped, e.mapInto(mapped, mappings)
}
