package conformance_test

import (
	"slices"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func startedBy(definition string) string {
	return process("p", "start A", element("startEvent", "start", definition))
}

func (r *rig) wantStarts(times ...string) {
	r.t.Helper()
	var found []string
	for _, instance := range slices.Backward(r.instances(flow.InstanceQuery{})) {
		found = append(found, instance.Started.Format("Jan 2 15:04"))
	}
	equal(r.t, "the starts, in UTC", found, times)
}

// restartable returns a function that closes the engine, if one is open, and opens another on the same file.
func restartable(t *testing.T, clock *enginetest.Clock) func() *rig {
	path, closeLast := t.TempDir()+"/assent.db", func() error { return nil }
	t.Cleanup(func() { enginetest.Check(t, closeLast()) })
	return func() *rig {
		enginetest.Check(t, closeLast())
		engine := enginetest.Must(assent.Open(t.Context(), sqlite.File(path), assent.WithoutBackground(), assent.WithClock(clock.Now)))(t)
		closeLast = engine.Close
		return &rig{Engine: engine, t: t, ctx: t.Context(), clock: clock}
	}
}

func TestDailyAcrossAClockChange(t *testing.T) {
	base := newRig(t, assent.WithZone(enginetest.Must(time.LoadLocation("Asia/Shanghai"))(t)))
	const berlin = `assent:zone="Europe/Berlin"`
	for _, c := range []struct {
		name, from, timer string
		starts            []string
	}{
		{"at nine", "2026-03-28T00:00:00Z", cycle("0 0 9 * * ?", berlin), []string{"Mar 28 08:00", "Mar 29 07:00", "Mar 30 07:00"}},
		{"as a repeat", "2026-03-28T00:00:00Z", cycle("R/2026-03-01T09:00:00/P1D", berlin), []string{"Mar 28 08:00", "Mar 29 07:00", "Mar 30 07:00"}},
		{"in a skipped hour", "2026-03-28T00:00:00Z", cycle("0 30 2 * * ?", berlin), []string{"Mar 28 01:30", "Mar 29 01:30", "Mar 30 00:30"}},
		{"in a repeated hour", "2026-10-24T00:00:00Z", cycle("0 30 2 * * ?", berlin), []string{"Oct 24 00:30", "Oct 25 00:30", "Oct 26 01:30"}},
		{"in the engine's zone", "2026-03-28T00:00:00Z", cycle("0 0 9 * * ?"), []string{"Mar 28 01:00", "Mar 29 01:00", "Mar 30 01:00"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			r := base.in(t)
			r.clock.Set(enginetest.Must(time.Parse(time.RFC3339, c.from))(t))
			r.deploy(startedBy(c.timer))
			r.advance(72 * time.Hour)
			r.wantStarts(c.starts...)
		})
	}
}

func TestAPastAnchorThenDowntime(t *testing.T) {
	restart := restartable(t, enginetest.NewClock(t, "2026-02-10T08:10:00Z"))
	r := restart()
	r.deploy(startedBy(cycle("R/2026-01-01T00:00:00Z/PT15M")))
	r.advance(10 * time.Minute)
	r.clock.Advance(time.Hour)
	r = restart()
	r.advance(15 * time.Minute)
	r.wantStarts("Feb 10 08:15", "Feb 10 09:20", "Feb 10 09:30")
}

func TestARestartKeepsTheRestOfACycleAndEveryDigit(t *testing.T) {
	restart := restartable(t, enginetest.NewClock(t, monday))
	r := restart()
	r.deploy(process("p", "start A xor [ownerId == 1790000000000000124] B; xor C; remind R",
		user("A", `flowable:assignee="${ownerId}"`), boundary("remind", "A", nonInterrupting, cycle("R3/PT1H"))))
	owner := flow.Variables{"ownerId": flow.Number("1790000000000000123")}
	id := enginetest.Must(r.Instances.Start(r.ctx, flow.Start{Process: "p", BusinessKey: "007", Variables: owner}))(t).ID
	r.advance(90 * time.Minute)

	r = restart()
	r.id = id
	r.advance(24 * time.Hour)
	r.wantTasks("A R R R")
	equal(t, "the assignee", r.task("A").Assignee, "1790000000000000123")
	r.complete("A", nil)
	r.wantTasks("C R R R")
	equal(t, "the variables", enginetest.Must(r.Instances.Find(r.ctx, "p", "007"))(t).Variables, owner)
}

func TestADueDateCountsWorkingTime(t *testing.T) {
	r := newRig(t)
	r.do(nil, r.Calendars.Put(r.ctx, flow.Calendar{
		Name: "office", Hours: []string{"09:00-12:00", "13:00-18:00"}, Holidays: []string{"2026-01-12"}, MakeUpDays: []string{"2026-01-11"},
	}))
	r.deploy(process("p", "start A", user("A", `flowable:dueDate="${within}" flowable:businessCalendarName="office"`)))
	for _, c := range [][3]string{
		{"2026-01-09T17:00:00Z", "PT2H", "2026-01-11T10:00:00Z"},
		{"2026-01-09T17:00:00Z", "P1D", "2026-01-11T17:00:00Z"},
		{"2026-01-12T08:00:00Z", "PT2H", "2026-01-13T11:00:00Z"},
	} {
		r.clock.Set(enginetest.Must(time.Parse(time.RFC3339, c[0]))(t))
		r.start(flow.Variables{"within": c[1]})
		equal(t, c[1]+" from "+c[0], r.task("A").Due, c[2])
	}
	equal(t, "deleting it while in use", enginetest.Refused(0, r.Calendars.Delete(r.ctx, "office"))(t, flow.ErrState).Code, flow.CodeCalendarInUse)
	r.do(r.Definitions.SetDisabled(r.ctx, "p", true))
	r.do(nil, r.Calendars.Delete(r.ctx, "office"))
}

func TestOnlyTheNewestEnabledVersionStartsByTimer(t *testing.T) {
	r := newRig(t)
	r.deploy(startedBy(cycle("R/PT1H")))
	r.advance(90 * time.Minute)
	r.deploy(startedBy(cycle("R/PT2H")))
	r.advance(3 * time.Hour)
	r.do(r.Definitions.SetDisabled(r.ctx, "p", true))
	r.advance(4 * time.Hour)
	r.do(r.Definitions.SetDisabled(r.ctx, "p", false))
	r.advance(time.Hour)
	r.wantStarts("Jan 5 10:00", "Jan 5 12:30", "Jan 5 18:30")
}

func TestATimerStartThatCannotRunIsAVisibleIncident(t *testing.T) {
	r := newRig(t)
	r.deploy(process("p", "start A", element("startEvent", "start", after("PT1H")), user("A", `flowable:assignee="${boss}"`)))
	r.advance(time.Hour)
	r.id = r.instances(flow.InstanceQuery{Status: flow.Failed})[0].ID
	r.do(r.Jobs.Retry(r.ctx, r.job().ID, flow.Change{Variables: flow.Variables{"boss": "bob"}}))
	equal(t, "the assignee", r.task("A").Assignee, "bob")
}
