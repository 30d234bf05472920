package review

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// ownApprover warns of a step that an applicant can pass by naming themself.
func (c conditions) ownApprover(p *model.Process, n *model.Node) flow.Problems {
	step := n.Step
	if p.Policy.ProgramOnly || step == nil || step.Kind != flow.ApproveStep || step.IfApplicant == model.ApplicantLeader {
		return nil
	}
	isTheirs := func(s model.Selector) bool { return s.Kind == model.ChosenByApplicant || s.Kind == model.ByField }
	if step.IfApplicant != model.DropApplicant && slices.ContainsFunc(slices.Concat(step.By, step.Fallback), isTheirs) {
		return flow.Problems{n.Place().Warning("an applicant can name themself here, and so pass their own request; give it ifApplicant: drop or leader").Coded("ownApprover")}
	}
	// Where the field may be blank, the step is meant to be optional.
	if field, isField := c.fields[step.By[0].Name]; isField && !mayBeBlank(field) && isOnly(step, model.ByField) && step.IfNobody == model.PassStep {
		return flow.Problems{n.Place().Warning("an applicant who names themself here is left out, and it then passes with nobody asked; give it another ifNobody").Coded("ownNamePasses")}
	}
	return nil
}

func isOnly(step *model.Step, kind model.SelectorKind) bool {
	return len(step.By) == 1 && step.By[0].Kind == kind
}

// nobodyChooses warns of each step that waits for the previous approver's choice on a path which has no such approver.
// One that names other people for that case is sound.
func nobodyChooses(p *model.Process) (problems flow.Problems) {
	isAutomatic := func(n *model.Node) bool {
		return isDecision(n) && isOnly(n.Step, model.ByNobody) && n.Step.IfNobody == model.PassStep
	}
	queue := slices.Clone(p.Root.Starts())
	for n := range p.All() {
		if isAutomatic(n) { // a choice is for the next step only, and does not reach past this one
			queue = append(queue, n)
		}
	}
	arrivals := map[*model.Node]int{}
	for ; len(queue) > 0 && len(problems) <= flow.MaxProblems; queue = queue[1:] {
		for _, f := range queue[0].Out {
			n, needed := f.To, 1
			if n.IsJoin() { // an approver on any of its branches may have chosen
				needed = len(n.In)
			}
			if arrivals[n]++; arrivals[n] != needed {
				continue
			}
			if n.Step != nil && isOnly(n.Step, model.ChosenByPrevious) && n.Step.IfNobody != model.OtherPeople {
				problems = append(problems, n.Place().Warning("the previous approver is to choose its people, and it can be reached with no approver just before it, "+
					"so it then finds nobody; have the applicant choose, or name people in its ifNobody").Coded("nobodyChooses"))
			}
			if !isDecision(n) && !n.IsScope() {
				queue = append(queue, n)
			}
		}
	}
	return problems
}
