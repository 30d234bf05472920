// Package format reads a model file of any supported format. Each becomes BPMN, which is what is stored and drawn.
package format

import (
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/format/jeeflow"
	"github.com/assent-bpm/assent/internal/format/steps"
	"github.com/assent-bpm/assent/internal/format/yudao"
	"github.com/assent-bpm/assent/internal/model"
)

// The kinds of file that a designer opens.
const (
	Steps = "steps"
	BPMN  = "bpmn"
	Graph = "graph"
)

// notations are the formats in JSON or YAML. The first that matches reads a file.
var notations = []notation{
	{kind: Steps, words: []string{"process", "steps"}, matches: steps.Matches, compile: steps.Compile},
	{kind: BPMN, words: []string{"nodes", "sourceNodeId"}, matches: jeeflow.Matches, translate: jeeflow.Translate, compile: steps.CompileGraph},
	{kind: Graph, words: []string{"nodes", "edges"}, matches: steps.MatchesGraph, compile: steps.CompileGraph},
}

// dialects are the formats that are known by their text, and become a steps design or BPMN as each file allows.
var dialects = []dialect{
	{matches: yudao.MatchesJSON, translate: yudao.FromJSON},
	{matches: yudao.MatchesBPMN, translate: yudao.FromBPMN},
}

type notation struct {
	kind    string   // in which a designer opens it
	words   []string // that all its files have, by which one with a slip in its syntax is still known
	matches func(*document.Node) bool
	// translate turns a foreign format into what compile reads, with the lines of the file, and reports what it changed.
	translate func(*document.Node) (*document.Node, flow.Problems)
	compile   func(name string, doc *document.Node) (steps.Compiled, error)
}

type dialect struct {
	// matches must be false of the BPMN that translate leads to, since that is stored and read again.
	matches   func(flow.Resource) bool
	translate func(flow.Resource) (foreign.Import, error)
}

// Model is a file that has been read.
type Model struct {
	BPMN      flow.Resource // the file itself, if it is BPMN and stands alone
	Processes []*model.Process
	Problems  flow.Problems // with the report of an import
}

// reading is all that is known of a file.
type reading struct {
	Model
	kind      string
	design    *document.Node // in our own notation, unless the file is XML
	misshapen bool           // its BPMN lacks something that the design says
}

// Read reads a model that needs no catalogue of node types. It fails only if the file is unreadable.
func Read(file flow.Resource) (Model, error) { return ReadWith(file, nil) }

// ReadWith is [Read] with a catalogue.
func ReadWith(file flow.Resource, catalogue Catalogue) (Model, error) {
	r, err := read(file)
	if err == nil {
		err = r.bind(file, catalogue)
	}
	if r.misshapen {
		r.BPMN.Content, r.Processes = nil, nil
	}
	return r.Model, err
}

// Convert prints any readable model as BPMN with a diagram. A design is readable if it has the shape of one.
func Convert(file flow.Resource) ([]byte, error) { return ConvertWith(file, nil) }

// Drawing returns the diagram of a BPMN file, without its settings and expressions.
func Drawing(file flow.Resource) ([]byte, error) { return bpmn.Drawing(file.Name, file.Content) }

// ConvertWith is [Convert] to BPMN that carries the types which it uses of a catalogue.
func ConvertWith(file flow.Resource, catalogue Catalogue) ([]byte, error) {
	r, err := read(file)
	if err == nil {
		err = r.bind(file, catalogue)
	}
	if err != nil {
		return nil, err
	}
	// What an import had to leave out is not in the BPMN, which might then run wrongly.
	r.misshapen = r.misshapen || slices.ContainsFunc(r.Problems, func(p flow.Problem) bool { return p.Imported && !p.Warning })
	return r.drawn()
}

// Editable returns a file as a designer opens it, with its problems, which do not stand in the way:
// [Steps] or [Graph] as JSON, or [BPMN] in UTF-8 with a diagram. Its problems have the lines of the file that was given.
func Editable(file flow.Resource) (kind string, content []byte, problems flow.Problems, err error) {
	r, err := read(file)
	if err != nil {
		return "", nil, nil, err
	}
	if r.kind == BPMN {
		content, err = r.drawn()
		return BPMN, content, r.Problems, err
	}
	for _, line := range r.design.JSON() {
		if content = append(append(content, line...), '\n'); len(content) > flow.MaxModelBytes {
			return "", nil, nil, document.Refusal(file.Name, flow.ErrLimit.Refuse("as JSON it would be larger than %d MB", flow.MaxModelBytes>>20))
		}
	}
	return r.kind, content, r.Problems, nil
}

func (r reading) drawn() ([]byte, error) {
	switch {
	case r.misshapen:
		return nil, &flow.Error{Kind: flow.ErrInvalid, Message: r.Problems.String(), Problems: r.Problems}
	case r.design != nil:
		return r.BPMN.Content, nil
	}
	return bpmn.Convert(r.BPMN.Name, r.BPMN.Content)
}

func read(file flow.Resource) (reading, error) {
	for _, d := range dialects {
		if d.matches(file) {
			return readDialect(file, d)
		}
	}
	if isXML(file) {
		processes, problems, err := bpmn.Read(file.Name, file.Content)
		return reading{Model: Model{file, processes, problems}, kind: BPMN}, err
	}
	n, doc, err := recognise(file)
	if err != nil {
		return reading{}, document.Refusal(file.Name, err)
	}
	var report flow.Problems
	if n.translate != nil {
		doc, report = n.translate(doc)
	}
	compiled, err := n.compile(file.Name, doc)
	m := Model{flow.Resource{Name: file.Name + ".bpmn", Content: compiled.BPMN}, compiled.Processes, merge(file.Name, report, compiled.Problems)}
	return reading{m, n.kind, doc, compiled.Misshapen || report.Fatal()}, err
}

func readDialect(file flow.Resource, d dialect) (r reading, err error) {
	imported, err := d.translate(file)
	if err != nil {
		return r, err
	}
	r.kind, r.design, r.BPMN = BPMN, imported.Design, flow.Resource{Name: file.Name + ".bpmn", Content: imported.BPMN}
	if r.design == nil {
		r.Processes, r.Problems, err = bpmn.ReadCompiled(file.Name, imported.BPMN, imported.Origin)
	} else {
		var compiled steps.Compiled
		compiled, err = steps.Compile(file.Name, r.design)
		r.kind, r.BPMN.Content, r.Processes, r.Problems, r.misshapen = Steps, compiled.BPMN, compiled.Processes, compiled.Problems, compiled.Misshapen
	}
	r.Problems = merge(file.Name, imported.Report, r.Problems)
	return r, err
}

// merge puts the report of an import among the problems of its result.
func merge(file string, report, problems flow.Problems) flow.Problems {
	all := slices.Concat(report, problems)
	for i := range all {
		all[i].File, all[i].Imported = file, i < len(report)
	}
	slices.SortStableFunc(all, func(a, b flow.Problem) int { return cmp.Compare(a.Line, b.Line) })
	return all
}
