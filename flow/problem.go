package flow

import (
	"fmt"
	"slices"
	"strings"
)

// Problem is something wrong, or worth a look, in a model file.
type Problem struct {
	File    string `json:"file,omitempty"`
	Line    int    `json:"line,omitempty"`
	Element string `json:"element,omitempty" doc:"The id of the element."`
	Message string `json:"message" doc:"Names the element, and says what to do."`
	Warning bool   `json:"warning,omitempty" doc:"The file can be deployed all the same."`

	Imported bool `json:"imported,omitempty" doc:"It says what the import of another product's model changed, or could not carry over."`

	Code   string            `json:"code,omitempty" doc:"Tells the problem from others, for a translation. Those that a designer can cause have one."`
	Params map[string]string `json:"params,omitempty" doc:"The values that a translation may mention."`
	Path   []string          `json:"path,omitempty" doc:"The ids of the steps that lead from the start to the element, without it. Of a long path, the last 100."`
}

// Coded returns the problem with a code, and with its params as names and values in turn.
func (p Problem) Coded(code string, params ...string) Problem {
	p.Code, p.Params = code, nil
	for i := 0; i+1 < len(params); i += 2 {
		if p.Params == nil {
			p.Params = map[string]string{}
		}
		p.Params[params[i]] = params[i+1]
	}
	return p
}

// String gives the problem in the form of a compiler's message.
func (p Problem) String() string {
	place := p.File
	if p.Line > 0 {
		place = fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	if p.Warning {
		return place + ": warning: " + p.Message
	}
	return place + ": " + p.Message
}

// Problems are the findings of a check, in file order.
type Problems []Problem

// Fatal reports whether any of them prevents a deployment.
func (ps Problems) Fatal() bool {
	return slices.ContainsFunc(ps, func(p Problem) bool { return !p.Warning })
}

// String gives one problem a line.
func (ps Problems) String() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	return strings.Join(lines, "\n")
}
