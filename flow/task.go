package flow

import "time"

// TaskState says where a task is in its life.
type TaskState string

// The states of a task.
const (
	TaskOpen    TaskState = "open"
	TaskWaiting TaskState = "waiting" // for people added before, or a delegate

	TaskCompleted   TaskState = "completed" // a plain task, or the applicant's
	TaskApproved    TaskState = "approved"
	TaskRejected    TaskState = "rejected"
	TaskReturned    TaskState = "returned"
	TaskTransferred TaskState = "transferred" // the seat went on, in a new task
	TaskDelegated   TaskState = "delegated"   // a delegate passed the question on
	TaskNotNeeded   TaskState = "notNeeded"   // its round was decided without it
	TaskRemoved     TaskState = "removed"
	TaskCancelled   TaskState = "cancelled"
)

// DefaultPriority is the priority of a task whose model gives none.
const DefaultPriority = 50

// Task is an item in someone's inbox, or was one.
type Task struct {
	ID              TaskID         `json:"id"`
	Instance        InstanceID     `json:"instance"`
	Process         string         `json:"process"`
	ProcessName     string         `json:"processName,omitempty" doc:"In a list, with withSummary."`
	Definition      DefinitionID   `json:"definition"`
	BusinessKey     string         `json:"businessKey,omitempty"`
	Starter         string         `json:"starter,omitempty"`
	Title           string         `json:"title,omitempty" doc:"Of its instance."`
	Number          string         `json:"number,omitempty" doc:"Of its instance."`
	Status          Status         `json:"status,omitempty" doc:"Of its instance."`
	Outcome         Outcome        `json:"outcome,omitempty" doc:"Of its instance."`
	WithApplicant   bool           `json:"withApplicant,omitempty" doc:"Of its instance, with withSummary."`
	Node            string         `json:"node"`
	Visit           int64          `json:"visit" doc:"The same for the tasks of one round."`
	Seat            *Seat          `json:"seat,omitempty" doc:"Absent from a plain task."`
	Name            string         `json:"name,omitempty"`
	Description     string         `json:"description,omitempty"`
	Category        string         `json:"category,omitempty"`
	FormKey         string         `json:"formKey,omitempty"`
	State           TaskState      `json:"state"`
	Suspended       bool           `json:"suspended,omitempty"`
	Assignee        string         `json:"assignee,omitempty"`
	Owner           string         `json:"owner,omitempty"`
	CandidateUsers  []string       `json:"candidateUsers,omitempty"`
	CandidateGroups []string       `json:"candidateGroups,omitempty"`
	Priority        int            `json:"priority"`
	Due             time.Time      `json:"due,omitzero"`
	Created         time.Time      `json:"created"`
	Closed          time.Time      `json:"closed,omitzero"`
	Sequence        int64          `json:"sequence,omitempty" doc:"Orders its closing among all that happened in the instance."`
	DoneBy          string         `json:"doneBy,omitempty" doc:"Who completed or decided it. When the trusted host completed a plain task, its assignee."`
	Superseded      bool           `json:"superseded,omitempty" doc:"A return or a take-back has undone it."`
	Variables       Variables      `json:"variables,omitempty" doc:"Of its instance, if asked for."`
	Summary         []SummaryField `json:"summary,omitempty" doc:"With withSummary."`
}

// Completion finishes a task.
type Completion struct {
	By        string    `json:"by,omitempty" doc:"Must be the assignee, or a candidate of a task that has none. Without it, the trusted host acts."`
	Variables Variables `json:"variables,omitempty" doc:"They go to the instance, unless a nearer scope has the name."`
	Local     Variables `json:"local,omitempty" doc:"They stay with the task."`
	Form      bool      `json:"form,omitempty" doc:"The variables are the fields of the task's formProperty form, and are checked by it. For someone who has signed in they always are."`
	Comment   string    `json:"comment,omitempty"`
}

// TaskChange edits an open task. A nil field is left as it is.
type TaskChange struct {
	By              string     `json:"by,omitempty"`
	Assignee        *string    `json:"assignee,omitempty" doc:"Empty gives it back to its candidates."`
	Owner           *string    `json:"owner,omitempty"`
	CandidateUsers  *[]string  `json:"candidateUsers,omitempty"`
	CandidateGroups *[]string  `json:"candidateGroups,omitempty"`
	Priority        *int       `json:"priority,omitempty"`
	Due             *time.Time `json:"due,omitempty"`
	NoDue           bool       `json:"noDue,omitempty" doc:"Remove the due date."`
}

// TaskSet is which tasks a query looks at.
type TaskSet string

// The sets of tasks.
const (
	OpenTasks   TaskSet = "" // the default
	ClosedTasks TaskSet = "closed"
	AllTasks    TaskSet = "all" // needs Instance
)

// TaskQuery selects tasks. Those of one Instance come oldest first, and all other lists newest first.
// Empty fields match everything.
type TaskQuery struct {
	Set            TaskSet    `query:"set" enum:"closed,all" doc:"By default the open tasks. all needs instance."`
	Instance       InstanceID `query:"instance" doc:"With the instances that it called."`
	User           string     `query:"user" doc:"The to-do list: assigned to them, or unassigned and offered to them or their groups; and those of whom they stand in for."`
	Assignee       string     `query:"assignee"`
	CandidateGroup string     `query:"candidateGroup" doc:"Unassigned, and offered to this group."`
	DoneBy         string     `query:"doneBy" doc:"The done list, among the closed tasks."`
	Process        string     `query:"process"`
	BusinessKey    string     `query:"businessKey"`
	Status         Status     `query:"status" enum:"running,suspended,failed,ended" doc:"Of the instance."`
	Outcome        Outcome    `query:"outcome" enum:"approved,rejected,completed,cancelled,terminated,abandoned" doc:"Of the instance."`
	WithApplicant  Whether    `query:"withApplicant" enum:"true,false" doc:"Whether the instance was returned or withdrawn, and waits to be submitted again."`
	Search         string     `query:"search" doc:"Words that the title or number must contain."`
	Node           string     `query:"node"`
	From           time.Time  `query:"from" doc:"Created, or for closed tasks closed, at or after this time."`
	Until          time.Time  `query:"until" doc:"Created, or for closed tasks closed, before this time."`
	DueBefore      time.Time  `query:"dueBefore"`
	Variables      Variables  // process variables that must have these values
	WithVariables  bool       `query:"withVariables"`
	WithSummary    bool       `query:"withSummary" doc:"Also give the name of the process, and the summary fields."`
	Paging
}
