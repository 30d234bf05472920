package yudao

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/document"
)

// The types of trigger.
const (
	sendRequest  = 1
	sendAndWait  = 2
	setFields    = 10
	deleteFields = 11
)

// request is an HTTP setting as one of our HTTP tasks sends it.
type request struct {
	url, body string
	headers   mapping
	result    string  // the variable that holds the answer until it is taken apart
	takes     mapping // the expression that gives each variable from it
}

// request takes the id of its step, and that of the receive task which a callback is to name, if there is one.
func (p part) request(id, callback string) request {
	r := request{url: literal(p.Text("url")), body: "processInstanceId=" + template("execution.processInstanceId")}
	if r.url == "" {
		p.Fault("url", "noAddress", "its request has no url")
	}
	p.Warn("url", "yudaoRequest", "its request is sent after the commit and without yudao's tenant header; one that fails is retried, and then is an incident")
	headers, takes := p.ordered(), p.ordered()
	for _, entry := range p.list("header") {
		if name := entry.Text("key"); name != "" {
			headers.set(name, headers.scalar(entry.parameter(literal)))
		}
	}
	headers.set("Content-Type", headers.scalar("application/x-www-form-urlencoded"))
	var body strings.Builder
	for _, entry := range p.list("body") {
		if name := entry.Text("key"); name != "" {
			body.WriteString("&" + url.QueryEscape(name) + "=" + entry.parameter(url.QueryEscape))
		}
	}
	if r.body += body.String(); callback != "" {
		r.body += "&taskDefineKey=" + url.QueryEscape(callback)
		p.Warn("url", "yudaoCallback", "the callback must trigger the receive task %q through Assent's API", callback)
	}
	for _, entry := range p.list("response") {
		if name, member := entry.Text("key"), expr.Quote(entry.Text("value")); name != "" {
			r.result = id + "_answer"
			answer := p.variable("", r.result)
			takes.set(name, takes.scalar(fmt.Sprintf("%[1]s.code == 0 && %[1]s.data.has(%[2]s) ? %[1]s.data[%[2]s] : %[3]s", answer, member, entry.variable("key", name))))
		}
	}
	r.headers, r.takes = headers.mapping, takes.mapping
	return r
}

// parameter gives a header's or the body's value. The engine escapes what a variable holds.
func (p part) parameter(escape func(string) string) string {
	if p.code("type", 2) == 2 {
		return template(p.variable("value", p.Text("value")))
	}
	return escape(p.Text("value"))
}

// assignments translates the entries that set or delete fields to those of one set step.
// As in yudao, every condition sees the variables as they were before any entry.
func (p part) assignments(entries []part) mapping {
	values, pending := p.ordered(), map[string][]string{}
	assign := func(entry part, condition, name string, value *document.Node) {
		if condition == "" {
			values.set(name, value)
			delete(pending, name)
			return
		}
		if _, given := values.at[name]; !given {
			values.set(name, nil)
		}
		pending[name] = append(pending[name], "("+condition+") ? "+entry.constant(value)+" : ")
	}
	for _, entry := range entries {
		condition := entry.condition()
		for _, field := range entry.group("updateFormFields").Doc.Fields {
			assign(entry, condition, field.Key, field.Value)
		}
		deleted := entry.Names("deleteFields")
		for _, name := range deleted {
			assign(entry, condition, name, &document.Node{Line: entry.Doc.Line})
		}
		if deleted != nil {
			entry.Warn("deleteFields", "yudaoDelete", "these fields are set to null, and not deleted: %.300s", strings.Join(deleted, ", "))
		}
	}
	for i, field := range values.Fields {
		choices := pending[field.Key]
		if choices == nil {
			values.Fields[i].Value = unevaluated(field.Value)
			continue
		}
		var text strings.Builder
		for at := len(choices) - 1; at >= 0; at-- { // the last entry that holds wins
			text.WriteString(choices[at])
		}
		if field.Value == nil {
			text.WriteString(p.variable("", field.Key))
		} else {
			text.WriteString(p.constant(field.Value))
		}
		values.Fields[i].Value = values.scalar(template(text.String()))
	}
	return values.mapping
}

func (p part) constant(value *document.Node) string {
	if text, isText := value.Scalar.(string); isText {
		return expr.Quote(text)
	}
	if value.Items != nil || value.Fields != nil {
		p.Fault("updateFormFields", "yudaoSetsList", "it sets a list or a mapping under a condition; put the condition on a branch around it")
	}
	if value.Scalar == nil {
		return "null"
	}
	return fmt.Sprint(value.Scalar)
}

// unevaluated keeps the texts of a value from being taken for templates.
func unevaluated(value *document.Node) *document.Node {
	if text, isText := value.Scalar.(string); isText {
		value.Scalar = literal(text)
	}
	for _, item := range value.Items {
		unevaluated(item)
	}
	for _, field := range value.Fields {
		unevaluated(field.Value)
	}
	return value
}

func (p part) unknownTrigger(key string) {
	p.Fault(key, "yudaoTriggerType", "the type of trigger %d is not one of 1, 2, 10 and 11", p.number(key))
}

// childStarter judges who is to be the applicant of a child process.
func (p part) childStarter() {
	if p.code("type", 2) == 2 {
		p.Fault("type", "yudaoChildStarter", "its child is to be started by the user in the field %.80q, and here a child has its parent's applicant; "+
			"start it as the parent's starter, pass the field in, and have the child's steps name it", p.Text("formField"))
	}
}

func (p part) childIsNotAsked(key string) {
	p.Warn(key, "yudaoChildBegins", "the child begins at once, and its applicant is not asked to submit it")
}

func (p part) childIsStopped(key string) {
	p.Warn(key, "yudaoChildTimeout", "at its timeout the child ends as terminated, not as approved, and this process goes on without its outputs")
}
