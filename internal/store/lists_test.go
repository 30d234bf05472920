package store_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

// office has six instances, a to f, started an hour apart from 2040 on. It returns their ids by key.
func office(t *testing.T) (*assent.Engine, map[string]flow.Result, func(hours int) time.Time) {
	t.Helper()
	ctx, clock := t.Context(), NewClock(t, "2040-01-01T00:00:00Z")
	began := clock.Now()
	e := open(t, models(leave, Model("trip", Line(`<callActivity id="call" calledElement="leave" f:inheritVariables="true"/>`))), assent.WithClock(clock.Now))
	Check(t, e.Directory.PutUsers(ctx, flow.User{ID: "hal", Groups: append(people(100), "hr", "audit")}, flow.User{ID: "bob", Groups: []string{"hr", "audit"}}))
	started := map[string]flow.Result{}
	for i, s := range []struct {
		process, by, boss string
		amount            any
	}{
		{"leave", "ann", "bob", flow.Number("1000.00")}, {"leave", "ann", "bob", 999.99}, {"leave", "al", "bea", 1000},
		{"leave", "al", "bob", "ten"}, {"trip", "ann", "bea", true}, {"leave", "", "bob", began},
	} {
		key := string(rune('a' + i))
		started[key] = start(t, e, flow.Start{Process: s.process, By: s.by, BusinessKey: key, Variables: flow.Variables{"boss": s.boss, "amount": s.amount}})
		clock.Advance(time.Hour)
	}
	for _, step := range []func(){
		func() { complete(t, e, complete(t, e, started["b"].Tasks[0]).Tasks[0]) },
		func() { complete(t, e, started["a"].Tasks[0]) },
		func() { Must(e.Instances.Cancel(ctx, started["c"].ID, flow.Action{By: "al"}))(t) },
		func() { Must(e.Instances.Suspend(ctx, started["d"].ID, flow.Action{}))(t) },
		func() { Must(e.Tasks.Edit(ctx, started["f"].Tasks[0].ID, flow.TaskChange{Due: new(clock.Now())}))(t) },
	} {
		step()
		clock.Advance(time.Hour)
	}
	return e, started, func(hours int) time.Time { return began.Add(time.Duration(hours) * time.Hour) }
}

func TestInstanceFilters(t *testing.T) {
	t.Parallel()
	e, started, hour := office(t)
	amount := func(v any) flow.Variables { return flow.Variables{"amount": v} }
	for _, c := range []struct {
		query flow.InstanceQuery
		want  string // - is the instance that e called
	}{
		{flow.InstanceQuery{}, "f-edcba"},
		{flow.InstanceQuery{Outermost: true}, "fedcba"},
		{flow.InstanceQuery{Process: "trip"}, "e"},
		{flow.InstanceQuery{Process: "Leave"}, ""},
		{flow.InstanceQuery{Definition: started["a"].Definition}, "f-dcba"},
		{flow.InstanceQuery{Definition: "nonsense"}, ""},
		{flow.InstanceQuery{BusinessKey: "c"}, "c"},
		{flow.InstanceQuery{Starter: "al"}, "dc"},
		{flow.InstanceQuery{Starter: "al", Participant: "bob"}, "d"},
		{flow.InstanceQuery{Participant: "bea"}, "-c"},
		{flow.InstanceQuery{Participant: "bob", Live: true}, "fda"},
		{flow.InstanceQuery{Within: started["e"].ID}, "-e"},
		{flow.InstanceQuery{Within: started["e"].Tasks[0].Instance}, "-"},
		{flow.InstanceQuery{Live: true}, "f-eda"},
		{flow.InstanceQuery{Status: flow.Suspended}, "d"},
		{flow.InstanceQuery{Status: flow.Ended}, "cb"},
		{flow.InstanceQuery{Outcome: flow.Cancelled}, "c"},
		{flow.InstanceQuery{From: hour(1), Until: hour(3)}, "cb"},
		{flow.InstanceQuery{Variables: amount(1000)}, "ca"},
		{flow.InstanceQuery{Variables: amount("1000")}, "ca"},
		{flow.InstanceQuery{Variables: amount("ten")}, "d"},
		{flow.InstanceQuery{Variables: amount(true)}, "-e"},
		{flow.InstanceQuery{Variables: amount(hour(0))}, "f"},
		{flow.InstanceQuery{Variables: flow.Variables{"amount": 1000, "boss": "bob"}}, "a"},
		{flow.InstanceQuery{Variables: amount(1000), Starter: "al"}, "c"},
	} {
		keys := each(instances(t, e, 2, c.query), func(i flow.Instance) string {
			if i.Parent != "" {
				return "-"
			}
			return i.BusinessKey
		})
		equal(t, fmt.Sprintf("%+v", c.query), strings.Join(keys, ""), c.want)
	}
	Refused(e.Instances.List(t.Context(), flow.InstanceQuery{Variables: amount([]int{1})}))(t, flow.ErrInvalid)
	Refused(e.Instances.List(t.Context(), flow.InstanceQuery{Starter: "\xff"}))(t, flow.ErrInvalid)
	Refused(e.Instances.List(t.Context(), flow.InstanceQuery{Within: "7"}))(t, flow.ErrNotFound)
	Refused(e.Instances.List(t.Context(), flow.InstanceQuery{Paging: flow.Paging{After: "x"}}))(t, flow.ErrInvalid)
	Refused(e.Instances.List(t.Context(), flow.InstanceQuery{Paging: flow.Paging{Limit: flow.MaxPageSize + 1}}))(t, flow.ErrLimit)
}

func TestDefinitionsCountTheirLiveInstances(t *testing.T) {
	t.Parallel()
	e, _, _ := office(t)
	Must(e.Definitions.Deploy(t.Context(), Model("trip", Line(`<userTask id="pack"/>`))))(t)
	live := func(query flow.DefinitionQuery) []string {
		return each(Must(e.Definitions.List(t.Context(), query))(t).Items, func(d flow.Definition) string { return fmt.Sprint(d.Key, d.Version, ":", d.Live) })
	}
	same(t, "all", live(flow.DefinitionQuery{WithLive: true}), []string{"leave1:4", "trip2:0", "trip1:1"})
	same(t, "of one key", live(flow.DefinitionQuery{Key: "trip", WithLive: true}), []string{"trip2:0", "trip1:1"})
}

func TestTaskFilters(t *testing.T) {
	t.Parallel()
	e, started, hour := office(t)
	for _, c := range []struct {
		query flow.TaskQuery
		want  string // each task's business key, if it has one, and node
	}{
		{flow.TaskQuery{}, "afile fapprove approve dapprove"},
		{flow.TaskQuery{User: "bob"}, "afile fapprove"},
		{flow.TaskQuery{User: "hal"}, "afile"},
		{flow.TaskQuery{User: "cy"}, "afile"},
		{flow.TaskQuery{User: "hr"}, ""},
		{flow.TaskQuery{User: "bob", Node: "file"}, "afile"},
		{flow.TaskQuery{User: "bob", Process: "trip"}, ""},
		{flow.TaskQuery{User: "bob", BusinessKey: "a"}, "afile"},
		{flow.TaskQuery{User: "bea", Instance: started["e"].ID}, "approve"},
		{flow.TaskQuery{User: "bob", Instance: started["e"].ID}, ""},
		{flow.TaskQuery{User: "bob", Variables: flow.Variables{"amount": 1000}}, "afile"},
		{flow.TaskQuery{User: "bob", Until: hour(6)}, "fapprove"},
		{flow.TaskQuery{Assignee: "bob"}, "fapprove"},
		{flow.TaskQuery{CandidateGroup: "audit"}, "afile"},
		{flow.TaskQuery{DueBefore: hour(11)}, "fapprove"},
		{flow.TaskQuery{DueBefore: hour(10)}, ""},
		{flow.TaskQuery{From: hour(4), Until: hour(6)}, "fapprove approve"},
		{flow.TaskQuery{Set: flow.ClosedTasks}, "capprove aapprove bfile bapprove"},
		{flow.TaskQuery{Set: flow.ClosedTasks, DoneBy: "bob"}, "aapprove bapprove"},
		{flow.TaskQuery{Set: flow.ClosedTasks, DoneBy: "bob", From: hour(7)}, "aapprove"},
		{flow.TaskQuery{Set: flow.ClosedTasks, Assignee: "bea"}, "capprove"},
		{flow.TaskQuery{Set: flow.ClosedTasks, BusinessKey: "b"}, "bfile bapprove"},
		{flow.TaskQuery{Set: flow.AllTasks, Instance: started["a"].ID}, "aapprove afile"},
	} {
		found := each(tasks(t, e, 1, c.query), func(task flow.Task) string { return task.BusinessKey + task.Node })
		equal(t, fmt.Sprintf("%+v", c.query), strings.Join(found, " "), c.want)
	}
	for _, query := range []flow.TaskQuery{{Set: "some"}, {Set: flow.AllTasks}, {Set: flow.ClosedTasks, User: "bob"}, {User: "bob", CandidateGroup: "hr"}} {
		Refused(e.Tasks.List(t.Context(), query))(t, flow.ErrInvalid)
	}
	equal(t, "suspended", Must(e.Tasks.Get(t.Context(), started["d"].Tasks[0].ID))(t).Suspended, true)

	offered := tasks(t, e, 9, flow.TaskQuery{User: "cy"})[0]
	Must(e.Tasks.Claim(t.Context(), offered.ID, "hal"))(t)
	same(t, "cy's inbox once hal has claimed", nodes(tasks(t, e, 9, flow.TaskQuery{User: "cy"})), nil)
	Must(e.Tasks.Unclaim(t.Context(), offered.ID, "hal"))(t)
	Must(e.Instances.Resume(t.Context(), started["d"].ID, flow.Action{}))(t)
	same(t, "bob's inbox", nodes(tasks(t, e, 9, flow.TaskQuery{User: "bob"})), []string{"file", "approve", "approve"})
}

func TestPagingWithVariablesWithinOneMillisecond(t *testing.T) {
	t.Parallel()
	const count = 330
	clock := NewClock(t, "2026-01-01T00:00:00Z")
	e := open(t, models(Model("one", Line(`<userTask id="a" f:assignee="p"/>`))), assent.WithClock(clock.Now))
	values := flow.Variables{}
	for i, name := range people(30) {
		values[name] = i
	}
	together(t, count, func(int) error {
		return failure(e.Instances.Start(t.Context(), flow.Start{Process: "one", Variables: values}))
	})
	whole := func(query flow.TaskQuery) []flow.Task {
		found := tasks(t, e, 50, query)
		ids := each(found, func(task flow.Task) flow.TaskID { return task.ID })
		slices.Sort(ids)
		equal(t, "tasks", len(found), count)
		equal(t, "different tasks", len(slices.Compact(ids)), count)
		same(t, "variables of each", slices.Compact(each(found, func(task flow.Task) int { return len(task.Variables) })), []int{30})
		return found
	}
	todo := whole(flow.TaskQuery{User: "p", WithVariables: true})
	together(t, count, func(i int) error { return failure(e.Tasks.Complete(t.Context(), todo[i].ID, flow.Completion{By: "p"})) })
	whole(flow.TaskQuery{Set: flow.ClosedTasks, DoneBy: "p", From: clock.Now(), Until: clock.Now().Add(time.Millisecond), WithVariables: true})
	equal(t, "a variable of the last instance", instances(t, e, 100, flow.InstanceQuery{WithVariables: true})[count-1].Variables["p29"], any(flow.Number("29")))
}

func TestIdentifiersCompareByteForByte(t *testing.T) {
	t.Parallel()
	ctx, e := t.Context(), open(t, nil)
	names := []string{"ann", "Ann", "ann ", "ánn", "007", "7", "张三", "张叁", "😀", "😁", `o'b\%_?`, strings.Repeat("😀", flow.MaxNameLength)}
	deploy(t, e, leave)
	for _, name := range names {
		request := flow.Start{Process: "leave", By: name, BusinessKey: name, Title: name, Unique: true, Variables: flow.Variables{"boss": name, name: name}}
		start(t, e.Idempotent(name), request)
		start(t, deploy(t, e.Tenant(name), leave).Idempotent(name), request)
	}
	for _, name := range names {
		for _, view := range []*assent.Engine{e, e.Tenant(name)} {
			for _, query := range []flow.InstanceQuery{{BusinessKey: name}, {Starter: name}, {Participant: name}, {Variables: flow.Variables{name: name}}} {
				same(t, fmt.Sprintf("%+v", query), each(instances(t, view, 9, query), func(i flow.Instance) string { return i.Title }), []string{name})
			}
			same(t, "the inbox", each(tasks(t, view, 9, flow.TaskQuery{User: name}), func(task flow.Task) string { return task.Assignee }), []string{name})
		}
		equal(t, "instances of the tenant", len(instances(t, e.Tenant(name), 9, flow.InstanceQuery{})), 1)
	}
	names = slices.DeleteFunc(names, func(name string) bool { return name == "ann " }) // the directory refuses it
	for _, name := range names {
		Check(t, e.Directory.PutUsers(ctx, flow.User{ID: name, Name: name}))
	}
	users := paged(t, 2, func(p flow.Paging) (flow.Page[flow.User], error) {
		return e.Directory.Users(ctx, flow.UserQuery{Paging: p})
	})
	same(t, "the users", each(users, func(u flow.User) string { return u.Name }), slices.Sorted(slices.Values(names)))
}

func TestTenantsSeeNothingOfEachOther(t *testing.T) {
	t.Parallel()
	ctx, clock := t.Context(), NewClock(t, "2026-01-01T00:00:00Z")
	address, model := Address(t), Model("late", Line(inAnHour, `<userTask id="a" f:candidateGroups="manager"/>`, onMessage))
	before := OpenAt(t, address, assent.WithClock(clock.Now), assent.WithoutBackground())
	for _, tenant := range []string{"one", "two"} {
		Check(t, deploy(t, before.Tenant(tenant), model).Directory.PutUsers(ctx, flow.User{ID: "max", Groups: []string{"manager"}}))
	}
	started := start(t, before.Tenant("one"), flow.Start{Process: "late", By: "ann", BusinessKey: "k", Variables: flow.Variables{"n": 1}})
	file := Must(before.Tenant("one").Instances.Attach(ctx, started.ID, flow.Upload{Name: "f"}))(t)
	timer := jobs(t, before.Tenant("one"), flow.JobQuery{})[0]
	same(t, "the other's jobs", jobs(t, before.Tenant("two"), flow.JobQuery{}), nil)
	Refused(before.Tenant("two").Jobs.Get(ctx, timer.ID))(t, flow.ErrNotFound)
	Refused(before.Tenant("two").Instances.Terminate(ctx, started.ID, flow.Action{}))(t, flow.ErrNotFound)
	Check(t, before.Close())

	clock.Advance(time.Hour)
	e := OpenAt(t, address, assent.WithClock(clock.Now))
	one := e.Tenant("one")
	Eventually(t, "the timer fired", func() bool { return len(Must(one.Tasks.Inbox(ctx, "max"))(t).Items) == 1 })
	task := tasks(t, one, 9, flow.TaskQuery{User: "max"})[0]
	deployment := Must(one.Definitions.Get(ctx, "late"))(t).Deployment
	for _, other := range []*assent.Engine{e.Tenant("two"), e} {
		for _, query := range []flow.TaskQuery{{}, {User: "max"}, {CandidateGroup: "manager"}, {BusinessKey: "k"}} {
			equal(t, fmt.Sprintf("%+v", query), len(tasks(t, other, 9, query)), 0)
		}
		for _, query := range []flow.InstanceQuery{{}, {Live: true}, {Starter: "ann"}, {Participant: "ann"}, {BusinessKey: "k"}, {Variables: flow.Variables{"n": 1}}} {
			equal(t, fmt.Sprintf("%+v", query), len(instances(t, other, 9, query)), 0)
		}
		_, _, attachment := other.History.Attachment(ctx, file.ID)
		for _, err := range []error{
			attachment,
			failure(other.Instances.Get(ctx, started.ID)),
			failure(other.Instances.Executions(ctx, started.ID)),
			failure(other.Instances.Comment(ctx, started.ID, flow.Action{Comment: "hello"})),
			failure(other.Instances.Start(ctx, flow.Start{Process: string(started.Definition)})),
			failure(other.Instances.Message(ctx, flow.Message{Name: "paid", Instance: started.ID})),
			failure(other.Tasks.Get(ctx, task.ID)),
			failure(other.Tasks.Complete(ctx, task.ID, flow.Completion{})),
			failure(other.Tasks.List(ctx, flow.TaskQuery{Instance: started.ID})),
			failure(other.History.Activities(ctx, started.ID, flow.Paging{})),
			failure(other.History.Variables(ctx, started.ID, flow.Paging{})),
			failure(other.History.Attachments(ctx, started.ID, "", flow.Paging{})),
			failure(other.Definitions.Deployment(ctx, deployment)),
			failure(other.Definitions.Resource(ctx, deployment, "late.bpmn")),
			other.Instances.Delete(ctx, started.ID, ""),
		} {
			Refused(0, err)(t, flow.ErrNotFound)
		}
	}
	Must(one.Tasks.Complete(ctx, task.ID, flow.Completion{By: "max"}))(t)
	Refused(e.Tenant("two").Instances.Message(ctx, flow.Message{Name: "paid", BusinessKey: "k"}))(t, flow.ErrState)
	equal(t, "status", Must(one.Instances.Message(ctx, flow.Message{Name: "paid", Process: "late", BusinessKey: "k"}))(t).Status, flow.Ended)
	Refused(one.Purge(ctx, clock.Now()))(t, flow.ErrInvalid)
}
