package postgres

import (
	"context"
	"database/sql"
	"errors"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"

	"github.com/assent-bpm/assent/internal/store/dialect"
)

const (
	// These bound how long a command waits for the others of its group.
	largestGroup   = 32
	mostStatements = 64 // of a member
	mostBytes      = 256 << 10
	// patience is how long one commit can hold up others: it then leaves its lane, and a group gives up waiting for a lock.
	patience = 50 * time.Millisecond
	// A group that fails is wasted work, and failures come in runs, as when several servers share instances.
	apartAfterFailure = 200 * time.Millisecond
)

// impatient begins a group, which holds the locks of several instances and so must never be part of a deadlock.
var impatient = dialect.Statement{SQL: "select set_config('lock_timeout', '" + patience.String() + "', true)"}

// committer lets a few commits run at once, each in a lane. The commands that find every lane taken go as one
// transaction when one comes free. That spares the database most of its syncs and wake-ups just when it is busiest.
type committer struct {
	pool *sql.DB

	mu         sync.Mutex
	free       int // lanes
	waiting    []*command
	apartUntil time.Time
}

type command struct {
	ctx        context.Context
	statements []dialect.Statement
	done       chan error
}

// errAlone tells a command that its group wrote nothing, and that it has to go by itself.
var errAlone = errors.New("commit alone")

func newCommitter(pool *sql.DB) *committer {
	return &committer{pool: pool, free: max(2, runtime.GOMAXPROCS(0))}
}

func (c *committer) Commit(ctx context.Context, statements []dialect.Statement) error {
	large := len(statements) > mostStatements || dialect.Size(statements...) > mostBytes
	c.mu.Lock()
	switch {
	case large || time.Now().Before(c.apartUntil):
		c.mu.Unlock()
	case c.free > 0:
		c.free--
		c.mu.Unlock()
		defer c.leaveLane()()
	default:
		queued := &command{ctx, statements, make(chan error, 1)}
		c.waiting = append(c.waiting, queued)
		c.mu.Unlock()
		if err := queued.await(); !errors.Is(err, errAlone) {
			return err
		}
	}
	conn, err := c.pool.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // it only returns to the pool
	return pipeline(ctx, conn, statements)
}

func (c *command) await() error {
	select {
	case err := <-c.done:
		return err
	case <-c.ctx.Done():
		return c.ctx.Err()
	}
}

// leaveLane passes a lane on when the function that it returns is called, or when patience runs out.
func (c *committer) leaveLane() func() {
	late := time.AfterFunc(patience, c.passLane)
	return func() {
		if late.Stop() {
			c.passLane()
		}
	}
}

func (c *committer) passLane() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(c.waiting) == 0 {
		c.free++
		return
	}
	size := min(len(c.waiting), largestGroup)
	go c.commitGroup(slices.Clone(c.waiting[:size]))
	c.waiting = slices.Delete(c.waiting, 0, size)
}

func (c *committer) commitGroup(group []*command) {
	defer c.leaveLane()()
	ctx, cancel := whileAnyWaits(group)
	defer cancel()
	conn, err := c.pool.Conn(ctx)
	if err == nil {
		// The wait for a connection may have been long. Whoever has been told meanwhile that they failed must not succeed now.
		group = slices.DeleteFunc(slices.Clone(group), func(member *command) bool { return member.ctx.Err() != nil })
		statements := []dialect.Statement{impatient}
		for _, member := range group {
			statements = append(statements, member.statements...)
		}
		err = pipeline(ctx, conn, statements)
		_ = conn.Close() // it only returns to the pool
	}
	if wroteNothing(err) {
		err = errAlone
		c.mu.Lock()
		c.apartUntil = time.Now().Add(apartAfterFailure)
		c.mu.Unlock()
	}
	for _, member := range group {
		member.done <- err
	}
}

// whileAnyWaits ends when the last member has given up, so that a server which has gone silent does not keep a connection.
func whileAnyWaits(group []*command) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	go func() {
		defer cancel()
		for _, member := range group {
			select {
			case <-member.ctx.Done():
			case <-ctx.Done():
			}
		}
	}()
	return ctx, cancel
}

// wroteNothing tells a refusal, by the server or by the driver of a value that it cannot send,
// from a broken connection, after which the commit may or may not have happened.
func wroteNothing(err error) bool {
	_, unsent := errors.AsType[pgx.ErrPreprocessingBatch](err)
	failure, answered := errors.AsType[*pgconn.PgError](err)
	return unsent || answered && failure.SeverityUnlocalized == "ERROR"
}

// pipeline sends the statements in one go, and the server runs them as one transaction.
// No answer is awaited in between, so a guard that matches nothing has to raise an error itself.
func pipeline(ctx context.Context, conn *sql.Conn, statements []dialect.Statement) error {
	var batch pgx.Batch
	for _, s := range statements {
		if s.Guard {
			s.SQL = "with guard as (" + s.SQL + " returning 1) select 1 / count(*) as stale_revision from guard"
		}
		batch.Queue(s.SQL, s.Args...)
	}
	return conn.Raw(func(raw any) error {
		return raw.(*stdlib.Conn).Conn().SendBatch(ctx, &batch).Close()
	})
}
