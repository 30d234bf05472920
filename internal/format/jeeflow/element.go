package jeeflow

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

// mostProblems keeps the report on a hopeless file smaller than the file.
const mostProblems = 2000

type report struct {
	problems flow.Problems
	repeated int // bytes that the graph has many times and the flow only once
}

// add makes a report that is too long to give fatal, as nothing may be dropped in silence.
func (r *report) add(p flow.Problem) {
	switch {
	case len(r.problems) < mostProblems:
		r.problems = append(r.problems, p)
	case len(r.problems) == mostProblems:
		r.problems = append(r.problems, flow.Problem{Line: p.Line, Message: fmt.Sprintf("the import has more than %d things to report; split the flow", mostProblems)})
	}
}

// element is a mapping of the flow, with the part of the process that answers for its problems.
type element struct {
	report *report
	doc    *document.Node
	place  model.Place
}

func (e element) warn(code, format string, args ...any) {
	e.report.add(e.place.Change(code, format, args...))
}

func (e element) fault(code, format string, args ...any) {
	e.report.add(e.place.Obstacle(code, format, args...))
}

// repeats reports whether there is room to write out so many more bytes, so that a small file cannot make a huge graph.
func (e element) repeats(bytes int) bool {
	fitted := e.report.repeated <= flow.MaxModelBytes
	if e.report.repeated += bytes; fitted && e.report.repeated > flow.MaxModelBytes {
		e.fault("tooLarge", "written out, the flow would be larger than %d MB; split it", flow.MaxModelBytes>>20)
	}
	return e.report.repeated <= flow.MaxModelBytes
}

func (e element) get(key string) *document.Node {
	return cmp.Or(e.doc.Get(key), &document.Node{Line: e.doc.Line})
}

// in moves to the mapping under a key.
func (e element) in(key string) element {
	if e.doc = e.get(key); e.doc.Fields == nil && !blank(e.doc) {
		e.fault("badShape", "its %s must be a mapping", key)
	}
	return e
}

func (e element) items(key string) []*document.Node {
	list := e.get(key)
	if list.Items == nil && !blank(list) {
		e.fault("badShape", "its %s must be a list", key)
	}
	return list.Items
}

func blank(n *document.Node) bool { return len(n.Items)+len(n.Fields) == 0 && scalar(n) == "" }

func scalar(n *document.Node) string {
	if n == nil || n.Scalar == nil {
		return ""
	}
	if number, ok := n.Scalar.(flow.Number); ok { // what has passed through a map of doubles has 1.0 for 1
		return strings.TrimSuffix(string(number), ".0")
	}
	return strings.TrimSpace(fmt.Sprint(n.Scalar))
}

// text reads a scalar of any type, as jeeflow takes 1 and "1" alike.
func (e element) text(key string) string {
	value := e.get(key)
	if len(value.Items)+len(value.Fields) > 0 {
		e.fault("badShape", "its %s must be text", key)
	}
	return scalar(value)
}

// names reads a list, or text with commas.
func (e element) names(key string) (names []string) {
	items := e.get(key).Items
	if items == nil {
		items = []*document.Node{e.get(key)}
	}
	for _, item := range items {
		if len(item.Items)+len(item.Fields) > 0 {
			e.fault("badShape", "its %s must be names with commas between them", key)
		}
		for name := range strings.SplitSeq(scalar(item), ",") {
			if name = strings.TrimSpace(name); name != "" {
				names = append(names, name)
			}
		}
	}
	return names
}

func (e element) enabled(key string) bool {
	return slices.Contains([]string{"true", "1"}, strings.ToLower(e.text(key)))
}

// label is what LogicFlow shows on a node or an edge, which it saves in either of two shapes.
func (e element) label() string {
	text := e.get("text")
	return scalar(cmp.Or(text.Get("value"), text))
}

func (e element) interceptors() {
	for _, key := range []string{"preInterceptors", "postInterceptors"} {
		if names := e.names(key); names != nil {
			e.warn("jeeflowInterceptors", "its %s %.200q do not run; move their work to a listener or a run step, and any choice of people to by", key, strings.Join(names, ","))
		}
	}
}

// unread reports the keys with a value that are none of these.
func (e element) unread(known func(key string) bool) {
	for _, field := range e.doc.Fields {
		if !known(field.Key) && !blank(field.Value) {
			e.warn("jeeflowProperty", "its property %.60q is not known, and has no effect", field.Key)
		}
	}
}
