package process

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// Approve casts a vote for. On a plain task it completes it, and from a delegate it is advice.
func (in *Instance) Approve(ref ids.Ref, d flow.Decision) error {
	return in.decide(ref, flow.ActApprove, flow.TaskApproved, d)
}

// Reject casts a vote against. From a delegate it is advice.
func (in *Instance) Reject(ref ids.Ref, d flow.Decision) error {
	return in.decide(ref, flow.ActReject, flow.TaskRejected, d)
}

func (in *Instance) decide(ref ids.Ref, action flow.ActionName, vote flow.TaskState, d flow.Decision) error {
	x, err := in.actOnTask(ref, d.By)
	if err != nil {
		return err
	}
	basis, err := in.mayDecide(x, action, d.For)
	if err != nil {
		return err
	}
	if err := in.checkDecision(x, basis, d); err != nil {
		return err
	}
	switch {
	case len(x.Task.Lenders) > 0:
		return in.advise(x, vote, d.Comment)
	case x.Seat == nil:
		return in.completeTask(x, flow.Completion{Variables: d.Variables, Comment: d.Comment})
	}
	if err := in.recount(x, func() error { return in.cast(x, vote, basis, d) }); err != nil {
		return err
	}
	return in.countAndSettle(x, d.Comment)
}

// countAndSettle ends a command that has changed a seat.
func (in *Instance) countAndSettle(seat *Execution, comment string, others ...*Execution) error {
	if err := in.count(seat.step(), comment, append(others, seat.top())...); err != nil {
		return err
	}
	return in.settle()
}

// checkDecision refuses one that lacks what its step requires, or was made on data that has since changed.
func (in *Instance) checkDecision(x *Execution, basis flow.Basis, d flow.Decision) error {
	var required []flow.Requirement
	if x.Seat != nil && x.Seat.Position != flow.Delegate {
		required = x.node.Step.Require
	} else if (x.Seat != nil || len(x.Task.Lenders) > 0) && len(d.Variables)+len(d.Chosen) > 0 {
		return flow.ErrForbidden.Refuse("a delegate only advises, and may change nothing").OnField("variables")
	}
	if err := in.checkComment(x, basis, required, d.Comment); err != nil {
		return err
	}
	if d.Signature == "" && slices.Contains(required, flow.RequireSignature) && basis != flow.ByOverride {
		return flow.ErrInvalid.Refuse("step %q needs a signature", x.NodeID).Coded(flow.CodeNeedsSignature).OnField("signature")
	}
	if d.Signature != "" {
		if has, err := in.world.HasAttachment(d.Signature); !has {
			return cmp.Or[error](err, flow.ErrInvalid.Refuse("the signature is not attached to this instance").OnField("signature"))
		}
	}
	if d.Version == "" {
		return nil
	}
	hidden, err := in.hiddenAt(x)
	if err == nil && version(without(in.visible(x), hidden)) != d.Version {
		return flow.ErrState.Refuse("the request has changed since it was shown; read it again").Coded(flow.CodeStaleVersion).OnField("version")
	}
	return err
}

// checkComment also puts an override into the audit trail.
func (in *Instance) checkComment(x *Execution, basis flow.Basis, required []flow.Requirement, comment string) error {
	if basis == flow.ByOverride {
		in.audit(x, x.Task.Ref, "override", flow.Variables{"for": x.Task.Assignee})
		return needComment("deciding for someone else", comment)
	}
	if slices.Contains(required, flow.RequireComment) {
		return needComment("step "+strconv.Quote(x.NodeID), comment)
	}
	return nil
}

func needComment(what, comment string) error {
	if strings.TrimSpace(comment) == "" {
		return flow.ErrInvalid.Refuse("%s needs a comment", what).Coded(flow.CodeNeedsComment).OnField("comment")
	}
	return nil
}

// cast records a seat's vote, with the edits and choices that came with it.
func (in *Instance) cast(x *Execution, vote flow.TaskState, basis flow.Basis, d flow.Decision) error {
	ref := x.Task.Ref
	if err := cmp.Or(in.edit(x, d.Variables), in.remark(x, ref, d.Comment)); err != nil {
		return err
	}
	if len(d.Chosen) > 0 {
		if err := in.choose(x, d.Chosen, model.ChosenByPrevious, choosable(x.node)); err != nil {
			return err
		}
	}
	if vote == flow.TaskApproved && !basis.Automatic() {
		in.approved = x.node
	}
	s := x.Seat
	s.Vote, s.Basis, s.Actor, s.At, s.Task, s.Signature = vote, basis, in.by, in.next(), ref, d.Signature
	in.acted(x, basis)
	return in.closeTask(x, vote)
}

// acted notes that a person has done something with a task.
func (in *Instance) acted(x *Execution, basis flow.Basis) {
	if x.Seat != nil {
		x.Seat.ActedAt = in.next()
	}
	if in.by != "" && in.by != x.Task.Assignee {
		if in.tookPart(x, in.by); basis == flow.ByStandIn {
			in.restrict(x, in.by)
			in.standIn(x.Task.Assignee)
		}
	}
	in.markFollowed(x)
}
