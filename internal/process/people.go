package process

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/assign"
)

// request is how selectors see an instance from a token.
func (in *Instance) request(x *Execution) assign.Request {
	p := x.process.Process
	return assign.Request{Directory: in.world, Applicant: p.Starter, Department: p.Department, Data: func(s model.Selector) (ids []string, err error) {
		var v any
		switch s.Kind {
		case model.ByExpression:
			v, err = in.at(x).value("approvers", s.Expression)
		case model.ChosenByApplicant, model.ChosenByPrevious:
			return p.Chosen[x.NodeID], nil
		default:
			if v, _ = in.lookup(x, s.Name); in.ahead.masks(s.Name) {
				err = refuseAt(x.node, flow.ErrEvaluation, "its people are not shown")
			}
		}
		ids = addNames(nil, v)
		if len(ids) > flow.MaxItems {
			return nil, refuseAt(x.node, flow.ErrLimit, "it names %d people, and may name at most %d", len(ids), flow.MaxItems)
		}
		for i := 0; i < len(ids) && err == nil; i++ {
			err = blame(x.node, CheckName("user", ids[i]))
		}
		return ids, err
	}}
}

func chosenBy(step *model.Step, kind model.SelectorKind) bool {
	return step != nil && slices.ContainsFunc(step.By, func(s model.Selector) bool { return s.Kind == kind })
}

// choose takes the people whom the applicant or an approver has chosen. With among, only for those steps.
func (in *Instance) choose(x *Execution, chosen map[string][]string, kind model.SelectorKind, among []*model.Node) error {
	p := x.process.Process
	for _, id := range slices.Sorted(maps.Keys(chosen)) {
		node, people := x.nodeNamed(id), distinct(chosen[id])
		if node == nil || !chosenBy(node.Step, kind) || kind == model.ChosenByPrevious && !slices.Contains(among, node) {
			return flow.ErrInvalid.Refuse("the people of the step %.200q cannot be chosen here", id).OnField("chosen")
		}
		// A choice that would be dropped could otherwise get a step passed for want of people.
		if err := in.mustBeEligible(x, people, node.Step.IfApplicant != model.DropApplicant, "chosen"); err != nil {
			return err
		}
		if p.Chosen == nil {
			p.Chosen = map[string][]string{}
		}
		p.Chosen[id] = people
	}
	return nil
}

// mustBeChosen refuses an approval that leads to a step without the choice that it requires.
// Where nobody could have chosen, as after a timeout, the step follows its ifNobody.
func (in *Instance) mustBeChosen(x *Execution) error {
	required := slices.ContainsFunc(x.node.Step.By, func(s model.Selector) bool { return s.Required })
	if required && in.approved != nil && len(x.process.Process.Chosen[x.NodeID]) == 0 && slices.Contains(choosable(in.approved), x.node) {
		return needsChoice(x.node)
	}
	return nil
}

func needsChoice(node *model.Node) error {
	return refuseAt(node, flow.ErrInvalid, "choose its people").Coded(flow.CodeNeedsChoice, "step", node.ID, "name", node.Name).OnField("chosen")
}

// mustBeEligible refuses to give a task to someone who is disabled, or to the applicant unless that is allowed.
func (in *Instance) mustBeEligible(x *Execution, people []string, applicantToo bool, field string) error {
	if len(people) > flow.MaxItems {
		return flow.ErrLimit.Refuse("at most %d people may be named", flow.MaxItems).OnField(field)
	}
	for _, id := range people {
		if err := RequireName(field, id); err != nil {
			return err
		}
		if id == x.process.Process.Starter && !applicantToo {
			return flow.ErrInvalid.Refuse("%s is the applicant, and may not decide on their own request", id).Coded(flow.CodeIsApplicant, "user", id).OnField(field)
		}
	}
	users, err := in.world.Users(people)
	if at := slices.IndexFunc(users, func(user flow.User) bool { return user.Disabled }); at >= 0 {
		return flow.ErrInvalid.Refuse("the user %s is disabled", users[at].ID).Coded(flow.CodeUserDisabled, "user", users[at].ID).OnField(field)
	}
	return err
}

// choosable lists the steps for which a decision at a node is the previous one.
func choosable(from *model.Node) (steps []*model.Node) {
	for node := range downstream(from, asksPeople) {
		if chosenBy(node.Step, model.ChosenByPrevious) {
			steps = append(steps, node)
		}
	}
	slices.SortFunc(steps, func(a, b *model.Node) int { return cmp.Or(a.Line-b.Line, cmp.Compare(a.ID, b.ID)) })
	return steps
}

func asksPeople(node *model.Node) bool { return node.Step != nil && node.Step.Kind != flow.CopyStep }
