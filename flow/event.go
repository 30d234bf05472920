package flow

import (
	"context"
	"strings"
	"time"
)

// EventID names an event, and ties it to its deliveries and receipts.
type EventID string

// EventKind says what happened.
type EventKind string

// The kinds of event.
const (
	EventStarted     EventKind = "instance.started"
	EventReturned    EventKind = "instance.returned" // to the applicant, also by withdrawal
	EventResubmitted EventKind = "instance.resubmitted"
	EventSuspended   EventKind = "instance.suspended"
	EventResumed     EventKind = "instance.resumed"
	EventFailed      EventKind = "instance.failed"
	EventEnded       EventKind = "instance.ended"
	EventReopened    EventKind = "instance.reopened"

	EventTaskCreated   EventKind = "task.created"
	EventTaskAssigned  EventKind = "task.assigned"
	EventTaskCompleted EventKind = "task.completed" // its state is the decision
	EventTaskCancelled EventKind = "task.cancelled"
	EventTaskReminded  EventKind = "task.reminded"
	EventTaskUrged     EventKind = "task.urged"

	EventStepEntered  EventKind = "step.entered"
	EventStepLeft     EventKind = "step.left"
	EventCopySent     EventKind = "copy.sent"
	EventCommentAdded EventKind = "comment.added"
)

// EventKinds lists every kind.
var EventKinds = []EventKind{
	EventStarted, EventReturned, EventResubmitted, EventSuspended, EventResumed, EventFailed, EventEnded, EventReopened,
	EventTaskCreated, EventTaskAssigned, EventTaskCompleted, EventTaskCancelled, EventTaskReminded, EventTaskUrged,
	EventStepEntered, EventStepLeft, EventCopySent, EventCommentAdded,
}

// EventTypePrefix comes before the kind in an event's type.
const EventTypePrefix = "assent."

// Event is what a subscriber gets: a CloudEvents 1.0 envelope.
type Event struct {
	SpecVersion     string     `json:"specversion"`
	ID              EventID    `json:"id"`
	Source          string     `json:"source"`
	Type            string     `json:"type"`
	Subject         InstanceID `json:"subject"`
	Time            time.Time  `json:"time"`
	DataContentType string     `json:"datacontenttype"`
	Data            EventData  `json:"data"`
}

// Kind is the event's type without its prefix.
func (e Event) Kind() EventKind { return EventKind(strings.TrimPrefix(e.Type, EventTypePrefix)) }

// EventData describes an event and its instance.
type EventData struct {
	Tenant      string       `json:"tenant"`
	Root        InstanceID   `json:"root"`     // the outermost instance, to which the sequence, references and variables belong
	Sequence    int64        `json:"sequence"` // grows with every event of the root, in leaps
	Instance    InstanceID   `json:"instance"`
	Parent      InstanceID   `json:"parent,omitempty"`
	Process     string       `json:"process"`
	Definition  DefinitionID `json:"definition"`
	BusinessKey string       `json:"businessKey"`
	Applicant   string       `json:"applicant,omitempty"`
	Title       string       `json:"title,omitempty"`
	Number      string       `json:"number,omitempty"`
	References  []Reference  `json:"references,omitempty"`
	Variables   Variables    `json:"variables,omitempty"` // those that the subscriber asked for, as the command left them
	By          string       `json:"by,omitempty"`        // who gave the command

	// Of instance events.
	Status   Status  `json:"status,omitempty"`
	Outcome  Outcome `json:"outcome,omitempty"`
	EndEvent string  `json:"endEvent,omitempty"`
	Reason   string  `json:"reason,omitempty"`

	Task     *Task     `json:"task,omitempty"`
	Step     *Activity `json:"step,omitempty"`
	Receiver string    `json:"receiver,omitempty"` // of a copy
	Comment  string    `json:"comment,omitempty"`
}

// Reference names a business object. It is given at the start, and comes back in every event.
type Reference struct {
	Type string `json:"type"`
	ID   string `json:"id"`
}

// MaxReferences is how many references an instance may have.
const MaxReferences = 100

// EventHandler is a subscriber within the host. It gets each event at least once, after the commit.
type EventHandler func(ctx context.Context, event Event) error

// Publisher sends records to Kafka. The package kafka has one.
type Publisher interface {
	// Publish returns once all replicas in sync have the record.
	Publish(ctx context.Context, topic, key string, headers map[string]string, value []byte) error
}

// The headers of a Kafka record, besides content-type.
const (
	HeaderEvent       = "assent-event"       // the event's id
	HeaderSubscribers = "assent-subscribers" // whose receipts are awaited, with commas between
	HeaderRetry       = "assent-retry"       // on a retry, the number of the attempt
)
