package conformance_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// snapshot is all that the public API shows of an instance and those that it called.
type snapshot struct {
	Instances  []flow.Instance
	Tokens     []flow.Execution // the whole tree, parents first
	Tasks      []flow.Task
	Jobs       []flow.Job
	Activities []flow.Activity
	Records    []flow.Record
}

func (r *rig) snapshot() (s snapshot) {
	r.t.Helper()
	if s.Instances = r.instances(flow.InstanceQuery{Within: r.id, WithVariables: true}); r.id == "" {
		return s
	}
	s.Tokens = []flow.Execution{enginetest.Must(r.Instances.Executions(r.ctx, r.id))(r.t)}
	for i := 0; i < len(s.Tokens); i++ {
		s.Tokens = append(s.Tokens, s.Tokens[i].Children...)
	}
	s.Tasks = all(r.t, func(p flow.Paging) (flow.Page[flow.Task], error) {
		return r.Tasks.List(r.ctx, flow.TaskQuery{Instance: r.id, Set: flow.AllTasks, Paging: p})
	})
	s.Jobs = r.jobs()
	s.Activities = all(r.t, func(p flow.Paging) (flow.Page[flow.Activity], error) { return r.History.Activities(r.ctx, r.id, p) })
	s.Records = all(r.t, func(p flow.Paging) (flow.Page[flow.Record], error) { return r.History.Records(r.ctx, r.id, p) })
	return s
}

// verify compares the live tables with the states.
func (r *rig) verify() {
	r.t.Helper()
	found := enginetest.Must(r.whole.Verify(r.ctx, false, func(fault flow.Fault) { r.t.Log(fault.Problem) }))(r.t)
	equal(r.t, "the faults in the tables", found.Faults, 0)
}

func (s snapshot) outermost() flow.Instance {
	return s.Instances[slices.IndexFunc(s.Instances, func(i flow.Instance) bool { return i.Parent == "" })]
}

func (s snapshot) ended() bool { return s.outermost().Status == flow.Ended }

func (s snapshot) openTasks() []flow.Task {
	return filter(s.Tasks, func(task flow.Task) bool { return task.Closed.IsZero() })
}

func isReceiving(x flow.Execution) bool { return x.Kind == "receiveTask" }

// check holds an instance to what must be true after any command.
func (s snapshot) check(t testing.TB) {
	t.Helper()
	if len(s.Instances) == 0 {
		return
	}
	if s.ended() {
		s.checkEnded(t)
		return
	}
	for _, x := range s.Tokens {
		if !s.canMove(x) {
			t.Fatalf("nothing can move the token %s", asJSON(t, x))
		}
	}
	if status := s.outermost().Status; status != flow.Suspended {
		equal(t, "whether it is failed", status == flow.Failed, slices.ContainsFunc(s.Jobs, func(job flow.Job) bool { return job.Incident }))
	}
	for _, job := range s.Jobs {
		if strings.Contains(job.Error, "panicked") || strings.Contains(job.Error, "its state cannot be read") {
			t.Fatalf("job %s broke the engine: %s", job.ID, job.Error)
		}
	}
}

func (s snapshot) checkEnded(t testing.TB) {
	t.Helper()
	left := []int{
		len(s.Tokens) - 1, len(s.Tokens[0].Subscriptions), len(s.openTasks()), len(s.Jobs),
		len(filter(s.Instances, func(i flow.Instance) bool { return i.Status != flow.Ended })),
		len(filter(s.Activities, func(a flow.Activity) bool { return a.Ended.IsZero() })),
	}
	equal(t, "the tokens, subscriptions, tasks, jobs, instances and visits that an ended instance has left", left, make([]int, len(left)))
}

// canMove asks it of a token itself, so that one that is stuck cannot hide behind a sibling or a boundary timer.
// An arrival at a join is moved by the other tokens, and so its scope answers for it.
func (s snapshot) canMove(x flow.Execution) bool {
	hasJob := func(x flow.Execution) bool {
		return slices.ContainsFunc(s.Jobs, func(job flow.Job) bool {
			return job.Instance == x.Instance && (job.Node == x.Node || x.Kind == "eventBasedGateway")
		})
	}
	if len(x.Children) > 0 {
		return slices.ContainsFunc(x.Children, func(child flow.Execution) bool { return child.ArrivedBy == "" || hasJob(child) })
	}
	return x.ArrivedBy != "" || hasJob(x) || isReceiving(x) ||
		slices.ContainsFunc(x.Subscriptions, func(s flow.Subscription) bool { return s.Node == x.Node || x.Kind == "eventBasedGateway" }) ||
		slices.ContainsFunc(s.openTasks(), func(task flow.Task) bool { return task.Instance == x.Instance && task.Node == x.Node })
}
