package model

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/assent-bpm/assent/flow"
)

// Place says where in a file a node, a flow or a declaration is.
type Place struct {
	Kind string // as BPMN names the element, or "flow"
	ID   string
	Line int
}

// Place says where the node is.
func (n *Node) Place() Place { return Place{Kind: string(n.Kind), ID: n.ID, Line: n.Line} }

// Place says where the flow is.
func (f *Flow) Place() Place { return Place{Kind: "flow", ID: f.ID, Line: f.Line} }

var hyphens = strings.NewReplacer("sub process", "sub-process", "event based", "event-based", "ad hoc", "ad-hoc")

// String names the element for a message, as in: user task "approve".
func (p Place) String() string {
	var words strings.Builder
	for _, r := range fmt.Sprintf("%.60s", p.Kind) {
		if unicode.IsUpper(r) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
	}
	kind := hyphens.Replace(words.String())
	if p.ID == "" {
		return kind
	}
	return fmt.Sprintf("%s %.*q", kind, flow.MaxNameLength, p.ID)
}

// Fault returns a problem that prevents a deployment. The caller adds the file's name.
func (p Place) Fault(format string, args ...any) flow.Problem {
	return flow.Problem{Line: p.Line, Element: p.ID, Message: p.String() + ": " + fmt.Sprintf(format, args...)}
}

// Warning returns a problem that does not prevent a deployment.
func (p Place) Warning(format string, args ...any) flow.Problem {
	problem := p.Fault(format, args...)
	problem.Warning = true
	return problem
}

// Change returns a warning of what an import changed. The console's text for its code may mention the first and the
// second of the args.
func (p Place) Change(code, format string, args ...any) flow.Problem {
	return p.Warning(format, args...).Coded(code, numbered(args)...)
}

// Obstacle returns a fault for what an import cannot carry over. Its code is as that of a [Place.Change].
func (p Place) Obstacle(code, format string, args ...any) flow.Problem {
	return p.Fault(format, args...).Coded(code, numbered(args)...)
}

func numbered(args []any) (params []string) {
	for i, name := range []string{"first", "second"}[:min(len(args), 2)] {
		params = append(params, name, fmt.Sprintf("%.300s", fmt.Sprint(args[i])))
	}
	return params
}
