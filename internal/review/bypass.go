package review

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// bypasses refuses each event that stops an approver and lets the request end as approved with nobody else asked.
func bypasses(p *model.Process) (problems flow.Problems) {
	unasked := approvedUnasked(p.Root)
	for _, n := range p.Root.Children {
		step := n.AttachedTo
		if step != nil && step.Step != nil && step.Step.Kind == flow.ApproveStep && n.Event.Interrupting && unasked[n] {
			problem := n.Place().Fault("it stops %q, and the request can then end as approved with nobody else asked; lead it to an end event with an outcome", label(step))
			problems = append(problems, problem.Coded("approvedUnasked", "step", label(step)))
		}
	}
	return problems
}

// ownApprover warns of a step that an applicant can pass by naming themself.
func ownApprover(p *model.Process, n *model.Node) flow.Problems {
	step := n.Step
	if p.Policy.ProgramOnly || step == nil || step.Kind != flow.ApproveStep || step.IfApplicant == model.DropApplicant || step.IfApplicant == model.ApplicantLeader ||
		!slices.ContainsFunc(step.By, func(s model.Selector) bool { return s.Kind == model.ChosenByApplicant || s.Kind == model.ByField }) {
		return nil
	}
	return flow.Problems{n.Place().Warning("an applicant can name themself here, and so pass their own request; give it ifApplicant: drop or leader").Coded("ownApprover")}
}

// approvedUnasked finds the nodes from which a path ends with no declared outcome, and passes nothing that could ask someone.
func approvedUnasked(root *model.Node) map[*model.Node]bool {
	found := map[*model.Node]bool{}
	var queue []*model.Node
	for _, n := range root.Children {
		if len(n.Out) == 0 && n.Outcome == "" && (n.Kind != model.EndEvent || n.Event == nil) {
			queue = append(queue, n)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		if found[n] || mayAsk(n) {
			continue
		}
		found[n] = true
		for _, f := range n.In {
			queue = append(queue, f.From)
		}
	}
	return found
}

func mayAsk(n *model.Node) bool {
	if n.Step != nil {
		return n.Step.Kind != flow.CopyStep
	}
	return n.Kind == model.UserTask || n.Call != nil || n.IsScope()
}
