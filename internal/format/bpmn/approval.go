package bpmn

import (
	"errors"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

// readSettings hands the assent:settings of a node or a process to their reader.
func (g *graph) readSettings(c cursor, n *model.Node) {
	found := c.ownExtensions("settings")
	if len(found) == 0 {
		return
	}
	if len(found) > 1 {
		c.in(found[1]).fault("it has its settings twice; join them")
	}
	e := found[0]
	lineOf := func(line int) int { return c.file.origin.line(e.verbatim.line + line - 1) }
	documents, err := document.ParseAt([]byte(dedent(e.verbatim.text)), lineOf)
	switch at := c.in(e); {
	case len(e.children) > 0:
		at.fault("its settings hold an XML element; write them as YAML or JSON, with &lt; for <")
	case err != nil:
		message := err.Error()
		if fault, ok := errors.AsType[*document.Error](err); ok {
			at.place.Line, message = fault.Line, fault.Message
		}
		at.fault("its settings cannot be read: %s", message)
	case len(documents) != 1:
		at.fault("its settings must be one YAML or JSON mapping")
	default:
		g.settings.Read(n, documents[0])
	}
}

// dedent removes the margin of the first line from each. It may be tabs, with which YAML does not indent.
func dedent(text string) string {
	lines := strings.Split(text, "\n")
	margin := ""
	for _, line := range lines {
		if content := strings.TrimLeft(line, " \t"); content != "" {
			margin = line[:len(line)-len(content)]
			break
		}
	}
	for i, line := range lines {
		if lines[i] = strings.TrimPrefix(line, margin); strings.TrimSpace(line) == "" {
			lines[i] = ""
		}
	}
	return strings.Join(lines, "\n")
}

func (c cursor) outcome(end *model.Node) flow.Outcome {
	outcome := flow.Outcome(c.own("outcome"))
	switch outcome {
	case "":
	case flow.Approved, flow.Rejected, flow.Completed, flow.Cancelled, flow.Terminated:
		if end.Parent.Kind != model.ProcessRoot && (end.Event == nil || !end.Event.TerminateAll) {
			c.as("outcomeInside").fault("it ends only a sub-process, so it cannot declare the outcome; move that to an end event of the process")
		}
	default:
		c.fault("the outcome %.40q must be approved, rejected, completed, cancelled or terminated", outcome)
	}
	return outcome
}
