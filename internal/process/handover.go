package process

import (
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

func asksApplicant(node *model.Node) bool {
	return node.Step != nil && node.Step.IfApplicant == model.AskApplicant
}

// mustAccept refuses to bring people into a round, or to a plain task, who may not be there.
func (in *Instance) mustAccept(x *Execution, people []string, field string) error {
	if err := in.mustBeEligible(x, people, asksApplicant(x.node), field); err != nil {
		return err
	}
	present := map[string]bool{}
	if x.Seat == nil {
		for _, user := range append([]string{x.Task.Assignee}, x.Task.Lenders...) {
			present[user] = true
		}
	}
	for seat := range in.walk(x.step()) {
		if seat.Seat != nil {
			present[seat.Seat.Holder] = true
		}
	}
	for _, user := range people {
		if present[user] {
			return flow.ErrState.Refuse("%s already takes part in step %q", user, x.NodeID).Coded(flow.CodeAlreadyTakesPart, "user", user).OnField(field)
		}
	}
	if len(present)+len(people) > flow.MaxItems {
		return flow.ErrLimit.Refuse("a round may have at most %d people", flow.MaxItems).OnField(field)
	}
	return nil
}

// Transfer gives a task to someone else. A seat moves with its weight, its place and its deadline.
func (in *Instance) Transfer(ref ids.Ref, r flow.Referral) error {
	x, err := in.actOnTask(ref, r.By)
	if err != nil {
		return err
	}
	if r.From == "" || r.From == x.Task.Assignee {
		err = in.mayArrange(x, flow.ActTransfer)
	} else if err = in.mustManageOthers("transfer someone else's seat"); err == nil {
		x, err = in.movableSeat(x, r.From)
	}
	if err != nil {
		return err
	}
	if err := cmp.Or(in.mustAccept(x, []string{r.To}, "to"), in.remark(x, ref, r.Comment)); err != nil {
		return err
	}
	if x.Task != nil {
		in.acted(x, flow.InPerson)
	} else {
		in.markFollowed(x)
	}
	if x.Seat == nil {
		return in.editTask(x, "transfer", flow.TaskChange{Assignee: &r.To})
	}
	if err := in.moveSeat(x, r.To, "transfer"); err != nil {
		return err
	}
	return in.settle()
}

// movableSeat finds what someone has yet to decide in the round of a task.
func (in *Instance) movableSeat(x *Execution, holder string) (*Execution, error) {
	seat, err := in.seatOf(x, holder, "from")
	if err != nil {
		return nil, err
	}
	return seat, mustBeUndecided(seat, "from")
}

// moveSeat closes the holder's task, so that it stays on their done list, and opens the receiver's.
func (in *Instance) moveSeat(x *Execution, to, action string) error {
	if x.Task == nil { // its turn is to come
		in.audit(x, 0, action, flow.Variables{"from": x.Seat.Holder, "assignee": to})
		in.record(Queued{User: to})
		x.Seat.Holder = to
		return nil
	}
	in.audit(x, x.Task.Ref, action, flow.Variables{"from": x.Seat.Holder, "assignee": to})
	if err := in.closeTask(x, flow.TaskTransferred); err != nil {
		return err
	}
	x.Seat.Holder = to
	return in.syncSeat(x, true)
}

// Delegate borrows an opinion. However long the chain, the task then goes straight back to its owner.
func (in *Instance) Delegate(ref ids.Ref, r flow.Referral) error {
	x, err := in.actOnTask(ref, r.By)
	if err != nil {
		return err
	}
	basis, err := in.mayDecide(x, flow.ActDelegate, "")
	if err != nil {
		return err
	}
	if r.From != "" && r.From != x.Task.Assignee {
		return flow.ErrInvalid.Refuse("%.200s does not hold task %s", r.From, in.public(ref)).OnField("from")
	}
	if err := cmp.Or(in.mustAccept(x, []string{r.To}, "to"), in.remark(x, ref, r.Comment)); err != nil {
		return err
	}
	in.acted(x, basis)
	if x.Seat == nil {
		return in.lend(x, r.To)
	}
	in.audit(x, ref, "delegate", flow.Variables{"assignee": r.To})
	owner := x
	if x.Seat.Position == flow.Delegate {
		owner, x.Seat.Vote = x.parent, flow.TaskDelegated
		if err := in.closeTask(x, flow.TaskDelegated); err != nil {
			return err
		}
	}
	in.placeSeat(in.spawn(owner), &Seat{Holder: r.To, Position: flow.Delegate, AddedBy: owner.Seat.Holder})
	return in.countAndSettle(owner, "")
}

// lend delegates a plain task as Flowable does: it keeps its id, and its holder becomes its owner.
func (in *Instance) lend(x *Execution, to string) error {
	t := x.Task
	holder := cmp.Or(t.Assignee, in.by)
	if holder == "" || holder == to {
		return flow.ErrState.Refuse("task %s has no other holder to come back to", in.public(t.Ref))
	}
	t.Lenders = append(t.Lenders, holder)
	return in.editTask(x, "delegate", flow.TaskChange{Assignee: &to, Owner: &t.Lenders[0]})
}

// advise gives a plain task back to its owner.
func (in *Instance) advise(x *Execution, advice flow.TaskState, comment string) error {
	t := x.Task
	owner := t.Lenders[0]
	t.Lenders = nil
	in.audit(x, t.Ref, "advise", flow.Variables{"advice": string(advice)})
	return cmp.Or(in.remark(x, t.Ref, comment), in.editTask(x, "resolve", flow.TaskChange{Assignee: &owner}))
}

// HandOver transfers all that a leaver has yet to decide: open and waiting tasks, and seats whose turn has not come.
// One that a transfer could not move, as when the receiver takes part already, stays and is listed.
func (in *Instance) HandOver(from string, r flow.Referral) (result flow.BatchResult, err error) {
	theirs := slices.DeleteFunc(slices.Collect(in.walk(in.Root)), func(x *Execution) bool {
		if x.Seat != nil {
			return x.Seat.Holder != from || x.Seat.Vote != "" || !x.top().undecided()
		}
		return x.Task == nil || x.isApplicantStep() || x.Task.Assignee != from
	})
	if len(theirs) == 0 {
		return result, nil
	}
	if err := cmp.Or(in.open(r.By), in.mustManage("hand its tasks over")); err != nil {
		return result, err
	}
	for _, x := range theirs {
		err := in.mustAccept(x, []string{r.To}, "to")
		if refusal, refused := Listed(err); refused {
			refusal.Instance = in.instanceID(x)
			result.Refused = append(result.Refused, refusal)
			continue
		}
		switch result.Done++; {
		case err != nil:
		case x.Seat != nil:
			err = in.moveSeat(x, r.To, "handOver")
		default:
			err = in.editTask(x, "handOver", flow.TaskChange{Assignee: &r.To})
		}
		if err != nil {
			return result, err
		}
	}
	return result, cmp.Or(in.remark(in.Root, 0, r.Comment), in.settle())
}
