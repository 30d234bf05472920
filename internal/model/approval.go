package model

import (
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/form"
)

// ApplicantID is the implicit step with which every approval process begins.
const ApplicantID = "applicant"

// Policy holds the settings of a whole process. The zero value is every default.
type Policy struct {
	Title          *expr.Expression
	Number         *Numbering
	Managers       []Selector
	Starters       []Selector // empty means everyone
	RepeatApprover Repeat
	Withdraw       Withdrawal
	NoReopening    bool
	ProgramOnly    bool // nobody who has signed in starts it, or gives it variables outside its form
	Form           *form.Form
	FormKey        string   // an outside form, by key or address
	Summary        []string // the variables shown in a list's row
	Webhook        string   // called when an instance ends
}

// Numbering is a pattern such as EX-{yyyyMMdd}-{0000}. The counter starts afresh for each text around it.
type Numbering struct {
	Before, After []NumberPart
	Digits        int
}

// NumberPart is literal text, or a layout for time.Format.
type NumberPart struct {
	Text   string
	IsDate bool
}

// Repeat says whether someone who has approved is asked again at a later step.
type Repeat string

// The values of repeatApprover.
const (
	AskAgain        Repeat = ""
	SkipRepeat      Repeat = "skip"
	SkipConsecutive Repeat = "skipConsecutive"
)

// Withdrawal says when the applicant may withdraw or cancel.
type Withdrawal string

// The values of withdraw.
const (
	WithdrawAlways      Withdrawal = ""
	BeforeFirstDecision Withdrawal = "beforeFirstDecision"
	WithdrawNever       Withdrawal = "never"
)

// Step holds the approval settings of a user task. Defaults are filled in.
type Step struct {
	Kind        flow.StepKind
	By          []Selector
	Vote        Vote
	IfApplicant IfApplicant // AskApplicant on handle and copy steps
	IfNobody    IfNobody
	Fallback    []Selector // with OtherPeople
	ReturnTo    string     // where a failed round goes; empty ends the instance
	Timeouts    []Timeout
	Fields      map[string]flow.Access // only those that the step names
	Actions     []flow.ActionName      // nil allows all
	Require     []flow.Requirement

	madeFrom map[string][]string // for each variable of the process, those that are computed or set from it
}

// Vote is the rule of a round. With neither Need nor Percent, it needs every seat.
type Vote struct {
	Need    int
	Percent flow.Number // above 0 and at most 100, without the sign
	Weights map[string]int
	Veto    bool
	InOrder bool
	Random  bool // one of the people is drawn, and has the only seat
}

// IfApplicant says what becomes of a seat that would be the applicant's own.
type IfApplicant string

// The values of ifApplicant.
const (
	DropApplicant   IfApplicant = "drop"
	ApplicantLeader IfApplicant = "leader"
	AskApplicant    IfApplicant = "ask"
	PassApplicant   IfApplicant = "pass"
	SkipApplicant   IfApplicant = "skip" // drop, or pass if there is nobody else
)

// IfNobody says what becomes of a step that finds no people.
type IfNobody string

// The values of ifNobody.
const (
	AskManagers IfNobody = "managers"
	PassStep    IfNobody = "pass"
	RejectStep  IfNobody = "reject"
	OtherPeople IfNobody = "others"
)

// Timeout is one timer of a step, counted from the start of its round.
type Timeout struct {
	After    string // an ISO 8601 duration
	Do       TimeoutAction
	Times    int // of a reminder; at least 1
	Calendar string
}

// TimeoutAction is what a timeout does.
type TimeoutAction string

// The actions of a timeout.
const (
	Remind      TimeoutAction = "remind"
	Escalate    TimeoutAction = "escalate"
	AutoApprove TimeoutAction = "approve"
	ApproveTurn TimeoutAction = "approveTurn" // of people who are asked in order, only for the one whose turn it is
	AutoReject  TimeoutAction = "reject"
)

// Selector names some people.
type Selector struct {
	Kind       SelectorKind
	Name       string           // the user, role, group, post, department or field
	Level      int              // of leader, leaders and reportsTo; the levels of leaderOf and leaderOfField
	Expression *expr.Expression // of an expression
	// InApplicantsDepartment narrows a role, group or post.
	InApplicantsDepartment bool
	// Required makes the previous approver choose.
	Required bool
}

// SelectorKind is a way to name people.
type SelectorKind string

// The kinds of selector.
const (
	ByUser            SelectorKind = "user"
	ByRole            SelectorKind = "role"
	ByGroup           SelectorKind = "group"
	ByPost            SelectorKind = "post"
	ByDepartment      SelectorKind = "department"
	ByLeaderOf        SelectorKind = "leaderOf"
	ByLeaderOfField   SelectorKind = "leaderOfField"
	ByLeader          SelectorKind = "leader"
	ByLeaders         SelectorKind = "leaders"
	ByReportsTo       SelectorKind = "reportsTo"
	ByApplicant       SelectorKind = "applicant"
	ByNobody          SelectorKind = "nobody"
	ByField           SelectorKind = "field"
	ByExpression      SelectorKind = "expression"
	ChosenByApplicant SelectorKind = "chosenByApplicant"
	ChosenByPrevious  SelectorKind = "chosenByPrevious"
)

// Assignment gives a variable a value.
type Assignment struct {
	Name string
	// Value is a normal value in which any leaf may be an *expr.Expression.
	Value any
}
