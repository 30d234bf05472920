package store_test

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

func TestHistoryLevels(t *testing.T) {
	t.Parallel()
	address := Address(t)
	const visits, locals = "start approve file end", "boss days note"
	for level, want := range map[flow.HistoryLevel][3]string{
		flow.HistoryNone:     {"", "boss days", ""},
		flow.HistoryActivity: {visits, locals, ""},
		flow.HistoryAudit:    {visits, locals, "claim"},
		flow.HistoryFull:     {visits, locals, "variableSet variableSet variableSet claim variableSet"},
	} {
		ctx, e := t.Context(), deploy(t, OpenAt(t, address, assent.WithHistory(level)), leave)
		started := start(t, e, leaveFor("bob"))
		id := started.ID
		completion := flow.Completion{By: "bob", Variables: flow.Variables{"days": 1}, Local: flow.Variables{"note": "fine"}, Comment: "enjoy"}
		next := Must(e.Tasks.Complete(ctx, started.Tasks[0].ID, completion))(t).Tasks[0]
		Must(e.Tasks.Claim(ctx, next.ID, "cy"))(t)
		Sound(t, e)
		equal(t, "outcome", Must(e.Tasks.Complete(ctx, next.ID, flow.Completion{By: "cy", Variables: flow.Variables{"days": 2}}))(t).Outcome, flow.Completed)

		activities := paged(t, 2, func(p flow.Paging) (flow.Page[flow.Activity], error) { return e.History.Activities(ctx, id, p) })
		variables := paged(t, 2, func(p flow.Paging) (flow.Page[flow.Variable], error) { return e.History.Variables(ctx, id, p) })
		records := paged(t, 2, func(p flow.Paging) (flow.Page[flow.Record], error) { return e.History.Records(ctx, id, p) })
		equal(t, string(level), [3]string{
			strings.Join(each(activities, func(a flow.Activity) string { return a.Node }), " "),
			strings.Join(each(variables, func(v flow.Variable) string { return v.Name }), " "),
			strings.Join(each(records, func(r flow.Record) string { return r.Action }), " "),
		}, want)

		// Every level keeps these.
		participants := paged(t, 1, func(p flow.Paging) (flow.Page[flow.Participant], error) { return e.History.Participants(ctx, id, p) })
		same(t, "participants", each(participants, func(p flow.Participant) string { return p.User }), []string{"bob", "cy"})
		same(t, "tasks", nodes(tasks(t, e, 1, flow.TaskQuery{Set: flow.ClosedTasks, Instance: id})), []string{"approve", "file"})
		equal(t, "days", Must(e.Instances.Get(ctx, id))(t).Variables["days"], any(flow.Number("2")))
		equal(t, "comment", Must(e.History.Comments(ctx, id, started.Tasks[0].ID, flow.Paging{}))(t).Items[0].Text, "enjoy")
		Sound(t, e)
	}
}

func TestCommentsAndAttachments(t *testing.T) {
	t.Parallel()
	ctx, e := t.Context(), open(t, models(leave))
	started, other := start(t, e, leaveFor("bob")), start(t, e, leaveFor("bob"))
	task, long := started.Tasks[0].ID, strings.Repeat("😀", flow.MaxTextBytes/4)
	Must(e.Tasks.Comment(ctx, task, flow.Action{By: "bob", Comment: long}))(t)
	Must(e.Instances.Terminate(ctx, started.ID, flow.Action{}))(t)
	Must(e.Instances.Comment(ctx, started.ID, flow.Action{By: "bob", Comment: "afterwards"}))(t)
	Refused(e.Instances.Comment(ctx, started.ID, flow.Action{By: "zed", Comment: "a stranger"}))(t, flow.ErrForbidden)
	for of, want := range map[flow.TaskID][]string{"": {long, "afterwards"}, task: {long}, other.Tasks[0].ID: nil, "nonsense": nil} {
		comments := paged(t, 1, func(p flow.Paging) (flow.Page[flow.Comment], error) {
			return e.History.Comments(ctx, started.ID, of, p)
		})
		equal(t, "the comments of task "+string(of), slices.Equal(each(comments, func(c flow.Comment) string { return c.Text }), want), true)
	}

	content := make([]byte, flow.MaxAttachmentBytes+1)
	Must(rand.Read(content))(t)
	Refused(e.Tasks.Attach(ctx, task, flow.Upload{Name: "too large", Content: bytes.NewReader(content)}))(t, flow.ErrLimit)
	var attached []flow.Attachment
	for _, size := range []int{0, 1, 1 << 20, 1<<20 + 1, flow.MaxAttachmentBytes} {
		file := Must(e.Tasks.Attach(ctx, task, flow.Upload{By: "bob", Name: "发票.pdf", ContentType: "application/pdf", Content: bytes.NewReader(content[:size])}))(t)
		got, data, err := e.History.Attachment(ctx, file.ID)
		Check(t, err)
		equal(t, "the attachment", got, file)
		equal(t, fmt.Sprint("the content of ", size), bytes.Equal(Must(io.ReadAll(data))(t), content[:size]), true)
		attached = append(attached, file)
	}
	same(t, "the list", paged(t, 2, func(p flow.Paging) (flow.Page[flow.Attachment], error) {
		return e.History.Attachments(ctx, started.ID, task, p)
	}), attached)
}

func TestValuesComeBackExactly(t *testing.T) {
	t.Parallel()
	ctx, e := t.Context(), open(t, models(leave), assent.WithHistory(flow.HistoryFull))
	values := flow.Variables{
		"boss": "bob", "id": flow.Number("1790000000000000123"), "price": flow.Number("1000.10"), "nothing": nil, "odd": "a\x00'\\<😀>",
		"when": time.Date(9999, 12, 31, 23, 59, 59, 0, time.UTC), "quotes": strings.Repeat("'", flow.MaxVariableBytes-10_000),
		"list": slices.Repeat([]any{"item"}, 700), "nested": map[string]any{"$parts": []any{true}},
	}
	started := start(t, e, flow.Start{Process: "leave", Variables: values})
	check := func() {
		t.Helper()
		listed := instances(t, e, 1, flow.InstanceQuery{WithVariables: true})[0].Variables
		equal(t, "the state's values", reflect.DeepEqual(Must(e.Instances.Get(ctx, started.ID))(t).Variables, values), true)
		equal(t, "the table's values", reflect.DeepEqual(listed, values), true)
	}
	check()
	Refused(e.Instances.SetVariables(ctx, started.ID, flow.Change{Variables: flow.Variables{"more": strings.Repeat("x", 20_000)}}))(t, flow.ErrLimit)
	Must(e.Instances.SetVariables(ctx, started.ID, flow.Change{Variables: flow.Variables{"quotes": "few"}, Remove: []string{"list"}}))(t)
	values["quotes"] = "few"
	delete(values, "list")
	check()
}

func TestLongMultiInstance(t *testing.T) {
	t.Parallel()
	const count = 300
	e := open(t, models(Model("poll", Line(byEach, byHR))))
	id := start(t, e, flow.Start{Process: "poll", Variables: flow.Variables{"voters": people(count)}}).ID
	votes := tasks(t, e, 70, flow.TaskQuery{Instance: id})
	same(t, "the voters", each(votes, func(task flow.Task) string { return task.Assignee }), people(count))
	equal(t, "an item", Must(e.Tasks.Variables(t.Context(), votes[277].ID))(t)["voter"], any("p277"))
	for i := range count {
		if complete(t, e, votes[i*7%count]); i == count/2 {
			Sound(t, e)
		}
	}
	all := tasks(t, e, 70, flow.TaskQuery{Instance: id, Set: flow.AllTasks})
	same(t, "the tasks, oldest first", slices.Compact(nodes(all)), []string{"vote", "file"})
	equal(t, "tasks", len(all), count+1)
}
