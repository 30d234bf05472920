package process

import (
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/value"
)

// retireItem removes an item that has finished, or strips it to what its aggregations will need.
func (in *Instance) retireItem(item *Execution) error {
	aggregations := item.node.Loop.Aggregations
	if len(aggregations) == 0 {
		in.remove(item)
		return nil
	}
	for _, aggregation := range aggregations {
		gathered, err := in.gather(item, aggregation)
		if err != nil {
			return err
		}
		item.Item.Gathered = append(item.Item.Gathered, value.Encode(gathered))
	}
	in.dropVariables(item, item.Ref, &item.Vars)
	item.Path = nil
	return nil
}

func (in *Instance) gather(item *Execution, aggregation model.Aggregation) (map[string]any, error) {
	gathered := map[string]any{}
	for _, m := range aggregation.Variables {
		if _, has := in.lookup(item, m.Source); has || m.Expression != nil {
			if err := in.at(item).mapInto(gathered, []model.Mapping{m}); err != nil {
				return nil, err
			}
		}
	}
	return gathered, nil
}

// aggregate sets the lists of a loop from some of its items: all the lists, or only those that can be read early.
func (in *Instance) aggregate(body *Execution, items []*Execution, overview bool) error {
	for i, aggregation := range body.node.Loop.Aggregations {
		if overview && !aggregation.Overview {
			continue
		}
		target, err := in.at(body).text("aggregation target", aggregation.Target)
		if err != nil {
			return err
		}
		list := make([]any, len(items))
		for n, item := range items {
			if item.Item.Gathered != nil {
				list[n] = in.load(item.Item.Gathered[i])
			} else if list[n], err = in.gather(item, aggregation); err != nil {
				return err
			}
		}
		owner := body.parent.home(target)
		if aggregation.Transient && !overview {
			in.unset(owner, owner.Ref, owner.Vars, target)
			owner.setTransient(target, list)
		} else if err := in.setOwn(owner, flow.Variables{target: list}); err != nil {
			return err
		}
	}
	return nil
}

// refreshOverviews brings the lists of running loops up to date, once every token waits.
func (in *Instance) refreshOverviews() error {
	for x := range in.loaded() {
		if x.Loop != nil && x.Loop.Done < x.Loop.Started && hasOverview(x.node.Loop) {
			if err := in.aggregate(x, in.children(x), true); err != nil {
				return err
			}
		}
	}
	return nil
}

func hasOverview(loop *model.Loop) bool {
	for _, aggregation := range loop.Aggregations {
		if aggregation.Overview {
			return true
		}
	}
	return false
}

// dropOverviews removes the unfinished lists of a loop that is cancelled.
func (in *Instance) dropOverviews(body *Execution) {
	for _, aggregation := range body.node.Loop.Aggregations {
		if target, err := in.at(body).text("aggregation target", aggregation.Target); err == nil && aggregation.Overview {
			owner := body.parent.home(target)
			in.unset(owner, owner.Ref, owner.Vars, target)
		}
	}
}
