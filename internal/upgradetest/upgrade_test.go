package upgradetest

import (
	"database/sql"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/dburl"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
	"github.com/assent-bpm/assent/internal/store"
)

// The files are never written again. A change that they do not survive needs a migration.
func TestWhatEarlierVersionsStored(t *testing.T) {
	files := Must(filepath.Glob("testdata/*.sqlite"))(t)
	if len(files) == 0 {
		t.Fatal("there is no stored database")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) { carryOn(t, install(t, file)) })
	}
}

func TestWhatThisVersionStores(t *testing.T) {
	address := Address(t)
	Check(t, assent.Transfer(t.Context(), sqlite.File(write(t)), Must(dburl.Parse(address))(t), func(string, int) {}))
	carryOn(t, address)
}

func carryOn(t *testing.T, address string) {
	t.Helper()
	heard := new(ledger)
	s := openStage(t, address, "2026-03-02T10:00:00Z", heard)
	Sound(t, s.Engine)
	s.do(s.Accounts.SignIn(s.ctx, flow.Credentials{User: "ann", Password: password}))
	s.do(s.Keys.Verify(s.ctx, apiKey))
	s.do(s.Tenant("acme").Instances.Start(s.ctx, flow.Start{Process: "pause"}))
	s.want("the stand-in has tasks", len(Must(s.Tasks.Inbox(s.ctx, "sam"))(t).Items) > 0, true)
	s.want("there are notices", Must(s.Notices.Unread(s.ctx, "zoe"))(t) > 0, true)
	sketch := Must(s.Models.List(s.ctx, flow.ModelQuery{}))(t).Items[0]
	s.do(s.Models.Publish(s.ctx, sketch.ID, flow.Publication{Revision: sketch.Revision}))

	for _, key := range slices.Sorted(maps.Keys(stories)) {
		story := stories[key]
		s.id = Must(s.Idempotent(key).Instances.Start(s.ctx, story.start(key)))(t).ID // the stored answer
		found := Must(s.Instances.Get(s.ctx, s.id))(t)
		s.want(key+": the amount", found.Variables["amount"], amount)
		s.want(key+": the status", found.Status, story.status)
		if s.want(key+": the tasks", s.todo(), story.todo); story.goOn != nil {
			story.goOn(s)
		}
		s.finish()
		Check(t, s.Deliveries.Drain(s.ctx))
		s.want(key+": the outcome", Must(s.Instances.Get(s.ctx, s.id))(t).Outcome, story.outcome)
		told, _ := heard.ended.Load(key)
		s.want(key+": what the subscriber heard", told, story.outcome)
	}
	Sound(t, s.Engine)
}

// install puts the rows of a SQLite file into the database under test, in the schema of the version that wrote them.
func install(t *testing.T, file string) (address string) {
	t.Helper()
	copied := filepath.Join(t.TempDir(), "assent.db")
	Check(t, os.WriteFile(copied, Must(os.ReadFile(file))(t), 0o600))
	if URL() == "" {
		return copied
	}
	address = Address(t)
	from, to := Connect(t, copied), Connect(t, address)
	last := rowsOf(t, from, "select 'insert into assent_schema (version) values (' || max(version) || ')' from assent_schema")[0][0]
	for _, statement := range Must(store.Migrations(Must(dburl.Parse(address))(t), 0))(t) {
		if Must(to.Exec(statement))(t); statement == last {
			break
		}
	}
	driver, _ := Driver(t, address)
	for _, table := range rowsOf(t, from, "select name from sqlite_schema where type = 'table' and name like 'assent%' and name <> 'assent_schema'") {
		name := table[0].(string)
		for _, row := range rowsOf(t, from, "select * from "+name) {
			marks := slices.Repeat([]string{"?"}, len(row))
			for i := 0; i < len(marks) && driver == "pgx"; i++ {
				marks[i] = "$" + strconv.Itoa(i+1)
			}
			Must(to.Exec("insert into "+name+" values ("+strings.Join(marks, ", ")+")", row...))(t)
		}
	}
	return address
}

func rowsOf(t *testing.T, db *sql.DB, query string) (all [][]any) {
	t.Helper()
	rows := Must(db.Query(query))(t)
	defer func() { Check(t, rows.Close()) }()
	for rows.Next() {
		row := make([]any, len(Must(rows.Columns())(t)))
		into := make([]any, len(row))
		for i := range row {
			into[i] = &row[i]
		}
		Check(t, rows.Scan(into...))
		all = append(all, row)
	}
	Check(t, rows.Err())
	return all
}
