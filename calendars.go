package assent

import (
	"cmp"
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Calendars keeps the working calendars that timers and due dates name.
type Calendars struct{ v *view }

// Put adds or replaces a calendar. Times that were computed from it stay as they are.
func (s Calendars) Put(ctx context.Context, c flow.Calendar) error {
	_, invalid := calendar.NewWorking(c)
	if err := cmp.Or(process.RequireName("name", c.Name), invalid); err != nil {
		return err
	}
	return s.v.caller.Write(ctx, engine.Named("putCalendar", c), func(u *engine.Unit) error { return store.Calendars.Put(u.Batch, c.Name, c) })
}

// Get reads a calendar.
func (s Calendars) Get(ctx context.Context, name string) (flow.Calendar, error) {
	return store.Calendars.Get(ctx, s.v.designing().caller.Session(), name)
}

// List lists the calendars by name.
func (s Calendars) List(ctx context.Context, paging flow.Paging) (flow.Page[flow.Calendar], error) {
	return store.Calendars.List(ctx, s.v.designing().caller.Session(), paging)
}

// Delete removes a calendar, unless a process that can be started counts in it.
func (s Calendars) Delete(ctx context.Context, name string) error {
	return s.v.caller.Write(ctx, engine.Named("deleteCalendar", name), func(u *engine.Unit) error {
		store.Calendars.Delete(u.Batch, name)
		if _, err := store.Calendars.Get(ctx, u.Session, name); err != nil {
			return err
		}
		return u.CheckCalendarUnused(name)
	})
}
