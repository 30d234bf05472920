package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// Errors that ask for a command to be run again.
var (
	ErrConflict = dialect.ErrConflict
	ErrDeadlock = dialect.ErrDeadlock
)

// Session reads and writes for one tenant, through the pool or within one transaction.
type Session struct {
	store  *Store
	Tenant string
	tx     flow.Executor
	hosted bool // the transaction is a host's
	fresh  bool // reads that decide a command must see past the host's snapshot

	guard     func(context.Context) error
	viewer    string // see [Session.SeenBy]
	standsFor []string
}

// Guarded returns a session that reads and writes only while guard lets it.
func (s Session) Guarded(guard func(context.Context) error) Session {
	s.guard = guard
	return s
}

func (s Session) allowed(ctx context.Context) error {
	if s.guard == nil {
		return nil
	}
	return s.guard(ctx)
}

// Session returns a session on the pool.
func (s *Store) Session(tenant string) Session { return Session{store: s, Tenant: tenant} }

func (s Session) within(tx flow.Executor) Session {
	s.tx = tx
	return s
}

// Join returns a session in a host's transaction.
func (s Session) Join(tx flow.Executor) Session {
	s.tx, s.hosted = tx, true
	return s
}

// Hosted reports whether the session is in a host's transaction.
func (s Session) Hosted() bool { return s.hosted }

// HostTx returns the host's transaction, or nil.
func (s Session) HostTx() flow.Executor {
	if !s.hosted {
		return nil
	}
	return s.tx
}

// InTransaction reports whether the session is in any transaction.
func (s Session) InTransaction() bool { return s.tx != nil }

// Fresh returns a session whose deciding reads see all that has been committed. On MySQL they take
// locks for that, so it is for a second attempt.
func (s Session) Fresh() Session {
	s.fresh = s.hosted
	return s
}

func (s Session) freshly(query string) string {
	if s.fresh {
		return query + " {fresh}"
	}
	return query
}

// Transact runs f so that all of it takes effect or none: in a new transaction, or under a savepoint of the host's.
func (s Session) Transact(ctx context.Context, f func(Session) error) error {
	if s.tx == nil {
		return s.classify(s.store.db.Transact(ctx, func(tx flow.Executor) error { return f(s.within(tx)) }))
	}
	if _, err := s.tx.ExecContext(ctx, "savepoint assent"); err != nil {
		return fmt.Errorf("making a savepoint in the host's transaction: %w", s.classify(err))
	}
	err := s.classify(f(s))
	ctx = context.WithoutCancel(ctx)
	if err != nil {
		if _, undone := s.tx.ExecContext(ctx, "rollback to savepoint assent"); undone != nil && !errors.Is(err, ErrDeadlock) {
			return undone // a deadlock may have taken the savepoint with it
		}
	}
	if _, released := s.tx.ExecContext(ctx, "release savepoint assent"); err == nil {
		return s.classify(released)
	}
	return err
}

// Commit runs a batch. Outside a transaction it is one by itself.
func (s Session) Commit(ctx context.Context, b *Batch) error {
	if err := s.allowed(ctx); err != nil || len(b.statements) == 0 {
		return err
	}
	if s.tx != nil {
		return s.classify(dialect.Run(ctx, s.tx, b.statements))
	}
	return s.classify(s.store.db.Commit(ctx, b.statements))
}

func (s Session) classify(err error) error {
	if _, refusal := errors.AsType[*flow.Error](err); err == nil || refusal || errors.Is(err, ErrConflict) || errors.Is(err, ErrDeadlock) {
		return err
	}
	return s.store.db.Classify(err)
}

// each calls scan for every row. scan must not use the database, which may have just this one connection.
func (s Session) each(ctx context.Context, query string, args []any, scan func(*sql.Rows) error) error {
	if err := s.allowed(ctx); err != nil {
		return err
	}
	for _, arg := range args {
		if text, ok := arg.(string); ok && (!utf8.ValidString(text) || strings.ContainsRune(text, 0)) {
			return flow.ErrInvalid.Refuse("%.40q must be UTF-8 with no NUL character", text)
		}
	}
	read := s.store.db.QueryContext
	if s.tx != nil {
		read = s.tx.QueryContext
	}
	rows, err := read(ctx, s.store.translate(query), args...)
	if err != nil {
		return s.classify(err)
	}
	defer rows.Close() //nolint:errcheck // Err reports it
	for rows.Next() {
		if err := scan(rows); err != nil {
			return err
		}
	}
	return s.classify(rows.Err())
}

// row reads a query's only row, and reports whether there was one.
func (s Session) row(ctx context.Context, query string, args []any, into ...any) (found bool, err error) {
	err = s.each(ctx, query, args, func(rows *sql.Rows) error {
		found = true
		return rows.Scan(into...)
	})
	return found, err
}

// all reads every row of a query.
func all[T any](ctx context.Context, s Session, query string, args []any, scan func(*sql.Rows) (T, error)) ([]T, error) {
	items := []T{}
	err := s.each(ctx, query, args, func(rows *sql.Rows) error {
		item, err := scan(rows)
		items = append(items, item)
		return err
	})
	return items, err
}

// column scans a row that has one column.
func column[T any](rows *sql.Rows) (v T, err error) {
	err = rows.Scan(&v)
	return v, err
}

func millis(t time.Time) int64 {
	if t.IsZero() {
		return 0
	}
	return t.UnixMilli()
}

// instant scans milliseconds into a time.
type instant struct{ into *time.Time }

func (i instant) Scan(source any) error {
	var n sql.NullInt64
	err := n.Scan(source)
	if n.Int64 != 0 {
		*i.into = time.UnixMilli(n.Int64).UTC()
	}
	return err
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
