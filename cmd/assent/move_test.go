package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/binarytest"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestMove(t *testing.T) {
	db := filepath.Join(t.TempDir(), "assent.db")
	engine := enginetest.Must(assent.Open(t.Context(), sqlite.File(db), assent.WithoutBackground()))(t)
	t.Cleanup(func() { enginetest.Check(t, engine.Close()) })
	deploy := func(step string) {
		enginetest.Must(engine.Definitions.Deploy(t.Context(), assent.Bytes("p.yaml", []byte("{process: p, steps: [{approve: "+step+", by: [bob]}]}"))))(t)
	}
	deploy("lead")
	var last flow.Result
	for range 60 {
		last = enginetest.Must(engine.Instances.Start(t.Context(), flow.Start{Process: "p", By: "ann"}))(t)
	}
	deploy("boss")
	for _, c := range []struct {
		args   string
		status int
		says   string
	}{
		{"p", 2, "either some instances, or --from"},
		{"p --from 7", 1, `"p" has no version 7`},
		{"p --from 1 --map lead=chief", 1, `version 2 has no such step`},
		{"p --from 1", 1, "--map lead=NEW can name: boss\n0 would be moved to version 2, 60 refused"},
		{"p --from 1 --map lead=boss", 0, "60 would be moved"},
		{"p " + string(last.ID) + " --map lead=boss --apply", 0, string(last.ID) + ": moved\n  \"lead\" goes on as \"boss\""},
		{"p --from 1 --to 2 --map lead=boss --apply", 0, "50 of 59"},
		{"p --from 1 --apply", 0, "0 moved to version 2, 0 refused"},
		{"p " + string(last.ID), 0, "1 already there"},
	} {
		got := binarytest.Run(t, append([]string{"move", "--db", db}, strings.Fields(c.args)...)...)
		if got.Status != c.status || !strings.Contains(got.Stdout+got.Stderr, c.says) {
			t.Errorf("assent move %s: got %+v, want status %d and %q", c.args, got, c.status, c.says)
		}
	}
	// This engine remembers the state from before the move, as a server that is running would.
	enginetest.Must(engine.Tasks.Approve(t.Context(), last.Tasks[0].ID, flow.Decision{By: "bob"}))(t)
	if task := enginetest.Must(engine.Tasks.Get(t.Context(), last.Tasks[0].ID))(t); task.Node != "boss" {
		t.Errorf("the task is at %s", task.Node)
	}
	enginetest.Sound(t, engine)
}
