package engine

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// newOnce returns what is stored under an idempotency key, but for the answer. Without a key it is nil.
// Each viewer has keys of their own, so that nobody is given, or uses up, another's answer.
func newOnce(key, viewer string, command Command) (*store.Request, error) {
	if key == "" {
		return nil, nil //nolint:nilnil // nothing is to be stored
	}
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(command); err != nil {
		return nil, flow.ErrInvalid.Refuse("the request is not JSON: %v", err)
	}
	once := &store.Request{Key: key, Digest: hex.EncodeToString(hash.Sum(nil))}
	if viewer != "" {
		theirs := sha256.Sum256([]byte(viewer + "\x00" + key))
		once.Key = hex.EncodeToString(theirs[:])
	}
	return once, process.CheckName("idempotency key", key)
}

// Part returns the caller for one of many commands, each of which has an idempotency key of its own.
func (c Caller) Part(name string) Caller {
	if c.IdempotencyKey == "" || process.CheckName("idempotency key", c.IdempotencyKey) != nil {
		return c
	}
	if c.IdempotencyKey += " " + name; len(c.IdempotencyKey) > flow.MaxNameLength {
		short := sha256.Sum256([]byte(c.IdempotencyKey))
		c.IdempotencyKey = hex.EncodeToString(short[:])
	}
	return c
}

// Once runs work that is many commands, and keeps its whole answer under the caller's idempotency key.
// Work that broke off is done again, so each of its commands should have a [Caller.Part] of the key.
func Once[T any](ctx context.Context, c Caller, command Command, work func() (T, error)) (answer T, err error) {
	once, err := newOnce(c.IdempotencyKey, c.Viewer, command)
	if err != nil {
		return answer, err
	}
	if once == nil {
		return work()
	}
	u := newUnit(ctx, c, c.Session(), nil)
	if answered, err := replay(u, u.Session, once, &answer); answered || err != nil {
		return answer, err
	}
	if answer, err = work(); err != nil {
		return answer, err
	}
	// An answer that a database might refuse for its size is put together again from those of the parts.
	if text, err := json.Marshal(answer); err != nil || len(text) > flow.MaxVariableBytes {
		return answer, err
	}
	return Do(ctx, c, command, func(*Unit) (T, error) { return answer, nil })
}

// decideOnce gives the first answer again, or else decides and stores the answer with the change.
func decideOnce[T any](u *Unit, once *store.Request, decide func(*Unit) (T, error)) (answer T, err error) {
	if once == nil {
		return guarded(u, decide)
	}
	if answered, err := replay(u, u.Session, once, &answer); answered || err != nil {
		return answer, err
	}
	if answer, err = guarded(u, decide); err != nil {
		// It may have been refused because its twin, sent at the same time, has just done the work.
		if answered, replayErr := replay(u, u.Session.Fresh(), once, &answer); answered {
			u.discard()
			return answer, replayErr
		}
		return answer, err
	}
	once.Answer, err = json.Marshal(answer)
	u.once = once
	return answer, err
}

func replay[T any](u *Unit, session store.Session, once *store.Request, answer *T) (bool, error) {
	earlier, found, err := session.Request(u.ctx, once.Key)
	switch {
	case err != nil || !found:
		return false, err
	case earlier.Digest != once.Digest:
		return true, flow.ErrDuplicate.Refuse("the idempotency key %q was used for a different request", u.caller.IdempotencyKey)
	}
	*answer = *new(T)
	return true, json.Unmarshal(earlier.Answer, answer)
}
