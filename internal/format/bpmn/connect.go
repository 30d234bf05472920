package bpmn

import (
	"slices"

	"github.com/assent-bpm/assent/internal/model"
)

// connect resolves what nodes and flows refer to.
func (g *graph) connect() {
	defaults := map[*model.Node]string{}
	for _, n := range g.nodes {
		if n.IsActivity() || n.Kind == model.ExclusiveGateway || n.Kind == model.InclusiveGateway {
			defaults[n.Node] = n.at.attr("default")
		}
	}
	for _, c := range g.flows {
		g.flow(c, defaults)
	}
	for _, n := range g.nodes {
		if id := defaults[n.Node]; id != "" && n.Default == nil {
			n.at.fault("its default flow %.80q is not one of the flows that leave it", id)
		}
		if n.Kind == model.BoundaryEvent {
			if n.AttachedTo = g.lookUp(n.at, "attachedToRef"); n.AttachedTo != nil {
				n.AttachedTo.Boundaries = append(n.AttachedTo.Boundaries, n.Node)
			}
		}
		if n.compensates != "" {
			if n.Event.Activity = g.referred[n.compensates]; n.Event.Activity == nil || !n.Event.Activity.IsActivity() {
				n.at.fault("its activityRef %.80q is not an activity of this process", n.compensates)
			}
		}
	}
	g.handlers()
	g.compensatedByHandler()
	g.links()
}

// compensatedByHandler lets an activityRef name a handler in place of its activity, as Flowable does.
func (g *graph) compensatedByHandler() {
	activities := map[*model.Node]*model.Node{}
	for _, n := range slices.Backward(g.nodes) {
		if n.Is(model.Compensation) && n.Event.Handler != nil {
			activities[n.Event.Handler] = n.AttachedTo
		}
	}
	for _, n := range g.nodes {
		if n.compensates != "" && activities[n.Event.Activity] != nil {
			n.Event.Activity = activities[n.Event.Activity]
		}
	}
}

func (g *graph) lookUp(c cursor, attribute string) *model.Node {
	id := c.attr(attribute)
	n := g.referred[id]
	if n == nil {
		n = g.referred[unqualified(id)]
	}
	switch {
	case id == "":
		c.as("looseEnd").fault("it has no %s", attribute)
	case n == nil:
		c.as("looseEnd").fault("its %s %.80q is not a node of this process", attribute, id)
	}
	return n
}

func (g *graph) flow(c cursor, defaults map[*model.Node]string) {
	f := &model.Flow{
		ID: c.place.ID, Line: c.line, From: g.lookUp(c, "sourceRef"), To: g.lookUp(c, "targetRef"),
		Skip: c.condition("the skip expression", c.setting("skipExpression")), Listeners: c.flowListeners(),
	}
	isDefault := f.From != nil && defaults[f.From] == f.ID
	if e := c.child("conditionExpression"); e != nil {
		switch {
		case e.text != "" && isDefault:
			c.as("idleCondition").warn("it is a default flow, so its condition has no effect")
			e.skip()
		case e.text != "" && f.From != nil && (f.From.Kind == model.ParallelGateway || f.From.Kind == model.EventGateway):
			c.as("idleCondition").warn("it leaves %s, so its condition has no effect", f.From.Place())
			e.skip()
		default:
			f.Condition = c.in(e).formalCondition("the condition")
		}
	}
	if isDefault {
		f.From.Default = f
	}
	if f.From != nil && f.To != nil {
		join(f)
	}
}

func join(f *model.Flow) {
	f.From.Out = append(f.From.Out, f)
	f.To.In = append(f.To.In, f)
}

// handlers gives each compensation boundary event the activity that it is associated with.
func (g *graph) handlers() {
	for _, e := range g.associations {
		event, handler := g.referred[e.ref("sourceRef")], g.referred[e.ref("targetRef")]
		if event == nil || handler == nil {
			continue
		}
		if handler.Kind == model.BoundaryEvent { // an association may be drawn either way
			event, handler = handler, event
		}
		if event.Kind == model.BoundaryEvent && event.Is(model.Compensation) && handler.ForCompensation && event.Event.Handler == nil {
			event.Event.Handler = handler
		}
	}
}

// links joins each link throw event to the catch event of the same name in its scope.
func (g *graph) links() {
	type link struct {
		scope *model.Node
		name  string
	}
	catches := map[link]*model.Node{}
	for _, n := range g.nodes {
		if n.Is(model.Link) && n.Kind == model.CatchEvent {
			if first := catches[link{n.Parent, n.link}]; first != nil {
				n.at.as("linkTwice").fault("%s already catches the link %.80q", first.Place(), n.link)
			}
			catches[link{n.Parent, n.link}] = n.Node
		}
	}
	for _, n := range g.nodes {
		if !n.Is(model.Link) || n.Kind != model.ThrowEvent {
			continue
		}
		switch target := catches[link{n.Parent, n.link}]; {
		case target == nil:
			n.at.as("linkUncaught").fault("no event in the same scope catches the link %.80q", n.link)
		case len(n.Out) > 0:
			n.at.fault("it continues at %s, so no flow may leave it", target.Place())
		default:
			join(&model.Flow{ID: n.at.file.ids.fresh(flowStem(n.ID, target.ID)), Line: n.Line, From: n.Node, To: target})
		}
	}
}
