package directory

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/store"
)

const (
	setupLifetime = time.Hour
	// forSetup is the purpose of a setup code's token, which belongs to the user "".
	forSetup = "setup"
)

// LacksAdministrator reports whether the built-in directory has no active administrator, a demo's aside.
func LacksAdministrator(ctx context.Context, session store.Session) (bool, error) {
	found, err := session.Users(ctx, flow.UserQuery{Right: flow.Administrator, State: flow.UserActive})
	return err == nil && !slices.ContainsFunc(found.Items, func(u flow.User) bool { return !u.Demo() }), err
}

// SetupCode makes a code for [Accounts.SetUp].
func (a Accounts) SetupCode(ctx context.Context) (string, error) {
	return engine.Do(ctx, a.caller, engine.Named("setupCode"), func(u *engine.Unit) (string, error) {
		u.Batch.DeleteExpiredSignIns(u.At)
		return newToken(u.Batch, forSetup, "", u.At.Add(setupLifetime)), nil
	})
}

// SetUp makes the first administrator, of a new user or one who is listed, and signs them in. That spends every code.
func (a Accounts) SetUp(ctx context.Context, setup flow.Setup) (flow.Session, error) {
	if err := checkSetupCode(ctx, a.caller.Session(), setup.Code, a.caller.Now()); err != nil {
		return flow.Session{}, err
	}
	hash, err := hashPassword(ctx, setup.User, setup.Password)
	if err != nil {
		return flow.Session{}, err
	}
	change := flow.UserChange{
		ID: setup.User, Rights: &[]flow.Right{flow.Administrator}, Disabled: new(false), Properties: flow.Variables{flow.DemoProperty: nil},
	}
	if setup.Name != "" {
		change.Name = &setup.Name
	}
	session, err := engine.Do(ctx, a.caller, engine.Named("setUp"), func(u *engine.Unit) (flow.Session, error) {
		// The change locks the directory, so what is read after it still holds at the commit.
		if _, err := Sync(ctx, u.Session, u.Batch, flow.Sync{Users: []flow.UserChange{change}}); err != nil {
			return flow.Session{}, err
		}
		u.Batch.PutPassword(setup.User, store.Password{Hash: hash})
		u.Batch.DeleteTokens("", setup.User)
		return openSession(u, flow.User{ID: setup.User}, flow.ByPassword), checkSetupCode(ctx, u.Session, setup.Code, u.At)
	})
	if err == nil {
		session.User, err = a.user(ctx, setup.User)
	}
	return session, err
}

func checkSetupCode(ctx context.Context, session store.Session, code string, at time.Time) error {
	token, found, err := session.Token(ctx, Digest(code), at)
	if err != nil || !found || token.Purpose != forSetup || token.Tenant != session.Tenant {
		return cmp.Or[error](err, flow.ErrForbidden.Refuse("the setup code is wrong, used or more than an hour old").OnField("code"))
	}
	if lacks, err := LacksAdministrator(ctx, session); !lacks {
		return cmp.Or[error](err, flow.ErrState.Refuse("there is an administrator already"))
	}
	return nil
}
