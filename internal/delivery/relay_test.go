package delivery_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestARetryReachesOnlyTheServiceThatFailed(t *testing.T) {
	r := newRig(t)
	for _, name := range []string{"a", "b", "c"} {
		r.subscribe(flow.Subscriber{Name: name, Handler: name, Prefixes: []string{"hr-"}, Events: only(flow.EventEnded), Attempts: 3})
	}
	r.subscribe(flow.Subscriber{Name: "elsewhere", Handler: "a", Prefixes: []string{"crm-"}})
	r.b.failWhen(always)
	id := r.approved()
	same(t, "at first", r.states(id), "waiting(waiting/0 waiting/0 waiting/0)")
	for _, step := range []struct {
		wait time.Duration
		want string
	}{
		{0, "waiting(succeeded/1 waiting/1 succeeded/1)"}, {time.Second, "waiting(succeeded/1 waiting/2 succeeded/1)"},
		{time.Second, "waiting(succeeded/1 waiting/2 succeeded/1)"}, {time.Second, "failed(succeeded/1 failed/3 succeeded/1)"},
		{time.Hour, "failed(succeeded/1 failed/3 succeeded/1)"},
	} {
		r.after(step.wait)
		same(t, "the states", r.states(id), step.want)
	}
	event := r.events(flow.EventQuery{State: flow.DeliveryFailed})[0]
	same(t, "the error", event.Deliveries[1].Error, errDown.Error())
	backlog := must(r.Backlog(r.ctx))(t)
	same(t, "the backlog", fmt.Sprint(backlog.DeliveriesWaiting, backlog.DeliveriesFailed, backlog.DeliveryAge), "0 1 1h0m3s")

	r.b.failWhen(nil)
	check(t, r.Deliveries.Retry(r.ctx, event.ID, "b", flow.Redelivery{Action: flow.Action{By: "ada"}}))
	r.after(0)
	same(t, "after the retry", r.states(id), "succeeded(succeeded/1 succeeded/4 succeeded/1)")
	same(t, "the calls", [3]int{len(r.a.calls), len(r.b.calls), len(r.c.calls)}, [3]int{1, 4, 1})
	retried := must(r.Deliveries.Event(r.ctx, event.ID))(t).Deliveries[1]
	same(t, "the audit", fmt.Sprint(retried.Retries, retried.Audit[0].By), "1ada")
	enginetest.Refused(0, r.Deliveries.Ignore(r.ctx, event.ID, "b", flow.Action{}))(t, flow.ErrState)
	enginetest.Refused(0, r.Deliveries.Retry(r.ctx, event.ID, "a", flow.Redelivery{}))(t, flow.ErrState)
}

func TestAFailedDeliveryHoldsBackOnlyItsInstance(t *testing.T) {
	r := newRig(t)
	r.subscribe(flow.Subscriber{Name: "hr", Handler: "a", Attempts: 1})
	stuck, other := r.approved(), r.approved()
	r.a.failWhen(func(e flow.Event) bool { return e.Subject == stuck && e.Kind() == flow.EventStarted })
	r.after(0)
	same(t, "the stuck one", r.states(stuck), "failed(failed/1) waiting(waiting/0)")
	same(t, "the other", r.states(other), "succeeded(succeeded/1) succeeded(succeeded/1)")
	for state, count := range map[flow.DeliveryState]int{flow.DeliveryFailed: 1, flow.DeliveryWaiting: 1, flow.DeliverySucceeded: 2, flow.DeliveryIgnored: 0} {
		same(t, string(state), len(r.events(flow.EventQuery{State: state})), count)
		same(t, string(state), len(r.events(flow.EventQuery{State: state, Subscriber: "hr"})), count)
	}
	same(t, "ignored", must(r.Deliveries.IgnoreAll(r.ctx, flow.DeliverySelection{Subscriber: "hr", State: flow.DeliveryFailed}, flow.Action{}))(t), 1)
	r.after(0)
	same(t, "once it is ignored", r.states(stuck), "succeeded(ignored/1) succeeded(succeeded/1)")
}

func TestBulkActionsAndRemoval(t *testing.T) {
	r := newRig(t)
	r.subscribe(flow.Subscriber{Name: "hr", Handler: "a", Attempts: 1, Events: only("*")})
	r.subscribe(flow.Subscriber{Name: "pay", Handler: "b", Attempts: 1})
	r.a.failWhen(always)
	r.b.failWhen(always)
	for range 15 {
		r.approved()
	}
	r.after(0)
	all := must(r.Deliveries.Events(r.ctx, flow.EventQuery{Paging: flow.Paging{Count: true}}))(t)
	same(t, "failed events", len(r.events(flow.EventQuery{State: flow.DeliveryFailed})), 15)
	enginetest.Refused(r.Deliveries.RetryAll(r.ctx, flow.DeliverySelection{}, flow.Redelivery{}))(t, flow.ErrInvalid)
	same(t, "retried by event", must(r.Deliveries.RetryAll(r.ctx, flow.DeliverySelection{Events: []flow.EventID{all.Items[0].ID, "none"}}, flow.Redelivery{}))(t), 2)
	r.a.failWhen(nil)
	same(t, "retried", must(r.Deliveries.RetryAll(r.ctx, flow.DeliverySelection{Subscriber: "hr"}, flow.Redelivery{}))(t), *all.Total)
	check(t, r.Subscribers.Remove(r.ctx, "pay", "ada"))
	r.after(0)
	inOrder(t, r.a.gotten, *all.Total)
	same(t, "subscribers with a backlog", len(must(r.Deliveries.Backlog(r.ctx))(t)), 0)
	same(t, "ignored", len(r.events(flow.EventQuery{Subscriber: "pay", State: flow.DeliveryIgnored})), 30)
}

// inOrder checks that a subscriber to everything got each event once, in its instance's order.
func inOrder(t *testing.T, events []flow.Event, want int) {
	t.Helper()
	last := map[flow.InstanceID]int64{}
	for _, event := range events {
		if event.Data.Sequence <= last[event.Data.Root] {
			t.Fatalf("event %s came after number %d", event.ID, last[event.Data.Root])
		}
		last[event.Data.Root] = event.Data.Sequence
	}
	same(t, "events", len(events), want)
}

func TestTwoServersKeepTheOrderBesideASubscriberThatHangs(t *testing.T) {
	ctx, address, hr, release := t.Context(), enginetest.Address(t), new(service), make(chan struct{})
	dice := rand.New(rand.NewPCG(1, 2))
	hr.failWhen(func(flow.Event) bool { return dice.IntN(60) == 0 })
	options := []assent.Option{assent.WithEventHandler("hr", hr.handle), assent.WithEventHandler("hangs", func(context.Context, flow.Event) error {
		<-release
		panic("it gives up")
	})}
	servers := []*assent.Engine{enginetest.OpenAt(t, address, options...), enginetest.OpenAt(t, address, options...)}
	defer close(release)
	must(servers[0].Definitions.Deploy(ctx, model(leave)))(t)
	must(servers[0].Subscribers.Create(ctx, flow.Subscriber{Name: "hr", Handler: "hr", Events: only("instance", "task", "step")}))(t)
	must(servers[0].Subscribers.Create(ctx, flow.Subscriber{Name: "hangs", Handler: "hangs"}))(t)
	var callers sync.WaitGroup
	for i := range 4 {
		callers.Go(func() {
			for range 10 {
				started, err := servers[i%2].Instances.Start(ctx, flow.Start{Process: "hr-leave"})
				if err == nil {
					_, err = servers[i/2].Tasks.Approve(ctx, started.Tasks[0].ID, byBob)
				}
				if err != nil {
					t.Error(err)
				}
			}
		})
	}
	callers.Wait()
	enginetest.Eventually(t, "only the one that hangs has a backlog", func() bool { return len(must(servers[0].Deliveries.Backlog(ctx))(t)) == 1 })
	inOrder(t, hr.events(), *must(servers[0].Deliveries.Events(ctx, flow.EventQuery{Paging: flow.Paging{Count: true}}))(t).Total)
}

func TestBadSubscribersAreRefused(t *testing.T) {
	r := newRig(t)
	hook := &flow.Webhook{URL: "http://127.0.0.1/in"}
	for _, bad := range []struct {
		field string
		flow.Subscriber
	}{
		{"name", flow.Subscriber{Name: "kafka:x", Handler: "a"}},
		{"webhook", flow.Subscriber{Name: "x"}},
		{"webhook", flow.Subscriber{Name: "x", Handler: "a", Webhook: hook}},
		{"handler", flow.Subscriber{Name: "x", Handler: "unknown"}},
		{"url", flow.Subscriber{Name: "x", Webhook: &flow.Webhook{URL: "hr/in"}}},
		{"secret", flow.Subscriber{Name: "x", Webhook: &flow.Webhook{URL: hook.URL, Secret: "short"}}},
		{"events", flow.Subscriber{Name: "x", Handler: "a", Events: only("instance.end")}},
		{"events", flow.Subscriber{Name: "x", Webhook: hook, Format: flow.Yudao, Events: only("task")}},
		{"format", flow.Subscriber{Name: "x", Handler: "a", Format: flow.Yudao}},
		{"prefixes", flow.Subscriber{Name: "x", Handler: "a", Prefixes: []string{""}}},
		{"attempts", flow.Subscriber{Name: "x", Handler: "a", Attempts: -1}},
		{"kafka", flow.Subscriber{Name: "x", Kafka: &flow.KafkaTopics{}}},
		{"email", flow.Subscriber{Name: "x", Email: &flow.Email{}}},
	} {
		same(t, "the field", enginetest.Refused(r.Subscribers.Create(r.ctx, bad.Subscriber))(t, flow.ErrInvalid).Field, bad.field)
	}
	r.subscribe(flow.Subscriber{Name: "人事", Handler: "a"})
	enginetest.Refused(r.Subscribers.Create(r.ctx, flow.Subscriber{Name: "人事", Handler: "a"}))(t, flow.ErrDuplicate)
	enginetest.Refused(r.Subscribers.Put(r.ctx, flow.Subscriber{Name: "人事", Webhook: hook}))(t, flow.ErrInvalid)
	enginetest.Refused(r.Instances.Start(r.ctx, flow.Start{Process: "hr-leave", References: []flow.Reference{{Type: "leave"}}}))(t, flow.ErrInvalid)
}
