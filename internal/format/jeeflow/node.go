package jeeflow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

// settings are those of any node of a graph.
type settings struct {
	By          []selector             `json:"by,omitempty"`
	Vote        vote                   `json:"vote,omitzero"`
	IfApplicant model.IfApplicant      `json:"ifApplicant,omitempty"`
	IfNobody    []selector             `json:"ifNobody,omitempty"`
	Timeout     []timeout              `json:"timeout,omitempty"`
	Fields      map[string]flow.Access `json:"fields,omitempty"`
	Actions     []flow.ActionName      `json:"actions,omitempty"`
	Due         string                 `json:"due,omitempty"`
	FormKey     string                 `json:"formKey,omitempty"`

	Topic    string            `json:"topic,omitempty"`
	Settings map[string]string `json:"settings,omitempty"`
	Process  string            `json:"process,omitempty"`

	Outcome   flow.Outcome `json:"outcome,omitempty"`
	Terminate bool         `json:"terminate,omitempty"`
}

// properties lists, by type, those that are carried over, reported, or without effect in jeeflow too.
var properties = map[string]string{
	"": "name displayName width height style textStyle preInterceptors postInterceptors",
	"task": "assignee assignmentHandler form performType taskType field actionBtns expireTime reminderTime reminderRepeat autoExecute callback " +
		"reapplyMode allowAddSign addSignMaxRounds dynamicCountersign allowRecall " + sharedWithField,
	"decision":     "expr handleClass decisionHandler",
	"custom":       "clazz customClass methodName args val",
	"subProcess":   "processName version form",
	"wfSubProcess": "processName version form",
}

// sharedWithField are the properties of a task that may also stand in its field.
const sharedWithField = "countersignType countersignCompletionCondition candidateUsers candidateGroups candidateHandler"

func (n *node) reportProperties() {
	known := strings.Fields(properties[""] + " " + properties[n.kind])
	n.properties.unread(func(key string) bool { return slices.Contains(known, key) })
	n.properties.interceptors()
	for _, e := range n.out {
		if condition := e.in("properties").Text("expr"); condition != "" && n.kind != "decision" && foreign.Scalar(e.Get("sourceNodeId")) == n.given { // not one that it took over
			n.warn("jeeflowEdgeCondition", "as in jeeflow, the condition %.120q on an edge that leaves it has no effect; only a decision chooses", condition)
		}
	}
}

// node returns the type and the settings that a node has in a graph.
func (t *translation) node(n *node) (string, *settings) {
	n.reportProperties()
	switch n.kind {
	case "start":
		return "start", nil
	case "end":
		if t.splits { // reaching an end finishes the branches that have not
			return "end", &settings{Outcome: flow.Approved, Terminate: true}
		}
		return "end", nil
	case "fork", "join":
		return t.gateway(n), nil
	case "decision":
		t.decide(n)
		return "choose", nil
	case "task":
		return t.task(n)
	case "custom":
		return "run", n.custom()
	case "subProcess", "wfSubProcess":
		t.steerable = t.steerable || t.fields == nil // the child gets every variable
		return "call", n.call()
	}
	n.fault("jeeflowType", "its type %.60q is not one of jeeflow's", n.Text("type"))
	return "handle", nil // with no people, so that a designer opens it and cannot publish it
}

// gateway gives the type of a fork or a join. In jeeflow neither waits for an edge that a decision has passed by.
func (t *translation) gateway(n *node) string {
	if n.entries < 2 || !t.chooses {
		return "parallel"
	}
	for _, e := range n.out {
		if len(n.out) > 1 {
			e.written.Condition = "true"
		}
	}
	return "include"
}

func (n *node) custom() *settings {
	s := &settings{Topic: cmp.Or(n.properties.Text("clazz"), n.properties.Text("customClass"), n.given), Settings: map[string]string{}}
	s.Settings["val"] = cmp.Or(n.properties.Text("val"), "custom_return_val")
	if method := n.properties.Text("methodName"); method != "" {
		s.Settings["methodName"] = method
	}
	if args := n.properties.Names("args"); args != nil {
		s.Settings["args"] = strings.Join(args, ",")
	}
	n.warn("jeeflowJob", "it became a job on the topic %.200q; its worker gets methodName, args and val as settings, and should return the variable %.80q", s.Topic, s.Settings["val"])
	return s
}

func (n *node) call() *settings {
	name := n.properties.Text("processName")
	if name == "" {
		name = n.given
		n.warn("jeeflowNoProcess", "it has no processName, so it calls the process that is named like itself")
	}
	if version := n.properties.Text("version"); version != "" {
		n.warn("jeeflowVersion", "it calls the newest version of %.200q, and not version %.20s", name, version)
	}
	return &settings{Process: spellable(name)}
}
