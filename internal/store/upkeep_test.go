package store_test

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

func TestDeletingAndPurgingLeaveNoRow(t *testing.T) {
	t.Parallel()
	ctx, clock, address := t.Context(), NewClock(t, "2026-01-01T00:00:00Z"), Address(t)
	e, db := OpenAt(t, address, assent.WithClock(clock.Now), assent.WithHistory(flow.HistoryFull), assent.WithoutBackground()), Connect(t, address)
	tenant := deploy(t, e.Tenant("one"), everything...)
	end := func(id flow.InstanceID) { Must(tenant.Instances.Terminate(ctx, id, flow.Action{}))(t) }

	// These stay: one that runs, though an instance that it called ended long ago, and one that ended too late.
	running := startEverything(t, tenant, "running")
	complete(t, tenant, complete(t, tenant, tasks(t, tenant, 9, flow.TaskQuery{Instance: running.ID, Node: "approve"})[0]).Tasks[0])
	cutoff := clock.Now().Add(time.Hour)
	clock.Set(cutoff)
	end(startEverything(t, tenant, "recent").ID)
	before := rowCounts(t, db)

	Check(t, tenant.Instances.Delete(ctx, startEverything(t, tenant, "deleted").ID, ""))
	sameRows(t, rowCounts(t, db), before)

	clock.Set(cutoff.Add(-time.Millisecond))
	end(startEverything(t, tenant, "old").ID)
	for range 120 {
		end(start(t, tenant, leaveFor("bob")).ID)
	}
	var purged [2]int
	busy := start(t, tenant, leaveFor("bob"))
	outcomes(t, together(t, 3, func(i int) (err error) {
		if i < len(purged) {
			purged[i], err = e.Purge(ctx, cutoff)
			return err
		}
		return failure(tenant.Tasks.Complete(ctx, busy.Tasks[0].ID, flow.Completion{}))
	}), map[flow.Kind]int{"": 3})
	Check(t, tenant.Instances.Delete(ctx, busy.ID, ""))
	equal(t, "purged", purged[0]+purged[1], 121)
	sameRows(t, rowCounts(t, db), before)
	Sound(t, e)
}

func TestRetentionAndExpiryInTheBackground(t *testing.T) {
	t.Parallel()
	ctx, clock, address := t.Context(), NewClock(t, "2026-01-01T00:00:00Z"), Address(t)
	e, db := deploy(t, OpenAt(t, address, assent.WithClock(clock.Now)), Model("brief", Line())), Connect(t, address)
	request := flow.Start{Process: "brief"}
	together(t, 210, func(i int) error { return failure(e.Idempotent(fmt.Sprint(i)).Instances.Start(ctx, request)) })
	clock.Advance(2 * 24 * time.Hour)
	recent := start(t, e.Idempotent("recent"), request)
	clock.Advance(6 * 24 * time.Hour)

	OpenAt(t, address, assent.WithClock(clock.Now))
	Eventually(t, "the old keys expired", func() bool { return rowCounts(t, db)["assent_request"] == 1 })
	equal(t, "the answer to a recent key", start(t, e.Idempotent("recent"), request).ID, recent.ID)
	equal(t, "instances, by default", rowCounts(t, db)["assent_instance"], 211)

	OpenAt(t, address, assent.WithClock(clock.Now), assent.WithRetention(7*24*time.Hour))
	Eventually(t, "the old instances were purged", func() bool { return rowCounts(t, db)["assent_instance"] == 1 })
	Must(e.Instances.Get(ctx, recent.ID))(t)
}

func TestVerifyFindsAndMendsDamage(t *testing.T) {
	t.Parallel()
	ctx, address := t.Context(), Address(t)
	e, db := OpenAt(t, address, assent.WithoutBackground()), Connect(t, address)
	tenant := deploy(t, e.Tenant("one"), everything...)
	empty := rowCounts(t, db)
	id := startEverything(t, tenant, "k").ID
	Must(tenant.Jobs.Acquire(ctx, flow.Acquisition{Topic: "pay", Worker: "w"}))(t)
	whole := rowCounts(t, db)
	view := func() string {
		return fmt.Sprint(instances(t, tenant, 50, flow.InstanceQuery{WithVariables: true}), tasks(t, tenant, 50, flow.TaskQuery{}),
			tasks(t, tenant, 50, flow.TaskQuery{User: "bob"}), jobs(t, tenant, flow.JobQuery{}), Must(tenant.History.Activities(ctx, id, flow.Paging{}))(t))
	}
	seen := view()
	mend := func(damage string) {
		t.Helper()
		Must(db.Exec(strings.ReplaceAll(damage, "ROOT", string(id))))(t)
		var problems []string
		found := Must(e.Verify(ctx, false, func(f flow.Fault) { problems = append(problems, f.Problem) }))(t)
		if found.Faults == 0 || found.Mended > 0 {
			t.Errorf("%s: found %+v", damage, found)
		}
		if mended := Must(e.Verify(ctx, true, nil))(t); mended.Faults == 0 || mended.Mended != mended.Faults {
			t.Errorf("%s: mended %+v of %q", damage, mended, problems)
		}
		Sound(t, e)
	}
	for _, damage := range []string{
		"delete from assent_inbox",
		"insert into assent_inbox (tenant, principal, created, root, ref) select tenant, 'u:zed', created, root, ref from assent_task",
		"insert into assent_inbox (tenant, principal, created, root, ref) values ('one', 'u:bob', 1, 7, 1)",
		"update assent_inbox set tenant = 'two'",
		"update assent_task set assignee = 'zed', name = 'wrong'",
		"update assent_task set closed = 5, state = 'completed' where node = 'approve'",
		"delete from assent_task",
		"update assent_instance set status = 'ended', ended = 5",
		"delete from assent_instance where ref <> 0",
		"delete from assent_visit where ended = 0",
		"update assent_variable set data = '1', digest = 1",
		"update assent_variable set name = 'other' where name = 'days'",
		"update assent_job set blocked = 1, due = 1",
		"delete from assent_job where kind = 'timer'",
		"update assent_subscription set ref = 999",
		"delete from assent_live_key",
		"insert into assent_live_key (tenant, process, business_key, root) values ('one', 'everything', 'other', ROOT)",
	} {
		mend(damage)
		sameRows(t, rowCounts(t, db), whole)
		equal(t, "the lists are as before "+damage, view() == seen, true)
	}

	Must(db.Exec("update assent_instance set state = 'garbage' where ref = 0"))(t)
	equal(t, "an unreadable state", Must(e.Verify(ctx, true, nil))(t), flow.Verification{Instances: 1, Faults: 1})
	sameRows(t, rowCounts(t, db), whole)

	mend("delete from assent_instance where ref = 0")
	sameRows(t, rowCounts(t, db), empty)
}

func TestVerifyBesideCommandsFindsNothing(t *testing.T) {
	t.Parallel()
	ctx, e := t.Context(), open(t, models(Model("poll", Line(byEach))))
	votes := start(t, e, flow.Start{Process: "poll", Variables: flow.Variables{"voters": people(50)}}).Tasks
	voted := make(chan struct{})
	together(t, 2, func(i int) (err error) {
		if i == 0 {
			defer close(voted)
			for _, vote := range votes {
				err = errors.Join(err, failure(e.Tasks.Complete(ctx, vote.ID, flow.Completion{})))
			}
			return err
		}
		for err == nil {
			select {
			case <-voted:
				return nil
			default:
				_, err = e.Verify(ctx, true, func(fault flow.Fault) { t.Errorf("%+v", fault) })
			}
		}
		return err
	})
}

func TestTheBackgroundMendsAndLogs(t *testing.T) {
	t.Parallel()
	address := Address(t)
	e := deploy(t, OpenAt(t, address), leave)
	oldest := start(t, e, leaveFor("bob")).ID
	together(t, 120, func(int) error { return failure(e.Instances.Start(t.Context(), leaveFor("bea"))) })
	Must(Connect(t, address).Exec("delete from assent_inbox where principal = 'u:bob'"))(t)

	log := Must(os.Create(filepath.Join(t.TempDir(), "log")))(t)
	t.Cleanup(func() { Check(t, log.Close()) })
	OpenAt(t, address, assent.WithVerification(time.Millisecond), assent.WithLogger(slog.New(slog.NewTextHandler(log, nil))))
	Eventually(t, "the mending was logged", func() bool {
		return strings.Contains(string(Must(os.ReadFile(log.Name()))(t)), "instance="+string(oldest)+` problem="assent_inbox lacks`)
	})
	same(t, "bob's inbox", nodes(tasks(t, e, 9, flow.TaskQuery{User: "bob"})), []string{"approve"})
}

func TestAnUnreadableInstanceDoesNotStopAMove(t *testing.T) {
	r, ctx := newReporter(t), t.Context()
	version := func(user string) assent.Source {
		return assent.Bytes("p.yaml", []byte("{process: p, steps: [{approve: lead, by: ["+user+"]}]}"))
	}
	deploy(t, r.Engine, version("bob"))
	var started []flow.Result
	for range 3 {
		started = append(started, start(t, r.Engine, flow.Start{Process: "p", By: "ann"}))
	}
	deploy(t, r.Engine, version("cy"))
	damaged := started[1]
	Must(r.db.Exec("update assent_instance set state = 'garbage', rev = 1 where root = " + string(damaged.ID)))(t)
	for _, dryRun := range []bool{true, false} {
		report := Must(r.Instances.Move(ctx, flow.Move{From: damaged.Definition, To: "p", DryRun: dryRun}))(t)
		equal(t, "the instances in the report", len(report.Items), 3)
		for _, moved := range report.Items {
			isDamaged := moved.Instance == damaged.ID
			equal(t, "done and refused", [2]bool{moved.Done, moved.Refusal != nil}, [2]bool{!isDamaged, isDamaged})
		}
	}
}
