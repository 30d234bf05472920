package scenario

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/format/document"
)

// action does one thing to the engine. Only a *flow.Error counts as a refusal.
type action func(*story) error

// actions read an action from what follows its name.
var actions = map[string]func(*document.Node) (action, error){
	"start":    with(func(s *story, start flow.Start) error { return drop(s.Instances.Start(s.ctx, start)) }),
	"complete": with(complete),
	"claim":    with(onTask(assent.Tasks.Claim)),
	"unclaim":  with(onTask(assent.Tasks.Unclaim)),
	"advance":  with(advance),
	"message":  with(message),
	"signal": with(func(s *story, a named) error {
		return s.Instances.Signal(s.ctx, flow.Signal{Name: a.Name, Variables: a.Variables})
	}),
	"trigger": with(onInstance(assent.Instances.Trigger)),
	"set":     with(onInstance(assent.Instances.SetVariables)),
	"finish":  with(finish),
	"retry":   with(retry),
	"publish": with(publish),
	"move":    with(move),

	"approve":      with(decide(assent.Tasks.Approve)),
	"reject":       with(decide(assent.Tasks.Reject)),
	"return":       with(giveBack),
	"takeBack":     with(takeBack),
	"transfer":     with(refer(assent.Tasks.Transfer)),
	"delegate":     with(refer(assent.Tasks.Delegate)),
	"addSigner":    with(addSigner),
	"removeSigner": with(removeSigner),
	"handOver":     with(handOver),
	"standIn":      with(standIn),

	"saveDraft": with(onInstance(assent.Instances.SaveDraft)),
	"submit":    with(onInstance(assent.Instances.Submit)),
	"resubmit":  with(onInstance(assent.Instances.Resubmit)),
	"withdraw":  with(onInstance(assent.Instances.Withdraw)),
	"urge":      with(onInstance(assent.Instances.Urge)),
	"copy":      with(onInstance(assent.Instances.Copy)),
	"comment":   with(func(s *story, a flow.Action) error { return drop(s.Instances.Comment(s.ctx, s.first, a)) }),
	"reopen":    with(onInstance(assent.Instances.Reopen)),
	"abandon":   with(onInstance(assent.Instances.Abandon)),
	"jump":      with(onInstance(assent.Instances.Jump)),
	"cancel":    with(onInstance(assent.Instances.Cancel)),
	"suspend":   with(onInstance(assent.Instances.Suspend)),
	"resume":    with(onInstance(assent.Instances.Resume)),
	"terminate": with(onInstance(assent.Instances.Terminate)),
}

// with reads an action's keys when the file is loaded, so that a mistyped one is found before anything runs.
func with[A any](do func(*story, A) error) func(*document.Node) (action, error) {
	return func(node *document.Node) (action, error) {
		var arguments A
		err := node.Decode(&arguments)
		return func(s *story) error { return do(s, arguments) }, err
	}
}

func drop[T any](_ T, err error) error { return err }

var errNoInstance = errors.New("no instance has started")

func onInstance[A any](command func(assent.Instances, context.Context, flow.InstanceID, A) (flow.Result, error)) func(*story, A) error {
	return func(s *story, arguments A) error {
		if s.first == "" {
			return errNoInstance
		}
		return drop(command(s.Instances, s.ctx, s.first, arguments))
	}
}

// at picks a task.
type at struct {
	Node string `json:"node"`
	By   string `json:"by"`
}

func onTask(command func(assent.Tasks, context.Context, flow.TaskID, string) (flow.Result, error)) func(*story, at) error {
	return func(s *story, a at) error {
		id, err := s.pick(a.Node, a.By)
		if err != nil {
			return err
		}
		return drop(command(s.Tasks, s.ctx, id, a.By))
	}
}

// pick finds the holder's oldest task at a node. If they have none, it is the node's oldest open task
// or else its latest closed one, so that the engine is the one to refuse.
func (s *story) pick(node, holder string) (flow.TaskID, error) {
	tasks, err := s.tasks(flow.TaskQuery{Set: flow.AllTasks, Node: node})
	if err != nil {
		return "", err
	}
	if len(tasks) == 0 || node == "" {
		return "", fmt.Errorf("there has been no task at %q", node)
	}
	open := slices.DeleteFunc(slices.Clone(tasks), func(t flow.Task) bool { return !t.Closed.IsZero() })
	for _, t := range open {
		if holder != "" && (t.Assignee == holder || t.Assignee == "" && slices.Contains(t.CandidateUsers, holder)) {
			return t.ID, nil
		}
	}
	for _, t := range open {
		if holder == "" || len(open) == 1 {
			break
		}
		if options, err := s.Tasks.Options(s.ctx, t.ID, holder); err == nil && slices.ContainsFunc(options.Actions, decides) {
			return t.ID, nil // they stand in for its holder, or are a candidate through a group
		}
	}
	if len(open) > 0 {
		return open[0].ID, nil
	}
	return latestClosed(tasks).ID, nil
}

func complete(s *story, a struct {
	flow.Completion
	Node     string `json:"node"`
	Assignee string `json:"assignee"`
},
) error {
	id, err := s.pick(a.Node, cmp.Or(a.Assignee, a.By))
	if err != nil {
		return err
	}
	if task, err := s.Tasks.Get(s.ctx, id); a.Assignee != "" && task.Assignee != a.Assignee {
		return cmp.Or(err, fmt.Errorf("no task at %q is assigned to %s", a.Node, a.Assignee))
	}
	return drop(s.Tasks.Complete(s.ctx, id, a.Completion))
}

// advance moves the clock from one due time to the next, so that each job runs at its own.
func advance(s *story, duration string) error {
	until, err := calendar.Frame{Now: s.runner.now(), Zone: time.UTC}.After(duration)
	if err != nil {
		return fmt.Errorf("%v", err) //nolint:errorlint // the scenario is at fault, and the engine has refused nothing
	}
	for range flow.MaxSteps {
		due, err := s.Jobs.NextDue(s.ctx)
		if err != nil || due.IsZero() || due.After(until) {
			s.runner.clock.Store(until.UnixMilli())
			return err
		}
		s.runner.clock.Store(max(due.UnixMilli(), s.runner.clock.Load()))
		if err := s.settle(); err != nil {
			return err
		}
	}
	return fmt.Errorf("more than %d jobs come due within %s", flow.MaxSteps, duration)
}

type named struct {
	Name      string         `json:"name"`
	Variables flow.Variables `json:"variables"`
}

func message(s *story, a named) error {
	return drop(s.Instances.Message(s.ctx, flow.Message{Name: a.Name, Instance: s.first, Variables: a.Variables}))
}

func (s *story) jobs(query flow.JobQuery) ([]flow.Job, error) {
	if query.Instance = s.first; s.first == "" {
		return nil, nil
	}
	return every(func(p flow.Paging) (flow.Page[flow.Job], error) {
		query.Paging = p
		return s.Jobs.List(s.ctx, query)
	})
}

func (s *story) jobAt(node string, query flow.JobQuery) (flow.Job, error) {
	jobs, err := s.jobs(query)
	for _, job := range jobs {
		if job.Node == node {
			return job, nil
		}
	}
	return flow.Job{}, cmp.Or(err, fmt.Errorf("there is no such job at %q", node))
}

// finish plays the worker of a service task.
func finish(s *story, a struct {
	Node      string         `json:"node"`
	Variables flow.Variables `json:"variables"`
	Error     *string        `json:"error"`
	Fail      string         `json:"fail"`
},
) error {
	const worker = "scenario"
	job, err := s.jobAt(a.Node, flow.JobQuery{Kind: flow.ServiceJob})
	for err == nil && job.Worker != worker {
		var acquired []flow.Work
		if acquired, err = s.Jobs.Acquire(s.ctx, flow.Acquisition{Topic: job.Topic, Worker: worker, Lease: time.Hour}); err == nil && len(acquired) == 0 {
			return fmt.Errorf("the job at %q is not due, or is held", a.Node)
		}
		if err == nil && acquired[0].ID == job.ID {
			break
		}
	}
	switch {
	case err != nil:
		return err
	case a.Fail != "":
		return s.Jobs.Fail(s.ctx, job.ID, flow.WorkFailure{Worker: worker, Message: a.Fail})
	}
	return s.Jobs.Complete(s.ctx, job.ID, flow.WorkResult{Worker: worker, Variables: a.Variables, ErrorCode: a.Error})
}

func retry(s *story, a struct {
	flow.Change
	Node string `json:"node"`
},
) error {
	job, err := s.jobAt(a.Node, flow.JobQuery{Incidents: true})
	if err != nil {
		return err
	}
	return drop(s.Jobs.Retry(s.ctx, job.ID, a.Change))
}
