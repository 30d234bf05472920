package assent_test

import (
	"context"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

const bobApproves = "{process: p, steps: [{approve: a, by: [bob]}]}"

func (o office) startP() flow.Result {
	o.t.Helper()
	return enginetest.Must(o.Instances.Start(o.t.Context(), flow.Start{Process: "p", By: "ann"}))(o.t)
}

func TestAMoveThatIsSentAgainMovesNoMore(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	old := o.deploy("{process: p, steps: [{approve: a, by: [bob]}, {approve: b, by: [cat]}]}")
	for i := range 4 {
		if task := o.startP().Tasks[0].ID; i%2 == 0 {
			enginetest.Must(o.Tasks.Approve(ctx, task, flow.Decision{By: "bob"}))(t)
		}
	}
	o.deploy(bobApproves)
	move := flow.Move{From: old, To: "p", Limit: 2}
	first := enginetest.Must(o.Idempotent("k").Instances.Move(ctx, move))(t)
	same(t, "one is moved and one refused", first.Items[0].Done, first.Items[1].Refusal != nil)

	o.deploy("{process: p, steps: [{approve: a, by: [bob]}, {approve: b, by: [dan]}]}") // to which all could move
	equal(t, "the second answer", enginetest.Must(o.Idempotent("k").Instances.Move(ctx, move))(t), first)
	move.After = first.Next
	enginetest.Refused(o.Idempotent("k").Instances.Move(ctx, move))(t, flow.ErrDuplicate)
	same(t, "left", len(o.instances("root", flow.InstanceQuery{Definition: old})), 3)
}

func TestAMoveThatBrokeOffGoesOnWithItsPage(t *testing.T) {
	ctx, breakOff := context.WithCancel(t.Context())
	o := office{t: t, Engine: enginetest.Open(t, assent.WithoutBackground(), assent.WithObserver(func(seen flow.Observation) {
		if seen.Command == "move" {
			breakOff()
		}
	}))}
	move := flow.Move{From: o.deploy(bobApproves), To: "p", Limit: 2}
	for range 3 {
		o.startP()
	}
	o.deploy("{process: p, steps: [{approve: a, by: [cat]}]}")
	if broken, err := o.Idempotent("k").Instances.Move(ctx, move); err == nil || len(broken.Items) != 1 {
		t.Fatalf("it did not break off after one: %+v", broken)
	}
	same(t, "reported", len(enginetest.Must(o.Idempotent("k").Instances.Move(t.Context(), move))(t).Items), 2)
	same(t, "left", len(o.instances("ann", flow.InstanceQuery{Definition: move.From})), 1)
}

func TestABatchThatIsSentAgainDoesNoMore(t *testing.T) {
	o, ctx := newOffice(t, bobApproves), t.Context()
	var tasks []flow.TaskVersion
	for range 2 {
		tasks = append(tasks, flow.TaskVersion{Task: o.startP().Tasks[0].ID})
		same(t, "handed over", enginetest.Must(o.Idempotent("hand").Tasks.HandOver(ctx, "bob", flow.Referral{By: "root", To: "cat"}))(t).Done, 1)
	}
	same(t, "the task that came since", len(enginetest.Must(o.Tasks.Inbox(ctx, "bob"))(t).Items), 1)

	enginetest.Must(o.Idempotent("approve").Tasks.ApproveAll(ctx, tasks[:1], flow.Action{By: "cat"}))(t)
	enginetest.Refused(o.Idempotent("approve").Tasks.ApproveAll(ctx, tasks[1:], flow.Action{By: "bob"}))(t, flow.ErrDuplicate)
}

func TestPublishingAgainGivesTheFirstAnswerWhateverHasChanged(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	enginetest.Must(o.NodeTypes.Put(ctx, sms(t)))(t)
	design := textDesign(`{"to": "bo"}`, "")
	m := o.create(design)
	send := func() []any {
		return []any{
			enginetest.Must(o.Idempotent("publish").Models.Publish(ctx, m.ID, flow.Publication{Revision: 1}))(t),
			enginetest.Must(o.Idempotent("deploy").Definitions.Deploy(ctx, assent.Bytes("text.json", []byte(design))))(t),
			enginetest.Must(o.Idempotent("open").Models.FromDefinition(ctx, "text"))(t),
		}
	}
	first := send()
	o.deploy("{process: text, steps: [{approve: a, by: [bob]}]}")
	enginetest.Check(t, o.NodeTypes.Delete(ctx, "sms"))
	equal(t, "with the draft saved, a newer version and its type gone", send(), first)
	enginetest.Check(t, o.Models.Delete(ctx, m.ID))
	equal(t, "with the model gone", send(), first)
}
