package assent

import (
	"cmp"
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

// Tasks lists and works people's tasks. Where by is empty, the trusted host acts.
type Tasks struct{ v *view }

// Get reads a task, open or closed.
func (s Tasks) Get(ctx context.Context, id flow.TaskID) (flow.Task, error) {
	c := s.v.open().caller
	sight, err := c.Sight(ctx, taskTarget(id))
	if err != nil {
		return flow.Task{}, err
	}
	task, err := c.Session().Task(ctx, id)
	task.Title = sight.Title(task.Instance, task.Title)
	return task, err
}

// List lists tasks. An ordinary viewer gets those of one instance, or else those that they have to do or have done.
func (s Tasks) List(ctx context.Context, query flow.TaskQuery) (flow.Page[flow.Task], error) {
	return s.v.open().caller.Tasks(ctx, query)
}

// Inbox is the first page of someone's to-do list. [Tasks.List] gives the rest.
func (s Tasks) Inbox(ctx context.Context, user string) (flow.Page[flow.Task], error) {
	user = cmp.Or(user, s.v.caller.Viewer)
	if err := process.RequireName("user", user); err != nil {
		return flow.Page[flow.Task]{}, err
	}
	return s.List(ctx, flow.TaskQuery{User: user})
}

// Done is the first page of the tasks that someone has completed.
func (s Tasks) Done(ctx context.Context, user string) (flow.Page[flow.Task], error) {
	user = cmp.Or(user, s.v.caller.Viewer)
	if err := process.RequireName("user", user); err != nil {
		return flow.Page[flow.Task]{}, err
	}
	return s.List(ctx, flow.TaskQuery{Set: flow.ClosedTasks, DoneBy: user})
}

// Complete finishes a task, and runs its instance until every token waits. A candidate need not claim it first.
// On an approval step it is [Tasks.Approve], and an approve step refuses variables: to decide against, use [Tasks.Reject].
func (s Tasks) Complete(ctx context.Context, id flow.TaskID, completion flow.Completion) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "complete", completion, (*process.Instance).Complete)
}

// Claim makes a candidate the assignee. Claiming again is harmless for the holder, and refused for anyone else.
func (s Tasks) Claim(ctx context.Context, id flow.TaskID, by string) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "claim", by, (*process.Instance).Claim)
}

// Unclaim gives a task back to its candidates.
func (s Tasks) Unclaim(ctx context.Context, id flow.TaskID, by string) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "unclaim", by, (*process.Instance).Unclaim)
}

// Edit changes the assignee, owner, candidates, priority or due date of a task.
func (s Tasks) Edit(ctx context.Context, id flow.TaskID, change flow.TaskChange) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "editTask", change, (*process.Instance).EditTask)
}

// Variables returns all the variables that an open task can see.
func (s Tasks) Variables(ctx context.Context, id flow.TaskID) (flow.Variables, error) {
	return s.variables(ctx, id, false)
}

// LocalVariables returns the variables that belong to an open task alone.
func (s Tasks) LocalVariables(ctx context.Context, id flow.TaskID) (flow.Variables, error) {
	return s.variables(ctx, id, true)
}

func (s Tasks) variables(ctx context.Context, id flow.TaskID, local bool) (flow.Variables, error) {
	return look(ctx, s.v.open(), taskTarget(id), func(in *process.Instance, ref ids.Ref) (flow.Variables, error) { return in.TaskVariables(ref, local) })
}

// SetLocalVariables changes the variables that belong to a task alone.
func (s Tasks) SetLocalVariables(ctx context.Context, id flow.TaskID, change flow.Change) (flow.Result, error) {
	return act(ctx, s.v.open(), taskTarget(id), "setTaskVariables", change, (*process.Instance).SetTaskVariables)
}

// Comment adds a remark to a task, open or closed.
func (s Tasks) Comment(ctx context.Context, id flow.TaskID, action flow.Action) (flow.Comment, error) {
	return note(ctx, s.v.open(), taskTarget(id), "comment", action, (*process.Instance).Comment)
}

// Attach adds a file to a task, open or closed.
func (s Tasks) Attach(ctx context.Context, id flow.TaskID, file flow.Upload) (flow.Attachment, error) {
	return s.v.open().caller.Attach(ctx, taskTarget(id), file)
}

// Counts gives the lengths of a user's lists.
func (s Tasks) Counts(ctx context.Context, user string) (counts flow.Counts, err error) {
	v, user, err := s.v.own(ctx, "user", user)
	if err = cmp.Or(err, process.RequireName("user", user)); err != nil {
		return counts, err
	}
	c, counting := v.caller, flow.Paging{Limit: 1, Count: true}
	var failures [5]error
	counts.Todo, failures[0] = total(c.Tasks(ctx, flow.TaskQuery{User: user, Paging: counting}))
	counts.Overdue, failures[1] = total(c.Tasks(ctx, flow.TaskQuery{User: user, DueBefore: c.Now(), Paging: counting}))
	counts.Started, failures[2] = total(c.Instances(ctx, flow.InstanceQuery{Starter: user, Outermost: true, Live: true, Paging: counting}))
	counts.Drafts, failures[3] = total(c.Instances(ctx, flow.InstanceQuery{Starter: user, Status: flow.Draft, Paging: counting}))
	counts.Unread, failures[4] = total(c.Copies(ctx, flow.CopyQuery{User: user, Unread: true, Paging: counting}))
	counts.Started = max(counts.Started-counts.Drafts, 0)
	return counts, cmp.Or(failures[:]...)
}

func total[T any](page flow.Page[T], err error) (int, error) {
	if err != nil {
		return 0, err
	}
	return *page.Total, nil
}
