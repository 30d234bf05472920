package assent_test

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// The methods that were opened to more than administrators. Each holds a viewer to their sight by itself.
var (
	openedToAll = strings.Fields(`
		Definitions.Offers Definitions.Managed Definitions.StartForm Definitions.Insight
		Instances.Start Instances.Get Instances.Find Instances.List Instances.Executions Instances.SetVariables Instances.SetLocalVariables
		Instances.Cancel Instances.Terminate Instances.Suspend Instances.Resume Instances.Delete Instances.Comment Instances.Attach
		Instances.SaveDraft Instances.Submit Instances.Resubmit Instances.Withdraw Instances.Urge Instances.Reopen Instances.Abandon
		Instances.Jump Instances.Copy Instances.Copies Instances.MarkRead Instances.Request Instances.PreviewStart Instances.Preview
		Instances.EvaluateStart Instances.Evaluate Instances.BPMN
		Tasks.Get Tasks.List Tasks.Inbox Tasks.Done Tasks.Counts Tasks.Complete Tasks.Claim Tasks.Unclaim Tasks.Edit Tasks.Variables
		Tasks.LocalVariables Tasks.SetLocalVariables Tasks.Comment Tasks.Attach Tasks.Approve Tasks.Reject Tasks.Return Tasks.TakeBack
		Tasks.Transfer Tasks.Delegate Tasks.AddSigners Tasks.RemoveSigner Tasks.Options Tasks.Evaluate Tasks.ApproveAll Tasks.HandOver
		History.Activities History.Variables History.Participants History.Records History.Comments History.Attachments History.Attachment
		Jobs.Get Jobs.List Jobs.Retry
		Directory.BuiltIn Directory.User Directory.Users Directory.Department Directory.Departments Directory.Names
		Directory.SetStandIn Directory.RemoveStandIn Directory.StandIns Accounts.ChangePassword Accounts.SignOut
		Engine.As Engine.In Engine.Tenant Engine.Idempotent Engine.Ping Engine.Close`)
	openedToDesigners = strings.Fields(`Definitions.Deploy Definitions.Check Definitions.Get Definitions.List Definitions.BPMN Definitions.SetDisabled
		Definitions.Deployments Definitions.Deployment Definitions.Resource Calendars.Get Calendars.List Directory.Labels
		Models.Create Models.Import Models.FromDefinition Models.Get Models.List Models.Save Models.Delete Models.Publish Models.BPMN
		Models.Check Models.Hidden Models.Try Models.Evaluate NodeTypes.List NodeTypes.Put NodeTypes.Delete`)
)

// soundArgument is one that passes the checks which come before a viewer's.
func soundArgument(ctx context.Context, t reflect.Type) reflect.Value {
	for _, known := range []any{
		ctx, flow.OfRole, flow.ByOIDC, flow.Calendar{Name: "office", Hours: []string{"09:00-17:00"}}, flow.Message{Name: "m"}, flow.Signal{Name: "s"},
		flow.Acquisition{Topic: "t", Worker: "w"}, flow.Credentials{User: "ann"}, flow.UserChange{ID: "ann", Disabled: new(true)},
		flow.WorkResult{Worker: "w"}, flow.WorkFailure{Worker: "w"}, assent.Bytes("p.yaml", []byte("{process: p, steps: []}")),
	} {
		if reflect.TypeOf(known).AssignableTo(t) {
			return reflect.ValueOf(known)
		}
	}
	if t.Kind() == reflect.String {
		return reflect.ValueOf("something long enough").Convert(t)
	}
	return reflect.Zero(t)
}

// failures calls every method of an engine and of its services, but for some.
func failures(t *testing.T, engine *assent.Engine, except []string) map[string]error {
	t.Helper()
	services, found := map[string]reflect.Value{"Engine": reflect.ValueOf(engine)}, map[string]error{}
	for field, service := range reflect.ValueOf(*engine).Fields() {
		if field.IsExported() {
			services[field.Name] = service
		}
	}
	for name, service := range services {
		for method, call := range service.Methods() {
			if slices.Contains(except, name+"."+method.Name) {
				continue
			}
			var args []reflect.Value
			for in := range call.Type().Ins() {
				if call.Type().IsVariadic() && len(args) == call.Type().NumIn()-1 {
					in = in.Elem()
				}
				args = append(args, soundArgument(t.Context(), in))
			}
			results := call.Call(args)
			found[name+"."+method.Name], _ = results[len(results)-1].Interface().(error)
		}
	}
	return found
}

func TestWhatWasNotOpenedIsClosed(t *testing.T) {
	engine := enginetest.Open(t, assent.WithoutBackground())
	enginetest.Check(t, engine.Directory.PutUsers(t.Context(),
		flow.User{ID: "dan", Rights: []flow.Right{flow.Designer}}, flow.User{ID: "gone", Rights: []flow.Right{flow.Administrator}, Disabled: true}))
	for viewer, opened := range map[string][]string{"ann": openedToAll, "gone": openedToAll, "": openedToAll, "dan": slices.Concat(openedToAll, openedToDesigners)} {
		for method, err := range failures(t, engine.As(viewer), opened) {
			if !errors.Is(err, flow.ErrForbidden) {
				t.Errorf("%s as %q: want it forbidden, got %v", method, viewer, err)
			}
		}
	}
	for method, err := range failures(t, engine.As("dan"), openedToAll) {
		if slices.Contains(openedToDesigners, method) && errors.Is(err, flow.ErrForbidden) {
			t.Errorf("%s is refused to a designer: %v", method, err)
		}
	}
	for _, viewer := range []string{"", "gone"} {
		enginetest.Refused(engine.As(viewer).Instances.List(t.Context(), flow.InstanceQuery{}))(t, flow.ErrForbidden)
	}
}

const bonusModel = `
process: bonus
name: Bonus
title: "Bonus of ${amount} for Zoë"
number: "B-{00}"
managers: [{role: boss}]
form:
  - {field: amount, type: number, label: Amount}
  - {field: share, type: number}
  - {field: paid, type: number, computed: amount * share}
  - {field: twice, type: number, computed: share * 2}
  - {field: why, type: choice, options: [{value: sales, label: Good sales}]}
steps:
  - {approve: blind, by: [hugh], fields: {amount: hidden, share: edit}}
  - {set: check, variables: {ratio: "${share > 5 ? amount.missing : 1}"}}
  - {approve: last, by: [bea]}
`

type office struct {
	*assent.Engine
	t     *testing.T
	clock *enginetest.Clock
}

func newOffice(t *testing.T, models ...string) office {
	t.Helper()
	clock := enginetest.NewClock(t, "2026-01-05T09:00:00Z")
	o := office{enginetest.Open(t, assent.WithClock(clock.Now), assent.WithoutBackground()), t, clock}
	for _, model := range models {
		o.deploy(model)
	}
	enginetest.Check(t, o.Directory.PutUsers(t.Context(),
		flow.User{ID: "mia", Roles: []string{"boss"}}, flow.User{ID: "root", Rights: []flow.Right{flow.Administrator}}))
	return o
}

func (o office) deploy(model string) flow.DefinitionID {
	o.t.Helper()
	return enginetest.Must(o.Definitions.Deploy(o.t.Context(), assent.Bytes("model.yaml", []byte(model))))(o.t).Definitions[0].ID
}

func (o office) bonus() flow.Result {
	o.t.Helper()
	start := flow.Start{Process: "bonus", Variables: flow.Variables{"amount": 7431, "share": 1, "why": "sales"}}
	return enginetest.Must(o.As("ann").Instances.Start(o.t.Context(), start))(o.t)
}

func (o office) instances(viewer string, query flow.InstanceQuery) []flow.Instance {
	o.t.Helper()
	return enginetest.Must(o.As(viewer).Instances.List(o.t.Context(), query))(o.t).Items
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestAnApplicantCannotReplaceTheTitleOfAProcess(t *testing.T) {
	o, start := newOffice(t, bonusModel), flow.Start{Process: "bonus", By: "ann", Title: "Bonus of 1", Variables: flow.Variables{"amount": 7431}}
	equal(t, "field", enginetest.Refused(o.As("ann").Instances.Start(t.Context(), start))(t, flow.ErrForbidden).Field, "title")
	equal(t, "the host's title", enginetest.Must(o.Instances.Start(t.Context(), start))(t).Tasks[0].Title, start.Title)
}

func TestTheTasksThatAnEditOpensHaveTheNewTitle(t *testing.T) {
	o := newOffice(t, `{process: p, title: "For ${amount}", steps: [{approve: a, by: [bob], fields: {amount: edit}}, {approve: b, by: [cat]}]}`)
	task := enginetest.Must(o.Instances.Start(t.Context(), flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"amount": 500}}))(t).Tasks[0]
	result := enginetest.Must(o.Tasks.Approve(t.Context(), task.ID, flow.Decision{By: "bob", Variables: flow.Variables{"amount": 80}}))(t)
	equal(t, "title", result.Tasks[0].Title, "For 80")
}

func TestASearchDoesNotTellAHiddenField(t *testing.T) {
	o := newOffice(t, bonusModel)
	enginetest.Must(o.As("hugh").Instances.Copy(t.Context(), o.bonus().ID, flow.Sharing{Users: []string{"cora"}}))(t)
	for _, c := range []struct {
		search    string
		variables flow.Variables
		found     int // by those from whom the amount is hidden
	}{
		{"7431", nil, 0}, {"BONUS Zoë", nil, 0}, {"b-01", nil, 1}, {"", flow.Variables{"amount": 7431}, 0}, {"", flow.Variables{"why": "sales"}, 1},
	} {
		query := flow.InstanceQuery{Search: c.search, Variables: c.variables}
		tasks := enginetest.Must(o.As("hugh").Tasks.List(t.Context(), flow.TaskQuery{Search: c.search, Variables: c.variables}))(t)
		copies := enginetest.Must(o.As("cora").Instances.Copies(t.Context(), flow.CopyQuery{Search: c.search, Variables: c.variables}))(t)
		got := []int{len(o.instances("hugh", query)), len(tasks.Items), len(copies.Items), len(o.instances("ann", query)), len(o.instances("zed", query))}
		equal(t, c.search, got, []int{c.found, c.found, c.found, 1, 0})
	}
	equal(t, "a wildcard", len(o.instances("ann", flow.InstanceQuery{Search: "%"})), 0)
	row := o.instances("hugh", flow.InstanceQuery{WithSummary: true})[0]
	equal(t, "the row", []any{row.Title, row.ProcessName, row.Variables, len(row.Summary), row.Summary[2].Value}, []any{"", "Bonus", flow.Variables(nil), 3, "Good sales"})
}

func TestNeitherAFormNorARefusalTellsAHiddenField(t *testing.T) {
	o := newOffice(t, bonusModel)
	task, hugh, six := o.bonus().Tasks[0].ID, o.As("hugh").Tasks, flow.Variables{"share": 6}
	state := enginetest.Must(hugh.Evaluate(t.Context(), task, flow.Submission{Variables: six}))(t)
	equal(t, "the form", state, flow.FormState{
		Shown: map[string]bool{"share": true, "twice": true, "why": true}, Variables: flow.Variables{"twice": flow.Number("12")}, Faults: map[string]string{},
	})
	told := enginetest.Refused(o.Tasks.Approve(t.Context(), task, flow.Decision{By: "hugh", Variables: six}))(t, flow.ErrEvaluation)
	kept := enginetest.Refused(hugh.Approve(t.Context(), task, flow.Decision{Variables: six}))(t, flow.ErrEvaluation)
	if !strings.Contains(told.Message, "amount") || strings.Contains(kept.Message, "amount") || kept.Cause != nil {
		t.Errorf("the host is told %q, and the approver %q", told, kept)
	}
}

func TestWhatIsMadeFromAHiddenFieldIsHidden(t *testing.T) {
	o := newOffice(t, `
process: bonus
form:
  - {field: amount, type: number}
  - {field: share, type: number}
  - {field: yearly, type: number, computed: amount * 12}
  - {field: rough, type: number, computed: yearly * 2}
  - {field: stated, type: number, computed: amount * 3}
  - {field: why, type: text}
steps:
  - {set: note, variables: {memo: {text: "It is ${rough}"}, plain: 1}}
  - {approve: blind, by: [hugh], fields: {amount: hidden, stated: read}}
`)
	seen := enginetest.Must(o.As("hugh").Instances.Get(t.Context(), o.bonus().ID))(t).Variables
	equal(t, "what the approver sees", slices.Sorted(maps.Keys(seen)), []string{"plain", "share", "stated", "why"})
}

func TestAStandInNeverSeesMoreThanTheHolder(t *testing.T) {
	o := newOffice(t, bonusModel)
	id, sue := o.bonus().ID, o.As("sue").Instances
	enginetest.Refused(sue.Get(t.Context(), id))(t, flow.ErrNotFound)
	standIn := flow.StandIn{Holder: "hugh", StandIn: "sue", Until: o.clock.Now().Add(time.Hour)}
	enginetest.Refused(0, o.As("sue").Directory.SetStandIn(t.Context(), standIn))(t, flow.ErrForbidden)
	enginetest.Check(t, o.As("hugh").Directory.SetStandIn(t.Context(), standIn))
	enginetest.Must(sue.Comment(t.Context(), id, flow.Action{Comment: "which makes me a participant"}))(t)
	for range 2 {
		seen := enginetest.Must(sue.Get(t.Context(), id))(t)
		equal(t, "what she sees", []any{seen.Title, seen.Variables["amount"], seen.Variables["why"]}, []any{"", nil, "sales"})
		o.clock.Advance(2 * time.Hour)
	}
}

func TestADraftIsItsApplicantsAloneEvenOnceGivenUp(t *testing.T) {
	o := newOffice(t, bonusModel)
	id := enginetest.Must(o.As("ann").Instances.Start(t.Context(), flow.Start{Process: "bonus", Draft: true}))(t).ID
	for _, giveUp := range []bool{false, true} {
		if giveUp {
			enginetest.Must(o.As("ann").Instances.Cancel(t.Context(), id, flow.Action{}))(t)
		}
		for _, viewer := range []string{"mia", "root"} {
			enginetest.Refused(o.As(viewer).Instances.Get(t.Context(), id))(t, flow.ErrNotFound)
			equal(t, viewer, len(o.instances(viewer, flow.InstanceQuery{Managed: true})), 0)
		}
		equal(t, "ann", len(o.instances("ann", flow.InstanceQuery{Starter: "ann"})), 1)
	}
	id = enginetest.Must(o.As("ann").Instances.Start(t.Context(), flow.Start{Process: "bonus", Draft: true}))(t).ID
	enginetest.Must(o.As("ann").Instances.Submit(t.Context(), id, flow.Submission{}))(t)
	equal(t, "once submitted", len(o.instances("mia", flow.InstanceQuery{Managed: true})), 1)
}

func TestAManagerPagesThroughTheProcessesThatTheyManage(t *testing.T) {
	o := newOffice(t, bonusModel, "{process: trip, managers: [mia], steps: []}", "{process: other, steps: []}")
	var want, got []flow.InstanceID
	for _, key := range []string{"trip", "bonus", "other", "trip", "trip", "bonus"} {
		if id := enginetest.Must(o.As("ann").Instances.Start(t.Context(), flow.Start{Process: key}))(t).ID; key != "other" {
			want = slices.Insert(want, 0, id)
		}
	}
	for query := (flow.InstanceQuery{Managed: true, Paging: flow.Paging{Limit: 2, Count: true}}); ; {
		page := enginetest.Must(o.As("mia").Instances.List(t.Context(), query))(t)
		for _, instance := range page.Items {
			got = append(got, instance.ID)
		}
		equal(t, "the total", *page.Total, len(want))
		if query.After = page.Next; page.Next == "" {
			break
		}
	}
	equal(t, "the instances", got, want)
	equal(t, "someone else's", len(o.instances("zed", flow.InstanceQuery{Managed: true})), 0)
	equal(t, "the processes", len(enginetest.Must(o.As("mia").Definitions.Managed(t.Context()))(t)), 2)
}

func TestOnlyAProgramStartsOrSteersWhatIsProgramOnly(t *testing.T) {
	o, ctx := newOffice(t, "{process: order, programOnly: true, steps: [{approve: check, by: {field: leader}}]}"), t.Context()
	ann, byHugh := o.As("ann"), flow.Start{Process: "order", By: "ann", Variables: flow.Variables{"leader": "hugh"}}
	enginetest.Refused(ann.Instances.Start(ctx, byHugh))(t, flow.ErrForbidden)
	equal(t, "what ann is offered", len(enginetest.Must(ann.Definitions.Offers(ctx, "ann"))(t)), 0)
	id := enginetest.Must(o.Instances.Start(ctx, byHugh))(t).ID
	enginetest.Must(ann.Instances.Withdraw(ctx, id, flow.Action{}))(t)
	enginetest.Refused(ann.Instances.Resubmit(ctx, id, flow.Submission{Variables: flow.Variables{"leader": "zed"}}))(t, flow.ErrForbidden)
	equal(t, "who is asked", enginetest.Must(ann.Instances.Resubmit(ctx, id, flow.Submission{}))(t).Tasks[0].Assignee, "hugh")
}

func TestNobodyWhoSignsInReplacesThePeopleOfWhatIsProgramOnly(t *testing.T) {
	o, ctx := newOffice(t, `{process: order, programOnly: true, steps: [{approve: check, by: {chosenBy: applicant}, fields: {note: edit}},
		{approve: sign, by: {expression: "var:getOrDefault('boss', 'bea')"}}]}`), t.Context()
	ann, hugh, given := o.As("ann"), o.As("hugh"), map[string][]string{"check": {"hugh"}}
	id := enginetest.Must(o.Instances.Start(ctx, flow.Start{Process: "order", By: "ann", Chosen: given}))(t).ID
	enginetest.Must(ann.Instances.Withdraw(ctx, id, flow.Action{}))(t)
	enginetest.Refused(ann.Instances.Resubmit(ctx, id, flow.Submission{Chosen: map[string][]string{"check": {"zed"}}}))(t, flow.ErrForbidden)
	task := enginetest.Must(ann.Instances.Resubmit(ctx, id, flow.Submission{Chosen: given}))(t).Tasks[0].ID
	enginetest.Refused(hugh.Tasks.Approve(ctx, task, flow.Decision{Variables: flow.Variables{"boss": "hugh"}}))(t, flow.ErrForbidden)
	equal(t, "who signs", enginetest.Must(hugh.Tasks.Approve(ctx, task, flow.Decision{Variables: flow.Variables{"note": "fine"}}))(t).Tasks[0].Assignee, "bea")
}

func TestStartsAreEachViewersOwn(t *testing.T) {
	o, ctx := newOffice(t, "{process: board, starters: [mia], steps: []}"), t.Context()
	old := o.deploy("{process: trip, steps: []}")
	o.deploy("{process: trip, steps: [{approve: check, by: [bea]}]}")
	equal(t, "the offers", len(enginetest.Must(o.As("ann").Definitions.Offers(ctx, ""))(t)), 1)
	equal(t, "the form", enginetest.Refused(o.As("ann").Definitions.StartForm(ctx, "board", ""))(t, flow.ErrForbidden).Code, flow.CodeMayNotStart)
	equal(t, "an old version", enginetest.Refused(o.As("ann").Instances.Start(ctx, flow.Start{Process: string(old)}))(t, flow.ErrState).Code, flow.CodeProcessSuperseded)

	start := flow.Start{Process: "trip", BusinessKey: "T-1"}
	hers := enginetest.Must(o.As("ann").Idempotent("once").Instances.Start(ctx, start))(t).ID
	equal(t, "again", enginetest.Must(o.As("ann").Idempotent("once").Instances.Start(ctx, start))(t).ID, hers)
	refusal := enginetest.Refused(o.As("zed").Idempotent("once").Instances.Start(ctx, start))(t, flow.ErrDuplicate)
	if refusal.Code != flow.CodeDuplicateBusinessKey || refusal.Instance != "" || strings.Contains(refusal.Message, string(hers)) {
		t.Errorf("someone else with the same keys is told %+v", *refusal)
	}
}

func TestInsightMeasuresStepsAndDays(t *testing.T) {
	o := newOffice(t, "{process: trip, managers: [mia], steps: [{approve: check, name: Check, by: [bea]}]}")
	var tasks []flow.TaskID
	for range 21 {
		tasks = append(tasks, enginetest.Must(o.As("ann").Instances.Start(t.Context(), flow.Start{Process: "trip"}))(t).Tasks[0].ID)
	}
	for i, task := range tasks[1:] {
		decide := o.As("bea").Tasks.Approve
		if o.clock.Advance(time.Hour); i < 3 {
			decide = o.As("bea").Tasks.Reject
		}
		enginetest.Must(decide(t.Context(), task, flow.Decision{}))(t)
	}
	query := flow.InsightQuery{Process: "trip"}
	insight := enginetest.Must(o.As("mia").Definitions.Insight(t.Context(), query))(t)
	took := flow.Timing{Ended: 20, Open: 1, Median: (10 * time.Hour).Milliseconds(), P95: (19 * time.Hour).Milliseconds()}
	equal(t, "the time", insight.Time, took)
	equal(t, "the steps", insight.Steps, []flow.StepTime{{Step: flow.Step{Node: "check", Name: "Check"}, Timing: took}})
	equal(t, "the days", insight.Days[28:], []flow.Day{
		{Date: "2026-01-05", Started: 21, Outcomes: map[flow.Outcome]int{flow.Approved: 17, flow.Rejected: 3}},
		{Date: "2026-01-06", Outcomes: map[flow.Outcome]int{}},
	})
	enginetest.Refused(o.As("bea").Definitions.Insight(t.Context(), query))(t, flow.ErrForbidden)
	query.From = o.clock.Now().AddDate(-2, 0, 0)
	enginetest.Refused(o.Definitions.Insight(t.Context(), query))(t, flow.ErrLimit)
}

func TestATimerFindsThePeopleOfItsOwnTenant(t *testing.T) {
	const model = "{process: p, steps: [{wait: w, for: PT1H}, {approve: a, by: {role: manager}}]}"
	ctx, clock, database := t.Context(), enginetest.NewClock(t, "2026-01-05T09:00:00Z"), sqlite.File(filepath.Join(t.TempDir(), "assent.db"))
	engine := enginetest.Must(assent.Open(ctx, database, assent.WithClock(clock.Now)))(t)
	for tenant, users := range map[string][]flow.User{
		"one": {{ID: "max", Roles: []string{"manager"}}},
		"two": {{ID: "max", Roles: []string{"manager"}, Rights: []flow.Right{flow.Administrator}}, {ID: "tom", Roles: []string{"manager"}}},
	} {
		enginetest.Must(engine.Tenant(tenant).Definitions.Deploy(ctx, assent.Bytes("p.yaml", []byte(model))))(t)
		enginetest.Check(t, engine.Tenant(tenant).Directory.PutUsers(ctx, users...))
	}
	id := enginetest.Must(engine.Tenant("one").As("ann").Instances.Start(ctx, flow.Start{Process: "p"}))(t).ID
	enginetest.Check(t, engine.Close())

	clock.Advance(time.Hour)
	engine = enginetest.Must(assent.Open(ctx, database, assent.WithClock(clock.Now)))(t)
	defer func() { enginetest.Check(t, engine.Close()) }()
	one, two := engine.Tenant("one").As("max"), engine.Tenant("two").As("max")
	var tasks []flow.Task
	for deadline := time.Now().Add(time.Minute); len(tasks) == 0 && time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		tasks = enginetest.Must(engine.Tenant("one").Tasks.List(ctx, flow.TaskQuery{Instance: id}))(t).Items
	}
	if len(tasks) != 1 || tasks[0].Assignee != "max" {
		t.Fatalf("the tasks are %+v", tasks)
	}
	equal(t, "his counts", enginetest.Must(one.Tasks.Counts(ctx, ""))(t), flow.Counts{Todo: 1})
	equal(t, "his namesake's counts", enginetest.Must(two.Tasks.Counts(ctx, ""))(t), flow.Counts{})
	equal(t, "his namesake's list", len(enginetest.Must(two.Instances.List(ctx, flow.InstanceQuery{}))(t).Items), 0)
	enginetest.Refused(two.Instances.Get(ctx, id))(t, flow.ErrNotFound)
	enginetest.Refused(two.Tasks.Approve(ctx, tasks[0].ID, flow.Decision{}))(t, flow.ErrNotFound)
}

func TestARequestThatIsBackWithItsApplicantSaysSo(t *testing.T) {
	o, ctx := newOffice(t, bonusModel), t.Context()
	started := o.bonus()
	enginetest.Must(o.As("hugh").Instances.Copy(ctx, started.ID, flow.Sharing{Users: []string{"cora"}}))(t)
	said := func() []bool {
		return []bool{
			enginetest.Must(o.As("ann").Instances.Request(ctx, started.ID, ""))(t).Instance.WithApplicant,
			o.instances("ann", flow.InstanceQuery{WithSummary: true})[0].WithApplicant,
			enginetest.Must(o.Tasks.List(ctx, flow.TaskQuery{Instance: started.ID, WithSummary: true}))(t).Items[0].WithApplicant,
			enginetest.Must(o.As("cora").Instances.Copies(ctx, flow.CopyQuery{WithSummary: true}))(t).Items[0].WithApplicant,
		}
	}
	listed := func(whether flow.Whether) []int {
		return []int{
			len(o.instances("ann", flow.InstanceQuery{WithApplicant: whether})),
			len(enginetest.Must(o.Tasks.List(ctx, flow.TaskQuery{Instance: started.ID, WithApplicant: whether, Paging: flow.Paging{Limit: 1}}))(t).Items),
			len(enginetest.Must(o.As("cora").Instances.Copies(ctx, flow.CopyQuery{WithApplicant: whether}))(t).Items),
		}
	}
	equal(t, "submitted", said(), make([]bool, 4))
	equal(t, "lists once submitted", [][]int{listed(flow.Only), listed(flow.Without)}, [][]int{{0, 0, 0}, {1, 1, 1}})
	enginetest.Must(o.As("hugh").Tasks.Return(ctx, started.Tasks[0].ID, flow.Return{To: "applicant"}))(t)
	equal(t, "returned", said(), []bool{true, true, true, true})
	equal(t, "lists once returned", [][]int{listed(flow.Only), listed(flow.Without)}, [][]int{{1, 1, 1}, {0, 0, 0}})
	enginetest.Refused(o.Instances.List(ctx, flow.InstanceQuery{WithApplicant: "maybe"}))(t, flow.ErrInvalid)
	enginetest.Must(o.As("ann").Instances.Resubmit(ctx, started.ID, flow.Submission{}))(t)
	equal(t, "submitted again", said(), make([]bool, 4))
}
