package process

import (
	"cmp"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// actOnTask begins a command on an open task.
func (in *Instance) actOnTask(ref ids.Ref, by string) (*Execution, error) {
	x := in.findTask(ref)
	if x == nil {
		return nil, ErrGone
	}
	return x, in.open(by)
}

// actOnPlainTask begins a command that an approval step's task does not take.
func (in *Instance) actOnPlainTask(ref ids.Ref, by string) (*Execution, error) {
	x, err := in.actOnTask(ref, by)
	if err == nil && !x.isPlainTask() {
		err = in.notPlain(ref)
	}
	return x, err
}

func (in *Instance) notPlain(ref ids.Ref) error {
	return flow.ErrState.Refuse("task %s belongs to an approval step, or is delegated; transfer it instead", in.public(ref))
}

func (x *Execution) isPlainTask() bool { return x.node.Step == nil && len(x.Task.Lenders) == 0 }

// Complete finishes a plain task and moves its token on. On any other it approves, or resubmits.
func (in *Instance) Complete(ref ids.Ref, completion flow.Completion) error {
	x, err := in.actOnTask(ref, completion.By)
	switch {
	case err != nil:
		return err
	case !x.isPlainTask() && len(completion.Local) > 0:
		return flow.ErrInvalid.Refuse("the task of an approval step takes no local variables with its decision").OnField("local")
	case x.isApplicantStep():
		return in.Resubmit(0, flow.Submission{By: completion.By, Variables: completion.Variables, Comment: completion.Comment})
	case x.node.Step != nil && x.node.Step.Kind == flow.ApproveStep && len(completion.Variables) > 0:
		// In a plain process, a variable such as approved would carry the decision.
		return flow.ErrInvalid.Refuse("step %q is decided by approve or reject, and not by completing it with variables", x.NodeID).OnField("variables")
	case !x.isPlainTask():
		return in.Approve(ref, flow.Decision{By: completion.By, Variables: completion.Variables, Comment: completion.Comment})
	}
	if _, err := in.mustHold(x, ""); err != nil {
		return err
	}
	return in.completeTask(x, completion)
}

func (in *Instance) completeTask(x *Execution, completion flow.Completion) (err error) {
	t, values := x.Task, completion.Variables
	if x.node.Form != nil && (completion.Form || in.world.Viewer() != "") {
		if values, err = x.node.Form.Submit(in.world.Zone(), in.at(x), values); err != nil {
			return err
		}
	}
	if in.by != t.Assignee {
		in.tookPart(x, in.by)
	}
	if err := cmp.Or(in.setOnTask(x, t, completion.Local), in.edit(x, values), in.remark(x, t.Ref, completion.Comment)); err != nil {
		return err
	}
	if err := in.setNamed(x, "taskCompleterVariableName", x.node.Task.CompleterVariable, orNull(in.by)); err != nil {
		return err
	}
	if err := in.closeTask(x, flow.TaskCompleted); err != nil {
		return err
	}
	in.markFollowed(x)
	x.Visit.Passed, x.Visit.Decided = in.Seq, in.Approvals
	return in.resume(x)
}

// mayClaim refuses all but a candidate of a task that nobody has.
func (in *Instance) mayClaim(t *Task) error {
	if err := in.mustBeCandidate(t); err != nil || t.Assignee == "" {
		return err
	}
	return flow.ErrState.Refuse("task %s was already claimed by %s", in.public(t.Ref), t.Assignee).
		Coded(flow.CodeAlreadyClaimed, "user", t.Assignee)
}

// Claim makes a candidate the assignee. Claiming one's own task again is harmless.
func (in *Instance) Claim(ref ids.Ref, by string) error {
	x, err := in.actOnPlainTask(ref, by)
	if err = cmp.Or(err, RequireName("by", in.by)); err != nil || x.Task.Assignee == in.by {
		return err
	}
	if err := in.mayClaim(x.Task); err != nil {
		return err
	}
	return in.editTask(x, "claim", flow.TaskChange{Assignee: new(in.by)})
}

// Unclaim gives a task back to its candidates.
func (in *Instance) Unclaim(ref ids.Ref, by string) error {
	x, err := in.actOnPlainTask(ref, by)
	if err != nil {
		return err
	}
	if _, err := in.mustHold(x, ""); err != nil || x.Task.Assignee == "" {
		return err
	}
	if in.by != "" && len(x.Task.Users)+len(x.Task.Groups) == 0 {
		return flow.ErrState.Refuse("task %s has no candidates to go back to", in.public(ref))
	}
	return in.editTask(x, "unclaim", flow.TaskChange{Assignee: new("")})
}

// EditTask changes the people, priority or due date of a task.
func (in *Instance) EditTask(ref ids.Ref, change flow.TaskChange) error {
	x, err := in.actOnTask(ref, change.By)
	if err != nil {
		return err
	}
	people := change.Assignee != nil || change.Owner != nil || change.CandidateUsers != nil || change.CandidateGroups != nil
	if people && !x.isPlainTask() {
		return in.notPlain(ref)
	}
	if in.by != x.Task.Assignee {
		if err := in.mustManageOthers("change a task of someone else's"); err != nil {
			return err
		}
	}
	return in.editTask(x, "editTask", change)
}

func (in *Instance) editTask(x *Execution, action string, change flow.TaskChange) error {
	t, before, details := x.Task, in.taskView(x), flow.Variables{}
	if change.Assignee != nil {
		t.Assignee, details["assignee"] = *change.Assignee, *change.Assignee
	}
	if change.Owner != nil {
		t.Owner, details["owner"] = *change.Owner, *change.Owner
	}
	if change.CandidateUsers != nil {
		t.Users, details["candidateUsers"] = distinct(*change.CandidateUsers), *change.CandidateUsers
	}
	if change.CandidateGroups != nil {
		t.Groups, details["candidateGroups"] = distinct(*change.CandidateGroups), *change.CandidateGroups
	}
	if change.Priority != nil {
		t.Priority, details["priority"] = *change.Priority, *change.Priority
	}
	if change.NoDue {
		t.Due, details["due"] = 0, nil
	} else if change.Due != nil {
		if _, err := checkVariable("due", *change.Due); err != nil {
			return err
		}
		t.setDue(*change.Due)
		details["due"] = *change.Due
	}
	if t.Assignee != before.Assignee {
		if err := in.notifyTask(x, model.OnAssignment); err != nil {
			return err
		}
	}
	in.audit(x, t.Ref, action, details)
	if t.Assignee != before.Assignee {
		in.markFollowed(x)
	}
	if err := in.publishTask(x, before); err != nil {
		return err
	}
	return in.settle()
}

// SetTaskVariables changes the variables that belong to a task alone.
func (in *Instance) SetTaskVariables(ref ids.Ref, change flow.Change) error {
	x, err := in.actOnTask(ref, change.By)
	if err != nil {
		return err
	}
	if _, err := in.mustHold(x, ""); err != nil {
		return err
	}
	if err := in.mustNotShadow(x, change.Variables); err != nil {
		return err
	}
	in.auditChange(x, change)
	for _, name := range change.Remove {
		in.unset(x, ref, x.Task.Vars, name)
	}
	return in.setOnTask(x, x.Task, change.Variables)
}
