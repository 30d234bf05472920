package conformance_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// paying is a rig with a handler for the topic pay. It returns the work that the handler has been given.
func paying(t *testing.T, answer func(flow.Work) (flow.Variables, error)) (*rig, *[]flow.Work) {
	t.Helper()
	given := new([]flow.Work)
	return newRig(t, assent.WithHandler("pay", func(_ context.Context, work flow.Work) (flow.Variables, error) {
		*given = append(*given, work)
		return answer(work)
	})), given
}

func dueTimes(given []flow.Work) (times []string) {
	for _, work := range given {
		times = append(times, work.Due.Format(time.TimeOnly))
	}
	return times
}

func TestAHandlerIsTriedAgainAndThenFailsItsCallers(t *testing.T) {
	r, given := paying(t, func(work flow.Work) (flow.Variables, error) {
		if work.Settings["account"] != "good" {
			return nil, errors.New("the account is closed")
		}
		return flow.Variables{"paid": true}, nil
	})
	inherit := `flowable:inheritVariables="true"`
	r.deploy(
		process("p", "start fork outer B; fork A", call("outer", "q", inherit)),
		process("q", "start inner end", call("inner", "r", inherit)),
		process("r", "start pay end", worker("pay", extensions(`<flowable:field name="account" expression="${account}"/>`))),
	)
	r.start(flow.Variables{"account": "closed"})
	r.wantStatus(flow.Running)

	r.advance(24 * time.Hour)
	equal(t, "the attempts", dueTimes(*given), []string{"09:00:00", "09:00:10", "09:00:50"})
	equal(t, "the id of the last", (*given)[2].ID, (*given)[0].ID)
	r.wantStatus(flow.Failed)
	incident := r.job()
	equal(t, "the incident", []any{incident.Incident, incident.Retries, incident.Error}, []any{true, 0, "the account is closed"})
	r.complete("A", nil) // its other branches go on

	r.do(r.Jobs.Retry(r.ctx, incident.ID, flow.Change{Variables: flow.Variables{"account": "good"}}))
	r.wantStatus(flow.Running)
	r.wantTasks("B")
	enginetest.Refused(r.Jobs.Retry(r.ctx, incident.ID, flow.Change{}))(t, flow.ErrNotFound)
}

func TestAModelSetsItsOwnRetries(t *testing.T) {
	r, given := paying(t, func(flow.Work) (flow.Variables, error) { panic("out of range") })
	r.deploy(process("p", "start pay end", worker("pay", extensions("<flowable:failedJobRetryTimeCycle>R4/PT10M</flowable:failedJobRetryTimeCycle>"))))
	r.start(nil)
	r.advance(24 * time.Hour)
	equal(t, "the attempts", dueTimes(*given), []string{"09:00:00", "09:10:00", "09:20:00", "09:30:00"})
	mentions(t, r.job().Error, "out of range")
}

func TestWhatTryingAgainCannotHelpIsAnIncidentAtOnce(t *testing.T) {
	for name, answer := range map[string]struct {
		result flow.Variables
		err    error
	}{
		"it says so":           {err: &flow.IncidentError{Message: "no such payee"}},
		"an uncaught error":    {err: &flow.BPMNError{Code: "declined"}},
		"a result is no value": {result: flow.Variables{"done": make(chan int)}},
	} {
		t.Run(name, func(t *testing.T) {
			r, given := paying(t, func(flow.Work) (flow.Variables, error) { return answer.result, answer.err })
			r.deploy(process("p", "start pay end", worker("pay")))
			r.start(nil)
			r.wantStatus(flow.Failed)
			r.advance(24 * time.Hour)
			equal(t, "the attempts", len(*given), 1)
		})
	}
}

func TestAHandlersBPMNErrorIsCaughtByACaller(t *testing.T) {
	r, _ := paying(t, func(flow.Work) (flow.Variables, error) {
		return nil, &flow.BPMNError{Code: "declined", Variables: flow.Variables{"why": "limit"}}
	})
	r.deploy(
		process("p", "start inner A; declined B", call("inner", "q"), boundary("declined", "inner", bpmnError("declined"))),
		process("q", "start pay end", worker("pay")),
	)
	r.start(nil)
	r.wantTasks("B")
	equal(t, "the variables", r.instance().Variables, flow.Variables{"why": "limit"})
}

func TestAnIncidentGoesWithItsActivity(t *testing.T) {
	r, _ := paying(t, func(flow.Work) (flow.Variables, error) { return nil, &flow.IncidentError{Message: "no such payee"} })
	r.deploy(process("p", "start pay end; late B", worker("pay"), boundary("late", "pay", after("PT1H"))))
	r.start(nil)
	r.wantStatus(flow.Failed)
	r.advance(time.Hour)
	r.wantStatus(flow.Running)
	r.wantTasks("B")
}

func TestAResultIsKeptWhenRoutingFails(t *testing.T) {
	r, given := paying(t, func(flow.Work) (flow.Variables, error) { return flow.Variables{"receipt": "R1", "days": "many"}, nil })
	r.deploy(process("p", "start pay xor [days > 3] A", worker("pay")))
	r.start(nil)
	r.wantStatus(flow.Failed)
	r.do(r.Jobs.Retry(r.ctx, r.job().ID, flow.Change{}))
	r.wantStatus(flow.Failed)

	r.do(r.Jobs.Retry(r.ctx, r.job().ID, flow.Change{Variables: flow.Variables{"days": 5}}))
	r.wantTasks("A")
	equal(t, "the variables", r.instance().Variables, flow.Variables{"receipt": "R1", "days": 5})
	equal(t, "the payments", len(*given), 1)
}

// A model that times out a payment must not take that path once the payment has been made.
func TestAKeptResultIsNotTimedOut(t *testing.T) {
	r, _ := paying(t, func(flow.Work) (flow.Variables, error) { return flow.Variables{"receipt": "R1"}, nil })
	r.deploy(process("p", "start pay xor [days > 3] A; late B", worker("pay"), boundary("late", "pay", after("PT1H"))))
	r.start(nil)
	r.advance(2 * time.Hour)
	r.wantTasks("")
	r.do(r.Jobs.Retry(r.ctx, r.job().ID, flow.Change{Variables: flow.Variables{"days": 5}}))
	r.wantTasks("A")
}

func TestAResultIsKeptWhileSuspended(t *testing.T) {
	var r *rig
	r, given := paying(t, func(work flow.Work) (flow.Variables, error) {
		return flow.Variables{"receipt": "R1"}, drop(r.Instances.Suspend(r.ctx, work.Instance, flow.Action{}))
	})
	r.deploy(process("p", "start pay A; late B", worker("pay"), boundary("late", "pay", after("PT1H"))))
	r.start(nil)
	r.advance(24 * time.Hour)
	r.wantStatus(flow.Suspended)
	r.wantTasks("")

	r.do(r.Instances.Resume(r.ctx, r.id, flow.Action{}))
	r.wantTasks("A")
	equal(t, "the variables", r.instance().Variables, flow.Variables{"receipt": "R1"})
	equal(t, "the payments", len(*given), 1)
}

func TestOnlyTheLatestLeaseAnswers(t *testing.T) {
	r := newRig(t)
	r.deploy(process("p", "start pay A", worker("pay")))
	r.start(nil)
	acquire := func(worker string, lease time.Duration) []flow.Work {
		return enginetest.Must(r.Jobs.Acquire(r.ctx, flow.Acquisition{Topic: "pay", Worker: worker, Lease: lease}))(t)
	}
	job := acquire("slow", time.Millisecond)[0].ID
	eventually(t, "the lease runs out", func() bool { return len(acquire("quick", time.Hour)) == 1 })
	equal(t, "the jobs for a third worker", len(acquire("third", time.Hour)), 0)

	enginetest.Refused(0, r.Jobs.Complete(r.ctx, job, flow.WorkResult{Worker: "slow", Variables: flow.Variables{"by": "slow"}}))(t, flow.ErrForbidden)
	enginetest.Refused(0, r.Jobs.Fail(r.ctx, job, flow.WorkFailure{Worker: "slow"}))(t, flow.ErrForbidden)
	enginetest.Check(t, r.Jobs.Complete(r.ctx, job, flow.WorkResult{Worker: "quick", Variables: flow.Variables{"by": "quick"}}))
	enginetest.Refused(0, r.Jobs.Complete(r.ctx, job, flow.WorkResult{Worker: "quick"}))(t, flow.ErrNotFound)
	r.wantTasks("A")
	equal(t, "the variables", r.instance().Variables, flow.Variables{"by": "quick"})
}

func TestAJobOfAnEarlierVisitDoesNothing(t *testing.T) {
	r := newRig(t)
	r.deploy(process("p", "start pay A; again pay", worker("pay"), boundary("again", "pay", message("m"))))
	r.start(nil)
	old := enginetest.Must(r.Jobs.Acquire(r.ctx, flow.Acquisition{Topic: "pay", Worker: "w"}))(t)[0]
	r.do(r.Instances.Message(r.ctx, flow.Message{Name: "m"}))
	enginetest.Must(r.Jobs.Acquire(r.ctx, flow.Acquisition{Topic: "pay", Worker: "w"}))(t)
	enginetest.Refused(0, r.Jobs.Complete(r.ctx, old.ID, flow.WorkResult{Worker: "w"}))(t, flow.ErrNotFound)
	r.wantTasks("")
}

func TestTheBackgroundRunsTimersContinuationsAndHandlers(t *testing.T) {
	engine := enginetest.Open(t, assent.WithHandler("pay", func(context.Context, flow.Work) (flow.Variables, error) {
		return flow.Variables{"paid": true}, nil
	}))
	r := &rig{Engine: engine, t: t, ctx: t.Context()}
	r.deploy(process("p", "start wait pay end", catch("wait", after("PT1S")), worker("pay", `flowable:async="true"`, `flowable:asyncLeave="true"`)))
	r.id = enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p"}))(t).ID
	eventually(t, "the instance ends", func() bool { return r.instance().Status == flow.Ended })
	ended := r.instance()
	equal(t, "the variables", ended.Variables, flow.Variables{"paid": true})
	if ended.Ended.Sub(ended.Started) < time.Second {
		t.Errorf("the timer fired early: the instance ran from %v to %v", ended.Started, ended.Ended)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("still waiting until %s", what)
		}
	}
}
