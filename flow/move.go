package flow

import (
	"fmt"
	"time"
)

// Move asks for live instances to go on under another version of their process. It names either Instances or From.
type Move struct {
	To        string            `json:"to" doc:"A definition id, or a key for its newest version."`
	Instances []InstanceID      `json:"instances,omitempty" doc:"At most 1,000, outermost or called."`
	From      DefinitionID      `json:"from,omitempty" doc:"All the live instances of this version but drafts, a page at a time."`
	Mapping   map[string]string `json:"mapping,omitempty" doc:"From the id of a step in the old version to its id in the new one; or from field:NAME to field:NAME, for a renamed field."`
	DryRun    bool              `json:"dryRun,omitempty" doc:"Say what would happen, and change nothing."`
	After     string            `json:"after,omitempty" doc:"With from: the next of the report before."`
	Limit     int               `json:"limit,omitempty" doc:"With from: the size of the page. 50 by default, and at most 1,000."`
	Action
}

// MoveReport is what became, or would become, of some instances.
type MoveReport struct {
	To        Definition  `json:"to"`
	Items     []Moved     `json:"items"`
	Unmatched []Unmatched `json:"unmatched"`
	Next      string      `json:"next" doc:"Pass it as after to go on. Empty on the last page."`
	Total     int         `json:"total,omitempty" doc:"On the first page, how many there are in all. Counting stops at 10,000."`
}

// Moved is the report on one instance. With neither Done nor Refusal, it was on that version already.
type Moved struct {
	Instance InstanceID   `json:"instance"`
	Title    string       `json:"title,omitempty"`
	Number   string       `json:"number,omitempty"`
	From     DefinitionID `json:"from,omitempty"`
	Done     bool         `json:"done" doc:"It was moved, or in a dry run would be. With no refusal either, it was on that version already."`
	Changes  []MoveChange `json:"changes,omitempty"`
	Refusal  *Refusal     `json:"refusal,omitempty"`
}

// Unmatched is a step that instances are at or have passed, and that has no counterpart in the new version; or such a field, as field:NAME.
type Unmatched struct {
	Step
	Needed     bool   `json:"needed" doc:"An instance is there, and cannot be moved until it is mapped."`
	Candidates []Step `json:"candidates" doc:"What it can be mapped to, the new steps first."`
}

// MoveChange is one thing that a move does to an instance, or that follows from it.
type MoveChange struct {
	Kind  MoveChangeKind `json:"kind" enum:"mapped,forgotten,missed,ruleChanged,timerSet,timerRemoved,listens,stopsListening,fieldHidden,fieldSet,fieldMissing,lacksPeople"`
	Step  Step           `json:"step,omitzero"`
	To    Step           `json:"to,omitzero" doc:"With mapped."`
	Field string         `json:"field,omitempty"`
	Due   time.Time      `json:"due,omitzero" doc:"With timerSet."`
}

// MoveChangeKind names a change. [MoveChange.String] says what each means.
type MoveChangeKind string

// The kinds of change.
const (
	MoveMapped         MoveChangeKind = "mapped"
	MoveForgotten      MoveChangeKind = "forgotten"
	MoveMissed         MoveChangeKind = "missed"
	MoveRuleChanged    MoveChangeKind = "ruleChanged"
	MoveTimerSet       MoveChangeKind = "timerSet"
	MoveTimerRemoved   MoveChangeKind = "timerRemoved"
	MoveListens        MoveChangeKind = "listens"
	MoveStopsListening MoveChangeKind = "stopsListening"
	MoveFieldHidden    MoveChangeKind = "fieldHidden"
	MoveFieldSet       MoveChangeKind = "fieldSet"
	MoveFieldMissing   MoveChangeKind = "fieldMissing"
	MoveLacksPeople    MoveChangeKind = "lacksPeople"
)

func (c MoveChange) String() string {
	step := c.Step.Node
	return map[MoveChangeKind]string{
		MoveMapped:         fmt.Sprintf("%q goes on as %q", step, c.To.Node),
		MoveForgotten:      fmt.Sprintf("%q has passed and has no counterpart, so nothing can return to it", step),
		MoveMissed:         fmt.Sprintf("%q is new and lies behind, so it is not run", step),
		MoveRuleChanged:    fmt.Sprintf("the open round at %q is counted by the new rule", step),
		MoveTimerSet:       fmt.Sprintf("a timer of %q is set for %s", step, c.Due.Format(time.RFC3339)),
		MoveTimerRemoved:   fmt.Sprintf("a timer of %q is removed", step),
		MoveListens:        fmt.Sprintf("%q begins to listen", step),
		MoveStopsListening: fmt.Sprintf("%q stops listening", step),
		MoveFieldHidden:    fmt.Sprintf("the field %q is hidden from people who could see it", c.Field),
		MoveFieldSet:       fmt.Sprintf("the new field %q gets its default or computed value", c.Field),
		MoveFieldMissing:   fmt.Sprintf("the new field %q is required, and has no value", c.Field),
		MoveLacksPeople:    fmt.Sprintf("%q lies ahead, and lacks people", step),
	}[c.Kind]
}
