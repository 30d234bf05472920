package process

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/path"
	"github.com/assent-bpm/assent/internal/value"
)

// Loop is the state of a multi-instance body. Boundary events belong to the body, and its children are the items.
type Loop struct {
	Total   int `json:"total"`
	Started int `json:"started"`
	Done    int `json:"done,omitempty"`

	left bool // its token is on the way out
}

// Item marks one run of a multi-instance activity.
type Item struct {
	Index    int               `json:"index"`
	Gathered []json.RawMessage `json:"gathered,omitempty"` // for each aggregation; an item stays in the tree to hold them
}

var counters = []string{"nrOfInstances", "nrOfCompletedInstances", "nrOfActiveInstances"}

// counter answers Flowable's counters, which are computed and so cannot be tampered with.
func (l *Loop) counter(name string, sequential bool) (any, bool) {
	if l.Total == 0 || l.left { // with no total, it has yet to count its items
		return nil, false
	}
	switch name {
	case "nrOfInstances":
		return value.Int(l.Total), true
	case "nrOfCompletedInstances":
		return value.Int(l.Done), true
	case "nrOfActiveInstances":
		if sequential {
			return value.Int(1), true // as in Flowable, even between two items
		}
		return value.Int(l.Started - l.Done), true
	}
	return nil, false
}

func (in *Instance) beginLoop(body *Execution) error {
	settings, loop := body.node.Loop, body.Loop
	collection, err := in.collection(body)
	if err != nil {
		return err
	}
	loop.Total = len(collection)
	if settings.Cardinality != nil {
		at := in.at(body)
		count, err := at.value("cardinality", settings.Cardinality)
		if err != nil {
			return err
		}
		if loop.Total, err = expr.Int(count); err != nil || loop.Total < 0 || count == nil {
			return at.refuse("cardinality", settings.Cardinality, fmt.Errorf("it gives %s, which is no count", show(count)))
		}
	}
	switch {
	case loop.Total > flow.MaxItems:
		return refuseAt(body.node, flow.ErrLimit, "it would have %d items, and may have at most %d", loop.Total, flow.MaxItems)
	case loop.Total == 0:
		return in.finishLoop(body, ending{})
	}
	in.makeRoom(body, loop.Total)
	for loop.Started < loop.Total && (loop.Started == 0 || !settings.Sequential) {
		if err := in.beginItem(body, func(index int) (any, error) { return pick(body, collection, index) }); err != nil {
			return err
		}
	}
	return nil
}

func (in *Instance) collection(body *Execution) ([]any, error) {
	setting, at := body.node.Loop.Collection, in.at(body)
	if setting == nil {
		return nil, nil
	}
	v, err := at.value("collection", setting)
	if err != nil {
		return nil, err
	}
	if name, ok := v.(string); ok {
		if v, ok = in.lookup(body, name); !ok {
			return nil, at.refuse("collection", setting, &expr.UnknownVariableError{Name: name})
		}
	}
	list, ok := v.([]any)
	if !ok {
		return nil, at.refuse("collection", setting, errors.New("it gives "+show(v)+", and not a list"))
	}
	return list, nil
}

func pick(body *Execution, collection []any, index int) (any, error) {
	if index >= len(collection) {
		return nil, refuseAt(body.node, flow.ErrEvaluation, "it needs item %d of its collection, which has %d", index+1, len(collection))
	}
	return collection[index], nil
}

// reread gets an item from the collection as it is now. Of a long list that a variable holds, it reads no more than that.
func (in *Instance) reread(body *Execution, index int) (any, error) {
	name := strings.Trim(body.node.Loop.Collection.Source(), "$#{} \t\r\n")
	if owner := body.owner(name); owner.transient == nil {
		if item, ok := in.loadItem(owner.Vars[name], index); ok {
			return item, nil
		}
	}
	collection, err := in.collection(body)
	if err != nil {
		return nil, err
	}
	return pick(body, collection, index)
}

func (in *Instance) beginItem(body *Execution, element func(index int) (any, error)) error {
	settings, loop := body.node.Loop, body.Loop
	item := in.spawnPaged(body)
	item.Item = &Item{Index: loop.Started}
	loop.Started++
	in.moveTo(item, body.node)
	item.Visit.Round = body.Visit.Round
	in.plan(item, in.approach)
	if settings.Collection != nil && settings.ElementVariable != "" {
		v, err := element(item.Item.Index)
		if err != nil {
			return err
		}
		if err := in.seed(item, settings.ElementVariable, v); err != nil {
			return err
		}
	}
	if settings.IndexVariable == "" {
		return nil
	}
	return in.seed(item, settings.IndexVariable, item.Item.Index)
}

func (in *Instance) finishItem(item *Execution) error {
	body := item.parent
	settings, loop := body.node.Loop, body.Loop
	loop.Done++ // before its end listeners, which count it
	if err := in.notify(item, item.node.Listeners, model.OnEnd); err != nil {
		return err
	}
	in.closeVisit(item, false)
	in.rememberUndo(item)
	body.Visit.Decided = body.Visit.Decided || decided(&item.Visit) || item.Path.Holds(decided)
	body.Visit.Passed = max(body.Visit.Passed, item.Visit.Passed)
	if body.Paging == nil { // for a direct return. The items of a long activity are asked again.
		if body.Path == nil {
			body.Path = path.Path{}
		}
		body.Path[itemName(item)] = &path.Visit{Seq: item.Visit.Seq, Passage: item.Visit.Passage, Inner: item.Path}
	}
	enough := false
	if settings.Completion != nil {
		var err error // as in Flowable, the condition does not see the item's own variables
		if enough, err = in.at(body).truth("completion condition", settings.Completion); err != nil {
			return err
		}
	}
	if err := in.retireItem(item); err != nil {
		return err
	}
	switch {
	case enough || loop.Done == loop.Total:
		return in.finishLoop(body, ending{outcome: flow.Terminated, reason: "the completion condition of " + describe(body.node) + " held", tasks: flow.TaskNotNeeded})
	case settings.Sequential:
		return in.beginItem(body, func(index int) (any, error) { return in.reread(body, index) })
	}
	return nil
}

// finishLoop cancels the items that still run, and leaves the activity.
func (in *Instance) finishLoop(body *Execution, why ending) error {
	var finished []*Execution
	if len(body.node.Loop.Aggregations) > 0 {
		finished = slices.DeleteFunc(in.children(body), func(item *Execution) bool { return item.Item.Gathered == nil })
	}
	if err := in.aggregate(body, finished, false); err != nil {
		return err
	}
	if body.Loop.Done < body.Loop.Started || len(finished) > 0 {
		if err := in.cancelInside(body, why); err != nil {
			return err
		}
	}
	body.Loop.Started = body.Loop.Done
	return in.complete(body)
}
