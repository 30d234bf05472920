package review

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

const (
	// mostTrials bounds the combinations of values that one choice is tried with.
	mostTrials = 256
	// mostTriedBytes bounds the text of the conditions that are tried in one process. The rest count as not understood.
	mostTriedBytes = 256 << 10
)

// comparison is a condition that only compares.
type comparison struct {
	condition  *expr.Expression // a copy, since one that has been evaluated keeps its tree
	thresholds map[string][]any
}

// conditions knows which values are worth trying on the conditions of a process.
type conditions struct {
	fields   map[string]flow.Field
	options  map[string][]any // of each choice field, and then nil; every gateway that reads the field shares them
	plain    map[*model.Flow]comparison
	read     map[string]bool // the fields that any condition reads
	assigned map[string]bool // the variables that a step sets, which need not be among a field's options
}

func readConditions(p *model.Process) conditions {
	c := conditions{fields: map[string]flow.Field{}, options: map[string][]any{}, plain: map[*model.Flow]comparison{}, read: map[string]bool{}, assigned: p.Assigned()}
	if p.Policy.Form != nil {
		for _, field := range p.Policy.Form.Fields() {
			if c.fields[field.Name] = field; field.Type == flow.ChoiceField {
				c.options[field.Name] = optionsOf(field)
			}
		}
	}
	room := mostTriedBytes
	for n := range p.All() {
		for _, f := range n.Out {
			if f.Condition == nil || f.Skip != nil {
				continue
			}
			for _, name := range f.Condition.Variables() {
				if _, isField := c.fields[name]; isField {
					c.read[name] = true
				}
			}
			if size := len(f.Condition.Source()); size <= room {
				room -= size
				c.study(f)
			}
		}
	}
	return c
}

func optionsOf(field flow.Field) []any {
	values := make([]any, len(field.Options)+1)
	for i, option := range field.Options {
		values[i] = option.Value
	}
	return values
}

func (c conditions) study(f *model.Flow) {
	if own, err := expr.Compile(f.Condition.Source()); err == nil {
		if thresholds, ok := own.Thresholds(); ok {
			c.plain[f] = comparison{own, thresholds}
		}
	}
}

// trial is a value for each variable, and so the scope of a condition.
type trial map[string]any

func (t trial) Variable(name string) (any, bool, error) {
	v, found := t[name]
	return v, found, nil
}

func (trial) Function(string) (expr.Function, bool) { return nil, false }

// holds reports whether a flow is open under some values, if that can be known.
func (c conditions) holds(f *model.Flow, values trial) (holds, known bool) {
	if f.Condition == nil {
		return true, f.Skip == nil
	}
	plain, isPlain := c.plain[f]
	if !isPlain {
		return false, false
	}
	v, err := plain.condition.Eval(values)
	return v == true, err == nil
}

// thresholds gathers those of the flows out of a node.
func (c conditions) thresholds(n *model.Node) map[string][]any {
	all := map[string][]any{}
	for _, f := range n.Out {
		for name, literals := range c.plain[f].thresholds {
			all[name] = append(all[name], literals...)
		}
	}
	return all
}

// possible lists a value on each threshold and in each gap between them, whatever the variable may hold.
func possible(thresholds []any) []any { return append(around(thresholds, true), nil) }

// likely is possible for what a variable is meant to hold.
func (c conditions) likely(name string, thresholds []any) (values []any) {
	field, isField := c.fields[name]
	if values = c.options[name]; values == nil {
		values = append(around(thresholds, isField && (field.Decimals == nil || *field.Decimals > 0)), nil)
	}
	if isField && mayBeBlank(field) || slices.Contains(thresholds, nil) {
		return values
	}
	return values[:len(values)-1]
}

func mayBeBlank(field flow.Field) bool {
	return field.Default == nil && (field.ShownWhen != "" || !field.Required && field.Computed == "")
}

// blankTime warns of a timer that takes its time from a field that may be blank.
// Where any condition reads the field, that is trusted to guard the timer.
func (c conditions) blankTime(n *model.Node) flow.Problems {
	if n.Event == nil || n.Event.Timer == nil || n.Event.Timer.When == nil {
		return nil
	}
	when := n.Event.Timer.When
	names := when.Variables()
	if len(names) != 1 || c.read[names[0]] {
		return nil
	}
	field, isField := c.fields[names[0]]
	if text, err := when.Text(trial{field.Name: nil}); !isField || !mayBeBlank(field) || text != "" || err != nil {
		return nil
	}
	warning := n.Place().Warning("its time is the field %q, so a request that leaves that blank is refused here; make the field required, or branch on it first", field.Name)
	return flow.Problems{warning.Coded("blankTime", "field", cmp.Or(field.Label, field.Name))}
}

func around(thresholds []any, fractions bool) (values []any) {
	var numbers []float64
	seen, other := map[any]bool{nil: true}, "?"
	for _, threshold := range thresholds {
		if seen[threshold] {
			continue
		}
		seen[threshold] = true
		switch threshold := threshold.(type) {
		case flow.Number:
			number, _ := strconv.ParseFloat(string(threshold), 64) // out of range it is infinite, and what is made of that decides nothing
			values, numbers = append(values, threshold), append(numbers, number)
		case string:
			if values = append(values, threshold); len(threshold) >= len(other) {
				other = threshold + "?"
			}
		}
	}
	switch {
	case seen[true] || seen[false] || len(values) == 0:
		values = append(values, true, false)
	case len(numbers) == 0:
		values = append(values, other)
	}
	add := func(number float64) { values = append(values, flow.Number(strconv.FormatFloat(number, 'f', -1, 64))) }
	slices.Sort(numbers)
	for i, number := range numbers {
		if i == 0 {
			add(number - math.Abs(number) - 1)
		}
		if i == len(numbers)-1 {
			add(number + math.Abs(number) + 1)
		} else if fractions || numbers[i+1]-number != 1 {
			add((number + numbers[i+1]) / 2)
		}
	}
	return values
}

// trials lists every combination of values. Of too many it gives one with no values, under which nothing is known.
func trials(thresholds map[string][]any, values func(name string) []any) []trial {
	all := []trial{{}}
	for name := range thresholds {
		options := values(name)
		if len(all)*len(options) > mostTrials {
			return []trial{{}}
		}
		var longer []trial
		for _, t := range all {
			for i, v := range options {
				if i > 0 {
					t = maps.Clone(t)
				}
				t[name] = v
				longer = append(longer, t)
			}
		}
		all = longer
	}
	return all
}

// judge warns of a choice that can be left with no way on, and of each way that it never takes.
func (c conditions) judge(n *model.Node) (problems flow.Problems) {
	if !slices.ContainsFunc(n.Out, func(f *model.Flow) bool { return f.Condition != nil }) && (n.Kind != model.ExclusiveGateway || len(n.Out) < 2) {
		return nil
	}
	thresholds := c.thresholds(n)
	blocks := func(values trial) bool {
		return !slices.ContainsFunc(n.Out, func(f *model.Flow) bool {
			holds, known := c.holds(f, values)
			return holds && known
		})
	}
	if n.Default == nil && slices.ContainsFunc(trials(thresholds, func(name string) []any { return c.likely(name, thresholds[name]) }), blocks) {
		problems = append(problems, n.Place().Warning("it has no default, so whoever leads to it is refused when no condition holds; add one").Coded("noDefault"))
	}
	// A choice may have too many options to try, so its conditions are also tried without them.
	byAny := c.taken(n, trials(thresholds, func(name string) []any { return possible(thresholds[name]) }))
	byOptions := c.taken(n, trials(thresholds, func(name string) []any {
		if options := c.options[name]; options != nil && !c.assigned[name] {
			return options
		}
		return possible(thresholds[name])
	}))
	for _, f := range n.Out {
		if !byAny[f] || !byOptions[f] {
			problems = append(problems, f.Place().Warning("it is never taken, since its condition cannot hold or an earlier one always comes first; change the conditions or their order").Coded("neverTaken"))
		}
	}
	return problems
}

// taken finds the flows out of a node that some of the trials may take.
func (c conditions) taken(n *model.Node, trials []trial) map[*model.Flow]bool {
	taken := map[*model.Flow]bool{n.Default: true} // a default that is never needed does no harm
	for _, values := range trials {
		for _, f := range n.Out {
			holds, known := c.holds(f, values)
			taken[f] = taken[f] || holds || !known
			if holds && known && f != n.Default && n.Kind == model.ExclusiveGateway {
				break
			}
		}
	}
	return taken
}
