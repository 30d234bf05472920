package process

import (
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
)

// Report is one thing that subscribers can hear of. It costs little until it is described.
type Report struct {
	Kind     flow.EventKind
	Sequence int64
	about    ids.Ref // the instance
	cause    Event
}

// News is what a command has to tell, in order.
type News struct {
	Reports []Report
	in      *Instance
	views   map[ids.Ref]flow.Instance
}

// News numbers what the command did. It is called once, before [Instance.Save], whether or not anyone listens.
// The start comes first and the ending last. A draft has not started, and tells nothing.
func (in *Instance) News() *News {
	n := &News{in: in}
	if in.Root.Process.Draft {
		return n
	}
	n.Reports = make([]Report, 0, len(in.events))
	for _, event := range in.events {
		n.add(event)
	}
	if at := n.index(flow.EventStarted); at > 0 {
		n.move(at, 0)
	}
	if at := n.index(flow.EventEnded); at >= 0 {
		n.move(at, len(n.Reports)-1)
	}
	for i := range n.Reports {
		// A plain count would come again after a restore from backup, and listeners would drop new events as repeats.
		in.Told = max(in.Told+1, in.world.Now().UnixMicro())
		n.Reports[i].Sequence = in.Told
	}
	return n
}

// index finds a report about the outermost instance.
func (n *News) index(kind flow.EventKind) int {
	return slices.IndexFunc(n.Reports, func(r Report) bool { return r.about == 0 && r.Kind == kind })
}

func (n *News) move(from, to int) {
	report := n.Reports[from]
	n.Reports = slices.Insert(slices.Delete(n.Reports, from, from+1), to, report)
}

func (n *News) add(event Event) {
	tell := func(about ids.Ref, kind flow.EventKind, applies bool) {
		if applies {
			n.Reports = append(n.Reports, Report{Kind: kind, about: about, cause: event})
		}
	}
	switch e := event.(type) {
	case InstanceChanged:
		was, is := e.Was, e.Instance.Status
		if was == is || is == flow.Draft {
			return
		}
		tell(e.Ref, flow.EventStarted, was == "" || was == flow.Draft)
		tell(e.Ref, flow.EventReopened, was == flow.Ended)
		tell(e.Ref, flow.EventSuspended, is == flow.Suspended)
		tell(e.Ref, flow.EventResumed, was == flow.Suspended && is != flow.Ended)
		tell(e.Ref, flow.EventFailed, is == flow.Failed)
		tell(e.Ref, flow.EventEnded, is == flow.Ended)
	case Milestone:
		tell(0, flow.EventReturned, e.Kind == Returned)
		tell(0, flow.EventResubmitted, e.Kind == Resubmitted)
	case TaskChanged:
		closed, undecided := !e.After.Closed.IsZero(), doneByNobody(e.After.State)
		tell(e.Instance, flow.EventTaskCreated, e.Before == nil || !e.Before.Closed.IsZero())
		tell(e.Instance, flow.EventTaskAssigned, holder(e.After) != "" && holder(e.After) != holder(e.Before))
		tell(e.Instance, flow.EventTaskCompleted, closed && !undecided)
		tell(e.Instance, flow.EventTaskCancelled, closed && undecided)
	case Nudged:
		tell(e.Instance, flow.EventTaskReminded, !e.Urged)
		tell(e.Instance, flow.EventTaskUrged, e.Urged)
	case VisitChanged:
		tell(e.Instance, flow.EventStepEntered, e.Activity.Ended.IsZero())
		tell(e.Instance, flow.EventStepLeft, !e.Activity.Ended.IsZero())
	case Copied:
		tell(e.Instance, flow.EventCopySent, true)
	case Commented:
		tell(e.Instance, flow.EventCommentAdded, true)
	case Deleted:
		n.endDeleted()
	}
}

// holder is whose turn it is. A task that waits for others is assigned once they are done.
func holder(t *flow.Task) string {
	if t == nil || t.State != flow.TaskOpen {
		return ""
	}
	return t.Assignee
}

// endDeleted tells of a live instance that is erased as if it were terminated.
func (n *News) endDeleted() {
	in := n.in
	if in.status(in.Root) == flow.Ended {
		return
	}
	for _, x := range slices.Backward(slices.Collect(in.walk(in.Root))) {
		if x.Task != nil {
			n.add(in.taskEvent(x, in.taskView(x), in.frozenTask(x)))
		}
		if x.Since != 0 {
			n.add(in.visitEnded(x, true))
		}
		if x.Process != nil {
			event := in.instanceEvent(x, in.status(x))
			event.Instance.Status, event.Instance.Outcome, event.Instance.Reason = flow.Ended, flow.Terminated, "it was deleted"
			n.add(event)
		}
	}
}

// view is an instance as the command left it. A called one that ended earlier is gone, and the outermost stands for it.
func (n *News) view(ref ids.Ref) flow.Instance {
	if n.views == nil {
		n.views = map[ids.Ref]flow.Instance{}
		for _, event := range n.in.events {
			if e, ok := event.(InstanceChanged); ok {
				n.views[e.Ref] = e.Instance
			}
		}
	}
	if _, known := n.views[ref]; !known {
		n.views[ref] = n.in.instanceView(cmp.Or(n.in.findInstance(ref), n.in.Root))
	}
	return n.views[ref]
}

// Process is the key of the process that a report is about.
func (n *News) Process(r Report) string { return n.view(r.about).Process }

// Webhook is the address that a process names for its endings, if the report is one.
func (n *News) Webhook(r Report) (string, error) {
	if r.Kind != flow.EventEnded {
		return "", nil
	}
	if r.about == 0 {
		return n.in.Root.policy().Webhook, nil
	}
	definition, err := n.in.world.Definition(n.view(r.about).Definition)
	if err != nil {
		return "", err
	}
	return definition.Model.Policy.Webhook, nil
}

// Describe gives the data of a report, without variables.
func (n *News) Describe(r Report) flow.EventData {
	in, i := n.in, n.view(r.about)
	data := flow.EventData{
		Tenant: in.world.Tenant(), Root: in.instanceID(in.Root), Sequence: r.Sequence, Instance: i.ID, Parent: i.Parent,
		Process: i.Process, Definition: i.Definition, BusinessKey: i.BusinessKey, Applicant: i.Starter, Title: i.Title, Number: i.Number,
		References: in.References, By: in.by,
	}
	switch e := r.cause.(type) {
	case InstanceChanged:
		data.Status, data.Outcome, data.EndEvent, data.Reason = e.Instance.Status, e.Instance.Outcome, e.Instance.EndEvent, e.Instance.Reason
	case Milestone:
		data.Status, data.Comment = e.Instance.Status, e.Comment
	case TaskChanged:
		data.Task = e.After
	case Nudged:
		data.Task, data.Comment = e.Task, e.Comment
	case VisitChanged:
		e.Activity.Instance = i.ID
		data.Step = &e.Activity
	case Copied:
		data.Receiver, data.Comment = e.Copy.User, e.Copy.Reason
	case Commented:
		data.Comment = e.Text
	}
	return data
}

// Variables reads some variables of the outermost instance, or with * all.
func (n *News) Variables(names []string) flow.Variables {
	if slices.Contains(names, "*") {
		return n.in.loadAll(n.in.Root.Vars)
	}
	values := flow.Variables{}
	for _, name := range names {
		if stored, has := n.in.Root.Vars[name]; has {
			values[name] = n.in.load(stored)
		}
	}
	return values
}
