package review

import (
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

// deadEnd warns of a step that was left unconnected in a process which otherwise runs to an end event.
func deadEnd(n *model.Node, ends bool) flow.Problems {
	if !ends || len(successors(n)) > 0 || !isDecision(n) || n.Parent.Parent != nil || n.ForCompensation {
		return nil
	}
	return flow.Problems{n.Place().Warning("nothing follows it, so the request can end as approved once it has passed; lead it to the next step or to an end").Coded("deadEnd")}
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
		return isDecision(n)
	}
	return n.Kind == model.UserTask || n.Call != nil || n.IsScope()
}

func isDecision(n *model.Node) bool { return n.Step != nil && n.Step.Kind != flow.CopyStep }
