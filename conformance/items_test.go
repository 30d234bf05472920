package conformance_test

import (
	"fmt"
	"html"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// Above 16 items, a multi-instance activity keeps them in pages that are read on demand. These tests cross that size.

func people(count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprintf("person%04d", i))
	}
	return names
}

const assignedToItem = `flowable:assignee="${item}"`

// completeAll completes the tasks at a node, the newest first, until there are none, and returns their assignees.
func (r *rig) completeAll(node string) (assignees []string) {
	r.t.Helper()
	for tasks := r.tasks(node); len(tasks) > 0; tasks = r.tasks(node) {
		for _, task := range slices.Backward(tasks) {
			r.do(r.Tasks.Complete(r.ctx, task.ID, flow.Completion{Variables: flow.Variables{"vote": "yes from " + task.Assignee}}))
			assignees = append(assignees, task.Assignee)
		}
		r.snapshot().check(r.t)
	}
	r.verify()
	return assignees
}

func TestEveryItemRunsOnceAndIsGatheredInOrder(t *testing.T) {
	base := newRig(t)
	gather := extensions(`<flowable:variableAggregation target="votes"><variable source="item"/></flowable:variableAggregation>`)
	for _, count := range []int{16, 17, 33} {
		for _, order := range []string{"", sequential} {
			each := loop("each", order, overItems, gather)
			for name, activity := range map[string]string{
				"task":        user("each", assignedToItem, each),
				"async":       user("each", assignedToItem, `flowable:async="true"`, each),
				"sub-process": subProcess("each", each, "start2 fork A join end2; fork join", user("A", assignedToItem)),
				"call":        call("each", "q", `flowable:inheritVariables="true"`, each),
			} {
				t.Run(fmt.Sprint(name, " ", count, order), func(t *testing.T) {
					r := base.in(t)
					r.deploy(process("p", "start each end", activity), process("q", "start A end", user("A", assignedToItem)))
					r.start(flow.Variables{"items": people(count)})
					equal(t, "who had a task", slices.Sorted(slices.Values(r.completeAll(""))), people(count))
					var votes []flow.Variables
					for _, person := range people(count) {
						votes = append(votes, flow.Variables{"item": person})
					}
					equal(t, "the list", r.instance().Variables["votes"], votes)
					r.wantStatus(flow.Ended)
				})
			}
		}
	}
}

func TestASequenceFollowsChangesToALongList(t *testing.T) {
	r := newRig(t)
	r.deploy(process("p", "start A end", user("A", assignedToItem, loop("A", sequential, overItems))))
	names := people(260) // stored apart from the state, in more than one piece
	r.start(flow.Variables{"items": names})
	names[1], names[258] = "ann", "bob"
	r.complete("A", flow.Variables{"items": names})
	for _, name := range names[1:] {
		equal(t, "the next assignee", r.task("A").Assignee, name)
		r.complete("A", nil)
	}
	r.wantStatus(flow.Ended)
}

func TestWhatEndsAnActivityReachesEveryPage(t *testing.T) {
	base := newRig(t)
	nested := func(outer ...string) string {
		return subProcess("each", loop("each", append(outer, times(17))...), "start2 inner end2",
			subProcess("inner", loop("inner", times(17)), "start3 A xor [how == 'error'] oops; xor [how == 'all'] stop; xor end3",
				element("endEvent", "oops", bpmnError("oops")), element("endEvent", "stop", trigger("terminate", `flowable:terminateAll="true"`))))
	}
	completeLast := func(how string) func(*rig) {
		return func(r *rig) {
			tasks := r.tasks("A")
			r.do(r.Tasks.Complete(r.ctx, tasks[len(tasks)-1].ID, flow.Completion{Variables: flow.Variables{"how": how}}))
		}
	}
	for name, c := range map[string]struct {
		activity string
		end      func(*rig)
		left     string
	}{
		"a timer":               {nested(), func(r *rig) { r.advance(time.Hour) }, "Late"},
		"an error":              {nested(), completeLast("error"), "Failed"},
		"a terminate end event": {nested(), completeLast("all"), ""},
		"a completion condition": {nested(until("nrOfCompletedInstances == 1")), func(r *rig) {
			for range 17 {
				completeLast("")(r)
			}
		}, "Next"},
	} {
		t.Run(name, func(t *testing.T) {
			r := base.in(t)
			r.deploy(process("p", "start each Next; late Late; failed Failed", c.activity,
				boundary("late", "each", after("PT1H")), boundary("failed", "each", bpmnError("oops"))))
			r.start(nil)
			r.wantTasks(strings.Repeat("A ", 17*17))
			c.end(r)
			r.wantTasks(c.left)
			r.snapshot().check(t)
			r.verify()
		})
	}
}

func TestEventsReachTheItemsOfEveryPage(t *testing.T) {
	const count = 40
	r := newRig(t)
	r.deploy(process("p", "start each end", subProcess("each", loop("each", times(count)), "start2 hear ready wait get poke A end2",
		catch("hear", signal("s")), catch("ready", when("go")), catch("wait", after("PT${40 - loopCounter}M")),
		catch("get", trigger("message", `flowable:messageExpression="m${loopCounter}"`)), element("receiveTask", "poke"),
		user("A", `flowable:assignee="u${loopCounter}"`))))
	r.start(nil)
	r.do(nil, r.Instances.Signal(r.ctx, flow.Signal{Name: "s"}))
	r.do(r.Instances.SetVariables(r.ctx, r.id, flow.Change{Variables: flow.Variables{"go": true}}))
	r.do(r.Instances.Suspend(r.ctx, r.id, flow.Action{}))
	r.advance(time.Hour)
	r.do(r.Instances.Resume(r.ctx, r.id, flow.Action{}))
	for _, n := range []int{39, 0, 17} {
		r.do(r.Instances.Message(r.ctx, flow.Message{Name: fmt.Sprint("m", n)}))
	}
	r.do(r.Instances.Trigger(r.ctx, r.id, flow.Trigger{Node: "poke"}))
	equal(t, "the item that was triggered", r.task("A").Assignee, "u39")
	waiting := filter(r.snapshot().Tokens, func(x flow.Execution) bool { return x.Node == "get" })
	equal(t, "the items that wait for their message", len(waiting), count-3)
	r.verify()
}

func TestALongActivityCanRunAgain(t *testing.T) {
	r := newRig(t)
	r.deploy(process("p", "start A B A", user("A", loop("A", times(20), until("nrOfCompletedInstances == 2")))))
	r.start(nil)
	stale := r.tasks("A")[19].ID
	r.complete("A", nil)
	r.complete("A", nil)
	r.complete("B", nil)
	enginetest.Refused(r.Tasks.Complete(r.ctx, stale, flow.Completion{}))(t, flow.ErrState)
	r.wantTasks(strings.Repeat("A ", 20))
	r.verify()
}

func TestEveryItemOfALongActivityIsCompensatedLatestFirst(t *testing.T) {
	r := newRig(t)
	const count = 200
	r.deploy(process("p", "start A C throw end",
		element("manualTask", "A", loop("A", sequential, overItems)), boundary("undo", "A", trigger("compensate")),
		user("B", assignedToItem, `isForCompensation="true"`), `<association id="link" sourceRef="undo" targetRef="B"/>`,
		element("intermediateThrowEvent", "throw", trigger("compensate"))))
	r.start(flow.Variables{"items": people(count)})
	r.do(r.Tasks.Complete(r.ctx, r.tasks("C")[0].ID, flow.Completion{}))
	var undone []string
	for _, task := range slices.Backward(r.tasks("B")) {
		undone = append(undone, task.Assignee)
	}
	equal(t, "who is compensated", undone, people(count))
}

func TestAComputedFieldFollowsAGatheredTableAndAListener(t *testing.T) {
	r := newRig(t)
	form := html.EscapeString(`{"form":[{"field":"rate","type":"number","default":1},{"field":"rows","type":"table","columns":[{"field":"item","type":"number"}]},
		{"field":"total","type":"number","computed":"sum(rows, 'item') * rate"}]}`)
	gather := extensions(`<flowable:variableAggregation target="rows"><variable source="loopCounter" target="item"/></flowable:variableAggregation>`)
	r.deploy(process("p", extensions("<assent:settings>"+form+"</assent:settings>", `<flowable:executionListener event="start" expression="${execution.setVariableLocal('rate', 10)}"/>`),
		element("task", "each", loop("each", times(3), gather)), user("A"), user("B"),
		element("task", "quoted", extensions(`<flowable:executionListener event="start" expression="${execution.setVariables(quote)}"/>`)), user("C"), "start A each B quoted C end"))
	r.id = enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"rows": []any{flow.Variables{"item": 7}}}}))(t).ID
	equal(t, "after the listener", r.instance().Variables["total"], 70)
	r.complete("A", nil)
	equal(t, "after the loop", r.instance().Variables["total"], 30)
	r.complete("B", flow.Variables{"quote": flow.Variables{"rate": 2, "total": 1}})
	equal(t, "after a listener that sets several", r.instance().Variables["total"], 6)
}
