package engine

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime/debug"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// mostAttempts is never reached by commands on one instance, whose second attempt holds its lock.
const mostAttempts = 30

// Command names what is asked. Its request is what an idempotency key stands for.
type Command struct {
	Name    string
	Request []any
}

// Named returns a command.
func Named(name string, request ...any) Command { return Command{name, request} }

// Do runs a command. decide reads through the unit and makes its changes there, and may be run again.
//
// The first attempt takes no lock in the database. If another server came first, the next is made in a
// transaction that holds the instance's row, so a caller never sees the conflict.
func Do[T any](ctx context.Context, c Caller, command Command, decide func(*Unit) (T, error)) (answer T, err error) {
	if err := process.CheckName("tenant", c.Tenant); err != nil {
		return answer, err
	}
	if c, err = c.Admit(ctx); err != nil {
		return answer, err
	}
	once, err := newOnce(c.IdempotencyKey, c.Viewer, command)
	if err != nil {
		return answer, err
	}
	var held turn
	defer held.release()
	ctx, watch := c.watch(ctx, command.Name)
	var u *Unit
	try := func(session store.Session) (err error) {
		u = newUnit(ctx, c, session, &held)
		answer, err = decideOnce(u, once, decide)
		return u.finish(err)
	}
	for attempt := 1; ; attempt++ {
		switch session := c.Session(); {
		case attempt > 1:
			err = session.Fresh().Transact(ctx, try)
		case session.Hosted():
			err = session.Transact(ctx, try)
		default:
			if err = try(session); errors.Is(err, store.ErrConflict) && u.recalled {
				err = try(session) // what this server remembered was out of date, and is forgotten now
			}
		}
		if err == nil {
			u.committed()
			watch.end(u, attempt, nil)
			return answer, nil
		}
		if err = retry(ctx, c, attempt, err); err != nil {
			watch.end(u, attempt, err)
			return *new(T), err
		}
	}
}

// Write is [Do] for a command that has no answer.
func (c Caller) Write(ctx context.Context, command Command, decide func(*Unit) error) error {
	_, err := Do(ctx, c, command, func(u *Unit) (struct{}, error) { return struct{}{}, decide(u) })
	return err
}

// persevere runs a transaction that is no command, again if it loses to another.
func (c Caller) persevere(ctx context.Context, transaction func() error) error {
	for attempt := 1; ; attempt++ {
		err := transaction()
		if err == nil {
			return nil
		}
		if err = retry(ctx, c, attempt, err); err != nil {
			return err
		}
	}
}

// retry returns nil, after a pause where that helps, if another attempt is called for.
func retry(ctx context.Context, c Caller, attempt int, err error) error {
	deadlock := errors.Is(err, store.ErrDeadlock)
	switch {
	case !deadlock && !errors.Is(err, store.ErrConflict):
		return err
	case c.Tx != nil && (deadlock || attempt > 2): // what its snapshot hides, only a new transaction can see
		return &flow.Error{Kind: flow.ErrRetry, Message: "the transaction lost to another, and must be run again from its start", Cause: err}
	case attempt == mostAttempts:
		return fmt.Errorf("giving up after %d attempts: %w", attempt, err)
	case attempt > 1:
		time.Sleep(rand.N(time.Duration(attempt) * 2 * time.Millisecond)) //nolint:gosec // jitter
	}
	return ctx.Err()
}

// guarded runs decide so that a broken invariant, or a host's function that panics, fails only this command.
func guarded[T any](u *Unit, decide func(*Unit) (T, error)) (answer T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			u.Logger.ErrorContext(u.ctx, "a command panicked", "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("the command panicked: %v", cause)
		}
		if u.instance != nil && u.instance.Broken() != nil {
			err = u.instance.Broken()
		} else if u.instance != nil {
			err = u.instance.Discreet(err)
		}
	}()
	return decide(u)
}

// Read answers from an instance's state, as of one revision.
func Read[T any](ctx context.Context, c Caller, root int64, read func(*process.Instance) (T, error)) (answer T, err error) {
	if c, err = c.Admit(ctx); err != nil {
		return answer, err
	}
	try := func(session store.Session) error {
		answer, err = guarded(newUnit(ctx, c, session, nil), func(u *Unit) (T, error) {
			in, err := u.load(root, session.InTransaction() && !session.Hosted())
			if err != nil {
				return *new(T), err
			}
			return read(in)
		})
		return err
	}
	err = try(c.Session())
	for attempt := 0; errors.Is(err, store.ErrConflict) && attempt < mostAttempts; attempt++ {
		err = c.Session().Transact(ctx, try) // it changed between its head and its parts
	}
	return answer, err
}
