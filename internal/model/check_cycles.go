package model

// cycles refuses each loop that a token could neither rest in nor leave.
// A loop that only its data keeps going is stopped at run time, by flow.MaxSteps.
func (c *checker) cycles(p *Process) {
	free := map[*Node]bool{} // some path from it rests or ends
	var queue []*Node
	for n := range p.All() {
		if len(n.Out) == 0 || n.mayHoldToken() {
			free[n] = true
			queue = append(queue, n)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, f := range queue[0].In {
			if !free[f.From] {
				free[f.From] = true
				queue = append(queue, f.From)
			}
		}
	}
	// Every flow from a trapped node leads to another, so a walk meets itself or an earlier walk.
	walk := map[*Node]*Node{}
	for origin := range p.All() {
		if free[origin] || walk[origin] != nil {
			continue
		}
		n := origin
		for ; walk[n] == nil; n = n.Out[0].To {
			walk[n] = origin
		}
		if walk[n] == origin {
			c.fault(n, "endlessLoop", "it is on an endless loop, which never waits and has no way out; add an exit, a user task or a timer")
		}
	}
}

// mayHoldToken errs towards yes: it covers whatever can wait, or lose its token to an event.
func (n *Node) mayHoldToken() bool {
	if n.Async || n.AsyncLeave || len(n.Boundaries) > 0 {
		return true
	}
	switch n.Kind {
	case StartEvent, PlainTask, ManualTask, ExclusiveGateway, InclusiveGateway:
		return false
	case ParallelGateway:
		return len(n.In) > 1
	case ServiceTask:
		return n.Service == nil || n.Service.Expression == nil
	case ThrowEvent:
		return n.Event != nil && !n.Is(Link)
	case CatchEvent:
		return !n.Is(Link)
	default:
		return true
	}
}
