package process

import (
	"cmp"
	"fmt"
	"time"

	"github.com/assent-bpm/assent/flow"
)

// instanceActions are those that [Instance.may] judges.
var instanceActions = []flow.ActionName{
	flow.ActSubmit, flow.ActResubmit, flow.ActWithdraw, flow.ActCancel, flow.ActUrge, flow.ActCopy, flow.ActComment, flow.ActAttach,
	flow.ActSuspend, flow.ActResume, flow.ActJump, flow.ActTerminate, flow.ActReopen, flow.ActAbandon, flow.ActDelete,
}

// may is the guard of every action on a whole instance, for doing it and for offering it.
func (in *Instance) may(action flow.ActionName) error {
	p := in.Root.Process
	manage := func() error { return in.mustManage(string(action) + " it") }
	switch action {
	case flow.ActSubmit:
		return in.mayEditDraft()
	case flow.ActResubmit:
		return in.mayResubmit()
	case flow.ActWithdraw:
		return in.mayWithdraw()
	case flow.ActCancel:
		return cmp.Or(in.mustLive(), in.mayGiveUp(action))
	case flow.ActUrge:
		if next := moment(in.UrgedAt).Add(urgeEvery); in.world.Now().Before(next) {
			return flow.ErrLimit.Refuse("instance %s can be urged again at %s", in.public(0), next.Format(time.RFC3339)).
				Coded(flow.CodeUrgedTooSoon, "at", next.Format(time.RFC3339))
		}
		return cmp.Or(in.mustRun(), in.mustTakePart())
	case flow.ActComment, flow.ActCopy, flow.ActAttach:
		return cmp.Or(in.mayNote(action), in.mustTakePart())
	case flow.ActSuspend:
		return cmp.Or(in.mustRun(), manage())
	case flow.ActJump:
		return cmp.Or(in.mustRun(), in.mustManageOthers("make it jump"))
	case flow.ActResume:
		if in.status(in.Root) != flow.Suspended {
			return flow.ErrState.Refuse("instance %s is not suspended", in.public(0))
		}
	case flow.ActReopen:
		if in.Frozen == nil {
			return flow.ErrState.Refuse("instance %s was not terminated by a manager, or its process does not allow reopening", in.public(0))
		}
	case flow.ActDelete:
		return in.mayDelete()
	case flow.ActTerminate, flow.ActAbandon:
		if p.Draft {
			return in.mustRun()
		}
		return cmp.Or(in.mustLive(), manage())
	default:
		return fmt.Errorf("the action %s has no guard", action)
	}
	return manage()
}

// mayNote keeps people from adding to an approval that is held, and files to one that has ended.
func (in *Instance) mayNote(action flow.ActionName) error {
	switch status := in.status(in.Root); {
	case status == flow.Draft && action == flow.ActCopy:
		return in.mustRun()
	case in.by == "" || !in.Approvals:
		return nil
	case status == flow.Suspended, status == flow.Ended && action == flow.ActAttach:
		return in.mustRun()
	}
	return nil
}

// mayDelete lets an applicant discard a draft. Erasing anything else is for an administrator.
func (in *Instance) mayDelete() error {
	if in.by == "" || in.Root.Process.Draft && in.isApplicant() {
		return nil
	}
	user, err := in.world.User(in.by)
	if err == nil && !user.Has(flow.Administrator) {
		return flow.ErrForbidden.Refuse("only an administrator may delete instance %s", in.public(0))
	}
	return err
}
