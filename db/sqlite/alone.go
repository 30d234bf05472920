package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	codes "modernc.org/sqlite/lib"

	"github.com/assent-bpm/assent/flow"
)

// ReadAlone is for the engine. In WAL mode every open connection holds a shared lock, so an idle server is noticed too.
func (s Source) ReadAlone(ctx context.Context, read func(flow.Executor) error) (err error) {
	address, err := addressOf(s.path)
	if err != nil {
		return err
	}
	db, err := sql.Open("sqlite", address)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // it only returns to the pool
	_, err = conn.ExecContext(ctx, "pragma busy_timeout = 0; pragma locking_mode = exclusive; begin exclusive; commit")
	if code(err)&0xff == codes.SQLITE_BUSY {
		return fmt.Errorf("%s is in use, and what is written to it from now on would be left behind: stop its servers first", s.path)
	} else if err != nil {
		return fmt.Errorf("opening %s: %w", s.path, err)
	}
	return read(conn)
}
