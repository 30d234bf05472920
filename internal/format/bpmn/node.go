package bpmn

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/model"
)

var kinds = map[string]model.Kind{
	"startEvent": model.StartEvent, "endEvent": model.EndEvent, "boundaryEvent": model.BoundaryEvent,
	"intermediateCatchEvent": model.CatchEvent, "intermediateThrowEvent": model.ThrowEvent,

	"task": model.PlainTask, "manualTask": model.ManualTask, "userTask": model.UserTask,
	"receiveTask": model.ReceiveTask, "serviceTask": model.ServiceTask, "sendTask": model.ServiceTask,

	"exclusiveGateway": model.ExclusiveGateway, "parallelGateway": model.ParallelGateway,
	"inclusiveGateway": model.InclusiveGateway, "eventBasedGateway": model.EventGateway,

	"subProcess": model.SubProcess, "transaction": model.Transaction, "callActivity": model.CallActivity,
}

// refusedNodes says what to do in place of each node that we do not run.
var refusedNodes = map[string]string{
	"scriptTask":       "scripts are not run; use a service task with an expression, or with a topic that a worker serves",
	"businessRuleTask": "rules are not run; use a gateway with conditions, or a service task with a topic that a worker serves",
	"complexGateway":   "complex gateways are not run; use an exclusive, inclusive or parallel gateway",
	"adHocSubProcess":  "ad-hoc sub-processes are not run; use a sub-process with an inclusive gateway",
}

func isNode(e *element) bool {
	return e.space == bpmnSpace && (kinds[e.local] != "" || refusedNodes[e.local] != "")
}

func isScope(e *element) bool {
	return e.is("subProcess") || e.is("transaction") || e.is("adHocSubProcess")
}

func (g *graph) node(c cursor, parent *model.Node) {
	n := &model.Node{ID: c.place.ID, Kind: kinds[c.local], Line: c.line, Name: c.displayName(), Documentation: c.documentation(), Parent: parent}
	parent.Children = append(parent.Children, n)
	if g.Nodes[n.ID] == nil {
		g.Nodes[n.ID] = n
	}
	if id := c.file.ids.of(c.element); g.referred[id] == nil {
		g.referred[id] = n
	} else if id != n.ID { // otherwise the model's own check says so
		c.fault("its XML id %.80q is already used on line %d; give each element its own", id, g.referred[id].Line)
	}
	if advice := refusedNodes[c.local]; advice != "" {
		c.as("unsupported").fault("%s", advice)
		c.skip()
		n.Kind = model.ReceiveTask // a stand-in, so that the flows around it raise no problems of their own
		return
	}
	if n.Kind == model.SubProcess && c.flag("triggeredByEvent", c.attr("triggeredByEvent"), false) {
		n.Kind = model.EventSubProcess
	}
	n.Async = c.enabled("async", "asyncBefore")
	n.AsyncLeave = c.enabled("asyncLeave", "asyncAfter")
	n.Retry = c.retry()
	n.Listeners = c.executionListeners()
	if n.IsActivity() {
		c.activity(n)
	}

	g.readSettings(c, n)

	placed := placedNode{Node: n, at: c}
	switch n.Kind {
	case model.StartEvent, model.EndEvent, model.CatchEvent, model.ThrowEvent, model.BoundaryEvent:
		if c.event(&placed); n.Kind == model.EndEvent {
			n.Outcome = c.outcome(n)
		}
	case model.UserTask:
		n.Task, n.Form = c.userTask(n), c.formProperties()
	case model.ServiceTask:
		n.Service = c.service(n.Typed != nil)
	case model.CallActivity:
		n.Call = c.call()
	case model.ReceiveTask:
		if c.attr("messageRef") != "" {
			c.warn("as in Flowable, it waits to be triggered and not for its message; to wait for a message, use an intermediate catch event")
		}
	default:
	}
	g.nodes = append(g.nodes, placed)
	if n.IsScope() {
		g.scope(c, n)
	}
}

func (c cursor) activity(n *model.Node) {
	n.ForCompensation = c.flag("isForCompensation", c.attr("isForCompensation"), false)
	if n.Kind != model.CallActivity && !n.IsScope() { // Flowable runs these whatever it says
		n.Skip = c.condition("the skip expression", c.setting("skipExpression"))
	}
	if e := c.child("multiInstanceLoopCharacteristics"); e != nil {
		n.Loop = c.in(e).loop()
	}
	for _, quantity := range []string{"startQuantity", "completionQuantity"} {
		if count, _ := strconv.Atoi(c.attr(quantity)); count > 1 {
			c.fault("a %s above 1 is not supported; use a parallel gateway", quantity)
		}
	}
}

var retryCycle = regexp.MustCompile(`^R([1-9][0-9]{0,5})/(.+)$`)

func (c cursor) retry() (retry *model.Retry) {
	for _, e := range c.extensions("failedJobRetryTimeCycle") {
		if e.text == "" {
			continue
		}
		match := retryCycle.FindStringSubmatch(e.text)
		if match == nil {
			c.in(e).as("badRetry").fault("the retry cycle %.80q must be a number of attempts and a fixed interval, as in R3/PT10M", e.text)
			continue
		}
		interval, err := calendar.Length(strings.TrimSpace(match[2]))
		if err != nil {
			c.in(e).as("badRetry").fault("the retry cycle is not valid: %.300v", err)
		}
		attempts, _ := strconv.Atoi(match[1])
		retry = &model.Retry{Attempts: attempts, Interval: interval}
	}
	return retry
}
