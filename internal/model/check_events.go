package model

import "slices"

// triggers lists what an event may wait for or throw where it stands, and names that position.
func (n *Node) triggers() (allowed []Trigger, position string) {
	switch {
	case n.Kind == EndEvent:
		return []Trigger{Message, Signal, Error, Escalation, Terminate, Compensation, Cancel}, "an end event"
	case n.Kind == CatchEvent:
		return []Trigger{Timer, Message, Signal, Conditional, Link}, "an intermediate catch event"
	case n.Kind == ThrowEvent:
		return []Trigger{Message, Signal, Escalation, Compensation, Link}, "an intermediate throw event"
	case n.Kind == BoundaryEvent:
		return []Trigger{Timer, Message, Signal, Error, Escalation, Conditional, Compensation, Cancel}, "a boundary event"
	case n.Parent.Kind == EventSubProcess:
		return []Trigger{Timer, Message, Signal, Error, Escalation, Conditional}, "the start of an event sub-process"
	case n.Parent.Kind == ProcessRoot:
		return []Trigger{Timer, Message, Signal}, "the start of a process"
	default:
		return nil, "the start of a sub-process"
	}
}

func (c *checker) event(n *Node) {
	if n.Event == nil {
		if n.Kind == CatchEvent || n.Kind == BoundaryEvent {
			c.fault(n, "noTrigger", "it does not say what it waits for; add an event definition")
		}
		return
	}
	allowed, position := n.triggers()
	switch {
	case len(allowed) == 0:
		c.fault(n, "wrongTrigger", "%s must be plain; remove the %s definition, or make this an event sub-process", position, n.Event.Trigger)
	case !slices.Contains(allowed, n.Event.Trigger):
		c.fault(n, "wrongTrigger", "%s cannot have the trigger %s; use one of %v", position, n.Event.Trigger, allowed)
	case n.Is(Cancel) && n.Kind == EndEvent && n.Parent.Kind != Transaction:
		c.fault(n, "cancelOutside", "a cancel end event belongs directly inside a transaction")
	case n.Is(Compensation) && n.Kind == BoundaryEvent && n.Event.Handler == nil:
		c.fault(n, "noHandler", "it has no handler; draw an association to an activity marked isForCompensation")
	}
}

func (c *checker) boundaries(host *Node) {
	seen := map[Trigger]bool{}
	for _, b := range host.Boundaries {
		switch {
		case !host.IsActivity():
			c.fault(b, "badAttachment", "it is attached to %s; attach it to a task, a sub-process or a call", host.Place())
		case b.Parent != host.Parent:
			c.fault(b, "badAttachment", "it is attached to %s in another scope; move it next to that activity", host.Place())
		case b.Is(Cancel) && host.Kind != Transaction:
			c.fault(b, "cancelOutside", "a cancel boundary event belongs on a transaction, and %s is none", host.Place())
		case b.Is(Cancel) || b.Is(Compensation):
			if seen[b.Event.Trigger] {
				c.fault(b, "eventTwice", "%s already has a %s boundary event; keep one", host.Place(), b.Event.Trigger)
			}
			seen[b.Event.Trigger] = true
		}
	}
	c.distinctMessages(host.Boundaries)
}

// distinctMessages refuses events that would always compete for one message.
func (c *checker) distinctMessages(events []*Node) {
	first := map[string]*Node{}
	for _, n := range events {
		if !n.Is(Message) || n.Event.Name == nil {
			continue
		}
		name := n.Event.Name.Source()
		if other := first[name]; other != nil {
			c.fault(n, "eventTwice", "%s already waits for the message %.80q, and a message reaches only one event", other.Place(), name)
			continue
		}
		first[name] = n
	}
}
