package assent

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"fmt"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
)

// In returns a view that works within a host's transaction on the same database, so that both commit or
// roll back together. A refusal leaves the transaction usable. After [flow.ErrRetry], run all of it again.
//
// tx is a [*sql.Tx], or a wrapper of one that has its Commit and Rollback. With anything else, such as
// nil or a [*sql.DB], the view refuses all work as [flow.ErrInvalid].
func (e *Engine) In(tx flow.Executor) *Engine {
	v := *e.view
	v.caller.Tx = tx
	if _, ok := tx.(driver.Tx); !ok || tx == (*sql.Tx)(nil) {
		v.caller.Tx = noTransaction{tx}
	}
	return v.engine()
}

// TxOr is for a host's [flow.Directory] or [flow.Function] that reads the host's database. It returns the
// transaction that was passed to [Engine.In], if the call comes from that view, and otherwise db.
//
//	rows, err := assent.TxOr(ctx, db).QueryContext(ctx, "select id, name from staff where id = any($1)", ids)
//
// Reading from db alone would miss what the transaction has written, and needs a second connection:
// once such transactions hold all of a pool, they wait for each other for ever. Close the rows before returning.
func TxOr(ctx context.Context, db flow.Executor) flow.Executor {
	if tx := engine.HostTx(ctx); tx != nil {
		return tx
	}
	return db
}

// noTransaction takes the place of what would commit a command by itself, or one statement at a time.
type noTransaction struct{ given flow.Executor }

func (n noTransaction) refusal() error {
	given := fmt.Sprintf("a %T", n.given)
	if _, isTx := n.given.(*sql.Tx); isTx || n.given == nil {
		given = "nil"
	}
	refusal := flow.ErrInvalid.Refuse("Engine.In needs an open transaction, and was given %s", given)
	refusal.Cause = engine.ErrNoTransaction
	return refusal
}

func (n noTransaction) ExecContext(context.Context, string, ...any) (sql.Result, error) {
	return nil, n.refusal()
}

func (n noTransaction) QueryContext(context.Context, string, ...any) (*sql.Rows, error) {
	return nil, n.refusal()
}
