package assent

import (
	"context"
	"errors"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

func instanceTarget(id flow.InstanceID) engine.Target {
	return engine.Target{What: "instance", ID: string(id)}
}

// look asks the aggregate about something that is live.
func look[T any](ctx context.Context, v *view, target engine.Target, question func(*process.Instance, ids.Ref) (T, error)) (T, error) {
	key := ids.Parse(target.ID)
	answer, err := engine.Read(ctx, v.caller, key.Root, func(in *process.Instance) (T, error) { return question(in, key.Ref) })
	if errors.Is(err, flow.ErrNotFound) {
		return answer, store.NotFound(target.What, target.ID)
	}
	return answer, engine.Explain(ctx, v.caller.Session(), target, err)
}

// act gives a request to one of the aggregate's commands.
func act[R any](
	ctx context.Context, v *view, target engine.Target, name string, request R, command func(*process.Instance, ids.Ref, R) error,
) (flow.Result, error) {
	return v.caller.Act(ctx, target, engine.Named(name, request), func(in *process.Instance, ref ids.Ref) error { return command(in, ref, request) })
}

func note[R, T any](
	ctx context.Context, v *view, target engine.Target, name string, request R, command func(*process.Instance, process.Subject, R) (T, error),
) (T, error) {
	return engine.Note(ctx, v.caller, target, engine.Named(name, request),
		func(in *process.Instance, about process.Subject) (T, error) { return command(in, about, request) })
}

func taskTarget(id flow.TaskID) engine.Target { return engine.Target{What: "task", ID: string(id)} }
