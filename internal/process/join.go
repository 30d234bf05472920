package process

import (
	"fmt"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/path"
)

// An arrival is a token that waits at a join. It belongs to one incoming flow and one activation
// of the scope, is used up when the join fires, and goes when the scope does.

func (in *Instance) arrive(x *Execution, by *model.Flow) error {
	x.Via = by.ID
	return in.fireIfFull(x)
}

// fireIfFull fires the join of an arrival, if every flow has one.
func (in *Instance) fireIfFull(x *Execution) error {
	if arrivals := arrivalsAt(x.parent, x.node); len(arrivals) == len(x.node.In) {
		return in.fireJoin(arrivals)
	}
	return nil
}

// arrivalsAt returns the oldest arrival on each flow that has one.
func arrivalsAt(scope *Execution, join *model.Node) map[string]*Execution {
	arrivals := map[string]*Execution{}
	for _, x := range scope.Children {
		if x.Via != "" && x.node == join && (arrivals[x.Via] == nil || x.Visit.Seq < arrivals[x.Via].Visit.Seq) {
			arrivals[x.Via] = x
		}
	}
	return arrivals
}

// fireJoin merges arrivals into the latest of them, which enters the gateway.
func (in *Instance) fireJoin(arrivals map[string]*Execution) error {
	var latest *Execution
	for _, x := range arrivals {
		if latest == nil || x.Visit.Seq > latest.Visit.Seq {
			latest = x
		}
	}
	var used []path.Arrival
	var from []int64
	for _, f := range latest.node.In {
		if x := arrivals[f.ID]; x != nil {
			used = append(used, path.Arrival{Flow: f.ID, From: x.Visit.From})
			from = append(from, x.Visit.From...)
			if in.deafen(x); x != latest {
				in.remove(x)
			}
		}
	}
	latest.Via, latest.Visit.From = "", path.Union(from)
	in.moveTo(latest, latest.node)
	latest.Visit.Arrivals = used
	return in.approach(latest)
}

func (in *Instance) touch(scope *Execution) {
	if !scope.touched {
		scope.touched = true
		in.touched = append(in.touched, scope)
	}
}

// examineJoins looks at the scopes where tokens have moved, once none is moving.
// In each it fires at most one inclusive join, since that sets a token moving again.
func (in *Instance) examineJoins() error {
	scopes := in.touched
	in.touched = nil
	for _, scope := range scopes {
		if scope.touched = false; scope.gone || !scope.isScope() {
			continue
		}
		if arrivals := readyJoin(scope); arrivals != nil {
			if err := in.fireJoin(arrivals); err != nil {
				return err
			}
		} else {
			in.reportDeadlock(scope)
		}
	}
	return nil
}

func readyJoin(scope *Execution) map[string]*Execution {
	var seen []*model.Node
	for _, x := range scope.Children {
		if x.Via == "" || x.node.Kind != model.InclusiveGateway || slices.Contains(seen, x.node) {
			continue
		}
		seen = append(seen, x.node)
		if arrivals := arrivalsAt(scope, x.node); !awaitsMore(scope, x.node, arrivals) {
			return arrivals
		}
	}
	return nil
}

// awaitsMore is BPMN's rule for an inclusive join: it waits for a token that
// can reach a flow with no arrival, and cannot reach a flow that has one.
func awaitsMore(scope *Execution, join *model.Node, arrivals map[string]*Execution) bool {
	toEmpty, toFull := map[*model.Node]bool{join: true}, map[*model.Node]bool{join: true}
	for _, f := range join.In {
		if arrivals[f.ID] == nil {
			markUpstream(f.From, toEmpty)
		} else {
			markUpstream(f.From, toFull)
		}
	}
	// What a token's own boundary events might send does not stand for the token, which is still to come.
	leadsToFull := func(f *model.Flow) bool {
		return f.To == join && arrivals[f.ID] != nil || f.To != join && toFull[f.To]
	}
	return slices.ContainsFunc(scope.Children, func(x *Execution) bool {
		return x.node != join && toEmpty[x.node] && !slices.ContainsFunc(x.node.Out, leadsToFull)
	})
}

// reportDeadlock raises an incident when all that is left of a scope waits at joins,
// so that such an instance does not sit unseen for ever.
func (in *Instance) reportDeadlock(scope *Execution) {
	if len(scope.Children) == 0 || slices.ContainsFunc(scope.Children, func(x *Execution) bool { return x.Via == "" || len(x.Jobs) > 0 }) {
		return
	}
	x := scope.Children[0]
	arrivals := arrivalsAt(scope, x.node)
	missing := x.node.In[slices.IndexFunc(x.node.In, func(f *model.Flow) bool { return arrivals[f.ID] == nil })]
	in.schedule(x, &Job{
		Kind: flow.DeadlockJob, Node: x.NodeID, Incident: true,
		Error: fmt.Sprintf("%s can never fire: no token is left to come by flow %q", describe(x.node), missing.ID),
	})
}
