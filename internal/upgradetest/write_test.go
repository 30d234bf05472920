package upgradetest

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

var keep = flag.String("keep", "", "keep the database that this version writes, as testdata/SCHEMA_VERSION.sqlite")

const password, apiKey = "an upgrade's password", "the-key-of-the-upgrade-test-0123456789"

// write fills a new SQLite file with the stories, and with one of everything else that is stored.
func write(t *testing.T) (file string) {
	t.Helper()
	live, file := filepath.Join(t.TempDir(), "live.db"), filepath.Join(t.TempDir(), "written.db")
	s := openStage(t, live, "2026-03-02T09:00:00Z", new(ledger))
	Check(t, s.Directory.PutDepartments(s.ctx, flow.Department{ID: "sales", Name: "销售部", Leader: "bob"}))
	Check(t, s.Directory.PutUsers(s.ctx, flow.User{ID: "ann", Departments: []string{"sales"}}, flow.User{ID: "bob"}, flow.User{ID: "sam"}))
	Check(t, s.Directory.SetStandIn(s.ctx, flow.StandIn{Holder: "bob", StandIn: "sam", From: s.clock.Now(), Until: s.clock.Now().Add(1000 * time.Hour)}))
	Check(t, s.Calendars.Put(s.ctx, flow.Calendar{Name: "office", Hours: []string{"09:00-18:00"}}))
	OwnPassword(t, s.Engine, "ann", password)
	s.do(s.Keys.Set(s.ctx, "shop", apiKey))
	s.do(s.Subscribers.Create(s.ctx, flow.Subscriber{Name: "ledger", Handler: "ledger", Events: []flow.EventKind{flow.EventEnded}}))
	s.do(s.Definitions.Deploy(s.ctx, models...))
	s.do(s.Tenant("acme").Definitions.Deploy(s.ctx, models[2]))
	s.do(s.NodeTypes.Put(s.ctx, flow.NodeType{Key: "sms", Name: "SMS", Runs: flow.Runner{Topic: "sms"}}))
	s.do(s.Models.Create(s.ctx, `{"process": "sketch", "steps": [{"run": "tell", "type": "sms"}]}`))
	for _, key := range slices.Sorted(maps.Keys(stories)) {
		story := stories[key]
		if s.id = Must(s.Idempotent(key).Instances.Start(s.ctx, story.start(key)))(t).ID; story.leave != nil {
			story.leave(s)
		}
	}
	Check(t, sqlite.Backup(s.ctx, live, file))
	if *keep != "" {
		Check(t, os.WriteFile(*keep, Must(os.ReadFile(file))(t), 0o600))
	}
	return file
}
