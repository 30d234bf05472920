package approvals_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // Must and Check are on most lines
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random process")
	seeds     = flag.Uint64("models", 60, "how many random processes to run")
)

var everything = flow.Paging{Limit: flow.MaxPageSize}

// walk is one random run of one random process.
type walk struct {
	*assent.Engine
	*designer
	t      *testing.T
	ctx    context.Context
	clock  *Clock
	root   *block
	id     flow.InstanceID
	now    snapshot
	jumped bool
	story  string

	between func() // if set, after each action
}

// snapshot is all that a refused action must leave alone.
type snapshot struct {
	flow.Instance
	Tasks []flow.Task
	Jobs  []flow.Job
}

func (w *walk) look() {
	w.now = snapshot{
		Must(w.Instances.Get(w.ctx, w.id))(w.t),
		Must(w.Tasks.List(w.ctx, flow.TaskQuery{Instance: w.id, Set: flow.AllTasks, Paging: everything}))(w.t).Items,
		Must(w.Jobs.List(w.ctx, flow.JobQuery{Instance: w.id, Paging: everything}))(w.t).Items,
	}
}

func (w *walk) tasks(states ...flow.TaskState) []flow.Task {
	return slices.DeleteFunc(slices.Clone(w.now.Tasks), func(t flow.Task) bool { return !slices.Contains(states, t.State) })
}

var errNothing = errors.New("there is nothing to act on")

func drop(_ flow.Result, err error) error { return err }

// action is something to try. It is given a task in one of its states, if it names any, and who should act on that.
type action struct {
	name   flow.ActionName
	weight int
	states []flow.TaskState
	try    func(w *walk, task flow.Task, by string) error
}

var open, undecided = []flow.TaskState{flow.TaskOpen}, []flow.TaskState{flow.TaskOpen, flow.TaskWaiting}

func onInstance(name flow.ActionName, weight int, by string, do func(assent.Instances, context.Context, flow.InstanceID, flow.Action) (flow.Result, error)) action {
	return action{name, weight, nil, func(w *walk, _ flow.Task, _ string) error {
		offered := slices.Contains(Must(w.Instances.Request(w.ctx, w.id, by))(w.t).Actions, name)
		err := drop(do(w.Instances, w.ctx, w.id, flow.Action{By: by, Comment: "why"}))
		if offered != (err == nil) && name != flow.ActUrge {
			w.t.Fatalf("%s: offered is %v, and the answer was %v", name, offered, err)
		}
		return err
	}}
}

var actions = []action{
	{flow.ActApprove, 150, open, func(w *walk, task flow.Task, by string) error {
		edits := oneOf(w.Rand, nil, nil, nil, nil, nil, nil, flow.Variables{"amount": w.amount()}, flow.Variables{"note": w.person()})
		return drop(w.Tasks.Approve(w.ctx, task.ID, flow.Decision{By: by, Variables: edits}))
	}},
	{"override", 5, open, func(w *walk, task flow.Task, _ string) error {
		return drop(w.Tasks.Approve(w.ctx, task.ID, flow.Decision{By: "mia", For: task.Assignee, Comment: "away"}))
	}},
	{flow.ActReject, 5, open, func(w *walk, task flow.Task, by string) error {
		return drop(w.Tasks.Reject(w.ctx, task.ID, flow.Decision{By: by}))
	}},
	{flow.ActReturn, 25, open, func(w *walk, task flow.Task, by string) error {
		options := Must(w.Tasks.Options(w.ctx, task.ID, ""))(w.t)
		to := oneOf(w.Rand, append(options.ReturnTargets, flow.Step{})...).Node
		return drop(w.Tasks.Return(w.ctx, task.ID, flow.Return{By: by, To: to, Direct: w.IntN(2) == 0}))
	}},
	{flow.ActTakeBack, 40, []flow.TaskState{flow.TaskApproved}, func(w *walk, task flow.Task, by string) error {
		return drop(w.Tasks.TakeBack(w.ctx, task.ID, flow.Action{By: by}))
	}},
	{flow.ActTransfer, 10, undecided, func(w *walk, task flow.Task, by string) error {
		return drop(w.Tasks.Transfer(w.ctx, task.ID, flow.Referral{By: oneOf(w.Rand, by, "mia"), To: w.person()}))
	}},
	{flow.ActDelegate, 10, undecided, func(w *walk, task flow.Task, by string) error {
		return drop(w.Tasks.Delegate(w.ctx, task.ID, flow.Referral{By: by, To: w.person()}))
	}},
	{flow.ActAddSigner, 25, undecided, func(w *walk, task flow.Task, by string) error {
		position := oneOf(w.Rand, flow.Before, flow.After, flow.Alongside)
		return drop(w.Tasks.AddSigners(w.ctx, task.ID, flow.Signers{Decision: flow.Decision{By: by}, Users: []string{w.person(), w.person()}[w.IntN(2):], Position: position}))
	}},
	{flow.ActRemoveSigner, 10, undecided, func(w *walk, task flow.Task, _ string) error {
		return drop(w.Tasks.RemoveSigner(w.ctx, task.ID, flow.Removal{By: "mia", User: oneOf(w.Rand, task.Assignee, w.person())}))
	}},
	{flow.ActClaim, 4, open, func(w *walk, task flow.Task, by string) error { return drop(w.Tasks.Claim(w.ctx, task.ID, by)) }},
	{"handOver", 3, open, func(w *walk, _ flow.Task, _ string) error {
		_, err := w.Tasks.HandOver(w.ctx, w.person(), flow.Referral{By: "mia", To: w.person()})
		return err
	}},
	{flow.ActResubmit, 100, open, func(w *walk, task flow.Task, by string) error {
		if task.Node != "applicant" {
			return errNothing
		}
		changes := oneOf(w.Rand, nil, flow.Variables{"note": w.person()}, flow.Variables{"amount": w.amount()}, flow.Variables{"size": w.amount()})
		return drop(w.Instances.Resubmit(w.ctx, w.id, flow.Submission{By: by, Variables: changes}))
	}},
	{flow.ActJump, 2, nil, func(w *walk, _ flow.Task, _ string) error {
		err := drop(w.Instances.Jump(w.ctx, w.id, flow.Jump{By: "mia", To: oneOf(w.Rand, w.root.route(nil)...).id, Comment: "why"}))
		w.jumped = w.jumped || err == nil
		return err
	}},
	{flow.ActCopy, 2, nil, func(w *walk, _ flow.Task, _ string) error {
		return drop(w.Instances.Copy(w.ctx, w.id, flow.Sharing{By: "ann", Users: []string{w.person()}}))
	}},
	{"wait", 15, nil, func(w *walk, _ flow.Task, _ string) error {
		w.clock.Advance(time.Hour)
		return w.Jobs.Drain(w.ctx)
	}},
	onInstance(flow.ActWithdraw, 3, "ann", assent.Instances.Withdraw),
	onInstance(flow.ActUrge, 1, "ann", assent.Instances.Urge),
	onInstance(flow.ActSuspend, 2, "mia", assent.Instances.Suspend),
	onInstance(flow.ActResume, 2, "mia", assent.Instances.Resume),
	onInstance(flow.ActTerminate, 3, "mia", assent.Instances.Terminate),
	onInstance(flow.ActReopen, 1, "mia", assent.Instances.Reopen),
	onInstance(flow.ActCancel, 1, "ann", assent.Instances.Cancel),
	onInstance(flow.ActAbandon, 1, "mia", assent.Instances.Abandon),
}

func (w *walk) person() string { return oneOf(w.Rand, staff...) }
func (w *walk) amount() int    { return oneOf(w.Rand, 5, 50, 500, 5000) }

func named(name flow.ActionName) action {
	return actions[slices.IndexFunc(actions, func(a action) bool { return a.name == name })]
}

// next draws an action. One that would leave the instance held or terminated is soon undone.
func (w *walk) next() action {
	switch {
	case w.now.Outcome == flow.Terminated && w.IntN(2) == 0:
		return named(flow.ActReopen)
	case w.now.Status == flow.Suspended && w.IntN(2) == 0:
		return named(flow.ActResume)
	}
	for {
		if a := oneOf(w.Rand, actions...); w.IntN(150) < a.weight {
			return a
		}
	}
}

func TestRandomActionsKeepTheInvariants(t *testing.T) {
	t.Parallel()
	clock := NewClock(t, "2026-01-05T09:00:00Z")
	work := func(context.Context, flow.Work) (flow.Variables, error) { return flow.Variables{}, nil }
	engine := Open(t, assent.WithClock(clock.Now), assent.WithoutBackground(), assent.WithHandler("work", work))
	seen := map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		passed := t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			root, d, file := design(rand.New(rand.NewPCG(seed, 0)))
			w := &walk{Engine: engine.Tenant(fmt.Sprint(seed)), designer: d, t: t, ctx: t.Context(), clock: clock, root: root}
			defer func() {
				if t.Failed() {
					t.Logf("after%s\non the model\n%s", w.story, file)
				}
			}()
			w.run(file, seen)
		})
		if !passed {
			t.Fatalf("to run it alone: go test ./conformance/approvals -run Random -seed %d -models 1", seed)
		}
	}
	t.Logf("accepted: %v", seen)
	for _, a := range append(actions, action{name: "ended approved"}, action{name: "preview followed"}) {
		if seen[string(a.name)] == 0 && *seeds >= 60 {
			t.Errorf("%s never happened, so it has not been tested", a.name)
		}
	}
	Must(engine.Verify(t.Context(), false, func(fault flow.Fault) { t.Errorf("%+v", fault) }))(t)
}

func (w *walk) run(file []byte, seen map[string]int) {
	users := []flow.User{{ID: "ann"}}
	for i := range 18 {
		users = append(users, flow.User{ID: fmt.Sprint("member", i), Roles: []string{"crowd"}})
	}
	for _, id := range staff {
		users = append(users, flow.User{ID: id, Departments: []string{"hq"}})
	}
	Check(w.t, w.Directory.PutDepartments(w.ctx, flow.Department{ID: "hq", Leader: "hal"}))
	Check(w.t, w.Directory.PutUsers(w.ctx, users...))
	Must(w.Definitions.Deploy(w.ctx, assent.Bytes("p.bpmn", file)))(w.t)
	w.id = Must(w.Instances.Start(w.ctx, flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"amount": w.amount(), "size": w.amount(), "note": ""}}))(w.t).ID
	w.look()
	for left := w.IntN(60); left > 0 && (w.now.Status != flow.Ended || w.now.Outcome == flow.Terminated); {
		if a := w.next(); w.try(a, seen) {
			left--
		}
	}
	if w.now.Outcome == flow.Terminated {
		w.try(named(flow.ActReopen), seen)
	}
	if w.now.Status == flow.Suspended {
		w.try(named(flow.ActResume), seen)
	}
	if w.now.Status != flow.Ended {
		w.followPreview()
		seen["preview followed"]++
	}
	if w.now.Outcome == flow.Approved && !w.jumped {
		w.checkEveryStepPassed()
		seen["ended approved"]++
	}
}

func (w *walk) try(a action, seen map[string]int) bool {
	var task flow.Task
	by, offered := "", false
	if a.states != nil {
		candidates := w.tasks(a.states...)
		if len(candidates) == 0 {
			return false
		}
		if task = oneOf(w.Rand, candidates...); a.name == flow.ActTakeBack && w.IntN(2) == 0 {
			task = slices.MaxFunc(candidates, func(a, b flow.Task) int { return int(a.Sequence - b.Sequence) })
		}
		if by = holder(task); w.IntN(15) == 0 {
			by = w.person()
		}
		offered = w.offered(task, by, a.name)
	}
	before, err := w.now, a.try(w, task, by)
	if errors.Is(err, errNothing) {
		return false
	}
	w.story += fmt.Sprintf("\n  %s %s %s by %s: %v", a.name, task.Node, task.ID, by, err)
	w.look()
	if _, refused := errors.AsType[*flow.Error](err); !refused {
		Check(w.t, err)
		seen[string(a.name)]++
	} else if !reflect.DeepEqual(before, w.now) {
		w.t.Fatalf("the refusal changed\n%+v\ninto\n%+v", before, w.now)
	}
	if slices.Contains([]flow.ActionName{flow.ActReject, flow.ActTakeBack}, a.name) && offered != (err == nil) ||
		slices.Contains([]flow.ActionName{flow.ActApprove, flow.ActReturn, flow.ActDelegate, flow.ActAddSigner}, a.name) && !offered && err == nil {
		w.t.Fatalf("%s: offered is %v, and the answer was %v", a.name, offered, err)
	}
	if w.between != nil {
		w.between()
	}
	w.checkLive()
	return true
}

func holder(task flow.Task) string {
	if task.Assignee == "" {
		return "bob"
	}
	return task.Assignee
}

func (w *walk) offered(task flow.Task, by string, name flow.ActionName) bool {
	request, err := w.Instances.Request(w.ctx, w.id, by)
	if errors.Is(err, flow.ErrForbidden) {
		return false
	}
	Check(w.t, err)
	return slices.ContainsFunc(request.Tasks, func(o flow.TaskOptions) bool {
		return o.Task == task.ID && (slices.Contains(o.Actions, name) || name == flow.ActApprove && slices.Contains(o.Actions, flow.ActComplete))
	})
}
