package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
	"github.com/assent-bpm/assent/internal/value"
)

// Message delivers a message to the one instance that waits for it, or else starts one.
func (c Caller) Message(ctx context.Context, m flow.Message) (flow.Result, error) {
	if err := process.RequireName("name", m.Name); err != nil {
		return flow.Result{}, err
	}
	return Do(ctx, c, Named("message", m), func(u *Unit) (result flow.Result, err error) {
		found, err := u.Session.Addressees(ctx, m)
		switch {
		case err != nil:
			return result, err
		case len(found) > 1:
			return result, flow.ErrState.Refuse("more than one instance waits for the message %q; name one, or its business key", m.Name)
		case len(found) == 0:
			return u.startByMessage(m)
		}
		in, err := u.Load(found[0].Root)
		if err == nil {
			err = in.Receive(found[0].Ref, m.Variables)
		}
		if errors.Is(err, process.ErrGone) || in == nil && errors.Is(err, flow.ErrNotFound) {
			err = store.ErrConflict // it moved on since the look-up
		}
		if err != nil {
			return result, err
		}
		return in.Result(), nil
	})
}

func (u *Unit) startByMessage(m flow.Message) (flow.Result, error) {
	starts, err := u.Session.MessageStarts(u.ctx, m.Name)
	if err != nil {
		return flow.Result{}, err
	}
	for _, start := range starts {
		if m.Instance == "" && (m.Process == "" || m.Process == start.Process) {
			return u.start(flow.Start{Process: string(start.Definition), By: m.By, BusinessKey: m.BusinessKey, Variables: m.Variables}, start.Node)
		}
	}
	return flow.Result{}, flow.ErrState.Refuse("nothing that matches waits for the message %q", m.Name)
}

// Signal sends a signal. A broadcast is durable once this returns, and has usually been heard too.
func (c Caller) Signal(ctx context.Context, signal flow.Signal) error {
	payload, err := process.Payload(signal.Variables)
	if err = cmp.Or(err, process.RequireName("name", signal.Name)); err != nil {
		return err
	}
	command := Named("signal", signal)
	if signal.Instance != "" {
		_, err := c.Act(ctx, Target{"instance", string(signal.Instance)}, command, func(in *process.Instance, ref ids.Ref) error {
			return in.Signal(ref, signal.Name, signal.Variables)
		})
		return err
	}
	job, err := Do(ctx, c, command, func(u *Unit) (flow.JobID, error) { return u.Batch.Broadcast(signal.Name, payload, 0, u.At), nil })
	if err == nil && c.Tx == nil {
		c = Caller{Engine: c.Engine, Tenant: c.Tenant} // as the background would
		if _, err := c.carry(ctx, ids.Parse(job).Root, payload); err != nil {
			c.Logger.WarnContext(ctx, "a signal is left to the background", "job", job, "error", err)
		}
	}
	return err
}

// broadcast carries a signal to all that were listening, a page at a time.
func (c Caller) broadcast(ctx context.Context, job store.Job) error {
	job, err := c.Session().Job(ctx, job.ID)
	for more := true; more && err == nil; {
		more, err = c.carry(ctx, job.Key.Root, job.Payload)
	}
	return err
}

// carry brings a signal to one page of hearers, and removes its job when none is left. Each hearer is
// ticked off in the transaction that moves it, so it hears once however many servers carry the signal.
func (c Caller) carry(ctx context.Context, job int64, payload []byte) (more bool, err error) {
	hearers, err := c.Session().Hearers(ctx, job)
	if err != nil {
		return false, err
	}
	decoded, err := value.Decode(payload)
	if err != nil {
		return false, err
	}
	values, _ := decoded.(map[string]any)
	for _, h := range hearers {
		// One that fails does not hold up the rest of its page.
		err = errors.Join(err, c.keepAndRun(ctx, Named("hear"), func(u *Unit) ([]ids.Ref, error) {
			if waiting, err := u.Session.StillToHear(ctx, job, h.Root); err != nil || !waiting {
				return nil, err
			}
			u.Batch.Heard(job, h.Root)
			if h.Definition != "" {
				return u.startLater(h.Definition, h.Node, values)
			}
			in, err := u.Load(h.Root)
			if err != nil {
				return nil, unlessMissing(err)
			}
			return in.KeepSignal(h.Subscriptions, payload), nil
		}))
	}
	if err != nil || len(hearers) == store.HearersInPage {
		return true, err
	}
	err = c.Write(ctx, Named("broadcast"), func(u *Unit) error {
		u.Batch.DeleteJob(ids.Key{Root: job})
		return nil
	})
	return false, err
}

// unlessMissing drops the error of background work whose subject has been deleted.
func unlessMissing(err error) error {
	if errors.Is(err, flow.ErrNotFound) {
		return nil
	}
	return err
}
