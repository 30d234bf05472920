package yudao

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/format/steps"
	"github.com/assent-bpm/assent/internal/model"
)

// The types of node.
const (
	startNode     = 0
	endNode       = 1
	applicantNode = 10
	approverNode  = 11
	copyNode      = 12
	handlerNode   = 13
	delayNode     = 14
	triggerNode   = 15
	childNode     = 20
	exclusiveNode = 51
	parallelNode  = 52
	inclusiveNode = 53
	routerNode    = 54
)

var branchKinds = map[int]string{exclusiveNode: "choose", parallelNode: "parallel", inclusiveNode: "include"}

var nodeKeys = strings.Fields(`id type name showText activityStatus attachNodeId childNode conditionNodes conditionSetting
	candidateStrategy candidateParam approveType approveMethod approveRatio rejectHandler assignStartUserHandlerType assignEmptyHandler
	timeoutHandler fieldsPermission buttonsSetting signEnable reasonRequire skipExpression taskCreateListener taskAssignListener
	taskCompleteListener delaySetting triggerSetting childProcessSetting routerGroups routerDefaultFlowId returnApproveMode
	conditionType conditionExpression conditionGroups defaultFlow defaultFlowId`)

var tooManySteps = fmt.Sprintf("the process has more than %d nodes; split it into processes that call each other", steps.MostSteps)

// tree is a simple model that is being turned into steps.
type tree struct {
	nodes     int
	entries   map[string]string // the step at which a router enters each node, which for the end is ""
	closing   string            // the step that runs before the end, if one does
	asks      bool              // people can decide at a node before the one that is being read
	routes    bool
	applicant string // the id of the applicant's node
	// standIns are the steps that hold the place of what the steps format cannot say.
	standIns []standIn
	jumps    []part // the nodes whose timeout leads to another
}

func (p part) design() (foreign.Import, error) {
	design := p.mapping().text("process", p.Place.ID).text("name", p.Text("name")).
		text("description", p.Text("description")).text("category", p.Text("category")).join(p.policy())
	t := &tree{entries: map[string]string{}}
	list := t.processTrigger(p, "processBeforeTriggerSetting", "processBeforeTrigger", "as the first step, and again after each return to the applicant")
	p.approved = true
	last := t.processTrigger(p, "processAfterTriggerSetting", "processAfterTrigger", "as the last step, and the instance is approved once it has succeeded")
	if p.approved = false; last != nil {
		t.closing = "processAfterTrigger"
	}
	root := p.embedded("simpleModel")
	if !root.Has("id") {
		root.Fault("id", "yudaoNoDesign", "its tree must begin with a node that has an id")
	}
	list = append(list, t.chain(root, 0, true)...)
	if first, known := t.entries[root.in("childNode").Text("id")]; known && t.applicant != "" {
		t.entries[t.applicant] = first // yudao passes the applicant's node again, unless a return led there
	}
	p.checkReturns()
	if design.join(p.programOnly()).list("steps", append(list, last...)...); len(t.standIns)+len(t.jumps) == 0 || p.Report.Refusal != "" {
		return foreign.Import{Design: design.Node}, nil
	}
	return t.draw(p.importer, design.Node)
}

func (t *tree) processTrigger(p part, key, id, when string) []mapping {
	if !p.group(key).Has("url") {
		return nil
	}
	p.Warn(key, "yudaoProcessTrigger", "its %s is called %s", key, when)
	return p.in(key).requestSteps(id, "", "")
}

// chain translates a node and all that follow it. isLast says that nothing follows the chain itself.
func (t *tree) chain(p part, depth int, isLast bool) (list []mapping) {
	for ; p.Has("id"); p = p.group("childNode") {
		p.Place = model.Place{Kind: "node", ID: p.Text("id")}
		if !t.fits(p) {
			return nil
		}
		next := p.in("childNode")
		switch kind := p.number("type"); {
		case !p.Has("type"):
			p.Fault("type", "yudaoNoType", "it has no type")
		case kind == startNode, kind == applicantNode:
			t.applicant = p.Place.ID
			if p.applicant(); depth > 0 || len(list) > 0 {
				p.Fault("type", "yudaoApplicantLate", "the applicant's node must come first")
			}
		case kind == endNode:
			if t.entries[p.Place.ID] = t.closing; !isLast || next.Has("id") {
				p.Fault("type", "yudaoEarlyEnd", "it is an end, and other nodes come after it; use a router to the last end")
			}
		case branchKinds[kind] != "":
			t.entries[p.Place.ID] = p.Place.ID
			list = append(list, t.branches(p, branchKinds[kind], depth, isLast && (!next.Has("id") || next.number("type") == endNode)))
		default:
			t.entries[p.Place.ID] = p.Place.ID
			list = append(list, t.activity(p, kind)...)
		}
	}
	if p.Has("type") || p.Has("childNode") {
		p.Warn("type", "yudaoChainEnds", "the node after it has no id, so as in yudao the chain ends there, and the rest is left out")
	}
	return list
}

func (t *tree) fits(p part) bool {
	if t.nodes++; t.nodes == steps.MostSteps+3 { // the applicant and the end are no steps
		p.Report.Refusal = flow.ErrLimit
		p.Fault("id", "tooLarge", "%s", tooManySteps)
	}
	p.mentionOthers(nodeKeys)
	return p.Report.Refusal != flow.ErrLimit
}

func (t *tree) branches(p part, kind string, depth int, isLast bool) mapping {
	if depth == flow.MaxNesting {
		p.Report.Refusal = flow.ErrLimit
		p.Fault("id", "tooDeep", "its branches are nested more than %d deep", flow.MaxNesting)
	}
	var arms []mapping
	before, after := t.asks, t.asks
	for _, arm := range p.list("conditionNodes") {
		arm.Place = model.Place{Kind: "arm", ID: arm.Text("id")}
		if !t.fits(arm) {
			break
		}
		written := arm.mapping().text("id", arm.Place.ID).text("name", arm.Text("name"))
		setting := arm // until early 2025 an arm held its condition itself
		if arm.Has("conditionSetting") {
			setting = arm.group("conditionSetting")
		}
		if kind != "parallel" && !setting.flag("defaultFlow") {
			written.put("when", written.scalar(setting.neededCondition()))
		}
		t.asks = before
		arms = append(arms, written.list("steps", t.chain(arm.group("childNode"), depth+1, isLast)...))
		after = after || t.asks
	}
	t.asks = after
	return p.mapping().text("id", p.Place.ID).text("name", p.Text("name")).list(kind, arms...)
}

func (p part) neededCondition() string {
	condition := p.condition()
	if condition == "" {
		p.Fault("conditionType", "noCondition", "it has no condition, and is not the default")
	}
	return condition
}

func (p part) step(kind string) mapping {
	return p.mapping().text(kind, p.Place.ID).text("name", p.Text("name"))
}

func (t *tree) activity(p part, kind int) []mapping {
	switch kind {
	case approverNode, handlerNode:
		return []mapping{t.approver(p, kind == handlerNode)}
	case copyNode:
		return []mapping{p.step("copy").join(p.copy())}
	case delayNode:
		setting := p.group("delaySetting")
		return []mapping{p.step("wait").text([]string{"for", "for", "until"}[setting.code("delayType", 2)], timeText(setting.Text("delayTime")))}
	case triggerNode:
		return t.trigger(p)
	case childNode:
		return t.hold(p, p.Place.ID, p.group("childProcessSetting").child)
	case routerNode:
		t.routes = true
		return t.hold(p, p.Place.ID, p.router)
	}
	p.Fault("type", "yudaoNodeType", "the type of node %d is not known", kind)
	return nil
}

func (t *tree) approver(p part, handles bool) mapping {
	if !p.Has("approveType") && !handles {
		p.Warn("approveType", "yudaoApproveType", "it has no approveType, so people decide it")
	}
	if !t.asks {
		p.hasNoPrevious()
	}
	kind, settings := p.approval(handles, p.vote)
	step := p.step(string(kind)).join(settings)
	if p.number("approveType") > 1 {
		return step
	}
	t.asks = true
	if handler := p.in("timeoutHandler"); handler.flag("enable") && handler.number("type") == jumpOnTimeout {
		t.jumps = append(t.jumps, p)
	}
	for _, listener := range [][2]string{{"taskCreateListener", "create"}, {"taskAssignListener", "assignment"}, {"taskCompleteListener", "complete"}} {
		if setting := p.group(listener[0]); setting.flag("enable") {
			p.dropListener(listener[1], setting.Doc)
		}
	}
	skip := p.bare("skipExpression")
	if skip == "" {
		return step
	}
	p.steeredBy(skip)
	t.entries[p.Place.ID] = p.Place.ID + "_skip"
	return p.mapping().text("id", t.entries[p.Place.ID]).list("choose", p.mapping().text("when", skip).list("steps"), p.mapping().list("steps", step))
}

func (p part) vote() vote {
	v := vote{method: p.code("approveMethod", inOrder)}
	switch ratio := p.number("approveRatio"); {
	case v.method == 0:
		p.Warn("approveMethod", "yudaoApproveMethod", "it has no approveMethod, so any one of its people decides")
	case v.method == byRatio && (ratio < 1 || ratio > 100):
		p.Fault("approveRatio", "yudaoRatio", "its approveRatio must be a percentage from 1 to 100")
	case v.method == byRatio:
		v.Share = strconv.Itoa(ratio) + "%"
	}
	v.method = cmp.Or(v.method, anyOne)
	return v
}

func (t *tree) trigger(p part) []mapping {
	setting, id := p.group("triggerSetting"), p.Place.ID
	switch setting.number("type") {
	case sendRequest:
		return setting.group("httpRequestSetting").requestSteps(id, p.Text("name"), "")
	case sendAndWait:
		if setting.Has("normalFormSetting") && !setting.in("httpRequestSetting").Has("url") { // what this code meant in early 2025
			return []mapping{p.step("set").put("variables", p.assignments([]part{setting.group("normalFormSetting")}).Node)}
		}
		callback := id + "_callback"
		return append(setting.group("httpRequestSetting").requestSteps(id, p.Text("name"), callback), t.hold(p, callback, receive)...)
	case setFields, deleteFields:
		return []mapping{p.step("set").put("variables", p.assignments(setting.list("formSettings")).Node)}
	}
	setting.unknownTrigger("type")
	return nil
}

// requestSteps sends a request, and then takes its answer apart. In yudao nothing keeps a return from going behind it.
func (p part) requestSteps(id, name, callback string) []mapping {
	r := p.request(id, callback)
	http := p.mapping().text("url", r.url).put("headers", r.headers.Node).text("body", r.body).text("result", r.result)
	list := []mapping{p.mapping().text("run", id).text("name", name).put("http", http.Node).flag("final", false)}
	if r.result == "" {
		return list
	}
	variables := p.mapping()
	for _, take := range r.takes.Fields {
		variables.text(take.Key, template(fmt.Sprint(take.Value.Scalar)))
	}
	variables.put(r.result, &document.Node{Line: p.Doc.Line}) // or it would show approvers the fields that are hidden from them
	return append(list, p.mapping().text("set", r.result).text("name", name).put("variables", variables.Node))
}
