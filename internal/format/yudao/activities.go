package yudao

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/nodetype"
)

func (r *rewriter) serviceTask(e element) {
	switch bean(e.xml, flowable) {
	case "bpmCopyTaskDelegate":
		e.xml.Rename("userTask")
		extend(e.xml, settingsOf(e.mapping().text("kind", string(flow.CopyStep)).join(e.copy())))
	case "bpmTriggerTaskDelegate":
		e.trigger()
	default:
		if len(e.Doc.Fields) > 0 {
			e.Warn("", "yudaoSettings", "its settings from yudao are left out, since it is neither a copy nor a trigger")
		}
		return
	}
	e.xml.SetAttr(flowable, "delegateExpression", "")
}

func (e element) trigger() {
	setting := e.embedded("triggerParam")
	switch kind := e.number("triggerType"); kind {
	case sendRequest, sendAndWait:
		callback := ""
		if kind == sendAndWait {
			callback = setting.Text("callbackTaskDefineKey")
		}
		e.xml.SetAttr(flowable, "type", "http")
		extend(e.xml, append(setting.request(e.Place.ID, callback).extensions(), settingsOf(e.mapping().flag("final", false)))...)
	case setFields, deleteFields:
		setting.Doc = e.mapping().put("triggerParam", setting.Doc).Node
		e.xml.Rename("task")
		extend(e.xml, settingsOf(e.mapping().put("set", e.assignments(setting.list("triggerParam")).Node)))
	default:
		e.unknownTrigger("triggerType")
	}
}

// extensions are the fields of Flowable's HTTP task, and the listeners that take its answer apart.
func (r request) extensions() (xml []string) {
	http := nodetype.Request{Method: "POST", URL: r.url, Body: r.body, Result: r.result}
	for _, header := range r.headers.Fields {
		http.Headers = append(http.Headers, nodetype.Pair{Name: header.Key, Value: fmt.Sprint(header.Value.Scalar)})
	}
	for _, field := range http.Fields() {
		kind := "stringValue"
		if expr.IsTemplate(field.Text) {
			kind = "expression"
		}
		xml = append(xml, bpmn.Markup("flowable:field", "", "name", field.Name, kind, field.Text))
	}
	if r.result == "" {
		return xml
	}
	onEnd := func(call string) {
		xml = append(xml, bpmn.Markup("flowable:executionListener", "", "event", "end", "expression", template("execution."+call)))
	}
	for _, take := range r.takes.Fields {
		onEnd(fmt.Sprintf("setVariable(%s, %s)", expr.Quote(take.Key), take.Value.Scalar))
	}
	onEnd("removeVariable(" + expr.Quote(r.result) + ")")
	return xml
}

func (r *rewriter) call(e element, s scope) {
	for _, starter := range e.takeListeners("executionListener", "bpmCallActivityListener") {
		starter.childStarter()
	}
	for _, m := range slices.Concat(extensions(e.xml, "in"), extensions(e.xml, "out")) {
		switch source, target := m.Attr("", "source"), m.Attr("", "target"); {
		case isSystem(target): // how yudao's engine talks to itself
			if m.Remove(); target == "PROCESS_SKIP_START_USER_NODE" && !strings.Contains(m.Attr("", "sourceExpression"), "true") {
				e.childIsNotAsked("")
			}
		case isSystem(source):
			m.SetAttr("", "source", "")
			m.SetAttr("", "sourceExpression", template(e.system("", source)))
		}
	}
	if e.number("childProcessMultiInstanceSourceType") == countInField {
		for _, loop := range e.xml.All("multiInstanceLoopCharacteristics") {
			if field := strings.Trim(loop.Attr(flowable, "collection"), "${}"); field != "" {
				loop.SetAttr(flowable, "collection", "")
				loop.Prepend(bpmn.Markup(loop.Tag("loopCardinality"), bpmn.Escape(template(e.variable("", field)))))
			}
		}
	}
	r.childTimeout(e, s)
}
