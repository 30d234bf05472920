package flow

import "time"

// Status says where an instance is in its life.
type Status string

// The statuses.
const (
	Draft     Status = "draft" // saved, and not submitted
	Running   Status = "running"
	Suspended Status = "suspended"
	Failed    Status = "failed" // it has an incident; its other branches go on
	Ended     Status = "ended"
)

// Outcome says how an instance ended.
type Outcome string

// The outcomes.
const (
	Approved   Outcome = "approved" // an approval process reached its end
	Rejected   Outcome = "rejected"
	Abandoned  Outcome = "abandoned"  // a manager voided it for good
	Completed  Outcome = "completed"  // a plain process reached an end event, whichever that was
	Cancelled  Outcome = "cancelled"  // its starter gave it up
	Terminated Outcome = "terminated" // it was stopped, by a manager or by the instance that called it
)

// Instance is one run of a process.
type Instance struct {
	ID            InstanceID     `json:"id"`
	Parent        InstanceID     `json:"parent,omitempty" doc:"The instance that called it."`
	Process       string         `json:"process"`
	ProcessName   string         `json:"processName,omitempty" doc:"In a list, with withSummary."`
	Definition    DefinitionID   `json:"definition"`
	Title         string         `json:"title,omitempty"`
	Number        string         `json:"number,omitempty"`
	BusinessKey   string         `json:"businessKey"`
	Starter       string         `json:"starter,omitempty" doc:"The applicant."`
	Status        Status         `json:"status"`
	Outcome       Outcome        `json:"outcome" doc:"Empty until it has ended."`
	WithApplicant bool           `json:"withApplicant,omitempty" doc:"It was returned or withdrawn, and waits to be submitted again. In a request, and in a list with withSummary."`
	EndEvent      string         `json:"endEvent,omitempty" doc:"The end event that it reached last."`
	Reason        string         `json:"reason,omitempty" doc:"Why it was stopped."`
	Started       time.Time      `json:"started"`
	Ended         time.Time      `json:"ended,omitzero"`
	Variables     Variables      `json:"variables,omitzero"`
	Summary       []SummaryField `json:"summary,omitempty" doc:"With withSummary."`
}

// Result is the answer to a command: its instance as the command left it.
type Result struct {
	ID          InstanceID   `json:"id"`
	Definition  DefinitionID `json:"definition"`
	Number      string       `json:"number,omitempty"`
	BusinessKey string       `json:"businessKey"`
	Status      Status       `json:"status"`
	Outcome     Outcome      `json:"outcome" doc:"Empty until it has ended."`
	Tasks       []Task       `json:"tasks" doc:"The open tasks that this command made or changed: at most the first 50."`
}

// Start asks for a new instance.
type Start struct {
	Process     string              `json:"process" doc:"A key, for its newest version, or a definition id."`
	By          string              `json:"by,omitempty" doc:"The starter."`
	BusinessKey string              `json:"businessKey,omitempty"`
	Title       string              `json:"title,omitempty"`
	Variables   Variables           `json:"variables,omitempty"`
	References  []Reference         `json:"references,omitempty" doc:"Business objects besides that of the business key. They come back in every event."`
	Unique      bool                `json:"unique,omitempty" doc:"Refuse if this process has a live instance with this business key. An approval process always does."`
	Department  string              `json:"department,omitempty" doc:"Which of their departments the applicant applies from. By default the first."`
	Chosen      map[string][]string `json:"chosen,omitempty" doc:"The people for the steps that the applicant chooses, by step."`
	Draft       bool                `json:"draft,omitempty" doc:"Save it, and do not submit it."`
	Form        bool                `json:"form,omitempty" doc:"The variables are the fields of the start event's formProperty form, and are checked by it. For someone who has signed in they always are."`
}

// Action is who does something, and why.
type Action struct {
	By      string `json:"by,omitempty" doc:"The user who acts. Without it, the trusted host does."`
	Comment string `json:"comment,omitempty"`
}

// Change sets and removes variables.
type Change struct {
	By        string    `json:"by,omitempty"`
	Variables Variables `json:"variables,omitempty"`
	Remove    []string  `json:"remove,omitempty"`
}

// Trigger moves on a receive task that is waiting. Of several at one node, the oldest goes.
type Trigger struct {
	Node      string    `json:"node"`
	Variables Variables `json:"variables,omitempty"`
}

// Message is sent to exactly one instance. If none waits for it and Instance is empty,
// it starts the process that has a start event for it.
type Message struct {
	Name        string     `json:"name"`
	Instance    InstanceID `json:"instance,omitempty" doc:"Only this instance, or one that it called."`
	Process     string     `json:"process,omitempty" doc:"Only an instance of this process."`
	BusinessKey string     `json:"businessKey,omitempty" doc:"Only an instance with this key. An instance that the message starts gets it."`
	By          string     `json:"by,omitempty" doc:"The starter of an instance that the message starts."`
	Variables   Variables  `json:"variables,omitempty"`
}

// Signal is sent to everything that waits for it, or with Instance to that one alone.
type Signal struct {
	Name      string     `json:"name"`
	Instance  InstanceID `json:"instance,omitempty"`
	Variables Variables  `json:"variables,omitempty"`
}

// InstanceQuery selects instances, newest first. Empty fields match everything.
type InstanceQuery struct {
	Process       string       `query:"process"`
	Definition    DefinitionID `query:"definition"`
	BusinessKey   string       `query:"businessKey"`
	Starter       string       `query:"starter"`
	Participant   string       `query:"participant"`
	Managed       bool         `query:"managed" doc:"For an ordinary user who has signed in: the outermost instances of the processes that they manage, in place of those that they took part in."`
	Search        string       `query:"search" doc:"Words that the title or number must contain."`
	Within        InstanceID   `query:"within" doc:"This instance and those that it called."`
	Outermost     bool         `query:"outermost" doc:"Leave out called instances."`
	Live          bool         `query:"live" doc:"Leave out ended ones."`
	Status        Status       `query:"status" enum:"draft,running,suspended,failed,ended"`
	Outcome       Outcome      `query:"outcome" enum:"approved,rejected,abandoned,completed,cancelled,terminated"`
	WithApplicant Whether      `query:"withApplicant" enum:"true,false" doc:"Whether the instance was returned or withdrawn, and waits to be submitted again."`
	From          time.Time    `query:"from" doc:"Started at or after this time."`
	Until         time.Time    `query:"until" doc:"Started before this time."`
	Variables     Variables    // process variables that must have these values
	WithVariables bool         `query:"withVariables"`
	WithSummary   bool         `query:"withSummary" doc:"Also give the name of the process, and the summary fields."`
	Paging
}

// Execution is a token, or a scope that holds tokens. The root is the instance itself.
type Execution struct {
	ID            string         `json:"id"`
	Instance      InstanceID     `json:"instance"`
	Node          string         `json:"node"`
	Kind          string         `json:"kind" doc:"BPMN's name for the element, or multiInstanceBody."`
	ArrivedBy     string         `json:"arrivedBy,omitempty" doc:"The flow by which it came to the join where it waits."`
	Variables     Variables      `json:"variables,omitempty" doc:"Those that belong to this scope."`
	Subscriptions []Subscription `json:"subscriptions,omitempty"`
	Children      []Execution    `json:"children,omitempty"`
}

// Subscription is a message, signal or condition that an execution waits for.
type Subscription struct {
	Kind string `json:"kind" enum:"message,signal,conditional"`
	Name string `json:"name,omitempty"`
	Node string `json:"node" doc:"The event that catches it."`
}
