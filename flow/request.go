package flow

import "time"

// Request is an instance as one person sees it, with all that they can do about it.
type Request struct {
	Instance Instance      `json:"instance"`
	Form     []Field       `json:"form,omitempty" doc:"Without the fields that are hidden from this person."`
	FormKey  string        `json:"formKey,omitempty" doc:"An outside form, by key or address."`
	Version  string        `json:"version" doc:"Of the data shown. Send it with a decision."`
	Actions  []ActionName  `json:"actions" doc:"What is open to this person on the instance."`
	Tasks    []TaskOptions `json:"tasks" doc:"The tasks that this person can act on: at most the first 50."`
	Rounds   []Round       `json:"rounds" doc:"Those that are open."`
	Active   []string      `json:"active" doc:"The nodes where tokens are."`
	Standing []string      `json:"standing" doc:"The nodes of the path that led there and still stands."`

	JumpTargets []Step              `json:"jumpTargets,omitempty" doc:"With the action jump."`
	Department  string              `json:"department,omitempty" doc:"That the applicant applies from."`
	Chosen      map[string][]string `json:"chosen,omitempty" doc:"For the applicant: the people who were chosen, by step."`
}

// TaskOptions is what one person can do with a task.
type TaskOptions struct {
	Task          TaskID            `json:"task"`
	Node          string            `json:"node"`
	Holder        string            `json:"holder,omitempty"`
	Actions       []ActionName      `json:"actions"`
	Override      []ActionName      `json:"override,omitempty" doc:"What a manager can do for the holder."`
	Removable     []string          `json:"removable,omitempty" doc:"Whom this person can take out of the round: at most the first 50."`
	ReturnTargets []Step            `json:"returnTargets,omitempty" doc:"The nearest first."`
	Choose        []Step            `json:"choose,omitempty" doc:"The steps whose people this decision chooses."`
	Require       []Requirement     `json:"require,omitempty"`
	Form          []Field           `json:"form,omitempty" doc:"Of the task's own process, or its own form."`
	FormKey       string            `json:"formKey,omitempty"`
	Access        map[string]Access `json:"access,omitempty" doc:"A field that is not named can be read."`
	Variables     Variables         `json:"variables,omitempty"`
	Version       string            `json:"version,omitempty" doc:"Of these variables. Send it with a decision."`
}

// Step names a node of a process.
type Step struct {
	Node string `json:"node"`
	Name string `json:"name,omitempty"`
}

// Round is the count of one visit to a step, in weights.
type Round struct {
	Step
	Visit    int64 `json:"visit" doc:"As in its tasks."`
	Need     int   `json:"need"`
	Total    int   `json:"total"`
	Approved int   `json:"approved"`
	Rejected int   `json:"rejected"`
	InOrder  bool  `json:"inOrder,omitempty"`
}

// Route is what lies ahead of a request, if everyone approves and its data stays as it is.
type Route struct {
	Steps   []RouteStep `json:"steps"`
	Outcome Outcome     `json:"outcome,omitempty" doc:"Empty where the route cannot be followed to its end."`
}

// RouteStep is a step ahead, or the place from which a branch cannot be followed.
type RouteStep struct {
	Step
	Process   string   `json:"process"`
	Kind      string   `json:"kind" doc:"approve, handle, copy or applicant, or else BPMN's name for the element."`
	Current   bool     `json:"current,omitempty" doc:"It has been reached."`
	People    []string `json:"people,omitempty" doc:"Who has yet to decide, or gets the copy."`
	Passed    []string `json:"passed,omitempty" doc:"Whose seats have approved, or will without being asked."`
	Groups    []string `json:"groups,omitempty"`
	Need      int      `json:"need,omitempty"`
	Total     int      `json:"total,omitempty"`
	InOrder   bool     `json:"inOrder,omitempty"`
	Automatic Basis    `json:"automatic,omitempty" doc:"Why it will be decided with nobody asked."`
	ChosenBy  string   `json:"chosenBy,omitempty" enum:"applicant,previous"`
	Unknown   bool     `json:"unknown,omitempty" doc:"Its people, or the way on from it, cannot be known yet."`
	Field     string   `json:"field,omitempty" doc:"The variable that it waits for."`
	Problem   string   `json:"problem,omitempty" doc:"Why it will be an incident."`
}

// Copy is one receiver's copy of an instance. The names are as they were when it was sent.
type Copy struct {
	Sequence    int64      `json:"sequence"`
	Instance    InstanceID `json:"instance"`
	User        string     `json:"user"`
	Process     string     `json:"process"`
	ProcessName string     `json:"processName,omitempty"`
	Node        string     `json:"node,omitempty"`
	StepName    string     `json:"stepName,omitempty"`
	By          string     `json:"by,omitempty" doc:"Empty where a step sent it."`
	Reason      string     `json:"reason,omitempty"`
	Sent        time.Time  `json:"sent"`
	Read        time.Time  `json:"read,omitzero"`

	Title         string         `json:"title,omitempty" doc:"Of its instance, as are the fields that follow."`
	Definition    DefinitionID   `json:"definition,omitempty"`
	BusinessKey   string         `json:"businessKey,omitempty"`
	Number        string         `json:"number,omitempty"`
	Starter       string         `json:"starter,omitempty"`
	Status        Status         `json:"status,omitempty"`
	Outcome       Outcome        `json:"outcome,omitempty"`
	WithApplicant bool           `json:"withApplicant,omitempty" doc:"With withSummary."`
	Variables     Variables      `json:"variables,omitempty"`
	Summary       []SummaryField `json:"summary,omitempty" doc:"With withSummary."`
}

// CopyQuery selects the copies of a user, newest first, or of an instance, in order. Other empty fields match everything.
type CopyQuery struct {
	User          string     `query:"user" doc:"By default, whoever has signed in."`
	Instance      InstanceID `query:"instance"`
	Unread        bool       `query:"unread"`
	Process       string     `query:"process"`
	Status        Status     `query:"status" enum:"running,suspended,failed,ended" doc:"Of the instance."`
	Outcome       Outcome    `query:"outcome" enum:"approved,rejected,completed,cancelled,terminated,abandoned" doc:"Of the instance."`
	WithApplicant Whether    `query:"withApplicant" enum:"true,false" doc:"Whether the instance was returned or withdrawn, and waits to be submitted again."`
	BusinessKey   string     `query:"businessKey"`
	Search        string     `query:"search" doc:"Words that the title or number must contain."`
	From          time.Time  `query:"from" doc:"Sent at or after this time."`
	Until         time.Time  `query:"until" doc:"Sent before this time."`
	Variables     Variables  // process variables that must have these values
	WithVariables bool       `query:"withVariables"`
	WithSummary   bool       `query:"withSummary" doc:"Also give the name of the process, and the summary fields."`
	Paging
}

// BatchResult is the answer to an action on many things, each of which succeeds or fails by itself.
type BatchResult struct {
	Done    int       `json:"done"`
	Refused []Refusal `json:"refused"`
}

// Refusal is why one of many things was left as it was.
type Refusal struct {
	Instance InstanceID        `json:"instance,omitempty"`
	Task     TaskID            `json:"task,omitempty"`
	Kind     Kind              `json:"kind"`
	Message  string            `json:"message"`
	Code     Code              `json:"code,omitempty"`
	Params   map[string]string `json:"params,omitempty"`
}

// TaskVersion names a task, and perhaps the version of its data that was shown.
type TaskVersion struct {
	Task    TaskID `json:"task"`
	Version string `json:"version,omitempty"`
}
