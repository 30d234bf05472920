// Package bpmn reads BPMN 2.0 files with the settings of Flowable, Activiti and Camunda 7.
//
// Each family of elements has its reader. Whatever none of them asks for is judged in unread.go,
// so nothing that a model says is dropped in silence.
package bpmn

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// Read returns the executable processes of a file and all its problems, by line.
// If any problem is fatal, the processes are incomplete and must not be run.
// The error, a *flow.Error, is for a file that cannot be read as BPMN at all.
func Read(name string, data []byte) (processes []*model.Process, problems flow.Problems, err error) {
	return ReadCompiled(name, data, Origin{})
}

// ReadCompiled is [Read] with the lines and names of the file that the BPMN was made from.
func ReadCompiled(name string, data []byte, origin Origin) (processes []*model.Process, problems flow.Problems, err error) {
	doc, err := parse(name, data)
	if err != nil {
		return nil, nil, err
	}
	origin.move(doc.root)
	f := &file{name: name, origin: origin, ids: identify(doc.root), problems: doc.garbled}
	f.declare(doc.root)
	for _, e := range doc.root.all("process") {
		if at := f.at(e); at.flag("isExecutable", e.attr("isExecutable"), true) {
			processes = append(processes, at.process())
		}
	}
	if len(processes) == 0 {
		f.at(doc.root).as("notExecutable").fault(`the file has no executable process; set isExecutable="true" on the one to run`)
	}
	problems = f.report()
	written := origin.written()
	written.Reword(problems)
	for _, p := range processes {
		p.Written = written
	}
	return processes, problems, nil
}

// file is the state of one reading.
type file struct {
	name   string
	origin Origin
	ids    identities
	declarations
	problems flow.Problems
	omitted  *flow.Problem // stands for the problems past flow.MaxProblems
}

func (f *file) add(p flow.Problem) {
	p.File = f.name
	if len(f.problems) < flow.MaxProblems {
		f.problems = append(f.problems, p)
		return
	}
	// The first fault among the rest is shown, so that warnings cannot hide why a file is refused.
	if f.omitted == nil || f.omitted.Warning && !p.Warning {
		p.Message += " (further problems are not listed)"
		f.omitted = &p
	}
}

func (f *file) report() flow.Problems {
	slices.SortStableFunc(f.problems, func(a, b flow.Problem) int { return cmp.Compare(a.Line, b.Line) })
	if f.omitted != nil {
		return append(f.problems, *f.omitted)
	}
	return f.problems
}

// cursor is an element being read, with the node, flow or declaration that answers for its problems.
type cursor struct {
	*element
	file    *file
	place   model.Place
	problem string // the code of its problems
}

func (f *file) at(e *element) cursor {
	kind := e.local
	if kind == "sequenceFlow" {
		kind = "flow"
	}
	id := f.ids.of(e)
	if isNode(e) || e.is("process") { // modelers take only ASCII for an XML id
		id = cmp.Or(e.own("id"), id)
	}
	return cursor{element: e, file: f, place: model.Place{Kind: kind, ID: id, Line: e.line}}
}

// in moves to a part of the same node or flow.
func (c cursor) in(part *element) cursor {
	c.element, c.place.Line = part, part.line
	return c
}

// as gives the problems that are found next a code, for those that a designer can cause.
func (c cursor) as(code string) cursor {
	c.problem = code
	return c
}

func (c cursor) fault(format string, args ...any) {
	c.file.add(c.place.Fault(format, args...).Coded(c.problem))
}

func (c cursor) warn(format string, args ...any) {
	c.file.add(c.place.Warning(format, args...).Coded(c.problem))
}

// flag reads a boolean. A misspelt one is a fault, as either guess could run wrongly.
func (c cursor) flag(what, text string, absent bool) bool {
	switch strings.ToLower(text) {
	case "":
		return absent
	case "true", "1":
		return true
	case "false", "0":
		return false
	}
	c.fault("%s is %.40q, and must be true or false", what, text)
	return absent
}

// enabled reads a setting that is off unless the file turns it on.
func (c cursor) enabled(locals ...string) bool {
	on := false
	for _, local := range locals {
		on = c.flag(local, c.setting(local), false) || on
	}
	return on
}

// limited checks the length of a name that will be stored. One that is too long is a fault, and is cut short.
func (c cursor) limited(what, name string) string {
	if utf8.RuneCountInString(name) <= flow.MaxNameLength || isTemplate(name) && len(name) <= flow.MaxTextBytes {
		return name
	}
	c.as("tooLong").fault("%s %.40q... is longer than %d characters", what, name, flow.MaxNameLength)
	return excerpt(name)
}

func (c cursor) variable(name string) string { return c.limited("the variable name", name) }

func (c cursor) documentation() string {
	var texts []string
	for _, e := range c.all("documentation") {
		if e.text != "" {
			texts = append(texts, e.text)
		}
		e.skip()
	}
	return strings.Join(texts, "\n")
}
