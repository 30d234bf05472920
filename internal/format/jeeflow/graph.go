package jeeflow

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

type node struct {
	element
	properties  element
	field       element // among its properties: field permissions, and some others
	given, kind string  // jeeflow's id and type
	entries     int     // edges that lead to it
	out         []*edge
	picks       []string // the fields in which the applicant names its people
	applies     bool     // it is the application
	first       bool     // no task lies between the application and it
}

type edge struct {
	element
	from, to *node
	written  graphEdge
}

type graphNode struct {
	ID       string    `json:"id"`
	Type     string    `json:"type"`
	Name     string    `json:"name,omitempty"`
	Position *point    `json:"position,omitempty"`
	Settings *settings `json:"settings,omitempty"`
}

type graphEdge struct {
	Source    string `json:"source"`
	Target    string `json:"target"`
	Name      string `json:"name,omitempty"`
	Condition string `json:"condition,omitempty"`
}

type point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

var unspellable = regexp.MustCompile(`[^\pL\pM\pN_.-]+`)

// spellable returns the nearest id that a graph takes.
func spellable(id string) string {
	return cmp.Or(strings.TrimLeft(unspellable.ReplaceAllString(clipped(id), "_"), "_.-"), "unnamed")
}

// clipped leaves room in an id for a number that tells it from others.
func clipped(id string) string { return fmt.Sprintf("%.*s", flow.MaxNameLength-10, id) }

func (t *translation) read(root element) {
	for _, doc := range root.Items("nodes") {
		n := &node{element: t.element(doc, "node", clipped(foreign.Scalar(doc.Get("id"))))}
		switch n.given = n.Text("id"); {
		case n.given == "":
			n.fault("jeeflowNoId", "it has no id")
		case t.named[n.given] != nil:
			n.fault("jeeflowIdTwice", "its id is already used on line %d; give each node its own", t.named[n.given].Place.Line)
		default:
			t.named[n.given], t.nodes = n, append(t.nodes, n)
		}
	}
	for i, n := range t.nodes {
		if id := spellable(n.given); id != n.given || id == t.key || id == model.ApplicantID {
			n.Place.ID = fmt.Sprintf("%s_%d", id, i+1)
			n.warn("jeeflowId", "its id was %.200q, which it cannot keep here", n.given)
		}
		n.kind, n.properties = strings.TrimPrefix(n.Text("type"), typePrefix), n.in("properties")
		n.field = n.properties.in("field")
	}
	for _, doc := range root.Items("edges") {
		e := &edge{element: t.element(doc, "edge", clipped(foreign.Scalar(doc.Get("id"))))}
		if e.from, e.to = t.end(e, "sourceNodeId"), t.end(e, "targetNodeId"); e.from != nil && e.to != nil {
			t.link(e)
		}
	}
}

func (t *translation) end(e *edge, key string) *node {
	id := e.Text(key)
	if t.named[id] == nil {
		e.fault("jeeflowEdge", "its %s %.80q is not the id of a node", key, id)
	}
	return t.named[id]
}

func (t *translation) link(e *edge) {
	e.from.out, t.edges = append(e.from.out, e), append(t.edges, e)
	e.to.entries++
	t.chooses = t.chooses || len(e.from.out) > 1 && e.from.kind == "decision"
	t.splits = t.splits || len(e.from.out) > 1 && e.from.kind != "decision"
}

func (t *translation) unlink(matches func(*edge) bool) {
	for _, e := range t.edges {
		if matches(e) {
			e.to.entries--
		}
	}
	t.edges = slices.DeleteFunc(t.edges, matches)
}

// foldApplication leads the start past a first task of the applicant, since submitting is that step here. It returns that task's form.
func (t *translation) foldApplication() (form string) {
	i := slices.IndexFunc(t.nodes, func(n *node) bool { return n.kind == "start" })
	if i < 0 {
		return ""
	}
	start := t.nodes[i]
	defer markFirst(start)
	if len(start.out) != 1 || start.out[0].to.kind != "task" {
		return ""
	}
	entry, task := start.out[0], start.out[0].to
	if !task.asksApplicant() {
		task.warn("jeeflowFirstTask", "it is not the applicant's, so its people are asked, where jeeflow's usual start would complete it")
		return ""
	}
	task.applies, start.out = true, nil
	t.unlink(func(e *edge) bool { return e == entry })
	for _, e := range task.out {
		t.link(&edge{element: e.element, from: start, to: e.to})
	}
	if task.entries > 0 {
		task.warn("jeeflowResubmit", "submitting takes its place at the start; where an edge leads back to it, the applicant gets it as a task")
		return task.properties.Text("form")
	}
	t.nodes = slices.DeleteFunc(t.nodes, func(n *node) bool { return n == task })
	t.unlink(func(e *edge) bool { return e.from == task })
	task.warn("jeeflowApplicant", "it became the step %q, which submitting passes", model.ApplicantID)
	t.reportApplication(task)
	return task.properties.Text("form")
}

func markFirst(n *node) {
	for _, e := range n.out {
		if !e.to.first {
			if e.to.first = true; e.to.kind != "task" {
				markFirst(e.to)
			}
		}
	}
}

func (t *translation) write() (nodes, edges []*document.Node) {
	positions := t.positions()
	for _, n := range t.nodes {
		kind, settings := t.node(n)
		nodes = append(nodes, written(n.Doc.Line, graphNode{n.Place.ID, kind, n.label(), positions[n], settings}))
	}
	for _, e := range t.edges {
		e.written.Source, e.written.Target, e.written.Name = e.from.Place.ID, e.to.Place.ID, e.label()
		edges = append(edges, written(e.Doc.Line, e.written))
	}
	return nodes, edges
}

// positions returns none if two nodes that an edge joins would touch, as our shapes are taller than jeeflow's.
func (t *translation) positions() map[*node]*point {
	const farthest, room = 1e6, 10
	positions := map[*node]*point{}
	for _, n := range t.nodes {
		x, errX := strconv.ParseFloat(foreign.Scalar(n.Get("x")), 64)
		y, errY := strconv.ParseFloat(foreign.Scalar(n.Get("y")), 64)
		if near := math.Abs(x)+math.Abs(y) < farthest; errX != nil || errY != nil || !near {
			return nil
		}
		positions[n] = &point{x, y}
	}
	half := func(n *node) point {
		if slices.Contains([]string{"start", "end", "decision", "fork", "join"}, n.kind) {
			return point{25, 25}
		}
		return point{50, 40}
	}
	for _, e := range t.edges {
		from, to, a, b := positions[e.from], positions[e.to], half(e.from), half(e.to)
		if e.from != e.to && math.Abs(from.X-to.X) < a.X+b.X+room && math.Abs(from.Y-to.Y) < a.Y+b.Y+room {
			return nil
		}
	}
	return positions
}
