package process

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/assent-bpm/assent/internal/model"
)

func connect(from, to *model.Node) {
	f := &model.Flow{From: from, To: to}
	from.Out, to.In = append(from.Out, f), append(to.In, f)
}

func TestStoppingAtTheForkChangesNoArm(t *testing.T) {
	random, shortened := rand.New(rand.NewPCG(1, 2)), 0
	for trial := range 3000 {
		nodes := make([]*model.Node, 12)
		for i := range nodes {
			if nodes[i] = new(model.Node); i == 0 {
				continue
			}
			if before := nodes[max(0, i-1-random.IntN(2))]; random.IntN(8) == 0 {
				nodes[i].AttachedTo, before.Boundaries = before, append(before.Boundaries, nodes[i])
			} else {
				connect(before, nodes[i])
			}
		}
		for range 1 + random.IntN(6) {
			connect(nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))])
		}
		m := &matching{arms: map[gatewaySide]arms{}}
		for i, join := range nodes {
			if len(join.In) < 2 {
				continue
			}
			want := m.beyond(join, incoming, nil)
			maps.DeleteFunc(want, func(_ *model.Node, by []*model.Flow) bool { return len(by) == len(join.In) })
			if !maps.EqualFunc(m.armsOf(join, incoming), want, slices.Equal) {
				t.Fatalf("trial %d: the arms of node %d differ from those of the whole walk", trial, i)
			}
			if m.backToFork(join) != nil {
				shortened++
			}
		}
	}
	if shortened < 1000 {
		t.Errorf("only %d walks stopped at a fork", shortened)
	}
}

func TestTheArmsOfAJoinCostNoMoreForWhatComesBeforeIt(t *testing.T) {
	m, fork := &matching{arms: map[gatewaySide]arms{}}, new(model.Node)
	const blocks = 1000
	for range blocks {
		join := new(model.Node)
		for _, step := range []*model.Node{{}, {}} {
			connect(fork, step)
			connect(step, join)
		}
		if fork = join; len(m.armsOf(join, incoming)) != 2 {
			t.Fatal("a join does not have its two steps")
		}
	}
	if m.compared > 4*blocks {
		t.Errorf("%d nodes were looked at", m.compared)
	}
}
