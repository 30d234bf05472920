package conformance_test

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// move takes the rig's instance to the newest version, after a dry run that must say the same and change nothing.
func (r *rig) move(mapping map[string]string) flow.MoveReport {
	r.t.Helper()
	move, before := flow.Move{To: "p", Instances: []flow.InstanceID{r.id}, Mapping: mapping, DryRun: true}, r.snapshot()
	tried := enginetest.Must(r.Instances.Move(r.ctx, move))(r.t)
	equal(r.t, "the instance after a dry run", r.snapshot(), before)
	move.DryRun = false
	report := enginetest.Must(r.Instances.Move(r.ctx, move))(r.t)
	if equal(r.t, "the report", report, tried); report.Items[0].Refusal != nil {
		equal(r.t, "the instance after a refusal", r.snapshot(), before)
	}
	r.verify()
	return report
}

func (r *rig) mustMove(mapping map[string]string) (changes []string) {
	r.t.Helper()
	moved := r.move(mapping).Items[0]
	if !moved.Done {
		r.t.Fatalf("it was not moved: %+v", moved.Refusal)
	}
	for _, change := range moved.Changes {
		changes = append(changes, fmt.Sprint(change.Kind, " ", change.Step.Node, change.Field))
	}
	return changes
}

func (r *rig) mustNotMove(code flow.Code, step string) flow.MoveReport {
	r.t.Helper()
	report := r.move(nil)
	refusal := report.Items[0].Refusal
	if refusal == nil || refusal.Code != code || refusal.Params["step"] != step {
		r.t.Fatalf("want %s at %s, got %+v", code, step, refusal)
	}
	mentions(r.t, refusal.Message, `"`+step+`"`)
	return report
}

func settings(json string) string {
	return extensions("<assent:settings>" + html.EscapeString(json) + "</assent:settings>")
}

func TestMovingHalfWayThroughAParallelBlock(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	block := func(id, name string) string {
		return subProcess("sub", user("B", settings(`{"by":["b"]}`)), user(id, attribute("name", name), settings(`{"by":["p","q"],"vote":"all"}`)),
			"start2 fork B join end2; fork "+id+" join")
	}
	approve := func(task flow.Task) { r.do(r.Tasks.Approve(r.ctx, task.ID, flow.Decision{By: task.Assignee})) }
	r.deploy(process("p", block("C", "Check"), "start sub D end"))
	r.start(nil)
	approve(r.task("B"))
	approve(r.task("C"))
	held := r.task("C")

	r.deploy(process("p", block("X", "Other"), "start sub D end"))
	equal(t, "the steps to map", r.mustNotMove(flow.CodeStepMissing, "C").Unmatched,
		[]flow.Unmatched{{Step: flow.Step{Node: "C", Name: "Check"}, Needed: true, Candidates: []flow.Step{{Node: "X", Name: "Other"}, {Node: "B"}}}})

	third := r.deploy(process("p", block("C", "Countersign"), "start sub D E end")).Definitions[0]
	equal(t, "the changes", r.mustMove(nil), nil)
	held.Name, held.Definition = "Countersign", third.ID
	equal(t, "q's task", r.tasks(""), []flow.Task{held})
	record := r.snapshot().Records[0]
	equal(t, "the audit trail", []any{record.Action, record.Details}, []any{"move", flow.Variables{"fromVersion": 1, "toVersion": 3}})
	approve(held)
	r.wantTasks("D")
	r.complete("D", nil)
	r.wantTasks("E")
}

func TestMovingLeavesTheWaitsThatTheNewModelCallsFor(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	handler := func(id, event string) string {
		return eventSubProcess(id, element("startEvent", id+"Start", event, `isInterrupting="false"`), id+"Start "+id+"Task")
	}
	timer := func(id, duration string) string { return boundary(id, "A", after(duration), nonInterrupting) }
	r.deploy(process("p", timer("kept", "PT5H"), timer("spent", "PT1H"), timer("changed", "PT6H"), timer("gone", "PT7H"), timer("oldId", "PT8H"),
		boundary("paid", "A", message("paid")), handler("old", message("old")), handler("same", signal("same")), "start A end"))
	r.start(nil)
	r.advance(2 * time.Hour)
	kept := r.jobs()[0]
	r.deploy(process("p", timer("kept", "PT5H"), timer("spent", "PT1H"), timer("changed", "PT1H"), timer("newId", "PT8H"), timer("added", "PT9H"),
		boundary("paid", "A", message("settled")), handler("new", message("new")), handler("same", signal("same")), "start A end; paid B"))
	equal(t, "the changes", r.mustMove(nil), []string{
		"stopsListening oldStart", "timerRemoved changed", "timerRemoved gone", "stopsListening paid",
		"listens newStart", "timerSet changed", "timerSet added", "listens paid",
	})
	var timers []string
	for _, job := range r.jobs() {
		timers = append(timers, job.Node+job.Due.Format(" 15:04"))
	}
	equal(t, "the timers", timers, []string{"kept 14:00", "newId 17:00", "changed 12:00", "added 20:00"})
	equal(t, "the unchanged timer", r.jobs()[0], kept)
	for _, name := range []string{"old", "paid"} {
		enginetest.Refused(r.Instances.Message(r.ctx, flow.Message{Name: name}))(t, flow.ErrState)
	}
	r.do(r.Instances.Message(r.ctx, flow.Message{Name: "new"}))
	r.do(nil, r.Instances.Signal(r.ctx, flow.Signal{Name: "same"}))
	r.do(r.Instances.Message(r.ctx, flow.Message{Name: "settled"}))
	r.wantTasks("B newTask sameTask")
}

func TestMovingKeepsAWorkersLease(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	service := func(id, topic string) string {
		return process("p", element("serviceTask", id, attribute("flowable:class", topic)), "start "+id+" after"+id)
	}
	acquire := func(topic string) []flow.Work {
		return enginetest.Must(r.Jobs.Acquire(r.ctx, flow.Acquisition{Topic: topic, Worker: "w"}))(t)
	}
	r.deploy(service("A", "pay"))
	r.start(nil)
	work := acquire("pay")[0]
	r.deploy(service("A", "wire"))
	r.mustNotMove(flow.CodeStepDiffers, "A")
	r.deploy(service("B", "pay"))
	r.mustMove(map[string]string{"A": "B"})
	equal(t, "the work for others", len(acquire("pay")), 0)
	r.do(nil, r.Jobs.Fail(r.ctx, work.ID, flow.WorkFailure{Worker: "w", Message: "no such account", Retries: new(0)}))

	r.deploy(service("B", "wire"))
	r.mustMove(nil)
	r.wantStatus(flow.Failed)
	r.do(r.Jobs.Retry(r.ctx, r.job().ID, flow.Change{}))
	r.do(nil, r.Jobs.Complete(r.ctx, acquire("wire")[0].ID, flow.WorkResult{Worker: "w"}))
	r.wantTasks("afterB")
}

func TestMovingGivesAJobTheSettingsOfItsNodeType(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	deploy := func(text string) {
		design := `{process: p, nodeTypes: [{key: sms, name: SMS, runs: {topic: sms}, formConfig: [{field: text, type: text}]}],
  steps: [{run: tell, type: sms, settings: {text: "` + text + `"}}]}`
		enginetest.Must(r.Definitions.Deploy(r.ctx, assent.Bytes("p.yaml", []byte(design))))(t)
	}
	deploy("Hello ${who}")
	r.start(flow.Variables{"who": "Ann"})
	deploy("Dear ${who}")
	r.mustMove(nil)
	work := enginetest.Must(r.Jobs.Acquire(r.ctx, flow.Acquisition{Topic: "sms", Worker: "w"}))(t)
	equal(t, "the text", work[0].Settings["text"], "Dear Ann")
}

func TestMovingTheItemsOfALongActivity(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	each := func(parts ...string) string {
		return process("p", element("subProcess", "each", loop("each", times(40)), body(parts...)), "start each Z end")
	}
	r.deploy(each("start2 A end2"))
	r.start(nil)
	r.complete("A", nil)
	before := r.tasks("A")
	r.deploy(process("p", subProcess("each", "start2 A end2"), "start each Z end"))
	r.mustNotMove(flow.CodeStepDiffers, "each")
	r.deploy(each(boundary("late", "B", after("PT1H")), "start2 first B end2; late end3"))
	equal(t, "the changes", r.mustMove(map[string]string{"A": "B"}), []string{"mapped A", "timerSet late", "missed first"})
	if !slices.EqualFunc(r.tasks("B"), before, func(a, b flow.Task) bool { return a.ID == b.ID }) || len(r.jobs()) != 39 {
		t.Fatalf("want 39 tasks with their ids, and a timer for each; got %d and %d", len(r.tasks("B")), len(r.jobs()))
	}
	r.advance(time.Hour)
	r.wantTasks("Z")
}

func TestMovingFreesAJoin(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.deploy(process("p", "start fork A join Z; fork B join; fork xor [false] C join; xor end"))
	r.start(nil)
	r.complete("A", nil)
	r.complete("B", nil)
	r.wantStatus(flow.Failed)
	r.deploy(process("p", "start fork A join Z; fork B join"))
	r.mustMove(nil)
	r.do(r.Jobs.Retry(r.ctx, r.job().ID, flow.Change{}))
	r.wantTasks("Z")

	r.deploy(process("p", "start fork A incl Z; fork B incl; fork C xor incl; xor [false] end"))
	r.start(nil)
	r.complete("A", nil)
	r.complete("B", nil)
	r.deploy(process("p", "start fork A incl Z; fork B incl; fork C end"))
	r.mustNotMove(flow.CodeBranchesDiffer, "C")

	r.deploy(process("p", "start fork A join Z; fork B join; fork xor [false] C join; xor end; fork other"))
	r.start(nil)
	r.complete("A", nil)
	r.complete("B", nil)
	r.deploy(process("p", "start fork A join Z; fork B join; fork other"))
	r.do(r.mustMove(nil), nil)
	r.wantTasks("Z other")
}

func TestMovingHidesAFieldInTitlesAndTheNamesOfTasks(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	model := func(first, access string) string {
		step := func(id, fields string) string {
			return user(id, `name="Pay ${pay}"`, settings(`{"by":["`+id+`"],"fields":{`+fields+`}}`))
		}
		return element("process", "p", settings(`{"title":"A rise to ${pay}"}`), body(step(first, ""), step("cat", access), "start "+first+" cat end"))
	}
	r.deploy(model("bob", ""))
	r.start(flow.Variables{"pay": 98765})
	r.do(r.Tasks.Approve(r.ctx, r.task("bob").ID, flow.Decision{By: "bob"}))
	tells := func() (count int) {
		cat := r.As("cat")
		tasks := enginetest.Must(cat.Tasks.List(r.ctx, flow.TaskQuery{Instance: r.id, Set: flow.AllTasks, WithVariables: true}))(t)
		return strings.Count(asJSON(t, tasks)+asJSON(t, enginetest.Must(cat.Instances.Request(r.ctx, r.id, ""))(t)), "98765")
	}
	if tells() == 0 {
		t.Fatal("the field was hidden before the move")
	}
	r.deploy(model("renamed", ""))
	r.mustMove(map[string]string{"bob": "renamed"})
	r.deploy(model("renamed", `"pay":"hidden"`))
	equal(t, "the changes", r.mustMove(nil), []string{"fieldHidden pay"})
	equal(t, "the times that cat is told the pay", tells(), 0)
}

func TestMovingAllOfAVersionInPages(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	first := r.deploy(process("p", "start A B end")).Definitions[0].ID
	for range 7 {
		r.start(nil)
	}
	r.complete("A", nil)
	r.do(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann", Draft: true}))
	r.deploy(process("p", "start A C end"), process("q", "start A end"))
	run := func(move flow.Move, pages int) (total, done, refused int) {
		for ; pages > 0; pages-- {
			report := enginetest.Must(r.Instances.Move(r.ctx, move))(t)
			total += report.Total
			done += len(filter(report.Items, func(m flow.Moved) bool { return m.Done }))
			refused += len(filter(report.Items, func(m flow.Moved) bool { return m.Refusal != nil }))
			if move.After = report.Next; move.After == "" {
				break
			}
		}
		return total, done, refused
	}
	counts := func(total, done, refused int) []int { return []int{total, done, refused} }
	move := flow.Move{From: first, To: "p", Limit: 3}
	equal(t, "a run that is interrupted", counts(run(move, 1)), []int{7, 2, 1})
	equal(t, "its repetition", counts(run(move, 9)), []int{5, 4, 1})
	move.Mapping = map[string]string{"B": "C"}
	equal(t, "the rest, with a mapping", counts(run(move, 9)), []int{1, 1, 0})
	r.verify()

	for field, wrong := range map[string][]flow.Move{
		"instances": {{To: "p"}, {To: "p", From: first, Instances: []flow.InstanceID{r.id}}},
		"to":        {{From: first}, {From: first, To: "q"}, {From: first, To: string(first)}},
		"mapping":   {{From: first, To: "p", Mapping: map[string]string{"C": "C"}}, {From: first, To: "p", Mapping: map[string]string{"B": "B"}}},
	} {
		for _, move := range wrong {
			equal(t, "the field at fault", enginetest.Refused(r.Instances.Move(r.ctx, move))(t, flow.ErrInvalid).Field, field)
		}
	}
	report := enginetest.Must(r.Idempotent("once").Instances.Move(r.ctx, flow.Move{To: "p", Instances: []flow.InstanceID{"nothing", r.id}}))(t)
	equal(t, "an id that names nothing", report.Items[0].Refusal.Kind, flow.ErrNotFound)
	equal(t, "one that is there already", report.Items[1], flow.Moved{Instance: r.id, From: report.To.ID})
}

func TestMovingOffersToMapAStepWhosePeopleWereChosen(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	model := func(id string) string {
		return process("p", user("A", settings(`{"by":["bob"]}`)), user(id, settings(`{"by":{"chosenBy":"applicant"}}`)), "start A "+id+" end")
	}
	r.deploy(model("B"))
	r.id = enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann", Chosen: map[string][]string{"B": {"cat"}}}))(t).ID
	r.deploy(model("C"))
	equal(t, "the steps to map", r.move(nil).Unmatched, []flow.Unmatched{{Step: flow.Step{Node: "B"}, Candidates: []flow.Step{{Node: "C"}, {Node: "A"}}}})
}

func TestMovingNeverLetsAStepPassForWantOfThePeopleThatItLoses(t *testing.T) {
	t.Parallel()
	const chosen, previous, fixed = `{"chosenBy":"applicant"}`, `{"chosenBy":"previous"}`, `["dan"]`
	model := func(id, by string) string {
		return process("p", user("A", settings(`{"by":["bob"]}`)), `<receiveTask id="W"/>`, user(id, settings(`{"ifNobody":"pass","by":`+by+`}`)), "start A W "+id+" end")
	}
	for name, c := range map[string]struct {
		was, id, is string
		mapped      bool // a mapping helps
	}{
		"the applicant's choice":   {chosen, "C", chosen, true},
		"an approver's choice":     {previous, "C", previous, true},
		"a field that is renamed":  {`{"field":"who"}`, "B", `{"field":"whom"}`, false},
		"a choice that nobody had": {fixed, "B", chosen, false},
	} {
		t.Run(name, func(t *testing.T) {
			r, cat := newRig(t), map[string]map[string][]string{c.was: {"B": {"cat"}}}
			r.deploy(model("B", c.was))
			started := enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"who": "cat"}, Chosen: cat[chosen]}))(t)
			r.id = started.ID
			enginetest.Must(r.Tasks.Approve(r.ctx, started.Tasks[0].ID, flow.Decision{By: "bob", Chosen: cat[previous]}))(t)
			r.deploy(model(c.id, c.is))
			if report := r.mustNotMove(flow.CodePassesUnasked, c.id); c.mapped {
				equal(t, "a mapping is needed", report.Unmatched[0].Needed, true)
				r.mustMove(map[string]string{"B": c.id})
				equal(t, "who is asked", enginetest.Must(r.Instances.Trigger(r.ctx, r.id, flow.Trigger{Node: "W"}))(t).Tasks[0].Assignee, "cat")
				return
			}
			enginetest.Must(r.Instances.Withdraw(r.ctx, r.id, flow.Action{By: "ann"}))(t)
			r.mustMove(nil)
		})
	}
}

func TestMovingNeverLetsAStepPassForWantOfANewRequiredField(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	model := func(field, by string) string {
		return process("p", settings(`{"form":[`+field+`]}`),
			user("A", settings(`{"by":["bob"]}`)), user("B", settings(`{"ifNobody":"pass","by":`+by+`}`)), "start A B end")
	}
	r.deploy(model(`{"field":"why","type":"text"}`, `["dan"]`))
	r.id = enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann"}))(t).ID
	r.deploy(model(`{"field":"who","type":"user","required":true}`, `{"field":"who"}`))
	r.mustNotMove(flow.CodeValueMissing, "B")

	r.do(r.Instances.Withdraw(r.ctx, r.id, flow.Action{By: "ann"}))
	equal(t, "with its applicant, who will fill it in", slices.Contains(r.mustMove(nil), "fieldMissing who"), true)
}

func TestMovingKeepsATitleFromTellingAFieldThatLeftTheForm(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	model := func(field, access string) string {
		return process("p", settings(`{"title":"Raise to ${pay}","form":[{"field":"`+field+`","type":"number"}]}`),
			user("A", settings(`{"by":["bob"],"fields":{`+access+`}}`)), "start A end")
	}
	r.deploy(model("pay", `"pay":"hidden"`))
	r.id = enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"pay": 5}}))(t).ID
	r.deploy(model("days", ""))
	r.mustMove(nil)
	equal(t, "the title", enginetest.Must(r.As("bob").Instances.Get(r.ctx, r.id))(t).Title, "")
}

func TestMovingWarnsOfAStepThatLosesThePeopleOfItsField(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	model := func(field string) string {
		return process("p", settings(`{"form":[{"field":"`+field+`","type":"user"}]}`),
			user("A", settings(`{"by":["bob"]}`)), user("B", settings(`{"by":{"field":"`+field+`"}}`)), "start A B end")
	}
	r.deploy(model("who"))
	r.id = enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"who": "cat"}}))(t).ID
	r.deploy(model("whom"))
	equal(t, "with a mapping", r.mustMove(map[string]string{"field:who": "field:whom"}), []string{"mapped field:who"})
	r.deploy(model("boss"))
	equal(t, "without", r.mustMove(nil), []string{"lacksPeople B"})
}

func TestMovingHidesARenamedFieldUnderItsOldNameInACalledInstance(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	model := func(field, access string) string {
		return process("p", settings(`{"form":[{"field":"`+field+`","type":"number"}]}`),
			`<callActivity id="C" calledElement="k" flowable:inheritVariables="true"/>`, user("A", settings(`{"by":["bob"],"fields":{`+access+`}}`)), "start C A end")
	}
	r.deploy(process("k", "start end"))
	r.deploy(model("pay", ""))
	r.id = enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"pay": 5}}))(t).ID
	seen := func() int {
		return len(enginetest.Must(r.As("bob").History.Variables(r.ctx, r.id, flow.Paging{}))(t).Items)
	}
	equal(t, "the values in sight before", seen(), 2)
	r.deploy(model("salary", `"salary":"hidden"`))
	equal(t, "the changes", r.mustMove(map[string]string{"field:pay": "field:salary"}), []string{"mapped field:pay", "fieldHidden salary"})
	equal(t, "the values in sight after", seen(), 0)
}

func TestMovingKeepsHidingTheFilesThatWereMeantForADroppedField(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	r.deploy(process("p", settings(`{"form":[{"field":"note","type":"attachment"}]}`), user("A", settings(`{"by":["bob"],"fields":{"note":"hidden"}}`)), "start A end"))
	r.id = enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann"}))(t).ID
	enginetest.Must(r.Instances.Attach(r.ctx, r.id, flow.Upload{By: "ann", Name: "doctor.pdf"}))(t)
	for _, policy := range []string{`{"form":[{"field":"days","type":"number"}]}`, `{}`} {
		r.deploy(process("p", settings(policy), user("A", settings(`{"by":["bob"]}`)), "start A end"))
		r.mustMove(nil)
		equal(t, "the files in sight", len(enginetest.Must(r.As("bob").History.Attachments(r.ctx, r.id, "", flow.Paging{}))(t).Items), 0)
	}
}
