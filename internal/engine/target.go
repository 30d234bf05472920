package engine

import (
	"context"
	"errors"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Target is what a command acts on.
type Target struct {
	What string // "instance", "execution", "task" or "job"
	ID   string
}

// missing puts a refusal to find an instance in terms of the target, the same whether it is absent or out of sight.
func (t Target) missing(err error) error {
	if errors.Is(err, flow.ErrNotFound) {
		return store.NotFound(t.What, t.ID)
	}
	return err
}

// Act gives a command to the instance of a target.
func (c Caller) Act(ctx context.Context, target Target, command Command, act func(*process.Instance, ids.Ref) error) (flow.Result, error) {
	command.Request = append(command.Request, target.ID)
	return Do(ctx, c, command, func(u *Unit) (flow.Result, error) { return u.Act(target, act) })
}

// Act is [Caller.Act] within a command.
func (u *Unit) Act(target Target, act func(*process.Instance, ids.Ref) error) (flow.Result, error) {
	key := ids.Parse(target.ID)
	in, err := u.Load(key.Root)
	if err = target.missing(err); err == nil {
		err = act(in, key.Ref)
	}
	if err != nil {
		return flow.Result{}, Explain(u.ctx, u.Session, target, err)
	}
	return in.Result(), nil
}

// Explain replaces process.ErrGone by what the history knows of the target.
func Explain(ctx context.Context, session store.Session, target Target, err error) error {
	if !errors.Is(err, process.ErrGone) {
		return err
	}
	switch target.What {
	case "task":
		task, err := session.Task(ctx, flow.TaskID(target.ID))
		if err != nil {
			return err
		}
		if task.Closed.IsZero() { // a host's snapshot is older than the state
			return flow.ErrState.Refuse("task %s is closed", task.ID).Coded(flow.CodeTaskClosed)
		}
		by := ""
		if task.DoneBy != "" {
			by = " by " + task.DoneBy
		}
		return flow.ErrState.Refuse("task %s was already %s%s at %s", task.ID, task.State, by, task.Closed.Format(time.RFC3339)).
			Coded(flow.CodeTaskClosed, "state", string(task.State), "by", task.DoneBy, "at", task.Closed.Format(time.RFC3339))
	case "instance":
		instance, err := session.Instance(ctx, flow.InstanceID(target.ID))
		if err != nil {
			return err
		}
		return flow.ErrState.Refuse("instance %s has ended", target.ID).Coded(flow.CodeEnded, "outcome", string(instance.Outcome))
	}
	return store.NotFound(target.What, target.ID)
}

// Note gives a command about an instance or a task, which may have ended.
func Note[T any](ctx context.Context, c Caller, target Target, command Command, note func(*process.Instance, process.Subject) (T, error)) (T, error) {
	command.Request = append(command.Request, target.ID)
	return Do(ctx, c, command, func(u *Unit) (answer T, err error) {
		in, about, err := u.loadSubject(target)
		if err != nil {
			return answer, err
		}
		return note(in, about)
	})
}

func (u *Unit) loadSubject(target Target) (*process.Instance, process.Subject, error) {
	about, err := subjectOf(u.ctx, u.Session, target)
	if err != nil {
		return nil, about, err
	}
	in, err := u.Load(ids.Parse(target.ID).Root)
	return in, about, target.missing(err)
}

func subjectOf(ctx context.Context, session store.Session, target Target) (process.Subject, error) {
	ref := ids.Parse(target.ID).Ref
	if target.What == "task" {
		task, err := session.Task(ctx, flow.TaskID(target.ID))
		return process.Subject{Instance: ids.Parse(task.Instance).Ref, Task: ref}, err
	}
	_, err := session.Instance(ctx, flow.InstanceID(target.ID))
	return process.Subject{Instance: ref}, err
}
