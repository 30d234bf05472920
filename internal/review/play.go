package review

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// Joins are judged by playing tokens through a scope, so each warning has a run that shows it.
// A fixed number of runs, each of bounded length, keeps the time linear.
const (
	runs         = 100
	movesPerNode = 4
	bytesPerMove = 100 // of a condition
)

// game is what the runs through one scope share.
type game struct {
	conditions
	random  *rand.Rand
	rank    map[*model.Node]int // a node comes after those that lead to it, loops apart
	choices map[*model.Node][]unknown
	found   map[*model.Node]flow.Problem
}

// unknown is a variable that a choice reads, with the values to try.
type unknown struct {
	name   string
	values []any
}

func waitsForAll(n *model.Node) bool { return n.Kind == model.ParallelGateway && len(n.In) > 1 }

func takesOne(n *model.Node) bool {
	return n.Kind == model.ExclusiveGateway || n.Kind == model.EventGateway
}

func play(scope *model.Node, c conditions) (problems flow.Problems) {
	if !slices.ContainsFunc(scope.Children, func(n *model.Node) bool { return waitsForAll(n) || len(n.Out) > 1 && !takesOne(n) }) {
		return nil
	}
	g := &game{
		conditions: c, random: rand.New(rand.NewPCG(1, 1)), //nolint:gosec // the same model must get the same warnings
		rank: map[*model.Node]int{}, choices: map[*model.Node][]unknown{}, found: map[*model.Node]flow.Problem{},
	}
	starts, size := scope.Starts(), 0
	for _, start := range starts {
		g.order(start)
	}
	for _, n := range scope.Children {
		thresholds := c.thresholds(n)
		for _, name := range slices.Sorted(maps.Keys(thresholds)) {
			g.choices[n] = append(g.choices[n], unknown{name, c.likely(name, thresholds[name])})
		}
		size += g.cost(n)
	}
	for range runs {
		g.run(pick(g.random, starts), movesPerNode*size)
	}
	for _, n := range scope.Children {
		if problem, ok := g.found[n]; ok {
			problems = append(problems, problem)
		}
	}
	return problems
}

// cost is how many moves it takes to pass a node.
func (g *game) cost(n *model.Node) int {
	moves := 1 + len(n.Out) + len(n.Boundaries)
	for _, f := range n.Out {
		if _, tried := g.plain[f]; tried {
			moves += len(f.Condition.Source()) / bytesPerMove
		}
	}
	return moves
}

func pick[T any](random *rand.Rand, options []T) T { return options[random.IntN(len(options))] }

// order ranks the nodes in reverse postorder.
func (g *game) order(start *model.Node) {
	type visit struct {
		node *model.Node
		next []*model.Node
	}
	done := -len(g.rank)
	g.rank[start] = 0
	for stack := []visit{{start, successors(start)}}; len(stack) > 0; {
		top := &stack[len(stack)-1]
		if len(top.next) == 0 {
			done--
			g.rank[top.node], stack = done, stack[:len(stack)-1]
			continue
		}
		next := top.next[0]
		top.next = top.next[1:]
		if _, seen := g.rank[next]; !seen {
			g.rank[next], stack = 0, append(stack, visit{next, successors(next)})
		}
	}
}

// tokens are those that stand at one node.
type tokens struct {
	by     *model.Flow // of the first
	many   bool
	merged *model.Node // where they came together by different flows
}

// run is one instance. It always moves the tokens that are furthest behind, so those that can meet do.
type run struct {
	*game
	values   trial
	queue    []*model.Node // furthest behind last
	at       map[*model.Node]tokens
	arrivals map[*model.Node]map[*model.Flow]bool
	passed   map[*model.Node]bool
	rescued  bool // it threw something that may interrupt the scope
}

func (g *game) run(start *model.Node, moves int) {
	r := &run{game: g, values: trial{}, at: map[*model.Node]tokens{}, arrivals: map[*model.Node]map[*model.Flow]bool{}, passed: map[*model.Node]bool{}}
	for r.put(start, tokens{}); len(r.queue) > 0; {
		n := r.queue[len(r.queue)-1]
		r.queue = r.queue[:len(r.queue)-1]
		if moves -= g.cost(n); moves < 0 || !r.move(n) {
			return
		}
	}
	if len(r.arrivals) > 0 && !r.rescued {
		r.reportStuck()
	}
}

func (r *run) put(n *model.Node, more tokens) {
	here, taken := r.at[n]
	if !taken {
		at, _ := slices.BinarySearchFunc(r.queue, r.rank[n], func(other *model.Node, rank int) int { return rank - r.rank[other] })
		r.at[n], r.queue = more, slices.Insert(r.queue, at, n)
		return
	}
	// Tokens that follow one another by the same flow come from a loop, which may well be meant to repeat work.
	here.many, here.merged = true, cmp.Or(here.merged, more.merged)
	if here.merged == nil && here.by != more.by {
		here.merged = n
	}
	r.at[n] = here
}

// move takes the tokens at a node one step on, and reports whether the run can tell any more.
func (r *run) move(n *model.Node) bool {
	here := r.at[n]
	delete(r.at, n)
	delete(r.arrivals, n)
	switch {
	case here.merged != nil && (n.IsActivity() || n.Event != nil && n.Kind != model.EndEvent && !n.Is(model.Link)):
		r.report(here.merged, here.merged.Place().Warning("several branches can run into it and it does not wait for them, so %s runs twice; join them with a parallel or inclusive gateway",
			n.Place()).Coded("runsTwice", "step", label(n)))
		return false
	case n.Kind == model.EndEvent && (n.Is(model.Terminate) || n.Is(model.Error) || n.Is(model.Cancel)):
		return false
	case r.passed[n] && n.IsJoin() && !waitsForAll(n): // it may have gone on before a token that was still in a loop
		return false
	case n.Event != nil && (n.Kind == model.EndEvent || n.Kind == model.ThrowEvent) && !n.Is(model.Link):
		r.rescued = true
	}
	flows, known := r.route(n)
	r.passed[n] = true
	for _, f := range flows {
		if here.by = f; !r.arrive(f, here) {
			return false
		}
	}
	return known
}

func (r *run) arrive(f *model.Flow, coming tokens) bool {
	join := f.To
	if !join.IsJoin() {
		r.put(join, coming)
		return true
	}
	if coming.many || r.arrivals[join][f] {
		r.report(join, join.Place().Warning("it can be reached twice from %s, so it fires twice or keeps one waiting for ever; join or end each branch before another begins",
			f.From.Place()).Coded("joinTwice", "step", label(f.From)))
		return false
	}
	if r.arrivals[join] == nil {
		r.arrivals[join] = map[*model.Flow]bool{}
	}
	r.arrivals[join][f] = true
	if _, queued := r.at[join]; !queued && (!waitsForAll(join) || len(r.arrivals[join]) == len(join.In)) {
		r.put(join, tokens{})
	}
	return true
}

// route chooses the flows out of a node. It reports false where the engine would refuse, or a guess could mislead.
func (r *run) route(n *model.Node) (taken []*model.Flow, known bool) {
	if len(n.Boundaries) > 0 && r.random.IntN(4) == 0 {
		if event := pick(r.random, n.Boundaries); event.Event.Interrupting && !event.Is(model.Compensation) {
			return r.route(event)
		}
	}
	if len(n.Out) == 0 || n.Kind == model.ParallelGateway {
		return n.Out, true
	}
	if n.Kind == model.EventGateway {
		return []*model.Flow{pick(r.random, n.Out)}, true
	}
	// A variable keeps its value, so that choices which read it agree. Only a loop has it change.
	for _, u := range r.choices[n] {
		if _, drawn := r.values[u.name]; !drawn || r.passed[n] {
			r.values[u.name] = pick(r.random, u.values)
		}
	}
	for _, f := range n.Out {
		if f == n.Default {
			continue
		}
		holds, known := r.holds(f, r.values)
		if !known && !takesOne(n) && len(n.Out) > 1 {
			return nil, false
		}
		if holds || !known && r.random.IntN(2) == 0 {
			if taken = append(taken, f); takesOne(n) {
				break
			}
		}
	}
	if taken == nil && n.Default != nil {
		taken = append(taken, n.Default)
	}
	return taken, taken != nil
}

// reportStuck blames the first join that is left waiting. Those behind it wait only for that one.
func (r *run) reportStuck() {
	join := slices.MinFunc(slices.Collect(maps.Keys(r.arrivals)), func(a, b *model.Node) int { return r.rank[a] - r.rank[b] })
	missing := join.In[slices.IndexFunc(join.In, func(f *model.Flow) bool { return !r.arrivals[join][f] })].From
	r.report(join, join.Place().Warning("it waits for all its flows, and on some paths nothing comes from %s, so it can never fire; use an inclusive or exclusive gateway, or end the other path with a terminate event",
		missing.Place()).Coded("joinStuck", "step", label(missing)))
}

func (r *run) report(n *model.Node, problem flow.Problem) {
	if _, said := r.found[n]; !said {
		r.found[n] = problem
	}
}
