package bpmn

import (
	"cmp"

	"github.com/assent-bpm/assent/internal/model"
)

var triggers = map[string]model.Trigger{
	"timerEventDefinition":       model.Timer,
	"messageEventDefinition":     model.Message,
	"signalEventDefinition":      model.Signal,
	"errorEventDefinition":       model.Error,
	"escalationEventDefinition":  model.Escalation,
	"conditionalEventDefinition": model.Conditional,
	"linkEventDefinition":        model.Link,
	"terminateEventDefinition":   model.Terminate,
	"compensateEventDefinition":  model.Compensation,
	"cancelEventDefinition":      model.Cancel,
}

func (c cursor) event(n *placedNode) {
	interrupting := true
	switch n.Kind {
	case model.StartEvent:
		n.Initiator = c.variable(c.setting("initiator"))
		n.FormKey, n.Form = c.setting("formKey"), c.formProperties()
		interrupting = c.flag("isInterrupting", c.attr("isInterrupting"), true)
	case model.BoundaryEvent:
		interrupting = c.flag("cancelActivity", c.attr("cancelActivity"), true)
	default:
	}
	e := c.eventDefinition()
	if e == nil {
		return
	}
	// A definition at the top of the file may serve many events, and is read for the first.
	shared := c.file.definitions[e]
	if shared == nil {
		shared = c.in(e).definition(n)
		c.file.definitions[e] = shared
	}
	if n.Kind == model.EndEvent && shared.Trigger == model.Message && shared.Name == nil {
		return
	}
	event := shared.Event
	n.Event = &event

	switch event.Trigger {
	case model.Error, model.Cancel:
		if !interrupting {
			c.warn("%s events always interrupt, although this one is marked otherwise", event.Trigger)
		}
		interrupting = true
	case model.Escalation:
		if n.Kind == model.StartEvent && c.attr("isInterrupting") == "" {
			interrupting = false
			c.warn(`as in Flowable it does not interrupt, although BPMN's default is to; state isInterrupting="true" or "false"`)
		}
	case model.Compensation:
		interrupting = false
		if n.Kind != model.BoundaryEvent {
			n.compensates = shared.activity
		}
	case model.Link:
		n.link = cmp.Or(shared.link, n.Name)
	default:
	}
	if event.Trigger == model.Signal || event.Trigger == model.Error {
		c.payload(n.Node)
	}
	n.Event.Interrupting = interrupting && (n.Kind == model.BoundaryEvent || n.Kind == model.StartEvent && n.Parent.Kind == model.EventSubProcess)
}

// payload reads what travels with a signal or an error. Flowable sends with out and receives with in;
// Camunda sends with in, inside the definition.
func (c cursor) payload(n *model.Node) {
	if n.Kind != model.ThrowEvent && n.Kind != model.EndEvent {
		n.Event.In, n.Event.Received = nil, c.mappings("in")
		return
	}
	if sent := append(c.mappings("out"), c.mappings("in")...); len(sent) > 0 {
		if len(n.Event.In) > 0 {
			c.fault("both the event and its definition list variables to send; keep one list")
		}
		n.Event.In = sent
	}
}

// definition is an event definition, with the references that are resolved for each event that uses it.
type definition struct {
	model.Event
	activity, link string
}

// eventDefinition finds an event's one definition, which is inside it or at the top of the file.
func (c cursor) eventDefinition() *element {
	found := c.takeChildren(func(n name) bool { return n.space == bpmnSpace && triggers[n.local] != "" })
	for _, ref := range c.all("eventDefinitionRef") {
		e := c.file.declared[unqualified(ref.text)]
		if e == nil || triggers[e.local] == "" {
			c.in(ref).fault("the file declares no event definition with the id %.80q", ref.text)
			continue
		}
		found = append(found, e)
	}
	if len(found) == 0 {
		return nil
	}
	if len(found) > 1 {
		c.fault("it has %d event definitions; use one event for each", len(found))
		for _, e := range found[1:] {
			e.skip()
		}
	}
	return found[0]
}

func (c cursor) definition(n *placedNode) *definition {
	event := &definition{Event: model.Event{Trigger: triggers[c.local]}}
	switch event.Trigger {
	case model.Timer:
		event.Timer = c.timer()
	case model.Message:
		if n.Kind == model.EndEvent && c.attr("messageRef") == "" && c.setting("messageExpression") == "" {
			c.as("noEventName").warn("it names no message, so it is a plain end event")
			break
		}
		event.Name = c.channel("message").name
	case model.Signal:
		signal := c.channel("signal")
		event.Name, event.InstanceScoped = signal.name, signal.instanceScoped
		event.AsyncThrow = c.enabled("async")
		event.In = c.mappings("in")
	case model.Error:
		code := c.code("error")
		if code.blank && n.Kind == model.EndEvent {
			c.as("noErrorCode").fault("the error that it throws has an empty errorCode; give it one")
		}
		event.Code, event.CodeVariable = code.text, c.variable(c.setting("errorCodeVariable", "errorVariableName"))
	case model.Escalation:
		event.Code, event.CodeVariable = c.code("escalation").text, c.variable(c.setting("escalationCodeVariable"))
	case model.Conditional:
		if e := c.child("condition"); e != nil {
			event.Condition = c.in(e).formalCondition("the condition")
		}
		if event.Condition == nil {
			c.as("noCondition").fault("it has no condition; add one, as in <condition>${ready}</condition>")
		}
	case model.Terminate:
		event.TerminateAll, event.TerminateLoop = c.enabled("terminateAll"), c.enabled("terminateMultiInstance")
	case model.Compensation:
		event.activity = c.limited("activityRef", c.ref("activityRef"))
		if c.flag("waitForCompletion", c.attr("waitForCompletion"), false) && n.Kind != model.BoundaryEvent {
			c.warn("as in Flowable, waitForCompletion does not make it wait for handlers that are user tasks")
		}
	case model.Link:
		event.link = c.limited("the link name", c.attr("name"))
		c.all("source") // the name alone pairs the ends
		c.all("target")
	case model.Cancel:
	}
	if c.file.declared[c.attr("id")] == c.element {
		c.reportUnread()
	}
	return event
}
