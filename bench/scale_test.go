package bench

import (
	"flag"
	"fmt"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these benchmarks
	"github.com/assent-bpm/assent/internal/workload"
)

var (
	ended  = flag.Int("ended", 1_000_000, "ended instances in the large history, which has a fifth as many open tasks")
	timers = flag.Int("timers", 100_000, "timers in the larger of the two drains")
)

func names(prefix string, count int) (list []string) {
	for i := range count {
		list = append(list, fmt.Sprint(prefix, i))
	}
	return list
}

// history returns a database of ended leave requests, and of open tasks that are all offered to one of hal's 20 groups.
func history(b *testing.B, ended, open int) fixture {
	ctx, groups := b.Context(), names("group", 20)
	f := newFixture(b, Model("offer", Line(`<userTask id="a" f:candidateGroups="${group}"/>`)))
	Check(b, workload.Deploy(ctx, f.Engine))
	Check(b, f.Directory.PutUsers(ctx, flow.User{ID: "hal", Groups: groups}))
	past := f.seed(b, func(n int) (flow.Result, error) {
		request := workload.Start(n)
		request.Variables["manager"] = fmt.Sprint("boss", n%10) // so that the small done list fills a page too
		result, err := f.Instances.Start(ctx, request)
		for err == nil && result.Status != flow.Ended {
			result, err = f.Tasks.Complete(ctx, result.Tasks[0].ID, workload.Approval())
		}
		return result, err
	})
	waiting := f.seed(b, func(n int) (flow.Result, error) {
		return f.Instances.Start(ctx, flow.Start{Process: "offer", Variables: flow.Variables{"group": groups[n%len(groups)]}})
	})
	f.multiply(b, past, ended/seeds)
	f.multiply(b, waiting, open/seeds)
	f.settle(b)
	return f
}

func BenchmarkLargeHistory(b *testing.B) {
	ctx, both := b.Context(), [2]fixture{history(b, seeds, seeds), history(b, *ended, *ended/5)}
	for _, list := range []struct {
		name string
		read func(assent.Tasks) (flow.Page[flow.Task], error)
	}{
		{"inbox", func(tasks assent.Tasks) (flow.Page[flow.Task], error) { return tasks.Inbox(ctx, "hal") }},
		{"done", func(tasks assent.Tasks) (flow.Page[flow.Task], error) { return tasks.Done(ctx, "boss7") }},
	} {
		b.Run(list.name, func(b *testing.B) {
			compare(b, func(large int) time.Duration {
				return timed(func() {
					if page := Must(list.read(both[large].Tasks))(b); len(page.Items) != flow.DefaultPageSize {
						b.Fatalf("the page has %d tasks", len(page.Items))
					}
				})
			})
		})
	}
	b.Run("completion", func(b *testing.B) {
		others := [2]*assent.Engine{OpenAt(b, both[0].address), OpenAt(b, both[1].address)} // so that the state must be read
		n := 0
		compare(b, func(large int) time.Duration {
			n++
			task := Must(others[large].Instances.Start(ctx, workload.Start(n)))(b).Tasks[0].ID
			return timed(func() { Must(both[large].Tasks.Complete(ctx, task, workload.Approval()))(b) })
		})
	})
}

func BenchmarkLongMultiInstance(b *testing.B) {
	ctx := b.Context()
	f := newFixture(b, Model("poll", Line(
		`<userTask id="vote" f:assignee="${voter}"><multiInstanceLoopCharacteristics f:collection="voters" f:elementVariable="voter"/></userTask>`)))
	var open [2][]flow.Task
	compare(b, func(large int) time.Duration {
		if len(open[large]) == 0 {
			id := Must(f.Instances.Start(ctx, flow.Start{Process: "poll", Variables: flow.Variables{"voters": names("p", []int{10, flow.MaxItems}[large])}}))(b).ID
			open[large] = Must(f.Tasks.List(ctx, flow.TaskQuery{Instance: id, Paging: flow.Paging{Limit: flow.MaxPageSize}}))(b).Items
		}
		task := open[large][0]
		open[large] = open[large][1:]
		return timed(func() { Must(f.Tasks.Complete(ctx, task.ID, flow.Completion{By: task.Assignee}))(b) })
	})
}

func BenchmarkTimersDueTogether(b *testing.B) {
	for _, count := range []int{*timers / 10, *timers} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				drain(b, count)
			}
		})
	}
}

func drain(b *testing.B, count int) {
	ctx, clock := b.Context(), NewClock(b, "2026-01-01T00:00:00Z")
	f := newFixture(b, Model("wait", Line(
		`<intermediateCatchEvent id="pause"><timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></intermediateCatchEvent>`)),
		assent.WithClock(clock.Now))
	f.multiply(b, f.seed(b, func(int) (flow.Result, error) { return f.Instances.Start(ctx, flow.Start{Process: "wait"}) }), count/seeds)
	clock.Advance(time.Hour)
	runtime.GC()
	heap, peak, live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}, uint64(0), flow.InstanceQuery{Live: true, Paging: flow.Paging{Limit: 1}}
	took := timed(func() {
		background := OpenAt(b, f.address, assent.WithClock(clock.Now))
		for len(Must(f.Instances.List(ctx, live))(b).Items) > 0 {
			metrics.Read(heap)
			peak = max(peak, heap[0].Value.Uint64())
			time.Sleep(50 * time.Millisecond)
		}
		Check(b, background.Close())
	})
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(count)/took.Seconds(), "timers/s")
	b.ReportMetric(float64(peak)/1e6, "peak-heap-MB")
}

// It reports the growth in a first burst, dead rows included, and the steady growth while vacuuming recycles those.
func BenchmarkEndedInstanceSize(b *testing.B) {
	const count, rounds = 2000, 10
	for b.Loop() {
		f := newFixture(b, Model("nothing", Line()))
		Check(b, workload.Deploy(b.Context(), f.Engine))
		sizes := []float64{f.settle(b)}
		for range 1 + rounds {
			Must((&workload.Run{Clients: 16, Instances: count}).On(b.Context(), f.Engine))(b)
			sizes = append(sizes, f.settle(b))
		}
		b.ReportMetric(0, "ns/op")
		b.ReportMetric((sizes[1]-sizes[0])/count, "first-bytes/instance")
		b.ReportMetric((sizes[1+rounds]-sizes[1])/(rounds*count), "steady-bytes/instance")
	}
}
