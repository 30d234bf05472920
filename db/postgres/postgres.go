// Package postgres keeps Assent's data in PostgreSQL.
package postgres

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

const defaultConnections = 20

// Source is a PostgreSQL database for assent.Open.
type Source struct{ url string }

// URL is the database at an address such as postgres://user:password@host/name, with any of libpq's
// parameters. pool_max_conns bounds the connections, which are 20 by default.
func URL(url string) Source { return Source{url} }

var syntax = dialect.Syntax{
	Words: []string{
		"{name}", `text collate "C"`, "{text}", "text", "{bytes}", "bytea", "{small}", "", "{large}", "", "{int}", "cast(? as bigint)",
		"{now}", "cast(extract(epoch from statement_timestamp()) * 1000 as bigint)",
		"{lock}", "for update", "{skip}", "for update skip locked", "{fresh}", "",
	},
	Numbered:       true,
	PartialIndexes: true,
	RangesOfRows:   true,
	Views:          viewSyntax,
	OnConflict:     dialect.OnConflict,
}

// Syntax is for the engine.
func (Source) Syntax() *dialect.Syntax { return &syntax }

// Open is for the engine.
func (s Source) Open(ctx context.Context) (dialect.Database, error) {
	config, err := pgx.ParseConfig(s.url)
	if err != nil {
		return nil, err
	}
	connections := defaultConnections
	if text, ok := config.RuntimeParams["pool_max_conns"]; ok {
		if connections, err = strconv.Atoi(text); err != nil || connections < 1 {
			return nil, fmt.Errorf("pool_max_conns is %q, and must be a positive number", text)
		}
		delete(config.RuntimeParams, "pool_max_conns")
	}
	pool := stdlib.OpenDB(*config, stdlib.OptionAfterConnect(prepareSession), stdlib.OptionShouldPing(mayHaveDied))
	pool.SetMaxOpenConns(connections)
	pool.SetMaxIdleConns(connections)
	pool.SetConnMaxIdleTime(5 * time.Minute)
	if err := pool.PingContext(ctx); err != nil {
		return nil, errors.Join(err, pool.Close())
	}
	return database{pool, newCommitter(pool)}, nil
}

type database struct {
	*sql.DB
	*committer
}

func (db database) Transact(ctx context.Context, f func(flow.Executor) error) error {
	return dialect.Transact(ctx, db.DB, f)
}

func (database) Classify(err error) error {
	// A host's transaction may run on another driver, so only the method is relied on.
	failure, ok := errors.AsType[stateError](err)
	if !ok {
		return err
	}
	switch failure.SQLState() {
	case "23505", "22012": // a taken key; a guard's division by zero
		return dialect.As(dialect.ErrConflict, err)
	case "40001", "40P01":
		return dialect.As(dialect.ErrDeadlock, err)
	}
	return err
}

type stateError interface {
	error
	SQLState() string
}

var _ stateError = (*pgconn.PgError)(nil)
