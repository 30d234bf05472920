package process

import (
	"github.com/assent-bpm/assent/internal/model"
)

// downstream returns the nodes that a token can reach after a node, into and out of sub-processes.
// It does not go on from those at which it is to stop.
func downstream(from *model.Node, stop func(*model.Node) bool) map[*model.Node]bool {
	reached, left := map[*model.Node]bool{}, map[*model.Node]bool{}
	var enter, leave func(*model.Node)
	leave = func(node *model.Node) {
		if left[node] {
			return
		}
		left[node] = true
		for _, f := range node.Out {
			enter(f.To)
		}
		for _, boundary := range node.Boundaries {
			enter(boundary)
		}
		if len(node.Out) == 0 && node.Parent != nil {
			leave(node.Parent)
		}
	}
	enter = func(node *model.Node) {
		if reached[node] {
			return
		}
		if reached[node] = true; stop != nil && stop(node) {
			return
		}
		if start := node.Start(); start != nil {
			enter(start)
		} else {
			leave(node)
		}
	}
	leave(from)
	return reached
}

func markUpstream(from *model.Node, marked map[*model.Node]bool) { markUpstreamTo(nil, from, marked) }

// markUpstreamTo marks last if it gets there, and does not go on from it.
func markUpstreamTo(last, from *model.Node, marked map[*model.Node]bool) {
	for open := []*model.Node{from}; len(open) > 0; {
		node := open[len(open)-1]
		open = open[:len(open)-1]
		if marked[node] {
			continue
		}
		if marked[node] = true; node == last {
			continue
		}
		for _, f := range node.In {
			open = append(open, f.From)
		}
		if node.AttachedTo != nil {
			open = append(open, node.AttachedTo)
		}
	}
}

func isGateway(node *model.Node) bool {
	return node.Kind == model.ExclusiveGateway || node.Kind == model.ParallelGateway || node.Kind == model.InclusiveGateway
}
