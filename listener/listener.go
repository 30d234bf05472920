// Package listener is a business service's side of a callback. It applies each event once, in its instance's
// order, within the service's own transaction.
//
//	hr := &listener.Listener{Name: "hr", Secret: secret, DB: db, Handle: apply}
//	http.Handle("POST /events", hr)
//
// The service's database needs the table of [Schema].
package listener

import (
	"context"
	"database/sql"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
)

// Schema creates the table in which listeners record what they have applied. It suits SQLite, PostgreSQL and MySQL.
const Schema = `create table if not exists assent_applied (
  subscriber varchar(100) not null,
  root varchar(40) not null,
  seq bigint not null,
  applied smallint not null,
  recorded bigint not null,
  primary key (subscriber, root, seq)
)`

// Listener is one subscriber. Set its fields before it is used.
type Listener struct {
	Name string // the subscriber's
	// Handle applies an event. If it returns an error, the transaction is rolled back, and the event comes again.
	Handle func(ctx context.Context, tx *sql.Tx, event flow.Event) error

	DB       *sql.DB
	Postgres bool // its parameters are $1, $2, and not ?

	// With either of these, the events of other processes count as done without being handled.
	Processes, Prefixes []string

	Secret string // of the webhook, for [Listener.ServeHTTP]

	Server string       // Assent's address, without /api/v1, for the receipts of [Listener.Consume]
	Token  string       // the subscriber's
	Client *http.Client // nil for the default
	Logger *slog.Logger // nil for the default
}

// Verdict is what became of an event.
type Verdict string

// The verdicts. The last three come with an error, which goes into the receipt.
const (
	Applied   Verdict = "applied"
	Duplicate Verdict = "duplicate"
	Skipped   Verdict = "skipped" // by the filter
	Failed    Verdict = "failed"
	Held      Verdict = "held"  // an earlier event has failed, so this one waits for its turn among the retries
	Stale     Verdict = "stale" // a later event was applied, and this one never was
)

// unrecorded is a failure that later events would not know of, so they must not be read yet.
type unrecorded struct{ error }

func (u unrecorded) Unwrap() error { return u.error }

// Apply gives an event to the handler, unless it has had it. inTurn says that Assent knows
// all earlier events to be finished, as it does for a webhook's call and a retry, and not on the shared topic.
func (l *Listener) Apply(ctx context.Context, event flow.Event, inTurn bool) (Verdict, error) {
	data := event.Data
	if data.Root == "" || data.Sequence < 1 {
		return Failed, fmt.Errorf("the event %.80q is not in Assent's CloudEvents format", event.ID)
	}
	if len(l.Processes)+len(l.Prefixes) > 0 && !slices.Contains(l.Processes, data.Process) &&
		!slices.ContainsFunc(l.Prefixes, func(prefix string) bool { return strings.HasPrefix(data.Process, prefix) }) {
		return Skipped, nil
	}
	verdict, err := l.transact(ctx, event, inTurn)
	if inTurn || verdict != Failed && verdict != Held {
		return verdict, err
	}
	if unnoted := l.noteFailure(ctx, data); unnoted != nil {
		return verdict, unrecorded{fmt.Errorf("%w; and recording that: %w", err, unnoted)}
	}
	return verdict, err
}

func (l *Listener) transact(ctx context.Context, event flow.Event, inTurn bool) (verdict Verdict, err error) {
	tx, err := l.DB.BeginTx(ctx, nil)
	if err != nil {
		return Failed, err
	}
	defer func() {
		_ = tx.Rollback() // it fails only once the transaction is over
		if cause := recover(); cause != nil {
			verdict, err = Failed, fmt.Errorf("the handler panicked: %v", cause)
		}
	}()
	data := event.Data
	var lastApplied, lastFailed sql.NullInt64
	var applied sql.NullBool
	err = tx.QueryRowContext(ctx, l.sql(`select max(case when applied = 1 then seq end), max(case when applied = 0 and seq < ? then seq end),
		max(case when seq = ? then applied end) from assent_applied where subscriber = ? and root = ?`),
		data.Sequence, data.Sequence, l.Name, string(data.Root)).Scan(&lastApplied, &lastFailed, &applied)
	switch {
	case err != nil:
		return Failed, err
	case applied.Bool:
		return Duplicate, nil
	case lastApplied.Int64 > data.Sequence:
		return Stale, fmt.Errorf("it is stale: event %d of its instance has been applied", lastApplied.Int64)
	case !inTurn && lastFailed.Int64 > lastApplied.Int64:
		return Held, fmt.Errorf("it waits for event %d of its instance", lastFailed.Int64)
	case applied.Valid:
		_, err = tx.ExecContext(ctx, l.sql("delete"+byKey+" and applied = 0"), l.key(data)...)
	}
	if err == nil { // of two that have come this far, the key lets one through
		_, err = tx.ExecContext(ctx, l.sql(insert), append(l.key(data), 1, time.Now().UnixMilli())...)
	}
	if err == nil {
		err = l.Handle(ctx, tx, event)
	}
	if err == nil {
		err = tx.Commit()
	}
	if err != nil {
		return Failed, err
	}
	return Applied, nil
}

const (
	byKey  = " from assent_applied where subscriber = ? and root = ? and seq = ?"
	insert = "insert into assent_applied (subscriber, root, seq, applied, recorded) values (?, ?, ?, ?, ?)"
)

func (l *Listener) key(data flow.EventData) []any {
	return []any{l.Name, string(data.Root), data.Sequence}
}

// noteFailure keeps the later events of the shared topic from overtaking this one.
func (l *Listener) noteFailure(ctx context.Context, data flow.EventData) error {
	var rows int
	err := l.DB.QueryRowContext(ctx, l.sql("select count(*)"+byKey), l.key(data)...).Scan(&rows)
	if err == nil && rows == 0 {
		_, err = l.DB.ExecContext(ctx, l.sql(insert), append(l.key(data), 0, time.Now().UnixMilli())...)
	}
	return err
}

// Prune forgets the events that were applied before a time, and returns how many they were.
// One of them that came again would be applied again. Failures are kept, since they hold back later events.
func (l *Listener) Prune(ctx context.Context, before time.Time) (int64, error) {
	result, err := l.DB.ExecContext(ctx, l.sql("delete from assent_applied where subscriber = ? and applied = 1 and recorded < ?"), l.Name, before.UnixMilli())
	if err != nil {
		return 0, err
	}
	return result.RowsAffected()
}

func (l *Listener) sql(query string) string {
	for n := 1; l.Postgres && strings.Contains(query, "?"); n++ {
		query = strings.Replace(query, "?", "$"+strconv.Itoa(n), 1)
	}
	return query
}
