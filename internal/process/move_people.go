package process

import (
	"errors"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// isNamed reports whether the request names anyone for a step, by a choice or in a field.
func (m *mover) isNamed(node *model.Node) bool {
	return asksPeople(node) && slices.ContainsFunc(node.Step.By, func(s model.Selector) bool {
		if readsField(s) {
			v, _ := m.in.lookup(m.root, s.Name)
			return len(addNames(nil, v)) > 0
		}
		return isChoice(s) && len(m.root.Process.Chosen[node.ID]) > 0
	})
}

func isChoice(s model.Selector) bool {
	return s.Kind == model.ChosenByApplicant || s.Kind == model.ChosenByPrevious
}

func readsField(s model.Selector) bool {
	return s.Kind == model.ByField || s.Kind == model.ByLeaderOfField
}

// asksOnlyNamed reports whether a step has only the people whom a request names.
func asksOnlyNamed(node *model.Node) bool {
	return asksPeople(node) && !slices.ContainsFunc(node.Step.By, func(s model.Selector) bool { return !isChoice(s) && !readsField(s) })
}

func passesUnnamed(node *model.Node) bool {
	return asksOnlyNamed(node) && node.Step.IfNobody == model.PassStep
}

// namedSteps lists the steps of the old version whose people would be lost if the new one did not ask them.
// Those behind count too, since a return leads there, unless an approver would then choose again.
func (m *mover) namedSteps() (named []*model.Node) {
	if m.in.atApplicant() != nil { // they will name them again
		return nil
	}
	for node := range m.from.Model.All() {
		if m.isNamed(node) && (!chosenBy(node.Step, model.ChosenByPrevious) || m.isAhead(node)) {
			named = append(named, node)
		}
	}
	return named
}

func (m *mover) isAhead(node *model.Node) bool {
	upstream := map[*model.Node]bool{}
	for at := node; at != nil; at = at.Parent {
		markUpstream(at, upstream)
	}
	return slices.ContainsFunc(m.tokens, func(x *Execution) bool { return !x.isScope() && liesIn(x.node, upstream) })
}

// liesIn reports whether a node, or a sub-process around it, is among some.
func liesIn(node *model.Node, some map[*model.Node]bool) bool {
	return node.Parent != nil && (some[node] || liesIn(node.Parent, some))
}

// keepPeople refuses to turn a step whose people were named into one that passes unasked, and warns of one that has another ifNobody.
// A step with no counterpart may have become any new one.
func (m *mover) keepPeople(named []*model.Node, at position) (err error) {
	passes := func(node *model.Node) bool { return passesUnnamed(node) && !m.isNamed(node) }
	fresh := slices.IndexFunc(m.added, passes)
	for _, was := range named {
		is := m.nodes[was]
		if is == nil && fresh >= 0 {
			is = m.added[fresh]
			m.noteUnmatched(was, true)
		}
		if is != nil && err == nil && passes(is) {
			err = m.refuse(is, flow.CodePassesUnasked, "would pass it with nobody asked, as the people who were named for %q are lost", was.ID)
		} else if is != nil && asksOnlyNamed(is) && !m.isNamed(is) && !at.live[is] && !at.hasPassed(is) {
			m.noteAt(flow.MoveLacksPeople, is)
		}
	}
	return err
}

// lookAhead finds the steps for which a submission would have been refused. It refuses one that would
// pass for want of the applicant's choice, and warns of the first other, which follows its ifNobody.
func (m *mover) lookAhead() error {
	route, err := m.in.checkedRoute(func(*Instance) error { return nil })
	refusal, refused := errors.AsType[*flow.Error](err)
	if !refused {
		return err
	}
	unchosen := func(node *model.Node) bool {
		return passesUnnamed(node) && chosenBy(node.Step, model.ChosenByApplicant)
	}
	before := map[*model.Node]bool{} // the old version would have passed them too
	for was, is := range m.nodes {
		before[is] = before[is] || unchosen(was)
	}
	for _, step := range route {
		node := m.to.Model.Nodes[step.Node]
		if step.Process == m.to.Key && node != nil && !step.Current && unchosen(node) && !m.isNamed(node) && !before[node] && m.in.atApplicant() == nil {
			return m.refuse(node, flow.CodePassesUnasked, "would pass it with nobody asked, as the applicant has not chosen its people")
		}
	}
	m.note(flow.MoveChange{Kind: flow.MoveLacksPeople, Step: flow.Step{Node: refusal.Element, Name: refusal.Params["name"]}})
	return nil
}
