package jeeflow_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/jeeflow"
)

// draw writes a flow. A node is "id type properties", and an edge "source target expr".
func draw(head string, nodes []string, edges ...string) string {
	var text strings.Builder
	text.WriteString("name: p\n" + head + "\nnodes:\n")
	for _, node := range append([]string{"start start", "end end", "apply task assignee: applicant"}, nodes...) {
		parts := append(strings.SplitN(node, " ", 3), "")
		fmt.Fprintf(&text, "- {id: %q, type: 'snaker:%s', properties: {%s}}\n", parts[0], parts[1], parts[2])
	}
	text.WriteString("edges:\n")
	for _, edge := range append([]string{"start apply"}, edges...) {
		parts := append(strings.SplitN(edge, " ", 3), "")
		fmt.Fprintf(&text, "- {sourceNodeId: %q, targetNodeId: %q, properties: {expr: %q}}\n", parts[0], parts[1], parts[2])
	}
	return text.String()
}

// second has a task x with these properties, after another.
func second(head, properties string) string {
	return draw(head, []string{"a task assignee: 1", "x task " + properties}, "apply a", "a x", "x end")
}

func decision(properties string, edges ...string) string {
	return draw("", []string{"x decision " + properties, "a task assignee: 1", "b task assignee: 2"}, append([]string{"apply x", "a end", "b end"}, edges...)...)
}

func file(text string) flow.Resource { return flow.Resource{Name: "p.json", Content: []byte(text)} }

const (
	schema  = `__schema__: {columns: [{fieldName: who}, {fieldName: days, component: InputNumber}, {fieldName: pay, component: InputNumber}]}`
	builtIn = "assignmentHandler: com.mldong.jeeflow.interceptor.impl."
	org     = builtIn + "OrgUserAssignmentHandlers$"
	signed  = "assignee: '1,2,3', performType: ALL, countersignType: PARALLEL, "
)

// translations give a flow, a piece of its graph, and what the report says of its node x.
var translations = []struct{ flow, graph, report string }{
	{second("", "assignee: '7, applicant,f_who'"), `"by":[{"user":"7"},{"applicant":true},{"field":"f_who"}],"ifApplicant":"leader"`, "their leader is asked"},
	{draw("", []string{"x subProcess processName: child"}, "apply x", "x end"), `"programOnly":true`, ""},
	{second("", "assignee: tf_next"), `"fields":{"tf_next":"edit"}`, "the program that starts it can too"},
	{second("", "assignee: [1234567890123456789, u-7]"), `"by":[{"user":"1234567890123456789"},{"user":"u-7"}]`, ""},
	{second("", "assignee: '1，2'"), `"by":[{"user":"1，2"}]`, "is one user"},
	{second("", "assignee: boss"), `{"expression":"var:getOrDefault('boss','boss')"}`, "means a variable if the request has one"},
	{second("", "assignee: boss"), `"programOnly":true`, "means a variable"},
	{second(schema, "assignee: boss"), `"by":[{"user":"boss"}]`, "never for variables"},
	{second("", "assignee: 7, assignmentHandler: a.B"), `"by":[{"user":"7"}]`, `"a.B" does not`},
	{second("", org+"ApplicantDeptLeaderAssignmentHandler"), `"by":[{"leader":1}]`, ""},
	{second("", org+"DeptMainLeaderAssignmentHandler"), `"by":[{"leader":2}]`, "no supervising leader"},
	{second("", "assignmentHandler: com.acme.Buyers"), `{"expression":"Buyers(execution)"}`, "register a host function"},
	{second("", "assignee: boss.operator"), `{"expression":"var:getOrDefault('boss.operator','boss.operator')"}`, "means a variable"},
	{second("", "assignmentHandler: com.mldong.other.TaskRoleAssigneeHandler"), `"by":[{"role":"x"}]`, ""},
	{draw(schema, []string{"a#who task " + builtIn + "FormDeptLeaderAssignmentHandler"}, "apply a#who", "a#who end"), `"by":[{"leaderOfField":"f_who"}]`, ""},
	{draw(schema, []string{"who_2 task " + builtIn + "FormFieldAssigneeHandler"}, "apply who_2", "who_2 end"), `"by":[{"field":"f_who"}]`, ""},
	{strings.Replace(second("", "assignee: 7"), "assignee: applicant", builtIn+"OperatorAssignmentHandler", 1), `{"source":"start","target":"a"}`, ""},
	{strings.Replace(second("", "assignee: 7"), "applicant", "apply.operator", 1), `{"source":"start","target":"a"}`, ""},
	{second("__schema__: {fields: [{key: f_n, label: N, component: number}]}", "assignee: 7"), `"form":[{"field":"f_n","type":"number","label":"N"}]`, ""},
	{second("", ""), `"by":[{"chosenBy":"previous"}]`, "names nobody"},
	{draw("", []string{"x task"}, "apply x", "x end"), `"by":[{"chosenBy":"applicant"}]`, "names nobody"},
	{second("", "assignee: 7, field: {candidateGroups: hr}"), `"by":[{"chosenBy":"previous"}],"ifApplicant":"ask","ifNobody":[{"user":"7"}]`, `not only from "hr"`},
	{second("", "assignee: 7, preInterceptors: a.B"), `"by":[{"user":"7"}]`, `"a.B" do not run`},
	{second("", "assignee: 7, assigneeRule: boss"), `"by":[{"user":"7"}]`, `"assigneeRule" is not known`},

	{second("", signed+"countersignCompletionCondition: '#nrOfCompletedInstances > 1'"), `"vote":{"need":2}`, "only approvals count"},
	{second("", signed+"countersignCompletionCondition: 'csv_x_nrOfCompletedInstances/csv_x_nrOfInstances >= 0.667'"), `"vote":{"need":"66.7%"}`, "only approvals"},
	{second("", signed+"countersignCompletionCondition: '#nrOfActivateInstances == 1'"), `"vote":"all"`, "not understood"},
	{second("", signed+"field: {countersignType: 1, countersignCompletionCondition: one_vote_veto}"), `"vote":"inOrder"`, "ends the request as rejected"},
	{second("", signed+"field: {countersignType: 1, countersignCompletionCondition: '#nrOfCompletedInstances==1'}"), `"vote":"inOrder"`, "must all approve"},
	{second("", "assignee: 7, performType: 1, countersignType: 'RATIO(0.5)'"), `"vote":"all"`, "taken as PARALLEL"},
	{second("", "assignee: 7.0, performType: 1.0, countersignType: 1.0"), `"by":[{"user":"7"}],"vote":"inOrder"`, "everyone must approve"},
	{second("", "assignee: 7, performType: every"), `"by":[{"user":"7"}],"ifApplicant"`, "any one of its people decides"},

	{second("", "assignee: 7, actionBtns: [AGREE], allowRecall: 'true', allowAddSign: true"), `["approve","transfer","addSigner","removeSigner","takeBack"]`, ""},
	{second("", "assignee: 7, actionBtns: [AGREE, ADD_CANDIDATE, SURROGATE]"), `["approve","transfer","addSigner","removeSigner"]`, ""},
	{second(schema, "assignee: 7, field: {PERMISSION_f_pay: 3, PERMISSION_pay: 2, PERMISSION_days: '1'}"), `{"f_days":"read","f_pay":"hidden","f_who":"edit"}`, ""},
	{second(schema, "assignee: 7, field: {PERMISSION_gone: 2}"), `{"f_days":"edit","f_pay":"edit","f_who":"edit"}`, "not in the form"},
	{second("", "assignee: 7, expireTime: '2026-03-01 09:00:00'"), `"due":"2026-03-01T09:00:00"`, ""},
	{second("", "assignee: 7, expireTime: 48h, autoExecute: Y"), `"timeout":[{"after":"P2D","do":"approve"}]`, "approved by itself after 48h"},
	{second("", "assignee: 7, reminderTime: 30m, reminderRepeat: 2h"), `[{"after":"PT30M","do":"remind"},{"after":"PT150M","do":"remind"}`, "at most 10"},

	{decision("", "x a #f_kind == 'it''s #1' AND u_deptId != 'hr'", "x b"), `"condition":"f_kind=='it\\'s#1'andapplicant.department!='hr'"`, ""},
	{decision("", "x a #hours / 8 > 1", "x b"), `"condition":"hours/8>1"`, "divides exactly"},
	{decision("", "x a #submitType == 2", "x b"), `"condition":"1==2"`, "submitType is taken as 1"},
	{decision(`expr: "#n > 1 ? 'a' : 'b'"`, "x a", "x b"), `"condition":"(n>1?'a':'b')=='b'"`, "must give the id"},
	{decision("handleClass: com.acme.Route", "x a", "x b"), `"condition":"Route(execution)=='a'"`, "register a host function"},
	{decision("", "x a", "x b"), `"target":"b","condition":"false"`, "only the first"},
	{draw("", []string{"x task assignee: 1"}, "apply x", "x end n > 1"), `{"source":"x","target":"end"}`, "only a decision chooses"},
	{decision("", "x a n > 1", "x b n > 0", "x apply"), `{"id":"apply","type":"handle","settings":{"by":[{"applicant":true}]}}`, "first true edge"},
	{draw("", []string{"p task assignee: 1"}, "apply p", "p end"), `{"source":"start","target":"p_4"}`, ""},
	{draw("", []string{"x fork", "a task assignee: 1"}, "apply x", "x a", "x end", "a end"), `{"outcome":"approved","terminate":true}`, ""},
	{draw("", []string{"x custom clazz: a.B, args: 'm, n'"}, "apply x", "x end"), `{"topic":"a.B","settings":{"args":"m,n","val":"custom_return_val"}}`, "became a job"},
}

func TestWhatAFlowBecomesAndWhatIsReported(t *testing.T) {
	for _, c := range translations {
		graph, _ := jeeflow.Translate(enginetest.Must(document.Parse([]byte(c.flow)))(t)[0])
		text := ""
		for _, line := range graph.JSON() {
			text += strings.ReplaceAll(line, " ", "")
		}
		m, err := format.Read(file(c.flow))
		said := slices.DeleteFunc(slices.Clone(m.Problems), func(p flow.Problem) bool { return p.Element != "x" || !p.Imported }).String()
		if err != nil || m.Problems.Fatal() || !strings.Contains(text, c.graph) || !strings.Contains(said, c.report) || c.report == "" && said != "" {
			t.Errorf("%s\nwant %s and %q\n got %s\n%v %v", c.flow, c.graph, c.report, text, err, m.Problems)
		}
	}
}

func TestAChangeHasACodeAndItsValues(t *testing.T) {
	m := enginetest.Must(format.Read(file(second(schema, "assignee: boss"))))(t)
	if !slices.ContainsFunc(m.Problems, func(p flow.Problem) bool { return p.Code == "jeeflowUsers" && p.Params["first"] == "boss" }) {
		t.Errorf("got %#v", m.Problems)
	}
}

func TestWhatCannotBeCarriedOverIsNeverLostInADraft(t *testing.T) {
	for text, want := range map[string]string{
		second("", "assignee: {role: hr}"):                  `p.json:8: node "x": its assignee must be names`,
		draw("", []string{"x script"}, "apply x", "x end"):  `p.json:7: node "x": its type "snaker:script" is not`,
		decision("", "x a #tags.?[x].size() > 0", "x b"):    `p.json:15: edge "x->a": the condition`,
		decision("", "x a n > 1", "x b", "x nowhere n < 0"): `its targetNodeId "nowhere" is not the id of a node`,
	} {
		if problems := enginetest.Must(format.Read(file(text)))(t).Problems; !problems.Fatal() || !strings.Contains(problems.String(), want) {
			t.Errorf("want %s\n got %v", want, problems)
		}
		if _, draft, _, err := format.Editable(file(text)); err == nil && !enginetest.Must(format.Read(file(string(draft))))(t).Problems.Fatal() {
			t.Errorf("the draft lost the fault %s", want)
		}
		if xml, err := format.Convert(file(text)); err == nil && !enginetest.Must(format.Read(file(string(xml))))(t).Problems.Fatal() {
			t.Errorf("converting lost the fault %s", want)
		}
	}
}

func TestAHandlerIsAHostFunction(t *testing.T) {
	buyers := func(context.Context, ...any) (any, error) { return []any{"bob", "cat"}, nil }
	engine := enginetest.Open(t, assent.WithFunction("Buyers", buyers))
	text := draw("", []string{"x task assignmentHandler: com.acme.Buyers, expireTime: f_deadline, form: review"}, "apply x", "x end")
	enginetest.Must(engine.Definitions.Deploy(t.Context(), assent.Bytes("p.json", []byte(text))))(t)
	enginetest.Must(engine.Instances.Start(t.Context(), flow.Start{Process: "p", By: "ann"}))(t)
	tasks := enginetest.Must(engine.Tasks.List(t.Context(), flow.TaskQuery{}))(t).Items
	if len(tasks) != 2 || tasks[0].FormKey != "review" || !slices.ContainsFunc(tasks, func(task flow.Task) bool { return task.Assignee == "cat" }) {
		t.Errorf("%+v", tasks)
	}
}

func TestNoGatewayWaitsForAnEdgeThatADecisionPassedBy(t *testing.T) {
	text := draw("", []string{"big decision", "a task assignee: 1", "split fork", "b task assignee: 2", "urgent decision", "c task assignee: 3", "meet join"},
		"apply big", "big a n > 1", "big split", "a split", "split b", "split urgent", "urgent c n > 0", "urgent meet", "b meet", "c meet", "meet end")
	engine := enginetest.Open(t)
	enginetest.Must(engine.Definitions.Deploy(t.Context(), assent.Bytes("p.json", []byte(text))))(t)
	for n, want := range []string{"2", "23", "123"} {
		id := enginetest.Must(engine.Instances.Start(t.Context(), flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"n": n}}))(t).ID
		for _, user := range strings.Split(want, "") {
			task := enginetest.Must(engine.Tasks.Inbox(t.Context(), user))(t).Items
			if len(task) != 1 {
				t.Fatalf("with %d, %s has %v", n, user, task)
			}
			enginetest.Must(engine.Tasks.Approve(t.Context(), task[0].ID, flow.Decision{By: user}))(t)
		}
		if instance := enginetest.Must(engine.Instances.Get(t.Context(), id))(t); instance.Outcome != flow.Approved {
			t.Errorf("with %d it is %s", n, instance.Status)
		}
	}
}

func TestAFlowIsKnownInsideAnAnswerOfTheAPI(t *testing.T) {
	wrapped := file("code: 0\ndata:\n  jsonObject:" + strings.ReplaceAll("\n"+second("", "assignee: 7"), "\n", "\n    "))
	if m := enginetest.Must(format.Read(wrapped))(t); !format.IsModel(wrapped) || m.Problems.Fatal() || m.Process("p").Nodes["x"] == nil {
		t.Error(m.Problems)
	}
}

func TestASmallFlowCannotMakeAHugeGraph(t *testing.T) {
	edges := slices.Repeat([]string{"x a"}, 2000)
	m, err := format.Read(file(decision("expr: "+strings.Repeat("n", 60_000), edges...)))
	if !errors.Is(err, flow.ErrLimit) && !strings.Contains(m.Problems.String(), "larger than 10 MB") {
		t.Errorf("%v %.500s", err, m.Problems)
	}
}

// A flow is refused, or else its BPMN reads back without a fault.
func FuzzFlow(f *testing.F) {
	for _, c := range translations {
		f.Add(c.flow)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := format.Read(file(text)); err == nil && !m.Problems.Fatal() {
			if stored, err := format.Read(m.BPMN); err != nil || stored.Problems.Fatal() {
				t.Fatal(err, stored.Problems)
			}
		}
	})
}
