package assent

import (
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/directory"
)

// Accounts keeps the passwords and sessions of the people who sign in to the server. Only hashes are stored.
type Accounts struct{ v *view }

func (v *view) accounts() directory.Accounts { return directory.AccountsOf(v.caller) }

// SetPassword gives a listed user a password, and ends all their sessions. Since someone else knows it,
// it opens no session: all that they can do with it is choose their own, by [Accounts.ChangePassword].
func (s Accounts) SetPassword(ctx context.Context, id, password string) error {
	return s.v.accounts().GivePassword(ctx, id, password)
}

// WithoutPassword lists the active users who have no password yet. A page may be empty and still have a next one.
func (s Accounts) WithoutPassword(ctx context.Context, paging flow.Paging) (flow.Page[flow.User], error) {
	page, err := Directory(s).Users(ctx, flow.UserQuery{State: flow.UserActive, Paging: paging})
	if err != nil {
		return page, err
	}
	lacking, err := s.v.accounts().WithoutPassword(ctx, page.Items)
	return flow.Page[flow.User]{Items: lacking, Next: page.Next}, err
}

// SignIn opens a session for someone who knows their password. Whatever is wrong, with the user or the password,
// the refusal is the same [flow.ErrForbidden]. After too many, it is an [flow.ErrLimit] caused by [flow.Throttled].
// A right password from [Accounts.SetPassword] is an [flow.ErrState] with [flow.CodeNeedsOwnPassword].
func (s Accounts) SignIn(ctx context.Context, credentials flow.Credentials) (flow.Session, error) {
	return s.v.accounts().SignIn(ctx, credentials)
}

// ChangePassword is [Accounts.SignIn] that also sets a password of the user's own, which must differ from
// the current one. It ends their other sessions.
func (s Accounts) ChangePassword(ctx context.Context, current flow.Credentials, password string) (_ flow.Session, err error) {
	if s.v, current.User, err = s.v.own(ctx, "user", current.User); err != nil {
		return flow.Session{}, err
	}
	return s.v.accounts().ChangePassword(ctx, current, password)
}

// Open opens a session for a listed user who has proved who they are by [flow.ByOIDC] or [flow.ByDemo].
func (s Accounts) Open(ctx context.Context, id string, method flow.SignInMethod) (flow.Session, error) {
	return s.v.accounts().Open(ctx, id, method)
}

// Session finds the session that has a secret, in whichever tenant, with its user as they are now.
// One that has ended, or whose user is disabled or gone, is [flow.ErrNotFound].
func (s Accounts) Session(ctx context.Context, secret string) (flow.Session, error) {
	return s.v.accounts().Session(ctx, secret)
}

// SignOut ends the session that has a secret, if there is one.
func (s Accounts) SignOut(ctx context.Context, secret string) error {
	return s.v.open().accounts().SignOut(ctx, secret)
}

// EndSessions signs someone out everywhere.
func (s Accounts) EndSessions(ctx context.Context, id string) error {
	return s.v.accounts().EndSessions(ctx, id)
}

// NeedsSetup reports whether the built-in directory has no active administrator, a demo's aside.
func (s Accounts) NeedsSetup(ctx context.Context) (bool, error) {
	if !Directory(s).BuiltIn() {
		return false, nil
	}
	return directory.LacksAdministrator(ctx, s.v.caller.Session())
}

// SetupCode makes a code for [Accounts.SetUp] that lasts an hour. Show it only to whoever runs the server.
func (s Accounts) SetupCode(ctx context.Context) (string, error) {
	if err := Directory(s).mustBeBuiltIn(); err != nil {
		return "", err
	}
	return s.v.accounts().SetupCode(ctx)
}

// SetUp makes the first administrator, of a new user or one who is listed, and signs them in. That spends every code.
func (s Accounts) SetUp(ctx context.Context, setup flow.Setup) (flow.Session, error) {
	if err := Directory(s).mustBeBuiltIn(); err != nil {
		return flow.Session{}, err
	}
	return s.v.accounts().SetUp(ctx, setup)
}
