package process

import (
	"fmt"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/path"
)

// step is one small move of one token. Tokens take turns, as they do in Flowable,
// and no loop in a model deepens the stack.
type step struct {
	x     *Execution
	visit int64
	do    func(*Execution) error
}

func (in *Instance) plan(x *Execution, do func(*Execution) error) {
	in.queue = append(in.queue, step{x, x.Visit.Seq, do})
}

// settle runs until every token waits.
func (in *Instance) settle() error {
	for {
		for len(in.queue) > 0 && in.broken == nil {
			next := in.queue[0]
			in.queue = in.queue[1:]
			if next.x.gone || next.x.Visit.Seq != next.visit {
				continue // it was cancelled or sent elsewhere meanwhile
			}
			if err := next.do(next.x); err != nil && !in.ahead.parks(next.x, err) {
				return err
			}
			if err := in.withinLimits(next.x); err != nil {
				return err
			}
		}
		if in.broken != nil {
			return in.broken
		}
		if err := in.examineJoins(); err != nil {
			return err
		}
		if len(in.queue) == 0 {
			if err := in.examineConditions(); err != nil {
				return err
			}
		}
		if len(in.queue) == 0 && len(in.touched) == 0 {
			return in.refreshOverviews()
		}
	}
}

// withinLimits stops a model that runs or multiplies without end, after a step of x.
// Joins and paths look through all the tokens of a scope, so these need a bound of their own.
func (in *Instance) withinLimits(x *Execution) error {
	switch {
	case max(in.entered, len(in.queue)) > flow.MaxSteps:
		return refuseAt(x.node, flow.ErrLimit, "more than %d steps without a wait; the model loops without end, or has too many items", flow.MaxSteps)
	case x.parent != nil && len(x.parent.Children) > flow.MaxItems:
		return refuseAt(x.node, flow.ErrLimit, "its scope would hold more than %d tokens; the model forks without end", flow.MaxItems)
	}
	return nil
}

// moveTo begins a visit. The token has yet to enter the node.
func (in *Instance) moveTo(x *Execution, node *model.Node) {
	x.node, x.NodeID = node, node.ID
	x.Visit = path.Visit{Seq: in.next(), Round: x.parent.Path.NextRound(node.ID), From: x.Visit.From}
	in.touch(x.parent)
}

// launch puts a new token on a node.
func (in *Instance) launch(scope *Execution, node *model.Node, from ...int64) *Execution {
	x := in.spawn(scope, from...)
	in.moveTo(x, node)
	in.plan(x, in.approach)
	return x
}

// approach enters a node, or leaves that to a job.
func (in *Instance) approach(x *Execution) error {
	if x.node.Async && (x.node.Loop == nil || x.Item != nil) {
		in.schedule(x, &Job{Kind: flow.EnterJob, Node: x.NodeID})
		return nil
	}
	return in.enter(x)
}

// enter begins a node's work. As in Flowable its boundary events then begin to listen, and so see what that has set.
func (in *Instance) enter(x *Execution) error {
	if x.node.Loop != nil && x.Item == nil {
		x.Loop = &Loop{}
	}
	visit := x.Visit.Seq
	if err := in.openVisit(x); err != nil {
		return err
	}
	if err := in.work(x); err != nil || x.gone || x.Visit.Seq != visit || x.completed == visit {
		return err
	}
	return in.listenAtBoundary(x)
}

func (in *Instance) work(x *Execution) error {
	if done, err := in.ahead.enters(x); done {
		return err
	}
	if x.Loop != nil {
		return in.beginLoop(x)
	}
	skip, err := in.skips(x)
	if err != nil {
		return err
	}
	if skip {
		return in.complete(x)
	}
	return in.behave(x)
}

// arriveAt opens a visit to a node whose work is already under way.
func (in *Instance) arriveAt(x *Execution) error {
	if err := in.openVisit(x); err != nil {
		return err
	}
	return in.listenAtBoundary(x)
}

func (in *Instance) listenAtBoundary(x *Execution) (err error) {
	for i := 0; i < len(x.node.Boundaries) && x.Item == nil && err == nil; i++ {
		err = in.listen(x, x.node.Boundaries[i])
	}
	return err
}

// behave does what the node's kind calls for. A behaviour ends by calling complete, at once or when what it waits for comes.
func (in *Instance) behave(x *Execution) error {
	switch x.node.Kind {
	case model.StartEvent, model.BoundaryEvent, model.ManualTask, model.ParallelGateway, model.InclusiveGateway:
		return in.complete(x)
	case model.ExclusiveGateway:
		return in.branch(x)
	case model.EndEvent, model.ThrowEvent:
		return in.throw(x)
	case model.CatchEvent:
		return in.catch(x)
	case model.EventGateway:
		return in.race(x)
	case model.PlainTask:
		return in.assignVariables(x)
	case model.UserTask:
		if x.node.Step != nil {
			return in.openStep(x)
		}
		return in.openTask(x)
	case model.ReceiveTask:
		return nil
	case model.ServiceTask:
		return in.serve(x)
	case model.SubProcess, model.Transaction:
		return in.openScope(x, x.node.Start())
	case model.CallActivity:
		return in.call(x)
	default:
		return fmt.Errorf("a token cannot enter %s %q", x.node.Kind, x.NodeID)
	}
}

func (in *Instance) openVisit(x *Execution) error {
	in.entered++
	x.Since = in.now()
	in.record(in.visitEvent(x))
	return in.notify(x, x.node.Listeners, model.OnStart)
}

// closeVisit ends the stay at a node, and with it all that the token listened for there.
func (in *Instance) closeVisit(x *Execution, cancelled bool) {
	in.deafen(x)
	if x.Since != 0 {
		in.record(in.visitEnded(x, cancelled))
	}
	x.Since, x.Via = 0, ""
}

// complete says that a node has done its work.
func (in *Instance) complete(x *Execution) error {
	in.deafen(x)
	x.completed = x.Visit.Seq
	if x.node.Final {
		in.seal(x)
	}
	switch {
	case x.Item != nil: // at once, so that a completion condition can spare the items that have yet to run
		return in.finishItem(x)
	case x.node.AsyncLeave:
		in.schedule(x, &Job{Kind: flow.LeaveJob, Node: x.NodeID})
	default:
		in.plan(x, in.leave)
	}
	return nil
}

// resume completes a node that was waiting, and runs on from it.
func (in *Instance) resume(x *Execution) error {
	if err := in.complete(x); err != nil {
		return err
	}
	return in.settle()
}

// leave sends a token down the flows out of its node. As in Flowable, the variables of a sub-process
// are gone before its end listeners run, and those of a loop before the conditions of its flows.
func (in *Instance) leave(x *Execution) error {
	if x.isScope() {
		in.rememberUndo(x)
		if len(x.Vars) > 0 {
			x.Visit.Locals = in.keep(in.loadAll(x.Vars))
		}
		in.forget(x)
	}
	if err := in.notify(x, x.node.Listeners, model.OnEnd); err != nil {
		return err
	}
	if x.Loop != nil {
		in.forget(x)
		x.Loop.left = true
	}
	flows, err := in.route(x)
	if err != nil {
		return err
	}
	return in.depart(x, flows)
}

func (in *Instance) forget(x *Execution) {
	in.dropVariables(x, x.Ref, &x.Vars)
	x.transient = nil
}

func (in *Instance) depart(x *Execution, flows []*model.Flow) error {
	in.closeVisit(x, false)
	if x.Loop == nil && !x.isScope() {
		in.rememberUndo(x)
	}
	in.addToPath(x)
	from := x.Visit.Seq
	if x.node.IsScope() || x.Loop != nil {
		x.Loop, x.Undoable, x.Interrupted = nil, undoStack{}, false
	}
	x.Path, x.Paging, x.Target = nil, nil, false
	if len(flows) == 0 {
		in.plan(x, in.finish)
	}
	for i, f := range flows {
		token := x
		if i > 0 {
			token = in.spawn(x.parent)
			token.node, token.NodeID = x.node, x.NodeID
		}
		token.Visit = path.Visit{From: []int64{from}}
		in.plan(token, func(token *Execution) error { return in.follow(token, f) })
	}
	return nil
}

func (in *Instance) addToPath(x *Execution) {
	scope := x.parent
	if scope.Path == nil {
		scope.Path = path.Path{}
	}
	x.Visit.Inner = x.Path
	scope.Path.Add(x.NodeID, x.Visit, func(yield func(*path.Visit) bool) {
		for _, token := range scope.Children {
			if !yield(&token.Visit) {
				return
			}
		}
	})
}

func (in *Instance) notifyFlow(x *Execution, f *model.Flow) error {
	for _, on := range []model.Moment{model.OnStart, model.OnTake, model.OnEnd} {
		if err := in.notify(x, f.Listeners, on); err != nil {
			return err
		}
	}
	return nil
}

func (in *Instance) follow(x *Execution, f *model.Flow) error {
	if err := in.notifyFlow(x, f); err != nil {
		return err
	}
	if f.To.IsScope() || f.To.Loop != nil { // as in Flowable, a new scope does not inherit the token's own variables
		in.dropVariables(x, x.Ref, &x.Vars)
	}
	in.moveTo(x, f.To)
	in.plan(x, func(x *Execution) error {
		if f.To.IsJoin() {
			return in.arrive(x, f)
		}
		return in.approach(x)
	})
	return nil
}
