// Package review finds what is wrong with a well-formed process: what never runs, runs twice or waits for ever.
// Flowable deploys all of these, so each is a warning. Only an approval by accident is a fault.
// It would rather miss one than raise a false alarm.
package review

import (
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// Process returns the findings about a process that has no fatal problem so far.
func Process(p *model.Process) flow.Problems {
	reached := approaches(p)
	conditions := readConditions(p)
	ends := slices.ContainsFunc(p.Root.Children, func(n *model.Node) bool { return n.Kind == model.EndEvent && reached[n] != nil })
	var problems flow.Problems
	for n := range p.All() {
		if len(problems) > flow.MaxProblems {
			break
		}
		if _, ok := reached[n]; !ok {
			// Gateways and events behind an unreachable step go without saying, as does all that is inside one.
			if _, open := reached[n.Parent]; open && n.AttachedTo == nil && (len(n.In) == 0 || n.IsActivity()) {
				problems = append(problems, n.Place().Warning("no path from a start leads to it, so it never runs; connect it or remove it").Coded("unreachable"))
			}
			continue
		}
		problems = append(problems, conditions.judge(n)...)
		problems = append(problems, conditions.blankTime(n)...)
		problems = append(problems, conditions.ownApprover(p, n)...)
		problems = append(problems, deadEnd(n, ends)...)
		if n.IsScope() {
			problems = append(problems, play(n, conditions)...)
		}
	}
	problems = slices.Concat(problems, bypasses(p), nobodyChooses(p))
	if !slices.ContainsFunc(p.Root.Children, doesSomething) {
		problems = append(problems, p.Root.Place().Warning("it has no steps, so every instance ends as soon as it starts").Coded("noSteps"))
	}
	p.Written.Reword(problems)
	return problems
}

func doesSomething(n *model.Node) bool {
	return n.Kind != model.StartEvent && (n.Kind != model.EndEvent || n.Event != nil)
}

// approaches maps each node that can be reached to the one before it on a shortest path.
func approaches(p *model.Process) map[*model.Node]*model.Node {
	before := map[*model.Node]*model.Node{p.Root: nil}
	for queue := []*model.Node{p.Root}; len(queue) > 0; queue = queue[1:] {
		n := queue[0]
		next := successors(n)
		for _, child := range n.Children {
			if child.Kind == model.StartEvent || child.Kind == model.EventSubProcess {
				next = append(next, child)
			}
		}
		if n.Event != nil && n.Event.Handler != nil {
			next = append(next, n.Event.Handler)
		}
		for _, to := range next {
			if _, seen := before[to]; !seen {
				before[to], queue = n, append(queue, to)
			}
		}
	}
	return before
}

// successors lists where a token can go from a node, within its scope.
func successors(n *model.Node) []*model.Node {
	next := slices.Clone(n.Boundaries)
	for _, f := range n.Out {
		next = append(next, f.To)
	}
	return next
}

// longestPath keeps the report on a long process from growing with the square of its length.
const longestPath = 100

// Trace gives each problem with a node or flow of the process the path that leads to it.
func Trace(p *model.Process, problems flow.Problems) {
	if len(problems) == 0 {
		return
	}
	before := approaches(p)
	last := map[string]*model.Node{}
	for n, previous := range before {
		last[n.ID] = previous
		for _, f := range n.Out {
			last[f.ID] = n
		}
	}
	for id, place := range p.Written { // an arm whose id is no XML id
		if last[place.ID] == nil && place.Kind == "arm" && place.ID != "" {
			last[place.ID] = last[id]
		}
	}
	for i, problem := range problems {
		if problem.Imported && problem.Warning { // most steps have one, and the way to it has no part in it
			continue
		}
		var path []string
		for n := last[problem.Element]; n != nil && n != p.Root && len(path) < longestPath; n = before[n] {
			if !p.Written.MadeUp(n.ID) {
				path = append(path, n.ID)
			}
		}
		if slices.Reverse(path); path != nil {
			problems[i].Path = path
		}
	}
}

// label is what a designer calls a node.
func label(n *model.Node) string { return cmp.Or(n.Name, n.ID) }
