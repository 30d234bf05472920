package yudao

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

const (
	flowable = bpmn.FlowableNamespace
	assent   = bpmn.AssentNamespace
)

// rewriter turns yudao's BPMN into ours, in place.
type rewriter struct {
	*importer
	*bpmn.Draft
	diagram diagram
	skips   bool            // the process has a skip expression
	first   map[string]bool // its tasks before which nobody decides
}

// scope is a process or a sub-process, with what is attached to each of its nodes and the flows that touch it.
type scope struct {
	flows
	timers map[string][]*bpmn.Element
}

// element is one of the file, with its settings from yudao as a part.
type element struct {
	part
	xml *bpmn.Element
}

// rewrite takes the envelope that held the file, if one did.
func (i *importer) rewrite(file flow.Resource, envelope *part) (foreign.Import, error) {
	draft, err := bpmn.Open(file.Name, file.Content)
	if err != nil {
		return foreign.Import{}, err
	}
	r := &rewriter{importer: i, Draft: draft, diagram: diagramOf(draft)}
	processes := draft.Processes()
	isEnclosed := func(e *bpmn.Element) bool { return envelope != nil && r.ID(e) == envelope.Place.ID }
	enclosed := max(slices.IndexFunc(processes, isEnclosed), 0)
	for at, process := range processes {
		reported, whole := len(i.report.Problems), i.partAt(&document.Node{Line: process.Line}, model.Place{Kind: "process", ID: r.ID(process)})
		settings := r.process(whole, process)
		if envelope == nil {
			whole.Warn("", "yudaoBpmn", "it is read as yudao's: its user tasks become steps that go by their candidateStrategy. "+
				"Its managers, starters and other settings are not in the XML; to keep them, import the model's JSON")
		}
		for ; envelope != nil && reported < len(i.report.Problems); reported++ {
			i.report.Problems[reported].Line = envelope.At("bpmnXml").Line
		}
		if envelope != nil && at == enclosed {
			settings.join(r.enclose(process, *envelope))
		}
		if len(settings.Fields) > 0 {
			extend(process, settingsOf(settings))
		}
	}
	xml, origin := draft.Print()
	if envelope != nil {
		origin = bpmn.Origin{Lines: []int{envelope.At("bpmnXml").Line}}
	}
	return foreign.Import{BPMN: xml, Origin: origin}, nil
}

// process rewrites the nodes of one, and returns the settings that follow from them.
func (r *rewriter) process(whole part, process *bpmn.Element) mapping {
	r.skips = false
	r.findApplicants(process)
	r.first = r.firstTasks(process)
	r.scope(process)
	r.checkReturns()
	if process.SetAttr(assent, "approval", "true"); r.skips {
		process.SetAttr(assent, "skipExpressions", "true")
	}
	return whole.programOnly()
}

// enclose describes a process as its envelope does, and returns the settings of that.
func (r *rewriter) enclose(process *bpmn.Element, envelope part) mapping {
	if id := r.ID(process); id != envelope.Place.ID {
		envelope.Warn("key", "yudaoKey", "its BPMN calls the process %.200q, and that is the key which starts it", id)
	}
	if name := envelope.Text("name"); name != "" {
		process.SetAttr("", "name", name)
	}
	if category := envelope.Text("category"); category != "" {
		r.Root.SetAttr("", "targetNamespace", category)
	}
	if description := envelope.Text("description"); description != "" && len(process.All("documentation")) == 0 {
		process.Prepend(bpmn.Markup(process.Tag("documentation"), bpmn.Escape(description)))
	}
	return envelope.policy()
}

func (r *rewriter) scope(parent *bpmn.Element) {
	s := scope{flowsOf(parent), map[string][]*bpmn.Element{}}
	for _, e := range parent.Children {
		if e.Is("boundaryEvent") && cmp.Or(stated(e, "boundaryEventType"), stated(e, "timeoutHandlerType")) != "" {
			s.timers[e.Ref("attachedToRef")] = append(s.timers[e.Ref("attachedToRef")], e)
		}
	}
	for _, child := range parent.Children {
		if child.Space != bpmn.Namespace || child.Is("extensionElements") {
			continue
		}
		if child.Is("subProcess") || child.Is("transaction") {
			r.scope(child)
			continue
		}
		e := r.element(child)
		if e.Has("candidateStrategy") && !child.Is("userTask") && !child.Is("serviceTask") {
			e.Warn("candidateStrategy", "yudaoNoPeople", "its candidateStrategy is left out, as only a user task or a copy has people")
		}
		switch child.Local {
		case "userTask":
			r.userTask(e, s)
		case "serviceTask":
			r.serviceTask(e)
		case "receiveTask":
			r.delay(e, s)
		case "callActivity":
			r.call(e, s)
		case "endEvent":
			if len(child.All("terminateEventDefinition")) > 0 && parent.Is("process") && child.Attr(assent, "outcome") == "" {
				child.SetAttr(assent, "outcome", string(flow.Approved))
				e.Warn("", "yudaoEnd", "as in yudao, it ends the instance as approved")
			}
		}
		r.expressions(e.part, child)
	}
	for _, host := range slices.Sorted(maps.Keys(s.timers)) {
		for _, timer := range s.timers[host] {
			r.element(timer).Fault("", "yudaoTimer", "it is one of yudao's timers, and is not attached to the kind of node that its boundaryEventType is for")
		}
	}
}

func extensions(e *bpmn.Element, local string) (found []*bpmn.Element) {
	for _, holder := range e.All("extensionElements") {
		found = append(found, slices.DeleteFunc(holder.All(local), func(x *bpmn.Element) bool { return x.Space != flowable })...)
	}
	return found
}

// stated looks at a setting, and leaves it where it is.
func stated(e *bpmn.Element, setting string) string {
	text := ""
	for _, x := range extensions(e, setting) {
		text = cmp.Or(x.Text, text)
	}
	return cmp.Or(e.Attr(flowable, setting), text)
}

var settingNames = append(bpmn.YudaoSettings(), "nodeType", "returnApproveMode")

// element takes yudao's settings off an element. An attribute wins over an element of the same name.
func (r *rewriter) element(xml *bpmn.Element) element {
	p := r.partAt(&document.Node{Line: xml.Line}, model.Place{Kind: xml.Local, ID: r.ID(xml)})
	if xml.Is("sequenceFlow") {
		p.Place.Kind = "flow"
	}
	settings := p.ordered()
	for _, name := range settingNames {
		entries := &document.Node{Line: xml.Line}
		for _, x := range extensions(xml, name) {
			x.Remove()
			entry := mapping{&document.Node{Line: x.Line}}
			for _, attribute := range []string{"id", "enable", "displayName", "field", "permission"} {
				entry.text(attribute, cmp.Or(x.Attr("", attribute), x.Attr(flowable, attribute)))
			}
			if entry.Fields != nil {
				entries.Items = append(entries.Items, entry.Node)
				settings.set(name, entries)
			} else if x.Text != "" {
				settings.set(name, entry.scalar(x.Text))
			}
		}
		if value := xml.Attr(flowable, name); value != "" {
			xml.SetAttr(flowable, name, "")
			settings.set(name, settings.scalar(value))
		}
	}
	p.Doc = settings.Node
	return element{p, xml}
}

// expressions rewrites those of an element and of all that is in it.
func (r *rewriter) expressions(node part, xml *bpmn.Element) {
	p := r.partAt(&document.Node{Line: xml.Line}, node.Place)
	if xml.Space == bpmn.Namespace && !xml.Is("documentation") && !xml.Is("text") && expr.IsTemplate(xml.Text) {
		if text := p.expression("", xml.Text); text != xml.Text {
			xml.SetText(text)
		}
	}
	for _, space := range []string{flowable, ""} {
		for _, name := range []string{"skipExpression", "dueDate", "expression", "sourceExpression"} {
			if old := xml.Attr(space, name); expr.IsTemplate(old) {
				if text := p.expression("", old); text != old {
					xml.SetAttr(space, name, text)
				}
				if name == "skipExpression" {
					r.skips = true
					node.steeredBy(strings.Trim(strings.TrimSpace(xml.Attr(space, name)), "$#{}"))
				}
			}
		}
	}
	for _, child := range xml.Children {
		r.expressions(node, child)
	}
}

func settingsOf(settings mapping) string {
	var lines []string
	for _, line := range settings.JSON() {
		lines = append(lines, line)
	}
	return bpmn.Markup("assent:settings", indented(bpmn.Escape(strings.Join(lines, "\n"))))
}

// bean returns the name in a delegate expression.
func bean(e *bpmn.Element, space string) string {
	return strings.Trim(e.Attr(space, "delegateExpression"), "$#{} ")
}

// takeListeners removes the listeners that call one of yudao's beans, and returns each with its listenerConfig.
func (e element) takeListeners(local, name string) (configs []element) {
	for _, listener := range extensions(e.xml, local) {
		if bean(listener, "") != name {
			continue
		}
		listener.Remove()
		held := mapping{&document.Node{Line: listener.Line}}
		for _, field := range listener.All("field") {
			text := field.Attr("", "stringValue")
			for _, value := range field.Children {
				text = cmp.Or(text, value.Text)
			}
			held.text(field.Attr("", "name"), text)
		}
		configs = append(configs, element{e.partAt(held.Node, e.Place).embedded("listenerConfig"), listener})
	}
	return configs
}
