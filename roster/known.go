package roster

import (
	"context"
	"slices"
	"strings"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

// catalogue finds things by id or by name.
type catalogue struct {
	names map[string]string   // by id
	ids   map[string][]string // by name, in lower case
	left  map[string]bool     // the names that someone has given up, whose ids have yet to be sifted
}

func newCatalogue() catalogue {
	return catalogue{map[string]string{}, map[string][]string{}, map[string]bool{}}
}

func (c catalogue) has(id string) bool {
	_, ok := c.names[id]
	return ok
}

// put keeps the name that an id has, unless it is given another.
func (c catalogue) put(id string, name *string) {
	old := c.names[id]
	if c.names[id] = old; name == nil || *name == old {
		return
	}
	from, to := strings.ToLower(old), strings.ToLower(*name)
	if to != from && to != "" {
		c.ids[to] = append(c.named(to), id)
	}
	if c.names[id] = *name; to != from && from != "" {
		c.left[from] = true // thousands may have had it, as a placeholder
	}
}

func (c catalogue) named(name string) []string {
	if name = strings.ToLower(name); c.left[name] {
		c.ids[name] = slices.DeleteFunc(c.ids[name], func(id string) bool { return strings.ToLower(c.names[id]) != name })
		delete(c.left, name)
	}
	return c.ids[name]
}

// find returns the ids that a text may mean.
func (c catalogue) find(text string) []string {
	if c.has(text) {
		return []string{text}
	}
	return c.named(text)
}

// known is the directory, with what has been read of the file so far.
type known struct {
	users, departments catalogue
	labels             map[flow.MembershipKind]catalogue
	parents            map[string]string      // by department
	children           map[[2]string][]string // by parent and name in lower case
	withZeros          map[string]string      // the stored users whose id begins with a zero, by the rest of it
}

func loadKnown(ctx context.Context, directory assent.Directory) (*known, error) {
	k := &known{
		users: newCatalogue(), departments: newCatalogue(), labels: map[flow.MembershipKind]catalogue{},
		parents: map[string]string{}, children: map[[2]string][]string{}, withZeros: map[string]string{},
	}
	err := each(func(p flow.Paging) (flow.Page[flow.User], error) {
		return directory.Users(ctx, flow.UserQuery{Paging: p})
	},
		func(u flow.User) {
			if k.users.put(u.ID, &u.Name); strings.HasPrefix(u.ID, "0") && digitsOnly.MatchString(u.ID) {
				k.withZeros[strings.TrimLeft(u.ID, "0")] = u.ID
			}
		})
	if err != nil {
		return nil, err
	}
	for _, kind := range []flow.MembershipKind{flow.OfRole, flow.OfGroup, flow.OfPost} {
		k.labels[kind] = newCatalogue()
		err := each(func(p flow.Paging) (flow.Page[flow.Label], error) {
			return directory.Labels(ctx, kind, flow.LabelQuery{Paging: p})
		},
			func(l flow.Label) { k.labels[kind].put(l.ID, &l.Name) })
		if err != nil {
			return nil, err
		}
	}
	return k, each(func(p flow.Paging) (flow.Page[flow.Department], error) {
		return directory.Departments(ctx, flow.DepartmentQuery{Paging: p})
	}, func(d flow.Department) { k.placeDepartment(d.ID, &d.Name, &d.Parent) })
}

// placeDepartment notes a department. A name or parent that is nil stays as it is.
func (k *known) placeDepartment(id string, name, parent *string) {
	at := func() [2]string { return [2]string{k.parents[id], strings.ToLower(k.departments.names[id])} }
	if k.departments.has(id) {
		k.children[at()] = slices.DeleteFunc(k.children[at()], func(other string) bool { return other == id })
	}
	if k.departments.put(id, name); parent != nil {
		k.parents[id] = *parent
	}
	k.children[at()] = append(k.children[at()], id)
}

// below returns the departments directly below one that have a name or id.
func (k *known) below(parent, text string) []string {
	if k.departments.has(text) && k.parents[text] == parent {
		return []string{text}
	}
	return k.children[[2]string{parent, strings.ToLower(text)}]
}

func each[T any](list func(flow.Paging) (flow.Page[T], error), visit func(T)) error {
	for paging := (flow.Paging{Limit: flow.MaxPageSize}); ; {
		page, err := list(paging)
		for _, item := range page.Items {
			visit(item)
		}
		if paging.After = page.Next; err != nil || page.Next == "" {
			return err
		}
	}
}
