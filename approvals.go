package assent

import (
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

// Approve casts the holder's vote for. On a plain task it completes it, and from a delegate it is advice.
func (s Tasks) Approve(ctx context.Context, id flow.TaskID, decision flow.Decision) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "approve", decision, (*process.Instance).Approve)
}

// Reject casts the holder's vote against. A round that fails ends the instance as rejected, or returns it if its step says so.
func (s Tasks) Reject(ctx context.Context, id flow.TaskID, decision flow.Decision) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "reject", decision, (*process.Instance).Reject)
}

// Return sends a request back to its applicant or to an earlier step. What followed from that step is cancelled, and all else stands.
func (s Tasks) Return(ctx context.Context, id flow.TaskID, request flow.Return) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "return", request, (*process.Instance).Return)
}

// TakeBack undoes the approval that closed a task, while nobody has acted on what followed from it.
func (s Tasks) TakeBack(ctx context.Context, id flow.TaskID, action flow.Action) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "takeBack", action, (*process.Instance).TakeBack)
}

// Transfer gives a task to someone else for good.
func (s Tasks) Transfer(ctx context.Context, id flow.TaskID, referral flow.Referral) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "transfer", referral, (*process.Instance).Transfer)
}

// Delegate asks someone's advice, after which the task comes back to its holder.
func (s Tasks) Delegate(ctx context.Context, id flow.TaskID, referral flow.Referral) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "delegate", referral, (*process.Instance).Delegate)
}

// AddSigners brings people into the round of a task.
func (s Tasks) AddSigners(ctx context.Context, id flow.TaskID, signers flow.Signers) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "addSigners", signers, (*process.Instance).AddSigners)
}

// RemoveSigner takes someone who has not decided out of a round, which any of its open tasks names.
func (s Tasks) RemoveSigner(ctx context.Context, id flow.TaskID, removal flow.Removal) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "removeSigner", removal, (*process.Instance).RemoveSigner)
}

// Options says what someone can do with an open task, and gives its form as they may see it.
func (s Tasks) Options(ctx context.Context, id flow.TaskID, by string) (flow.TaskOptions, error) {
	return look(ctx, s.v.open(), taskTarget(id), func(in *process.Instance, ref ids.Ref) (flow.TaskOptions, error) { return in.TaskOptions(ref, by) })
}

// Evaluate says how the form of an open task stands, after any changes that its holder has in mind. It saves nothing.
func (s Tasks) Evaluate(ctx context.Context, id flow.TaskID, changes flow.Submission) (flow.FormState, error) {
	return look(ctx, s.v.open(), taskTarget(id), func(in *process.Instance, ref ids.Ref) (flow.FormState, error) { return in.EvaluateTask(ref, changes) })
}
