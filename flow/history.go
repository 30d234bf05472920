package flow

import (
	"io"
	"time"
)

// HistoryLevel sets how much is kept of what has passed. It never changes how an instance runs.
type HistoryLevel string

// The levels. Each keeps what the one before it does.
const (
	HistoryNone     HistoryLevel = "none"     // instances with their final variables, tasks, participants, comments and attachments
	HistoryActivity HistoryLevel = "activity" // every visit to a node, and the last value of local variables
	HistoryAudit    HistoryLevel = "audit"    // who did what: the default
	HistoryFull     HistoryLevel = "full"     // every change of a variable
)

// LoopBody is the kind of the activity or execution that holds the items of a multi-instance activity.
const LoopBody = "multiInstanceBody"

// Activity is one visit to a node: a task, gateway, event or sub-process.
type Activity struct {
	Sequence  int64      `json:"sequence" doc:"Orders all that happened in an instance."`
	Within    int64      `json:"within,omitempty" doc:"The sequence of the visit around it."`
	Instance  InstanceID `json:"instance"`
	Node      string     `json:"node"`
	Kind      string     `json:"kind" doc:"BPMN's name for the element, or multiInstanceBody."`
	Name      string     `json:"name,omitempty"`
	Round     int        `json:"round" doc:"1 on the first visit to the node in its scope."`
	Started   time.Time  `json:"started"`
	Ended     time.Time  `json:"ended,omitzero"`
	Cancelled bool       `json:"cancelled,omitempty"`
}

// Variable is the last value of a variable in one scope.
type Variable struct {
	Instance InstanceID `json:"instance"`
	Scope    string     `json:"scope" doc:"The id of the instance, execution or task that it belongs to."`
	Name     string     `json:"name"`
	Value    any        `json:"value"`
}

// Record is one entry of the audit trail.
type Record struct {
	Sequence int64      `json:"sequence"`
	Instance InstanceID `json:"instance"`
	Task     TaskID     `json:"task,omitempty"`
	Node     string     `json:"node,omitempty"`
	Action   string     `json:"action"`
	By       string     `json:"by,omitempty" doc:"Empty for the trusted host and the engine."`
	At       time.Time  `json:"at"`
	Details  Variables  `json:"details,omitempty"`
}

// Participant is someone who took part in an instance.
type Participant struct {
	Instance InstanceID `json:"instance"`
	User     string     `json:"user"`
}

// Comment is a remark on an instance, or on one of its tasks.
type Comment struct {
	Sequence int64      `json:"sequence"`
	Instance InstanceID `json:"instance"`
	Task     TaskID     `json:"task,omitempty"`
	By       string     `json:"by,omitempty"`
	At       time.Time  `json:"at"`
	Text     string     `json:"text"`
}

// Attachment describes a file on an instance, or on one of its tasks.
type Attachment struct {
	ID          AttachmentID `json:"id"`
	Instance    InstanceID   `json:"instance"`
	Task        TaskID       `json:"task,omitempty"`
	Name        string       `json:"name"`
	ContentType string       `json:"contentType,omitempty"`
	Size        int          `json:"size"`
	By          string       `json:"by,omitempty"`
	At          time.Time    `json:"at"`
}

// Upload is a file to attach.
type Upload struct {
	By          string
	Name        string
	ContentType string
	Content     io.Reader // read once, to its end; nil is an empty file
}
