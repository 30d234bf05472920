package bpmn

import "github.com/assent-bpm/assent/internal/model"

// The namespaces that a compiler to BPMN must declare.
const (
	Namespace         = bpmnSpace
	FlowableNamespace = flowableSpace
	AssentNamespace   = assentSpace
)

// Origin ties BPMN that was compiled to the file that someone wrote. The zero value is for BPMN that is that file.
type Origin struct {
	Lines  []int                  // of that file, for each line of the BPMN
	Places map[string]model.Place // what that file calls each element, by its XML id
}

func (o Origin) line(compiled int) int {
	if len(o.Lines) == 0 {
		return compiled
	}
	return o.Lines[min(max(compiled, 1), len(o.Lines))-1]
}

// Then is the origin of BPMN that was made from this BPMN in turn.
func (o Origin) Then(next Origin) Origin {
	lines := make([]int, len(next.Lines))
	for i, line := range next.Lines {
		lines[i] = o.line(line)
	}
	return Origin{Lines: lines, Places: o.Places}
}

// move gives an element, and all below it, the lines of the written file.
func (o Origin) move(e *element) {
	e.line = o.line(e.line)
	for _, child := range e.children {
		o.move(child)
	}
}

// written indexes the places by the ids of the model, which are those given where the XML could not take them.
func (o Origin) written() model.Written {
	written := model.Written{}
	for id, place := range o.Places {
		if written[id] = place; place.ID != "" {
			written[place.ID] = place
		}
	}
	return written
}
