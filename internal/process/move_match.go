package process

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// matching says what the nodes and flows of one version are in another.
type matching struct {
	from         *Definition
	target       *model.Process
	mapping      map[string]string
	renamings    []renaming
	nodes        map[*model.Node]*model.Node // only those that have a counterpart
	known        map[*model.Node]bool        // the counterparts
	added        []*model.Node               // the activities that are nobody's
	addsBranches bool                        // a parallel join has a flow that it had not
	arms         map[gatewaySide]arms
	compared     int   // see mostCompared
	refusal      error // of every instance of this version
}

func match(from *Definition, to *model.Process, mapping map[string]string) *matching {
	m := &matching{
		from: from, target: to, mapping: mapping, renamings: findRenamings(from.Model, to, mapping),
		nodes: map[*model.Node]*model.Node{}, known: map[*model.Node]bool{}, arms: map[gatewaySide]arms{},
	}
	m.pair(from.Model.Root, to.Root)
	if to.Applicant != nil {
		m.pair(from.Model.Applicant, to.Applicant)
	}
	var nameless []*model.Node
	for node := range from.Model.All() {
		switch namesake := m.namesake(node); {
		case node.Parent == nil:
		case isGateway(node) && mapping[node.ID] == "" && (namesake == nil || isMadeUp(node.ID)):
			nameless = append(nameless, node)
		case namesake != nil && m.fits(node, namesake):
			m.pair(node, namesake)
		}
	}
	if m.refusal = m.matchGateways(nameless); m.refusal == nil {
		m.findAdditions()
	}
	return m
}

func (m *matching) pair(was, is *model.Node) { m.nodes[was], m.known[is] = is, true }

// namesake is what the mapping, or else its id, makes of a node. It may not fit.
func (m *matching) namesake(node *model.Node) *model.Node {
	return m.target.Nodes[cmp.Or(m.mapping[node.ID], node.ID)]
}

// idOf is empty for a node that has no counterpart.
func (m *matching) idOf(id string) string {
	if node := m.nodes[m.from.Model.Nodes[id]]; node != nil {
		return node.ID
	}
	return ""
}

// isMadeUp reports whether an id may have been counted out by the steps format, and so changes when something is put before it.
func isMadeUp(id string) bool { return strings.HasPrefix(id, "_") }

// shape is all that a token's state presumes of its node.
type shape struct {
	kind                         model.Kind
	step                         flow.StepKind
	trigger                      model.Trigger
	joins, undoes, loops, inTurn bool
	aggregations                 int
}

func shapeOf(node *model.Node) shape {
	s := shape{kind: node.Kind, joins: node.IsJoin(), undoes: node.ForCompensation}
	if node.Step != nil {
		s.step = node.Step.Kind
	}
	if node.Event != nil {
		s.trigger = node.Event.Trigger
	}
	if node.Loop != nil {
		s.loops, s.inTurn, s.aggregations = true, node.Loop.Sequential, len(node.Loop.Aggregations)
	}
	return s
}

func (m *matching) fits(was, is *model.Node) bool {
	return is.Parent != nil && m.nodes[was.Parent] == is.Parent && shapeOf(was) == shapeOf(is)
}

func (m *matching) candidates(node *model.Node) []flow.Step {
	fresh, others := []flow.Step{}, []flow.Step{}
	for candidate := range m.target.All() {
		switch {
		case !m.fits(node, candidate):
		case m.known[candidate]:
			others = append(others, stepOf(candidate))
		default:
			fresh = append(fresh, stepOf(candidate))
		}
	}
	return append(fresh, others...)
}

func (m *matching) findAdditions() {
	carried := map[*model.Flow]bool{}
	for was := range m.nodes {
		for i := 0; i < len(was.In) && was.IsJoin(); i++ {
			carried[m.flow(was, was.In[i].ID, incoming)] = true
		}
	}
	for node := range m.target.All() {
		if !m.known[node] && node.IsActivity() && !node.IsScope() {
			m.added = append(m.added, node)
		}
		if node.IsJoin() && node.Kind == model.ParallelGateway && slices.ContainsFunc(node.In, func(f *model.Flow) bool { return !carried[f] }) {
			m.addsBranches = true
		}
	}
}

// flow finds what a flow of a node has become: the one with the same far end, else the one
// that most of the steps of its arm now lie on, else the one with its id. It is nil if there is none.
func (m *matching) flow(node *model.Node, id string, s side) *model.Flow {
	old, counterpart := s.flows(node), m.nodes[node]
	at := slices.IndexFunc(old, func(f *model.Flow) bool { return f.ID == id })
	if at < 0 || counterpart == nil {
		return nil
	}
	was, flows := old[at], s.flows(counterpart)
	ending := func(flows []*model.Flow, end *model.Node) []*model.Flow {
		return slices.DeleteFunc(slices.Clone(flows), func(f *model.Flow) bool { return s.farEnd(f) != end })
	}
	if twins, nth := ending(flows, m.nodes[s.farEnd(was)]), len(ending(old[:at], s.farEnd(was))); nth < len(twins) {
		return twins[nth]
	}
	votes := map[*model.Flow]int{}
	for step, by := range m.armsOf(node, s) {
		if now := m.armsOf(counterpart, s)[m.nodes[step]]; len(by) == 1 && by[0] == was && len(now) == 1 {
			votes[now[0]]++
		}
	}
	if len(votes) > 0 {
		return slices.MaxFunc(flows, func(a, b *model.Flow) int { return votes[a] - votes[b] })
	}
	if at := slices.IndexFunc(flows, func(f *model.Flow) bool { return f.ID == id && !isMadeUp(id) }); at >= 0 {
		return flows[at]
	}
	return nil
}
