package server_test

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestABodyOfTinyValuesIsRefusedUndecoded(t *testing.T) {
	newSite(t).run(
		step{send: "POST /directory/sync", body: `{"users":[` + strings.Repeat("{},", 1_000_000) + `{}]}`, status: 413, want: `{"kind":"limit"}`},
		step{send: "POST /instances", body: `{"process":"none","variables":{"text":"\"` + strings.Repeat("{", 1_000_001) + `"}}`, status: 404},
	)
}

// crowdedDirectory notes whether two requests ever ask it at once.
type crowdedDirectory struct {
	flow.Directory
	asking  atomic.Int32
	crowded atomic.Bool
}

func (d *crowdedDirectory) Users(context.Context, string, []string) ([]flow.User, error) {
	if d.asking.Add(1) > 1 {
		d.crowded.Store(true)
	}
	defer d.asking.Add(-1)
	for range 1000 {
		runtime.Gosched()
	}
	return nil, nil
}

func TestLargeBodiesTakeTurnsAndGiveBackTheirRoom(t *testing.T) {
	directory := new(crowdedDirectory)
	s := siteOn(t, enginetest.Open(t, assent.WithDirectory(directory)))
	padding := strings.Repeat(" ", 5<<20)
	s.run(step{send: "POST /designs/check", body: padding + `{"nonsense":1}`, status: 422})
	var requests sync.WaitGroup
	for range 3 {
		requests.Go(func() {
			s.run(step{send: "POST /designs/check", body: `{"content":"process: p\nsteps: [{approve: a, by: [bob]}]"}` + padding, status: 200})
		})
	}
	if requests.Wait(); directory.crowded.Load() {
		t.Error("two large bodies were worked on at once")
	}
}

func TestRequestsForALargeStoredModelTakeTurns(t *testing.T) {
	directory := new(crowdedDirectory)
	engine := enginetest.Open(t, assent.WithDirectory(directory))
	s := siteOn(t, engine)
	m := enginetest.Must(engine.Models.Create(t.Context(), `{"process": "p", "steps": [{"approve": "a", "by": ["bob"]}]}`+strings.Repeat(" ", 4<<20+1)))(t)
	var requests sync.WaitGroup
	for range 2 {
		requests.Go(func() {
			s.run(step{send: "POST /models/" + string(m.ID) + "/publish", body: `{"revision":1}`, status: 200})
		})
	}
	if requests.Wait(); directory.crowded.Load() {
		t.Error("it was read by two at once")
	}
}
