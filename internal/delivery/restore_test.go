package delivery_test

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestEventsAfterARestoreFollowThoseBeforeIt(t *testing.T) {
	t.Parallel()
	ctx, hr, clock := t.Context(), new(service), enginetest.NewClock(t, "2026-03-02T09:00:00Z")
	live, backup := filepath.Join(t.TempDir(), "live.db"), filepath.Join(t.TempDir(), "backup.db")
	options := []assent.Option{assent.WithoutBackground(), assent.WithClock(clock.Now), assent.WithEventHandler("hr", hr.handle)}

	before := enginetest.OpenAt(t, live, options...)
	must(before.Definitions.Deploy(ctx, model(leave)))(t)
	must(before.Subscribers.Create(ctx, flow.Subscriber{Name: "hr", Handler: "hr", Events: []flow.EventKind{flow.EventEnded}}))(t)
	task := must(before.Instances.Start(ctx, flow.Start{Process: "hr-leave", By: "ann"}))(t).Tasks[0].ID
	check(t, sqlite.Backup(ctx, live, backup))
	must(before.Tasks.Approve(ctx, task, byBob))(t)
	check(t, before.Deliveries.Drain(ctx))

	clock.Advance(time.Minute)
	after := enginetest.OpenAt(t, backup, options...)
	must(after.Tasks.Reject(ctx, task, flow.Decision{By: "bob", Comment: "no"}))(t)
	check(t, after.Deliveries.Drain(ctx))

	inOrder(t, hr.events(), 2)
	same(t, "the outcome that stands", hr.events()[1].Data.Outcome, flow.Rejected)
}
