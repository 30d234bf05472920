package review_test

import (
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestNamesThatStandForNobodyAreWarnedOf(t *testing.T) {
	engine, ctx := enginetest.Open(t), t.Context()
	design := written(`managers: [ann], steps: [{approve: a, by: [{role: finance}, {role: audit}]}, {approve: b, by: [bob, cat, {leaderOf: sales}]}]`)
	problems := enginetest.Must(engine.Definitions.Check(ctx, design))(t)
	if got, want := findings(problems), "emptyRole at a by []; emptyRole at a by []; noLeader at b by [a]"; got != want {
		t.Errorf("with nobody listed: got %s, want %s", got, want)
	}

	enginetest.Check(t, engine.Directory.PutUsers(ctx, flow.User{ID: "ann", Roles: []string{"finance"}}))
	enginetest.Check(t, engine.Directory.PutUsers(ctx, flow.User{ID: "bob", Roles: []string{"audit"}, Disabled: true}))
	warnings := enginetest.Must(engine.Definitions.Deploy(ctx, design))(t).Warnings
	if got, want := findings(warnings), "emptyRole at a by []; unknownUser at b by [a]; unknownUser at b by [a]; noLeader at b by [a]"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	if got := warnings[0].Params["name"]; got != "audit" {
		t.Errorf("the role is %q", got)
	}
}
