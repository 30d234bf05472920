// Package process holds the rules. An [Instance], with the instances that it called, is the unit of
// locking and of commit. It has no database, network, clock or goroutine: it reads through a [World],
// and records what happened as events.
//
// An Instance serves one command. After an error it must be thrown away, which is why a refused
// command changes nothing.
package process

import (
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// World is all that an instance may know of the outside, for one command in one tenant.
type World interface {
	Now() time.Time
	Zone() *time.Location
	Tenant() string
	Definition(id flow.DefinitionID) (*Definition, error)
	// Current finds the definition to start for a key or id, preferring one in the given deployment.
	Current(process string, deployment flow.DeploymentID) (*Definition, error)
	Calendar(name string) (*calendar.Working, error)
	Function(name string) (expr.Function, bool)
	User(id string) (flow.User, error)
	// Users returns one user for each id, in order. An id that is not listed is an active user with no department.
	Users(ids []string) ([]flow.User, error)
	// Department reports false for one that the directory does not list.
	Department(id string) (flow.Department, bool, error)
	// Members returns the direct members of a role, group, post or department by id, disabled ones too.
	Members(kind flow.MembershipKind, id string) ([]flow.User, error)
	// StandsFor returns those whose tasks someone may decide now.
	StandsFor(standIn string) (holders []string, err error)
	// Involves reports whether the user has taken part in this instance, or is offered one of its tasks.
	Involves(user string) (bool, error)
	// Viewer is the person who has signed in and gives the command, if one does. Nobody else can then be named as acting.
	Viewer() string
	// Discreet reports that the instance is only tried, by someone who may not read the applicant's properties.
	Discreet() bool
	// Hidden lists the fields of this instance that are hidden from someone.
	Hidden(user string) ([]string, error)
	HasAttachment(id flow.AttachmentID) (bool, error)
	// NextNumber counts up from 1 for each series. It may leave gaps.
	NextNumber(series string) (int64, error)
	// Parts reads those stored parts of this instance, from first to last, that exist.
	Parts(first, last int) (map[int][]byte, error)
}

// Instance is the aggregate.
type Instance struct {
	head
	id     int64
	world  World
	by     string // who acts; empty for the trusted host and the engine
	sight  Sight  // of the viewer
	events []Event
	ahead  *foresight // set on a copy that runs ahead, and is never saved

	approved *model.Node // the step at which this command casts an approval
	titling  bool        // a title is being made, whose expression may itself set a variable

	queue   []step
	entered int          // nodes, in this command
	offered int          // candidates, seats and copies of this command
	touched []*Execution // scopes whose joins need a look
	changed []*Execution // processes whose conditions need a look

	pages  map[int]*page
	values map[int]any    // large values that were read or written
	writes map[int][]byte // parts to store; nil deletes
	broken error          // a part, or the directory, could not be read
}

// head is the part of the state that every command reads.
type head struct {
	Format     int        `json:"format"`
	Seq        int64      `json:"seq"`
	Parts      int        `json:"parts,omitempty"`      // how many part numbers are used
	Bytes      int        `json:"bytes,omitempty"`      // of all variables
	Conditions int        `json:"conditions,omitempty"` // conditional events that are listening
	Suspended  bool       `json:"suspended,omitempty"`
	Unique     bool       `json:"unique,omitempty"` // it holds its business key
	Root       *Execution `json:"root"`
	Frozen     *Execution `json:"frozen,omitempty"` // what the root held when it was terminated, for reopening

	DataAt    int64   `json:"dataAt,omitempty"`    // when a variable last changed
	NumbersAt int64   `json:"numbersAt,omitempty"` // when a number among them last changed, came or went
	Approvals bool    `json:"approvals,omitempty"` // it is, or has called, an approval process
	Sealed    bool    `json:"sealed,omitempty"`    // a final step has passed
	Jumped    bool    `json:"jumped,omitempty"`    // so some joins wait for branches that never ran
	Inherited bool    `json:"inherited,omitempty"` // someone has inherited hidden fields
	UrgedAt   int64   `json:"urgedAt,omitempty"`
	Replay    *replay `json:"replay,omitempty"`

	Moves   []pastMove `json:"moves,omitempty"`   // to other versions, also those of the instances that it called
	StoodIn []proxy    `json:"stoodIn,omitempty"` // so that what a move hides from a holder is hidden from them too

	Told       int64            `json:"told,omitempty"` // the sequence of the last report
	References []flow.Reference `json:"references,omitempty"`
}

// Events lists what the command did, in order.
func (in *Instance) Events() []Event { return in.events }

// Broken returns the failure to read a part, if there was one. It outranks whatever a command
// answered, since that answer rested on missing state.
func (in *Instance) Broken() error { return in.broken }

func (in *Instance) record(event Event) {
	if in.ahead == nil { // what is only foreseen is never saved
		in.events = append(in.events, event)
	}
}

func (in *Instance) next() int64 {
	in.Seq++
	return in.Seq
}

// newRef names something that lives with x.
func (in *Instance) newRef(x *Execution) ids.Ref { return ids.NewRef(x.page, in.next()) }

func (in *Instance) public(ref ids.Ref) string { return ids.Key{Root: in.id, Ref: ref}.String() }

func (in *Instance) instanceID(x *Execution) flow.InstanceID {
	return flow.InstanceID(in.public(x.process.Ref))
}

func (in *Instance) now() int64 { return in.world.Now().UnixMilli() }

// moment turns stored milliseconds into a time, and zero into no time.
func moment(millis int64) time.Time {
	if millis == 0 {
		return time.Time{}
	}
	return time.UnixMilli(millis).UTC()
}
