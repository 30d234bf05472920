// Package model holds a process as a checked graph. It knows no file format,
// and a model never changes once it is built.
package model

import (
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
)

// Process is one executable process.
type Process struct {
	Key           string
	Name          string
	Documentation string
	Category      string
	Root          *Node            // of kind ProcessRoot, with the key as its id
	Nodes         map[string]*Node // every node below Root, at any depth
	everHidden    []string
	madeFrom      map[string][]string // for each variable, those that are made from it
	made          map[string]bool
	StarterUsers  []string // with StarterGroups, who may start it once signed in; both empty means everyone
	StarterGroups []string
	Policy        Policy
	AlwaysSkips   bool // skip expressions count without the variable that enables them
	Types         NodeTypes
	XMLBytes      int // of its element in the BPMN
	// Unset has the problems of names that nothing sets, until the node types that might set them are bound.
	Unset flow.Problems
	// Applicant is the implicit first step of an approval process, and nil in a plain one.
	// It is a user task in Nodes, with no flows, and is not among the root's children.
	Applicant *Node
	// Written is empty unless the BPMN was compiled from another format just now.
	Written Written
}

// ShownCategory is the category, unless that is a file's namespace, which means nothing to people.
func (p *Process) ShownCategory() string {
	if strings.HasPrefix(p.Category, "urn:") || strings.Contains(p.Category, "://") {
		return ""
	}
	return p.Category
}

// Flow is a sequence flow.
type Flow struct {
	ID        string // made up, and stable, where the file gives none
	Line      int
	From, To  *Node
	Condition *expr.Expression // nil always holds
	Skip      *expr.Expression // replaces Condition while skipping is enabled
	Listeners []Listener
}

// Listener runs an expression at a moment in the life of a node, flow or task.
// A Java class or delegate becomes a call of the host function of that name.
type Listener struct {
	On   Moment
	Call *expr.Expression
}

// Moment is when a listener runs.
type Moment string

// The moments of execution listeners, and of task listeners.
const (
	OnStart Moment = "start"
	OnEnd   Moment = "end"
	OnTake  Moment = "take"

	OnCreate     Moment = "create"
	OnAssignment Moment = "assignment"
	OnComplete   Moment = "complete"
	OnDelete     Moment = "delete"
)
