package postgres

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/assent-bpm/assent/internal/store/dialect"
)

const (
	migrationLock = "hashtext(concat('assent migration ', current_schema()))"
	lockPause     = 20 * time.Millisecond
)

// Migrate holds a lock of the session, which lasts through stages that have no transaction.
func (db database) Migrate(ctx context.Context, stages ...dialect.Stage) (err error) {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // it only returns to the pool
	if err := lockMigration(ctx, conn); err != nil {
		return err
	}
	defer func() {
		_, unlocked := conn.ExecContext(context.WithoutCancel(ctx), "select pg_advisory_unlock("+migrationLock+")")
		err = cmp.Or(err, unlocked)
	}()
	for _, stage := range stages {
		if stage.Live {
			err = stage.Run(conn)
		} else {
			err = dialect.Transact(ctx, conn, stage.Run)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// lockMigration asks again and again. A statement that waited for the lock would deadlock
// with the holder's concurrent build of an index, which waits for every statement that began before it.
func lockMigration(ctx context.Context, conn *sql.Conn) error {
	for {
		var held bool
		if err := conn.QueryRowContext(ctx, "select pg_try_advisory_lock("+migrationLock+")").Scan(&held); err != nil || held {
			return err
		}
		time.Sleep(lockPause)
	}
}
