package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

const (
	longestLease = 30 * 24 * time.Hour
	mostAcquired = 100
)

// Acquire leases service jobs to an outside worker.
func (c Caller) Acquire(ctx context.Context, a flow.Acquisition) ([]flow.Work, error) {
	if err := cmp.Or(process.RequireName("topic", a.Topic), process.RequireName("worker", a.Worker)); err != nil {
		return nil, err
	}
	switch {
	case a.Topic == model.HTTPTopic:
		return nil, flow.ErrInvalid.Refuse("the engine serves the topic %q itself", a.Topic).OnField("topic")
	case a.Lease < 0 || a.Lease > longestLease:
		return nil, flow.ErrLimit.Refuse("a lease may last at most 30 days").OnField("lease")
	case a.Limit < 0:
		return nil, flow.ErrInvalid.Refuse("the number of jobs may not be negative").OnField("limit")
	}
	jobs, err := c.Lease(ctx, store.Queue{Topic: a.Topic}, a.Worker, cmp.Or(a.Lease, time.Minute), min(max(a.Limit, 1), mostAcquired))
	if err != nil {
		return nil, err
	}
	acquired := []flow.Work{}
	for _, job := range jobs {
		work, live, err := c.Work(ctx, job)
		if err != nil { // one unreadable instance must not keep the worker from the others
			c.Logger.ErrorContext(ctx, "a job cannot be handed to its worker", "job", job.ID, "error", err)
		} else if live {
			acquired = append(acquired, work)
		}
	}
	return acquired, nil
}

// Lease takes the jobs of a queue that are due, earliest first.
func (c Caller) Lease(ctx context.Context, queue store.Queue, worker string, length time.Duration, limit int) (jobs []store.Job, _ error) {
	err := c.persevere(ctx, func() (err error) {
		jobs, err = c.Session().Lease(ctx, queue, c.Now(), worker, length, limit)
		return err
	})
	return jobs, err
}

// Work describes a leased job to its worker. It reports false if the job has gone since it was leased.
func (c Caller) Work(ctx context.Context, job store.Job) (flow.Work, bool, error) {
	work, err := Read(ctx, c, job.Key.Root, func(in *process.Instance) (flow.Work, error) { return in.Work(job.Key.Ref) })
	if errors.Is(err, process.ErrGone) || errors.Is(err, flow.ErrNotFound) {
		return work, false, nil
	}
	work.Worker, work.Until = job.Worker, job.Until
	return work, err == nil, err
}

// leased gives a command to the instance of a job that a worker must hold, and frees the job.
func (u *Unit) leased(id flow.JobID, worker string, act func(*process.Instance, ids.Ref) error) error {
	_, err := u.Act(Target{"job", string(id)}, func(in *process.Instance, ref ids.Ref) error {
		job, err := u.Session.Fresh().Job(u.ctx, id)
		if err != nil {
			return err
		}
		if worker == "" || job.Worker != worker {
			return flow.ErrForbidden.Refuse("the worker %q does not hold job %s", worker, id)
		}
		u.Batch.EndLease(job.Key, worker)
		return act(in, ref)
	})
	return err
}

// FinishWork takes a worker's result.
func (c Caller) FinishWork(ctx context.Context, id flow.JobID, result flow.WorkResult) error {
	return c.keepAndRun(ctx, Named("finishWork", id, result), func(u *Unit) (jobs []ids.Ref, _ error) {
		err := u.leased(id, result.Worker, func(in *process.Instance, ref ids.Ref) error {
			kept, err := in.KeepResult(ref, result)
			jobs = append(jobs, kept)
			return err
		})
		return jobs, err
	})
}

// FailWork takes a worker's failure.
func (c Caller) FailWork(ctx context.Context, id flow.JobID, failure flow.WorkFailure) error {
	return c.Write(ctx, Named("failWork", id, failure), func(u *Unit) error {
		return u.leased(id, failure.Worker, func(in *process.Instance, ref ids.Ref) error { return in.FailWork(ref, failure) })
	})
}
