package settings

import (
	"cmp"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/nodetype"
	"github.com/assent-bpm/assent/internal/model"
)

// Finish does what needs the whole graph. declared makes it an approval process even if it has no step.
func (r *Reader) Finish(declared bool) {
	p := r.process
	for _, problem := range nodetype.BindOwn(p) {
		r.report(problem)
	}
	approval := declared
	for n := range p.All() {
		if n.Step != nil {
			approval = true
			r.checkTask(n)
		}
	}
	r.checkMentions()
	if !approval {
		return
	}
	if n := p.Nodes[model.ApplicantID]; n != nil {
		r.report(n.Place().Fault("that id belongs to the step with which every approval begins; choose another").Coded("idTwice"))
	}
	p.Applicant = &model.Node{
		ID: model.ApplicantID, Kind: model.UserTask, Line: p.Root.Line, Parent: p.Root, Task: &model.Task{},
		Step: &model.Step{Kind: flow.ApplicantStep, Vote: model.Vote{Need: 1, Veto: true}, IfApplicant: model.AskApplicant, IfNobody: model.AskManagers},
	}
	p.Nodes[model.ApplicantID] = p.Applicant
	for n := range p.All() {
		if n.Service != nil && (n.Service.Topic != nil || n.Typed != nil) && !r.statesFinal[n] {
			n.Final = true
		}
	}
	r.checkReturns()
	p.TraceHidden()
}

func (r *Reader) checkTask(n *model.Node) {
	if n.Loop != nil {
		r.report(n.Place().Fault("a step cannot be multi-instance; name all its people in by, and set vote").Coded("stepRepeats"))
	}
	if t := n.Task; t.Assignee != nil || t.Owner != nil || len(t.CandidateUsers)+len(t.CandidateGroups) > 0 {
		r.report(n.Place().Fault("a step names its people in by alone; remove its assignee, owner and candidates").Coded("stepAssigned"))
	}
	if n.Form != nil {
		r.report(n.Place().Fault("a step shows the form of its process; move its form properties there, and set fields"))
	}
}

// mostVisits bounds the search for all return targets together, which is otherwise quadratic.
const mostVisits = 3_000_000

func (r *Reader) checkReturns() {
	visits := 0
	for _, at := range r.returns {
		id := at.node.Step.ReturnTo
		switch target := r.process.Nodes[id]; {
		case target == r.process.Applicant:
		case target == nil:
			r.report(at.place().Fault("returnTo names %q, and there is no such step", id).Coded("returnGone"))
		case target.Kind != model.UserTask || target.Step != nil && target.Step.Kind == flow.CopyStep:
			r.report(at.place().Fault("returnTo names %q, at which nobody decides; name an approve or handle step, or applicant", id).Coded("returnGone"))
		case visits > mostVisits:
			r.report(at.place().Fault("the process has too many distant returnTo targets to check; split it").Coded("tooLarge"))
			return
		case target == at.node || !precedes(target, at.node, &visits):
			r.report(at.place().Fault("returnTo names %q, which never lies before it", id).Coded("returnNotBefore", "step", cmp.Or(target.Name, id)))
		}
	}
}

// precedes reports whether a path can lead from earlier to later.
func precedes(earlier, later *model.Node, visits *int) bool {
	seen, opened := map[*model.Node]bool{}, map[*model.Node]bool{}
	queue := []*model.Node{later}
	found := false
	add := func(n *model.Node) {
		if *visits++; !seen[n] {
			seen[n], queue = true, append(queue, n)
		}
	}
	// ran notes a node that may have run, and with it all that is inside it.
	var ran func(n *model.Node)
	ran = func(n *model.Node) {
		found = found || n == earlier
		if add(n); !opened[n] {
			opened[n] = true
			for _, child := range n.Children {
				ran(child)
			}
		}
	}
	for ; len(queue) > 0 && !found; queue = queue[1:] {
		n := queue[0]
		for _, f := range n.In {
			ran(f.From)
		}
		switch {
		case n.AttachedTo != nil:
			ran(n.AttachedTo)
		case n.Kind == model.EventSubProcess || n.ForCompensation:
			ran(n.Parent)
		case n.Kind == model.StartEvent:
			add(n.Parent)
		}
	}
	return found
}
