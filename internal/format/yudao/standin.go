package yudao

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/format/steps"
)

// standIn is an empty set step, which is given its real shape once the design has become BPMN.
type standIn struct {
	id    string
	shape func(*drawing, *bpmn.Element)
}

// drawing is the BPMN of a tree.
type drawing struct {
	*tree
	*bpmn.Draft
	steps   map[string]*bpmn.Element // by the id that the design gives, and the end by ""
	leaving map[string]*bpmn.Element // a flow out of each XML id
}

func (t *tree) hold(p part, id string, shape func(*drawing, *bpmn.Element)) []mapping {
	t.standIns = append(t.standIns, standIn{id, shape})
	return []mapping{p.mapping().text("set", id).text("name", p.Text("name")).put("variables", p.mapping().Node)}
}

// draw compiles a design that has stand-ins, and replaces them.
func (t *tree) draw(i *importer, design *document.Node) (foreign.Import, error) {
	compiled, err := steps.Compile(i.file, design)
	if err != nil {
		return foreign.Import{}, err
	}
	if compiled.Misshapen {
		i.report.Problems, i.report.Refusal = append(i.report.Problems, compiled.Problems...), flow.ErrInvalid
		return foreign.Import{}, nil
	}
	d := &drawing{tree: t, steps: map[string]*bpmn.Element{}, leaving: map[string]*bpmn.Element{}}
	if d.Draft, err = bpmn.Open(i.file, compiled.BPMN); err != nil {
		return foreign.Import{}, err
	}
	for _, e := range d.Processes()[0].Children {
		switch {
		case e.Is("sequenceFlow"):
			d.leaving[e.Ref("sourceRef")] = e
		case e.Is("endEvent"):
			d.steps[""] = e
		case d.ID(e) != "":
			d.steps[cmp.Or(e.Attr(bpmn.AssentNamespace, "id"), d.ID(e))] = e
		}
		if e.Is("parallelGateway") && t.routes { // as in yudao, so that a join does not wait for an arm that a router has left
			e.Rename("inclusiveGateway")
		}
	}
	for _, s := range t.standIns {
		e := d.steps[s.id]
		for _, held := range e.Children {
			held.Remove()
		}
		s.shape(d, e)
	}
	for _, node := range t.jumps {
		node.jump(d)
	}
	for _, diagram := range d.Root.All("BPMNDiagram") {
		diagram.Remove()
	}
	xml, origin := d.Print()
	xml, err = bpmn.Convert(i.file, xml)
	return foreign.Import{BPMN: xml, Origin: compiled.Origin.Then(origin)}, err
}

func receive(_ *drawing, e *bpmn.Element) { e.Rename("receiveTask") }

func (p part) router(d *drawing, e *bpmn.Element) {
	id := d.ID(e)
	e.Rename("exclusiveGateway")
	e.SetAttr("", "default", d.ID(d.leaving[id]))
	for _, route := range p.list("routerGroups") {
		condition := bpmn.Markup("conditionExpression", bpmn.Escape(template(route.neededCondition())), "xsi:type", "tFormalExpression")
		e.Follow(bpmn.Markup("sequenceFlow", condition, "id", d.FreshID("_route"), "sourceRef", id, "targetRef", d.target(route, "nodeId")))
	}
}

// target gives the XML id at which a flow enters the node that a key names.
func (d *drawing) target(p part, key string) string {
	entry, known := d.entries[p.Text(key)]
	if !known {
		p.Fault(key, "yudaoRoute", "it routes to %.200q, and there is no such node", p.Text(key))
	}
	return d.ID(d.steps[entry])
}

func (p part) jump(d *drawing) {
	handler := p.in("timeoutHandler")
	d.leaveAt(d.steps[p.Place.ID], handler.Text("timeDuration"), d.target(handler, "jumpNodeId"))
}

// leaveAt gives an activity a timer that stops it, and leads to an XML id.
func (d *drawing) leaveAt(e *bpmn.Element, when, to string) {
	id := d.FreshID(d.ID(e) + "_timeout")
	timer := bpmn.Markup("timerEventDefinition", bpmn.Markup(formOf(when), bpmn.Escape(timeText(when))))
	e.Follow(bpmn.Markup("boundaryEvent", timer, "id", id, "attachedToRef", d.ID(e)))
	e.Follow(bpmn.Markup("sequenceFlow", "", "id", d.FreshID(id+"_flow"), "sourceRef", id, "targetRef", to))
}

func (p part) child(d *drawing, e *bpmn.Element) {
	e.Rename("callActivity")
	e.SetAttr("", "calledElement", p.Text("calledProcessDefinitionKey"))
	p.group("startUserSetting").childStarter()
	if !p.flag("skipStartUserNode") {
		p.childIsNotAsked("skipStartUserNode")
	}
	mappings := p.mappings("inVariables", "flowable:in")
	if !p.flag("async") {
		mappings += p.mappings("outVariables", "flowable:out")
	} else if e.SetAttr(bpmn.FlowableNamespace, "async", "true"); len(p.list("outVariables")) > 0 {
		p.Warn("outVariables", "yudaoAsync", "as in yudao, an asynchronous child is waited for, and its outputs are not taken")
	}
	if mappings != "" {
		e.Append(bpmn.Markup("extensionElements", mappings+"\n"))
	}
	if loop := p.group("multiInstanceSetting"); loop.flag("enable") {
		e.Append(loop.children())
	}
	if timeout := p.group("timeoutSetting"); timeout.flag("enable") {
		timeout.childIsStopped("enable")
		d.leaveAt(e, timeout.Text("timeExpression"), d.leaving[d.ID(e)].Ref("targetRef"))
	}
}

func (p part) mappings(key, tag string) string {
	var xml strings.Builder
	for _, entry := range p.list(key) {
		kind, source := "source", entry.Text("source")
		if source == "" && !entry.Has("target") { // a row of the designer's that was left empty
			continue
		}
		if isSystem(source) {
			kind, source = "sourceExpression", template(entry.system("source", source))
		}
		xml.WriteString("\n  " + bpmn.Markup(tag, "", kind, source, "target", entry.Text("target")))
	}
	return xml.String()
}

// The values of a child's sourceType.
const (
	fixedCount = iota + 1
	countInField
	listInField
)

// children writes the loop of a child process that runs several times.
func (p part) children() string {
	var content, collection string
	switch source := p.Text("source"); p.code("sourceType", listInField) {
	case fixedCount:
		content = bpmn.Markup("loopCardinality", bpmn.Escape(source))
	case countInField:
		content = bpmn.Markup("loopCardinality", bpmn.Escape(template(p.variable("source", source))))
	case listInField:
		collection = source
	}
	if ratio := p.number("approveRatio"); ratio > 0 && ratio < 100 {
		content += bpmn.Markup("completionCondition", bpmn.Escape(fmt.Sprintf("${nrOfCompletedInstances * 100 >= nrOfInstances * %d}", ratio)))
	}
	return bpmn.Markup("multiInstanceLoopCharacteristics", content, "isSequential", fmt.Sprint(p.flag("sequential")), "flowable:collection", collection)
}
