package process

import (
	"errors"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/assign"
	"github.com/assent-bpm/assent/internal/process/vote"
)

// foresight watches an instance that runs ahead and is never saved. Its methods are the hooks
// that the rules call, and do nothing on the nil one that a real instance has.
type foresight struct {
	in       *Instance
	checking bool     // for a submission, and not for someone to read
	hidden   []string // from that reader
	route    []*flow.RouteStep
	byVisit  map[int64]*flow.RouteStep
	parked   map[int64]bool  // the visits that cannot be followed further
	passed   map[string]bool // by address, so that a loop is followed once
	crowded  bool            // it has met as many people as one command may, and looks for no more
	refusal  error
}

func (f *foresight) masks(variable string) bool {
	return f != nil && slices.Contains(f.hidden, variable)
}

// note returns the entry of a token's visit, which it makes if there is none.
func (f *foresight) note(x *Execution) *flow.RouteStep {
	if step := f.byVisit[x.Visit.Seq]; step != nil {
		return step
	}
	step := &flow.RouteStep{Step: flow.Step{Node: x.NodeID, Name: x.node.Name}, Process: x.definition().Key, Kind: string(x.node.Kind)}
	if s := x.node.Step; s != nil {
		step.Kind = string(s.Kind)
		if chosenBy(s, model.ChosenByApplicant) {
			step.ChosenBy = "applicant"
		} else if chosenBy(s, model.ChosenByPrevious) {
			step.ChosenBy = "previous"
		}
	}
	f.byVisit[x.Visit.Seq], f.route = step, append(f.route, step)
	return step
}

// parks stops one token at a refusal, and lets the others go on.
func (f *foresight) parks(x *Execution, err error) bool {
	if f == nil || !isRefusal(err) || f.in.entered > flow.MaxSteps {
		return false
	}
	step := f.note(x)
	if unknown, ok := errors.AsType[*expr.UnknownVariableError](err); ok {
		step.Field = unknown.Name
	}
	step.Unknown, f.parked[x.Visit.Seq] = true, true
	return true
}

// enters notes a step. The check of a submission does not enter called processes.
func (f *foresight) enters(x *Execution) (done bool, _ error) {
	switch {
	case f == nil:
	case f.checking && x.node.Kind == model.CallActivity:
		return true, f.in.complete(x)
	case x.Loop == nil && (x.node.Kind == model.CatchEvent || x.node.IsActivity() && !x.node.IsScope()):
		f.note(x)
	}
	return false, nil
}

// opens passes over a step whose people cannot be known yet, or that the check does not judge.
func (f *foresight) opens(x *Execution) (done bool, _ error) {
	if f == nil {
		return false, nil
	}
	step, chosen := x.node.Step, len(x.process.Process.Chosen[x.NodeID]) > 0
	unchosen := chosenBy(step, model.ChosenByApplicant) && !chosen
	if unchosen && f.checking && f.refusal == nil {
		f.refusal = needsChoice(x.node)
	}
	unknown := f.crowded || unchosen || chosenBy(step, model.ChosenByPrevious) && !chosen
	if !unknown {
		people, round, err := f.in.staff(x)
		f.crowded = f.in.offered+len(people) > flow.MaxCandidates
		unknown = f.crowded || isRefusal(err) || f.checking && slices.ContainsFunc(step.By, assign.ReadsData) || draws(x, round, people)
	}
	if !unknown {
		return false, nil
	}
	f.note(x).Unknown = true
	return true, f.in.complete(x)
}

// lacks notes a step that will be an incident, and goes on so that the rest of the route can be seen.
func (f *foresight) lacks(x *Execution, problem string) error {
	if f == nil {
		return nil
	}
	f.note(x).Problem = problem
	if f.refusal == nil && !slices.ContainsFunc(x.node.Step.Fallback, assign.ReadsData) {
		f.refusal = (&flow.Error{Kind: flow.ErrEvaluation, Message: problem, Element: x.NodeID}).
			Coded(flow.CodeNobodyToAsk, "step", x.NodeID, "name", x.node.Name)
	}
	return f.in.complete(x)
}

func (f *foresight) decides(x *Execution, basis flow.Basis) {
	if f != nil {
		f.note(x).Automatic = basis
	}
}

func (f *foresight) copies(x *Execution, people []string) {
	if f != nil {
		f.note(x).People = people
	}
}

// counts notes the people of a round, the first time that it is asked to.
func (f *foresight) counts(x *Execution) {
	if f == nil || f.note(x).Total > 0 {
		return
	}
	step := f.note(x)
	step.Need, step.Total, step.InOrder = min(x.Round.Need(x.rule()), x.Round.Total), x.Round.Total, x.rule().InOrder
	decided, approvers := x.Round.Verdict(x.rule()) != vote.Undecided, f.in.repeatApprovers(x)
	for seat := range near(f.in.seats(x)...) {
		s := seat.Seat
		passes := !s.Asked && s.AddedBy == "" && (approvers[s.Holder] || x.Round.Passes && s.Holder == x.process.Process.Starter)
		switch {
		case s.Vote == flow.TaskApproved && s.Position != flow.Delegate || passes:
			if step.Passed = append(step.Passed, s.Holder); decided {
				step.Automatic = s.Basis
			}
		case s.Vote == "" && !decided && seat.top().undecided():
			step.People = append(step.People, s.Holder)
		}
	}
}
