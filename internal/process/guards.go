package process

import (
	"errors"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// ErrGone says that the task, job or execution that a command names is not live.
// The state does not remember what became of it; the history does.
var ErrGone = errors.New("it is no longer live")

// actAs notes who gives the command.
func (in *Instance) actAs(by string) error {
	if viewer := in.world.Viewer(); viewer != "" {
		if by != "" && by != viewer {
			return flow.ErrForbidden.Refuse("%s may not act as %.200s", viewer, by).OnField("by")
		}
		by = viewer
	}
	if in.by = by; by == "" {
		return nil
	}
	if err := CheckName("by", by); err != nil {
		return err
	}
	user, err := in.world.User(by)
	if err == nil && user.Disabled {
		return flow.ErrForbidden.Refuse("the user %s is disabled", by).Coded(flow.CodeUserDisabled, "user", by).OnField("by")
	}
	return err
}

// open begins a command that needs a running instance.
func (in *Instance) open(by string) error {
	if err := in.actAs(by); err != nil {
		return err
	}
	return in.mustRun()
}

func (in *Instance) mustLive() error {
	if outcome := in.Root.Process.Outcome; outcome != "" {
		return flow.ErrState.Refuse("instance %s has ended, as %s", in.public(0), outcome).Coded(flow.CodeEnded, "outcome", string(outcome))
	}
	return nil
}

func (in *Instance) mustRun() error {
	switch in.status(in.Root) {
	case flow.Suspended:
		return flow.ErrState.Refuse("instance %s is suspended", in.public(0)).Coded(flow.CodeSuspended)
	case flow.Draft:
		return flow.ErrState.Refuse("instance %s is a draft", in.public(0)).Coded(flow.CodeDraft)
	default:
		return in.mustLive()
	}
}

func (in *Instance) isApplicant() bool { return in.by != "" && in.by == in.Root.Process.Starter }

// Manages reports whether someone is an administrator, or a manager of the outermost process.
func (in *Instance) Manages(id string) (bool, error) {
	user, err := in.world.User(id)
	if err != nil || user.Has(flow.Administrator) {
		return err == nil, err
	}
	managers, err := in.request(in.Root).People(in.Root.policy().Managers)
	return slices.Contains(managers, id), err
}

// mustManage refuses all but a manager and the trusted host.
func (in *Instance) mustManage(what string) error {
	if in.by == "" {
		return nil
	}
	if manages, err := in.Manages(in.by); manages || err != nil {
		return err
	}
	return flow.ErrForbidden.Refuse("%s does not manage instance %s, and may not %s", in.by, in.public(0), what).Coded(flow.CodeNotManager)
}

// mustManageOthers is mustManage for what would let a manager approve their own request, or pick who does.
func (in *Instance) mustManageOthers(what string) error {
	if in.isApplicant() && in.Approvals {
		return flow.ErrForbidden.Refuse("instance %s is %s's own request, so they may not %s", in.public(0), in.by, what).Coded(flow.CodeOwnRequest)
	}
	return in.mustManage(what)
}

// mustApply refuses all but the applicant and the trusted host.
func (in *Instance) mustApply(what flow.ActionName) error {
	if in.by == "" || in.isApplicant() {
		return nil
	}
	return flow.ErrForbidden.Refuse("only the applicant may %s instance %s", what, in.public(0))
}

// Visible reports whether someone may read the instance: its applicant, its participants, those who
// are offered a task or were sent a copy, their stand-ins, and its managers. A draft is its applicant's alone.
func (in *Instance) Visible(id string) (bool, error) {
	if p := in.Root.Process; id == p.Starter || p.Draft {
		return id == p.Starter, nil
	}
	if involved, err := in.world.Involves(id); involved || err != nil {
		return involved, err
	}
	return in.Manages(id)
}

func (in *Instance) mustTakePart() error {
	if in.by == "" {
		return nil
	}
	if visible, err := in.Visible(in.by); visible || err != nil {
		return err
	}
	return flow.ErrForbidden.Refuse("%s has no part in instance %s", in.by, in.public(0))
}

// mustHold refuses all but a task's holder, their stand-in, or whoever may decide for a holder that they name.
// The trusted host needs to name none on a plain task, nor on the applicant's.
func (in *Instance) mustHold(x *Execution, forHolder string) (flow.Basis, error) {
	t, id := x.Task, in.public(x.Task.Ref)
	switch {
	case forHolder != "" && forHolder != in.by:
		if forHolder != t.Assignee && (t.Assignee != "" || !slices.Contains(t.Users, forHolder)) {
			return "", flow.ErrInvalid.Refuse("%.200s does not hold task %s", forHolder, id).OnField("for")
		}
		return flow.ByOverride, in.mustManageOthers("decide for someone else")
	case in.by == "" && x.Seat != nil:
		return "", flow.ErrForbidden.Refuse("task %s is %s's to decide: name them in by, or in for with a comment", id, t.Assignee).OnField("by")
	case in.by == "" || in.by == t.Assignee:
		return flow.InPerson, nil
	}
	var refusal error = flow.ErrForbidden.Refuse("task %s is assigned to someone other than %s", id, in.by).Coded(flow.CodeNotHolder)
	if t.Assignee == "" {
		if refusal = in.mustBeCandidate(t); !errors.Is(refusal, flow.ErrForbidden) {
			return flow.InPerson, refusal
		}
	}
	holders, err := in.standsFor()
	if err != nil || slices.ContainsFunc(holders, func(h string) bool { return h == t.Assignee || t.Assignee == "" && slices.Contains(t.Users, h) }) {
		return flow.ByStandIn, err
	}
	return "", refusal
}

// standsFor lists whom the acting person stands in for, which is nobody on their own request.
func (in *Instance) standsFor() ([]string, error) {
	if in.by == "" || in.isApplicant() {
		return nil, nil
	}
	return in.world.StandsFor(in.by)
}

func (in *Instance) mustBeCandidate(t *Task) error {
	if slices.Contains(t.Users, in.by) {
		return nil
	}
	user, err := in.world.User(in.by)
	if err != nil || slices.ContainsFunc(user.Groups, func(group string) bool { return slices.Contains(t.Groups, group) }) {
		return err
	}
	why := ""
	if len(t.Groups) > 0 {
		why = ": the directory has them in none of its candidate groups"
	}
	return flow.ErrForbidden.Refuse("%s is not a candidate for task %s%s", in.by, in.public(t.Ref), why).Coded(flow.CodeNotHolder)
}

// mustAllow refuses an action that the task does not take, whoever asks.
func (in *Instance) mustAllow(x *Execution, action flow.ActionName) error {
	step, why := x.node.Step, ""
	advises := x.Seat != nil && x.Seat.Position == flow.Delegate || len(x.Task.Lenders) > 0
	switch {
	case x.isApplicantStep():
		why = "it is the applicant's, who can resubmit or cancel"
	case advises:
		if action != flow.ActApprove && action != flow.ActReject && action != flow.ActDelegate {
			why = "a delegate may only approve, reject or delegate"
		}
	case step == nil && (action == flow.ActReject || action == flow.ActAddSigner || action == flow.ActRemoveSigner):
		why = "it is a plain task"
	case step != nil && step.Kind == flow.HandleStep && action == flow.ActReject:
		why = "it is work to be done"
	case !allows(step, action):
		why = "its step does not allow that"
	}
	if why != "" {
		return flow.ErrForbidden.Refuse("task %s does not take %s: %s", in.public(x.Task.Ref), action, why).
			Coded(flow.CodeActionNotAllowed, "action", string(action))
	}
	return nil
}

func allows(step *model.Step, action flow.ActionName) bool {
	return step == nil || step.Actions == nil || slices.Contains(step.Actions, action)
}

// mayDecide is the guard of all that only a holder does.
func (in *Instance) mayDecide(x *Execution, action flow.ActionName, forHolder string) (flow.Basis, error) {
	basis, err := in.mustHold(x, forHolder)
	if err == nil && x.Task.Waiting {
		err = flow.ErrState.Refuse("task %s is waiting for others", in.public(x.Task.Ref)).Coded(flow.CodeTaskWaiting)
	}
	if err == nil {
		err = in.mustAllow(x, action)
	}
	return basis, err
}

// mayArrange is the guard of what a holder or a manager does. A step's list of actions does not bind a manager.
func (in *Instance) mayArrange(x *Execution, action flow.ActionName) error {
	_, err := in.mayDecide(x, action, "")
	if err == nil || x.isApplicantStep() || x.Seat == nil && action != flow.ActTransfer {
		return err
	}
	if asManager := in.mustManageOthers(string(action)); !errors.Is(asManager, flow.ErrForbidden) {
		return asManager
	}
	return err
}
