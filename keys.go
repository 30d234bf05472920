package assent

import (
	"context"
	"crypto/rand"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/directory"
	"github.com/assent-bpm/assent/internal/engine"
)

// Keys keeps the API keys of the REST server. Only a hash of each secret is stored.
type Keys struct{ v *view }

// Create makes a key with a random secret, which is returned this once. A name that is taken is refused.
func (s Keys) Create(ctx context.Context, name string) (flow.APIKey, error) {
	return s.put(ctx, name, "assent_"+rand.Text(), false)
}

// Set makes a key with the given secret, or gives that secret to the key of this name.
func (s Keys) Set(ctx context.Context, name, secret string) (flow.APIKey, error) {
	return s.put(ctx, name, secret, true)
}

func (s Keys) put(ctx context.Context, name, secret string, replace bool) (flow.APIKey, error) {
	caller := s.v.caller
	caller.IdempotencyKey = "" // the stored answer would hold the secret
	return engine.Do(ctx, caller, engine.Named("putKey"), func(u *engine.Unit) (flow.APIKey, error) {
		return directory.PutKey(ctx, u.Session, u.Batch, name, secret, replace, u.At)
	})
}

// Verify finds the key that has a secret, in whichever tenant.
func (s Keys) Verify(ctx context.Context, secret string) (flow.APIKey, error) {
	return s.v.caller.Session().KeyByDigest(ctx, directory.Digest(secret))
}

// List lists the keys by name.
func (s Keys) List(ctx context.Context, paging flow.Paging) (flow.Page[flow.APIKey], error) {
	return s.v.caller.Session().Keys(ctx, paging)
}

// Revoke removes a key.
func (s Keys) Revoke(ctx context.Context, name string) error {
	return s.v.caller.Write(ctx, engine.Named("revokeKey", name), func(u *engine.Unit) error {
		u.Batch.DeleteKey(name)
		_, err := u.Session.Key(ctx, name)
		return err
	})
}
