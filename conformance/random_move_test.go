package conformance_test

import (
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// TestRandomMovesChangeNothing takes each walk twice. In one, the instance is moved at random moments
// between versions that differ at most in their ids.
func TestRandomMovesChangeNothing(t *testing.T) {
	t.Parallel()
	quiet := assent.WithLogger(slog.New(slog.DiscardHandler))
	still, moving, moves := newRig(t, quiet), newRig(t, quiet), 0
	for seed := *firstSeed; seed < *firstSeed+*seeds/4; seed++ {
		passed := t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			var want []string
			w := &walk{rig: still.in(t), Rand: rand.New(rand.NewPCG(seed, 0))}
			w.between = func() { want = append(want, w.now.gist()) }
			w.run(map[string]int{}, map[string]int{})

			var versions *enginetest.Versions
			chance, commands := rand.New(rand.NewPCG(seed, 1)), 0
			w = &walk{rig: moving.in(t), Rand: rand.New(rand.NewPCG(seed, 0))}
			w.publish = func(file []byte) { versions = enginetest.DeployVersions(t, w.Engine, "model.bpmn", file, "") }
			w.between = func() {
				if w.id != "" && chance.IntN(3) == 0 {
					moves += versions.Move(t, w.id, oneOf(chance, enginetest.Identical, enginetest.Renamed, enginetest.Original))
					w.now = w.snapshot()
				}
				if got := w.now.gist(); got != want[commands] {
					t.Fatalf("with moves:\n%s\nwithout:\n%s", got, want[commands])
				}
				commands++
			}
			w.run(map[string]int{}, map[string]int{})
			equal(t, "the commands", commands, len(want))
		})
		if !passed {
			t.Fatalf("to run it alone: go test ./conformance -run RandomMoves -seed %d -models 4", seed)
		}
	}
	if t.Logf("%d moves", moves); moves == 0 {
		t.Error("nothing was moved")
	}
}

// gist is a snapshot without the ids and versions, and without the audit trail, which tells of the moves.
func (s snapshot) gist() string {
	var text strings.Builder
	line := func(values ...any) { fmt.Fprintln(&text, values...) }
	for _, i := range s.Instances {
		line(i.Process, i.Status, i.Outcome, i.EndEvent, i.Reason, i.Variables)
	}
	for _, x := range s.Tokens {
		line(x.Node, x.Kind, x.ArrivedBy, x.Variables, x.Subscriptions, len(x.Children))
	}
	for _, t := range s.Tasks {
		line(t.Node, t.State, t.Assignee, t.CandidateUsers, t.Created, t.Due, t.Closed)
	}
	for _, j := range s.Jobs {
		line(j.Node, j.Kind, j.Topic, j.Due, j.Retries, j.Incident, j.Held, j.Worker, j.Error != "")
	}
	for _, a := range s.Activities {
		line(a.Node, a.Round, a.Started, a.Ended, a.Cancelled)
	}
	return strings.ReplaceAll(text.String(), enginetest.RenamedPrefix, "")
}
