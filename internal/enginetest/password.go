package enginetest

import (
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

// OwnPassword leaves a listed user with a password that they chose, and so can sign in with.
func OwnPassword(t testing.TB, engine *assent.Engine, user, password string) {
	t.Helper()
	given := flow.Credentials{User: user, Password: "the one that was given"}
	Check(t, engine.Accounts.SetPassword(t.Context(), user, given.Password))
	Must(engine.Accounts.ChangePassword(t.Context(), given, password))(t)
}
