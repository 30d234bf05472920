package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store"
)

// builtIn is the built-in directory as a session sees it.
type builtIn struct{ session store.Session }

func (b builtIn) Users(ctx context.Context, _ string, ids []string) ([]flow.User, error) {
	return b.session.UsersByID(ctx, ids)
}

func (b builtIn) Departments(ctx context.Context, _ string, ids []string) ([]flow.Department, error) {
	return b.session.DepartmentsByID(ctx, ids)
}

func (b builtIn) Members(ctx context.Context, _ string, kind flow.MembershipKind, id string) ([]flow.User, error) {
	return b.session.Members(ctx, kind, id)
}

func (b builtIn) SearchUsers(ctx context.Context, _ string, query flow.UserQuery) (flow.Page[flow.User], error) {
	return b.session.Users(ctx, query)
}

func (b builtIn) SearchDepartments(ctx context.Context, _ string, query flow.DepartmentQuery) (flow.Page[flow.Department], error) {
	return b.session.Departments(ctx, query)
}

// directory returns the host's directory, or else the built-in one on a session.
func (e *Engine) directory(session store.Session) flow.Directory {
	switch {
	case e.Directory == nil:
		return builtIn{session}
	case session.Hosted():
		return directoryIn(session.HostTx(), e.Directory)
	}
	return e.Directory
}

// People is the directory as the caller sees it.
func (c Caller) People(ctx context.Context) (flow.Directory, error) {
	c, err := c.Admit(ctx)
	return c.directory(c.Session()), err
}

// User looks someone up.
func (c Caller) User(ctx context.Context, id string) (flow.User, error) {
	return c.lookup(ctx, c.Session()).User(id)
}

func (w world) reach(id string) (reach store.Reach, err error) {
	user, err := w.User(id)
	if reach.Groups = user.Groups; err == nil {
		reach.StandsFor, err = w.StandsFor(id)
	}
	return reach, err
}

// people is what a command has looked up so far.
type people struct {
	users       map[string]flow.User
	departments map[string]*flow.Department // nil for one that is not listed
	members     map[membership][]flow.User
	standsFor   map[string][]string
}

type membership struct {
	kind flow.MembershipKind
	id   string
}

func remember[K comparable, V any](known *map[K]V, key K, found V) {
	if *known == nil {
		*known = map[K]V{}
	}
	(*known)[key] = found
}

// ErrNoTransaction is the cause of a refusal to work within something that is no transaction.
var ErrNoTransaction = errors.New("no transaction")

// lookupFailed is never a refusal, whatever a host returned, so that no rule takes it for an answer.
// Only [ErrNoTransaction] stays one, since nothing else could be read either.
func lookupFailed(what string, err error) error {
	if errors.Is(err, ErrNoTransaction) {
		return err
	}
	if _, refusal := errors.AsType[*flow.Error](err); refusal || errors.As(err, new(flow.Kind)) {
		err = errors.New(err.Error())
	}
	return fmt.Errorf("looking up %s in the directory: %w", what, err)
}

// listable reports whether a directory could list an id. One that came from a variable may be any text.
func listable(id string) bool { return id != "" && !strings.ContainsRune(id, 0) }

func (w world) User(id string) (flow.User, error) {
	users, err := w.Users([]string{id})
	if err != nil {
		return flow.User{}, err
	}
	return users[0], nil
}

func (w world) Users(ids []string) ([]flow.User, error) {
	known := &w.u.people.users
	var missing []string
	for _, id := range ids {
		if _, ok := (*known)[id]; !ok && listable(id) {
			missing = append(missing, id)
		}
	}
	if slices.Sort(missing); len(missing) > 0 {
		missing = slices.Compact(missing)
		found, err := w.u.directory(w.u.Session).Users(w.u.ctx, w.Tenant(), slices.Clone(missing))
		if err != nil {
			return nil, lookupFailed(fmt.Sprintf("the user %q", missing[0]), err)
		}
		for _, id := range missing {
			remember(known, id, flow.User{ID: id})
		}
		for _, user := range found {
			remember(known, user.ID, user)
		}
	}
	users := make([]flow.User, len(ids))
	for i, id := range ids {
		users[i] = (*known)[id]
		users[i].ID = id
	}
	return users, nil
}

func (w world) Department(id string) (flow.Department, bool, error) {
	department, ok := w.u.people.departments[id]
	if !ok && listable(id) {
		found, err := w.u.directory(w.u.Session).Departments(w.u.ctx, w.Tenant(), []string{id})
		if err != nil {
			return flow.Department{}, false, lookupFailed(fmt.Sprintf("the department %q", id), err)
		}
		if i := slices.IndexFunc(found, func(d flow.Department) bool { return d.ID == id }); i >= 0 {
			department = &found[i]
		}
		remember(&w.u.people.departments, id, department)
	}
	if department == nil {
		return flow.Department{}, false, nil
	}
	return *department, true, nil
}

func (w world) Members(kind flow.MembershipKind, id string) ([]flow.User, error) {
	members, ok := w.u.people.members[membership{kind, id}]
	if !ok && listable(id) {
		found, err := w.u.directory(w.u.Session).Members(w.u.ctx, w.Tenant(), kind, id)
		if err != nil {
			return nil, lookupFailed(fmt.Sprintf("the members of the %s %q", kind, id), err)
		}
		members = slices.SortedFunc(slices.Values(found), func(a, b flow.User) int { return strings.Compare(a.ID, b.ID) })
		members = slices.CompactFunc(members, func(a, b flow.User) bool { return a.ID == b.ID })
		remember(&w.u.people.members, membership{kind, id}, members)
		for _, user := range members {
			remember(&w.u.people.users, user.ID, user)
		}
	}
	return slices.Clone(members), nil
}

func (w world) StandsFor(standIn string) (holders []string, err error) {
	holders, ok := w.u.people.standsFor[standIn]
	if !ok && listable(standIn) {
		if holders, err = w.u.Session.StandsFor(w.u.ctx, standIn, w.u.At); err != nil {
			return nil, lookupFailed(fmt.Sprintf("for whom %q stands in", standIn), err)
		}
		remember(&w.u.people.standsFor, standIn, holders)
	}
	return slices.Clone(holders), nil
}
