package directory

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// PutKey adds an API key to a batch. With replace, a key of that name gets the secret.
func PutKey(ctx context.Context, session store.Session, batch *store.Batch, name, secret string, replace bool, now time.Time) (key flow.APIKey, err error) {
	if err := process.RequireName("name", name); err != nil {
		return key, err
	}
	if secret == "" {
		return key, process.RequireName("secret", secret)
	}
	if key, err = session.KeyByDigest(ctx, Digest(secret)); !errors.Is(err, flow.ErrNotFound) {
		if err == nil && (key.Name != name || key.Tenant != session.Tenant) {
			return flow.APIKey{}, flow.ErrDuplicate.Refuse("another key has this secret").OnField("secret")
		}
		return key, err
	}
	if _, err := session.Key(ctx, name); !replace && !errors.Is(err, flow.ErrNotFound) {
		return key, cmp.Or[error](err, flow.ErrDuplicate.Refuse("there is a key %q already", name).OnField("name"))
	}
	if replace {
		batch.DeleteKey(name)
	}
	key = flow.APIKey{Name: name, Tenant: session.Tenant, Created: now, Secret: secret}
	batch.AddKey(key, Digest(secret))
	return key, nil
}
