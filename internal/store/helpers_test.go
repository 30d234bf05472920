package store_test

import (
	"database/sql"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

const (
	byBoss    = `<userTask id="approve" f:assignee="${boss}"/>`
	byHR      = `<userTask id="file" f:candidateGroups="hr,audit" f:candidateUsers="cy"/>`
	onSignal  = `<intermediateCatchEvent id="hear"><signalEventDefinition signalRef="go"/></intermediateCatchEvent>`
	onMessage = `<intermediateCatchEvent id="wait"><messageEventDefinition messageRef="paid"/></intermediateCatchEvent>`
	inAnHour  = `<intermediateCatchEvent id="pause"><timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></intermediateCatchEvent>`
	byWorker  = `<serviceTask id="pay" f:type="external-worker" f:topic="pay"/>`
	byEach    = `<userTask id="vote" f:assignee="${voter}"><multiInstanceLoopCharacteristics f:collection="voters" f:elementVariable="voter"/></userTask>`
)

var leave = Model("leave", Line(byBoss, byHR))

// everything waits in every way at once, so that it has a row in every live table.
var everything = []assent.Source{leave, Model("everything", `<startEvent id="start"/><parallelGateway id="fork"/>`+
	`<callActivity id="call" calledElement="leave" f:inheritVariables="true"/>`+byEach+onMessage+inAnHour+byWorker+
	Flows("start", "fork", "call")+Flows("fork", "vote")+Flows("fork", "wait")+Flows("fork", "pause")+Flows("fork", "pay"))}

func startEverything(t *testing.T, e *assent.Engine, key string) flow.Result {
	t.Helper()
	result := start(t, e, flow.Start{
		Process: "everything", By: "ann", BusinessKey: key, Unique: true,
		Variables: flow.Variables{"boss": "bob", "voters": people(20), "essay": strings.Repeat("long ", 1000)},
	})
	Must(e.Instances.Comment(t.Context(), result.ID, flow.Action{Comment: "a remark"}))(t)
	Must(e.Instances.Attach(t.Context(), result.ID, flow.Upload{Name: "a.txt", Content: strings.NewReader("a file")}))(t)
	Must(e.Instances.SetVariables(t.Context(), result.ID, flow.Change{Variables: flow.Variables{"days": 3}}))(t)
	return result
}

// open returns an engine with some models, whose tables are verified when the test ends.
func open(t *testing.T, models []assent.Source, options ...assent.Option) *assent.Engine {
	t.Helper()
	e := Open(t, append(options, assent.WithoutBackground())...)
	t.Cleanup(func() { Sound(t, e) })
	return deploy(t, e, models...)
}

func deploy(t *testing.T, e *assent.Engine, models ...assent.Source) *assent.Engine {
	t.Helper()
	for _, model := range models {
		Must(e.Definitions.Deploy(t.Context(), model))(t)
	}
	return e
}

func models(sources ...assent.Source) []assent.Source { return sources }

func start(t *testing.T, e *assent.Engine, request flow.Start) flow.Result {
	t.Helper()
	return Must(e.Instances.Start(t.Context(), request))(t)
}

func leaveFor(boss string) flow.Start {
	return flow.Start{Process: "leave", Variables: flow.Variables{"boss": boss}}
}

func complete(t *testing.T, e *assent.Engine, task flow.Task) flow.Result {
	t.Helper()
	return Must(e.Tasks.Complete(t.Context(), task.ID, flow.Completion{}))(t)
}

func people(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint("p", i)
	}
	return names
}

// paged reads a whole list, and checks that only its last page is short and that every total is right.
func paged[T any](t *testing.T, size int, read func(flow.Paging) (flow.Page[T], error)) (all []T) {
	t.Helper()
	var totals []int
	for paging := (flow.Paging{Limit: size, Count: true}); ; {
		page := Must(read(paging))(t)
		all, totals = append(all, page.Items...), append(totals, *page.Total)
		if paging.After = page.Next; page.Next == "" {
			break
		}
		if len(page.Items) != size || len(all) >= *page.Total {
			t.Fatalf("page %d is not the last, and has %d items after %d of %d", len(totals), len(page.Items), len(all), *page.Total)
		}
	}
	same(t, "the totals", slices.Compact(totals), []int{len(all)})
	return all
}

func tasks(t *testing.T, e *assent.Engine, size int, q flow.TaskQuery) []flow.Task {
	t.Helper()
	return paged(t, size, func(p flow.Paging) (flow.Page[flow.Task], error) { q.Paging = p; return e.Tasks.List(t.Context(), q) })
}

func instances(t *testing.T, e *assent.Engine, size int, q flow.InstanceQuery) []flow.Instance {
	t.Helper()
	return paged(t, size, func(p flow.Paging) (flow.Page[flow.Instance], error) {
		q.Paging = p
		return e.Instances.List(t.Context(), q)
	})
}

func jobs(t *testing.T, e *assent.Engine, q flow.JobQuery) []flow.Job {
	t.Helper()
	return paged(t, 2, func(p flow.Paging) (flow.Page[flow.Job], error) { q.Paging = p; return e.Jobs.List(t.Context(), q) })
}

func each[T, U any](items []T, field func(T) U) (fields []U) {
	for _, item := range items {
		fields = append(fields, field(item))
	}
	return fields
}

func nodes(of []flow.Task) []string { return each(of, func(t flow.Task) string { return t.Node }) }

func same[T comparable](t *testing.T, what string, got, want []T) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	same(t, what, []T{got}, []T{want})
}

// together makes calls at the same moment, and counts their outcomes: "" for a success, or the kind of a refusal.
func together(t *testing.T, count int, call func(i int) error) map[flow.Kind]int {
	t.Helper()
	errs, ready := make([]error, count), make(chan struct{})
	var calls sync.WaitGroup
	for i := range errs {
		calls.Go(func() { <-ready; errs[i] = call(i) })
	}
	close(ready)
	calls.Wait()
	outcomes := map[flow.Kind]int{}
	for _, err := range errs {
		if refusal, ok := errors.AsType[*flow.Error](err); ok {
			outcomes[refusal.Kind]++
		} else {
			Check(t, err)
			outcomes[""]++
		}
	}
	return outcomes
}

func outcomes(t *testing.T, got, want map[flow.Kind]int) {
	t.Helper()
	if !maps.Equal(got, want) {
		t.Errorf("the outcomes are %v, want %v", got, want)
	}
}

func failure[T any](_ T, err error) error { return err }

// rowCounts counts the rows of every table of the schema.
func rowCounts(t *testing.T, db *sql.DB) map[string]int {
	t.Helper()
	counts, schema := map[string]int{}, strings.Join(Must(assent.Migrations(sqlite.Temporary(), 0))(t), "\n")
	for _, table := range regexp.MustCompile(`create table if not exists (\w+)`).FindAllStringSubmatch(schema, -1) {
		var count int
		Check(t, db.QueryRow("select count(*) from "+table[1]).Scan(&count))
		counts[table[1]] = count
	}
	return counts
}

func sameRows(t *testing.T, got, want map[string]int) {
	t.Helper()
	for table := range want {
		equal(t, "the rows of "+table, got[table], want[table])
	}
}
