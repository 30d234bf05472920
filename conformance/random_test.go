package conformance_test

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

var (
	firstSeed = flag.Uint64("seed", 1, "the seed of the first random model")
	seeds     = flag.Uint64("models", usualModels, "how many random models to run")
)

const usualModels, commandsInAWalk = 60, 40

// walk is one random run of one random model.
type walk struct {
	*rig
	*rand.Rand
	now snapshot

	publish func(file []byte) // if set, in place of a plain deployment
	between func()            // if set, after each command
}

// command does something to the instance, which may refuse it. A new kind of command is one more entry.
type command struct {
	name string
	give func(*walk) error
}

// errNothing is a command's answer when the instance has nothing to aim it at.
var errNothing = errors.New("there is nothing to act on")

var commands = []choice[command]{
	{40, command{"complete", onTask(func(w *walk, task flow.Task) error {
		return drop(w.Tasks.Complete(w.ctx, task.ID, flow.Completion{By: oneOf(w.Rand, "", "", "", task.Assignee, "bob"), Variables: w.variables()}))
	})}},
	{2, command{"claim", onTask(func(w *walk, task flow.Task) error { return drop(w.Tasks.Claim(w.ctx, task.ID, w.person())) })}},
	{2, command{"unclaim", onTask(func(w *walk, task flow.Task) error { return drop(w.Tasks.Unclaim(w.ctx, task.ID, w.person())) })}},
	{2, command{"edit", onTask(func(w *walk, task flow.Task) error {
		return drop(w.Tasks.Edit(w.ctx, task.ID, flow.TaskChange{Assignee: new(w.person()), CandidateGroups: &[]string{"hr"}}))
	})}},
	{2, command{"set a task's variables", onTask(func(w *walk, task flow.Task) error {
		return drop(w.Tasks.SetLocalVariables(w.ctx, task.ID, flow.Change{Variables: w.variables()}))
	})}},
	{4, command{"set variables", onToken(func(flow.Execution) bool { return true }, func(w *walk, x flow.Execution) error {
		return drop(w.Instances.SetLocalVariables(w.ctx, x.ID, flow.Change{Variables: w.variables(), Remove: oneOf(w.Rand, nil, nil, []string{"a"})}))
	})}},
	{10, command{"trigger", onToken(isReceiving, func(w *walk, x flow.Execution) error {
		return drop(w.Instances.Trigger(w.ctx, w.id, flow.Trigger{Node: x.Node, Variables: w.variables()}))
	})}},
	{10, command{"message or signal", onToken(func(x flow.Execution) bool { return len(x.Subscriptions) > 0 }, (*walk).send)}},
	{15, command{"work", (*walk).work}},
	{8, command{"retry", onAny(func(w *walk) []flow.Job {
		return filter(w.now.Jobs, func(job flow.Job) bool { return job.Error != "" })
	}, func(w *walk, job flow.Job) error {
		return drop(w.Jobs.Retry(w.ctx, job.ID, flow.Change{Variables: flow.Variables{"a": w.IntN(2) == 0, "b": false}}))
	})}},
	{20, command{"run jobs", onAny(func(w *walk) []flow.Job { return w.now.Jobs }, func(w *walk, _ flow.Job) error {
		w.clock.Advance(oneOf(w.Rand, 0, 0, time.Minute, time.Hour))
		w.do(nil, nil)
		return nil
	})}},
	{1, command{"suspend", func(w *walk) error { return drop(w.Instances.Suspend(w.ctx, w.id, flow.Action{})) }}},
	{20, command{"resume", onAny(func(w *walk) []flow.Instance {
		return filter(w.now.Instances, func(i flow.Instance) bool { return i.Status == flow.Suspended })
	}, func(w *walk, instance flow.Instance) error {
		return drop(w.Instances.Resume(w.ctx, instance.ID, flow.Action{}))
	})}},
}

// TestRandomCommandsKeepTheInvariants gives each command in a transaction of its own, so the state is saved and loaded between any two.
func TestRandomCommandsKeepTheInvariants(t *testing.T) {
	t.Parallel()
	base := newRig(t, assent.WithLogger(slog.New(slog.DiscardHandler)), assent.WithHistory(flow.HistoryFull))
	accepted, refused := map[string]int{}, map[string]int{}
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		passed := t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			w := &walk{rig: base.in(t), Rand: rand.New(rand.NewPCG(seed, 0))}
			w.run(accepted, refused)
		})
		if !passed {
			t.Fatalf("to run it alone: go test ./conformance -run Random -seed %d -models 1", seed)
		}
	}
	t.Logf("accepted: %v\nrefused: %v", accepted, refused)
	for _, c := range commands {
		if accepted[c.value.name] == 0 && *seeds >= usualModels {
			t.Errorf("the command %q was never accepted, so it has not been tested", c.value.name)
		}
	}
}

func (w *walk) run(accepted, refused map[string]int) {
	model, story := randomModel(w.Rand), ""
	defer func() {
		if w.t.Failed() {
			w.t.Logf("after%s\non the model\n%s", story, definitions(model...))
		}
	}()
	if w.publish != nil {
		w.publish(definitions(model...))
	} else {
		w.deploy(model...)
	}
	start := command{"start", func(w *walk) error {
		result, err := w.Instances.Start(w.ctx, flow.Start{Process: "p", Variables: flow.Variables{"a": w.IntN(2) == 0, "b": false, "items": []int{1, 2, 3}}})
		w.id = result.ID
		return err
	}}
	terminate := command{"terminate", func(w *walk) error { return drop(w.Instances.Terminate(w.ctx, w.id, flow.Action{})) }}
	for given := 0; given < commandsInAWalk; {
		next := draw(w.Rand, commands)
		if w.id == "" {
			next = start
		} else if given == commandsInAWalk-1 && w.IntN(2) == 0 {
			next = terminate
		}
		before, err := w.now, next.give(w)
		if errors.Is(err, errNothing) {
			continue
		}
		given, story = given+1, story+fmt.Sprintf("\n  %s: %v", next.name, err)
		w.now = w.snapshot()
		if _, isRefusal := errors.AsType[*flow.Error](err); isRefusal {
			refused[next.name]++
			equal(w.t, "the instance after a refusal", w.now, before)
		} else {
			accepted[next.name]++
			enginetest.Check(w.t, err)
		}
		if w.between != nil {
			w.between()
		}
		w.now.check(w.t)
		w.verify()
		if w.id == "" || w.now.ended() {
			break
		}
	}
	if w.id != "" {
		enginetest.Check(w.t, w.Instances.Delete(w.ctx, w.id, ""))
		w.verify()
	}
}

func drop[T any](_ T, err error) error { return err }

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func onAny[T any](targets func(*walk) []T, give func(*walk, T) error) func(*walk) error {
	return func(w *walk) error {
		if found := targets(w); len(found) > 0 {
			return give(w, oneOf(w.Rand, found...))
		}
		return errNothing
	}
}

// onTask now and then aims at a task that is closed.
func onTask(give func(*walk, flow.Task) error) func(*walk) error {
	return onAny(func(w *walk) []flow.Task {
		if w.IntN(30) == 0 {
			return w.now.Tasks
		}
		return w.now.openTasks()
	}, give)
}

func onToken(matches func(flow.Execution) bool, give func(*walk, flow.Execution) error) func(*walk) error {
	return onAny(func(w *walk) []flow.Execution { return filter(w.now.Tokens, matches) }, give)
}

func (w *walk) person() string { return oneOf(w.Rand, "ann", "bob", "") }

// variables are mostly sound, and sometimes of the wrong type or too large to stay in the state's head.
func (w *walk) variables() flow.Variables {
	large := strings.Repeat("x", 1000+w.IntN(2))
	return draw(w.Rand, []choice[flow.Variables]{
		{8, nil}, {3, flow.Variables{"a": true}}, {4, flow.Variables{"a": false}}, {3, flow.Variables{"b": true}}, {3, flow.Variables{"b": false}},
		{1, flow.Variables{"a": 7, "b": false}}, {1, flow.Variables{"items": []string{large, large, large}}},
	})
}

func (w *walk) send(x flow.Execution) error {
	switch s := oneOf(w.Rand, x.Subscriptions...); s.Kind {
	case "message":
		return drop(w.Instances.Message(w.ctx, flow.Message{Name: s.Name, Variables: w.variables()}))
	case "signal":
		return w.Instances.Signal(w.ctx, flow.Signal{Name: s.Name, Instance: oneOf(w.Rand, "", w.id), Variables: w.variables()})
	}
	return drop(w.Instances.SetVariables(w.ctx, x.Instance, flow.Change{Variables: flow.Variables{"a": true}}))
}

// work takes a job, or answers for one that was taken some commands ago.
func (w *walk) work() error {
	held := filter(w.now.Jobs, func(job flow.Job) bool { return job.Worker == "worker" })
	if len(held) == 0 {
		acquired, err := w.Jobs.Acquire(w.ctx, flow.Acquisition{Topic: "work", Worker: "worker", Limit: 5})
		if err == nil && len(acquired) == 0 {
			return errNothing
		}
		return err
	}
	job := oneOf(w.Rand, held...)
	if w.IntN(5) == 0 {
		return w.Jobs.Fail(w.ctx, job.ID, flow.WorkFailure{Worker: job.Worker, Message: "it broke", Retries: oneOf(w.Rand, nil, new(0))})
	}
	return w.Jobs.Complete(w.ctx, job.ID, flow.WorkResult{Worker: job.Worker, Variables: w.variables(), ErrorCode: oneOf(w.Rand, nil, nil, nil, nil, new("oops"))})
}
