// Package assent is an approval workflow engine. It runs BPMN 2.0 files as Flowable and Activiti do,
// on SQLite, PostgreSQL or MySQL.
//
//	engine, err := assent.Open(ctx, sqlite.File("approvals.db"))
//	_, err = engine.Definitions.Deploy(ctx, assent.File("leave.bpmn"))
//	leave, err := engine.Instances.Start(ctx, flow.Start{Process: "leave", By: "ann"})
//	todo, err := engine.Tasks.Inbox(ctx, "bob")
//	_, err = engine.Tasks.Complete(ctx, todo.Items[0].ID, flow.Completion{By: "bob"})
//
// A command is one transaction, and is durable when it returns. A refusal is a [*flow.Error], and has
// changed nothing. An Engine is safe for concurrent use, and any number may share a database.
package assent

import (
	"context"
	"sync"
	"time"

	"github.com/assent-bpm/assent/internal/delivery"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/jobs"
	"github.com/assent-bpm/assent/internal/store"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// closingGrace is how long Close waits for jobs that are running.
const closingGrace = 10 * time.Second

// Database is what sqlite.File, postgres.URL and mysql.URL return.
type Database = dialect.Source

// Engine is an open engine, or a view of one.
type Engine struct {
	Definitions Definitions
	Models      Models
	NodeTypes   NodeTypes
	Instances   Instances
	Tasks       Tasks
	History     History
	Jobs        Jobs
	Calendars   Calendars
	Directory   Directory
	Accounts    Accounts
	Keys        Keys
	Subscribers Subscribers
	Deliveries  Deliveries
	Notices     Notices

	view *view
}

// view is the engine as one caller sees it.
type view struct {
	caller engine.Caller
	runner *jobs.Runner
	relay  *delivery.Relay
	served engine.Served
}

// Open opens a database, brings its tables up to date, and starts the background work.
func Open(ctx context.Context, database Database, options ...Option) (*Engine, error) {
	s, err := newSettings(options)
	if err != nil {
		return nil, err
	}
	tables, err := s.openStore(ctx, database)
	if err != nil {
		return nil, err
	}
	core := engine.New(tables, s.Config)
	runner, relay := jobs.New(core, s.handlers), delivery.New(core, s.relay)
	if !s.manual {
		relay.Start()
		runner.Start(s.upkeep)
	}
	return view{caller: engine.Caller{Engine: core}, runner: runner, relay: relay, served: s.served()}.engine(), nil
}

func (s *settings) openStore(ctx context.Context, database Database) (*store.Store, error) {
	if s.existing && !s.scratch {
		return store.OpenExisting(ctx, database)
	}
	return store.Open(ctx, database, s.scratch)
}

func (v view) engine() *Engine {
	return &Engine{
		Definitions: Definitions{&v}, Instances: Instances{&v}, Tasks: Tasks{&v}, History: History{&v},
		Jobs: Jobs{&v}, Calendars: Calendars{&v}, Directory: Directory{&v}, Accounts: Accounts{&v}, Keys: Keys{&v}, view: &v,
		Subscribers: Subscribers{&v}, Deliveries: Deliveries{&v}, Notices: Notices{&v}, Models: Models{&v}, NodeTypes: NodeTypes{&v},
	}
}

// Close lets running jobs and deliveries finish, for up to ten seconds, and closes the database. It closes every view.
func (e *Engine) Close() error {
	var stopping sync.WaitGroup
	stopping.Go(func() { e.view.relay.Stop(closingGrace) })
	e.view.runner.Stop(closingGrace)
	stopping.Wait()
	return e.view.caller.Store.Close()
}

// Ping checks that the database answers.
func (e *Engine) Ping(ctx context.Context) error { return e.view.caller.Store.Ping(ctx) }

// Tenant returns a view that sees and changes only that tenant's data. The engine itself is the tenant "".
func (e *Engine) Tenant(name string) *Engine {
	v := *e.view
	v.caller.Tenant = name
	return v.engine()
}

// Idempotent returns a view for one command. Sent again with the same key, the command
// gives its first answer and does nothing. Another request with that key is refused. A key is kept for seven days.
// An empty key is no key.
func (e *Engine) Idempotent(key string) *Engine {
	v := *e.view
	v.caller.IdempotencyKey = key
	return v.engine()
}

// Migrations returns the SQL that takes a database from a schema version, 0 if it is empty, to the current one.
// A newer version is an error.
func Migrations(database Database, from int) ([]string, error) {
	return store.Migrations(database, from)
}

// Transfer copies all tenants' data from a SQLite file into a database that has none, whole or not at all, and calls progress
// after each table. It is refused while any engine has the file open, since what that wrote later would be left behind.
func Transfer(ctx context.Context, from, to Database, progress func(table string, rows int)) error {
	return store.Transfer(ctx, from, to, progress)
}
