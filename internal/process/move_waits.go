package process

import (
	"maps"
	"reflect"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

func sameSource(a, b *expr.Expression) bool {
	return a == b || a != nil && b != nil && a.Source() == b.Source()
}

// sameEvent reports whether what was set up for one event serves the other.
func sameEvent(a, b *model.Event) bool {
	if a.Trigger != b.Trigger || a.InstanceScoped != b.InstanceScoped || !sameSource(a.Name, b.Name) || !sameSource(a.Condition, b.Condition) {
		return false
	}
	s, t := a.Timer, b.Timer
	return s == nil || s.Form == t.Form && s.Zone == t.Zone && s.Calendar == t.Calendar && sameSource(s.When, t.When) && sameSource(s.Until, t.Until) &&
		(s.Form != model.TimeCycle || a.Interrupting == b.Interrupting) // only a cycle that does not interrupt repeats
}

// staying reports whether a token has entered its node, and the node has yet to do its work.
func (x *Execution) staying() bool {
	result := x.job(flow.ResultJob)
	return x.Since != 0 && x.job(flow.LeaveJob) == nil && (result == nil || result.ErrorCode != nil)
}

// hearsHandlers reports whether a scope's own flow is running, so that its event sub-processes can start.
func (x *Execution) hearsHandlers() bool {
	return !x.Interrupted && slices.ContainsFunc(x.Children, func(x *Execution) bool { return x.node.Kind != model.EventSubProcess && !x.isApplicantStep() }) &&
		!slices.ContainsFunc(x.Children, func(x *Execution) bool {
			return x.node.Is(model.Cancel) && x.node.Kind == model.EndEvent && x.Since != 0
		})
}

// events lists those for which a token like x holds timers and subscriptions at a node.
func (x *Execution) events(node *model.Node) (events []*model.Node) {
	if x.Seat == nil && x.Item == nil && x.staying() {
		events = slices.Clone(node.Boundaries)
		if node.Kind == model.CatchEvent {
			events = append(events, node)
		}
		for i := 0; i < len(node.Out) && node.Kind == model.EventGateway; i++ {
			events = append(events, node.Out[i].To)
		}
	}
	for _, child := range node.Children {
		if child.Kind == model.EventSubProcess && x.isScope() {
			events = append(events, child.Starts()...)
		}
	}
	return slices.DeleteFunc(events, func(e *model.Node) bool {
		return !e.Is(model.Timer) && !e.Is(model.Message) && !e.Is(model.Signal) && !e.Is(model.Conditional)
	})
}

// carryWaits keeps the timers and subscriptions whose events have not changed, and removes the others.
// It returns the events that are new or have changed. One that has not, and has fired for the last time, stays spent.
func (m *mover) carryWaits(x *Execution) (added []*model.Node) {
	in, gone, added := m.in, x.events(x.node), x.events(m.nodes[x.node])
	renames := map[string]string{x.NodeID: m.idOf(x.NodeID)}
	if begin := x.job(flow.BeginJob); begin != nil {
		renames[begin.Node] = m.idOf(begin.Node)
	}
	for _, anyName := range []bool{false, true} { // an event that only has another id needs no mapping
		gone = slices.DeleteFunc(gone, func(was *model.Node) bool {
			at := slices.IndexFunc(added, func(is *model.Node) bool {
				return sameEvent(was.Event, is.Event) && (m.nodes[was] == is || anyName && m.nodes[was] == nil && !m.known[is] && was.Kind == is.Kind)
			})
			if at >= 0 {
				renames[was.ID] = added[at].ID
				added = slices.Delete(added, at, at+1)
			}
			return at >= 0
		})
	}
	for _, event := range gone {
		jobs, subscriptions := len(x.Jobs), len(x.Subscriptions)
		if in.deafenTo(x, func(id string) bool { return id == event.ID }); len(x.Subscriptions) < subscriptions {
			m.noteAt(flow.MoveStopsListening, event)
		} else if len(x.Jobs) < jobs {
			m.noteAt(flow.MoveTimerRemoved, event)
		}
	}
	for _, job := range x.Jobs {
		if id := renames[job.Node]; id != job.Node {
			job.Node = id
			in.record(Renamed{What: RenamedJob, Ref: job.Ref, Node: id})
		}
	}
	for _, s := range x.Subscriptions {
		if id := renames[s.Node]; id != s.Node {
			s.Node = id
			in.record(Renamed{What: RenamedSubscription, Ref: s.Ref, Node: id})
		}
	}
	return added
}

// listen counts a new timer from now. From when the step was entered, it might decide a request that nobody was warned of.
func (m *mover) listen(x *Execution, events []*model.Node) error {
	for _, event := range events {
		if event.Kind == model.StartEvent && !x.hearsHandlers() {
			continue
		}
		jobs := len(x.Jobs)
		if err := m.in.listen(x, event); err != nil {
			return err
		}
		if len(x.Jobs) > jobs {
			m.note(flow.MoveChange{Kind: flow.MoveTimerSet, Step: stepOf(event), Due: moment(x.Jobs[jobs].Due)})
		} else if !event.Is(model.Timer) {
			m.noteAt(flow.MoveListens, event)
		}
	}
	if x.node.Kind == model.EventGateway && x.staying() {
		return mustAwait(x)
	}
	return nil
}

// matchTimeouts sorts the timers of a round into those that the new step has too, which it points at their new
// place, and those that it has not. It also lists the timeouts that are new.
func matchTimeouts(jobs []*Job, was, is *model.Step) (kept, dropped []*Job, added []int) {
	becomes := map[int]int{}
	for i, t := range is.Timeouts {
		added = append(added, i)
		for j, old := range was.Timeouts {
			if _, taken := becomes[j]; !taken && old.After == t.After && old.Do == t.Do && old.Calendar == t.Calendar {
				becomes[j], added = i, added[:len(added)-1]
				break
			}
		}
	}
	for _, job := range jobs {
		if job.Timeout == nil {
			continue
		}
		if index, stays := becomes[job.Timeout.Index]; stays && job.Timeout.Fired < max(is.Timeouts[index].Times, 1) {
			job.Timeout.Index, kept = index, append(kept, job)
		} else {
			dropped = append(dropped, job)
		}
	}
	return kept, dropped, added
}

// deadline is the due date of a round with these timers. It stays as it was unless the timeouts that set it have changed.
func deadline(due int64, timers []*Job, was, is *model.Node) int64 {
	deciding := func(node *model.Node) []model.Timeout {
		return slices.DeleteFunc(slices.Clone(node.Step.Timeouts), func(t model.Timeout) bool { return t.Do == model.Remind })
	}
	if is.Task.Due != nil || slices.Equal(deciding(was), deciding(is)) {
		return due
	}
	due = 0
	for _, job := range timers {
		if job.Timeout != nil && is.Step.Timeouts[job.Timeout.Index].Do != model.Remind && (due == 0 || job.Due < due) {
			due = job.Due
		}
	}
	return due
}

// retime gives an open round the timeouts of its new step, and its tasks the deadline that follows from them.
func (m *mover) retime(x *Execution, was *model.Node) error {
	if x.Round == nil {
		return nil
	}
	in := m.in
	_, dropped, added := matchTimeouts(x.Jobs, was.Step, x.node.Step)
	for _, job := range dropped {
		in.unschedule(x, job)
		m.noteAt(flow.MoveTimerRemoved, x.node)
	}
	for _, index := range added {
		job, err := in.setTimeout(x, index)
		if err != nil {
			return err
		}
		m.changes = append(m.changes, flow.MoveChange{Kind: flow.MoveTimerSet, Step: stepOf(x.node), Due: moment(job.Due)})
	}
	due := deadline(x.Round.Due, x.Jobs, was, x.node)
	for seat := range in.walk(x) {
		if seat.Task != nil && due != x.Round.Due {
			before := in.taskView(seat)
			seat.Task.Due = due
			in.record(in.taskEvent(seat, before, in.taskView(seat)))
		}
	}
	x.Round.Due = due
	return nil
}

// updateWork gives a service job the settings of the new version. It keeps its id, and so a worker keeps its lease.
// Only an incident, which no worker holds, can have another topic.
func (m *mover) updateWork(x *Execution, old *model.Node) (err error) {
	job := x.job(flow.ServiceJob)
	if job == nil {
		return nil
	}
	was, is := old.Service, x.node.Service
	if !sameSource(was.Topic, is.Topic) {
		m.in.unschedule(x, job)
		if job.Topic, err = m.in.topic(x); err != nil {
			return err
		}
		m.in.schedule(x, job)
	}
	if !sameSettings(was, is) {
		job.Payload, err = m.in.settings(x)
	}
	return err
}

// sameSettings reports whether two services would hand their worker the same.
func sameSettings(a, b *model.Service) bool {
	sameMapping := func(a, b model.Mapping) bool {
		return a.Source == b.Source && a.Target == b.Target && sameSource(a.Expression, b.Expression)
	}
	sameForm := a.Form == b.Form || a.Form != nil && b.Form != nil && reflect.DeepEqual(a.Form.Fields(), b.Form.Fields())
	return sameForm && sameTemplate(a.Settings, b.Settings) && maps.EqualFunc(a.Fields, b.Fields, sameSource) && slices.EqualFunc(a.In, b.In, sameMapping)
}

// sameTemplate compares values whose leaves may be expressions.
func sameTemplate(a, b any) bool {
	switch a := a.(type) {
	case *expr.Expression:
		b, ok := b.(*expr.Expression)
		return ok && sameSource(a, b)
	case []any:
		b, ok := b.([]any)
		return ok && slices.EqualFunc(a, b, sameTemplate)
	case map[string]any:
		b, ok := b.(map[string]any)
		return ok && maps.EqualFunc(a, b, sameTemplate)
	}
	return a == b
}

// wakeJoins leaves it to a job to fire the joins that have nothing left to wait for.
func (m *mover) wakeJoins(scope *Execution) {
	if !scope.isScope() {
		return
	}
	seen := map[*model.Node]bool{}
	for _, x := range scope.Children {
		if x.Via == "" || seen[x.node] {
			continue
		}
		seen[x.node] = true
		arrivals := arrivalsAt(scope, x.node)
		if len(x.Jobs) == 0 && (len(arrivals) == len(x.node.In) || x.node.Kind == model.InclusiveGateway && !awaitsMore(scope, x.node, arrivals)) {
			m.in.schedule(x, &Job{Kind: flow.DeadlockJob, Node: x.NodeID})
		}
	}
}
