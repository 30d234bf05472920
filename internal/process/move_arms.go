package process

import (
	"maps"
	"slices"

	"github.com/assent-bpm/assent/internal/model"
)

// side is the flows into a node, or those out of it.
type side bool

const incoming, outgoing side = true, false

func (s side) flows(node *model.Node) []*model.Flow {
	if s == incoming {
		return node.In
	}
	return node.Out
}

func (s side) farEnd(f *model.Flow) *model.Node {
	if s == incoming {
		return f.From
	}
	return f.To
}

type gatewaySide struct {
	gateway *model.Node
	side    side
}

// arms holds the nodes that lie beyond some of a gateway's flows and not all, each with those flows.
type arms map[*model.Node][]*model.Flow

func (m *matching) armsOf(gateway *model.Node, s side) arms {
	key, flows := gatewaySide{gateway, s}, s.flows(gateway)
	if m.arms[key] != nil || len(flows) < 2 {
		return m.arms[key]
	}
	var beyond map[*model.Node][]*model.Flow
	if s == incoming {
		beyond = m.backToFork(gateway)
	}
	if beyond == nil {
		beyond = m.beyond(gateway, s, nil)
	}
	m.arms[key] = arms{}
	for node, by := range beyond {
		if len(by) < len(flows) {
			m.arms[key][node] = by
		}
	}
	return m.arms[key]
}

// beyond gives the flows of a gateway beyond which each other node lies. Upstream, it goes no further than a fork, if given one.
func (m *matching) beyond(gateway *model.Node, s side, fork *model.Node) map[*model.Node][]*model.Flow {
	beyond := map[*model.Node][]*model.Flow{}
	for _, f := range s.flows(gateway) {
		reached := map[*model.Node]bool{gateway: true}
		if s == outgoing {
			reached = downstream(f.To, func(node *model.Node) bool { return node == gateway })
			reached[f.To] = true
		} else {
			markUpstreamTo(fork, f.From, reached)
		}
		delete(reached, gateway)
		for node := range reached {
			beyond[node] = append(beyond[node], f)
		}
		m.compared += len(reached)
	}
	return beyond
}

// backToFork spares a join the walk through all that comes before it. What lies before a node that is
// on all its flows is on all of them too, so it can stop there. It gives nil if a loop leads from an arm to that node.
func (m *matching) backToFork(join *model.Node) map[*model.Node][]*model.Flow {
	fork := nearestFork(join)
	if fork == nil {
		return nil
	}
	between := m.beyond(join, incoming, fork)
	if len(between[fork]) < len(join.In) {
		return nil
	}
	delete(between, fork)
	seen := map[*model.Node]bool{join: true}
	for open := slices.Collect(maps.Keys(between)); len(open) > 0; open = open[1:] {
		if node := open[0]; node == fork {
			return nil
		} else if !seen[node] {
			seen[node], open = true, append(open, node.Boundaries...)
			for _, f := range node.Out {
				open = append(open, f.To)
			}
		}
	}
	return between
}

// nearestFork goes upstream from a join's first and last flows in step, until the two walks meet.
func nearestFork(join *model.Node) *model.Node {
	type visit struct {
		node *model.Node
		last bool
	}
	seen := map[visit]bool{}
	for open := []visit{{join.In[0].From, false}, {join.In[len(join.In)-1].From, true}}; len(open) > 0; open = open[1:] {
		at := open[0]
		switch {
		case at.node == nil || at.node == join || seen[at]:
			continue
		case seen[visit{at.node, !at.last}]:
			return at.node
		}
		seen[at], open = true, append(open, visit{at.node.AttachedTo, at.last})
		for _, f := range at.node.In {
			open = append(open, visit{f.From, at.last})
		}
	}
	return nil
}
