package assent_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
)

// orStop keeps the examples short. A real program handles its errors.
func orStop[T any](v T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return v
}

func Example() {
	ctx := context.Background()
	engine := orStop(assent.Open(ctx, sqlite.Temporary()))
	defer engine.Close() //nolint:errcheck // the data is temporary

	orStop(engine.Definitions.Deploy(ctx, assent.File("examples/leave/leave.bpmn")))
	leave := orStop(engine.Instances.Start(ctx, flow.Start{Process: "leave", By: "ann", Variables: flow.Variables{"days": 2, "manager": "bob"}}))

	task := orStop(engine.Tasks.Inbox(ctx, "bob")).Items[0]
	fmt.Println("bob has:", task.Name)
	orStop(engine.Tasks.Complete(ctx, task.ID, flow.Completion{By: "bob", Variables: flow.Variables{"approved": true}}))

	fmt.Println("the leave is", orStop(engine.Instances.Get(ctx, leave.ID)).EndEvent)
	// Output:
	// bob has: Manager approval
	// the leave is granted
}

// A refusal says what kind it is and where the fault lies, and has changed nothing.
func ExampleTasks_Complete_refused() {
	ctx := context.Background()
	engine := orStop(assent.Open(ctx, sqlite.Temporary()))
	defer engine.Close() //nolint:errcheck // the data is temporary
	orStop(engine.Definitions.Deploy(ctx, assent.File("examples/leave/leave.bpmn")))
	task := orStop(engine.Instances.Start(ctx, flow.Start{Process: "leave", Variables: flow.Variables{"days": 2, "manager": "bob"}})).Tasks[0]

	_, err := engine.Tasks.Complete(ctx, task.ID, flow.Completion{By: "eve"})
	fmt.Println("forbidden:", errors.Is(err, flow.ErrForbidden))

	_, err = engine.Tasks.Complete(ctx, task.ID, flow.Completion{By: "bob"})
	if refusal, ok := errors.AsType[*flow.Error](err); ok {
		fmt.Printf("%s: the flow %s needs %s\n", refusal.Kind, refusal.Element, refusal.Field)
	}
	// Output:
	// forbidden: true
	// evaluation: the flow long needs approved
}

func ExampleEngine_Idempotent() {
	ctx := context.Background()
	engine := orStop(assent.Open(ctx, sqlite.Temporary()))
	defer engine.Close() //nolint:errcheck // the data is temporary
	orStop(engine.Definitions.Deploy(ctx, assent.File("examples/leave/leave.bpmn")))

	start := flow.Start{Process: "leave", Variables: flow.Variables{"days": 2, "manager": "bob"}}
	first := orStop(engine.Idempotent("request-42").Instances.Start(ctx, start))
	again := orStop(engine.Idempotent("request-42").Instances.Start(ctx, start))
	fmt.Println("the same instance:", first.ID == again.ID)
	// Output: the same instance: true
}

const refundModel = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn">
  <process id="refund">
    <startEvent id="start"/>
    <sequenceFlow id="toPay" sourceRef="start" targetRef="pay"/>
    <serviceTask id="pay" flowable:class="com.acme.Pay"/>
    <sequenceFlow id="toEnd" sourceRef="pay" targetRef="end"/>
    <endEvent id="end"/>
  </process>
</definitions>`

// A handler stands in for a Java class, so the model need not change.
func ExampleWithHandler() {
	ctx := context.Background()
	pay := func(_ context.Context, work flow.Work) (flow.Variables, error) {
		fmt.Println("paying", work.Variables["amount"])
		return flow.Variables{"receipt": "R-1"}, nil
	}
	// Jobs usually run in the background. Here Drain runs them, so that the output is in order.
	engine := orStop(assent.Open(ctx, sqlite.Temporary(), assent.WithHandler("com.acme.Pay", pay), assent.WithoutBackground()))
	defer engine.Close() //nolint:errcheck // the data is temporary

	orStop(engine.Definitions.Deploy(ctx, assent.Bytes("refund.bpmn", []byte(refundModel))))
	started := orStop(engine.Instances.Start(ctx, flow.Start{Process: "refund", Variables: flow.Variables{"amount": flow.Number("1000.10")}}))
	if err := engine.Jobs.Drain(ctx); err != nil {
		log.Panic(err)
	}
	refund := orStop(engine.Instances.Get(ctx, started.ID))
	fmt.Println(refund.Outcome, "with", refund.Variables["receipt"])
	// Output:
	// paying 1000.10
	// completed with R-1
}

func ExampleCheck() {
	fmt.Println(orStop(assent.Check([]assent.Source{assent.Bytes("refund.bpmn", []byte(refundModel))})))
	// Output:
	// refund.bpmn:5: warning: service task "pay": no handler is registered for its topic "com.acme.Pay", so its jobs wait for an outside worker
}

// An application learns the result from an event, whoever decided and by whichever way.
func ExampleWithEventHandler() {
	ctx := context.Background()
	settle := func(_ context.Context, event flow.Event) error {
		fmt.Println("order", event.Data.BusinessKey, "is", event.Data.Outcome)
		return nil
	}
	engine := orStop(assent.Open(ctx, sqlite.Temporary(), assent.WithEventHandler("shop", settle), assent.WithoutBackground()))
	defer engine.Close() //nolint:errcheck // the data is temporary

	// Both are safe to repeat whenever the program starts.
	orStop(engine.Definitions.Deploy(ctx, assent.Bytes("order.yaml", []byte(`{process: order, steps: [{approve: lead, by: [bob]}]}`))))
	orStop(engine.Subscribers.Put(ctx, flow.Subscriber{Name: "shop", Handler: "shop", Events: []flow.EventKind{flow.EventEnded}}))

	order := orStop(engine.As("ann").Instances.Start(ctx, flow.Start{Process: "order", BusinessKey: "7"}))
	orStop(engine.As("bob").Tasks.Reject(ctx, order.Tasks[0].ID, flow.Decision{Comment: "We have one"}))
	if err := engine.Deliveries.Drain(ctx); err != nil {
		log.Panic(err)
	}
	// Output:
	// order 7 is rejected
}
