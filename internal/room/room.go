// Package room has requests take turns with large models and bodies, which take a hundred times their size once they are read.
package room

import (
	"context"

	"golang.org/x/sync/semaphore"
)

const (
	large = 256 << 10 // anything smaller never waits
	whole = 8 << 20   // bytes that are worked on at once; anything larger is alone
)

// Room is what the requests of one server share.
type Room struct{ free *semaphore.Weighted }

// New returns an empty room.
func New() Room { return Room{semaphore.NewWeighted(whole)} }

// claim is one request's share. Only the request's own goroutine uses it.
type claim struct {
	Room
	held int64
}

type claimKey struct{}

// Admit returns a context under which [Await] takes from this room, and what gives it all back.
func (r Room) Admit(ctx context.Context) (_ context.Context, leave func()) {
	c := &claim{Room: r}
	return context.WithValue(ctx, claimKey{}, c), c.leave
}

func (c *claim) leave() {
	if c.held > 0 {
		c.free.Release(c.held)
		c.held = 0
	}
}

// Exempt returns a context that never waits. It is for work that holds a lock, which someone in the room may want.
func Exempt(ctx context.Context) context.Context {
	if ctx.Value(claimKey{}) == nil {
		return ctx
	}
	return context.WithValue(ctx, claimKey{}, nil)
}

// Await waits until so many bytes may be worked on. A request keeps room for the largest thing that it has met.
func Await(ctx context.Context, size int) error {
	c, admitted := ctx.Value(claimKey{}).(*claim)
	need := int64(min(size, whole))
	if !admitted || need < large || need <= c.held {
		return nil
	}
	c.leave() // two that each held some and waited for more would wait for ever
	if err := c.free.Acquire(ctx, need); err != nil {
		return err
	}
	c.held = need
	return nil
}
