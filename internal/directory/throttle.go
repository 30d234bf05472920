package directory

import (
	"context"
	"fmt"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store"
)

// How many wrong passwords are checked in one window. An attempt that is turned away is not counted, so one
// address cannot use up an account's allowance, and nobody can use up that of a browser that knew the password.
const (
	window = 5 * time.Minute

	perAccountAndAddress = 5
	perAccount           = 20
	perAddress           = 100
	perKnownDevice       = 5
)

// attempt is the counters that one try at a password is charged to. They are in the database, so that
// servers share them, and are charged before the check, so that tries sent together gain nothing.
type attempt struct {
	counters []counter
	at, ends time.Time
}

type counter struct {
	digest string
	limit  int
}

func newAttempt(at time.Time) attempt { return attempt{at: at, ends: at.Truncate(window).Add(window)} }

func (a attempt) with(limit int, of ...string) attempt {
	a.counters = append(a.counters, counter{Digest(fmt.Sprintf("%d %q", a.ends.Unix(), of)), limit})
	return a
}

// strangerAttempt is a try from a browser that has not signed in to the account before.
func strangerAttempt(at time.Time, tenant, user, address string) attempt {
	return newAttempt(at).with(perAccountAndAddress, "both", tenant, user, address).
		with(perAccount, "account", tenant, user).with(perAddress, "address", address)
}

// deviceAttempt is a try from one that has.
func deviceAttempt(at time.Time, device string) attempt {
	return newAttempt(at).with(perKnownDevice, "device", device)
}

// charge counts the attempt as a failure, or turns it away.
func (a attempt) charge(ctx context.Context, session store.Session, batch *store.Batch) error {
	for _, c := range a.counters {
		failures, err := session.Failures(ctx, c.digest)
		if err != nil {
			return err
		}
		if failures >= c.limit {
			return throttled("there have been too many wrong passwords", a.ends.Sub(a.at))
		}
		batch.CountFailure(c.digest, c.limit, a.ends)
	}
	batch.DeleteExpiredSignIns(a.at)
	return nil
}

// forgive takes the charge back.
func (a attempt) forgive(batch *store.Batch) {
	for _, c := range a.counters {
		batch.ForgiveFailure(c.digest)
	}
}

func throttled(why string, wait time.Duration) error {
	cause := &flow.Throttled{Wait: (wait + time.Second - 1).Truncate(time.Second)}
	return &flow.Error{Kind: flow.ErrLimit, Message: why + ": " + cause.Error(), Cause: cause}
}
