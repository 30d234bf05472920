// Package settings reads the approval settings of a process and its nodes.
// A steps file and an assent:settings element have the same keys, and both are read here.
package settings

import (
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

// Reader reads the settings of one process, and reports what is wrong with them.
type Reader struct {
	process     *model.Process
	report      func(flow.Problem)
	statesFinal map[*model.Node]bool
	mentions    []mention
	title       []mention
	returns     []site // of each returnTo
}

// site is a line of a node's settings.
type site struct {
	node *model.Node
	line int
}

func (s site) place() model.Place {
	place := s.node.Place()
	place.Line = s.line
	return place
}

// NewReader returns a reader for a process that is being built.
func NewReader(p *model.Process, report func(flow.Problem)) *Reader {
	return &Reader{process: p, report: report, statesFinal: map[*model.Node]bool{}}
}

var keys = map[model.Kind]string{
	model.ProcessRoot:  "title number managers starters programOnly repeatApprover withdraw reopen form formKey summary webhook nodeTypes",
	model.PlainTask:    "set",
	model.ServiceTask:  "type settings final",
	model.CallActivity: "final",
}

var stepKeys = map[flow.StepKind]string{
	flow.ApproveStep: "by vote ifApplicant ifNobody ifRejected timeout fields actions require final",
	flow.HandleStep:  "by vote ifNobody timeout fields actions require final",
	flow.CopyStep:    "by fields",
}

// Keys lists the settings of a kind of node other than a user task.
func Keys(kind model.Kind) []string { return strings.Fields(keys[kind]) }

// StepKeys lists the settings of a kind of step, beside kind itself.
func StepKeys(kind flow.StepKind) []string { return strings.Fields(stepKeys[kind]) }

// Read reads the settings of a node, or of the process from its root.
func (r *Reader) Read(n *model.Node, doc *document.Node) {
	s := section{Reader: r, node: n, doc: doc}
	switch {
	case doc.Fields == nil:
		s.check(doc.Errorf("its settings must be a mapping of keys to values"))
	case n.Kind == model.UserTask && len(doc.Fields) == 1 && doc.Get("final") != nil: // it stays a plain task
		s.read("final", s.final)
	case n.Kind == model.UserTask:
		s.step()
	case keys[n.Kind] == "":
		s.check(doc.Errorf("it takes no settings; a process, user task, task, service task or call activity does"))
	case n.Kind == model.ProcessRoot:
		s.allow(Keys(n.Kind))
		s.policy(&r.process.Policy)
		s.read("nodeTypes", s.declareTypes)
	case n.Kind == model.ServiceTask:
		s.allow(Keys(n.Kind))
		s.read("final", s.final)
		s.typed()
	case n.Kind == model.PlainTask:
		s.allow(Keys(n.Kind))
		s.read("set", s.assignments)
	default:
		s.allow(Keys(n.Kind))
		s.read("final", s.final)
	}
}

// section is the settings of one node.
type section struct {
	*Reader
	node *model.Node
	doc  *document.Node
}

func (s section) at(n *document.Node) site { return site{s.node, n.Line} }

func (s section) check(err error) {
	if fault, ok := errors.AsType[*document.Error](err); ok {
		s.report(site{s.node, fault.Line}.place().Fault("%s", fault.Message).Coded(fault.Code, fault.Params...))
	}
}

func (s section) allow(keys []string) {
	for _, err := range s.doc.UnknownKeys(keys...) {
		s.check(err)
	}
}

// codes has the code of a fault in each setting that a designer can get wrong.
var codes = map[string]string{
	"title": "badTitle", "number": "badNumber", "managers": "badManagers", "starters": "badStarters", "form": "badForm", "formKey": "twoForms", "webhook": "badWebhook",
	"by": "badPeople", "vote": "badVote", "ifNobody": "badFallback", "ifRejected": "returnGone", "timeout": "badTimeout", "actions": "cannotPass", "set": "badVariables",
}

// read reads one setting, if it has a value.
func (s section) read(key string, read func(*document.Node) error) {
	if value := s.doc.Get(key); value != nil && !value.IsNull() {
		s.check(document.Coded(read(value), codes[key]))
	}
}

func (s section) final(n *document.Node) error {
	s.statesFinal[s.node] = true
	return n.DecodeAs("final", &s.node.Final)
}

func (s section) assignments(n *document.Node) error {
	if n.Fields == nil {
		return n.Errorf("the variables to set must be a mapping of names to values")
	}
	for _, field := range n.Fields {
		if _, err := name("a variable's name", &document.Node{Line: field.Line, Scalar: field.Key}); err != nil {
			return err
		}
		value, err := template(field.Value, 0)
		s.check(document.Coded(err, "badExpression"))
		s.node.Set = append(s.node.Set, model.Assignment{Name: field.Key, Value: value})
	}
	return nil
}

// template returns a value in which each text with ${...} has become an expression.
func template(n *document.Node, depth int) (_ any, err error) {
	switch text, _ := n.Scalar.(string); {
	case depth > flow.MaxNesting:
		return nil, n.Errorf("the value is nested more than %d deep", flow.MaxNesting)
	case n.Items != nil:
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			if list[i], err = template(item, depth+1); err != nil {
				return nil, err
			}
		}
		return list, nil
	case n.Fields != nil:
		object := make(map[string]any, len(n.Fields))
		for _, field := range n.Fields {
			if object[field.Key], err = template(field.Value, depth+1); err != nil {
				return nil, err
			}
		}
		return object, nil
	case expr.IsTemplate(text):
		return compile("the value", n, expr.Compile)
	}
	return n.Normal()
}

func compile(what string, n *document.Node, compiler func(string) (*expr.Expression, error)) (*expr.Expression, error) {
	var text string
	if err := n.DecodeAs(what, &text); err != nil {
		return nil, err
	}
	compiled, err := compiler(text)
	if err != nil {
		return nil, n.Errorf("%s %.120q %v", what, text, err)
	}
	return compiled, nil
}

// name reads an id, or the name of a variable.
func name(what string, n *document.Node) (text string, err error) {
	switch err = n.DecodeAs(what, &text); {
	case err != nil:
	case strings.TrimSpace(text) == "" || utf8.RuneCountInString(text) > flow.MaxNameLength:
		err = n.Errorf("%s must have 1 to %d characters", what, flow.MaxNameLength)
	case expr.IsTemplate(text):
		err = n.Errorf("%s is a name, and %q would not be evaluated", what, text)
	}
	return text, err
}

func oneOf[T ~string](what string, n *document.Node, values ...T) (T, error) {
	text, _ := n.Scalar.(string)
	if slices.Contains(values, T(text)) {
		return T(text), nil
	}
	words := make([]string, len(values))
	for i, value := range values {
		words[i] = string(value)
	}
	return "", n.Errorf("%s must be one of: %s", what, strings.Join(words, ", "))
}

func count(what string, n *document.Node, most int) (number int, err error) {
	if n.Decode(&number) != nil || number < 1 || number > most {
		err = n.Errorf("%s must be a whole number from 1 to %d", what, most)
	}
	return number, err
}

// each reads the items of a list. One item may stand alone, without the list.
func each[T any](n *document.Node, read func(*document.Node) (T, error)) ([]T, error) {
	items := n.Items
	if items == nil {
		items = []*document.Node{n}
	}
	list := make([]T, len(items))
	for i, item := range items {
		var err error
		if list[i], err = read(item); err != nil {
			return nil, err
		}
	}
	return list, nil
}
