package process

import (
	"cmp"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
)

// urgeEvery is how often the people of an instance may be urged.
const urgeEvery = 30 * time.Minute

// whole refuses to treat a called instance apart from its caller, which would be left waiting for it.
func (in *Instance) whole(ref ids.Ref) error {
	if ref != 0 {
		return flow.ErrState.Refuse("instance %s was called by instance %s; act on that one", in.public(ref), in.public(0))
	}
	return nil
}

// steer begins an action on a whole instance, and audits it.
func (in *Instance) steer(ref ids.Ref, name flow.ActionName, action flow.Action, details flow.Variables) error {
	if err := cmp.Or(in.whole(ref), in.actAs(action.By), in.may(name)); err != nil {
		return err
	}
	if name == flow.ActAbandon || name == flow.ActJump {
		if err := needComment(string(name), action.Comment); err != nil {
			return err
		}
	}
	in.audit(in.Root, 0, string(name), details)
	return in.remark(in.Root, 0, action.Comment)
}

// Cancel ends an instance that its applicant gives up.
func (in *Instance) Cancel(ref ids.Ref, action flow.Action) error {
	return in.stop(ref, flow.ActCancel, flow.Cancelled, action)
}

// Abandon voids an instance for good.
func (in *Instance) Abandon(ref ids.Ref, action flow.Action) error {
	return in.stop(ref, flow.ActAbandon, flow.Abandoned, action)
}

// Terminate stops an instance, so that it can be reopened unless its process forbids that.
func (in *Instance) Terminate(ref ids.Ref, action flow.Action) error {
	return in.stop(ref, flow.ActTerminate, flow.Terminated, action)
}

func (in *Instance) stop(ref ids.Ref, name flow.ActionName, outcome flow.Outcome, action flow.Action) error {
	if err := in.steer(ref, name, action, nil); err != nil {
		return err
	}
	why := ending{outcome: outcome, reason: action.Comment}
	if name == flow.ActTerminate && !in.Root.policy().NoReopening {
		return in.freeze(why)
	}
	return in.cancel(in.Root, why)
}

// Delete erases an instance, live or ended. No listener runs, so none can prevent it.
func (in *Instance) Delete(ref ids.Ref, by string) error {
	err := cmp.Or(in.whole(ref), in.actAs(by), in.may(flow.ActDelete))
	in.record(Deleted{})
	return err
}

// Urge reminds the people of every open task.
func (in *Instance) Urge(ref ids.Ref, action flow.Action) error {
	if err := in.steer(ref, flow.ActUrge, action, nil); err != nil {
		return err
	}
	if in.UrgedAt = in.now(); in.nudge(in.Root, true, action.Comment) == 0 {
		return flow.ErrState.Refuse("instance %s has no open task", in.public(0))
	}
	return nil
}

// Suspend holds an instance, with its tasks, jobs and the instances that it called.
func (in *Instance) Suspend(ref ids.Ref, action flow.Action) error {
	if err := in.steer(ref, flow.ActSuspend, action, nil); err != nil {
		return err
	}
	in.hold(true)
	return nil
}

// Resume lets a suspended instance go on. Jobs that came due meanwhile then run, in order.
func (in *Instance) Resume(ref ids.Ref, action flow.Action) error {
	if err := in.steer(ref, flow.ActResume, action, nil); err != nil {
		return err
	}
	in.hold(false)
	return nil
}

func (in *Instance) hold(suspended bool) {
	for x := range in.walk(in.Root) {
		in.Suspended = !suspended
		was := in.status(x.process)
		var before *flow.Task
		if x.Task != nil {
			before = in.taskView(x)
		}
		in.Suspended = suspended
		if x.Process != nil {
			in.announce(x, was)
		}
		if x.Task != nil {
			in.record(in.taskEvent(x, before, in.taskView(x)))
		}
		for _, job := range x.Jobs {
			in.publishJob(x, job, false)
		}
	}
}
