package process

import (
	"encoding/json"
	"hash/fnv"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/process/path"
	"github.com/assent-bpm/assent/internal/value"
)

// replay is what a direct return remembers of the steps that it undid.
type replay struct {
	Since  int64              `json:"since"`
	Passed map[string]passage `json:"passed"` // by address
}

type passage = path.Passage

// address names the place of an execution in the model, across calls and items.
func (x *Execution) address() string {
	switch {
	case x.parent == nil:
		return ""
	case x.Item != nil:
		return x.parent.address() + "/" + itemName(x)
	case x.Process != nil:
		return x.parent.address()
	}
	return x.parent.address() + "/" + x.NodeID
}

// itemName stands for an item where a node's id would, and cannot be one.
func itemName(item *Execution) string { return "#" + strconv.Itoa(item.Item.Index) }

func (r *replay) remember(address string, v *path.Visit) {
	if r == nil || v.Undone {
		return
	}
	if v.Passed != 0 && v.People != 0 {
		r.Passed[address] = v.Passage
	}
	for id, inner := range v.Inner {
		r.remember(address+"/"+id, inner)
	}
}

// passesAgain notes whom a step has resolved to, and returns how it passed before if a direct return lets that stand.
func (in *Instance) passesAgain(x *Execution, people ...[]string) *passage {
	hash := fnv.New64a()
	for _, list := range people {
		_, _ = hash.Write([]byte(strings.Join(slices.Sorted(slices.Values(list)), "\x00") + "\x01")) // a hash takes all
	}
	x.Visit.People = hash.Sum64() | 1
	if in.Replay == nil || x.Target || x.Item != nil && x.parent.Target {
		return nil
	}
	before, had := in.Replay.Passed[x.address()]
	delete(in.Replay.Passed, x.address()) // should the model loop, the next visit is a new one
	askedSince := func(s *stop) bool { return s.visit.Asked > in.Replay.Since }
	if had && before.People == x.Visit.People && before.Passed > in.NumbersAt && !slices.ContainsFunc(in.lineage(x), askedSince) {
		return &before
	}
	for at := x; at != nil; at = at.parent {
		at.Visit.Asked = in.next()
	}
	return nil
}

// dataChanged notes that a variable is getting a new value, and whether any number in it is.
func (in *Instance) dataChanged(x *Execution, old json.RawMessage, v any) {
	in.DataAt = in.Seq + 1
	var was any
	if old != nil {
		was = in.load(old)
	}
	if !sameNumbers(was, v) {
		in.NumbersAt = in.DataAt
		x.process.Process.Edited = x.process != in.Root
	}
}

// sameNumbers reports whether two values have the same numbers in the same places, at any depth.
func sameNumbers(a, b any) bool {
	listA, _ := a.([]any)
	listB, _ := b.([]any)
	for i := range max(len(listA), len(listB)) {
		if !sameNumbers(itemAt(listA, i), itemAt(listB, i)) {
			return false
		}
	}
	objectA, _ := a.(map[string]any)
	objectB, _ := b.(map[string]any)
	for key, item := range objectA {
		if !sameNumbers(item, objectB[key]) {
			return false
		}
	}
	for key, item := range objectB {
		if _, compared := objectA[key]; !compared && !sameNumbers(nil, item) {
			return false
		}
	}
	return numberIn(a) == numberIn(b)
}

func itemAt(list []any, i int) any {
	if i < len(list) {
		return list[i]
	}
	return nil
}

// numberIn returns the number that a value is, or "". Text that spells one counts.
func numberIn(v any) string {
	switch v := v.(type) {
	case flow.Number:
		return expr.Canonical(v)
	case string:
		if text := strings.TrimSpace(v); text != "" && strings.Trim(text, "0123456789+-.eE") == "" {
			if number, err := value.Normal(flow.Number(text)); err == nil {
				return numberIn(number)
			} else if _, err := strconv.ParseFloat(text, 64); err == nil { // as +5, 007 and .5 do
				return text
			}
		}
	}
	return ""
}
