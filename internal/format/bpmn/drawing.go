package bpmn

import (
	"bytes"
	"slices"
)

// drawnSpaces are the namespaces whose elements a drawing keeps, with the prefixes that it gives them.
var drawnSpaces = map[string]string{
	bpmnSpace: "", diagramSpace: "bpmndi:", "http://www.omg.org/spec/DD/20100524/DC": "dc:", "http://www.omg.org/spec/DD/20100524/DI": "di:",
}

var (
	// undrawn are the elements of BPMN that show nothing, and hold settings.
	undrawn = []string{"extensionElements", "documentation", "import", "humanPerformer", "potentialOwner"}
	// drawnTexts are the elements whose text is a note on the diagram, or the id of a shape.
	drawnTexts = []string{"text", "incoming", "outgoing", "sourceRef", "targetRef", "flowNodeRef", "eventDefinitionRef"}
)

// Drawing returns what a diagram shows of a file: its shapes, ids and names. It copies only those, since
// a setting, an expression or a comment may hold a secret, such as the token of an HTTP task.
func Drawing(name string, data []byte) ([]byte, error) {
	doc, err := parse(name, data)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	writeDrawing(&out, doc.root, ` xmlns="`+bpmnSpace+`" xmlns:assent="`+assentSpace+`"`+diagramPrefixes)
	return Convert(name, out.Bytes())
}

func writeDrawing(out *bytes.Buffer, e *element, declarations string) {
	prefix, drawn := drawnSpaces[e.space]
	if !drawn || slices.Contains(undrawn, e.local) {
		return
	}
	out.WriteString("<" + prefix + e.local + declarations)
	for _, a := range e.attributes {
		if a.space == "" {
			out.WriteString(" " + a.local + `="` + escape(a.value) + `"`)
		}
	}
	if id := e.own("id"); id != "" {
		out.WriteString(` assent:id="` + escape(id) + `"`)
	}
	shown := slices.Contains(drawnTexts, e.local)
	if len(e.children) == 0 && !shown {
		out.WriteString("/>")
		return
	}
	if out.WriteString(">"); shown {
		out.WriteString(escape(e.text))
	}
	for _, child := range e.children {
		writeDrawing(out, child, "")
	}
	out.WriteString("</" + prefix + e.local + ">")
}
