package process

import (
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/assign"
)

// timeout says which of a step's timeouts a timer is.
type timeout struct {
	Index int `json:"index"`
	Fired int `json:"fired,omitempty"`
}

// setTimeouts starts a round's timers. The first that does more than remind is its deadline.
func (in *Instance) setTimeouts(x *Execution) error {
	for i, t := range x.node.Step.Timeouts {
		job, err := in.setTimeout(x, i)
		if err != nil {
			return err
		}
		if t.Do != model.Remind && x.node.Task.Due == nil {
			x.Round.Due = min(cmp.Or(x.Round.Due, job.Due), job.Due)
		}
	}
	return nil
}

func (in *Instance) setTimeout(x *Execution, index int) (*Job, error) {
	due, err := in.timeoutDue(x.node, x.node.Step.Timeouts[index], in.now())
	if err != nil {
		return nil, err
	}
	return in.schedule(x, &Job{Kind: flow.TimerJob, Node: x.NodeID, Due: due, Timeout: &timeout{Index: index}}), nil
}

func (in *Instance) timeoutDue(step *model.Node, t model.Timeout, from int64) (int64, error) {
	frame, err := Frame(in.world, "", t.Calendar)
	if err != nil {
		return 0, blame(step, err)
	}
	frame.Now = moment(from)
	due, err := frame.After(t.After)
	return due.UnixMilli(), blame(step, err)
}

func (in *Instance) timeOut(x *Execution, job *Job) error {
	switch t := x.node.Step.Timeouts[job.Timeout.Index]; t.Do {
	case model.Remind:
		return in.remind(x, t, job)
	case model.Escalate:
		return in.escalateSeats(x)
	case model.ApproveTurn:
		return in.approveTurn(x, job)
	default:
		return in.closeAlone(x, t.Do == model.AutoApprove, flow.TimedOut)
	}
}

// approveTurn passes the seat whose turn it is, with whoever was added to it. Where nobody follows, that is the whole round.
func (in *Instance) approveTurn(x *Execution, job *Job) error {
	seats := in.seats(x)
	at := slices.IndexFunc(seats, func(top *Execution) bool { return top.Ref == x.Round.Turn })
	if !x.rule().InOrder || at == len(seats)-1 {
		return in.closeAlone(x, true, flow.TimedOut)
	}
	if x.Round.Due == job.Due { // or those who follow would be overdue when they are asked
		x.Round.Due = 0
	}
	if err := in.recount(seats[at], func() error { return in.passSeat(seats[at]) }); err != nil {
		return err
	}
	return in.count(x, "")
}

// passSeat approves for a seat and for those added to it, where they have yet to decide. Advice is no longer awaited.
func (in *Instance) passSeat(seat *Execution) error {
	if !seat.undecided() {
		return nil
	}
	if seat.Seat.Position == flow.Delegate {
		return in.cancel(seat, ending{tasks: flow.TaskNotNeeded})
	}
	for _, added := range slices.Clone(seat.Children) {
		if err := in.passSeat(added); err != nil {
			return err
		}
	}
	if seat.Seat.Vote != "" {
		return nil
	}
	if err := in.closeTask(seat, flow.TaskNotNeeded); err != nil {
		return err
	}
	seat.Seat.Vote, seat.Seat.Basis, seat.Seat.At = flow.TaskApproved, flow.TimedOut, in.next()
	return in.recordAutomatic(seat, flow.TaskApproved, flow.TimedOut)
}

// remind nudges once, however many reminders were missed, and sets the next.
func (in *Instance) remind(x *Execution, t model.Timeout, job *Job) (err error) {
	in.nudge(x, false, "")
	for due, fired := job.Due, job.Timeout.Fired+1; fired < t.Times; fired++ {
		if due, err = in.timeoutDue(x.node, t, due); err != nil {
			return err
		}
		if due > in.now() {
			in.schedule(x, &Job{Kind: flow.TimerJob, Node: x.NodeID, Due: due, Timeout: &timeout{job.Timeout.Index, fired}})
			break
		}
	}
	return nil
}

// nudge tells the people of the open tasks at or below x, and returns how many tasks those are.
func (in *Instance) nudge(below *Execution, urged bool, comment string) (tasks int) {
	for x := range in.walk(below) {
		if x.Task != nil && !x.Task.Waiting {
			in.record(Nudged{Place: in.place(x), Task: in.taskView(x), Urged: urged, Comment: comment})
			tasks++
		}
	}
	return tasks
}

// escalateSeats moves each open seat to its holder's nearest leader, where a transfer could.
func (in *Instance) escalateSeats(x *Execution) error {
	seats := slices.Collect(in.walk(x))[1:]
	present := map[string]bool{}
	var open []*Execution
	var names []string
	for _, seat := range seats {
		if present[seat.Seat.Holder] = true; seat.Task != nil && !seat.Task.Waiting {
			open, names = append(open, seat), append(names, seat.Seat.Holder)
		}
	}
	holders, err := in.world.Users(names)
	if err != nil {
		return err
	}
	for i, holder := range holders {
		leaders, err := assign.LeadersAbove(in.world, cmp.Or(holder.Departments...), holder.ID)
		if err != nil {
			return err
		}
		if len(leaders) == 0 {
			continue
		}
		leader := leaders[0]
		if leader.Disabled || present[leader.ID] || leader.ID == x.process.Process.Starter && !asksApplicant(x.node) {
			continue
		}
		present[leader.ID], present[holder.ID] = true, false
		if err := in.moveSeat(open[i], leader.ID, "escalate"); err != nil {
			return err
		}
	}
	return nil
}
