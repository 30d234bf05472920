package engine

import (
	"context"
	"errors"

	"github.com/assent-bpm/assent/flow"
)

type txKey struct{}

// HostTx returns the host's transaction, from the context that its directory or function was called with, or nil.
func HostTx(ctx context.Context) flow.Executor {
	tx, _ := ctx.Value(txKey{}).(flow.Executor)
	return tx
}

// lend gives a host's transaction, which may be nil, back to the host's own code. On another connection, that would
// miss what the transaction wrote, and would wait for ever once such transactions hold the whole pool.
func lend(ctx context.Context, tx flow.Executor) context.Context {
	if tx == nil {
		return ctx
	}
	return context.WithValue(ctx, txKey{}, tx)
}

// inTx is a host's directory, asked from within the host's transaction.
type inTx struct {
	host flow.Directory
	tx   flow.Executor
}

type searchableInTx struct {
	inTx
	search flow.SearchableDirectory
}

func directoryIn(tx flow.Executor, host flow.Directory) flow.Directory {
	if search, ok := host.(flow.SearchableDirectory); ok {
		return searchableInTx{inTx{host, tx}, search}
	}
	return inTx{host, tx}
}

func (d inTx) Users(ctx context.Context, tenant string, ids []string) ([]flow.User, error) {
	return d.host.Users(lend(ctx, d.tx), tenant, ids)
}

func (d inTx) Departments(ctx context.Context, tenant string, ids []string) ([]flow.Department, error) {
	return d.host.Departments(lend(ctx, d.tx), tenant, ids)
}

func (d inTx) Members(ctx context.Context, tenant string, kind flow.MembershipKind, id string) ([]flow.User, error) {
	return d.host.Members(lend(ctx, d.tx), tenant, kind, id)
}

func (d searchableInTx) SearchUsers(ctx context.Context, tenant string, query flow.UserQuery) (flow.Page[flow.User], error) {
	return d.search.SearchUsers(lend(ctx, d.tx), tenant, query)
}

func (d searchableInTx) SearchDepartments(ctx context.Context, tenant string, query flow.DepartmentQuery) (flow.Page[flow.Department], error) {
	return d.search.SearchDepartments(lend(ctx, d.tx), tenant, query)
}

// untold is an error that the host's code can find in a refusal, and whose words stay out of the message.
type untold struct{ error }

func (untold) Error() string   { return "the server's log says why" }
func (e untold) Unwrap() error { return e.error }

// functionFailed keeps the error of a host's function from someone who has signed in, since it may
// name servers or quote rows. A refusal and a BPMN error are written to be read.
func (u *Unit) functionFailed(name string, err error) error {
	_, refusal := errors.AsType[*flow.Error](err)
	_, thrown := errors.AsType[*flow.BPMNError](err)
	if refusal || thrown || u.caller.Viewer == "" {
		return err
	}
	u.Logger.ErrorContext(u.ctx, "a function failed", "function", name, "error", err)
	return untold{err}
}
