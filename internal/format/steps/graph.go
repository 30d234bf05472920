package steps

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/layout"
	"github.com/assent-bpm/assent/internal/model"
)

const (
	mostEdges = 2 * MostSteps
	farthest  = 10_000_000 // of a position from the origin
)

// MatchesGraph reports whether a document is meant as a graph: the same steps as nodes, joined by edges.
func MatchesGraph(doc *document.Node) bool {
	return doc.Get("nodes") != nil && (doc.Get("edges") != nil || doc.Get("process") != nil)
}

// CompileGraph is [Compile] for a graph.
func CompileGraph(name string, doc *document.Node) (Compiled, error) {
	c := newCompiler()
	p := c.begin(doc, "nodes", "edges", "ui")
	nodes, edges := p.list("nodes"), p.list("edges")
	if len(nodes) > MostSteps || len(edges) > mostEdges {
		return Compiled{}, document.Refusal(name, flow.ErrLimit.Refuse(
			"the process has more than %d nodes or %d edges; split it into processes that call each other", MostSteps, mostEdges))
	}
	g := graph{compiler: c, named: map[string]*vertex{}}
	for _, node := range nodes {
		g.add(node)
	}
	for _, edge := range edges {
		g.join(edge)
	}
	for _, v := range g.vertices {
		v.write()
	}
	warnings := g.position()
	compiled, err := c.finish(name)
	compiled.Problems = append(compiled.Problems, warnings...)
	return compiled, err
}

type graph struct {
	*compiler
	vertices []*vertex
	named    map[string]*vertex // by the id that the file gives
}

// vertex is a node, with the edges that leave it.
type vertex struct {
	part
	id, kind string
	edges    []edge
}

type edge struct {
	part
	link
	to string
}

func (p part) list(key string) []*document.Node {
	list := cmp.Or(p.doc.Get(key), &document.Node{})
	if list.Items == nil {
		p.fault(key, "it needs %s, as a list", key)
	}
	return list.Items
}

func (g *graph) add(doc *document.Node) {
	v := &vertex{part: part{compiler: g.compiler, doc: doc, place: model.Place{Kind: "node"}}}
	if doc.Fields == nil {
		v.check(doc.Errorf("it must be a mapping with an id and a type"))
		return
	}
	v.id = v.identify("id")
	v.allow("id", "type", "name", "description", "position", "settings", "ui")
	v.kind = v.needed("type")
	g.vertices = append(g.vertices, v)
	if id := v.text("id"); g.named[id] == nil {
		g.named[id] = v
	}
}

func (g *graph) join(doc *document.Node) {
	e := edge{part: part{compiler: g.compiler, doc: doc, place: model.Place{Kind: "edge"}}}
	if doc.Fields == nil {
		e.check(doc.Errorf("it must be a mapping with a source and a target"))
		return
	}
	e.place.ID = fmt.Sprintf("%.80s->%.80s", e.text("source"), e.text("target"))
	if id := e.text("id"); givenID.MatchString(id) && drawableID.MatchString(id) && g.lines[id] == 0 {
		e.id = e.identify("id")
	} else { // front ends make up ids of any spelling, and nothing refers to them
		e.place.ID = cmp.Or(fmt.Sprintf("%.*s", flow.MaxNameLength, id), e.place.ID)
		e.id = g.madeUp("edge", e.place)
	}
	e.allow("id", "source", "target", "name", "condition", "ui")
	from, to := g.end(e, "source"), g.end(e, "target")
	if from == nil || to == nil {
		return
	}
	e.from, e.to, e.link.name, e.link.line = from.id, to.id, e.text("name"), e.part.line("condition")
	if text := e.text("condition"); text != "" {
		// Without braces it cannot break out of these, and the reader of BPMN will judge it.
		if e.condition, e.link.name = "${"+text+"}", cmp.Or(e.link.name, label(text)); strings.ContainsAny(text, "{}") {
			e.condition = e.expression("condition")
		}
		if slices.Contains([]string{"start", "wait", "parallel"}, from.kind) {
			e.fault("condition", "an edge from a %s node cannot have a condition; lead it from a choose or include node", from.kind)
		}
	}
	from.edges = append(from.edges, e)
}

func (g *graph) end(e edge, key string) *vertex {
	id := e.text(key)
	switch {
	case id == "":
		e.fault(key, "it needs %s, the id of a node", key)
		return nil
	case g.named[id] == nil:
		e.fault(key, "its %s %.80q is not the id of a node", key, id)
	}
	return g.named[id]
}

// fallback returns the id of the default edge: the one without a condition, where there is a choice.
func (v *vertex) fallback() string {
	chooses := (v.kind == "choose" || v.kind == "include") && len(v.edges) > 1
	if !chooses && !slices.ContainsFunc(v.edges, func(e edge) bool { return e.condition != "" }) {
		return ""
	}
	var fallback link
	for _, e := range v.edges {
		switch {
		case e.condition != "":
		case fallback.id != "":
			e.check(e.doc.Errorf("it has no condition, and the edge on line %d is already the default of %s", fallback.line, v.place))
		default:
			fallback = e.link
		}
	}
	return fallback.id
}

// step returns a node's settings beside its name, as a steps file has them.
func (v *vertex) step(settings []document.Field) part {
	for _, field := range settings {
		if field.Key == "name" || field.Key == "description" || field.Key == v.kind {
			v.check((&document.Node{Line: field.Line}).Errorf("%s is not one of its settings; the id, name and description stand beside them", field.Key))
		}
	}
	fields := slices.Concat(v.only([]string{"name", "description"}), settings)
	return part{compiler: v.compiler, doc: &document.Node{Line: v.doc.Line, Fields: fields}, place: v.place}
}

func (v *vertex) write() {
	if v.out.full() {
		return
	}
	v.defaults[v.id] = v.fallback()
	switch settings := v.mapping("settings"); {
	case v.kind == "?": // it has its fault
		v.step(nil).open("task", v.id)
		v.out.close()
	case v.kind == "start" || v.kind == "end" || gateways[v.kind] != "":
		v.step(settings).junction(v.kind, v.id)
	case slices.Contains(kinds, v.kind) && !v.setsRows():
		v.step(settings).activity(v.kind, v.id)
	default:
		v.step(v.only([]string{"type", "settings"})).activity("run", v.id)
	}
	for _, e := range v.edges {
		v.connect(e.link, e.to, e.doc.Line)
	}
}

// setsRows tells the node type set, whose variables are the rows of a table, from the step of that name.
func (v *vertex) setsRows() bool {
	variables := cmp.Or(v.doc.Get("settings"), v.doc).Get("variables")
	return v.kind == "set" && variables != nil && variables.Items != nil
}

// junction writes a node that is no step of a steps file.
func (p part) junction(kind, id string) {
	defer p.out.close()
	if kind != "end" {
		p.allow("name", "description")
		p.openNamed(cmp.Or(gateways[kind], "startEvent"), id, p.text("name"))
		return
	}
	p.allow("name", "description", "outcome", "terminate")
	p.openNamed("endEvent", id, p.text("name"), "assent:outcome", p.name("outcome"))
	var terminate bool
	if value := p.doc.Get("terminate"); value != nil && p.check(value.DecodeAs("terminate", &terminate)) && terminate {
		p.out.empty(value.Line, "terminateEventDefinition")
	}
}

// position keeps the nodes where they are, if each has a place and they do not all share one.
func (g *graph) position() (warnings flow.Problems) {
	centres, taken := map[string]layout.Point{}, map[layout.Point]bool{}
	var lacking *vertex
	for _, v := range g.vertices {
		if at := v.only([]string{"position"}); len(at) == 0 {
			lacking = cmp.Or(lacking, v)
		} else {
			centres[v.id] = v.point(at[0].Value)
			taken[centres[v.id]] = true
		}
	}
	switch {
	case len(taken) < 2:
	case lacking != nil:
		lacking.place.Line = lacking.doc.Line
		return flow.Problems{lacking.place.Warning("it has no position, so the whole diagram is laid out afresh")}
	default:
		g.centres = centres
	}
	return nil
}

func (p part) point(position *document.Node) layout.Point {
	coordinate := func(key string) int {
		number, err := strconv.ParseFloat(fmt.Sprint(cmp.Or(position.Get(key), position).Scalar), 64)
		if err != nil || math.IsNaN(number) || math.Abs(number) > farthest || position.Fields == nil {
			p.check(position.Errorf(`its position needs %s, a number within %d of 0, as in {"x": 100, "y": 200}`, key, farthest))
			return 0
		}
		return int(math.Round(number))
	}
	return layout.Point{X: coordinate("x"), Y: coordinate("y")}
}
