package engine

import (
	"context"
	"encoding/json"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// RunJob does one of the engine's own jobs. A failure that belongs to the instance is recorded there, and not returned.
func (e *Engine) RunJob(ctx context.Context, job store.Job) error {
	c := Caller{Engine: e, Tenant: job.Tenant}
	switch job.Kind {
	case flow.BroadcastJob:
		return unlessMissing(c.broadcast(ctx, job))
	case flow.StartJob:
		return c.fireStart(ctx, job.ID)
	default:
		return unlessMissing(c.runInOrder(ctx, job.Key))
	}
}

// runInOrder runs a job, after those of its instance that were due before it.
func (c Caller) runInOrder(ctx context.Context, key ids.Key) error {
	for {
		var ref ids.Ref
		var runnable bool
		var failure error
		err := c.Write(ctx, Named("job"), func(u *Unit) error {
			runnable, failure = false, nil
			in, err := u.Load(key.Root)
			if err != nil {
				return err
			}
			if ref, runnable = in.FirstDue(key.Ref); !runnable {
				return nil
			}
			_, failure = guarded(u, func(*Unit) (struct{}, error) { return struct{}{}, in.RunJob(ref) })
			return failure
		})
		if err != nil && failure != nil && ctx.Err() == nil {
			err = c.failJob(ctx, ids.Key{Root: key.Root, Ref: ref}, failure)
		}
		if err != nil || !runnable || ref == key.Ref {
			return err
		}
	}
}

func (c Caller) failJob(ctx context.Context, key ids.Key, cause error) error {
	c.Logger.WarnContext(ctx, "a job failed", "job", key.String(), "error", cause)
	_, err := c.Act(ctx, Target{"job", key.String()}, Named("failJob"), func(in *process.Instance, ref ids.Ref) error {
		in.FailJob(ref, cause)
		return nil
	})
	return err
}

// keepAndRun takes in something that must not be lost, as jobs of the unit's instance, and runs them in the
// same command. Should they fail, it commits them alone, and their failure then becomes the instance's incident.
func (c Caller) keepAndRun(ctx context.Context, command Command, keep func(*Unit) ([]ids.Ref, error)) error {
	failed := false
	err := c.Write(ctx, command, func(u *Unit) error {
		failed = false
		jobs, err := keep(u)
		for i := 0; i < len(jobs) && err == nil; i++ {
			failed = true // also if it panics
			err = u.instance.RunJob(jobs[i])
			failed = err != nil
		}
		return err
	})
	if err == nil || !failed {
		return err
	}
	var kept []ids.Key
	err = c.Write(ctx, command, func(u *Unit) error {
		jobs, err := keep(u)
		kept = nil
		for _, ref := range jobs {
			kept = append(kept, ids.Key{Root: u.stored.Root, Ref: ref})
		}
		return err
	})
	if err != nil {
		return err
	}
	c.IdempotencyKey = ""
	for _, key := range kept {
		if err := c.runInOrder(ctx, key); err != nil {
			c.Logger.WarnContext(ctx, "a job is left to the background", "job", key.String(), "error", err)
		}
	}
	return nil
}

// startLater creates an instance whose first steps are a job. A disabled definition starts nothing.
func (u *Unit) startLater(id flow.DefinitionID, event string, values flow.Variables) ([]ids.Ref, error) {
	definition, err := world{u}.Current(string(id), "")
	if err != nil || definition.Disabled {
		return nil, err
	}
	in, err := u.Create(definition, flow.Start{Variables: values})
	if err != nil {
		return nil, err
	}
	return []ids.Ref{in.BeginLater(event)}, nil
}

// startTimer is the payload of a start timer's job.
type startTimer struct {
	Definition flow.DefinitionID `json:"definition"`
	process.Firing
}

func (c Caller) fireStart(ctx context.Context, id flow.JobID) error {
	return c.keepAndRun(ctx, Named("startTimer"), func(u *Unit) ([]ids.Ref, error) {
		job, err := u.Session.Job(ctx, id)
		if err != nil || job.Due.After(u.At) {
			return nil, unlessMissing(err) // another server has fired it, or a new version replaced it
		}
		var timer startTimer
		if err := json.Unmarshal(job.Payload, &timer); err != nil {
			return nil, err
		}
		definition, err := world{u}.Definition(timer.Definition)
		if err != nil {
			return nil, err
		}
		if timer.Firing, err = timer.Next(world{u}, definition.Model.Nodes[job.Node]); err != nil {
			return nil, err
		}
		payload, err := json.Marshal(timer)
		if err != nil {
			return nil, err
		}
		u.Batch.AdvanceStart(job, timer.Due, payload)
		return u.startLater(timer.Definition, job.Node, nil)
	})
}
