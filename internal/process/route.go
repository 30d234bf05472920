package process

import (
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// branch is an exclusive gateway. As in Flowable it decides on entry, a turn before it leaves.
func (in *Instance) branch(x *Execution) error {
	if x.node.AsyncLeave {
		return in.complete(x)
	}
	flows, err := in.route(x)
	in.plan(x, func(x *Execution) error {
		if err := in.notify(x, x.node.Listeners, model.OnEnd); err != nil {
			return err
		}
		return in.depart(x, flows)
	})
	return err
}

// route chooses the flows out of a node, in the order of the file.
func (in *Instance) route(x *Execution) ([]*model.Flow, error) {
	node := x.node
	if node.Kind == model.ParallelGateway || len(node.Out) == 0 {
		return node.Out, nil
	}
	var taken []*model.Flow
	conditional := false
	for _, f := range node.Out {
		if f == node.Default {
			continue
		}
		conditional = conditional || f.Condition != nil
		holds, err := in.holds(x, f)
		if err != nil {
			return nil, err
		}
		if holds {
			if taken = append(taken, f); node.Kind == model.ExclusiveGateway {
				break
			}
		}
	}
	if len(taken) == 0 {
		if node.Default == nil {
			return nil, refuseAt(node, flow.ErrEvaluation, "no condition on the flows out of it holds, and it has no default flow")
		}
		taken = append(taken, node.Default)
	}
	if conditional {
		for _, f := range taken {
			x.Visit.Took = append(x.Visit.Took, f.ID)
		}
	}
	return taken, nil
}

func (in *Instance) holds(x *Execution, f *model.Flow) (bool, error) {
	what, condition := "condition", f.Condition
	if f.Skip != nil && in.skipping(x) {
		what, condition = "skip expression", f.Skip
	}
	if condition == nil {
		return true, nil
	}
	return in.at(x).onFlow(f).truth(what, condition)
}

// skips reports whether a node's work is to be left out.
func (in *Instance) skips(x *Execution) (bool, error) {
	if x.node.Skip == nil || !in.skipping(x) {
		return false, nil
	}
	return in.at(x).truth("skip expression", x.node.Skip)
}

func (in *Instance) skipping(x *Execution) bool {
	for _, name := range []string{"_ACTIVITI_SKIP_EXPRESSION_ENABLED", "_FLOWABLE_SKIP_EXPRESSION_ENABLED"} {
		if enabled, _ := in.lookup(x, name); enabled != nil {
			return enabled == true || x.definition().Model.AlwaysSkips
		}
	}
	return x.definition().Model.AlwaysSkips
}
