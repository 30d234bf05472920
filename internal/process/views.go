package process

import (
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
)

func (in *Instance) instanceView(root *Execution) flow.Instance {
	p := root.Process
	view := flow.Instance{
		ID: in.instanceID(root), Process: p.definition.Key, Definition: p.Definition, Title: p.Title, Number: p.Number, BusinessKey: p.BusinessKey,
		Starter: p.Starter, Status: in.status(root), Outcome: p.Outcome, Reason: p.Reason, Started: moment(p.Started), Ended: moment(p.Ended),
	}
	if p.Outcome != "" {
		view.EndEvent = p.EndEvent
	}
	if root.parent != nil {
		view.Parent = in.instanceID(root.parent)
	}
	return view
}

func (in *Instance) taskView(x *Execution) *flow.Task {
	t, p := x.Task, x.process.Process
	view := &flow.Task{
		ID: in.taskID(t.Ref), Title: p.Title, Number: p.Number, Visit: x.step().Visit.First(), Seat: x.seatView(),
		Instance: in.instanceID(x), Process: p.definition.Key, Definition: p.Definition, BusinessKey: p.BusinessKey,
		Starter: p.Starter, Node: x.NodeID, Name: t.Name, Description: t.Description, Category: t.Category, FormKey: t.FormKey,
		State: flow.TaskOpen, Suspended: in.Suspended, Assignee: t.Assignee, Owner: t.Owner, CandidateUsers: t.Users, CandidateGroups: t.Groups,
		Priority: t.Priority, Due: moment(t.Due), Created: moment(t.Created),
	}
	if t.Waiting {
		view.State = flow.TaskWaiting
	}
	return view
}

func (in *Instance) jobView(x *Execution, job *Job) flow.Job {
	return flow.Job{
		ID: flow.JobID(in.public(job.Ref)), Instance: in.instanceID(x), Process: x.definition().Key, Node: job.Node, Kind: job.Kind,
		Topic: job.Topic, Due: moment(job.Due), Retries: job.Retries, Error: job.Error, Incident: job.Incident, Held: in.Suspended,
	}
}

func (s *Subscription) view(x *Execution) flow.Subscription {
	return flow.Subscription{Kind: string(x.nodeNamed(s.Node).Event.Trigger), Name: s.Name, Node: s.Node}
}

func (x *Execution) kind() string {
	if x.Loop != nil {
		return flow.LoopBody
	}
	return string(x.node.Kind)
}

func (in *Instance) visitEvent(x *Execution) VisitChanged {
	around := x.parent
	if around.Process != nil && around.parent != nil {
		around = around.parent
	}
	return VisitChanged{Instance: x.process.Ref, Execution: x.Ref, Activity: flow.Activity{
		Sequence: x.Visit.Seq, Within: around.Visit.Seq, Node: x.NodeID, Kind: x.kind(), Name: x.node.Name,
		Round: x.Visit.Round, Started: moment(x.Since),
	}}
}

// visitEnded says that a token leaves its node now.
func (in *Instance) visitEnded(x *Execution, cancelled bool) VisitChanged {
	event := in.visitEvent(x)
	event.Activity.Ended, event.Activity.Cancelled = in.world.Now(), cancelled
	return event
}

// Result is the answer to the command that has run, about the outermost instance.
func (in *Instance) Result() flow.Result {
	p := in.Root.Process
	result := flow.Result{
		ID: in.instanceID(in.Root), Definition: p.Definition, Number: p.Number, BusinessKey: p.BusinessKey,
		Status: in.status(in.Root), Outcome: p.Outcome, Tasks: []flow.Task{},
	}
	var open []TaskChanged
	seen := map[ids.Ref]bool{}
	for _, event := range slices.Backward(in.events) {
		if changed, ok := event.(TaskChanged); ok && !seen[changed.Ref] {
			if seen[changed.Ref] = true; changed.After.Closed.IsZero() {
				open = append(open, changed)
			}
		}
	}
	slices.SortFunc(open, func(a, b TaskChanged) int { return cmp.Compare(a.Ref.Sequence(), b.Ref.Sequence()) })
	for _, changed := range open[:min(len(open), flow.DefaultPageSize)] {
		task := *changed.After
		task.Title, task.Status = in.sight.Title(task.Instance, task.Title), result.Status
		result.Tasks = append(result.Tasks, task)
	}
	return result
}

// View describes the outermost instance, or a called one that is live, with its variables.
func (in *Instance) View(ref ids.Ref) (flow.Instance, error) {
	root := in.findInstance(ref)
	if root == nil {
		return flow.Instance{}, ErrGone
	}
	view := in.instanceView(root)
	view.Title, view.Variables = in.sight.Title(view.ID, view.Title), in.sight.Variables(in.loadAll(root.Vars))
	return view, nil
}

// TaskVariables returns the variables that an open task can see, or only its own.
func (in *Instance) TaskVariables(ref ids.Ref, local bool) (flow.Variables, error) {
	x := in.findTask(ref)
	if x == nil {
		return nil, ErrGone
	}
	all := flow.Variables{}
	if !local {
		all = in.visible(x)
	}
	for name, stored := range x.Task.Vars {
		all[name] = in.load(stored)
	}
	return in.sight.Variables(all), nil
}

// Executions returns the tree of tokens of an instance.
func (in *Instance) Executions(ref ids.Ref) (flow.Execution, error) {
	root := in.findInstance(ref)
	if root == nil {
		return flow.Execution{}, ErrGone
	}
	return in.executionView(root), nil
}

func (in *Instance) executionView(x *Execution) flow.Execution {
	view := flow.Execution{
		ID: in.public(x.Ref), Instance: in.instanceID(x), Node: x.node.ID, Kind: x.kind(), ArrivedBy: x.Via, Variables: in.sight.Variables(in.loadAll(x.Vars)),
	}
	for _, s := range x.Subscriptions {
		view.Subscriptions = append(view.Subscriptions, s.view(x))
	}
	for _, child := range in.children(x) {
		if child.Seat == nil && (child.Item == nil || child.Item.Gathered == nil) {
			view.Children = append(view.Children, in.executionView(child))
		}
	}
	return view
}
