package process

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// Preview runs the instance ahead as if everyone approved, after the changes that its applicant or the holder
// of a task has in mind. A new instance and a draft run from their start. It must not be saved afterwards.
func (in *Instance) Preview(changes flow.Submission) (route flow.Route, err error) {
	if err := cmp.Or(in.actAs(changes.By), in.mustTakePart()); err != nil {
		return route, err
	}
	hidden, err := in.hiddenAt(in.Root)
	if err != nil {
		return route, err
	}
	fresh := in.Root.Process.Draft
	if len(changes.Variables)+len(changes.Chosen) > 0 {
		if !fresh && in.atApplicant() == nil {
			return route, flow.ErrState.Refuse("instance %s is not with its applicant, so it is previewed as it is", in.public(0))
		}
		if err := cmp.Or(in.mustApply("preview changes to"), in.fillInLoosely(changes)); err != nil {
			return route, err
		}
	}
	f := in.foresee(false, hidden)
	in.Suspended, in.Root.Process.Draft = false, false
	if fresh {
		err = in.begin(in.Root, "")
	}
	if err = cmp.Or(err, f.run()); err != nil {
		return route, err
	}
	route.Steps = []flow.RouteStep{}
	for _, step := range f.route {
		route.Steps = append(route.Steps, *step)
	}
	route.Outcome = in.Root.Process.Outcome
	return route, nil
}

func (in *Instance) foresee(checking bool, hidden []string) *foresight {
	in.by = ""
	in.ahead = &foresight{
		in: in, checking: checking, hidden: hidden, byVisit: map[int64]*flow.RouteStep{}, parked: map[int64]bool{}, passed: map[string]bool{},
	}
	for x := range in.walk(in.Root) {
		if x.Since != 0 && len(x.Children) == 0 && x.Loop == nil || x.Round != nil {
			in.ahead.note(x).Current = true
		}
	}
	return in.ahead
}

// checkRoute refuses a submission whose route has a step that is sure to lack people. move is what the submission does next.
func (in *Instance) checkRoute(move func(*Instance) error) error {
	_, err := in.checkedRoute(move)
	return err
}

// checkedRoute is checkRoute with the steps that it met.
func (in *Instance) checkedRoute(move func(*Instance) error) ([]*flow.RouteStep, error) {
	if !in.Root.isApproval() {
		return nil, nil
	}
	state, err := in.Save()
	if err != nil {
		return nil, err
	}
	twin, err := Load(unsaved{in.world, state.Parts}, in.id, state.Head)
	if err != nil {
		return nil, err
	}
	f := twin.foresee(true, nil)
	twin.by = in.by
	if err = move(twin); err == nil {
		err = f.run()
	}
	if isRefusal(err) {
		err = nil // the real run meets it, if it comes to that
	}
	return f.route, cmp.Or(twin.broken, err, f.refusal)
}

// unsaved is a world in which a command's parts have been stored.
type unsaved struct {
	World
	written map[int][]byte
}

func (w unsaved) Parts(first, last int) (map[int][]byte, error) {
	parts, err := w.World.Parts(first, last)
	for number, data := range w.written {
		if first <= number && number <= last && err == nil {
			parts[number] = data
		}
	}
	maps.DeleteFunc(parts, func(_ int, data []byte) bool { return data == nil })
	return parts, err
}

// run moves every token on, as people, workers and time would, until none can be.
func (f *foresight) run() error {
	for moved := true; moved; {
		if err := f.in.settle(); err != nil {
			return err
		}
		moved, f.in.by = false, ""
		for _, x := range slices.Collect(f.in.walk(f.in.Root)) {
			next := f.nextMove(x)
			if next == nil || x.gone || f.parked[x.Visit.Seq] {
				continue
			}
			if address := x.address(); x.Since != 0 && f.passed[address] {
				f.note(x).Unknown, f.parked[x.Visit.Seq] = true, true
				continue
			} else if x.Since != 0 && len(x.Jobs) == 0 || x.Round != nil || x.Task != nil {
				f.passed[address] = true
			}
			moved = true
			f.in.plan(x, next)
		}
	}
	return nil
}

// nextMove returns what would take a token on from where it waits, if it does wait.
func (f *foresight) nextMove(x *Execution) func(*Execution) error {
	in := f.in
	switch job := x.job(flow.EnterJob, flow.LeaveJob, flow.StaffingJob, flow.ResultJob); {
	case x.Seat != nil:
		return nil
	case job != nil:
		return func(x *Execution) error { return in.runJob(x, job) }
	case x.Round != nil:
		return f.approveRound
	case x.isApplicantStep():
		return func(*Execution) error { return in.leaveApplicant() }
	case x.Task != nil:
		return func(x *Execution) error {
			f.note(x).People, f.note(x).Groups = distinct([]string{x.Task.Assignee}), nil
			if x.Task.Assignee == "" {
				f.note(x).People, f.note(x).Groups = x.Task.Users, x.Task.Groups
			}
			x.Visit.Passed = in.Seq
			return cmp.Or(in.closeTask(x, flow.TaskCompleted), in.complete(x))
		}
	case x.Since == 0 || x.Loop != nil:
		return nil
	case x.node.Kind == model.EventGateway:
		return func(x *Execution) error { return refuseAt(x.node, flow.ErrEvaluation, "its events have yet to come") }
	case x.node.Kind == model.CatchEvent, x.node.Kind == model.ReceiveTask, x.job(flow.ServiceJob) != nil:
		return in.complete
	}
	return nil
}

// approveRound passes a round. Only where every seat is needed is it known who will have approved.
func (f *foresight) approveRound(x *Execution) error {
	f.counts(x)
	if r := x.Round; r.Need(x.rule()) == r.Total-r.Rejected {
		for seat := range near(f.in.seats(x)...) {
			if s := seat.Seat; s.Vote == "" {
				s.Vote, s.At = flow.TaskApproved, f.in.next()
			}
		}
	}
	return f.in.closeRound(x, true, flow.TimedOut, "")
}
