// Package steps compiles steps to BPMN, from a list or from a graph.
//
// It judges only the shape of a file. The approval settings are passed on as they are, for the reader of BPMN
// to judge, and each line of the output remembers the line that it came from.
package steps

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/layout"
	"github.com/assent-bpm/assent/internal/format/settings"
	"github.com/assent-bpm/assent/internal/model"
)

// MostSteps bounds the steps and arms of a process.
const MostSteps = 5000

const mostProblems = 100

// Matches reports whether a document is meant as a steps file.
func Matches(doc *document.Node) bool { return doc.Get("process") != nil && doc.Get("steps") != nil }

// Compiled is a design as BPMN with a diagram, with its problems at its own lines.
type Compiled struct {
	BPMN      []byte
	Processes []*model.Process
	Problems  flow.Problems
	Origin    bpmn.Origin
	Misshapen bool // the BPMN has stand-ins for what could not be read, and must not be kept
}

// Compile compiles a steps design. The error, a *flow.Error, is for one that is too large.
func Compile(name string, doc *document.Node) (Compiled, error) {
	c := newCompiler()
	c.begin(doc, "steps").process()
	return c.finish(name)
}

func (c *compiler) finish(name string) (out Compiled, err error) {
	c.out.close() // the process
	c.out.close() // the definitions
	if out.BPMN = c.out.text.Bytes(); !c.out.full() {
		out.BPMN, err = bpmn.ConvertPlaced(name, out.BPMN, c.centres)
	}
	if len(out.BPMN) > flow.MaxModelBytes || errors.Is(err, flow.ErrLimit) {
		return Compiled{}, document.Refusal(name, flow.ErrLimit.Refuse("as BPMN it would be too large; split it into processes that call each other"))
	}
	if out.Origin = (bpmn.Origin{Lines: c.out.origins, Places: c.places}); err == nil {
		out.Processes, out.Problems, err = bpmn.ReadCompiled(name, out.BPMN, out.Origin)
	}
	out.Problems, out.Misshapen = append(out.Problems, c.problems...), c.problems != nil
	return out, err
}

type compiler struct {
	out      writer
	lines    map[string]int         // of each id that the file gives
	counts   map[string]int         // of the ids made up from each stem
	places   map[string]model.Place // what the file calls each element, by its XML id
	size     int                    // steps and arms so far
	problems flow.Problems

	// Only a graph has these, by XML id.
	defaults map[string]string // the flow that a node takes when no other is true
	centres  map[string]layout.Point
}

func newCompiler() *compiler {
	return &compiler{lines: map[string]int{}, counts: map[string]int{}, places: map[string]model.Place{}, defaults: map[string]string{}}
}

// part is the process, a step or an arm, or else a node or an edge.
type part struct {
	*compiler
	doc   *document.Node
	place model.Place
}

func (p part) check(err error) bool {
	if fault, ok := errors.AsType[*document.Error](err); ok && len(p.problems) < mostProblems {
		p.place.Line = fault.Line
		p.problems = append(p.problems, p.place.Fault("%s", fault.Message).Coded(fault.Code, fault.Params...))
	}
	return err == nil
}

func (p part) allow(keys ...string) {
	for _, err := range p.doc.UnknownKeys(keys...) {
		p.check(err)
	}
}

// line is where a key is, or else the part.
func (p part) line(key string) int { return cmp.Or(p.doc.Get(key), p.doc).Line }

func (p part) fault(key, format string, args ...any) {
	p.check(cmp.Or(p.doc.Get(key), p.doc).Errorf(format, args...))
}

// slip is fault for what a designer can cause, which has a code.
func (p part) slip(code, key, format string, args ...any) {
	p.check(document.Coded(cmp.Or(p.doc.Get(key), p.doc).Errorf(format, args...), code))
}

func (p part) text(key string) (text string) {
	if value := p.doc.Get(key); value != nil && p.check(value.DecodeAs(key, &text)) && len(text) > flow.MaxTextBytes {
		p.slip("tooLong", key, "%s is longer than %d KB", key, flow.MaxTextBytes>>10)
		return "?"
	}
	return strings.TrimSpace(text)
}

// begin opens the process, which may have these keys for its content.
func (c *compiler) begin(doc *document.Node, content ...string) part {
	p := part{c, doc, model.Place{Kind: "process"}}
	keys := settings.Keys(model.ProcessRoot)
	id := p.identify("process")
	p.allow(slices.Concat([]string{"process", "name", "description", "category"}, content, keys)...)

	c.out.line(doc.Line, `<?xml version="1.0" encoding="UTF-8"?>`)
	c.out.open(doc.Line, "definitions", "xmlns", bpmn.Namespace, "xmlns:xsi", "http://www.w3.org/2001/XMLSchema-instance",
		"xmlns:flowable", bpmn.FlowableNamespace, "xmlns:assent", bpmn.AssentNamespace,
		"targetNamespace", cmp.Or(p.text("category"), bpmn.AssentNamespace))
	p.open("process", id, "isExecutable", "true", "assent:approval", "true")
	p.extensions(p.only(keys), nil)
	return p
}

// process writes the steps between a start and an end.
func (p part) process() {
	start := p.madeUp("start", p.place)
	p.out.empty(p.doc.Line, "startEvent", "id", start)
	last := p.sequence(link{from: start}, 0)
	end := p.madeUp("end", p.place)
	p.connect(last, end, p.doc.Line)
	p.out.empty(p.doc.Line, "endEvent", "id", end)
}

// open begins the element of a step or of the process.
func (p part) open(tag, id string, attributes ...string) {
	p.openNamed(tag, id, cmp.Or(p.text("name"), p.place.ID), attributes...)
}

func (p part) openNamed(tag, id, name string, attributes ...string) {
	p.out.open(p.doc.Line, tag, append([]string{"id", id, "assent:id", p.givenID(id), "name", name, "default", p.defaults[id]}, attributes...)...)
	if description := p.text("description"); description != "" {
		p.out.element(p.line("description"), "documentation", description)
	}
}

// only returns those of the keys that the part has, in this order, so that the same settings give the same bytes.
func (p part) only(keys []string) (fields []document.Field) {
	for _, key := range keys {
		if value := p.doc.Get(key); value != nil && !value.IsNull() {
			fields = append(fields, document.Field{Key: key, Line: value.Line, Value: value})
		}
	}
	return fields
}

// extensions writes approval settings, and the fields of a service.
func (p part) extensions(settings, fields []document.Field) {
	if len(settings)+len(fields) == 0 {
		return
	}
	p.out.open(p.doc.Line, "extensionElements")
	if len(settings) > 0 {
		p.out.open(p.doc.Line, "assent:settings")
		for origin, line := range (&document.Node{Line: p.doc.Line, Fields: settings}).JSON() {
			if p.out.line(origin, bpmn.EscapeLine(line)); p.out.full() {
				break
			}
		}
		p.out.close()
	}
	for _, field := range fields {
		p.field(field)
	}
	p.out.close()
}
