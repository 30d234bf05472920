package process

import (
	"cmp"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
)

// AddSigners brings people into a round: before the holder, after them, or with seats of their own.
func (in *Instance) AddSigners(ref ids.Ref, s flow.Signers) error {
	x, err := in.actOnTask(ref, s.By)
	if err != nil {
		return err
	}
	var basis flow.Basis
	switch s.Position {
	case flow.Before, flow.After:
		basis, err = in.mayDecide(x, flow.ActAddSigner, "")
	case flow.Alongside:
		err = in.mayArrange(x, flow.ActAddSigner)
	default:
		err = flow.ErrInvalid.Refuse("the position must be before, after or alongside").OnField("position")
	}
	if err != nil {
		return err
	}
	people := distinct(s.Users)
	if err := in.checkSigners(x, s, people); err != nil {
		return err
	}
	in.audit(x, ref, "addSigner", flow.Variables{"users": people, "position": string(s.Position)})
	adder := in.by
	if basis == flow.ByStandIn {
		adder = x.Seat.Holder
	}
	if s.Position != flow.After {
		in.acted(x, basis)
		err = in.remark(x, ref, s.Comment)
	} else {
		err = cmp.Or(in.mustAllow(x, flow.ActApprove), in.checkDecision(x, basis, s.Decision))
	}
	if err != nil {
		return err
	}
	if s.Position == flow.Alongside {
		return in.countAndSettle(x, "", in.addAlongside(x.step(), people, adder)...)
	}
	err = in.recount(x, func() error {
		for _, person := range people {
			in.placeSeat(in.spawn(x), &Seat{Holder: person, Position: s.Position, AddedBy: adder})
		}
		if s.Position == flow.After {
			return in.cast(x, flow.TaskApproved, basis, s.Decision)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return in.countAndSettle(x, "")
}

func (in *Instance) checkSigners(x *Execution, s flow.Signers, people []string) error {
	depth := 0
	for at := x; at.Seat != nil; at = at.parent {
		depth++
	}
	switch {
	case len(people) == 0:
		return flow.ErrInvalid.Refuse("name at least one person to add").OnField("users")
	case s.For != "" || s.Position != flow.After && len(s.Variables)+len(s.Chosen) > 0:
		return flow.ErrInvalid.Refuse("adding people takes no for, and takes variables and chosen only with after, which approves")
	case depth > flow.MaxNesting && s.Position != flow.Alongside:
		return flow.ErrLimit.Refuse("people may be added at most %d deep", flow.MaxNesting)
	}
	return in.mustAccept(x, people, "users")
}

func (in *Instance) addAlongside(x *Execution, people []string, adder string) (added []*Execution) {
	after := in.find(x.Round.Turn, func(seat *Execution) bool { return seat.Ref == x.Round.Turn && seat.Seat != nil })
	for _, person := range people {
		after = in.addSeat(x, &Seat{Holder: person, Weight: 1, Position: flow.Alongside, AddedBy: adder, Asked: !x.rule().InOrder}, after)
		added = append(added, after)
	}
	return added
}

// mayRemove is the guard for taking a seat, or someone added to one, out of its round.
func (in *Instance) mayRemove(seat *Execution) error {
	x, s := seat.step(), seat.Seat
	if in.by == "" || in.by != s.AddedBy || !allows(x.node.Step, flow.ActAddSigner) && !allows(x.node.Step, flow.ActRemoveSigner) {
		if err := in.mustManageOthers("remove someone whom they did not add"); err != nil {
			return err
		}
	}
	if err := mustBeUndecided(seat, "user"); err != nil {
		return err
	}
	switch need := x.rule().Need; {
	case seat.parent != x:
		return nil
	case x.Round.Seats == 1:
		return flow.ErrState.Refuse("%s has the last seat of step %q", s.Holder, x.NodeID).Coded(flow.CodeSeatNeeded, "user", s.Holder).OnField("user")
	case x.Round.Total-x.Round.Rejected-s.Weight < need:
		return flow.ErrState.Refuse("without %s, step %q could not get the %d votes that it needs", s.Holder, x.NodeID, need).
			Coded(flow.CodeSeatNeeded, "user", s.Holder).OnField("user")
	}
	return nil
}

// RemoveSigner takes someone out of the round of a task.
func (in *Instance) RemoveSigner(ref ids.Ref, r flow.Removal) error {
	x, err := in.actOnTask(ref, r.By)
	if err != nil {
		return err
	}
	if x.Seat == nil {
		return in.mustAllow(x, flow.ActRemoveSigner)
	}
	seat, err := in.seatOf(x, r.User, "user")
	if err != nil {
		return err
	}
	if err := cmp.Or(in.mayRemove(seat), in.remark(x, ref, r.Comment)); err != nil {
		return err
	}
	in.audit(x, ref, "removeSigner", flow.Variables{"user": r.User})
	return in.removeSeat(seat)
}

// seatOf finds someone's seat in the round of a task.
func (in *Instance) seatOf(x *Execution, user, field string) (*Execution, error) {
	for seat := range in.walk(x.step()) {
		if seat.Seat != nil && seat.Seat.Holder == user {
			return seat, nil
		}
	}
	return nil, flow.ErrState.Refuse("%.200s has no seat at step %q", user, x.NodeID).OnField(field)
}

func mustBeUndecided(seat *Execution, field string) error {
	if s := seat.Seat; s.Vote != "" || !seat.undecided() || !seat.top().undecided() {
		return flow.ErrState.Refuse("the seat of %s has been decided", s.Holder).Coded(flow.CodeSeatDecided, "user", s.Holder).OnField(field)
	}
	return nil
}

func (in *Instance) removeSeat(seat *Execution) error {
	x := seat.step()
	if round := x.Round; seat.parent == x {
		round.Seats--
		links := []*ids.Ref{&round.First, &round.Turn}
		for _, other := range in.children(x) {
			links = append(links, &other.Seat.Next)
		}
		for _, link := range links {
			if *link == seat.Ref {
				*link = seat.Seat.Next
			}
		}
	}
	in.markFollowed(x)
	if err := in.recount(seat, func() error { return in.cancel(seat, ending{tasks: flow.TaskRemoved}) }); err != nil {
		return err
	}
	return in.countAndSettle(seat, "")
}
