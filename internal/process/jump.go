package process

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/path"
)

// Jump moves an instance to a step of its own process. Backwards it is a return. Forwards it cancels
// everything that is live, and the steps that it passes over are not on the path.
func (in *Instance) Jump(ref ids.Ref, jump flow.Jump) error {
	if err := in.steer(ref, flow.ActJump, flow.Action{By: jump.By, Comment: jump.Comment}, flow.Variables{"to": jump.To}); err != nil {
		return err
	}
	root := in.Root
	node := root.nodeNamed(jump.To)
	if node == nil || !canJumpTo(node) || isApplicantStep(node) && !in.hasApplicantStep() {
		return flow.ErrInvalid.Refuse("there is no step %.200q to jump to", jump.To).OnField("to")
	}
	earlier := in.standing(root).where(func(s *stop) bool { return s.node == node && s.scope.process == root })
	if isApplicantStep(node) {
		if earlier = in.before(root); len(earlier) == 0 {
			return flow.ErrState.Refuse("instance %s is with its applicant already", in.public(0)).Coded(flow.CodeWithApplicant)
		}
	}
	for x := range in.walk(root) {
		if x.Since != 0 && x.Seat == nil && x.process == root && x.parent.isScope() {
			in.markFollowed(x)
		}
	}
	var err error
	switch {
	case len(earlier) > 0 && earlier[0].visit.Sealed, len(earlier) == 0 && in.leadsToFinal(node):
		return flow.ErrState.Refuse("a final step has passed, and %q is not after it", jump.To).Coded(flow.CodeFinalStepPassed).OnField("to")
	case len(earlier) > 0:
		err = in.returnTo(earlier[0], false, jump.Comment)
	default:
		err = in.leap(node)
	}
	if err != nil {
		return err
	}
	return in.settle()
}

// canJumpTo takes steps and waits, but none within what only an event or a multi-instance activity can open.
func canJumpTo(node *model.Node) bool {
	for around := node.Parent; around != nil; around = around.Parent {
		if around.Loop != nil || around.Kind == model.EventSubProcess || around.ForCompensation {
			return false
		}
	}
	return (node.IsActivity() || node.Kind == model.CatchEvent) && node.Kind != model.EventSubProcess && !node.ForCompensation
}

// leadsToFinal reports whether a step that is sealed would be reached again from a node.
func (in *Instance) leadsToFinal(from *model.Node) bool {
	if !in.Sealed {
		return false
	}
	ahead := downstream(from, nil)
	ahead[from] = true
	for x := range in.walk(in.Root) {
		if x.Visit.Sealed && ahead[x.node] {
			return true
		}
	}
	return slices.ContainsFunc(in.standing(in.Root), func(s *stop) bool { return s.visit.Sealed && ahead[s.node] })
}

func (in *Instance) leap(to *model.Node) error {
	var nodes []*model.Node
	for node := to; node.Parent != nil; node = node.Parent {
		nodes = append(nodes, node)
	}
	slices.Reverse(nodes)
	scope := in.Root
	in.Replay, in.Jumped = nil, true
	if in.atApplicant() != nil {
		in.passApplicantStep()
		if err := in.prepareScope(scope); err != nil {
			return err
		}
	}
	for _, node := range nodes {
		var from []int64
		var inside *Execution // a sub-process that is running already is entered where it is
		for _, token := range in.children(scope) {
			if token.node == node && node != to && inside == nil && token.Since != 0 {
				inside = token
				continue
			}
			from = path.Union(from, token.Visit.From)
			if err := in.abort(token, undoing("a jump")); err != nil {
				return err
			}
		}
		if inside == nil {
			inside = in.spawn(scope, in.undoAhead(scope, node, from)...)
			in.moveTo(inside, node)
		}
		in.fillJoins(scope)
		if scope = inside; node != to && inside.Since == 0 {
			if err := in.openContainer(inside); err != nil {
				return err
			}
		}
	}
	scope.Target = true
	in.plan(scope, in.approach)
	return nil
}

// undoAhead undoes what has passed beyond a node that was left out, since it will be passed again.
// It returns what a token there follows from: the given visits, or for those now undone what led to them.
func (in *Instance) undoAhead(scope *Execution, node *model.Node, from []int64) []int64 {
	ahead, behind := downstream(node, nil), map[*model.Node]bool{}
	markUpstream(node, behind) // in a loop, what led here lies ahead too
	passed, _ := stopsOf(scope, nil, scope.Path, nil, nil)
	for _, s := range slices.Backward(passed) {
		if s.within != nil || s.node != node && (!ahead[s.node] || behind[s.node]) {
			continue
		}
		if at := slices.Index(from, s.visit.Seq); at >= 0 {
			from = path.Union(from[:at], from[at+1:], s.visit.From)
		}
		in.undo(scope, s.node, s.visit)
		scope.Path[s.node.ID] = &path.Visit{Round: s.visit.Round, Undone: true}
	}
	return from
}

// fillJoins stands in for the branches that a jump has left out, so that the parallel joins ahead can fire.
// Such an arrival follows from no visit, and is placed anew whenever a token is moved by hand.
func (in *Instance) fillJoins(scope *Execution) {
	for _, x := range in.children(scope) {
		if x.Via != "" && len(x.Visit.From) == 0 {
			in.remove(x)
		}
	}
	for _, join := range scope.node.Children {
		if !join.IsJoin() || join.Kind != model.ParallelGateway {
			continue
		}
		arrivals := arrivalsAt(scope, join)
		missing := slices.DeleteFunc(slices.Clone(join.In), func(f *model.Flow) bool {
			upstream := map[*model.Node]bool{join: true}
			markUpstream(f.From, upstream)
			return slices.ContainsFunc(scope.Children, func(x *Execution) bool { return x.node != join && upstream[x.node] })
		})
		if len(missing) == len(join.In) {
			continue // no token is on its way there
		}
		for _, f := range missing {
			if arrivals[f.ID] == nil {
				in.wait(scope, join, f.ID, nil)
			}
		}
	}
}
