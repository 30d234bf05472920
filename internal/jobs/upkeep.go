package jobs

import (
	"context"
	"time"

	"github.com/assent-bpm/assent/flow"
)

const purgeEvery = 10 * time.Minute

// Upkeep is the housekeeping that a host has asked for. Zero turns either off.
type Upkeep struct {
	Retention   time.Duration // of ended instances
	VerifyEvery time.Duration // between batches
}

func (r *Runner) startUpkeep(ctx context.Context, upkeep Upkeep) {
	r.every(ctx, purgeEvery, r.engine.ExpireKeys)
	r.every(ctx, purgeEvery, r.engine.ExpireUploads)
	if upkeep.Retention > 0 {
		r.every(ctx, purgeEvery, func(ctx context.Context) error {
			before := r.engine.Now().Add(-upkeep.Retention)
			purged, err := r.engine.Purge(ctx, before)
			if purged > 0 {
				r.engine.Logger.InfoContext(ctx, "purged ended instances", "count", purged, "before", before)
			}
			return err
		})
	}
	if upkeep.VerifyEvery > 0 {
		r.every(ctx, upkeep.VerifyEvery, r.engine.NewVerifier(true, r.logFault).Some)
	}
}

// every does a chore now, and again after each pause.
func (r *Runner) every(ctx context.Context, pause time.Duration, chore func(context.Context) error) {
	r.running.Go(func() {
		for ctx.Err() == nil {
			r.report(ctx, chore(ctx))
			select {
			case <-time.After(pause):
			case <-ctx.Done():
			}
		}
	})
}

func (r *Runner) logFault(fault flow.Fault) {
	log := r.engine.Logger.With("tenant", fault.Tenant, "instance", fault.Instance, "problem", fault.Problem)
	if fault.Mended {
		log.Warn("mended a table that differed from an instance's state")
	} else {
		log.Error("found a fault that could not be mended")
	}
}
