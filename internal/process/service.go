package process

import (
	"errors"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/request"
)

// serve runs a service task's expression, or leaves a job for a worker.
func (in *Instance) serve(x *Execution) error {
	service := x.node.Service
	if service.Expression != nil {
		return in.compute(x)
	}
	topic, err := in.topic(x)
	if err != nil {
		return err
	}
	settings, err := in.settings(x)
	if err != nil {
		return err
	}
	in.markFollowed(x)
	if x.node.Final {
		in.seal(x)
	}
	in.schedule(x, &Job{Kind: flow.ServiceJob, Node: x.NodeID, Topic: topic, Payload: settings})
	return nil
}

func (in *Instance) topic(x *Execution) (string, error) {
	setting := x.node.Service.Topic
	topic, err := in.at(x).name("topic", setting)
	if err == nil && (topic == "" || topic == model.HTTPTopic && !setting.IsLiteral()) {
		err = refuseAt(x.node, flow.ErrEvaluation, "its topic may not be %q", topic)
	}
	return topic, err
}

// assignVariables is a set step. All its values are computed before any is set.
func (in *Instance) assignVariables(x *Execution) error {
	values := flow.Variables{}
	for _, assignment := range x.node.Set {
		var err error
		if values[assignment.Name], err = in.at(x).fill(assignment.Name, assignment.Value); err != nil {
			return err
		}
	}
	if err := in.setAll(x, values); err != nil {
		return blame(x.node, err)
	}
	return in.complete(x)
}

// fill evaluates the expressions among the leaves of a value.
func (e evaluator) fill(name string, template any) (_ any, err error) {
	switch template := template.(type) {
	case *expr.Expression:
		return e.value("value of "+name, template)
	case []any:
		list := make([]any, len(template))
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = e.fill(name, template[i])
		}
		return list, err
	case map[string]any:
		object := make(map[string]any, len(template))
		for _, key := range slices.Sorted(maps.Keys(template)) {
			if object[key], err = e.fill(name, template[key]); err != nil {
				break
			}
		}
		return object, err
	}
	return template, nil
}

func (in *Instance) compute(x *Execution) error {
	in.markFollowed(x)
	service := x.node.Service
	result, err := in.at(x).value("expression", service.Expression)
	if thrown, ok := errors.AsType[*flow.BPMNError](err); ok {
		return in.throwError(x, thrown.Code, thrown.Variables)
	}
	switch {
	case err != nil || service.Result == "":
	case service.ResultTransient && service.ResultLocal:
		x.setTransient(service.Result, result)
	case service.ResultTransient:
		x.process.setTransient(service.Result, result)
	case service.ResultLocal:
		err = in.setLocal(x, service.Result, result)
	default:
		err = in.set(x, service.Result, result)
	}
	if err != nil {
		return err
	}
	return in.complete(x)
}

// settings evaluates what a worker gets: the task's fields, and its mapped variables if it maps any.
func (in *Instance) settings(x *Execution) ([]byte, error) {
	service, at := x.node.Service, in.at(x)
	if service.Form != nil {
		return in.typedSettings(x)
	}
	if len(service.Fields)+len(service.In) == 0 {
		return nil, nil
	}
	fields, mapped := map[string]any{}, map[string]any{}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(service.Fields))) { // an HTTP task's headers before its body
		var err error
		if service.Topic.Source() == model.HTTPTopic {
			fields[name], err = at.requestField(name, service.Fields[name], expr.Format(fields["requestHeaders"]))
		} else {
			fields[name], err = at.value("field "+name, service.Fields[name])
		}
		if err != nil {
			return nil, err
		}
	}
	if err := at.mapInto(mapped, service.In); err != nil {
		return nil, err
	}
	payload, err := Payload(flow.Variables{"fields": fields, "mapped": mapped})
	return payload, blame(x.node, err)
}

// typedSettings evaluates the settings of a step of a node type, and holds the result to the type's form.
func (in *Instance) typedSettings(x *Execution) ([]byte, error) {
	service, at := x.node.Service, in.at(x)
	values := flow.Variables{}
	for _, name := range slices.Sorted(maps.Keys(service.Settings)) {
		var err error
		if values[name], err = at.fill(name, service.Settings[name]); err != nil {
			return nil, err
		}
	}
	values, err := service.Form.FinishSettings(formEnv{in.world, at}, values)
	if isRefusal(err) {
		return nil, refuseAt(x.node, flow.ErrEvaluation, "its settings do not fit the type %q: %v", x.node.Typed.Key, err)
	} else if err != nil {
		return nil, err
	}
	payload, err := Payload(flow.Variables{"fields": values})
	return payload, blame(x.node, err)
}

func (e evaluator) requestField(name string, field *expr.Expression, headers string) (string, error) {
	parts, err := field.Parts(e)
	text := ""
	if err == nil {
		text, err = request.Fill(name, parts, headers)
	}
	if err != nil {
		return "", e.refuse("field "+name, field, err)
	}
	return text, nil
}

// findService finds a job that waits for a worker.
func (in *Instance) findService(ref ids.Ref) (*Execution, *Job, error) {
	x, job := in.findJob(ref)
	if job == nil || job.Kind != flow.ServiceJob || job.Incident {
		return nil, nil, ErrGone
	}
	return x, job, nil
}

// Work describes a service job to its worker.
func (in *Instance) Work(ref ids.Ref) (flow.Work, error) {
	x, job, err := in.findService(ref)
	if err != nil {
		return flow.Work{}, err
	}
	p, settings := x.process.Process, in.unpack(job.Payload)
	work := flow.Work{
		Job: in.jobView(x, job), Tenant: in.world.Tenant(), Definition: p.Definition, BusinessKey: p.BusinessKey,
		Execution: in.public(x.Ref), Name: x.node.Name,
	}
	if x.node.Typed != nil {
		work.Type = x.node.Typed.Key
	}
	work.Settings, _ = settings["fields"].(map[string]any)
	if work.Variables, _ = settings["mapped"].(map[string]any); len(x.node.Service.In) == 0 {
		work.Variables = in.visible(x)
	}
	return work, nil
}

// KeepResult swaps a service job for one that holds the worker's result, and returns that one.
// Whatever then becomes of the routing, the work is not asked for again.
func (in *Instance) KeepResult(ref ids.Ref, result flow.WorkResult) (ids.Ref, error) {
	x, job, err := in.findService(ref)
	if err != nil {
		return 0, err
	}
	payload, err := Payload(result.Variables)
	if err != nil {
		return 0, err
	}
	if in.unschedule(x, job); result.ErrorCode == nil {
		in.deafen(x) // the work is done, so no boundary event may now say that it was not
	}
	return in.schedule(x, &Job{Kind: flow.ResultJob, Node: x.NodeID, Payload: payload, ErrorCode: result.ErrorCode}).Ref, nil
}

// FailWork records that a worker could not do a job.
func (in *Instance) FailWork(ref ids.Ref, failure flow.WorkFailure) error {
	x, job, err := in.findService(ref)
	if err == nil {
		in.fail(x, job, failure)
	}
	return err
}

func (in *Instance) applyResult(x *Execution, job *Job) error {
	results := in.unpack(job.Payload)
	if job.ErrorCode != nil {
		return in.throwError(x, *job.ErrorCode, results)
	}
	if out := x.node.Service.Out; len(out) > 0 {
		var err error
		if results, err = in.at(x).received(results, out); err != nil {
			return err
		}
	}
	if err := in.setAll(x, results); err != nil {
		return err
	}
	return in.complete(x)
}
