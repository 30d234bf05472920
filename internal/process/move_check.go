package process

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/vote"
)

func (m *mover) refuse(node *model.Node, code flow.Code, format string, args ...any) error {
	return refuseAt(node, flow.ErrState, "version %d %s", m.to.Version, fmt.Sprintf(format, args...)).Coded(code, "step", node.ID, "name", node.Name)
}

// check refuses an instance that could not go on as the new version means it to. It offers every step that lacks a counterpart.
func (m *mover) check() (err error) {
	for _, x := range m.tokens {
		if x.Via == "" {
			err = cmp.Or(err, m.mustMatch(x.node))
		}
		if begin := x.job(flow.BeginJob); begin != nil && begin.Node != "" {
			err = cmp.Or(err, m.mustMatch(x.nodeNamed(begin.Node)))
		}
	}
	for i := 0; i < len(m.tokens) && err == nil; i++ {
		x := m.tokens[i]
		err = cmp.Or(m.checkRound(x), m.checkWork(x), m.checkArrival(x))
	}
	for i := 0; i < len(m.tokens) && err == nil; i++ {
		if scope := m.tokens[i]; scope.isScope() {
			err = cmp.Or(m.checkOldJoins(scope), m.checkNewJoins(scope))
		}
	}
	return err
}

func (m *mover) mustMatch(node *model.Node) error {
	if m.nodes[node] != nil {
		return nil
	}
	m.noteUnmatched(node, true)
	switch namesake := m.namesake(node); {
	case namesake == nil:
		return m.refuse(node, flow.CodeStepMissing, "has no such step, and the instance is there; map it to another")
	case shapeOf(namesake) == shapeOf(node):
		return m.refuse(node, flow.CodeStepDiffers, "has %q in another scope, and the instance is there", namesake.ID)
	default:
		return m.refuse(node, flow.CodeStepDiffers, "makes %q another kind of step, and the instance is there", namesake.ID)
	}
}

func sameSeating(a, b model.Vote) bool {
	return a.InOrder == b.InOrder && maps.Equal(a.Weights, b.Weights)
}

func sameRule(a, b model.Vote) bool {
	return sameSeating(a, b) && a.Need == b.Need && a.Percent == b.Percent && a.Veto == b.Veto
}

// checkRound lets an open round take the new rule, as long as it is still people who decide it.
func (m *mover) checkRound(x *Execution) error {
	if x.Round == nil || x.Round.Managers {
		return nil
	}
	switch was, is := x.node.Step.Vote, m.nodes[x.node].Step.Vote; {
	case sameRule(was, is):
	case !sameSeating(was, is):
		return m.refuse(x.node, flow.CodeRoundDiffers, "changes the order or the weights of its round, which is open")
	case x.Round.Verdict(is) != vote.Undecided:
		return m.refuse(x.node, flow.CodeRoundDiffers, "has a rule by which its open round would be decided at once")
	default:
		m.noteAt(flow.MoveRuleChanged, m.nodes[x.node])
	}
	return nil
}

// checkWork keeps work from being asked of one worker while another may be doing it.
func (m *mover) checkWork(x *Execution) error {
	job := x.job(flow.ServiceJob, flow.ResultJob)
	if job == nil {
		return nil
	}
	switch topic := m.nodes[x.node].Service.Topic; {
	case topic == nil:
		return m.refuse(x.node, flow.CodeStepDiffers, "does without a worker, and one has been asked")
	case job.Kind == flow.ServiceJob && !job.Incident && !sameSource(topic, x.node.Service.Topic):
		return m.refuse(x.node, flow.CodeStepDiffers, "gives it another topic, and a worker may be doing its job")
	}
	return nil
}

// dropSpareArrivals lets go of the arrivals from branches of which the new version has nothing left.
func (m *mover) dropSpareArrivals() error {
	for x := range m.in.walk(m.root) {
		if x.process != m.root || x.Via == "" || m.flow(x.node, x.Via, incoming) != nil {
			continue
		}
		spare := slices.ContainsFunc(x.parent.Children, func(other *Execution) bool { return other.Via == "" })
		for step, by := range m.armsOf(x.node, incoming) {
			spare = spare && (m.nodes[step] == nil || !slices.Contains(by, x.arrivedBy()))
		}
		if spare {
			if err := m.in.cancel(x, ending{}); err != nil {
				return err
			}
		}
	}
	return nil
}

func (x *Execution) arrivedBy() *model.Flow {
	return x.node.In[slices.IndexFunc(x.node.In, func(f *model.Flow) bool { return f.ID == x.Via })]
}

// branchStep is what people know a token's branch by. A join has no name of its own.
func (x *Execution) branchStep() *model.Node {
	if x.Via != "" {
		return x.arrivedBy().From
	}
	return x.node
}

func (m *mover) checkArrival(x *Execution) error {
	if x.Via != "" && m.flow(x.node, x.Via, incoming) == nil {
		return m.refuse(x.branchStep(), flow.CodeBranchesDiffer, "does not have the join at which its branch waits")
	}
	return nil
}

// comesBy lists the flows by which a token has come or can come to a join, in the old version and in the new.
// A token that can come by all of them is not yet on a branch.
func (m *mover) comesBy(x *Execution, oldJoin, newJoin *model.Node) (was, is []*model.Flow) {
	if x.Via != "" && x.node == oldJoin {
		was = []*model.Flow{x.arrivedBy()}
	} else if oldJoin != nil {
		was = m.armsOf(oldJoin, incoming)[x.node]
	}
	if x.Via != "" && m.nodes[x.node] == newJoin {
		is = []*model.Flow{m.flow(x.node, x.Via, incoming)}
	} else if newJoin != nil {
		is = m.armsOf(newJoin, incoming)[m.nodes[x.node]]
	}
	return was, is
}

// checkOldJoins holds branches that were to be joined to that, or all that follows would run once for each.
func (m *mover) checkOldJoins(scope *Execution) error {
	for _, join := range scope.node.Children {
		if !join.IsJoin() {
			continue
		}
		var stray *Execution
		becomes, cameFrom := map[*model.Flow]*model.Flow{}, map[*model.Flow]*model.Flow{}
		for _, x := range scope.Children {
			was, is := m.comesBy(x, join, m.nodes[join])
			switch {
			case len(was) != 1:
			case len(is) == 0 || len(is) == 1 && cmp.Or(cameFrom[is[0]], was[0]) != was[0]:
				stray, becomes[was[0]] = x, nil
			default:
				becomes[was[0]], cameFrom[is[0]] = is[0], was[0]
			}
		}
		if stray != nil && len(becomes) > 1 {
			return m.refuse(stray.branchStep(), flow.CodeBranchesDiffer, "does not join its branch with the others that are under way")
		}
	}
	return nil
}

// checkNewJoins refuses to leave a parallel join waiting for a branch that the instance is too far on to begin.
func (m *mover) checkNewJoins(scope *Execution) error {
	oldJoins := map[*model.Node]*model.Node{}
	for _, node := range scope.node.Children {
		if node.IsJoin() {
			oldJoins[m.nodes[node]] = cmp.Or(oldJoins[m.nodes[node]], node)
		}
	}
	for _, join := range m.nodes[scope.node].Children {
		if !join.IsJoin() || join.Kind != model.ParallelGateway {
			continue
		}
		oldJoin := oldJoins[join]
		fed, wasFed := map[*model.Flow]bool{}, map[*model.Flow]bool{}
		for _, x := range scope.Children {
			was, is := m.comesBy(x, oldJoin, join)
			for _, f := range was {
				wasFed[f] = true
			}
			for _, f := range is {
				fed[f] = true
			}
		}
		lacked := 0 // the old version may have been no better
		if len(wasFed) > 0 {
			lacked = len(oldJoin.In) - len(wasFed)
		}
		if len(fed) > 0 && len(join.In)-len(fed) > lacked {
			starved := join.In[slices.IndexFunc(join.In, func(f *model.Flow) bool { return !fed[f] })]
			return m.refuse(starved.From, flow.CodeBranchesDiffer, "has it on a parallel branch that the instance is too far on to begin")
		}
	}
	return nil
}
