// Package engine takes a command the one way through: load the instance, let it decide, and commit
// all that it did in one transaction. It holds no rule about processes.
package engine

import (
	"context"
	"log/slog"
	"sync"
	"time"

	"go.opentelemetry.io/otel/trace"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store"
)

// Config is what a host has chosen.
type Config struct {
	Clock     func() time.Time
	Zone      *time.Location
	History   flow.HistoryLevel
	Functions map[string]flow.Function
	Directory flow.Directory // nil for the built-in one
	Logger    *slog.Logger
	Observer  func(flow.Observation) // may be nil
	Tracer    trace.Tracer           // may be nil
}

// Engine runs commands on a store.
type Engine struct {
	Config
	Store *store.Store
	// Wake gets a value when a commit has made work for the background.
	Wake   chan struct{}
	Outbox Outbox

	definitions *definitionCache
	compiling   sync.Mutex // held while a large file is read
	recent      recent
	turns       turns
	numbers     numbers
}

// New returns an engine on an open store.
func New(s *store.Store, config Config) *Engine {
	return &Engine{Config: config, Store: s, Wake: make(chan struct{}, 1), definitions: newDefinitionCache(), recent: newRecent(), Outbox: newOutbox()}
}

// Now is the time, to the precision that is stored.
func (e *Engine) Now() time.Time { return e.Clock().UTC().Truncate(time.Millisecond) }

// Caller is an engine with the circumstances in which it is called.
type Caller struct {
	*Engine
	Tenant         string
	Tx             flow.Executor // a host's transaction
	IdempotencyKey string
	Viewer         string // someone who has signed in, and sees and does only what they may
	Audience       Audience
	admitted       *flow.User // the viewer, once they are found to be in the audience
}

// Session reads for the caller. It refuses a viewer who is not in the audience.
func (c Caller) Session() store.Session {
	if c.Viewer == "" || c.admitted != nil {
		return c.unguarded()
	}
	return c.unguarded().Guarded(func(ctx context.Context) error {
		_, err := c.Admit(ctx)
		return err
	})
}

func (c Caller) unguarded() store.Session {
	session := c.Store.Session(c.Tenant)
	if c.Tx != nil {
		return session.Join(c.Tx)
	}
	return session
}
