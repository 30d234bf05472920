package engine

import (
	"context"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
	"github.com/assent-bpm/assent/internal/value"
)

// world is what a unit's instance reads through.
type world struct{ u *Unit }

func (w world) Now() time.Time       { return w.u.At }
func (w world) Zone() *time.Location { return w.u.Zone }
func (w world) Tenant() string       { return w.u.Session.Tenant }

func (w world) Parts(first, last int) (map[int][]byte, error) {
	return w.u.Session.LoadParts(w.u.ctx, w.u.stored, first, last)
}

func (w world) Calendar(name string) (*calendar.Working, error) {
	stored, err := store.Calendars.Get(w.u.ctx, w.u.Session, name)
	if err != nil {
		return nil, err
	}
	return calendar.NewWorking(stored)
}

func (w world) Function(name string) (expr.Function, bool) {
	f, ok := w.u.Functions[name]
	return func(args []any) (any, error) {
		copies := make([]any, len(args)) // values are shared, and a host might change its own
		for i, arg := range args {
			if _, isScope := arg.(flow.Scope); isScope {
				copies[i] = arg
			} else {
				copies[i], _ = value.Normal(arg) // it is normal already
			}
		}
		result, err := f(lend(w.u.ctx, w.u.Session.HostTx()), copies...)
		if err != nil {
			return nil, w.u.functionFailed(name, err)
		}
		return value.Normal(result)
	}, ok
}

func (w world) Viewer() string { return w.u.caller.Viewer }

func (w world) Discreet() bool { return w.u.discreet }

func (w world) Involves(id string) (bool, error) {
	reach, err := w.reach(id)
	if err != nil {
		return false, err
	}
	return w.u.Session.Involves(w.u.ctx, w.u.stored.Root, id, reach)
}

// Hidden includes what is hidden from those whom the user stands in for.
func (w world) Hidden(id string) ([]string, error) {
	if w.u.hidden[id] == nil {
		holders, err := w.StandsFor(id)
		if err != nil {
			return nil, err
		}
		hidden, err := w.u.Session.Hidden(w.u.ctx, []int64{w.u.stored.Root}, id, holders)
		if err != nil {
			return nil, err
		}
		remember(&w.u.hidden, id, append([]string{}, hidden[w.u.stored.Root]...))
	}
	return w.u.hidden[id], nil
}

func (w world) HasAttachment(id flow.AttachmentID) (bool, error) {
	var sight process.Sight
	if w.u.instance != nil {
		sight = w.u.instance.Sight()
	}
	// Or a file that is out of sight could be brought into it, by naming it in a field.
	files, err := w.u.Session.FileSight(w.u.ctx, w.u.stored.Root, w.Viewer(), sight)
	if err != nil {
		return false, err
	}
	return w.u.Session.HasAttachment(w.u.ctx, w.u.stored.Root, id, files)
}

// lookup is a world for asking the directory outside any command.
func (e *Engine) lookup(ctx context.Context, session store.Session) world {
	return world{&Unit{Engine: e, Session: session, ctx: ctx}}
}
