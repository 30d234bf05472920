package assent_test

import (
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

const annsPassword = "a café by the sea"

var annSignsIn = flow.Credentials{User: "ann", Password: annsPassword, Address: "home"}

func withPassword(t *testing.T) (*assent.Engine, *enginetest.Clock) {
	t.Helper()
	clock := enginetest.NewClock(t, "2026-01-05T09:00:00Z")
	engine := organised(t, assent.WithClock(clock.Now))
	enginetest.OwnPassword(t, engine, "ann", annsPassword)
	return engine, clock
}

func TestAGivenPasswordOnlyLetsItsUserChooseTheirOwn(t *testing.T) {
	engine, _ := withPassword(t)
	accounts, ctx := engine.Accounts, t.Context()
	given := flow.Credentials{User: "ann", Password: "from the café's owner"}
	enginetest.Check(t, accounts.SetPassword(ctx, "ann", given.Password))
	for range 6 { // more than the wrong ones that are allowed
		sameAs(t, enginetest.Refused(accounts.SignIn(ctx, given))(t, flow.ErrState).Code, flow.CodeNeedsOwnPassword)
	}
	enginetest.Refused(accounts.SignIn(ctx, annSignsIn))(t, flow.ErrForbidden)
	enginetest.Refused(accounts.ChangePassword(ctx, annSignsIn, "one of her own"))(t, flow.ErrForbidden)
	enginetest.Refused(accounts.ChangePassword(ctx, given, "from the cafe\u0301's owner"))(t, flow.ErrInvalid)

	session := enginetest.Must(accounts.ChangePassword(ctx, given, annsPassword))(t)
	sameAs(t, enginetest.Must(accounts.Session(ctx, session.Secret))(t).User.ID, "ann")
	enginetest.Must(accounts.SignIn(ctx, annSignsIn))(t)
	enginetest.Refused(accounts.ChangePassword(ctx, given, "the owner's choice"))(t, flow.ErrForbidden)
}

func TestEveryFailedSignInLooksTheSame(t *testing.T) {
	engine, _ := withPassword(t)
	enginetest.Check(t, engine.Accounts.SetPassword(t.Context(), "cat", annsPassword))
	for _, try := range [][2]string{{"ann", "wrong"}, {"ann", ""}, {"Ann", annsPassword}, {"bob", ""}, {"cat", annsPassword}, {"nobody", annsPassword}} {
		refusal := enginetest.Refused(engine.Accounts.SignIn(t.Context(), flow.Credentials{User: try[0], Password: try[1]}))(t, flow.ErrForbidden)
		sameAs(t, *refusal, flow.Error{Kind: flow.ErrForbidden, Message: "the user or the password is wrong"})
	}
	enginetest.Must(engine.Accounts.SignIn(t.Context(), flow.Credentials{User: "ann", Password: "a cafe\u0301 by the sea"}))(t)
	for _, weak := range []string{"short", "121212121212"} {
		enginetest.Refused(0, engine.Accounts.SetPassword(t.Context(), "ann", weak))(t, flow.ErrInvalid)
	}
}

func TestWhoIsActiveAndHasNoPasswordIsListed(t *testing.T) {
	engine, _ := withPassword(t)
	listed := map[string]bool{}
	for paging := (flow.Paging{Limit: 1}); ; {
		page := enginetest.Must(engine.Accounts.WithoutPassword(t.Context(), paging))(t)
		for _, user := range page.Items {
			listed[user.ID] = true
		}
		if paging.After = page.Next; page.Next == "" {
			break
		}
	}
	if listed["ann"] || !listed["bob"] || listed["cat"] {
		t.Errorf("got %v, want bob, and neither ann, who has one, nor cat, who is disabled", listed)
	}
}

func TestWhatEndsASession(t *testing.T) {
	ctx := t.Context()
	disable := func(e *assent.Engine, disabled bool) error {
		return e.Directory.EditUser(ctx, flow.UserChange{ID: "ann", Disabled: &disabled})
	}
	for name, end := range map[string]func(*assent.Engine, *enginetest.Clock){
		"twelve hours": func(_ *assent.Engine, c *enginetest.Clock) { c.Advance(12 * time.Hour) },
		"a new password": func(e *assent.Engine, _ *enginetest.Clock) {
			enginetest.Check(t, e.Accounts.SetPassword(ctx, "ann", "another password"))
		},
		"a changed password": func(e *assent.Engine, _ *enginetest.Clock) {
			enginetest.Must(e.Accounts.ChangePassword(ctx, annSignsIn, "another password"))(t)
		},
		"being disabled for a while": func(e *assent.Engine, _ *enginetest.Clock) {
			enginetest.Check(t, errors.Join(disable(e, true), disable(e, false)))
		},
		"a namesake": func(e *assent.Engine, _ *enginetest.Clock) {
			enginetest.Check(t, errors.Join(e.Directory.DeleteUser(ctx, "ann"), e.Directory.PutUsers(ctx, flow.User{ID: "ann"})))
			enginetest.Refused(e.Accounts.SignIn(ctx, annSignsIn))(t, flow.ErrForbidden)
		},
	} {
		engine, clock := withPassword(t)
		session := enginetest.Must(engine.Accounts.SignIn(ctx, annSignsIn))(t)
		enginetest.Check(t, engine.Directory.PutUsers(ctx, flow.User{ID: "ann", Name: "Ann"})) // which does not
		sameAs(t, enginetest.Must(engine.Accounts.Session(ctx, session.Secret))(t).User.Name, "Ann")
		enginetest.Refused(engine.Accounts.Session(ctx, session.Device))(t, flow.ErrNotFound)
		end(engine, clock)
		if _, err := engine.Accounts.Session(ctx, session.Secret); !errors.Is(err, flow.ErrNotFound) {
			t.Errorf("after %s, the session gives %v", name, err)
		}
	}
}

func TestGuessesAreFewAndLockNobodyOutForLong(t *testing.T) {
	engine, clock := withPassword(t)
	accounts, ctx := engine.Accounts, t.Context()
	known := annSignsIn
	known.Device = enginetest.Must(accounts.SignIn(ctx, annSignsIn))(t).Device
	checked := func(user, address string) int32 {
		var count atomic.Int32
		var all sync.WaitGroup
		for range 8 {
			all.Go(func() {
				if _, err := accounts.SignIn(ctx, flow.Credentials{User: user, Password: "guess", Address: address}); errors.Is(err, flow.ErrForbidden) {
					count.Add(1)
				} else if !errors.As(err, new(*flow.Throttled)) {
					t.Error(err)
				}
			})
		}
		all.Wait()
		return count.Load()
	}
	sameAs(t, []int32{checked("ann", "far"), checked("nobody", "far")}, []int32{5, 5})
	enginetest.Must(accounts.SignIn(ctx, annSignsIn))(t)
	for i, want := range []int32{5, 5, 5, 0} {
		sameAs(t, checked("ann", fmt.Sprint("far", i)), want)
	}
	enginetest.Refused(accounts.SignIn(ctx, annSignsIn))(t, flow.ErrLimit)
	enginetest.Must(accounts.SignIn(ctx, known))(t)
	clock.Advance(5 * time.Minute)
	enginetest.Must(accounts.SignIn(ctx, annSignsIn))(t)
}

func TestASetupCodeMakesOneAdministrator(t *testing.T) {
	clock := enginetest.NewClock(t, "2026-01-05T09:00:00Z")
	engine, ctx := enginetest.Open(t, assent.WithClock(clock.Now)), t.Context()
	setup := func(code, user string) flow.Setup { return flow.Setup{Code: code, User: user, Password: annsPassword} }
	old := enginetest.Must(engine.Accounts.SetupCode(ctx))(t)
	clock.Advance(time.Hour)
	enginetest.Refused(engine.Accounts.SetUp(ctx, setup(old, "ann")))(t, flow.ErrForbidden)

	code := enginetest.Must(engine.Accounts.SetupCode(ctx))(t)
	enginetest.Refused(engine.Tenant("other").Accounts.SetUp(ctx, setup(code, "ann")))(t, flow.ErrForbidden)
	enginetest.Refused(engine.Accounts.Session(ctx, code))(t, flow.ErrNotFound)
	var all sync.WaitGroup
	for i := range 4 {
		all.Go(func() { _, _ = engine.Accounts.SetUp(ctx, setup(code, fmt.Sprint("u", i))) }) // the count below tells
	}
	all.Wait()
	sameAs(t, len(enginetest.Must(engine.Directory.Users(ctx, flow.UserQuery{Right: flow.Administrator}))(t).Items), 1)
	enginetest.Refused(engine.Accounts.SetUp(ctx, setup(enginetest.Must(engine.Accounts.SetupCode(ctx))(t), "late")))(t, flow.ErrState)
}
