package upgradetest

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

// stage acts on one instance.
type stage struct {
	*assent.Engine
	t     *testing.T
	ctx   context.Context
	clock *Clock
	id    flow.InstanceID
}

func (s stage) do(_ any, err error) { s.t.Helper(); Check(s.t, err) }

func (s stage) want(what string, got, want any) {
	s.t.Helper()
	if got != want {
		s.t.Fatalf("%s: got %.80v, want %.80v", what, got, want)
	}
}

func (s stage) open() []flow.Task {
	tasks := Must(s.Tasks.List(s.ctx, flow.TaskQuery{Instance: s.id}))(s.t).Items
	return slices.DeleteFunc(tasks, func(task flow.Task) bool { return task.State != flow.TaskOpen })
}

func (s stage) todo() string {
	var entries []string
	for _, task := range s.open() {
		entries = append(entries, task.Node+":"+task.Assignee)
	}
	slices.Sort(entries)
	return strings.Join(entries, " ")
}

func (s stage) task(holder string) flow.TaskID {
	s.t.Helper()
	for _, task := range s.open() {
		if task.Assignee == holder {
			return task.ID
		}
	}
	s.t.Fatalf("%s has no task among %q", holder, s.todo())
	return ""
}

func (s stage) approve(holders ...string) {
	s.t.Helper()
	for _, holder := range holders {
		s.do(s.Tasks.Approve(s.ctx, s.task(holder), flow.Decision{By: holder}))
	}
}

func (s stage) finish() {
	s.t.Helper()
	for tasks := s.open(); len(tasks) > 0; tasks = s.open() {
		if task := tasks[0]; task.Seat != nil {
			s.approve(task.Assignee)
		} else {
			s.do(s.Tasks.Complete(s.ctx, task.ID, flow.Completion{By: task.Assignee}))
		}
	}
}
