package process

import (
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
)

// Event is something that a command did. The tables that people read are derived from these.
type Event interface{ event() }

type sealed struct{}

func (sealed) event() {}

// Place is where and when, within the outermost instance, something happened.
type Place struct {
	Instance ids.Ref
	Seq      int64
	By       string
}

func (in *Instance) place(x *Execution) Place {
	return Place{Instance: x.process.Ref, Seq: in.next(), By: in.by}
}

// InstanceChanged says that an instance started, changed its status, or ended.
type InstanceChanged struct {
	sealed
	Ref, Parent ids.Ref
	Was         flow.Status // empty when it is created; the same status if only its title changed
	Instance    flow.Instance
	StartEvent  string // where it begins
	HoldsKey    bool   // while it lives, no other may have its business key
	Draft       bool   // it has never been submitted
}

// VisitChanged says that a node was entered or, once Ended is set, left.
type VisitChanged struct {
	sealed
	Instance, Execution ids.Ref
	Activity            flow.Activity
	Reopened            bool // it had been left
}

// TaskChanged says that a task was created, edited or closed.
type TaskChanged struct {
	sealed
	Place
	Ref    ids.Ref
	Visits []int64    // those that it lies within, from the outermost to its own
	Before *flow.Task // nil when it is created
	After  *flow.Task
}

// JobChanged says that a job was scheduled, changed or removed.
type JobChanged struct {
	sealed
	Instance, Ref ids.Ref
	New           bool
	Job           *flow.Job // nil once it is removed
}

// SubscriptionChanged says that an execution began or ceased to wait for a message or broadcast signal.
type SubscriptionChanged struct {
	sealed
	Instance, Ref ids.Ref
	Subscription  *flow.Subscription // nil once it is removed
}

// VariableSet says that a variable has a new value.
type VariableSet struct {
	sealed
	Place
	Scope   ids.Ref
	Name    string
	Value   any
	Encoded []byte
}

// VariableRemoved says that a variable was removed.
type VariableRemoved struct {
	sealed
	Place
	Scope ids.Ref
	Name  string
}

// ScopeClosed says that an execution or task with local variables has ended.
type ScopeClosed struct {
	sealed
	Scope ids.Ref
	Seq   int64 // of the last thing that happened before
}

// SignalSent asks for a signal to be carried to other instances.
type SignalSent struct {
	sealed
	Name    string
	Payload []byte
}

// TookPart says that someone has a part in an instance. It may be said again.
type TookPart struct {
	sealed
	Instance ids.Ref
	User     string
}

// Acted is an entry for the audit trail.
type Acted struct {
	sealed
	Place
	Task    ids.Ref
	Node    string
	Action  string
	Details flow.Variables
}

// Commented says that a comment was added.
type Commented struct {
	sealed
	Place
	Task ids.Ref
	Text string
}

// Attached says that a file was attached.
type Attached struct {
	sealed
	Place
	Task ids.Ref
	File File
}

// Superseded says that the decisions made in some visits, or the one of a task, no longer stand.
type Superseded struct {
	sealed
	Visits []int64
	Task   ids.Ref
}

// Restricted says that some fields are hidden from someone, or were expressly shown to them, which outranks that.
type Restricted struct {
	sealed
	User          string
	Hidden, Shown []string
	// Inherited says that they are hidden only because they are from whoever let this person in.
	// That lapses once [OwnStep] is shown to them.
	Inherited bool
}

// OwnStep stands among shown fields for a step that has asked the person themself, or sent them its copy.
const OwnStep = "$step"

// TitleField stands among hidden fields for a title that shows one of them.
const TitleField = "$title"

// Queued says that someone has a seat whose turn is to come. That gives them no sight yet, but a handover must find it.
type Queued struct {
	sealed
	User string
}

// Copied says that someone was sent a copy.
type Copied struct {
	sealed
	Place
	Copy flow.Copy
}

// Nudged says that the people of an open task are to be reminded of it: by a timeout, or urged by someone.
type Nudged struct {
	sealed
	Place
	Task    *flow.Task
	Urged   bool
	Comment string
}

// Milestone is a turn in the life of an outermost instance that its status does not show.
type Milestone struct {
	sealed
	Place
	Kind     MilestoneKind
	Instance flow.Instance
	Comment  string
}

// MilestoneKind names a milestone.
type MilestoneKind string

// The milestones.
const (
	Returned    MilestoneKind = "returned" // to the applicant, also by withdrawal
	Resubmitted MilestoneKind = "resubmitted"
)

// Moved says that an instance has gone to another version of its process.
type Moved struct {
	sealed
	Instance   ids.Ref
	Definition flow.DefinitionID
}

// Renamed says that after a move something live belongs to a node with another id.
type Renamed struct {
	sealed
	What RenamedKind
	Ref  ids.Ref
	Node string
}

// RenamedKind is what can be renamed.
type RenamedKind int

// The things that can be renamed.
const (
	RenamedTask RenamedKind = iota
	RenamedJob
	RenamedSubscription
)

// VisitRenamed is [Renamed] for an open visit.
type VisitRenamed struct {
	sealed
	Sequence int64
	Step     flow.Step
}

// Reworded gives the texts of a closed task, which told a field that a move has hidden.
type Reworded struct {
	sealed
	Ref  ids.Ref
	Task flow.Task
}

// Unrestricted takes back some of what [Restricted] said of someone's own steps.
type Unrestricted struct {
	sealed
	User          string
	Hidden, Shown []string
}

// Deleted says that the instance and all record of it must go.
type Deleted struct{ sealed }

func (in *Instance) audit(x *Execution, task ids.Ref, action string, details flow.Variables) {
	in.record(Acted{Place: in.place(x), Task: task, Node: x.NodeID, Action: action, Details: details})
}

func (in *Instance) tookPart(x *Execution, users ...string) {
	for _, user := range users {
		if user != "" && user != x.process.Process.Starter {
			in.record(TookPart{Instance: x.process.Ref, User: user})
		}
	}
}
