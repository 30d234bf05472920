package foreign

import (
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/format/bpmn"
)

// Extend adds extension elements, where the schema wants them.
func Extend(e *bpmn.Element, pieces ...string) {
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

// Settings wraps JSON as the element assent:settings.
func Settings(json string) string { return bpmn.Markup("assent:settings", indented(bpmn.Escape(json))) }

// Flows are those of a process or a sub-process, by the ids of the nodes that they touch.
type Flows struct {
	Entering, Leaving map[string][]*bpmn.Element
	starts            map[string]bool // of the process
}

// FlowsOf indexes the flows directly inside an element.
func FlowsOf(scope *bpmn.Element) Flows {
	f := Flows{map[string][]*bpmn.Element{}, map[string][]*bpmn.Element{}, map[string]bool{}}
	for _, e := range scope.Children {
		switch {
		case e.Is("sequenceFlow"):
			from, to := e.Ref("sourceRef"), e.Ref("targetRef")
			f.Leaving[from], f.Entering[to] = append(f.Leaving[from], e), append(f.Entering[to], e)
		case e.Is("startEvent") && scope.Is("process"):
			f.starts[e.Attr("", "id")] = true
		}
	}
	return f
}

// FollowsStart reports whether a flow leads straight to a node from a start of the process.
func (f Flows) FollowsStart(id string) bool {
	return slices.ContainsFunc(f.Entering[id], func(e *bpmn.Element) bool { return f.starts[e.Ref("sourceRef")] })
}

// PassApplication makes the task in which a product has its starter apply into one that passes by itself.
func (p Part) PassApplication(task *bpmn.Element) {
	p.Warn("", "importApplicant", "it becomes a task that passes by itself, since every approval begins with the step applicant")
	task.Rename("task")
}
