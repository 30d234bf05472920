package directory

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/process"
)

const (
	sessionLifetime = 12 * time.Hour
	deviceLifetime  = 180 * 24 * time.Hour

	// forDevice is the purpose of a known browser's token. That of a session's is its method.
	forDevice = "device"
)

var sessionMethods = []flow.SignInMethod{flow.ByPassword, flow.ByOIDC, flow.ByDemo}

func openSession(u *engine.Unit, user flow.User, method flow.SignInMethod) flow.Session {
	session := flow.Session{Tenant: u.Session.Tenant, User: user, Method: method, Expires: u.At.Add(sessionLifetime)}
	session.Secret = newToken(u.Batch, string(method), user.ID, session.Expires)
	if method == flow.ByPassword {
		session.Device = newToken(u.Batch, forDevice, user.ID, u.At.Add(deviceLifetime))
	}
	return session
}

// Open opens a session for someone who has proved who they are without a password.
func (a Accounts) Open(ctx context.Context, id string, method flow.SignInMethod) (flow.Session, error) {
	if method != flow.ByOIDC && method != flow.ByDemo {
		return flow.Session{}, flow.ErrInvalid.Refuse("the method is %.40q, and must be %s or %s", method, flow.ByOIDC, flow.ByDemo)
	}
	user, admitted, err := a.admitted(ctx, id, method)
	if !admitted {
		return flow.Session{}, cmp.Or[error](err, flow.ErrForbidden.Refuse("there is no active user %.200q who may sign in this way", id))
	}
	return engine.Do(ctx, a.caller, engine.Named("openSession"), func(u *engine.Unit) (flow.Session, error) {
		u.Batch.DeleteExpiredSignIns(u.At)
		return openSession(u, user, method), nil
	})
}

// Session finds the session that has a secret, in whichever tenant, if its user may still have it.
func (a Accounts) Session(ctx context.Context, secret string) (flow.Session, error) {
	ended := flow.ErrNotFound.Refuse("the session has ended")
	token, found, err := a.caller.Session().Token(ctx, Digest(secret), a.caller.Now())
	method := flow.SignInMethod(token.Purpose)
	if err != nil || !found || !slices.Contains(sessionMethods, method) {
		return flow.Session{}, cmp.Or[error](err, ended)
	}
	a.caller.Tenant = token.Tenant
	user, admitted, err := a.admitted(ctx, token.User, method)
	if !admitted {
		return flow.Session{}, cmp.Or[error](err, ended)
	}
	return flow.Session{Tenant: token.Tenant, User: user, Method: method, Expires: token.Expires}, nil
}

// SignOut ends the session that has a secret, if there is one.
func (a Accounts) SignOut(ctx context.Context, secret string) error {
	return a.caller.Write(ctx, engine.Named("signOut"), func(u *engine.Unit) error {
		u.Batch.DeleteToken(Digest(secret))
		return nil
	})
}

// EndSessions ends every session of a user.
func (a Accounts) EndSessions(ctx context.Context, id string) error {
	return a.caller.Write(ctx, engine.Named("endSessions"), func(u *engine.Unit) error {
		u.Batch.DeleteTokens(id)
		return process.RequireName("id", id)
	})
}
