package process

import (
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/path"
)

// stop is a visit that stands, seen across scopes: through joins into every branch,
// into sub-processes that have finished, and out of a called instance into its caller.
type stop struct {
	visit  *path.Visit
	node   *model.Node
	scope  *Execution // the live scope that it lies in, directly or within others
	within *stop      // the finished sub-process around it, if any
	live   bool       // a token is still there, and a boundary event led on from it
	from   stops
}

type stops []*stop

// stopsOf links the visits of one scope. Those at its start follow from outer.
func stopsOf(scope *Execution, within *stop, finished path.Path, tokens []*Execution, outer stops) (all stops, resolve func([]int64) stops) {
	for id, v := range finished {
		if node := scope.nodeNamed(id); !v.Undone && !isApplicantStep(node) {
			all = append(all, &stop{visit: v, node: node, scope: scope, within: within})
		}
	}
	for _, x := range tokens {
		if x.Since != 0 {
			all = append(all, &stop{visit: &x.Visit, node: x.node, scope: scope, live: true})
		}
	}
	slices.SortFunc(all, func(a, b *stop) int { return cmp.Compare(a.visit.Seq, b.visit.Seq) })
	own := slices.Clone(all)
	resolve = func(visits []int64) (found stops) {
		for _, seq := range visits {
			if at, ok := slices.BinarySearchFunc(own, seq, func(s *stop, seq int64) int { return cmp.Compare(s.visit.Seq, seq) }); ok {
				found = append(found, own[at])
			}
		}
		if len(found) == 0 {
			return outer
		}
		return found
	}
	for _, s := range own {
		if s.from = resolve(s.visit.From); len(s.visit.Inner) > 0 && s.node.Loop == nil && (s.node.Kind == model.SubProcess || s.node.Kind == model.Transaction) {
			inner, _ := stopsOf(scope, s, s.visit.Inner, nil, s.from)
			s.from, all = slices.Concat(s.from, inner), append(all, inner...)
		}
	}
	return all, resolve
}

// before returns the stops that led straight to a token.
func (in *Instance) before(x *Execution) stops {
	if x.parent == nil {
		if v := x.Path.Standing(model.ApplicantID); v != nil && x.isApproval() {
			return stops{{visit: v, node: x.definition().Model.Applicant, scope: x}}
		}
		return nil
	}
	outer := in.before(x.parent)
	if !x.parent.isScope() {
		return outer
	}
	_, resolve := stopsOf(x.parent, nil, x.parent.Path, x.parent.Children, outer)
	return resolve(x.Visit.From)
}

// lineage returns all that led to a token and still stands, the latest first.
func (in *Instance) lineage(x *Execution) stops { return in.before(x).withAncestors() }

func (ss stops) withAncestors() stops {
	seen := map[*stop]bool{}
	var all stops
	for open := slices.Clone(ss); len(open) > 0; open = open[1:] {
		if s := open[0]; !seen[s] {
			seen[s], all, open = true, append(all, s), append(open, s.from...)
		}
	}
	slices.SortStableFunc(all, func(a, b *stop) int { return cmp.Compare(b.visit.Seq, a.visit.Seq) })
	return all
}

func (ss stops) where(matches func(*stop) bool) stops {
	return slices.DeleteFunc(slices.Clone(ss), func(s *stop) bool { return !matches(s) })
}

// nearest returns those that match and did not lead to another that does.
func (ss stops) nearest(matches func(*stop) bool) stops {
	matching, behind := ss.where(matches), stops{}
	for _, s := range matching {
		behind = append(behind, s.from...)
	}
	behind = behind.withAncestors()
	return matching.where(func(s *stop) bool { return !slices.Contains(behind, s) })
}

// find returns the first finished visit to a node.
func (ss stops) find(node string) *stop {
	for _, s := range ss {
		if s.node.ID == node && !s.live {
			return s
		}
	}
	return nil
}

// standing returns every finished visit that stands, in the live scopes at or below x.
func (in *Instance) standing(below *Execution) (all stops) {
	for x := range in.walk(below) {
		if x.isScope() {
			own, _ := stopsOf(x, nil, x.Path, nil, nil)
			all = append(all, own...)
		}
	}
	return all
}

// seal makes a final step, and all that led to it, impossible to go back to.
func (in *Instance) seal(x *Execution) {
	in.Sealed = true
	for at := x; at != nil; at = at.parent {
		at.Visit.Sealed = true
	}
	for _, s := range in.lineage(x) {
		s.visit.Sealed = true
	}
}

// markFollowed notes that what led to a token can no longer be taken back.
func (in *Instance) markFollowed(x *Execution) {
	if in.Approvals && in.ahead == nil { // nothing is taken back in a preview
		for _, s := range in.lineage(x) {
			s.visit.Followed = true
		}
	}
}

func decided(v *path.Visit) bool { return v.Decided }
