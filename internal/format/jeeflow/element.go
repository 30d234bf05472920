package jeeflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

// element is a mapping of the flow. What is said of it is said at the line of its node or edge.
type element struct{ foreign.Part }

func (t *translation) element(doc *document.Node, kind, id string) element {
	return element{foreign.Part{Report: &t.report, Doc: doc, Place: model.Place{Kind: kind, ID: id, Line: doc.Line}}}
}

func (e element) warn(code, format string, args ...any) {
	e.Report.Add(e.Place.Change(code, format, args...))
}

func (e element) fault(code, format string, args ...any) {
	e.Report.Add(e.Place.Obstacle(code, format, args...))
}

// in moves to the mapping under a key.
func (e element) in(key string) element {
	e.Doc = e.Mapping(key)
	return e
}

func (e element) enabled(key string) bool {
	return slices.Contains([]string{"true", "1"}, strings.ToLower(e.Text(key)))
}

// label is what LogicFlow shows on a node or an edge, which it saves in either of two shapes.
func (e element) label() string {
	text := e.Get("text")
	return foreign.Scalar(cmp.Or(text.Get("value"), text))
}

func (e element) interceptors() {
	for _, key := range []string{"preInterceptors", "postInterceptors"} {
		if names := e.Names(key); names != nil {
			e.warn("jeeflowInterceptors", "its %s %.200q do not run; move their work to a listener or a run step, and any choice of people to by", key, strings.Join(names, ","))
		}
	}
}

// unread reports the keys with a value that are none of these.
func (e element) unread(known func(key string) bool) {
	for _, key := range e.Unread(known) {
		e.warn("jeeflowProperty", "its property %.60q is not known, and has no effect", key)
	}
}
