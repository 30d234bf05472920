package approvals_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // Must and Check are on most lines
)

// TestRandomMovesChangeNothing takes each walk twice. In one, the request is moved at random moments to an identical
// version, by way of one in which every id differs. No mapping names its gateways.
func TestRandomMovesChangeNothing(t *testing.T) {
	t.Parallel()
	open := func() func(*testing.T, uint64) (*walk, []byte) {
		clock := NewClock(t, "2026-01-05T09:00:00Z")
		work := func(context.Context, flow.Work) (flow.Variables, error) { return flow.Variables{}, nil }
		engine := Open(t, assent.WithClock(clock.Now), assent.WithoutBackground(), assent.WithHandler("work", work))
		return func(t *testing.T, seed uint64) (*walk, []byte) {
			root, d, file := design(rand.New(rand.NewPCG(seed, 0)))
			t.Cleanup(func() { Sound(t, engine) })
			return &walk{Engine: engine.Tenant(fmt.Sprint(seed)), designer: d, t: t, ctx: t.Context(), clock: clock, root: root}, file
		}
	}
	still, moving, moves := open(), open(), 0
	for seed := *firstSeed; seed < *firstSeed+*seeds/4; seed++ {
		passed := t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			var want []string
			w, file := still(t, seed)
			w.between = func() { want = append(want, w.gist()) }
			w.run(file, map[string]int{})
			end := w.gist()

			w, file = moving(t, seed)
			versions, chance, actions := DeployVersions(t, w.Engine, "p.bpmn", file, "Gateway"), rand.New(rand.NewPCG(seed, 1)), 0
			w.between = func() {
				if chance.IntN(3) == 0 {
					moves += versions.Move(t, w.id, Renamed) + versions.Move(t, w.id, oneOf(chance, Identical, Original))
					w.look()
				}
				if got := w.gist(); got != want[actions] {
					t.Fatalf("after%s\nwith moves:\n%s\nwithout:\n%s\non the model\n%s", w.story, got, want[actions], file)
				}
				actions++
			}
			if w.run(file, map[string]int{}); w.gist() != end {
				t.Fatalf("with moves it ended\n%s\nand without\n%s", w.gist(), end)
			}
		})
		if !passed {
			t.Fatalf("to run it alone: go test ./conformance/approvals -run RandomMoves -seed %d -models 4", seed)
		}
	}
	if t.Logf("%d moves", moves); moves == 0 {
		t.Error("nothing was moved")
	}
}

// gist is where a request stands and what can be done with it, without ids and versions.
func (w *walk) gist() string {
	var text strings.Builder
	line := func(values ...any) { fmt.Fprintln(&text, values...) }
	request := Must(w.Instances.Request(w.ctx, w.id, ""))(w.t)
	line(w.now.Status, w.now.Outcome, w.now.Variables, request.Active, request.Standing)
	for _, r := range request.Rounds {
		line(r.Node, r.Need, r.Total, r.Approved, r.Rejected)
	}
	for _, options := range request.Tasks {
		line(options.Node, options.Holder, options.Actions, options.ReturnTargets)
	}
	for _, t := range w.now.Tasks {
		line(t.Node, t.State, t.Assignee, t.DoneBy, t.Superseded, t.Seat, t.Due, t.Closed)
	}
	for _, j := range w.now.Jobs {
		line(j.Node, j.Kind, j.Due, j.Held)
	}
	return text.String()
}
