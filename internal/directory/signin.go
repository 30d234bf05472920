package directory

import (
	"cmp"
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// proof is a password that was found to be right.
type proof struct {
	user     flow.User
	password store.Password
	device   string // the secret of the browser that sent it
}

// SignIn opens a session for someone who knows a password that they chose.
func (a Accounts) SignIn(ctx context.Context, credentials flow.Credentials) (flow.Session, error) {
	proved, err := a.prove(ctx, credentials)
	if err != nil {
		return flow.Session{}, err
	}
	if proved.password.Given {
		return flow.Session{}, flow.ErrState.Refuse("this password was set by someone else: sign in with it and a new password of your own").
			Coded(flow.CodeNeedsOwnPassword)
	}
	return a.enter(ctx, proved, "")
}

// ChangePassword opens a session with a new password, and ends every other.
func (a Accounts) ChangePassword(ctx context.Context, current flow.Credentials, password string) (flow.Session, error) {
	if err := checkPassword(current.User, password); err != nil {
		return flow.Session{}, err
	}
	if normal(password) == normal(current.Password) {
		return flow.Session{}, flow.ErrInvalid.Refuse("the new password must differ from the current one").OnField("password")
	}
	proved, err := a.prove(ctx, current)
	if err != nil {
		return flow.Session{}, err
	}
	hash, err := hashPassword(ctx, current.User, password)
	if err != nil {
		return flow.Session{}, err
	}
	return a.enter(ctx, proved, hash)
}

func wrongPassword() error { return flow.ErrForbidden.Refuse("the user or the password is wrong") }

// prove charges an attempt, checks the password, and takes the charge back if it is right.
func (a Accounts) prove(ctx context.Context, credentials flow.Credentials) (proof, error) {
	if err := cmp.Or(process.CheckName("tenant", a.caller.Tenant), process.RequireName("user", credentials.User)); err != nil {
		return proof{}, err
	}
	try, err := a.attemptOf(ctx, credentials)
	if err == nil {
		err = a.count(ctx, func(u *engine.Unit) error { return try.charge(ctx, u.Session, u.Batch) })
	}
	if err != nil {
		return proof{}, err
	}
	user, admitted, err := a.admitted(ctx, credentials.User, flow.ByPassword)
	if err != nil {
		return proof{}, err
	}
	stored, err := a.caller.Session().Password(ctx, credentials.User)
	if err != nil {
		return proof{}, err
	}
	if matches, err := passwordMatches(ctx, stored.Hash, credentials.Password); !matches || !admitted {
		return proof{}, cmp.Or(err, wrongPassword())
	}
	return proof{user, stored, credentials.Device}, a.count(ctx, func(u *engine.Unit) error {
		try.forgive(u.Batch)
		return nil
	})
}

func (a Accounts) attemptOf(ctx context.Context, credentials flow.Credentials) (attempt, error) {
	now, tenant := a.caller.Now(), a.caller.Tenant
	device, known, err := a.caller.Session().Token(ctx, Digest(credentials.Device), now)
	if known && device.Purpose == forDevice && device.Tenant == tenant && device.User == credentials.User {
		return deviceAttempt(now, credentials.Device), err
	}
	return strangerAttempt(now, tenant, credentials.User, credentials.Address), err
}

// count changes the counters of attempts, which belong to no tenant, since an address may try any.
func (a Accounts) count(ctx context.Context, decide func(*engine.Unit) error) error {
	return engine.Caller{Engine: a.caller.Engine}.Write(ctx, engine.Named("countAttempt"), decide)
}

// enter opens the session that a proof has earned. With a newHash, it also replaces the password.
func (a Accounts) enter(ctx context.Context, proved proof, newHash string) (flow.Session, error) {
	id := proved.user.ID
	return engine.Do(ctx, a.caller, engine.Named("signIn"), func(u *engine.Unit) (flow.Session, error) {
		if current, err := u.Session.Password(ctx, id); err != nil || current != proved.password {
			return flow.Session{}, cmp.Or(err, wrongPassword()) // it was changed while it was being checked
		}
		if u.Batch.UsePassword(id, proved.password.Hash); newHash != "" {
			u.Batch.PutPassword(id, store.Password{Hash: newHash})
			u.Batch.DeleteTokens(id)
		}
		u.Batch.DeleteToken(Digest(proved.device))
		return openSession(u, proved.user, flow.ByPassword), nil
	})
}
