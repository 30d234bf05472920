package process

import (
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/value"
)

// Restate returns the events that would create all that is live, which is what the live tables must hold.
func (in *Instance) Restate() []Event {
	in.events = nil
	restate := func(x *Execution, scope ids.Ref, vars variables) {
		for name, stored := range vars {
			v := in.load(stored)
			in.record(VariableSet{Place: Place{Instance: x.process.Ref}, Scope: scope, Name: name, Value: v, Encoded: value.Encode(v)})
		}
	}
	for x := range in.walk(in.Root) {
		if x.Process != nil {
			in.announce(x, "")
		}
		if x.Since != 0 {
			in.record(in.visitEvent(x))
		}
		restate(x, x.Ref, x.Vars)
		if t := x.Task; t != nil {
			in.record(TaskChanged{Place: Place{Instance: x.process.Ref}, Ref: t.Ref, Visits: x.visits(), After: in.taskView(x)})
			restate(x, t.Ref, t.Vars)
		}
		in.restateWaits(x)
	}
	return in.events
}

func (in *Instance) restateWaits(x *Execution) {
	for _, job := range x.Jobs {
		in.publishJob(x, job, true)
	}
	for _, s := range x.Subscriptions {
		if isPublic(x.nodeNamed(s.Node)) {
			in.record(subscribed(x, s))
		}
	}
}
