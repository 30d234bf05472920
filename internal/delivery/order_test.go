package delivery_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestIgnoringLetsNothingOvertakeAnAttemptUnderWay(t *testing.T) {
	interveneDuringAnAttempt(t, func(r *rig, event flow.EventID) error { return r.Deliveries.Ignore(r.ctx, event, "hr", flow.Action{}) })
}

func TestARetryDoesNotOvertakeAnAttemptUnderWay(t *testing.T) {
	interveneDuringAnAttempt(t, func(r *rig, event flow.EventID) error {
		return r.Deliveries.Retry(r.ctx, event, "hr", flow.Redelivery{})
	})
}

func interveneDuringAnAttempt(t *testing.T, intervene func(*rig, flow.EventID) error) {
	t.Helper()
	begun, release, drained := make(chan flow.EventID, 3), make(chan struct{}), make(chan error)
	var calls atomic.Int32
	r := newRig(t, assent.WithEventHandler("slow", func(_ context.Context, event flow.Event) error {
		if begun <- event.ID; calls.Add(1) == 1 {
			<-release
		}
		return nil
	}))
	r.subscribe(flow.Subscriber{Name: "hr", Handler: "slow"})
	id := r.approved()
	go func() { drained <- r.Deliveries.Drain(r.ctx) }()
	check(t, intervene(r, <-begun))
	r.after(0)
	meanwhile := calls.Load()
	close(release)
	check(t, <-drained)
	same(t, "calls while the first ran", meanwhile, 1)
	same(t, "the states", r.states(id), "succeeded(succeeded/1) succeeded(succeeded/1)")
}

// The second of three deliveries is finished first but committed last, so neither finishing sees the other.
func TestADeliveryIsReleasedWhenTheTwoBeforeItFinishAtOnce(t *testing.T) {
	if !strings.HasPrefix(enginetest.URL(), "postgres") {
		t.Skip("it watches PostgreSQL's locks")
	}
	ctx, address, hr := t.Context(), enginetest.Address(t), new(service)
	e := enginetest.OpenAt(t, address, assent.WithoutBackground(), assent.WithEventHandler("hr", hr.handle))
	must(e.Definitions.Deploy(ctx, model(leave)))(t)
	must(e.Subscribers.Create(ctx, flow.Subscriber{Name: "hr", Handler: "hr", Attempts: 1, Events: only("instance", "task.created")}))(t)
	hr.failWhen(func(event flow.Event) bool { return event.Kind() == flow.EventStarted })
	started := must(e.Instances.Start(ctx, flow.Start{Process: "hr-leave", By: "ann"}))(t)
	check(t, e.Deliveries.Drain(ctx))
	events := must(e.Deliveries.Events(ctx, flow.EventQuery{Instance: started.ID}))(t).Items

	second := must(enginetest.Connect(t, address).BeginTx(ctx, nil))(t)
	check(t, e.In(second).Deliveries.Ignore(ctx, events[1].ID, "hr", flow.Action{}))
	must(e.Tasks.Approve(ctx, started.Tasks[0].ID, byBob))(t)
	first := make(chan error)
	go func() {
		first <- errors.Join(e.Deliveries.Drain(ctx), e.Deliveries.Ignore(ctx, events[0].ID, "hr", flow.Action{}))
	}()
	enginetest.Eventually(t, "someone waits for the second", func() (waits bool) {
		check(t, second.QueryRow("select exists (select from pg_locks where not granted and pg_backend_pid() = any(pg_blocking_pids(pid)))").Scan(&waits))
		return waits
	})
	check(t, second.Commit())
	check(t, <-first)
	check(t, e.Deliveries.Drain(ctx))
	same(t, "what was heard", kinds(hr.events()), "instance.ended")
}
