package process

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// freeze ends an instance as cancelling would, as far as anyone can see, but puts its tokens aside and does not drop them.
func (in *Instance) freeze(why ending) error {
	root := in.Root
	for _, x := range slices.Backward(slices.Collect(in.walk(root))) {
		if x.Task != nil {
			before := in.taskView(x)
			if err := in.notifyTask(x, model.OnDelete); err != nil {
				return err
			}
			in.record(in.taskEvent(x, before, in.frozenTask(x)))
		}
		for _, job := range x.Jobs {
			in.record(JobChanged{Instance: x.process.Ref, Ref: job.Ref})
		}
		for _, s := range x.Subscriptions {
			if isPublic(x.nodeNamed(s.Node)) {
				in.record(SubscriptionChanged{Instance: x.process.Ref, Ref: s.Ref})
			}
		}
		if x.Since != 0 {
			in.record(in.visitEnded(x, true))
		}
		if p := x.Process; p != nil {
			was := in.status(x)
			p.Ended, p.Outcome, p.Reason, p.EndEvent = in.now(), why.outcome, why.reason, ""
			in.announce(x, was)
		}
	}
	in.Frozen = new(Execution)
	swapContents(root, in.Frozen)
	return nil
}

func (in *Instance) frozenTask(x *Execution) *flow.Task {
	view := in.taskView(x)
	view.State, view.Closed, view.Suspended = flow.TaskCancelled, in.world.Now(), false
	return view
}

func swapContents(a, b *Execution) {
	a.Children, b.Children = b.Children, a.Children
	a.Jobs, b.Jobs = b.Jobs, a.Jobs
	a.Subscriptions, b.Subscriptions = b.Subscriptions, a.Subscriptions
}

// Reopen undoes a termination. The tasks, votes and timers are as they were, and so is a suspension.
func (in *Instance) Reopen(ref ids.Ref, action flow.Action) error {
	if err := in.steer(ref, flow.ActReopen, action, nil); err != nil {
		return err
	}
	swapContents(in.Root, in.Frozen)
	in.Frozen = nil
	if err := in.link(in.Root, nil, 0); err != nil {
		return err
	}
	for x := range in.walk(in.Root) {
		if p := x.Process; p != nil {
			p.Ended, p.Outcome, p.Reason = 0, "", ""
			in.announce(x, flow.Ended)
		}
		if x.Since != 0 {
			event := in.visitEvent(x)
			event.Reopened = true
			in.record(event)
		}
		if x.Task != nil {
			in.record(in.taskEvent(x, in.frozenTask(x), in.taskView(x)))
		}
		in.restateWaits(x)
	}
	return nil
}
