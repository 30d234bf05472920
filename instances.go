package assent

import (
	"cmp"
	"context"
	"errors"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

// Instances starts, steers and finds instances.
type Instances struct{ v *view }

// Start starts an instance, and runs it until every token waits.
func (s Instances) Start(ctx context.Context, start flow.Start) (flow.Result, error) {
	return s.v.open().caller.Start(ctx, start)
}

// Get reads an instance, live or ended, with its variables.
func (s Instances) Get(ctx context.Context, id flow.InstanceID) (flow.Instance, error) {
	v := s.v.open()
	instance, err := look(ctx, v, instanceTarget(id), (*process.Instance).View)
	if !errors.Is(err, flow.ErrState) {
		return instance, err
	}
	// A called instance leaves the state when it ends.
	sight, err := v.caller.Sight(ctx, instanceTarget(id))
	if err != nil {
		return instance, err
	}
	instance, err = v.caller.Session().InstanceWithVariables(ctx, id)
	instance.Title, instance.Variables = sight.Title(id, instance.Title), sight.Variables(instance.Variables)
	return instance, err
}

// Find reads the newest instance of a process that has a business key, live or ended.
func (s Instances) Find(ctx context.Context, key, businessKey string) (flow.Instance, error) {
	if err := cmp.Or(process.RequireName("process", key), process.RequireName("businessKey", businessKey)); err != nil {
		return flow.Instance{}, err
	}
	query := flow.InstanceQuery{Process: key, BusinessKey: businessKey, Paging: flow.Paging{Limit: 1}}
	page, err := s.List(ctx, query)
	if query.Managed = true; err == nil && len(page.Items) == 0 && s.v.caller.Viewer != "" {
		page, err = s.List(ctx, query)
	}
	if err != nil {
		return flow.Instance{}, err
	}
	if len(page.Items) == 0 {
		return flow.Instance{}, flow.ErrNotFound.Refuse("no instance of %q has the business key %q", key, businessKey)
	}
	return s.Get(ctx, page.Items[0].ID)
}

// List lists instances, live and ended. An ordinary viewer gets those that they took part in, or with Managed those that they manage.
func (s Instances) List(ctx context.Context, query flow.InstanceQuery) (flow.Page[flow.Instance], error) {
	return s.v.open().caller.Instances(ctx, query)
}

// Executions returns the tokens of an instance as a tree, with the instances that it called.
func (s Instances) Executions(ctx context.Context, id flow.InstanceID) (flow.Execution, error) {
	return look(ctx, s.v.open(), instanceTarget(id), (*process.Instance).Executions)
}

// SetVariables changes an instance's variables, and evaluates its conditional events.
func (s Instances) SetVariables(ctx context.Context, id flow.InstanceID, change flow.Change) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "setVariables", change, (*process.Instance).SetVariables)
}

// SetLocalVariables changes the variables that belong to one execution.
func (s Instances) SetLocalVariables(ctx context.Context, execution string, change flow.Change) (flow.Result, error) {
	return act(ctx, s.v.open(), engine.Target{What: "execution", ID: execution}, "setVariables", change, (*process.Instance).SetVariables)
}

// Trigger moves on a receive task.
func (s Instances) Trigger(ctx context.Context, id flow.InstanceID, trigger flow.Trigger) (flow.Result, error) {
	return act(ctx, s.v, instanceTarget(id), "trigger", trigger, (*process.Instance).Trigger)
}

// Message sends a message. One that matches nothing, or more than one instance, is refused.
func (s Instances) Message(ctx context.Context, message flow.Message) (flow.Result, error) {
	return s.v.caller.Message(ctx, message)
}

// Signal sends a signal to everything that waits for it now. The first hundred instances
// have heard it when this returns, and the background carries it to the rest.
func (s Instances) Signal(ctx context.Context, signal flow.Signal) error {
	return s.v.caller.Signal(ctx, signal)
}

// Cancel ends an instance for its applicant, with the instances that it called.
func (s Instances) Cancel(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "cancel", action, (*process.Instance).Cancel)
}

// CancelByKey cancels the one live instance of a process that has a business key.
func (s Instances) CancelByKey(ctx context.Context, key, businessKey string, action flow.Action) (flow.Result, error) {
	return engine.Do(ctx, s.v.caller, engine.Named("cancel", key, businessKey, action), func(u *engine.Unit) (flow.Result, error) {
		id, err := engine.ByBusinessKey(ctx, u.Session, key, businessKey)
		if err != nil {
			return flow.Result{}, err
		}
		return u.Act(instanceTarget(id), func(in *process.Instance, ref ids.Ref) error { return in.Cancel(ref, action) })
	})
}

// Terminate stops an instance, with the instances that it called. [Instances.Reopen] undoes it.
func (s Instances) Terminate(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "terminate", action, (*process.Instance).Terminate)
}

// Suspend holds an instance, with its tasks, its jobs and the instances that it called.
func (s Instances) Suspend(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "suspend", action, (*process.Instance).Suspend)
}

// Resume lets a suspended instance go on. Timers that came due meanwhile fire, in order.
func (s Instances) Resume(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "resume", action, (*process.Instance).Resume)
}

// Move puts live instances on another version of their process, or with DryRun says what that would do.
// Each is moved whole or not at all, and one that is refused does not stop the others. With From, a call does one page:
// repeat it with the report's Next until that is empty. It is safe to stop at any point and to begin again.
func (s Instances) Move(ctx context.Context, move flow.Move) (flow.MoveReport, error) {
	return s.v.caller.Move(ctx, move)
}

// Delete erases an instance, live or ended, with the instances that it called and all their history.
func (s Instances) Delete(ctx context.Context, id flow.InstanceID, by string) error {
	_, err := act(ctx, s.v.open(), instanceTarget(id), "delete", by, (*process.Instance).Delete)
	return err
}

// Comment adds a remark to an instance, live or ended.
func (s Instances) Comment(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Comment, error) {
	return note(ctx, s.v.open(), instanceTarget(id), "comment", action, (*process.Instance).Comment)
}

// Attach adds a file to an instance, live or ended. The file is never in memory whole, and one that breaks off leaves nothing.
func (s Instances) Attach(ctx context.Context, id flow.InstanceID, file flow.Upload) (flow.Attachment, error) {
	return s.v.open().caller.Attach(ctx, instanceTarget(id), file)
}

// BPMN returns the diagram of the model that an instance runs on. Whoever sees the instance may have it, so it
// has no settings or expressions, which may hold secrets. [Definitions.BPMN] has the whole model.
func (s Instances) BPMN(ctx context.Context, id flow.InstanceID) ([]byte, error) {
	instance, err := s.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	file, err := s.v.open().source(ctx, string(instance.Definition))
	if err != nil {
		return nil, err
	}
	return format.Drawing(file)
}
