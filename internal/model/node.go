package model

import (
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/form"
)

// Kind is the kind of a node. Its text is BPMN's element name, and is what the history stores.
type Kind string

// The kinds of node.
const (
	ProcessRoot Kind = "process"

	StartEvent    Kind = "startEvent"
	EndEvent      Kind = "endEvent"
	CatchEvent    Kind = "intermediateCatchEvent"
	ThrowEvent    Kind = "intermediateThrowEvent"
	BoundaryEvent Kind = "boundaryEvent"

	PlainTask   Kind = "task"
	ManualTask  Kind = "manualTask"
	UserTask    Kind = "userTask"
	ReceiveTask Kind = "receiveTask"
	ServiceTask Kind = "serviceTask" // also a send task

	ExclusiveGateway Kind = "exclusiveGateway"
	ParallelGateway  Kind = "parallelGateway"
	InclusiveGateway Kind = "inclusiveGateway"
	EventGateway     Kind = "eventBasedGateway"

	SubProcess      Kind = "subProcess"
	EventSubProcess Kind = "eventSubProcess"
	Transaction     Kind = "transaction"
	CallActivity    Kind = "callActivity"
)

// Node is an event, activity or gateway, or the process itself. Lists keep the order of the file.
type Node struct {
	ID            string
	Kind          Kind
	Line          int
	Name          string
	Documentation string

	Parent   *Node   // the process or sub-process around it; nil for the root
	Children []*Node // of a process or sub-process, boundary events included
	In, Out  []*Flow // a link throw event has a flow to its catch event
	Default  *Flow   // one of Out

	AttachedTo *Node   // of a boundary event
	Boundaries []*Node // of an activity

	Async           bool // a job enters it
	AsyncLeave      bool // a job leaves it
	Retry           *Retry
	ForCompensation bool
	Skip            *expr.Expression
	Listeners       []Listener // execution listeners
	Data            []Data     // data objects of a process or sub-process
	Initiator       string     // of a start event: the variable that gets the starter
	FormKey         string     // of a start event

	Event   *Event // nil on a plain start, end or throw event
	Loop    *Loop
	Task    *Task
	Service *Service
	Call    *Call
	Typed   *Typed // of a step of a node type, which gives it its Service or its Set

	Step    *Step            // of a user task with approval settings, which then names no people in Task
	Form    *form.Properties // Activiti's formProperty form, of a start event or plain user task
	Set     []Assignment     // of a plain task that sets variables
	Final   bool             // once it has passed (a service: once it is reached), nothing leads back behind it
	Outcome flow.Outcome     // that an end event declares
}

// Data is a data object: a variable that its scope begins with.
type Data struct {
	Name  string
	Value any // in the normal form of package value
}

// IsScope reports whether the node holds other nodes.
func (n *Node) IsScope() bool {
	return n.Kind == ProcessRoot || n.Kind == SubProcess || n.Kind == EventSubProcess || n.Kind == Transaction
}

// Starts lists the start events of a scope.
func (n *Node) Starts() []*Node {
	var starts []*Node
	for _, child := range n.Children {
		if child.Kind == StartEvent {
			starts = append(starts, child)
		}
	}
	return starts
}

// Start is where a scope begins when no event names a place: its plain start event, or else its first.
func (n *Node) Start() *Node {
	var first *Node
	for _, start := range n.Starts() {
		if start.Event == nil {
			return start
		}
		if first == nil {
			first = start
		}
	}
	return first
}

// Is reports whether the node is an event with this trigger.
func (n *Node) Is(trigger Trigger) bool { return n.Event != nil && n.Event.Trigger == trigger }

// IsActivity reports whether the node is a task, a sub-process or a call.
func (n *Node) IsActivity() bool {
	switch n.Kind {
	case PlainTask, ManualTask, UserTask, ReceiveTask, ServiceTask, SubProcess, Transaction, CallActivity:
		return true
	default:
		return false
	}
}

// IsJoin reports whether the node is a gateway at which tokens wait for each other.
func (n *Node) IsJoin() bool {
	return len(n.In) > 1 && (n.Kind == ParallelGateway || n.Kind == InclusiveGateway)
}
