package assent

import (
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/directory"
	"github.com/assent-bpm/assent/internal/engine"
)

// SetStandIn lets one person decide another's tasks for a period, which replaces any earlier one of the same
// two people. With no From it begins now. Stand-ins are kept here even where a host has its own directory.
func (s Directory) SetStandIn(ctx context.Context, standIn flow.StandIn) (err error) {
	if s.v, standIn.Holder, err = s.v.own(ctx, "holder", standIn.Holder); err != nil {
		return err
	}
	return s.v.caller.Write(ctx, engine.Named("setStandIn", standIn), func(u *engine.Unit) error {
		return directory.SetStandIn(ctx, u.Session, u.Batch, standIn, u.At)
	})
}

// RemoveStandIn ends a stand-in's period, or calls it off.
func (s Directory) RemoveStandIn(ctx context.Context, holder, standIn string) (err error) {
	if s.v, holder, err = s.v.own(ctx, "holder", holder); err != nil {
		return err
	}
	return s.v.caller.Write(ctx, engine.Named("removeStandIn", holder, standIn), func(u *engine.Unit) error {
		return directory.RemoveStandIn(ctx, u.Session, u.Batch, holder, standIn, u.At)
	})
}

// StandIns lists the present and coming periods in which someone has a stand-in or is one, earliest first.
func (s Directory) StandIns(ctx context.Context, user string) (_ []flow.StandIn, err error) {
	if s.v, user, err = s.v.own(ctx, "user", user); err != nil {
		return nil, err
	}
	return s.v.caller.Session().StandIns(ctx, user, s.v.caller.Now())
}
