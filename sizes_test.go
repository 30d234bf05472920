package assent_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// several is a list in YAML's flow style, of a text with each number below n in place of #.
func several(n int, item string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

func emptyRows(n int) []any { return slices.Repeat([]any{map[string]any{}}, n) }

func TestWhatAModelMultipliesIsRefusedBeforeItIsMade(t *testing.T) {
	long := strings.Repeat("x", 1<<20)
	for name, c := range map[string]struct {
		design string
		sent   flow.Variables
		kind   flow.Kind
		says   string
	}{
		"cells": {
			"steps: []\nform: " + several(2, "{field: t#, type: table, columns: "+several(500, "{field: c#, type: text}")+"}"),
			flow.Variables{"t0": emptyRows(501), "t1": emptyRows(500)}, flow.ErrInvalid, `"t1" has too many rows`,
		},
		"defaults": {
			"steps: []\nform: [{field: t, type: table, columns: [{field: c, type: text, default: " + long + "}]}]",
			flow.Variables{"t": emptyRows(10_000)}, flow.ErrLimit, "defaults and computed fields",
		},
		"computed fields": {
			"steps: []\nform: [{field: x, type: text}, " + several(900, `{field: f#, type: text, computed: "x.concat('#')"}`)[1:],
			flow.Variables{"x": long}, flow.ErrLimit, "defaults and computed fields",
		},
		"one value many times": {
			"steps: [{set: all, variables: {list: " + several(20_000, `"${x}"`) + "}}]",
			flow.Variables{"x": long}, flow.ErrLimit, "at most 4 MB",
		},
	} {
		t.Run(name, func(t *testing.T) {
			o := newOffice(t, "process: p\n"+c.design)
			refusal := enginetest.Refused(o.Instances.Start(t.Context(), flow.Start{Process: "p", By: "ann", Variables: c.sent}))(t, c.kind)
			if !strings.Contains(refusal.Message, c.says) {
				t.Errorf("got %.300s", refusal.Message)
			}
			same(t, "instances", len(o.instances("root", flow.InstanceQuery{})), 0)
		})
	}
}

func TestADesignThatWouldGrowIsAProblem(t *testing.T) {
	o := newOffice(t)
	for says, design := range map[string]string{
		"patterns of the form": "steps: []\nform: " + several(1, `{field: f, type: text, pattern: "`+strings.Repeat("[a-z]{1000}", 101)+`"}`),
		"100000 settings": "steps: " + several(101, "{run: r#, type: t}") +
			"\nnodeTypes: [{key: t, name: T, runs: {topic: t}, formConfig: " + several(1000, "{field: f#, type: text}") + "}]",
	} {
		problems := enginetest.Must(o.Models.Check(t.Context(), "process: p\n"+design))(t)
		if !slices.ContainsFunc(problems, func(p flow.Problem) bool { return !p.Warning && strings.Contains(p.Message, says) }) {
			t.Errorf("no fault says %q: %.300s", says, problems)
		}
	}
}

func TestCopiesAndSeatsAreBoundedInAll(t *testing.T) {
	people := make([]string, flow.MaxItems)
	for i := range people {
		people[i] = fmt.Sprint("u", i)
	}
	o := newOffice(t, "process: p\nsteps: "+
		strings.TrimSuffix(several(10, "{copy: c#, by: {field: all}}"), "]")+", {approve: last, by: [bob]}]")
	start := flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"all": people}}
	same(t, "refused at", enginetest.Refused(o.Instances.Start(t.Context(), start))(t, flow.ErrLimit).Element, "last")

	route := enginetest.Must(o.Models.Try(t.Context(), flow.Trial{
		Content: "process: q\nsteps: " + several(12, "{copy: c#, by: {field: all}}"), Applicant: "ann", Variables: start.Variables,
	}))(t)
	same(t, "people of the tenth step", len(route.Steps[9].People), len(people))
	same(t, "the later ones are unknown", route.Steps[10].Unknown && route.Steps[11].Unknown, true)
}

func TestAPageOfLargeVariablesIsShorter(t *testing.T) {
	o, ctx := newOffice(t, `
process: p
summary: [why, amount]
form: [{field: why, type: longText}, {field: amount, type: number}]
steps: [{approve: a, by: [u1, u2, u3, u4, u5, u6, u7], vote: all}]`), t.Context()
	why := strings.Repeat("x", 3<<20)
	started := enginetest.Must(o.Instances.Start(ctx, flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"why": why, "amount": 5}}))(t)

	seen, pages := map[flow.TaskID]bool{}, 0
	for query := (flow.TaskQuery{Instance: started.ID, WithVariables: true}); pages == 0 || query.After != ""; pages++ {
		page := enginetest.Must(o.Tasks.List(ctx, query))(t)
		for _, task := range page.Items {
			seen[task.ID] = true
			same(t, "why is whole", task.Variables["why"] == why, true)
		}
		query.After = page.Next
	}
	same(t, "tasks", len(seen), 7)
	same(t, "in several pages", pages > 1, true)

	page := enginetest.Must(o.Tasks.List(ctx, flow.TaskQuery{Instance: started.ID, WithSummary: true}))(t)
	same(t, "rows with a summary", len(page.Items), 7)
	same(t, "fields of a summary", len(page.Items[0].Summary), 1)
	same(t, "the short one", page.Items[0].Summary[0].Name, "amount")
}

func TestAScopeHasOnlySoManyVariables(t *testing.T) {
	o, ctx, most := newOffice(t, "process: p\nsteps: [{approve: a, by: [bob]}]"), t.Context(), flow.Variables{}
	for i := range flow.MaxVariables {
		most[fmt.Sprint("v", i)] = i
	}
	id := enginetest.Must(o.Instances.Start(ctx, flow.Start{Process: "p", By: "ann", Variables: most}))(t).ID
	enginetest.Must(o.Instances.SetVariables(ctx, id, flow.Change{Variables: flow.Variables{"v1": "changed"}}))(t)
	oneMore := flow.Change{Variables: flow.Variables{"more": 1}}
	same(t, "refused at", enginetest.Refused(o.Instances.SetVariables(ctx, id, oneMore))(t, flow.ErrLimit).Field, "more")
	oneMore.Remove = []string{"v1"}
	enginetest.Must(o.Instances.SetVariables(ctx, id, oneMore))(t)
}

func TestWarningsAreBoundedAndHideNoFault(t *testing.T) {
	design := "process: p\nsteps: " + several(3000, "{run: r#, topic: t}")
	problems := enginetest.Must(assent.Check([]assent.Source{assent.Bytes("p.yaml", []byte(design)), assent.Bytes("q.yaml", []byte(design))}))(t)
	same(t, "problems", len(problems), 2*(flow.MaxProblems+1)+1)
	same(t, "the process that is there twice is a fault", problems.Fatal(), true)
	same(t, "the last says that there are more", strings.HasSuffix(problems[flow.MaxProblems].Message, "(further problems are not listed)"), true)
}

func TestAMoveComparesOnlyTheGatewaysThatChanged(t *testing.T) {
	const first = "process: p\nsteps: [{approve: first, by: [bob]}, "
	// The outer choice has no step of its own, and is known only by the block in it.
	blocks := several(600, "{choose: [{when: x > #, steps: [{parallel: [{steps: [{approve: a#, by: [bob]}]}, {steps: [{approve: b#, by: [bob]}]}]}]}, {steps: []}]}")[1:]
	o, ctx := newOffice(t, first+blocks), t.Context()
	id := enginetest.Must(o.Instances.Start(ctx, flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"x": 0}}))(t).ID
	moveTo := func(design string) flow.Moved {
		enginetest.Must(o.Definitions.Deploy(ctx, assent.Bytes("p.yaml", []byte(design))))(t)
		return enginetest.Must(o.Instances.Move(ctx, flow.Move{To: "p", Instances: []flow.InstanceID{id}}))(t).Items[0]
	}
	if moved := moveTo(first + "{choose: [{when: x < 0, steps: [{approve: added, by: [bob]}]}, {steps: []}]}, " + blocks); !moved.Done {
		t.Errorf("with every id shifted: %+v", moved.Refusal)
	}
	renamed := first + strings.ReplaceAll(blocks, "approve: ", "approve: new_")
	if moved := moveTo(renamed); moved.Done || !strings.Contains(moved.Refusal.Message, "too many gateways") {
		t.Errorf("with every step renamed: %+v", moved)
	}
}

func TestABatchCountsEachTaskOnceUnderAnyKey(t *testing.T) {
	o, ctx := newOffice(t, "process: p\nsteps: [{approve: a, by: [bob]}]"), t.Context()
	var tasks []flow.TaskVersion
	for range 2 {
		task := flow.TaskVersion{Task: enginetest.Must(o.Instances.Start(ctx, flow.Start{Process: "p", By: "ann"}))(t).Tasks[0].ID}
		tasks = append(tasks, task, task)
	}
	enginetest.Refused(o.Tasks.ApproveAll(ctx, tasks, flow.Action{By: "bob", Comment: strings.Repeat("x", flow.MaxTextBytes+1)}))(t, flow.ErrLimit)
	for range 2 {
		result := enginetest.Must(o.Idempotent(strings.Repeat("k", flow.MaxNameLength)).Tasks.ApproveAll(ctx, tasks, flow.Action{By: "bob"}))(t)
		same(t, "done", result.Done, 2)
		same(t, "refused", len(result.Refused), 0)
	}
}
