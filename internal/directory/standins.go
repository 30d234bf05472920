package directory

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

const mostStandIns = 20

// SetStandIn adds a period to a batch, in place of any earlier one of the same two people. With no From it begins now.
func SetStandIn(ctx context.Context, session store.Session, batch *store.Batch, standIn flow.StandIn, now time.Time) error {
	if standIn.From.IsZero() {
		standIn.From = now
	}
	switch err := cmp.Or(process.RequireName("holder", standIn.Holder), process.RequireName("standIn", standIn.StandIn)); {
	case err != nil:
		return err
	case standIn.Holder == standIn.StandIn:
		return flow.ErrInvalid.Refuse("%s cannot stand in for themself", standIn.Holder).OnField("standIn")
	case !standIn.Until.After(standIn.From):
		return flow.ErrInvalid.Refuse("a stand-in needs an until that is later than its from").OnField("until")
	}
	periods, err := session.StandIns(ctx, standIn.Holder, now)
	others := slices.DeleteFunc(periods, func(p flow.StandIn) bool { return p.Holder != standIn.Holder || p.StandIn == standIn.StandIn })
	if len(others) >= mostStandIns {
		return flow.ErrLimit.Refuse("someone may have at most %d stand-ins", mostStandIns)
	}
	batch.PutStandIn(standIn, now)
	return err
}

// RemoveStandIn ends a period that is under way or to come.
func RemoveStandIn(ctx context.Context, session store.Session, batch *store.Batch, holder, standIn string, now time.Time) error {
	found, err := session.StandIns(ctx, holder, now)
	if err == nil && !slices.ContainsFunc(found, func(f flow.StandIn) bool { return f.Holder == holder && f.StandIn == standIn }) {
		return flow.ErrNotFound.Refuse("%.200q is not a stand-in for %.200q", standIn, holder)
	}
	batch.DeleteStandIn(holder, standIn)
	return err
}
