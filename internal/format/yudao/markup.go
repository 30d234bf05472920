package yudao

import (
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/format/bpmn"
)

// extend adds extension elements, where the schema wants them.
func extend(e *bpmn.Element, pieces ...string) {
	xml := strings.Join(pieces, "\n")
	if holders := e.All("extensionElements"); len(holders) > 0 {
		holders[0].Append(xml)
		return
	}
	holder := bpmn.Markup(e.Tag("extensionElements"), indented(xml))
	if notes := e.All("documentation"); len(notes) > 0 {
		notes[len(notes)-1].Follow(holder)
		return
	}
	e.Prepend(holder)
}

func indented(xml string) string { return strings.ReplaceAll("\n"+xml, "\n", "\n  ") + "\n" }

// flows are those of a process or a sub-process, by the ids of the nodes that they touch.
type flows struct {
	entering, leaving map[string][]*bpmn.Element
	starts            map[string]bool // of the process
}

// flowsOf indexes the flows directly inside an element.
func flowsOf(scope *bpmn.Element) flows {
	f := flows{map[string][]*bpmn.Element{}, map[string][]*bpmn.Element{}, map[string]bool{}}
	for _, e := range scope.Children {
		switch {
		case e.Is("sequenceFlow"):
			from, to := e.Ref("sourceRef"), e.Ref("targetRef")
			f.leaving[from], f.entering[to] = append(f.leaving[from], e), append(f.entering[to], e)
		case e.Is("startEvent") && scope.Is("process"):
			f.starts[e.Attr("", "id")] = true
		}
	}
	return f
}

// followsStart reports whether a flow leads straight to a node from a start of the process.
func (f flows) followsStart(id string) bool {
	return slices.ContainsFunc(f.entering[id], func(e *bpmn.Element) bool { return f.starts[e.Ref("sourceRef")] })
}

// after finds the nodes to which a path leads from any of some.
func (f flows) after(ids []string) map[string]bool {
	found := map[string]bool{}
	for ; len(ids) > 0; ids = ids[1:] {
		for _, e := range f.leaving[ids[0]] {
			if to := e.Ref("targetRef"); !found[to] {
				found[to], ids = true, append(ids, to)
			}
		}
	}
	return found
}
