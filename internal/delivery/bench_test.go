package delivery_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/dburl"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func open(b *testing.B, address string, options ...assent.Option) *assent.Engine {
	return must(assent.Open(b.Context(), must(dburl.Parse(address))(b), append(options, assent.WithLogger(slog.New(slog.DiscardHandler)))...))(b)
}

func repeat(b *testing.B, times, clients int, do func() error) {
	var group errgroup.Group
	group.SetLimit(clients)
	for range times {
		group.Go(do)
	}
	check(b, group.Wait())
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// signalling is a webhook that tells of each call.
func signalling(b *testing.B, calls chan<- struct{}) *flow.Webhook {
	web := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { calls <- struct{}{} }))
	b.Cleanup(web.Close)
	return &flow.Webhook{URL: web.URL}
}

// BenchmarkDeadSubscriber times approvals, and their delivery to a healthy subscriber, in three databases that take turns:
// with no other subscriber, with a second healthy one, and with a dead one that has 100,000 deliveries waiting.
// It reports the medians of each round's ratios. Run it with -benchtime 41x.
func BenchmarkDeadSubscriber(b *testing.B) {
	const history, requests = 50_000, 500
	ctx, calls := b.Context(), make(chan struct{}, 2*requests)
	second := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer second.Close()
	dead := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer dead.Close()
	var addresses [3]string
	for i := range addresses {
		addresses[i] = enginetest.Address(b)
		engine := open(b, addresses[i], assent.WithoutBackground())
		must(engine.Definitions.Deploy(ctx, model(leave), enginetest.Model("quick", enginetest.Line())))(b)
		switch i {
		case 1:
			must(engine.Subscribers.Create(ctx, flow.Subscriber{Name: "second", Webhook: &flow.Webhook{URL: second.URL}}))(b)
		case 2:
			must(engine.Subscribers.Create(ctx, flow.Subscriber{Name: "dead", Webhook: &flow.Webhook{URL: dead.URL}}))(b)
			repeat(b, history, 64, func() error {
				_, err := engine.Instances.Start(ctx, flow.Start{Process: "quick"})
				return err
			})
		}
		must(engine.Subscribers.Create(ctx, flow.Subscriber{Name: "healthy", Webhook: signalling(b, calls)}))(b)
		same(b, "the backlog", must(engine.Backlog(ctx))(b).DeliveriesWaiting, i/2*2*history)
		check(b, engine.Close())
	}
	measures := map[string][]float64{}
	for round := 0; b.Loop(); round++ {
		var approved, delivered [3]float64
		for turn := range addresses {
			i := (turn + round) % len(addresses)
			engine, began := open(b, addresses[i]), time.Now()
			repeat(b, requests, 8, func() error {
				started, err := engine.Instances.Start(ctx, flow.Start{Process: "hr-leave", By: "ann"})
				if err == nil {
					_, err = engine.Tasks.Approve(ctx, started.Tasks[0].ID, byBob)
				}
				return err
			})
			approved[i] = time.Since(began).Seconds()
			for range 2 * requests {
				<-calls
			}
			delivered[i] = time.Since(began).Seconds()
			check(b, engine.Close())
		}
		for name, value := range map[string]float64{
			"approving-dead/alone": approved[2] / approved[0], "approving-dead/second": approved[2] / approved[1],
			"delivering-dead/alone": delivered[2] / delivered[0], "delivering-dead/second": delivered[2] / delivered[1],
			"requests/s-alone": requests / delivered[0],
		} {
			measures[name] = append(measures[name], value)
		}
	}
	for name, values := range measures {
		b.ReportMetric(median(values), name)
		b.Log(name, fmt.Sprintf("from %.2f to %.2f", slices.Min(values), slices.Max(values)))
	}
}

// BenchmarkIdleWebhook times a webhook's call from the return of its command.
func BenchmarkIdleWebhook(b *testing.B) {
	ctx, calls, engine := b.Context(), make(chan struct{}, 1), enginetest.OpenAt(b, enginetest.Address(b))
	must(engine.Definitions.Deploy(ctx, model(leave)))(b)
	must(engine.Subscribers.Create(ctx, flow.Subscriber{Name: "hr", Webhook: signalling(b, calls)}))(b)
	var delays []float64
	for b.Loop() {
		time.Sleep(30 * time.Millisecond) // so that the lane has gone idle
		must(engine.Instances.Start(ctx, flow.Start{Process: "hr-leave"}))(b)
		committed := time.Now()
		<-calls
		delays = append(delays, time.Since(committed).Seconds()*1000)
	}
	b.ReportMetric(median(delays), "ms-median")
	b.ReportMetric(slices.Max(delays), "ms-most")
}
