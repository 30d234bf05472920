// Package jeeflow translates jeeflow's flow JSON to a graph, and reports what it changed or could not carry over.
package jeeflow

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
)

// typePrefix begins the type of a node. jeeflow's Java port does without it.
const typePrefix = "snaker:"

// Matches reports whether a document is a flow of jeeflow.
func Matches(doc *document.Node) bool {
	doc = flowIn(doc)
	root := foreign.Part{Doc: doc}
	isTyped := func(node *document.Node) bool { return strings.HasPrefix(foreign.Scalar(node.Get("type")), typePrefix) }
	isLogicFlow := func(edge *document.Node) bool { return edge.Get("sourceNodeId") != nil }
	return doc.Get("process") == nil && (slices.ContainsFunc(root.Get("nodes").Items, isTyped) || slices.ContainsFunc(root.Get("edges").Items, isLogicFlow))
}

// flowIn finds the flow, which may still be inside an answer of jeeflow's API.
func flowIn(doc *document.Node) *document.Node {
	for _, key := range []string{"data", "jsonObject"} {
		if doc.Get("nodes") == nil {
			doc = cmp.Or(doc.Get(key), doc)
		}
	}
	return doc
}

// translation is the state of one import.
type translation struct {
	report   foreign.Report
	repeated int // bytes that the graph has many times and the flow only once
	key      string
	nodes    []*node
	named    map[string]*node // by jeeflow's id
	edges    []*edge
	fields   []string // of the form; nil if there is none
	// editable are the variables that approvers may change, unless their task says otherwise.
	editable []string
	// variables are those that a request can have, if a form closes them to others.
	variables map[string]bool
	splits    bool // some node starts several branches
	chooses   bool // some node takes one of several edges
	steerable bool // a variable that no form shows can replace an approver
}

// process is the head of a graph.
type process struct {
	Process     string `json:"process"`
	Name        string `json:"name,omitempty"`
	Category    string `json:"category,omitempty"`
	FormKey     string `json:"formKey,omitempty"`
	ProgramOnly bool   `json:"programOnly,omitempty"`
}

// Translate returns a flow as a graph, whose parts have the lines that they came from.
func Translate(doc *document.Node) (*document.Node, flow.Problems) {
	doc = flowIn(doc)
	t := &translation{named: map[string]*node{}}
	root := t.element(doc, "process", "")
	name := root.Text("name")
	if name == "" {
		root.fault("jeeflowNoName", "it needs name, which is the key that starts it")
	}
	t.key = spellable(name)
	if root.Place.ID = t.key; t.key != name && name != "" {
		root.warn("jeeflowKey", "its name %.200q cannot be a key here; start it by this one", name)
	}
	form := t.form(root)
	t.read(root)
	if t.editable = t.fields; t.fields == nil { // or what an applicant put there first would stand
		t.editable = t.assigningTaskFields()
	}
	head := process{Process: t.key, Name: root.Text("displayName"), Category: root.Text("type")}
	if applicationForm := t.foldApplication(); t.fields == nil {
		head.FormKey = cmp.Or(root.Text("instanceUrl"), applicationForm)
	}
	t.reportProcess(root)

	nodes, edges := t.write()
	if head.ProgramOnly = t.steerable; t.steerable {
		root.warn("jeeflowProgramOnly", "it has no form, and its variables can replace an approver, so only a program may start it; "+
			"to offer it to people, give it a form and remove programOnly")
	}
	graph := written(doc.Line, head)
	graph.Fields = append(graph.Fields, list("nodes", doc.Line, nodes), list("edges", doc.Line, edges))
	if form != nil {
		graph.Fields = append(graph.Fields, list("form", doc.Line, form))
	}
	return graph, t.report.Problems
}

func (t *translation) reportProcess(root element) {
	root.warn("jeeflowVariables", "the variables tf_nextNodeOperator, f_nextNodeOperator, tf_ccActors and f_ccActors have no effect here; "+
		"people are chosen where a step has chosenBy, and copies are sent by the copy action")
	root.interceptors()
	if root.enabled("selectUserOnInitiate") {
		root.warn("jeeflowSelectUser", "selectUserOnInitiate is not carried over, so a step that names its people keeps them; to let the applicant choose, give it by: {chosenBy: applicant}")
	}
	if table := root.Text("relTableName"); table != "" {
		root.warn("jeeflowTable", "nothing is written to the table %.80q; have a webhook or a listener store the result", table)
	}
	if root.Text("instanceNoClass") != "" {
		root.warn("jeeflowNumber", "instanceNoClass is not carried over; to number requests, give the process a number")
	}
	if root.Text("expireTime") != "" {
		root.warn("jeeflowProcessExpiry", "its expireTime is not carried over; give its steps timeouts")
	}
}

// repeats reports whether there is room to write out so many more bytes, so that a small file cannot make a huge graph.
func (t *translation) repeats(n *node, bytes int) bool {
	fitted := t.repeated <= flow.MaxModelBytes
	if t.repeated += bytes; fitted && t.repeated > flow.MaxModelBytes {
		n.fault("tooLarge", "written out, the flow would be larger than %d MB; split it", flow.MaxModelBytes>>20)
	}
	return t.repeated <= flow.MaxModelBytes
}

// written returns a value as part of a document, all at one line.
func written[T any](line int, value T) *document.Node {
	text, _ := json.Marshal(value) // the types of this package always can be
	documents, err := document.ParseAt(text, func(int) int { return line })
	if err != nil { // it is past a limit; a graph with an empty part is refused at this line
		return &document.Node{Line: line}
	}
	return documents[0]
}

func list(key string, line int, items []*document.Node) document.Field {
	return document.Field{Key: key, Line: line, Value: &document.Node{Line: line, Items: append([]*document.Node{}, items...)}}
}
