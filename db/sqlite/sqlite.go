// Package sqlite keeps Assent's data in one file. It needs no cgo.
package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// Source is a SQLite database for assent.Open.
type Source struct {
	path      string
	temporary bool
}

// File is the database in a file, which is created if need be, readable by its owner alone.
func File(path string) Source { return Source{path: path} }

// Temporary is an empty database that is not synced, and is removed on closing. It is for tests.
func Temporary() Source { return Source{temporary: true} }

var syntax = dialect.Syntax{
	Words: []string{
		"{name}", "text", "{text}", "text", "{bytes}", "blob", "{small}", "without rowid", "{large}", "", "{int}", "?",
		"{now}", "cast(unixepoch('subsec') * 1000 as integer)", "{lock}", "", "{skip}", "", "{fresh}", "",
		"insert into", "insert or fail into", // the store undoes the whole of a command, so no statement needs a journal of its own
	},
	PartialIndexes: true,
	RangesOfRows:   true,
	UseIndex:       "indexed by %s",
	Views:          viewSyntax,
	OnConflict:     dialect.OnConflict,
}

// writerSettings are a cache of 32 MB; a log of 32 MB between checkpoints, so that a busy page is copied
// to the file once for many commits; and on macOS a sync that reaches the disk, which its plain one does not.
const writerSettings = "&_pragma=cache_size(-32768)&_pragma=wal_autocheckpoint(8192)&_pragma=journal_size_limit(67108864)&_pragma=fullfsync(1)"

// Syntax is for the engine.
func (Source) Syntax() *dialect.Syntax { return &syntax }

// Open is for the engine.
func (s Source) Open(ctx context.Context) (_ dialect.Database, err error) {
	db, synchronous := &database{}, "full"
	if s.temporary {
		if db.folder, err = os.MkdirTemp("", "assent"); err != nil {
			return nil, err
		}
		s.path, synchronous = filepath.Join(db.folder, "assent.db"), "off"
	}
	if err := create(s.path); err != nil && !errors.Is(err, os.ErrExist) {
		return nil, err
	}
	address, err := addressOf(s.path)
	if err != nil {
		return nil, err
	}
	writes, err := sql.Open("sqlite", address+writerSettings+"&_pragma=synchronous("+synchronous+")")
	if err != nil {
		return nil, err
	}
	if err := useWAL(ctx, writes); err != nil {
		return nil, errors.Join(fmt.Errorf("opening %s: %w", s.path, err), writes.Close())
	}
	if db.writer, err = newWriter(ctx, writes); err != nil {
		return nil, errors.Join(err, writes.Close())
	}
	if db.pool, err = sql.Open("sqlite", address+"&_pragma=query_only(1)"); err != nil {
		return nil, errors.Join(err, db.close())
	}
	readers := max(4, runtime.GOMAXPROCS(0))
	db.pool.SetMaxOpenConns(readers)
	db.pool.SetMaxIdleConns(readers)
	db.reads = newPrepared(db.pool)
	return db, nil
}

// create makes a new file private, which SQLite would not.
// It never opens an existing one: closing that would drop this program's locks on it.
func create(path string) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600) //nolint:gosec // the operator names the file
	if err != nil {
		return err
	}
	return file.Close()
}

// addressOf returns the URI of a file that exists, ready for more parameters.
func addressOf(path string) (string, error) {
	path, err := filepath.Abs(path)
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=rw&_pragma=busy_timeout(30000)"}
	return address.String(), err
}

// useWAL switches the journal. That ignores the busy timeout, so programs that start together take turns here.
func useWAL(ctx context.Context, pool *sql.DB) (err error) {
	for range 500 {
		if _, err = pool.ExecContext(ctx, "pragma journal_mode = wal"); code(err)&0xff != codes.SQLITE_BUSY {
			break
		}
		time.Sleep(10 * time.Millisecond)
	}
	return err
}

// database is one writer and a pool of readers.
type database struct {
	*writer
	pool   *sql.DB
	reads  *prepared
	folder string // to remove on closing
}

func (db *database) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return db.reads.QueryContext(ctx, query, args...)
}

func (db *database) Migrate(ctx context.Context, stages ...dialect.Stage) error {
	return db.Transact(ctx, func(tx flow.Executor) error { return dialect.RunStages(tx, stages) })
}

func (*database) Classify(err error) error {
	switch code(err) {
	case codes.SQLITE_CONSTRAINT_PRIMARYKEY, codes.SQLITE_CONSTRAINT_UNIQUE:
		return dialect.As(dialect.ErrConflict, err)
	case codes.SQLITE_BUSY, codes.SQLITE_BUSY_SNAPSHOT:
		return dialect.As(dialect.ErrDeadlock, err)
	}
	return err
}

func code(err error) int {
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		return failure.Code()
	}
	return codes.SQLITE_OK
}

func (db *database) Close() error {
	err := errors.Join(db.pool.Close(), db.close())
	if db.folder != "" {
		err = errors.Join(err, os.RemoveAll(db.folder))
	}
	return err
}
