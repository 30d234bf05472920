package model

import (
	"time"

	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/form"
)

// Task holds the settings of a user task. Any expression may be nil.
type Task struct {
	Name, Description *expr.Expression
	Assignee, Owner   *expr.Expression
	CandidateUsers    []*expr.Expression // each yields a list, or text with commas
	CandidateGroups   []*expr.Expression
	Due               *expr.Expression
	Calendar          string // the working calendar of Due
	Priority          *expr.Expression
	Category, FormKey *expr.Expression
	IDVariable        *expr.Expression // names the variable that gets the task's id
	CompleterVariable *expr.Expression // names the variable that gets who completed it
	Listeners         []Listener
}

// HTTPTopic is the topic of an HTTP task, which the engine serves itself.
const HTTPTopic = "assent.http"

// Service holds the settings of a service task. It has either an Expression,
// which runs inside the command, or a Topic, which a worker serves after the commit.
type Service struct {
	Expression      *expr.Expression
	Result          string // the variable that gets the expression's value
	ResultLocal     bool
	ResultTransient bool // visible until the command ends, and never stored

	Topic  *expr.Expression
	Fields map[string]*expr.Expression // evaluated on arrival, and handed to the worker
	In     []Mapping                   // if any, the only variables that the worker gets
	Out    []Mapping                   // if any, the only results that are kept

	// A step of a node type has these in place of Fields. The leaves of Settings may be expressions.
	Settings map[string]any
	Form     *form.Form
}

// Retry says how often a failing job is tried before it becomes an incident.
type Retry struct {
	Attempts int
	Interval time.Duration
}

// Call holds the settings of a call activity.
type Call struct {
	Process            *expr.Expression // a key, or with ByID a definition id
	ByID               bool
	SameDeployment     bool
	InheritVariables   bool
	InheritBusinessKey bool
	BusinessKey        *expr.Expression
	InstanceName       *expr.Expression
	IDVariable         *expr.Expression // names the variable that gets the called instance's id
	In, Out            []Mapping
	OutAll             bool // every variable of the called instance comes back
	OutLocal           bool // results stay with the activity's own execution
}

// Mapping copies a variable, or the value of an expression, to a variable of another scope.
type Mapping struct {
	Source     string
	Expression *expr.Expression // in place of Source
	Target     string
}

// Loop makes an activity multi-instance.
type Loop struct {
	Sequential      bool
	Cardinality     *expr.Expression
	Collection      *expr.Expression // yields a list, or the name of a variable that holds one
	ElementVariable string
	IndexVariable   string // "loopCounter" unless the model names another; empty for none
	Completion      *expr.Expression
	Aggregations    []Aggregation
}

// Aggregation gathers variables of each item into a list.
type Aggregation struct {
	Target    *expr.Expression
	Overview  bool // the list can be read while the items still run
	Transient bool
	Variables []Mapping
}
