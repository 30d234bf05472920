package process

import (
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// throw is an end event or an intermediate throw event.
func (in *Instance) throw(x *Execution) error {
	node := x.node
	switch {
	case node.Service != nil:
		return in.serve(x)
	case node.Is(model.Signal):
		return in.throwSignal(x)
	case node.Is(model.Message) && node.Kind == model.ThrowEvent:
		return in.throwMessage(x)
	case node.Is(model.Error):
		values := flow.Variables{}
		if err := in.at(x).mapInto(values, node.Event.In); err != nil {
			return err
		}
		in.closeVisit(x, false)
		return in.throwError(x, node.Event.Code, values)
	case node.Is(model.Escalation):
		return in.escalate(x)
	case node.Is(model.Terminate):
		return in.terminate(x)
	case node.Is(model.Compensation):
		return in.compensate(x)
	case node.Is(model.Cancel):
		return in.cancelTransaction(x)
	}
	return in.complete(x)
}

// throwError hands an error to the nearest event that catches it. If none does, the step is refused.
func (in *Instance) throwError(x *Execution, code string, values flow.Variables) error {
	host, event := catcher(x, model.Error, code)
	if event == nil {
		return refuseAt(x.node, flow.ErrEvaluation, "nothing catches its error %q", code)
	}
	if name := event.Event.CodeVariable; name != "" {
		if err := in.set(host, name, code); err != nil {
			return err
		}
	}
	if x.node.Is(model.Error) && len(event.Event.Received) == 0 {
		values = nil // what an end event sends is only for a catcher that asks for it
	}
	if event.Kind == model.StartEvent {
		return in.fire(host, event, values)
	}
	// As in Flowable, other tokens get one more turn before the boundary interrupts them.
	in.plan(x, func(*Execution) error { return in.fire(host, event, values) })
	return nil
}

// escalate tells the nearest event that catches an escalation, if there is one, and goes on unless that interrupts.
func (in *Instance) escalate(x *Execution) error {
	host, event := catcher(x, model.Escalation, x.node.Event.Code)
	if event == nil {
		return in.complete(x)
	}
	if event.Event.Interrupting {
		in.closeVisit(x, false)
		return in.fire(host, event, nil)
	}
	if err := in.fire(host, event, nil); err != nil {
		return err
	}
	return in.complete(x)
}

// catcher looks outward from a token, through calling instances too. In each scope
// its event sub-processes come first, and then the events on its boundary.
func catcher(from *Execution, trigger model.Trigger, code string) (*Execution, *model.Node) {
	var inner *Execution
	for x := from; x != nil; inner, x = x, x.parent {
		if inner != nil && x.isScope() && !x.Interrupted {
			var starts []*model.Node
			for _, child := range x.node.Children {
				if child.Kind == model.EventSubProcess && child != inner.node {
					starts = append(starts, child.Starts()...)
				}
			}
			if event := bestMatch(starts, trigger, code); event != nil {
				return x, event
			}
		}
		if event := bestMatch(x.node.Boundaries, trigger, code); event != nil && x.Item == nil {
			return x, event
		}
	}
	return nil, nil
}

// bestMatch prefers the event with the very code to one that catches all. As in Flowable, no code matches any.
func bestMatch(events []*model.Node, trigger model.Trigger, code string) (match *model.Node) {
	for _, event := range events {
		switch {
		case !event.Is(trigger):
		case event.Event.Code == code:
			return event
		case match == nil && (event.Event.Code == "" || code == ""):
			match = event
		}
	}
	return match
}
