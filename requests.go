package assent

import (
	"cmp"
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

// SaveDraft changes an instance that was started as a draft.
func (s Instances) SaveDraft(ctx context.Context, id flow.InstanceID, submission flow.Submission) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "saveDraft", submission, (*process.Instance).SaveDraft)
}

// Submit starts a draft, on the newest version of its process.
func (s Instances) Submit(ctx context.Context, id flow.InstanceID, submission flow.Submission) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "submit", submission, (*process.Instance).Submit)
}

// Resubmit sends a request on its way again, after a return or a withdrawal.
func (s Instances) Resubmit(ctx context.Context, id flow.InstanceID, submission flow.Submission) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "resubmit", submission, (*process.Instance).Resubmit)
}

// Withdraw takes a request back to its applicant. It keeps its id and its number.
func (s Instances) Withdraw(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "withdraw", action, (*process.Instance).Withdraw)
}

// Urge reminds the people of the open tasks, at most twice an hour.
func (s Instances) Urge(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "urge", action, (*process.Instance).Urge)
}

// Reopen undoes [Instances.Terminate], with the tasks, votes and timers as they were.
func (s Instances) Reopen(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Result, error) {
	return s.v.open().caller.Reopen(ctx, id, action)
}

// Abandon voids an instance for good. It needs a comment.
func (s Instances) Abandon(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "abandon", action, (*process.Instance).Abandon)
}

// Jump moves an instance to a step. It needs a comment.
func (s Instances) Jump(ctx context.Context, id flow.InstanceID, jump flow.Jump) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "jump", jump, (*process.Instance).Jump)
}

// Copy sends people a copy, which lets them read the instance.
func (s Instances) Copy(ctx context.Context, id flow.InstanceID, sharing flow.Sharing) (flow.Result, error) {
	return act(ctx, s.v.open(), instanceTarget(id), "copy", sharing, (*process.Instance).Copy)
}

// Copies lists the copies that someone was sent, or those of an instance.
func (s Instances) Copies(ctx context.Context, query flow.CopyQuery) (flow.Page[flow.Copy], error) {
	return s.v.open().caller.Copies(ctx, query)
}

// MarkRead marks someone's copies of an instance as read.
func (s Instances) MarkRead(ctx context.Context, id flow.InstanceID, user string) error {
	v, user, err := s.v.own(ctx, "user", user)
	if err == nil {
		_, err = v.caller.Sight(ctx, instanceTarget(id))
	}
	if err != nil {
		return err
	}
	return v.caller.Write(ctx, engine.Named("markRead", id, user), func(u *engine.Unit) error {
		u.Batch.MarkRead(ids.Parse(id).Root, user, u.At)
		_, err := u.Session.Instance(ctx, id)
		return cmp.Or(process.RequireName("user", user), err)
	})
}

// Request describes an outermost instance as someone sees it, with the actions that are open to them.
// Given a called instance, it describes the one that called it.
func (s Instances) Request(ctx context.Context, id flow.InstanceID, by string) (flow.Request, error) {
	return look(ctx, s.v.open(), instanceTarget(id), func(in *process.Instance, _ ids.Ref) (flow.Request, error) { return in.Request(by) })
}

// PreviewStart shows the route that a request would take. It runs the real engine, and saves nothing.
// The form may be half filled in: a field that is not yet of its type is left out.
func (s Instances) PreviewStart(ctx context.Context, start flow.Start) (flow.Route, error) {
	return engine.Imagine(ctx, s.v.open().caller, start, func(in *process.Instance) (flow.Route, error) {
		return in.Preview(flow.Submission{By: start.By, Variables: start.Variables, Chosen: start.Chosen})
	})
}

// Preview shows the route ahead of an instance. For one that is with its applicant, it takes the changes that they have in mind.
func (s Instances) Preview(ctx context.Context, id flow.InstanceID, changes flow.Submission) (flow.Route, error) {
	return look(ctx, s.v.open(), instanceTarget(id), func(in *process.Instance, _ ids.Ref) (flow.Route, error) { return in.Preview(changes) })
}

// EvaluateStart says how the form of a request that is being filled in stands. It saves nothing.
// Files can be attached only to an instance, so a form that has any is evaluated as a draft.
func (s Instances) EvaluateStart(ctx context.Context, start flow.Start) (flow.FormState, error) {
	return engine.Imagine(ctx, s.v.open().caller, start, func(in *process.Instance) (flow.FormState, error) {
		return in.Evaluate(flow.Submission{By: start.By, Variables: start.Variables})
	})
}

// Evaluate says how the form of an instance stands, after any changes that its applicant has in mind. It saves nothing.
func (s Instances) Evaluate(ctx context.Context, id flow.InstanceID, changes flow.Submission) (flow.FormState, error) {
	return look(ctx, s.v.open(), instanceTarget(id), func(in *process.Instance, _ ids.Ref) (flow.FormState, error) { return in.Evaluate(changes) })
}
