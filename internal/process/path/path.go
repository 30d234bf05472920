// Package path remembers how the tokens of a scope came to be where they are.
package path

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
)

// Visit is one stay of a token at a node.
type Visit struct {
	Seq      int64           `json:"s,omitempty"`
	Round    int             `json:"r,omitempty"`
	From     []int64         `json:"f,omitempty"` // the visits that led to it; none at the start of a scope
	Arrivals []Arrival       `json:"a,omitempty"` // what a join used up
	Took     []string        `json:"t,omitempty"` // the flows chosen, where conditions chose
	Inner    Path            `json:"i,omitempty"` // of a sub-process or called instance that has finished
	Locals   json.RawMessage `json:"l,omitempty"` // the variables that such a sub-process had
	Began    int64           `json:"e,omitempty"` // the visit with which its round began, if a take-back has opened that again
	Undone   bool            `json:"u,omitempty"` // it no longer stands, and is kept for its round

	Sealed   bool  `json:"x,omitempty"` // it is, holds or led to a final step
	Followed bool  `json:"y,omitempty"` // someone has acted, or a service or child started, on what it led to
	Decided  bool  `json:"d,omitempty"` // a person decided something in it
	Asked    int64 `json:"q,omitempty"` // when a step in it last had to be asked in spite of a direct return
	Passage
}

// Passage is how a human step was passed.
type Passage struct {
	Passed    int64           `json:"p,omitempty"` // when; zero if it was not
	People    uint64          `json:"h,omitempty"` // a hash of those whom it first resolved to
	Unstaffed bool            `json:"n,omitempty"` // nobody but the applicant had a say, so it is no place to return to
	Ballot    json.RawMessage `json:"b,omitempty"` // its seats
}

// Arrival is a token that came to a join.
type Arrival struct {
	Flow string  `json:"w"`
	From []int64 `json:"f,omitempty"`
}

// Path holds the latest finished visit to each node of a scope, so a loop does not grow it.
type Path map[string]*Visit

// NextRound is the round of a new visit to the node.
func (p Path) NextRound(node string) int {
	if last := p[node]; last != nil {
		return last.Round + 1
	}
	return 1
}

// Add records a finished visit. Whatever followed from the visit that it replaces, among the
// finished visits and the live ones, now follows from what led to that, so no ancestor is lost.
func (p Path) Add(node string, visit Visit, live func(yield func(*Visit) bool)) {
	old := p[node]
	p[node] = &visit
	if old == nil {
		return
	}
	for _, v := range p {
		v.bypass(old)
	}
	for v := range live {
		v.bypass(old)
	}
}

// Drop forgets a visit. What followed from it now follows from what led to it, and stands for its decision.
func (p Path) Drop(node string, live []*Visit) {
	old := p[node]
	delete(p, node)
	for _, v := range slices.AppendSeq(slices.Clone(live), maps.Values(p)) {
		v.Decided = v.Decided || old.Decided && slices.Contains(v.From, old.Seq)
		v.bypass(old)
	}
}

func (v *Visit) bypass(old *Visit) {
	v.From = replace(v.From, old)
	for i := range v.Arrivals {
		v.Arrivals[i].From = replace(v.Arrivals[i].From, old)
	}
}

func replace(from []int64, old *Visit) []int64 {
	at := slices.Index(from, old.Seq)
	if at < 0 {
		return from
	}
	return Union(from[:at], from[at+1:], old.From)
}

// Union joins lists of visits, without repeats.
func Union(lists ...[]int64) []int64 {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

// Standing returns the visit to a node, unless there is none or it was undone.
func (p Path) Standing(node string) *Visit {
	if v := p[node]; v != nil && !v.Undone {
		return v
	}
	return nil
}

// Descendants returns a visit and all, finished or live, that follow from it.
func (p Path) Descendants(of int64, live []*Visit) map[int64]bool {
	all := slices.Clone(live)
	for _, v := range p {
		if !v.Undone {
			all = append(all, v)
		}
	}
	// A visit follows only from older ones, so one pass in order finds them all.
	slices.SortFunc(all, func(a, b *Visit) int { return cmp.Compare(a.Seq, b.Seq) })
	found := map[int64]bool{of: true}
	for _, v := range all {
		if Any(v.From, found) {
			found[v.Seq] = true
		}
	}
	return found
}

// Any reports whether any of some visits is in a set.
func Any(visits []int64, set map[int64]bool) bool {
	return slices.ContainsFunc(visits, func(seq int64) bool { return set[seq] })
}

// Holds reports whether a standing visit matches, here or within one.
func (p Path) Holds(matches func(*Visit) bool) bool {
	for _, v := range p {
		if !v.Undone && (matches(v) || v.Inner.Holds(matches)) {
			return true
		}
	}
	return false
}

// First is the visit with which its round began.
func (v *Visit) First() int64 { return cmp.Or(v.Began, v.Seq) }
