package process

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// Subscription is a message, signal or condition that a token waits for, on behalf of an event:
// the one where it is, one on its boundary, one behind its gateway, or the start of an event sub-process in it.
type Subscription struct {
	Ref  ids.Ref `json:"id"`
	Node string  `json:"node"`
	Name string  `json:"name,omitempty"`
	Held bool    `json:"held,omitempty"` // its condition was true when last evaluated
}

func (in *Instance) catch(x *Execution) error {
	if x.node.Is(model.Link) {
		return in.complete(x)
	}
	return in.listen(x, x.node)
}

// race waits at an event-based gateway for the first of the events behind it.
func (in *Instance) race(x *Execution) error {
	for _, f := range x.node.Out {
		if err := in.listen(x, f.To); err != nil {
			return err
		}
	}
	return mustAwait(x)
}

func mustAwait(x *Execution) error {
	if len(x.Subscriptions)+len(x.Jobs) == 0 {
		return refuseAt(x.node, flow.ErrEvaluation, "the cycles of its timers are over, so it would wait for ever")
	}
	return nil
}

// listen makes a token wait for an event. Errors, escalations, compensation and cancellation
// need nothing here: their throwers look for them in the model.
func (in *Instance) listen(x *Execution, event *model.Node) (err error) {
	s := &Subscription{Node: event.ID}
	switch {
	case event.Is(model.Timer):
		return in.setTimer(x, event)
	case event.Is(model.Conditional):
		in.Conditions++
	case event.Is(model.Message), event.Is(model.Signal):
		if s.Name, err = in.eventName(x, event); err != nil {
			return err
		}
	default:
		return nil
	}
	s.Ref = in.newRef(x)
	x.Subscriptions = append(x.Subscriptions, s)
	if isPublic(event) {
		in.record(subscribed(x, s))
	}
	return nil
}

func (in *Instance) eventName(x *Execution, event *model.Node) (string, error) {
	name, err := in.at(x).blaming(event).name(string(event.Event.Trigger)+" name", event.Event.Name)
	if err == nil && name == "" {
		err = refuseAt(event, flow.ErrEvaluation, "its %s has no name", event.Event.Trigger)
	}
	return name, err
}

// isPublic reports whether something outside the instance may have to find the event by its name.
func isPublic(event *model.Node) bool {
	return event.Is(model.Message) || event.Is(model.Signal) && !event.Event.InstanceScoped
}

func subscribed(x *Execution, s *Subscription) SubscriptionChanged {
	return SubscriptionChanged{Instance: x.process.Ref, Ref: s.Ref, Subscription: new(s.view(x))}
}

// deafen removes all the subscriptions and jobs of a token.
func (in *Instance) deafen(x *Execution) { in.deafenTo(x, func(string) bool { return true }) }

// deafenHandlers stops a scope's event sub-processes from listening. Its boundary events go on.
func (in *Instance) deafenHandlers(scope *Execution) {
	in.deafenTo(scope, func(id string) bool {
		event := scope.nodeNamed(id)
		return event != nil && event.Kind == model.StartEvent
	})
}

func (in *Instance) deafenTo(x *Execution, matches func(node string) bool) {
	x.Subscriptions = slices.DeleteFunc(x.Subscriptions, func(s *Subscription) bool {
		if !matches(s.Node) {
			return false
		}
		if event := x.nodeNamed(s.Node); isPublic(event) {
			in.record(SubscriptionChanged{Instance: x.process.Ref, Ref: s.Ref})
		} else if event.Is(model.Conditional) {
			in.Conditions--
		}
		return true
	})
	for _, job := range slices.Clone(x.Jobs) {
		if matches(job.Node) {
			in.unschedule(x, job)
		}
	}
}

// fire acts on an event that x was waiting for. As in Flowable, a boundary event sets its
// variables from within its activity, and any other from the token that it moves.
func (in *Instance) fire(x *Execution, event *model.Node, values flow.Variables) (err error) {
	token := x
	switch {
	case event.Kind == model.StartEvent:
		token, err = in.handle(x, event)
	case event.Kind == model.BoundaryEvent:
		if err := in.takePayload(x, event, values); err != nil {
			return err
		}
		return in.crossBoundary(x, event)
	case x.node.Kind == model.EventGateway:
		err = in.winRace(x, event)
	default:
		err = in.complete(x)
	}
	if err != nil {
		return err
	}
	return in.takePayload(token, event, values)
}

func (in *Instance) takePayload(x *Execution, event *model.Node, values flow.Variables) (err error) {
	if mappings := event.Event.Received; len(mappings) > 0 && (len(values) > 0 || event.Is(model.Error)) {
		if values, err = in.at(x).blaming(event).received(values, mappings); err != nil {
			return err
		}
	}
	return in.setAll(x, values)
}

func (in *Instance) crossBoundary(host *Execution, event *model.Node) error {
	in.launch(host.parent, event, host.Visit.Seq)
	if !event.Event.Interrupting {
		return nil
	}
	err := in.cancel(host, interrupted(event))
	host.Path = nil
	in.addToPath(host)
	return err
}

// winRace takes a token through an event-based gateway, and through the event that came first.
func (in *Instance) winRace(x *Execution, event *model.Node) error {
	if err := in.notify(x, x.node.Listeners, model.OnEnd); err != nil {
		return err
	}
	in.closeVisit(x, false)
	in.addToPath(x)
	x.Visit.From = []int64{x.Visit.Seq}
	for _, f := range x.node.Out {
		if f.To == event {
			if err := in.notifyFlow(x, f); err != nil {
				return err
			}
		}
	}
	in.moveTo(x, event)
	if err := in.openVisit(x); err != nil {
		return err
	}
	return in.complete(x)
}

// Trigger moves on the oldest token that waits at a receive task, in an instance or one that it called.
func (in *Instance) Trigger(instance ids.Ref, trigger flow.Trigger) error {
	root, err := in.openInstance(instance, "")
	if err != nil {
		return err
	}
	var oldest *Execution
	for x := range in.walk(root) {
		if x.NodeID == trigger.Node && x.receiving() && (oldest == nil || x.Visit.Seq < oldest.Visit.Seq) {
			oldest = x
		}
	}
	if oldest == nil {
		return flow.ErrState.Refuse("instance %s is not waiting at a receive task %q", in.public(instance), trigger.Node).OnField("node")
	}
	if err := in.setAll(oldest, trigger.Variables); err != nil {
		return err
	}
	in.audit(oldest, 0, "trigger", nil)
	return in.resume(oldest)
}

func (x *Execution) receiving() bool {
	return x.node.Kind == model.ReceiveTask && x.Since != 0 && x.Loop == nil &&
		!slices.ContainsFunc(x.Jobs, func(job *Job) bool { return job.Kind == flow.LeaveJob })
}

// openInstance begins a command on a running instance, outermost or called.
func (in *Instance) openInstance(ref ids.Ref, by string) (*Execution, error) {
	if err := in.open(by); err != nil {
		return nil, err
	}
	if root := in.findInstance(ref); root != nil {
		return root, nil
	}
	return nil, ErrGone
}

func (in *Instance) findInstance(ref ids.Ref) *Execution {
	return in.find(ref, func(x *Execution) bool { return x.Ref == ref && x.Process != nil })
}
