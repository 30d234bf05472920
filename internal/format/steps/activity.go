package steps

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/nodetype"
	"github.com/assent-bpm/assent/internal/format/settings"
	"github.com/assent-bpm/assent/internal/model"
)

// activity writes a step that is one node.
func (p part) activity(kind, id string) {
	takes := func(keys ...string) { p.allow(slices.Concat([]string{kind, "name", "description"}, keys)...) }
	switch kind {
	case "wait":
		takes("for", "until", "calendar", "zone")
		p.wait(id)
	case "call":
		takes(append([]string{"process", "each", "as"}, settings.Keys(model.CallActivity)...)...)
		p.call(id)
	case "run":
		takes(append([]string{"topic", "http"}, settings.Keys(model.ServiceTask)...)...)
		p.run(id)
	case "set":
		takes("variables")
		p.set(id)
	default:
		keys := settings.StepKeys(flow.StepKind(kind))
		takes(append([]string{"priority", "due", "formKey"}, keys...)...)
		p.open("userTask", id, "flowable:priority", p.text("priority"), "flowable:dueDate", p.text("due"), "flowable:formKey", p.name("formKey"))
		p.extensions(append([]document.Field{scalarField("kind", p.doc.Line, kind)}, p.only(keys)...), nil)
	}
	p.out.close()
}

func (p part) wait(id string) {
	key, tag, when := "for", "timeDuration", p.text("for")
	until := p.text("until")
	if (when == "") == (until == "") {
		p.slip("noTime", "until", "it needs either for, as in for: PT1H, or until, as in until: 2026-03-01T09:00")
		when = "PT1H"
	} else if until != "" {
		key, tag, when = "until", "timeDate", until
	}
	p.open("intermediateCatchEvent", id)
	p.out.open(p.line("zone"), "timerEventDefinition", "assent:calendar", p.name("calendar"), "assent:zone", p.name("zone"))
	p.out.element(p.line(key), tag, when, "xsi:type", "tFormalExpression")
	p.out.close()
}

func (p part) call(id string) {
	p.open("callActivity", id, "calledElement", p.needed("process"), "flowable:inheritVariables", "true")
	p.extensions(p.only(settings.Keys(model.CallActivity)), nil)
	switch {
	case p.doc.Get("each") != nil:
		p.out.empty(p.line("as"), "multiInstanceLoopCharacteristics",
			"flowable:collection", p.expression("each"), "flowable:elementVariable", p.needed("as"), "assent:index", "false")
	case p.doc.Get("as") != nil:
		p.slip("noCount", "as", "it has as, and no each to give the list")
	}
}

func (p part) set(id string) {
	p.open("task", id)
	variables := p.doc.Get("variables")
	if variables == nil || variables.IsNull() {
		p.slip("badVariables", "variables", `it needs variables, as in variables: {total: "${net + tax}"}`)
		return
	}
	p.extensions([]document.Field{{Key: "set", Line: variables.Line, Value: variables}}, nil)
}

func (p part) run(id string) {
	if p.doc.Get("type") != nil {
		if p.doc.Get("topic") != nil || p.doc.Get("http") != nil {
			p.fault("type", "it has a type, so it takes neither a topic nor http")
		}
		p.needed("type")
		p.open("serviceTask", id)
		p.extensions(p.only(settings.Keys(model.ServiceTask)), nil)
		return
	}
	final := p.only([]string{"final"})
	if request := p.doc.Get("http"); request != nil {
		if p.doc.Get("topic") != nil || p.doc.Get("settings") != nil {
			p.fault("http", "it has http, so it takes neither a topic nor settings")
		}
		p.open("serviceTask", id, "flowable:type", "http")
		p.extensions(final, part{p.compiler, request, p.place}.request())
		return
	}
	p.open("serviceTask", id, "flowable:type", "external-worker", "flowable:topic", p.needed("topic"))
	p.extensions(final, p.mapping("settings"))
}

func (p part) mapping(key string) []document.Field {
	value := cmp.Or(p.doc.Get(key), &document.Node{})
	if value.Fields == nil && !value.IsNull() {
		p.fault(key, "%s must be a mapping of names to values", key)
	}
	return value.Fields
}

// request turns the keys of http into the fields of Flowable's HTTP task.
func (p part) request() (fields []document.Field) {
	if p.doc.Fields == nil { // just the address
		p.doc = &document.Node{Line: p.doc.Line, Fields: []document.Field{{Key: "url", Line: p.doc.Line, Value: p.doc}}}
	}
	p.allow("url", "method", "headers", "body", "timeout", "result")
	r := nodetype.Request{URL: p.text("url"), Method: p.name("method"), Body: p.text("body"), Result: p.name("result")}
	if r.URL == "" {
		p.slip("noAddress", "url", "http needs a url")
		r.URL = "?"
	}
	for _, header := range p.mapping("headers") {
		var text string
		p.check(header.Value.DecodeAs("a header", &text))
		r.Headers = append(r.Headers, nodetype.Pair{Name: header.Key, Value: text})
	}
	if timeout := p.text("timeout"); timeout != "" {
		var err error
		if r.Timeout, err = calendar.Length(timeout); err != nil {
			p.slip("badTime", "timeout", "the timeout is not valid: %v", err)
		}
	}
	for _, field := range r.Fields() {
		fields = append(fields, scalarField(field.Name, p.line(field.Key), field.Text))
	}
	return fields
}

func (p part) field(field document.Field) {
	var text string
	p.check(field.Value.DecodeAs("the setting "+strconv.Quote(field.Key), &text))
	tag := "flowable:string"
	if expr.IsTemplate(text) {
		tag = "flowable:expression"
	}
	p.out.open(field.Line, "flowable:field", "name", field.Key)
	p.out.element(field.Line, tag, text)
	p.out.close()
}
