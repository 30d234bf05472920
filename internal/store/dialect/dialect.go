// Package dialect is what the one store needs from a database: a little syntax, and a way to run statements.
package dialect

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/assent-bpm/assent/flow"
)

// What [Database.Classify] makes of a driver's errors.
var (
	// ErrConflict says that a guard matched no row or a key was taken: the command decided on stale data.
	ErrConflict = errors.New("another command came first")
	// ErrDeadlock says that the database gave up the whole transaction in favour of another.
	ErrDeadlock = errors.New("the transaction lost to another")
	// ErrExists says that a migration's index or column is there already, or one to drop is gone already.
	ErrExists = errors.New("it exists already")
)

// Source is a database that has not been opened yet.
type Source interface {
	Syntax() *Syntax
	Open(ctx context.Context) (Database, error)
}

// LoneReader is a [Source] that can keep everyone else out.
type LoneReader interface {
	// ReadAlone runs read while nobody else can open the database, and fails if someone has it open.
	ReadAlone(ctx context.Context, read func(flow.Executor) error) error
}

// Database runs statements that are already in its own syntax.
type Database interface {
	// QueryContext reads what has been committed.
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
	// Commit runs all of the statements or none, and returns once they are durable.
	Commit(ctx context.Context, statements []Statement) error
	// Transact runs f in a transaction whose reads see what others have committed.
	Transact(ctx context.Context, f func(flow.Executor) error) error
	// Migrate runs some stages in order, while no other server runs any.
	Migrate(ctx context.Context, stages ...Stage) error
	// Classify wraps an error in one of this package's, where one fits.
	Classify(err error) error
	Close() error
}

// Stage is a part of a change to the schema. It is all or nothing, where the database can undo such a change.
type Stage struct {
	Run func(flow.Executor) error
	// Live says that it needs no transaction, and that one would hold up commands with its locks.
	Live bool
}

// RunStages is for a database that runs every stage alike.
func RunStages(on flow.Executor, stages []Stage) error {
	for _, stage := range stages {
		if err := stage.Run(on); err != nil {
			return err
		}
	}
	return nil
}

// Statement is one write.
type Statement struct {
	SQL   string
	Args  []any
	Guard bool // it must match a row, or the whole list fails with ErrConflict
}

// Size is about how many bytes it takes to send some statements.
func Size(statements ...Statement) (size int) {
	for _, s := range statements {
		size += len(s.SQL)
		for _, arg := range s.Args {
			switch arg := arg.(type) {
			case string:
				size += len(arg)
			case []byte:
				size += len(arg)
			}
		}
	}
	return size
}

// Syntax is where databases differ.
type Syntax struct {
	// Words replaces these markers, in pairs:
	//	{name}   the type of an identifier, which compares byte for byte
	//	{text}   the type of free text
	//	{bytes}  the type of binary data
	//	{small}  ends a table of small rows, best stored in the order of its key
	//	{large}  ends any other table
	//	{int}    a parameter that is an integer, where its place does not tell
	//	{now}    the database's clock, in milliseconds
	//	{lock}   ends a select that locks its rows
	//	{skip}   ends one that also passes over locked rows
	//	{fresh}  ends one that must see past a repeatable-read snapshot
	Words []string
	// Numbered says that parameters are $1, $2 and not ?.
	Numbered bool
	// PartialIndexes says that an index may have a where clause.
	PartialIndexes bool
	// RangesOfRows says that (a, b) > (?, ?) is read as a range of an index.
	RangesOfRows bool
	// UseIndex is a format for the hint that follows a table's alias, or empty.
	UseIndex string
	// Views is for the views for reports.
	Views ViewSyntax
	// OnConflict ends an insert so that a row with the same key gets these columns, or with none stays as it is.
	OnConflict func(key, columns []string) string
}

// Writer is the half of a [flow.Executor] that [Run] needs.
type Writer interface {
	ExecContext(ctx context.Context, query string, args ...any) (sql.Result, error)
}

// Run executes statements in a transaction that is open.
func Run(ctx context.Context, tx Writer, statements []Statement) error {
	for _, s := range statements {
		result, err := tx.ExecContext(ctx, s.SQL, s.Args...)
		if err != nil {
			return err
		}
		if !s.Guard {
			continue
		}
		if matched, err := result.RowsAffected(); err != nil {
			return err
		} else if matched == 0 {
			return ErrConflict
		}
	}
	return nil
}

// Beginner is a pool, or one of its connections.
type Beginner interface {
	BeginTx(ctx context.Context, options *sql.TxOptions) (*sql.Tx, error)
}

// Transact runs f in a transaction, and commits unless it fails.
func Transact(ctx context.Context, on Beginner, f func(flow.Executor) error) error {
	tx, err := on.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // it fails only once the transaction is over
	if err := f(tx); err != nil {
		return err
	}
	return tx.Commit()
}

// As marks a driver's error as being of a kind.
func As(kind, err error) error { return fmt.Errorf("%w: %w", kind, err) }
