package process

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"sync"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/vote"
)

// Round is one visit to an approval step. It keeps the count, so that a vote reads only its own seat.
type Round struct {
	vote.Tally
	Seats    int     `json:"seats"`
	Managers bool    `json:"managers,omitempty"` // there was nobody to ask, so any one manager decides
	Passes   bool    `json:"passes,omitempty"`   // the applicant's seat approves by itself
	Due      int64   `json:"due,omitempty"`
	First    ids.Ref `json:"first,omitempty"` // of seats asked in order, each of which names the next
	Turn     ids.Ref `json:"turn,omitempty"`
}

func (x *Execution) rule() model.Vote {
	if x.Round.Managers {
		return vote.AnyOne
	}
	return x.node.Step.Vote
}

// step is the token at the step, for itself or any of its seats.
func (x *Execution) step() *Execution {
	for x.Seat != nil {
		x = x.parent
	}
	return x
}

func (in *Instance) openStep(x *Execution) error {
	switch x.node.Step.Kind {
	case flow.CopyStep:
		return in.sendCopies(x)
	case flow.ApplicantStep:
		return in.askApplicant(x)
	default:
		return in.openRound(x)
	}
}

// staff finds the people of a round. A step that passes or rejects for want of people has none.
func (in *Instance) staff(x *Execution) (people []string, round *Round, err error) {
	step, request := x.node.Step, in.request(x)
	round = new(Round)
	if people, round.Passes, err = request.Seats(step.By, step.IfApplicant); len(people) > 0 || err != nil {
		return people, round, err
	}
	switch step.IfNobody {
	case model.OtherPeople:
		people, round.Passes, err = request.Seats(step.Fallback, step.IfApplicant)
	case model.AskManagers:
		round.Managers = true
		for root := range x.callers() { // a called process with no managers has its caller's
			if len(people) == 0 && err == nil {
				people, _, err = in.request(root).Seats(root.policy().Managers, model.DropApplicant)
			}
		}
	case model.PassStep, model.RejectStep:
	}
	return people, round, err
}

func (in *Instance) openRound(x *Execution) error {
	step := x.node.Step
	if done, err := in.ahead.opens(x); done {
		return err
	}
	if err := in.mustBeChosen(x); err != nil {
		return err
	}
	people, round, err := in.staff(x)
	if err != nil {
		return err
	}
	if len(people) > flow.MaxItems {
		return refuseAt(x.node, flow.ErrLimit, "it would have %d seats, and may have at most %d", len(people), flow.MaxItems)
	}
	if draws(x, round, people) {
		people = in.draw(x, people)
	}
	if err := in.address(x, len(people)); err != nil {
		return err
	}
	if again := in.passesAgain(x, people); again != nil {
		x.Visit.Passage, x.Visit.Followed = *again, true // the approvals were given in another round, so none can be taken back
		return cmp.Or(in.decideAlone(x, flow.TaskApproved, flow.PassedAgain), in.complete(x))
	}
	x.Round = round
	if len(people) == 0 && (step.IfNobody == model.PassStep || step.IfNobody == model.RejectStep) {
		return in.closeAlone(x, step.IfNobody == model.PassStep, flow.IfNobody)
	}
	seats, tally := make([]*Seat, len(people)), vote.Tally{}
	for i, person := range people {
		seats[i] = &Seat{Holder: person, Weight: vote.Weight(x.rule(), person)}
		tally.Add(vote.Undecided, seats[i].Weight)
	}
	if need := tally.Need(x.rule()); len(people) == 0 || need > tally.Total {
		return in.lackPeople(x, tally.Total, need)
	}
	if err := in.setTimeouts(x); err != nil {
		return err
	}
	return in.seat(x, seats)
}

// draws reports whether chance decides who is asked.
func draws(x *Execution, round *Round, people []string) bool {
	return x.node.Step.Vote.Random && !round.Managers && len(people) > 1
}

// draw picks one of the people. It goes by the instance and the step, so that a command
// that runs again draws the same person, and an applicant cannot withdraw until the lot suits them.
func (in *Instance) draw(x *Execution, people []string) []string {
	lot := sha256.Sum256(fmt.Append(nil, in.id, x.address()))
	return []string{people[binary.BigEndian.Uint64(lot[:])%uint64(len(people))]}
}

// lackPeople raises an incident, and never lowers the bar. Retrying it looks for the people again.
func (in *Instance) lackPeople(x *Execution, total, need int) error {
	x.Round = nil
	problem := fmt.Sprintf("step %q needs %d votes, and its people have %d", x.NodeID, need, total)
	if total == 0 {
		problem = fmt.Sprintf("step %q has nobody to ask", x.NodeID)
	}
	in.schedule(x, &Job{Kind: flow.StaffingJob, Node: x.NodeID, Incident: true, Error: problem})
	return in.ahead.lacks(x, problem)
}

// seat gives a round its seats, and asks those whose turn it is.
func (in *Instance) seat(x *Execution, seats []*Seat) error {
	all := in.placeSeats(x, seats)
	if x.rule().InOrder {
		x.Round.Turn = x.Round.First
	} else {
		approvers := in.repeatApprovers(x)
		for _, top := range all {
			if err := in.ask(top, approvers); err != nil {
				return err
			}
		}
	}
	return in.count(x, "", all...)
}

func (in *Instance) placeSeats(x *Execution, seats []*Seat) (all []*Execution) {
	in.makeRoom(x, len(seats))
	var last *Execution
	for _, s := range seats {
		last = in.addSeat(x, s, last)
		all = append(all, last)
	}
	return all
}

// addSeat puts a seat into a round: if they are asked in order, after the given one.
func (in *Instance) addSeat(x *Execution, s *Seat, after *Execution) *Execution {
	top := in.placeSeat(in.spawnPaged(x), s)
	x.Round.Seats++
	x.Round.Add(top.verdict(), s.Weight)
	if x.rule().InOrder {
		link := &x.Round.First
		if after != nil {
			link = &after.Seat.Next
		}
		s.Next, *link = *link, top.Ref
		in.record(Queued{User: s.Holder})
	}
	return top
}

// seats lists the seats of a round, in their order.
func (in *Instance) seats(x *Execution) []*Execution {
	seats := in.children(x)
	if !x.rule().InOrder {
		return seats
	}
	byRef := make(map[ids.Ref]*Execution, len(seats))
	for _, top := range seats {
		byRef[top.Ref] = top
	}
	seats = seats[:0]
	for top := byRef[x.Round.First]; top != nil; top = byRef[top.Seat.Next] {
		seats = append(seats, top)
	}
	return seats
}

// ask makes it a seat's turn. It approves by itself where the step's rules say so.
func (in *Instance) ask(top *Execution, repeatApprovers map[string]bool) error {
	x, s := top.parent, top.Seat
	if s.Asked {
		return nil
	}
	s.Asked = true
	switch {
	case s.Vote != "" || s.AddedBy != "":
		return nil
	case x.Round.Passes && s.Holder == x.process.Process.Starter:
		s.Basis = flow.IfApplicant
	case repeatApprovers[s.Holder]:
		s.Basis = flow.RepeatApprover
	default:
		return nil
	}
	return in.recount(top, func() error {
		s.Vote, s.At = flow.TaskApproved, in.next()
		return in.recordAutomatic(top, flow.TaskApproved, s.Basis)
	})
}

// recount makes a change to a seat or to those added to it, and brings the round's tally up to date.
func (in *Instance) recount(seat *Execution, change func() error) error {
	top := seat.top()
	tally := &top.parent.Round.Tally
	tally.Add(top.verdict(), -top.Seat.Weight)
	err := change()
	if !top.gone {
		tally.Add(top.verdict(), top.Seat.Weight)
	}
	return err
}

// count applies the rule after any decision or edit. If the round goes on, the given seats get the tasks that they should have.
func (in *Instance) count(x *Execution, comment string, changed ...*Execution) error {
	approvers := sync.OnceValue(func() map[string]bool { return in.repeatApprovers(x) }) // a whole line of seats may pass
	for r := x.Round; ; {
		if verdict := r.Verdict(x.rule()); verdict != vote.Undecided {
			return in.closeRound(x, verdict == vote.Yes, flow.InPerson, comment)
		}
		if !x.rule().InOrder {
			break
		}
		turn := in.find(r.Turn, func(x *Execution) bool { return x.Ref == r.Turn && x.Seat != nil })
		if turn == nil {
			return fmt.Errorf("step %q has no seat whose turn it is", x.NodeID)
		}
		if !turn.Seat.Asked {
			if err := in.ask(turn, approvers()); err != nil {
				return err
			}
		}
		if changed = append(changed, turn); turn.verdict() == vote.Undecided {
			break
		}
		r.Turn = turn.Seat.Next
	}
	for _, top := range changed {
		if !top.gone {
			if err := in.syncSeat(top, top.Seat.Asked); err != nil {
				return err
			}
		}
	}
	return nil
}

// closeAlone ends a round by the system's decision.
func (in *Instance) closeAlone(x *Execution, passed bool, basis flow.Basis) error {
	state := flow.TaskRejected
	if passed {
		state = flow.TaskApproved
	}
	if err := in.decideAlone(x, state, basis); err != nil {
		return err
	}
	return in.closeRound(x, passed, basis, fmt.Sprintf("step %q was rejected by its rule %s", x.NodeID, basis))
}

// decideAlone records the system's decision on a whole step, as a task that nobody held.
func (in *Instance) decideAlone(x *Execution, state flow.TaskState, basis flow.Basis) error {
	in.ahead.decides(x, basis)
	return in.recordAutomatic(x, state, basis)
}

func (in *Instance) closeRound(x *Execution, passed bool, basis flow.Basis, reason string) error {
	in.ahead.counts(x)
	seats := in.seats(x)
	if passed {
		in.keepBallot(x, seats, basis)
	}
	for _, top := range seats {
		if err := in.cancel(top, ending{tasks: flow.TaskNotNeeded}); err != nil {
			return err
		}
	}
	if x.Round, x.Paging = nil, nil; passed {
		return in.complete(x)
	}
	if to := x.node.Step.ReturnTo; to != "" {
		if target := in.lineage(x).find(to); target != nil && !target.visit.Sealed {
			return in.returnTo(target, false, reason)
		}
	}
	return in.cancel(in.Root, ending{outcome: flow.Rejected, reason: reason})
}

// repeatApprovers are those whose own approval, on the path that led here, still covers the data.
func (in *Instance) repeatApprovers(x *Execution) map[string]bool {
	rule := x.policy().RepeatApprover
	if rule == model.AskAgain || x.Target || x.node.Step.Kind != flow.ApproveStep {
		return nil
	}
	earlier := in.lineage(x)
	if rule == model.SkipConsecutive {
		earlier = earlier.nearest(func(s *stop) bool { return asksPeople(s.node) || s.node.Task != nil && s.node.Step == nil })
	}
	approvers := map[string]bool{}
	for _, s := range earlier {
		if s.visit.Ballot == nil || s.node.Step.Kind != flow.ApproveStep || s.visit.Passed <= in.DataAt {
			continue
		}
		for seat := range everySeat(slices.DeleteFunc(in.ballot(s.visit).Seats, (*Seat).rejected)) {
			own := slices.Contains([]flow.Basis{flow.InPerson, flow.RepeatApprover}, seat.Basis)
			if seat.Vote == flow.TaskApproved && own && seat.Position != flow.Delegate && seat.At > in.DataAt {
				approvers[seat.Holder] = true
			}
		}
	}
	return approvers
}
