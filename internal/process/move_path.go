package process

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/path"
)

// movePaths puts all that the instance remembers in the terms of the new version.
func (m *mover) movePaths() (err error) {
	for _, x := range m.tokens {
		var live []*path.Visit
		for _, token := range x.Children {
			live = append(live, &token.Visit)
		}
		if x.Path, err = m.moveInside(x.node, x.Loop != nil, x.Path, live); err != nil {
			return err
		}
		m.moveFlows(x.node, &x.Visit)
		m.moveUndos(x)
	}
	m.moveReplay()
	return nil
}

// moveInside is for the path within a node. That of a call activity is another process's.
func (m *mover) moveInside(node *model.Node, isBody bool, p path.Path, live []*path.Visit) (_ path.Path, err error) {
	switch {
	case len(p) == 0 || node.Kind == model.CallActivity:
	case isBody:
		for _, item := range p {
			if item.Inner, err = m.moveInside(node, false, item.Inner, nil); err != nil {
				break
			}
		}
	default:
		return m.movePath(p, live)
	}
	return p, err
}

// movePath leaves out the visits that have no counterpart. Of two that share one, the later stays.
func (m *mover) movePath(p path.Path, live []*path.Visit) (moved path.Path, err error) {
	moved = path.Path{}
	for _, id := range slices.SortedFunc(maps.Keys(p), func(a, b string) int { return cmp.Or(cmp.Compare(p[b].Seq, p[a].Seq), cmp.Compare(a, b)) }) {
		v, was := p[id], m.from.Model.Nodes[id]
		is := m.nodes[was]
		if is == nil || moved[is.ID] != nil {
			if is == nil && !v.Undone && was.IsActivity() {
				m.noteAt(flow.MoveForgotten, was)
				m.noteUnmatched(was, false)
			}
			p.Drop(id, live)
			continue
		}
		moved[is.ID] = v
		m.moveFlows(was, v)
		if v.Inner, err = m.moveInside(was, was.Loop != nil, v.Inner, nil); err != nil {
			return nil, err
		}
		if err := m.moveBallot(v, was, is); err != nil {
			return nil, err
		}
	}
	return moved, nil
}

func (m *mover) moveFlows(node *model.Node, v *path.Visit) {
	for i, id := range v.Took {
		if v.Took[i] = ""; m.flow(node, id, outgoing) != nil { // one that is gone stays as a choice that no edit can repeat
			v.Took[i] = m.flow(node, id, outgoing).ID
		}
	}
	var arrivals []path.Arrival
	for _, arrival := range v.Arrivals {
		f := m.flow(node, arrival.Flow, incoming)
		if f == nil {
			continue
		}
		if at := slices.IndexFunc(arrivals, func(a path.Arrival) bool { return a.Flow == f.ID }); at >= 0 {
			arrivals[at].From = path.Union(arrivals[at].From, arrival.From)
		} else {
			arrivals = append(arrivals, path.Arrival{Flow: f.ID, From: arrival.From})
		}
	}
	v.Arrivals = arrivals
}

// moveBallot prepares a round that has passed for a take-back. Under another rule it cannot be opened again.
func (m *mover) moveBallot(v *path.Visit, was, is *model.Node) error {
	if v.Ballot == nil {
		return nil
	}
	v.Followed = v.Followed || !sameRule(was.Step.Vote, is.Step.Vote)
	if v.Followed || was.ID == is.ID && slices.Equal(was.Step.Timeouts, is.Step.Timeouts) {
		return nil
	}
	b := m.in.ballot(v)
	kept, _, added := matchTimeouts(b.Timers, was.Step, is.Step)
	for _, index := range added {
		due, err := m.in.timeoutDue(is, is.Step.Timeouts[index], m.in.now())
		if err != nil {
			return err
		}
		kept = append(kept, &Job{Kind: flow.TimerJob, Due: due, Timeout: &timeout{Index: index}})
	}
	for _, job := range kept {
		job.Node = is.ID
	}
	b.Timers, b.Round.Due = kept, deadline(b.Round.Due, kept, was, is)
	v.Ballot = m.in.putAside(b)
	return nil
}

// moveUndos keeps the compensations for which the new version still has a handler.
func (m *mover) moveUndos(x *Execution) {
	for _, undo := range m.in.popAll(&x.Undoable) {
		was := x.nodeNamed(undo.Boundary)
		if is := m.nodes[was]; is != nil && is.Event.Handler != nil {
			m.in.push(&x.Undoable, Undo{Boundary: is.ID, Locals: undo.Locals})
		} else {
			m.noteAt(flow.MoveStopsListening, was)
		}
	}
}

// moveReplay renames what a direct return remembers of the instance.
func (m *mover) moveReplay() {
	if m.in.Replay == nil {
		return
	}
	prefix, was, is := m.root.address()+"/", m.in.Replay.Passed, map[string]passage{}
	for _, address := range slices.Sorted(maps.Keys(was)) {
		if rest, within := strings.CutPrefix(address, prefix); !within {
			is[address] = was[address]
		} else if rest, kept := m.moveAddress(rest); kept {
			is[prefix+rest] = was[address]
		}
	}
	m.in.Replay.Passed = is
}

// moveAddress reports false for a step that must be asked again: one that is gone, is now another, or has another rule.
func (m *mover) moveAddress(address string) (string, bool) {
	names := strings.Split(address, "/")
	for i, name := range names {
		if strings.HasPrefix(name, "#") {
			continue
		}
		was := m.from.Model.Nodes[name]
		is := m.nodes[was]
		if is == nil || is.ID != name && m.idOf(is.ID) == is.ID || is.Step != nil && !sameRule(was.Step.Vote, is.Step.Vote) {
			return "", false
		}
		if names[i] = is.ID; is.Kind == model.CallActivity {
			break
		}
	}
	return strings.Join(names, "/"), true
}

// sealNewFinals treats a step that the new version makes final as if it had been so when it passed.
func (m *mover) sealNewFinals(old map[*Execution]*model.Node) {
	finals := map[*model.Node]bool{}
	for was, is := range m.nodes {
		if is.Final && !was.Final {
			finals[is] = true
		}
	}
	if len(finals) == 0 {
		return
	}
	for _, x := range m.tokens {
		if x.node.Final && !old[x].Final && x.job(flow.ServiceJob, flow.ResultJob, flow.LeaveJob) != nil {
			m.in.seal(x)
		}
	}
	for _, s := range m.in.standing(m.root).where(func(s *stop) bool { return finals[s.node] }) {
		m.in.seal(s.scope)
		for _, earlier := range (stops{s}).withAncestors() {
			earlier.visit.Sealed = true
		}
		for around := s.within; around != nil; around = around.within {
			around.visit.Sealed = true
		}
	}
}
