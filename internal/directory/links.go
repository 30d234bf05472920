package directory

import (
	"context"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
)

// tree is as much of the users or departments as a change has had to read, as the change would leave them.
type tree[T any] struct {
	listed map[string]T
	asked  map[string]bool
	read   func(ids []string) ([]T, error)
	link   func(T) (id, above string)
}

func newTree[T any](ctx context.Context, read func(context.Context, []string) ([]T, error), link func(T) (id, above string)) *tree[T] {
	return &tree[T]{map[string]T{}, map[string]bool{}, func(ids []string) ([]T, error) { return read(ctx, ids) }, link}
}

func (t *tree[T]) has(id string) bool {
	_, ok := t.listed[id]
	return ok
}

func (t *tree[T]) above(id string) string {
	_, above := t.link(t.listed[id])
	return above
}

// fetch reads those that were not asked for before, and returns the ids of the ones that it found.
func (t *tree[T]) fetch(ids []string) (found []string, _ error) {
	var missing []string
	for _, id := range ids {
		if id != "" && !t.asked[id] {
			t.asked[id], missing = true, append(missing, id)
		}
	}
	items, err := t.read(missing)
	for _, item := range items {
		id, _ := t.link(item)
		t.listed[id], found = item, append(found, id)
	}
	return found, err
}

func (t *tree[T]) load(ids []string) error {
	_, err := t.fetch(ids)
	return err
}

// loadUpwards reads all that is above what has been loaded, a level at a time.
func (t *tree[T]) loadUpwards() (err error) {
	var level []string
	for id := range t.listed {
		level = append(level, id)
	}
	for len(level) > 0 && err == nil {
		level, err = t.fetch(idsOf(level, t.above))
	}
	return err
}

// circles returns each circle that some of the ids are in, under the position of the first of them.
func (t *tree[T]) circles(ids []string) map[int]string {
	position, walk := make(map[string]int, len(ids)), make(map[string]int, len(ids))
	for i, id := range ids {
		position[id] = i
	}
	circles := map[int]string{}
	for i, id := range ids {
		for ; id != "" && walk[id] == 0; id = t.above(id) {
			walk[id] = i + 1
		}
		if walk[id] != i+1 { // it reached the top, or joined an earlier walk
			continue
		}
		circle := []string{id}
		for next := t.above(id); next != id; next = t.above(next) {
			circle = append(circle, next)
		}
		// What is stored has no circle, so one of these is being changed.
		first := slices.IndexFunc(circle, func(id string) bool { _, ok := position[id]; return ok })
		circles[position[circle[first]]] = describeCircle(slices.Concat(circle[first:], circle[:first+1]))
	}
	return circles
}

func describeCircle(ids []string) string {
	if len(ids) > 8 {
		ids = slices.Concat(ids[:6], []string{"...", ids[0]})
	}
	return strings.Join(ids, " → ")
}

// checkLinks refuses what would break a walk up the organisation. A leader, superior or department that is
// not listed only draws a warning, since a host need not register all of its people.
func (p *plan) checkLinks() error {
	departments := idsOf(p.Departments, func(d flow.DepartmentChange) string { return d.ID })
	users := idsOf(p.Users, func(u flow.UserChange) string { return u.ID })
	if err := p.loadLinked(departments, users); err != nil {
		return err
	}
	circles := p.departments.circles(departments)
	for i, id := range departments {
		d, e := p.departments.listed[id], entry{&p.findings, place{list: "departments", index: i}, "department", id}
		if circles[i] != "" {
			e.mistaken("parent", "departmentCircle", "it would be below itself: %s", circles[i])
		}
		if d.Parent != "" && !p.departments.has(d.Parent) {
			e.mistaken("parent", "unlistedDepartment", "there is no department %q to be its parent", d.Parent)
		}
		if d.Leader != "" && !p.users.has(d.Leader) {
			e.unlisted("leader", "unlistedUser", "its leader %q is not a listed user", d.Leader)
		}
	}
	circles = p.users.circles(users)
	for i, id := range users {
		u, e := p.users.listed[id], entry{&p.findings, place{list: "users", index: i}, "user", id}
		if circles[i] != "" {
			e.mistaken("reportsTo", "superiorCircle", "they would be their own superior: %s", circles[i])
		}
		if u.ReportsTo != "" && !p.users.has(u.ReportsTo) {
			e.unlisted("reportsTo", "unlistedUser", "their superior %q is not a listed user", u.ReportsTo)
		}
		for _, department := range u.Departments {
			if !p.departments.has(department) {
				e.unlisted("departments", "unlistedDepartment", "their department %q is not listed", department)
			}
		}
	}
	return nil
}

func (p *plan) loadLinked(departments, users []string) error {
	if err := p.departments.loadUpwards(); err != nil {
		return err
	}
	if err := p.users.loadUpwards(); err != nil {
		return err
	}
	var theirs []string
	for _, id := range users {
		theirs = append(theirs, p.users.listed[id].Departments...)
	}
	if err := p.departments.load(theirs); err != nil {
		return err
	}
	return p.users.load(idsOf(departments, func(id string) string { return p.departments.listed[id].Leader }))
}
