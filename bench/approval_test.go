package bench

import (
	"context"
	"strconv"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these benchmarks
	"github.com/assent-bpm/assent/internal/workload"
)

const leaveRequest = `
process: request
title: "${days} days of leave"
number: "L-{000000}"
form: [{field: days, type: number, required: true}, {field: reason, type: text}]
steps:
  - {approve: manager, by: {leader: 1}}
  - choose: [{when: days > 3, steps: [{approve: hr, by: {role: hr}}]}, {steps: []}]
  - {handle: reportBack, by: {applicant: true}}
`

// BenchmarkApprovalWithSubscriber runs the plain leave process and its approval twin in turn, with 16 clients.
// The twin has a form, a number, approvers from the directory and notices, and is done once a subscriber has had its start and its end.
func BenchmarkApprovalWithSubscriber(b *testing.B) {
	const clients, count = 16, 2000
	var unheard sync.WaitGroup
	var heard sync.Map
	ctx, engine := b.Context(), OpenAt(b, Address(b), assent.WithEventHandler("hr", func(_ context.Context, event flow.Event) error {
		if _, again := heard.LoadOrStore(event.ID, true); !again {
			unheard.Done()
		}
		return nil
	}))
	Check(b, workload.Deploy(ctx, engine))
	Must(engine.Definitions.Deploy(ctx, assent.Bytes("request.yaml", []byte(leaveRequest))))(b)
	Must(engine.Subscribers.Create(ctx, flow.Subscriber{Name: "hr", Handler: "hr", Processes: []string{"request"}}))(b)
	staff := []flow.User{{ID: "boss"}, {ID: "hana", Roles: []string{"hr"}}}
	for n := range 1000 {
		staff = append(staff, flow.User{ID: "user" + strconv.Itoa(n), Departments: []string{"sales"}})
	}
	Check(b, engine.Directory.PutDepartments(ctx, flow.Department{ID: "sales", Leader: "boss"}))
	Check(b, engine.Directory.PutUsers(ctx, staff...))

	var plain, approval float64
	for b.Loop() {
		plain += Must((&workload.Run{Clients: clients, Instances: count}).On(ctx, engine))(b).Elapsed.Seconds()
		approval += timed(func() {
			var requests errgroup.Group
			requests.SetLimit(clients)
			unheard.Add(2 * count)
			for n := range count {
				requests.Go(func() error { return request(ctx, engine, "user"+strconv.Itoa(n%1000)) })
			}
			Check(b, requests.Wait())
			unheard.Wait()
		}).Seconds()
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.N*count)/plain, "plain/s")
	b.ReportMetric(float64(b.N*count)/approval, "approval/s")
	b.ReportMetric(plain/approval, "ratio")
}

func request(ctx context.Context, engine *assent.Engine, applicant string) error {
	result, err := engine.Instances.Start(ctx, flow.Start{Process: "request", By: applicant, Variables: flow.Variables{"days": 5, "reason": "family visit"}})
	for _, by := range []string{"boss", "hana", applicant} {
		if err == nil {
			result, err = engine.Tasks.Approve(ctx, result.Tasks[0].ID, flow.Decision{By: by})
		}
	}
	return err
}
