package delivery_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestNothingOvertakesARetryWithinOneMillisecond(t *testing.T) {
	r := newRig(t)
	must(r.Definitions.Deploy(r.ctx, enginetest.Model("line", enginetest.Line(
		`<userTask id="A" f:assignee="bob"/>`, `<task id="x"/>`, `<task id="y"/>`, `<task id="z"/>`))))(t)
	r.subscribe(flow.Subscriber{Name: "all", Handler: "a", Events: only("*")})
	r.a.failWhen(func(flow.Event) bool { return len(r.a.calls) == 1 })
	started := must(r.Instances.Start(r.ctx, flow.Start{Process: "line"}))(t)
	must(r.Tasks.Complete(r.ctx, started.Tasks[0].ID, flow.Completion{By: "bob"}))(t)
	r.after(0)
	same(t, "calls before the retry", len(r.a.calls), 1)
	r.after(time.Second)

	const step = "step.entered step.left "
	same(t, "the events", kinds(r.a.gotten),
		"instance.started "+step+"step.entered task.created task.assigned task.completed step.left "+step+step+step+step+"instance.ended")
	same(t, "the id of the retry", r.a.calls[1].ID, r.a.calls[0].ID)
	var entered, history []string
	inOrder(t, r.a.gotten, len(r.a.calls)-1)
	for _, event := range r.a.gotten {
		if event.Kind() == flow.EventStepEntered {
			entered = append(entered, event.Data.Step.Node)
		}
	}
	for _, activity := range must(r.History.Activities(r.ctx, started.ID, flow.Paging{}))(t).Items {
		history = append(history, activity.Node)
	}
	same(t, "the steps", fmt.Sprint(entered), fmt.Sprint(history))
}

func TestTheLifeOfARequest(t *testing.T) {
	r := newRig(t)
	r.subscribe(flow.Subscriber{Name: "hr", Handler: "a", Variables: []string{"days", "absent"}, Events: only("instance", "copy", "comment", flow.EventTaskUrged)})
	ann := flow.Submission{By: "ann"}
	id := must(r.Instances.Start(r.ctx, flow.Start{
		Process: "hr-leave", By: "ann", Draft: true, BusinessKey: "L-1", References: []flow.Reference{{Type: "leave", ID: "9007199254740993"}},
		Variables: flow.Variables{"days": flow.Number("0.10"), "pay": 1},
	}))(t).ID
	must(r.Instances.Comment(r.ctx, id, flow.Action{By: "ann", Comment: "To myself"}))(t)
	same(t, "a draft's events", r.states(id), "")
	must(r.Instances.Submit(r.ctx, id, flow.Submission{By: "ann", Comment: "Please"}))(t)
	must(r.Instances.Withdraw(r.ctx, id, flow.Action{By: "ann"}))(t)
	task := must(r.Instances.Resubmit(r.ctx, id, ann))(t).Tasks[0].ID
	must(r.Instances.Urge(r.ctx, id, flow.Action{By: "ann"}))(t)
	must(r.Instances.Copy(r.ctx, id, flow.Sharing{Users: []string{"cy"}}))(t)
	for _, act := range []func() (flow.Result, error){
		func() (flow.Result, error) { return r.Instances.Suspend(r.ctx, id, flow.Action{}) },
		func() (flow.Result, error) { return r.Instances.Resume(r.ctx, id, flow.Action{}) },
		func() (flow.Result, error) { return r.Instances.Terminate(r.ctx, id, flow.Action{}) },
		func() (flow.Result, error) { return r.Instances.Reopen(r.ctx, id, flow.Action{}) },
		func() (flow.Result, error) { return r.Tasks.Approve(r.ctx, task, byBob) },
	} {
		must(act())(t)
	}
	r.after(0)
	same(t, "the events", kinds(r.a.gotten), "instance.started comment.added instance.returned instance.resubmitted task.urged copy.sent "+
		"instance.suspended instance.resumed instance.ended instance.reopened instance.ended")
	last := r.a.gotten[len(r.a.gotten)-1]
	same(t, "the ending", fmt.Sprintln(last.SpecVersion, last.Type, last.Subject, last.Data.BusinessKey, last.Data.Applicant, last.Data.By, last.Data.Outcome, last.Data.References, last.Data.Variables),
		fmt.Sprintln("1.0 assent.instance.ended", id, "L-1 ann bob approved [{leave 9007199254740993}] map[days:0.10]"))
}

func TestEveryWayOfEndingTellsOnceAndLast(t *testing.T) {
	why := flow.Action{Comment: "Why"}
	for name, way := range map[string]struct {
		end     func(*rig, flow.Result) (flow.Result, error)
		outcome flow.Outcome
	}{
		"reject": {func(r *rig, in flow.Result) (flow.Result, error) {
			return r.Tasks.Reject(r.ctx, in.Tasks[0].ID, flow.Decision{By: "bob", Comment: "No"})
		}, flow.Rejected},
		"cancel":    {func(r *rig, in flow.Result) (flow.Result, error) { return r.Instances.Cancel(r.ctx, in.ID, why) }, flow.Cancelled},
		"abandon":   {func(r *rig, in flow.Result) (flow.Result, error) { return r.Instances.Abandon(r.ctx, in.ID, why) }, flow.Abandoned},
		"terminate": {func(r *rig, in flow.Result) (flow.Result, error) { return r.Instances.Terminate(r.ctx, in.ID, why) }, flow.Terminated},
		"delete":    {func(r *rig, in flow.Result) (flow.Result, error) { return in, r.Instances.Delete(r.ctx, in.ID, "") }, flow.Terminated},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.subscribe(flow.Subscriber{Name: "all", Handler: "a", Events: only("*")})
			started := r.start()
			if must(way.end(r, started))(t); name != "delete" {
				check(t, r.Instances.Delete(r.ctx, started.ID, ""))
			}
			enginetest.Sound(t, r.Engine)
			r.after(0)
			count := map[flow.EventKind]int{}
			for _, event := range r.a.gotten {
				count[event.Kind()]++
			}
			same(t, "starts, endings and closed tasks", [3]int{count[flow.EventStarted], count[flow.EventEnded], count[flow.EventTaskCancelled] + count[flow.EventTaskCompleted]}, [3]int{1, 1, 1})
			same(t, "steps left", count[flow.EventStepLeft], count[flow.EventStepEntered])
			same(t, "the outcome of the last event", r.a.gotten[len(r.a.gotten)-1].Data.Outcome, way.outcome)
			same(t, "what is left once all is delivered", len(r.events(flow.EventQuery{})), 0)
		})
	}
}

func TestCalledInstancesAndIncidents(t *testing.T) {
	r := newRig(t)
	must(r.Definitions.Deploy(r.ctx, enginetest.Model("outer", enginetest.Line(`<callActivity id="call" calledElement="inner"/>`)),
		enginetest.Model("inner", enginetest.Line(`<serviceTask id="pay" f:type="external-worker" f:topic="pay"/>`))))(t)
	r.subscribe(flow.Subscriber{Name: "all", Handler: "a"})
	r.subscribe(flow.Subscriber{Name: "outer", Handler: "b", Processes: []string{"outer"}})
	id := must(r.Instances.Start(r.ctx, flow.Start{Process: "outer"}))(t).ID
	job := must(r.Jobs.Acquire(r.ctx, flow.Acquisition{Topic: "pay", Worker: "w"}))(t)[0]
	check(t, r.Jobs.Fail(r.ctx, job.ID, flow.WorkFailure{Worker: "w", Retries: new(0)}))
	must(r.Instances.Cancel(r.ctx, id, flow.Action{}))(t)
	r.after(0)
	same(t, "the caller's events", kinds(r.b.gotten), "instance.started instance.failed instance.ended")
	same(t, "all events", len(r.a.gotten), 6)
	inner := r.a.gotten[4].Data
	same(t, "the called one's ending", fmt.Sprint(inner.Process, inner.Parent, inner.Root, inner.Status), fmt.Sprint("inner", id, id, flow.Ended))
}

func TestPurgingSparesWhatIsUndelivered(t *testing.T) {
	r := newRig(t)
	r.subscribe(flow.Subscriber{Name: "down", Handler: "a", Events: only(flow.EventEnded)})
	r.subscribe(flow.Subscriber{Name: "up", Handler: "b"})
	r.a.failWhen(always)
	id := r.approved()
	r.after(0)
	same(t, "purged", must(r.Purge(r.ctx, r.clock.Now().Add(time.Hour)))(t), 1)
	same(t, "what is left", r.states(id), "waiting(waiting/1)")
	enginetest.Sound(t, r.Engine)
	r.a.failWhen(nil)
	r.after(time.Second)
	same(t, "the events", kinds(r.a.gotten), "instance.ended")
	same(t, "what is left at last", r.states(id), "")
}

func TestAnEventExistsOnlyIfItsChangeWasCommitted(t *testing.T) {
	ctx, address, hr := t.Context(), enginetest.Address(t), new(service)
	engine, db := enginetest.OpenAt(t, address, assent.WithEventHandler("hr", hr.handle)), enginetest.Connect(t, address)
	must(engine.Definitions.Deploy(ctx, model(leave)))(t)
	start := func(in *assent.Engine) flow.Result {
		return must(in.Instances.Start(ctx, flow.Start{Process: "hr-leave"}))(t)
	}

	tx := must(db.Begin())(t)
	must(engine.In(tx).Subscribers.Create(ctx, flow.Subscriber{Name: "never", Handler: "hr"}))(t)
	start(engine.In(tx))
	same(t, "events within the transaction", len(must(engine.In(tx).Deliveries.Events(ctx, flow.EventQuery{}))(t).Items), 1)
	check(t, tx.Rollback())
	started := start(engine)
	must(engine.Subscribers.Create(ctx, flow.Subscriber{Name: "hr", Handler: "hr"}))(t)

	enginetest.Refused(engine.Tasks.Approve(ctx, started.Tasks[0].ID, flow.Decision{By: "eve"}))(t, flow.ErrForbidden)
	tx = must(db.Begin())(t)
	must(engine.In(tx).Tasks.Reject(ctx, started.Tasks[0].ID, flow.Decision{By: "bob", Comment: "No"}))(t)
	check(t, tx.Rollback())
	same(t, "events", len(must(engine.Deliveries.Events(ctx, flow.EventQuery{}))(t).Items), 0)

	tx = must(db.Begin())(t)
	must(engine.In(tx).Tasks.Approve(ctx, started.Tasks[0].ID, byBob))(t)
	check(t, tx.Commit())
	enginetest.Eventually(t, "the poll finds the host's commit", func() bool { return len(hr.events()) > 0 })
	same(t, "the outcome", hr.events()[0].Data.Outcome, flow.Approved)
}

func TestANewSubscriberMissesNothingOfAnotherServer(t *testing.T) {
	ctx, address := t.Context(), enginetest.Address(t)
	options := []assent.Option{assent.WithoutBackground(), assent.WithEventHandler("a", new(service).handle)}
	one, other, db := enginetest.OpenAt(t, address, options...), enginetest.OpenAt(t, address, options...), enginetest.Connect(t, address)
	must(one.Definitions.Deploy(ctx, model(leave)))(t)
	for i := range 4 {
		started := must(other.Instances.Start(ctx, flow.Start{Process: "hr-leave"}))(t)
		must(one.Subscribers.Create(ctx, flow.Subscriber{Name: fmt.Sprint("s", i), Handler: "a"}))(t)
		if i%2 == 0 {
			must(other.Tasks.Approve(ctx, started.Tasks[0].ID, byBob))(t)
		} else {
			tx := must(db.Begin())(t)
			must(other.In(tx).Tasks.Approve(ctx, started.Tasks[0].ID, byBob))(t)
			check(t, tx.Commit())
		}
		ended := must(one.Deliveries.Events(ctx, flow.EventQuery{Instance: started.ID, Kind: flow.EventEnded}))(t).Items
		same(t, "deliveries", len(ended[0].Deliveries), i+1)
	}
}

func TestATenantCallsOnlyAllowedHosts(t *testing.T) {
	r := newRig(t, assent.WithHTTPHosts("hr.acme.test"))
	hook := func(host string) flow.Subscriber {
		return flow.Subscriber{Name: host, Webhook: &flow.Webhook{URL: "https://" + host + "/events"}}
	}
	must(r.Tenant("acme").Subscribers.Create(r.ctx, hook("hr.acme.test")))(t)
	enginetest.Refused(r.Tenant("acme").Subscribers.Create(r.ctx, hook("payroll.test")))(t, flow.ErrInvalid)
	r.subscribe(hook("payroll.test"))
}

func TestTenantsAreApart(t *testing.T) {
	r := newRig(t)
	acme := r.Tenant("acme")
	must(acme.Subscribers.Create(r.ctx, flow.Subscriber{Name: "hr", Handler: "b"}))(t)
	r.subscribe(flow.Subscriber{Name: "hr", Handler: "a"})
	event := r.events(flow.EventQuery{Instance: r.approved()})[0]
	enginetest.Refused(acme.Deliveries.Event(r.ctx, event.ID))(t, flow.ErrNotFound)
	enginetest.Refused(acme.Deliveries.Payload(r.ctx, event.ID, "hr"))(t, flow.ErrNotFound)
	enginetest.Refused(0, acme.Deliveries.Receive(r.ctx, "hr", flow.Receipt{Event: event.ID, State: flow.DeliverySucceeded}))(t, flow.ErrNotFound)
	same(t, "ignored", must(acme.Deliveries.IgnoreAll(r.ctx, flow.DeliverySelection{Instance: event.Instance}, flow.Action{}))(t), 0)
	same(t, "listed", len(must(acme.Deliveries.Events(r.ctx, flow.EventQuery{Instance: event.Instance}))(t).Items), 0)
	check(t, acme.Deliveries.Drain(r.ctx))
	r.after(0)
	same(t, "calls", [2]int{len(r.a.calls), len(r.b.calls)}, [2]int{2, 0})
}
