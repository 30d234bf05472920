package postgres_test

import (
	"context"
	"database/sql"
	"errors"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent/db/postgres"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// jammed is a database in which commands wait until a lane is freed, and then go as one group.
type jammed struct {
	*testing.T
	db      dialect.Database
	pool    *sql.DB
	waiting func() int
	free    func()
}

func jam(t *testing.T) jammed {
	t.Helper()
	if !strings.HasPrefix(enginetest.URL(), "postgres") {
		t.Skip("ASSENT_TEST_DB does not name PostgreSQL")
	}
	db := enginetest.Must(postgres.URL(enginetest.Address(t)).Open(t.Context()))(t)
	t.Cleanup(func() { enginetest.Check(t, db.Close()) })
	j := jammed{T: t, db: db, pool: postgres.Pool(db)}
	enginetest.Must(j.pool.Exec("create table item (id integer primary key, tx bigint default txid_current())"))(t)
	j.waiting, j.free = postgres.Jam(db)
	return j
}

func insert(id int64) dialect.Statement {
	return dialect.Statement{SQL: "insert into item (id) values ($1)", Args: []any{id}}
}

func (j jammed) until(what string, holds func() bool) {
	j.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			j.Fatalf("gave up waiting until %s", what)
		}
	}
}

func (j jammed) queue(ctx context.Context, statements ...dialect.Statement) <-chan error {
	j.Helper()
	done, before := make(chan error, 1), j.waiting()
	go func() { done <- j.db.Commit(ctx, statements) }()
	j.until("the command is queued", func() bool { return j.waiting() > before })
	return done
}

func (j jammed) expect(ids string, transactions int) {
	j.Helper()
	var found string
	var count int
	enginetest.Check(j, j.pool.QueryRow("select coalesce(string_agg(id::text, ' ' order by id), ''), count(distinct tx) from item").Scan(&found, &count))
	if found != ids || count != transactions {
		j.Errorf("the table has %q from %d transactions, and should have %q from %d", found, count, ids, transactions)
	}
}

func TestWaitingCommandsShareATransaction(t *testing.T) {
	j := jam(t)
	first, second := j.queue(t.Context(), insert(1)), j.queue(t.Context(), insert(2))
	j.free()
	enginetest.Check(t, errors.Join(<-first, <-second))
	j.expect("1 2", 1)
}

func TestAMemberFailsAlone(t *testing.T) {
	for name, bad := range map[string]dialect.Statement{
		"a stale guard":               {SQL: "delete from item where id = 0", Guard: true},
		"a taken key":                 insert(2),
		"a value that cannot be sent": insert(math.MaxInt64),
	} {
		t.Run(name, func(t *testing.T) {
			j := jam(t)
			first, failing, last := j.queue(t.Context(), insert(1)), j.queue(t.Context(), insert(2), bad), j.queue(t.Context(), insert(3))
			j.free()
			if <-failing == nil {
				t.Error("the bad command was committed")
			}
			enginetest.Check(t, errors.Join(<-first, <-last))
			j.expect("1 3", 2)
		})
	}
}

func TestALockHoldsUpOnlyTheMemberThatNeedsIt(t *testing.T) {
	j := jam(t)
	holder := enginetest.Must(j.pool.BeginTx(t.Context(), nil))(t)
	enginetest.Must(holder.Exec(insert(1).SQL, 1))(t)
	blocked, other := j.queue(t.Context(), insert(1)), j.queue(t.Context(), insert(2))
	j.free()
	enginetest.Check(t, <-other)
	enginetest.Check(t, holder.Rollback())
	enginetest.Check(t, <-blocked)
	j.expect("1 2", 2)
}

func TestAMemberThatGaveUpIsNotCommittedLater(t *testing.T) {
	j := jam(t)
	j.pool.SetMaxOpenConns(1)
	only := enginetest.Must(j.pool.Conn(t.Context()))(t)
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	leaving, staying := j.queue(ctx, insert(1)), j.queue(t.Context(), insert(2))
	j.free()
	j.until("the group waits for a connection", func() bool { return j.pool.Stats().WaitCount > 0 })
	giveUp()
	if err := <-leaving; !errors.Is(err, context.Canceled) {
		t.Errorf("it gave up, and got %v", err)
	}
	enginetest.Check(t, only.Close())
	enginetest.Check(t, <-staying)
	j.expect("2", 1)
}

func TestAGroupEndsWithItsLastMember(t *testing.T) {
	j := jam(t)
	ctx, giveUp := context.WithCancel(t.Context())
	defer giveUp()
	done := j.queue(ctx, dialect.Statement{SQL: "select pg_sleep(60)"})
	j.free()
	j.until("the group is sent", func() bool { return j.pool.Stats().InUse == 1 })
	giveUp()
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("it gave up, and got %v", err)
	}
	j.until("the connection is given up", func() bool { return j.pool.Stats().InUse == 0 })
}

func TestALargeCommandJoinsNoGroup(t *testing.T) {
	j := jam(t)
	ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
	defer cancel()
	enginetest.Check(t, j.db.Commit(ctx, []dialect.Statement{{SQL: "insert into item (id) values (length($1::bytea))", Args: []any{make([]byte, 1<<20)}}}))
	j.expect("1048576", 1)
}
