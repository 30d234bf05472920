package process

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// mostCompared bounds the nodes that are looked at to tell changed gateways by their arms, each of which can take the whole model.
const mostCompared = 2_000_000

// matchGateways finds the counterparts of gateways whose ids say nothing.
func (m *matching) matchGateways(nameless []*model.Node) error {
	var free []*model.Node
	for gateway := range m.target.All() {
		if isGateway(gateway) && !m.known[gateway] {
			free = append(free, gateway)
		}
	}
	// A gateway that has only gateways around it is known once they are, so each round gets one level further out.
	for range flow.MaxNesting {
		before := len(nameless)
		m.matchUnchanged(nameless, free)
		nameless = slices.DeleteFunc(nameless, func(was *model.Node) bool { return m.nodes[was] != nil })
		free = slices.DeleteFunc(free, func(is *model.Node) bool { return m.known[is] })
		if len(nameless) == 0 {
			return nil
		} else if len(nameless) == before {
			break
		}
	}
	return m.matchByArms(nameless, free)
}

// matchUnchanged pairs the gateways that have the same steps next to them as before, and share those with no other.
func (m *matching) matchUnchanged(nameless, free []*model.Node) {
	olds := bySurroundings(nameless, func(was *model.Node) *model.Node { return m.nodes[was] })
	news := bySurroundings(free, func(is *model.Node) *model.Node {
		if m.known[is] {
			return is
		}
		return nil
	})
	for key, was := range olds {
		if is := news[key]; len(was) == 1 && len(is) == 1 && m.fits(was[0], is[0]) {
			m.pair(was[0], is[0])
		}
	}
}

// bySurroundings groups gateways by what lies on each of their flows, up to the next place where flows part or meet.
// It names nodes as the new version does, and leaves out a gateway that has none of those on its arms.
func bySurroundings(gateways []*model.Node, inTarget func(*model.Node) *model.Node) map[string][]*model.Node {
	groups := map[string][]*model.Node{}
	for _, gateway := range gateways {
		key, telling := fmt.Sprint(gateway.Kind), false
		for _, s := range []side{incoming, outgoing} {
			var runs []string
			for _, f := range s.flows(gateway) {
				run := s.run(f, inTarget)
				runs, telling = append(runs, run), telling || run != "" && len(s.flows(gateway)) > 1
			}
			slices.Sort(runs)
			key += fmt.Sprintf("%q", runs)
		}
		if telling {
			groups[key] = append(groups[key], gateway)
		}
	}
	return groups
}

func (s side) run(f *model.Flow, inTarget func(*model.Node) *model.Node) string {
	var ids strings.Builder
	for node := s.farEnd(f); ; node = s.farEnd(s.flows(node)[0]) {
		if is := inTarget(node); is != nil {
			ids.WriteString(is.ID + "\x00")
		}
		if isGateway(node) || len(node.In) != 1 || len(node.Out) != 1 {
			return ids.String()
		}
	}
}

// matchByArms knows a gateway by the steps on its arms. The pairs that have most in common are made first.
func (m *matching) matchByArms(nameless, free []*model.Node) error {
	type likeness struct {
		was, is *model.Node
		share   float64
	}
	holders, sizes := map[*model.Node][]*model.Node{}, map[*model.Node]int{}
	for _, gateway := range free {
		for _, step := range m.stepsOn(gateway) {
			holders[step], sizes[gateway] = append(holders[step], gateway), sizes[gateway]+1
		}
		if m.compared > mostCompared {
			return tooDifferent()
		}
	}
	var pairs []likeness
	for _, was := range nameless {
		steps, common := m.stepsOn(was), map[*model.Node]int{}
		for _, step := range steps {
			for _, is := range holders[m.nodes[step]] {
				common[is]++
				m.compared++
			}
		}
		if m.compared > mostCompared {
			return tooDifferent()
		}
		if is := m.namesake(was); is != nil && len(steps)+sizes[is] == 0 {
			common[is] = 0
		}
		for is, count := range common {
			if m.fits(was, is) && (len(was.In) > 1) == (len(is.In) > 1) {
				pairs = append(pairs, likeness{was, is, float64(count) / float64(max(len(steps), sizes[is], 1))})
			}
		}
	}
	renames := func(l likeness) int {
		if l.was.ID == l.is.ID {
			return 0
		}
		return 1
	}
	slices.SortFunc(pairs, func(a, b likeness) int {
		return cmp.Or(cmp.Compare(b.share, a.share), renames(a)-renames(b), cmp.Compare(a.was.ID, b.was.ID), cmp.Compare(a.is.ID, b.is.ID))
	})
	for _, p := range pairs {
		if m.nodes[p.was] == nil && !m.known[p.is] {
			m.pair(p.was, p.is)
		}
	}
	return nil
}

func tooDifferent() error {
	return flow.ErrLimit.Refuse("the versions differ in too many gateways to be compared; map the steps that were renamed, or move by way of a version in between")
}

func (m *matching) stepsOn(gateway *model.Node) (steps []*model.Node) {
	for _, s := range []side{incoming, outgoing} {
		for node := range m.armsOf(gateway, s) {
			if !isGateway(node) {
				steps = append(steps, node)
			}
		}
	}
	return steps
}
