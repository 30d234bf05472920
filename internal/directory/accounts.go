package directory

import (
	"cmp"
	"context"
	"errors"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/store"
)

// Accounts is the passwords and sessions of a caller's tenant. Its work takes several
// commands, so that no transaction is open while a password is hashed.
type Accounts struct{ caller engine.Caller }

// AccountsOf ignores an idempotency key, since what is stored under one would hold a secret.
func AccountsOf(caller engine.Caller) Accounts {
	caller.IdempotencyKey = ""
	return Accounts{caller}
}

// ListedUser reads someone whom a directory lists.
func ListedUser(ctx context.Context, people flow.Directory, tenant, id string) (flow.User, error) {
	found, err := people.Users(ctx, tenant, []string{id})
	for _, user := range found {
		if err == nil && user.ID == id {
			return user, nil
		}
	}
	return flow.User{}, cmp.Or(err, store.NotFound("user", id))
}

func (a Accounts) user(ctx context.Context, id string) (flow.User, error) {
	people, err := a.caller.People(ctx)
	if err != nil {
		return flow.User{}, err
	}
	return ListedUser(ctx, people, a.caller.Tenant, id)
}

// admitted reads someone who may have a session: they are listed and active, and a demo's people have no other kind.
func (a Accounts) admitted(ctx context.Context, id string, method flow.SignInMethod) (flow.User, bool, error) {
	user, err := a.user(ctx, id)
	if errors.Is(err, flow.ErrNotFound) {
		return user, false, nil
	}
	return user, err == nil && !user.Disabled && user.Demo() == (method == flow.ByDemo), err
}

// GivePassword sets a password with which its user can only choose their own, and ends their sessions.
func (a Accounts) GivePassword(ctx context.Context, id, password string) error {
	user, err := a.user(ctx, id)
	if err != nil {
		return err
	}
	if user.Demo() {
		return flow.ErrState.Refuse("%s is one of the demo's people, who have no password", id)
	}
	hash, err := hashPassword(ctx, id, password)
	if err != nil {
		return err
	}
	return a.caller.Write(ctx, engine.Named("setPassword"), func(u *engine.Unit) error {
		u.Batch.PutPassword(id, store.Password{Hash: hash, Given: true})
		u.Batch.DeleteTokens(id)
		return nil
	})
}

// WithoutPassword returns those of some users who could have a password, and have none.
func (a Accounts) WithoutPassword(ctx context.Context, users []flow.User) ([]flow.User, error) {
	lacking := []flow.User{}
	for _, user := range users {
		password, err := a.caller.Session().Password(ctx, user.ID)
		if err != nil {
			return nil, err
		}
		if password.Hash == "" && !user.Demo() {
			lacking = append(lacking, user)
		}
	}
	return lacking, nil
}
