package flow

import (
	"context"
	"time"
)

// JobKind says what a job does.
type JobKind string

// The kinds of job.
const (
	TimerJob     JobKind = "timer"
	ServiceJob   JobKind = "service"    // waits for a worker of its topic
	ResultJob    JobKind = "result"     // routes on from a worker's result, which is kept
	EnterJob     JobKind = "enter"      // an asynchronous continuation before a node
	LeaveJob     JobKind = "leave"      // and after one
	SignalJob    JobKind = "signal"     // a signal that its instance has yet to act on
	BeginJob     JobKind = "begin"      // the first steps of an instance that a timer or signal started
	DeadlockJob  JobKind = "deadlock"   // the incident of a join that can never fire, or the firing of one that a move has freed
	StaffingJob  JobKind = "staffing"   // the incident of a step that has too few people
	StartJob     JobKind = "startTimer" // the timer of a start event; it has no instance
	BroadcastJob JobKind = "broadcast"  // a signal on its way to other instances
)

// Job is a timer or a piece of background work. One that has run out of retries is an incident.
type Job struct {
	ID       JobID      `json:"id"`
	Instance InstanceID `json:"instance,omitempty"`
	Process  string     `json:"process,omitempty"`
	Node     string     `json:"node,omitempty"`
	Kind     JobKind    `json:"kind"`
	Topic    string     `json:"topic,omitempty"`
	Due      time.Time  `json:"due"`
	Retries  int        `json:"retries" doc:"How many more times it will be tried."`
	Error    string     `json:"error,omitempty" doc:"Why it last failed."`
	Incident bool       `json:"incident,omitempty"`
	Held     bool       `json:"held,omitempty" doc:"Its instance is suspended."`
	Worker   string     `json:"worker,omitempty" doc:"Who has leased it."`
	Until    time.Time  `json:"until,omitzero" doc:"When the lease runs out."`
}

// JobQuery selects jobs. Empty fields match everything.
type JobQuery struct {
	Instance  InstanceID `query:"instance" doc:"With the instances that it called."`
	Process   string     `query:"process"`
	Kind      JobKind    `query:"kind" enum:"timer,service,result,enter,leave,signal,begin,deadlock,staffing,startTimer,broadcast"`
	Topic     string     `query:"topic"`
	Incidents bool       `query:"incidents" doc:"Only those that have run out of retries."`
	Paging
}

// Work is a service job in a worker's hands.
type Work struct {
	Job
	Tenant      string       `json:"tenant,omitempty"`
	Definition  DefinitionID `json:"definition"`
	BusinessKey string       `json:"businessKey,omitempty"`
	Execution   string       `json:"execution"`
	Name        string       `json:"name,omitempty" doc:"Of the service task."`
	Type        string       `json:"type,omitempty" doc:"The key of its node type, if it has one."`
	Settings    Variables    `json:"settings,omitempty" doc:"The task's fields, or the settings of its node type, evaluated."`
	Variables   Variables    `json:"variables" doc:"All that the task can see."`
}

// Handler does the service tasks of a topic, after the commit and at least once: use Work.ID to drop repeats.
// It returns variables to set, a [*BPMNError], an [*IncidentError], or any other error to be tried again.
type Handler func(ctx context.Context, work Work) (Variables, error)

// IncidentError is what a [Handler] returns when trying again cannot help. The job is an incident at once.
type IncidentError struct{ Message string }

func (e *IncidentError) Error() string { return e.Message }

// Acquisition asks for service jobs, on behalf of an outside worker.
type Acquisition struct {
	Topic  string
	Worker string
	Lease  time.Duration // a minute if zero
	Limit  int           // one if zero
}

// WorkResult is what a worker made of a job.
type WorkResult struct {
	Worker    string    `json:"worker"`
	Variables Variables `json:"variables,omitempty"`
	ErrorCode *string   `json:"errorCode,omitempty" doc:"Throw this BPMN error in place of completing."`
}

// WorkFailure says that a worker could not do a job.
type WorkFailure struct {
	Worker  string
	Message string
	Retries *int          // how many more times to try; by default one fewer than before
	After   time.Duration // when to try again; by default the job's own backoff
}
