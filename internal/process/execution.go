package process

import (
	"iter"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/path"
)

// Execution is a token at a node. At a process, sub-process or multi-instance activity it is also
// the scope of the tokens inside. It follows the first flow out of a node, keeping its local variables.
type Execution struct {
	Ref      ids.Ref      `json:"id,omitempty"`
	NodeID   string       `json:"at,omitempty"` // empty at the root of a process
	Visit    path.Visit   `json:"visit,omitzero"`
	Since    int64        `json:"since,omitempty"` // when it entered its node; zero if it has not, or has left
	Via      string       `json:"via,omitempty"`   // the flow by which it came to the join where it waits
	Vars     variables    `json:"vars,omitempty"`
	Children []*Execution `json:"children,omitempty"`
	Path     path.Path    `json:"path,omitempty"`

	Process       *Process        `json:"process,omitempty"`
	Task          *Task           `json:"task,omitempty"`
	Loop          *Loop           `json:"loop,omitempty"`   // it is the body of a multi-instance activity
	Item          *Item           `json:"item,omitempty"`   // it is one item of such a body
	Round         *Round          `json:"round,omitempty"`  // it is at an approval step, and its children are the seats
	Seat          *Seat           `json:"seat,omitempty"`   // it is one such seat, and its children are the people added to it
	Paging        *Paging         `json:"paging,omitempty"` // its many items or seats are on pages of their own
	Target        bool            `json:"target,omitempty"` // a return or a jump put it here, so its people are asked whatever went before
	Jobs          []*Job          `json:"jobs,omitempty"`
	Subscriptions []*Subscription `json:"subs,omitempty"`
	Undoable      undoStack       `json:"undo,omitzero"`         // what its scope can compensate, or a throw event still has to
	Interrupted   bool            `json:"interrupted,omitempty"` // an event sub-process has replaced its scope's own flow

	node       *model.Node
	parent     *Execution
	process    *Execution // the nearest one with a Process, which may be itself
	page       int
	transient  map[string]any
	closedTask *Task // the one that this command closed here
	completed  int64 // the visit whose work this command completed
	touched    bool  // a token has moved in this scope
	changed    bool  // a variable has changed in this process
	ending     bool  // its process is being cancelled
	gone       bool
}

// spawn makes a token in a scope. It is at no node yet.
func (in *Instance) spawn(scope *Execution, from ...int64) *Execution {
	x := &Execution{parent: scope, process: scope.process, page: scope.page, Visit: path.Visit{From: from}}
	x.Ref = in.newRef(x)
	scope.Children = append(scope.Children, x)
	return x
}

// remove takes a token that holds nothing any more out of the tree.
func (in *Instance) remove(x *Execution) {
	x.gone = true
	in.dropVariables(x, x.Ref, &x.Vars)
	siblings := &x.parent.Children
	if x.page != x.parent.page {
		siblings = &in.pages[x.page].Items
	}
	if at := slices.Index(*siblings, x); at >= 0 {
		*siblings = slices.Delete(*siblings, at, at+1)
	}
	in.touch(x.parent)
}

// children lists all that x holds, reading its pages.
// The caller may remove from the tree while it goes through the list.
func (in *Instance) children(x *Execution) []*Execution {
	var items []*Execution
	for _, p := range in.pagesOf(x) {
		items = append(items, p.Items...)
	}
	return append(items, x.Children...)
}

// walk visits x and everything below it, parents first.
func (in *Instance) walk(x *Execution) iter.Seq[*Execution] {
	return func(yield func(*Execution) bool) { descend(x, in.children, yield) }
}

// near is walk without going on to other pages.
func near(tops ...*Execution) iter.Seq[*Execution] {
	return func(yield func(*Execution) bool) {
		for _, top := range tops {
			if !descend(top, func(x *Execution) []*Execution { return x.Children }, yield) {
				return
			}
		}
	}
}

// loaded visits what has been read so far: the head, and then the pages in order.
func (in *Instance) loaded() iter.Seq[*Execution] {
	tops := []*Execution{in.Root}
	for _, number := range slices.Sorted(maps.Keys(in.pages)) {
		tops = append(tops, in.pages[number].Items...)
	}
	return near(tops...)
}

func descend(x *Execution, children func(*Execution) []*Execution, yield func(*Execution) bool) bool {
	if !yield(x) {
		return false
	}
	for _, child := range children(x) {
		if !descend(child, children, yield) {
			return false
		}
	}
	return true
}

// find returns the first execution on a ref's page that matches.
func (in *Instance) find(ref ids.Ref, matches func(*Execution) bool) *Execution {
	tops := []*Execution{in.Root}
	if ref.Page() != 0 {
		p := in.readPage(ref.Page())
		if p == nil {
			return nil
		}
		tops = p.Items
	}
	for x := range near(tops...) {
		if matches(x) {
			return x
		}
	}
	return nil
}

// outward goes from x through the scopes around it, to the root of its own process.
func (x *Execution) outward() iter.Seq[*Execution] {
	return func(yield func(*Execution) bool) {
		for at := x; yield(at) && at.Process == nil; {
			at = at.parent
		}
	}
}

// callers goes from the process of x through the processes that called it.
func (x *Execution) callers() iter.Seq[*Execution] {
	return func(yield func(*Execution) bool) {
		for at := x.process; yield(at) && at.parent != nil; {
			at = at.parent.process
		}
	}
}

// isScope reports whether x runs the inside of a process or sub-process.
func (x *Execution) isScope() bool { return x.node != nil && x.node.IsScope() && x.Loop == nil }

// scope is the process or sub-process in which x moves.
func (x *Execution) scope() *Execution {
	at := x.parent
	for !at.isScope() {
		at = at.parent
	}
	return at
}

func (x *Execution) definition() *Definition { return x.process.Process.definition }

func (x *Execution) nodeNamed(id string) *model.Node { return x.definition().Model.Nodes[id] }
