package server_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/server"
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

// stalledDirectory answers nothing until it is opened.
type stalledDirectory struct {
	flow.Directory
	open chan struct{}
}

func (d stalledDirectory) Users(context.Context, string, []string) ([]flow.User, error) {
	<-d.open
	return nil, nil
}

func TestOnlyLargeStoredModelsWaitForRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, directory := t.Context(), stalledDirectory{open: make(chan struct{})}
		engine := enginetest.Must(assent.Open(ctx, sqlite.Temporary(), assent.WithoutBackground(), assent.WithDirectory(directory)))(t)
		defer func() { enginetest.Check(t, engine.Close()) }()
		enginetest.Must(engine.Keys.Set(ctx, "admin", adminKey))(t)
		handler, answered := server.New(engine), new(atomic.Int32)
		send := func(route, body string) {
			method, path, _ := strings.Cut(route, " ")
			request, response := httptest.NewRequest(method, "/api/v1"+path, strings.NewReader(body)), httptest.NewRecorder()
			request.Header.Set("Authorization", "Bearer "+adminKey)
			if handler.ServeHTTP(response, request); response.Code != http.StatusOK {
				t.Errorf("%s: %d %.300s", route, response.Code, response.Body)
			}
			answered.Add(1)
		}
		readersOf := func(key string, size int) (sendAll func()) {
			enginetest.Must(engine.Definitions.Deploy(ctx, enginetest.Model(key, strings.Repeat(" ", size)+enginetest.Line(`<receiveTask id="a"/>`))))(t)
			instance := string(enginetest.Must(engine.Instances.Start(ctx, flow.Start{Process: key}))(t).ID)
			model := string(enginetest.Must(engine.Models.FromDefinition(ctx, key))(t).ID)
			return func() {
				go send("GET /instances/"+instance+"/bpmn", "")
				go send("GET /definitions/"+key+"/bpmn", "")
				go send("GET /models/"+model+"/export?format=bpmn", "")
			}
		}
		small, large := readersOf("small", 0), readersOf("large", 300<<10)
		expect := func(want int32, when string) {
			if synctest.Wait(); answered.Load() != want {
				t.Errorf("%s, %d requests were answered and not %d", when, answered.Load(), want)
			}
		}

		go send("POST /designs/check", `{"content":"process: p\nsteps: [{approve: a, by: [bob]}]"}`+strings.Repeat(" ", 8<<20-100))
		expect(0, "once the room is full")
		large()
		expect(0, "of those for a large model")
		small()
		expect(3, "with those for a small one")
		close(directory.open)
		expect(7, "once there is room")
	})
}
