package store_test

import (
	"database/sql"
	"fmt"
	"testing"

	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

// Commands that are waiting at the same moment may share a transaction.

func TestARefusedCommandFailsNoNeighbour(t *testing.T) {
	t.Parallel()
	e := open(t, models(leave))
	const keys, repeats = 40, 3
	got := together(t, keys*repeats, func(i int) error {
		request := leaveFor("bob")
		request.BusinessKey, request.Unique = fmt.Sprint(i%keys), true
		return failure(e.Instances.Start(t.Context(), request))
	})
	equal(t, "refusals", got[flow.ErrDuplicate], keys*(repeats-1))
	equal(t, "instances", len(instances(t, e, 100, flow.InstanceQuery{})), keys)
}

func TestCommandsThatWaitForALockHoldUpNoNeighbour(t *testing.T) {
	t.Parallel()
	needsServer(t)
	ctx, h := t.Context(), newHost(t, leave)
	const held, free = 6, 60
	var started []flow.Result
	for range held + free {
		started = append(started, start(t, h.Engine, leaveFor("bob")))
	}
	tx, holder := h.begin(t, sql.LevelDefault)
	for _, instance := range started[:held] {
		Must(holder.Instances.SetVariables(ctx, instance.ID, flow.Change{Variables: flow.Variables{"days": 3}}))(t)
	}
	done := make(chan error)
	for _, instance := range started {
		go func() { done <- failure(h.Tasks.Complete(ctx, instance.Tasks[0].ID, flow.Completion{})) }()
	}
	for range free {
		Check(t, <-done)
	}
	Check(t, tx.Commit())
	for range held {
		Check(t, <-done)
	}
	equal(t, "the next tasks", len(tasks(t, h.Engine, 100, flow.TaskQuery{User: "cy"})), held+free)
}
