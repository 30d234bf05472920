package steps_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

func purchase(t testing.TB) string {
	content, err := os.ReadFile("testdata/purchase.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// sameStep compares the settings, and not what the model works out from them.
func sameStep(t *testing.T, n *model.Node, want model.Step) {
	t.Helper()
	for field, value := range reflect.ValueOf(want).Fields() {
		if field.IsExported() {
			same(t, n.ID+"'s "+field.Name, reflect.ValueOf(*n.Step).FieldByName(field.Name).Interface(), value.Interface())
		}
	}
}

func TestEveryKindOfStep(t *testing.T) {
	p := clean(t, purchase(t))
	policy, n := p.Policy, p.Nodes
	same(t, "process", []any{p.Key, p.Name, p.Category, p.Applicant == n["applicant"], p.Applicant.Parent == p.Root}, []any{"purchase", "Purchase request", "Finance", true, true})
	same(t, "policy", []any{policy.RepeatApprover, policy.Withdraw, policy.NoReopening, policy.Summary, policy.Webhook},
		[]any{model.SkipRepeat, model.BeforeFirstDecision, true, []string{"total"}, "https://erp.example.com/ended"})
	same(t, "number", *policy.Number, model.Numbering{Digits: 4, Before: []model.NumberPart{
		{Text: "PO-"}, {Text: "2006", IsDate: true}, {Text: "01", IsDate: true}, {Text: "02", IsDate: true}, {Text: "-"},
	}})
	same(t, "options", policy.Form.Fields()[2].Options, []flow.Option{{Value: "goods"}, {Value: "it", Label: "软件"}})

	anyone := model.Vote{Need: 1, Veto: true}
	sameStep(t, n["manager"], model.Step{
		Kind: flow.ApproveStep, By: []model.Selector{{Kind: model.ByLeader, Level: 1}}, Vote: anyone, IfApplicant: model.ApplicantLeader, IfNobody: model.AskManagers,
		Timeouts: []model.Timeout{{After: "PT4H", Do: model.Remind, Times: 3}, {After: "P2D", Do: model.Escalate, Times: 1, Calendar: "office"}},
	})
	same(t, "board", []any{n["board"].Step.Vote, n["board"].Step.ReturnTo}, []any{model.Vote{Percent: "60", Weights: map[string]int{"ann": 2}, Veto: true}, "manager"})
	sameStep(t, n["财务"], model.Step{
		Kind: flow.ApproveStep, By: []model.Selector{{Kind: model.ByRole, Name: "finance", InApplicantsDepartment: true}}, Vote: model.Vote{Veto: true},
		IfApplicant: model.DropApplicant, IfNobody: model.AskManagers, Fields: map[string]flow.Access{"items": flow.Edit},
	})
	same(t, "security", []any{n["security"].Step.IfNobody, n["security"].Step.Fallback, n["security"].Step.Require},
		[]any{model.OtherPeople, []model.Selector{{Kind: model.ByUser, Name: "max"}}, []flow.Requirement{flow.RequireComment}})
	same(t, "handle and copy", []any{n["receive"].Step.Kind, n["audit"].Step.Kind, n["audit"].Step.IfApplicant}, []any{flow.HandleStep, flow.CopyStep, model.AskApplicant})

	choose := n["manager"].Out[0].To
	same(t, "choose", []any{choose.Kind, choose.Default == choose.Out[0], choose.Out[1].Condition.Source(), choose.Out[2].To.ID},
		[]any{model.ExclusiveGateway, true, "${total > 50000}", "财务"})
	same(t, "wait", []any{n["cooling"].Event.Timer.When.Source(), n["cooling"].Event.Timer.Calendar}, []any{"P1D", "office"})
	call := n["siteCheck"]
	same(t, "call", []any{call.Call.Process.Source(), call.Call.InheritVariables, call.Call.OutAll, call.Loop.Sequential, call.Loop.Collection.Source(), call.Loop.ElementVariable, call.Loop.IndexVariable},
		[]any{"site", true, false, false, "${sites}", "site", ""})
	same(t, "set", n["mark"].Set[0], model.Assignment{Name: "state", Value: "approved"})
	same(t, "final", []bool{n["order"].Final, n["notify"].Final, call.Final}, []bool{true, false, false})
	request := map[string]string{}
	for name, field := range n["notify"].Service.Fields {
		request[name] = field.Source()
	}
	same(t, "http", request, map[string]string{
		"requestMethod": "POST", "requestUrl": "https://erp.example.com/orders", "requestHeaders": "Content-Type: application/json", "requestBody": `{"total": ${total}}`,
		"requestTimeout": "10000", "responseVariableName": "receipt", "saveResponseVariableAsJson": "true", "failStatusCodes": "3XX, 4XX, 5XX",
	})
}

func TestNewExpressionsAreListed(t *testing.T) {
	p := clean(t, `
process: p
title: ${a()}
managers: {expression: b()}
form: [{field: t, type: table, columns: [{field: n, type: number, computed: c()}]}, {field: s, type: number, computed: "sum(t, 'n')"}]
steps:
  - {approve: x, by: {expression: d()}, ifNobody: {expression: e()}}
  - {set: y, variables: {v: [{w: "${f()}"}]}}`)
	var functions []string
	for _, e := range p.Expressions() {
		functions = append(functions, e.Functions()...)
	}
	same(t, "functions", functions, strings.Fields("a b c d e f"))
}

func TestTheSameProcessGivesTheSameBytes(t *testing.T) {
	documents, _ := document.Parse([]byte(purchase(t)))
	asJSON := ""
	for _, line := range documents[0].JSON() {
		asJSON += line + "\r\n"
	}
	first, second := read(t, purchase(t)).BPMN, read(t, asJSON).BPMN
	if first.Name != "p.yaml.bpmn" || !bytes.Equal(first.Content, second.Content) || !bytes.Contains(first.Content, []byte("BPMNShape")) {
		t.Errorf("%s\n%s\n%s", first.Name, first.Content, second.Content)
	}
}

func TestTextStaysText(t *testing.T) {
	const text = `${secret} <b a="1">&amp;]]>'\`
	p := clean(t, fmt.Sprintf(`{"process": "请假", "steps": [{"approve": "1st", "name": %[1]q, "description": %[1]q, "by": "</assent:settings>"},
		{"set": "s", "variables": {"v": "<![CDATA[\n\u0001"}}]}`, text))
	n := p.Nodes["1st"]
	name, err := n.Task.Name.Text(nil)
	same(t, "texts", []any{p.Key, name, err, n.Task.Description.IsLiteral(), n.Step.By[0].Name, p.Nodes["s"].Set[0].Value},
		[]any{"请假", text, nil, true, "</assent:settings>", "<![CDATA[\n\x01"})
}

func TestEmptyStepsAndArms(t *testing.T) {
	p := clean(t, "process: p\nsteps: []")
	same(t, "no steps", []any{p.Applicant != nil, p.Root.Start().Out[0].To.Kind, p.Category}, []any{true, model.EndEvent, ""})
	fork := clean(t, "process: p\nsteps: [parallel: [steps: [], steps: [], steps: []]]").Root.Start().Out[0].To
	same(t, "empty arms", []int{len(fork.Out), len(fork.Out[0].To.In)}, []int{3, 3})
}

// Each case is the steps of a file, with # on the line at fault.
var faults = map[string]string{
	"- approve: a\n  by: x\n  vot: all #":                                       `step "a": there is no key "vot" here; there are approve, name,`,
	"- approve: a #":                                                            `step "a": it names nobody`,
	"- {aprove: a} #":                                                           `step: it needs exactly one of the keys approve,`,
	"- {approve: line manager, by: x} #":                                        `free text goes in name`,
	"- {approve: _start, by: x} #":                                              `needs an id`,
	"- {approve: applicant, by: x} #":                                           `step "applicant": that id belongs to`,
	"- {approve: a, by: x}\n- {copy: a, by: x} #":                               `already used on line 3`,
	"- approve: 经理\n  by:\n  - x\n  - {rol: r} #":                               `step "经理": by takes no selector "rol"`,
	"- {approve: a, by: [x，y]} #":                                               `warning: step "a": "x，y" is taken as one user`,
	"- {approve: a, by: '${x}'} #":                                              `would not be evaluated`,
	"- {approve: a, by: {leader: 0}} #":                                         `leader must be a whole number from 1`,
	"- {approve: a, by: {leader: 1, within: applicantDepartment}} #":            `within narrows only`,
	"- approve: a\n  by: [x, y, x]\n  vote:\n    veto: true\n    need: 3 #":     `warning: step "a": it needs 3, and all its people together weigh 2`,
	"- {approve: a, by: x, vote: {need: 0%}} #":                                 `share above 0`,
	"- {approve: a, by: x, vote: {need: 101%}} #":                               `share above 0`,
	"- {approve: a, by: x, vote: {need: 1, weights: {x: 0}}} #":                 `a weight must be`,
	"- {approve: a, by: x, vote: {need: 1, weights: {y: 2}}} #":                 `warning: step "a": it gives a weight to "y"`,
	"- {approve: a, by: x, ifNobody: pas} #":                                    `ifNobody must be`,
	"- {approve: a, by: x, actions: [reject]} #":                                `could never pass`,
	"- {handle: a, by: x, ifRejected: end} #":                                   `no key "ifRejected"`,
	"- {handle: a, by: x, timeout: {after: P1D, do: reject}} #":                 `one of: remind, escalate, approve`,
	"- approve: a\n  by: x\n  timeout:\n  - do: remind\n    after: 4h #":        `not an ISO 8601 duration`,
	"- {approve: a, by: x, timeout: {after: PT0S, do: remind}} #":               `a second or longer`,
	"- {approve: a, by: x, ifRejected: {returnTo: b}} #\n- {approve: b, by: x}": `never lies before it`,
	"- {copy: b, by: x}\n- {approve: a, by: x, ifRejected: {returnTo: b}} #":    `nobody decides`,
	"- parallel:\n  - steps: [{approve: b, by: x}]\n  - steps: [{approve: a, by: x, ifRejected: {returnTo: b}}] #": `never lies before it`,
	"- approve: a\n  by: x\n  fields:\n    n: edit\n    m: hidden #\nform: [{field: n, type: text}]":               `fields names "m", which is not in the form`,
	"- {approve: a, by: x, fields: {n: edit}} #\nform: [{field: n, type: number, computed: 1}]":                    `is computed`,
	"form:\n- {field: n, type: text}\n- field: t\n  type: table\n  columns:\n  - {field: c, type: cash} #":         `process "p": field "t.c": its type`,
	"form:\n- field: n\n  type: text\n  requird: true #":                                                           `no key "requird"`,
	"number: EX-{YYYY}-{000} #":                                        `the number must be`,
	"number: EX-{yyyy} #":                                              `the number must be`,
	"starters: [] #":                                                   `starters is empty`,
	"starters: {leader: 1} #":                                          `takes no selector "leader"`,
	"webhook: erp/ended #":                                             `the webhook must be`,
	"- choose:\n  - steps: []\n    when: a >> 1 #":                     `arm: when "a >> 1" has an unexpected ">"`,
	"- choose:\n  - {when: 'a} ${b', steps: []} #":                     `has an unexpected "}"`,
	"- choose:\n  - {when: '${a}', steps: []} #":                       `write it without ${`,
	"- choose:\n  - steps: []\n  - steps: [] #":                        `the arm on line 4 is already the default`,
	"- choose: [] #":                                                   `choose: it needs a list of arms`,
	"- include:\n  - when: a #":                                        `it needs steps`,
	"- parallel:\n  - {when: a, steps: []} #":                          `no key "when"`,
	"- wait: w\n  for: 1 hour #":                                       `step "w": the timeDuration is not valid`,
	"- {wait: w} #":                                                    `either for`,
	"- {call: c, process: q, each: list} #":                            `it needs as`,
	"- {run: r, topic: '${t}'} #":                                      `would not be evaluated`,
	"- run: r\n  topic: t\n  settings:\n    a: 1\n    b: ${1 +} #":     `step "r": the field b`,
	"- run: r\n  http:\n    url: https://example.com\n    verb: GET #": `no key "verb"`,
	"- set: s\n  variables:\n    a: 1\n    b: ${x.getClass()} #":       `step "s": the value`,
}

func TestAProblemNamesItsLineAndStep(t *testing.T) {
	for steps, want := range faults {
		text := "process: p\nsteps:\n" + steps
		before, _, _ := strings.Cut(text, " #")
		place := fmt.Sprintf("p.yaml:%d: ", 1+strings.Count(before, "\n"))
		if got := read(t, text).Problems; len(got) != 1 || !strings.HasPrefix(got.String(), place) || !strings.Contains(got.String(), want) {
			t.Errorf("%s\ngot  %v\nwant %s%s", text, got, place, want)
		}
	}
}

func TestAnExpressionThatMisspellsAFieldGetsAWarning(t *testing.T) {
	const head = "process: p\ntitle: ${amount} ${purpos_e}\nform: [{field: amount, type: money}]\nsteps:\n"
	const choice = "- choose:\n  - {when: amont > 1 && applicant.id != 'x', steps: [{approve: a, by: x}]}\n"
	got := read(t, head+choice).Problems
	if text := got.String(); len(got) != 2 || !got[0].Warning || !got[1].Warning ||
		!strings.Contains(text, `p.yaml:2: `) || !strings.Contains(text, `"purpos_e"`) || !strings.Contains(text, `p.yaml:6: `) || !strings.Contains(text, `"amont"`) {
		t.Errorf("got %v", got)
	}
	clean(t, head+"- {run: score, topic: score}\n"+choice) // a worker may set any variable
}

func TestLimits(t *testing.T) {
	many := func(count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "- {approve: s%d, by: x}\n", i)
		}
		return "process: p\nsteps:\n" + text.String()
	}
	nested := func(depth int) string {
		return "process: p\nsteps: " + strings.Repeat("[parallel: [steps: ", depth) + "[]" + strings.Repeat("]]", depth)
	}
	clean(t, many(5000))
	clean(t, nested(flow.MaxNesting))
	for _, text := range []string{many(5001), nested(flow.MaxNesting + 1)} {
		if !read(t, text).Problems.Fatal() {
			t.Errorf("%.60s... was accepted", text)
		}
	}
	swollen := "process: p\nsteps: [{set: s, variables: {v: '" + strings.Repeat("<", 3<<20) + "'}}]"
	if _, err := format.Read(flow.Resource{Name: "p.yaml", Content: []byte(swollen)}); !errors.Is(err, flow.ErrLimit) {
		t.Errorf("a file too large to be read back: %v", err)
	}
}

func TestTheFormatIsKnownByItsContent(t *testing.T) {
	const steps = `{"process": "p", "steps": []}`
	var models []string
	for name, content := range map[string]string{
		"a.json": steps, "b": steps, "c.yaml": "process: p\nsteps: [", "d.scenario.yaml": "steps: [start: {process: p}]", "e.yaml": "steps: [start: {process: p}]",
		"f.json": `{"process": "p", "variables": {"steps": 1}}`, "g.md": "Write\n```\nprocess: p\nsteps: []\n```\n: to begin", "h.png": "\x89PNG",
	} {
		if format.IsModel(flow.Resource{Name: name, Content: []byte(content)}) {
			models = append(models, name)
		}
	}
	slices.Sort(models)
	same(t, "models", models, []string{"a.json", "b", "c.yaml"})
	for _, name := range []string{"", "upload.bpmn"} {
		file := flow.Resource{Name: name, Content: []byte(steps)}
		m, err := format.Read(file)
		if converted, _ := format.Convert(file); err != nil || len(m.Processes) != 1 || !bytes.Equal(converted, m.BPMN.Content) {
			t.Errorf("%q: %v", name, err)
		}
	}
	if _, err := format.Convert(flow.Resource{Name: "p.yaml", Content: []byte("process: p\nsteps: [x]")}); !errors.Is(err, flow.ErrInvalid) {
		t.Errorf("a misshapen file was converted: %v", err)
	}
}

// A file is refused at a line, or else its BPMN reads back without a fault.
func FuzzSteps(f *testing.F) {
	f.Add(purchase(f))
	for steps := range faults {
		f.Add("process: p\nsteps:\n" + steps)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := format.Read(flow.Resource{Name: "p.yaml", Content: []byte(text)})
		if err != nil {
			if _, ok := errors.AsType[*flow.Error](err); !ok || strings.Contains(err.Error(), "XML") && !strings.Contains(text, "<") {
				t.Fatal(err)
			}
			return
		}
		for _, problem := range m.Problems {
			if problem.Line < 1 {
				t.Fatalf("no line: %v", problem)
			}
		}
		if !m.Problems.Fatal() {
			if stored, err := format.Read(m.BPMN); err != nil || stored.Problems.Fatal() || len(stored.Processes[0].Nodes) != len(m.Processes[0].Nodes) {
				t.Fatal(err, stored.Problems)
			}
		}
	})
}
