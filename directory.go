package assent

import (
	"cmp"
	"context"
	"reflect"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/directory"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Directory is the users, departments, roles, groups and posts, and who stands in for whom.
// To a process, an id that it does not list is an active user with no department.
//
// After [WithDirectory] it reads from the host's directory, and refuses every change but that of a stand-in.
type Directory struct{ v *view }

// BuiltIn reports whether the directory is Assent's own, and so can be changed here.
func (s Directory) BuiltIn() bool { return s.v.caller.Directory == nil }

func (s Directory) mustBeBuiltIn() error {
	if s.BuiltIn() {
		return nil
	}
	return flow.ErrState.Refuse("the host supplies the directory, so people and departments must be changed there")
}

func (s Directory) write(ctx context.Context, command engine.Command, decide func(*engine.Unit) error) error {
	if err := s.mustBeBuiltIn(); err != nil {
		return err
	}
	return s.v.caller.Write(ctx, command, decide)
}

// Sync changes many entries at once, all or none. A refusal lists the first hundred problems.
func (s Directory) Sync(ctx context.Context, sync flow.Sync) (flow.SyncReport, error) {
	if err := s.mustBeBuiltIn(); err != nil {
		return flow.SyncReport{}, err
	}
	return engine.Do(ctx, s.v.caller, engine.Named("syncDirectory", sync), func(u *engine.Unit) (flow.SyncReport, error) {
		return directory.Sync(ctx, u.Session, u.Batch, sync)
	})
}

// PutUsers adds users or replaces them whole, rights too, all or none. Their passwords stay.
func (s Directory) PutUsers(ctx context.Context, users ...flow.User) error {
	return s.write(ctx, engine.Named("putUsers", users), func(u *engine.Unit) error {
		return directory.PutUsers(ctx, u.Session, u.Batch, users)
	})
}

// EditUser changes some fields of a user who is listed. An ordinary viewer may change their own language.
func (s Directory) EditUser(ctx context.Context, change flow.UserChange) (err error) {
	if reflect.DeepEqual(change, flow.UserChange{ID: change.ID, Language: change.Language}) {
		if s.v, change.ID, err = s.v.own(ctx, "id", change.ID); err != nil {
			return err
		}
	}
	return s.write(ctx, engine.Named("editUser", change), func(u *engine.Unit) error {
		report, err := directory.Sync(ctx, u.Session, u.Batch, flow.Sync{Users: []flow.UserChange{change}})
		if len(report.Users.Added) > 0 {
			return store.NotFound("user", change.ID)
		}
		return err
	})
}

// DeleteUser removes a user, with their password, sessions and stand-ins. It refuses one who leads a department
// or is someone's superior. Disable a leaver instead: a process takes an unlisted id for an active user.
func (s Directory) DeleteUser(ctx context.Context, id string) error {
	return s.write(ctx, engine.Named("deleteUser", id), func(u *engine.Unit) error {
		return directory.DeleteUser(ctx, u.Session, u.Batch, id)
	})
}

// people opens the directory to every viewer.
func (s Directory) people(ctx context.Context) (engine.Caller, flow.Directory, error) {
	c, err := s.v.open().caller.Admit(ctx)
	if err != nil {
		return c, nil, err
	}
	people, err := c.People(ctx)
	return c, people, err
}

// User reads a user who is listed. Of someone else, an ordinary viewer gets the name and the departments.
func (s Directory) User(ctx context.Context, id string) (flow.User, error) {
	c, people, err := s.people(ctx)
	if err != nil {
		return flow.User{}, err
	}
	user, err := directory.ListedUser(ctx, people, c.Tenant, id)
	return seen(c, user), err
}

func (s Directory) searchable(ctx context.Context, search string) (engine.Caller, flow.SearchableDirectory, error) {
	c, all, err := s.people(ctx)
	people, ok := all.(flow.SearchableDirectory)
	if !ok {
		return c, nil, cmp.Or[error](err, flow.ErrState.Refuse("the host's directory cannot be listed or searched"))
	}
	return c, people, process.CheckName("search", search)
}

// Users lists users by id.
func (s Directory) Users(ctx context.Context, query flow.UserQuery) (page flow.Page[flow.User], err error) {
	if query.State != "" && query.State != flow.UserActive && query.State != flow.UserDisabled {
		return page, flow.ErrInvalid.Refuse("the state is %.40q, and must be active or disabled", query.State).OnField("state")
	}
	c, people, err := s.searchable(ctx, query.Search)
	if err != nil {
		return page, err
	}
	if c.Limited() && query != (flow.UserQuery{Search: query.Search, Department: query.Department, State: query.State, Paging: query.Paging}) {
		return page, flow.ErrForbidden.Refuse("only an administrator may find users by more than their name, department and state")
	}
	page, err = people.SearchUsers(ctx, c.Tenant, query)
	page.Items = slices.Clone(page.Items) // they may be the host's own
	for i, user := range page.Items {
		page.Items[i] = seen(c, user)
	}
	return page, err
}

// PutDepartments adds departments or replaces them whole, all or none.
func (s Directory) PutDepartments(ctx context.Context, departments ...flow.Department) error {
	return s.write(ctx, engine.Named("putDepartments", departments), func(u *engine.Unit) error {
		return directory.PutDepartments(ctx, u.Session, u.Batch, departments)
	})
}

// DeleteDepartment removes a department that has no members and none below it.
func (s Directory) DeleteDepartment(ctx context.Context, id string) error {
	return s.write(ctx, engine.Named("deleteDepartment", id), func(u *engine.Unit) error {
		return directory.DeleteDepartment(ctx, u.Session, u.Batch, id)
	})
}

// Department reads a department.
func (s Directory) Department(ctx context.Context, id string) (flow.Department, error) {
	_, people, err := s.people(ctx)
	if err != nil {
		return flow.Department{}, err
	}
	found, err := people.Departments(ctx, s.v.caller.Tenant, []string{id})
	for _, department := range found {
		if err == nil && department.ID == id {
			return department, nil
		}
	}
	return flow.Department{}, cmp.Or(err, store.NotFound("department", id))
}

// Departments lists departments by id.
func (s Directory) Departments(ctx context.Context, query flow.DepartmentQuery) (page flow.Page[flow.Department], err error) {
	_, people, err := s.searchable(ctx, query.Search)
	if err != nil {
		return page, err
	}
	return people.SearchDepartments(ctx, s.v.caller.Tenant, query)
}

// PutLabels names roles, groups and posts, all or none. One that a user has is listed even without this.
func (s Directory) PutLabels(ctx context.Context, labels ...flow.Label) error {
	_, err := s.Sync(ctx, flow.Sync{Labels: labels})
	return err
}

// DeleteLabel removes a role, group or post that nobody has.
func (s Directory) DeleteLabel(ctx context.Context, kind flow.MembershipKind, id string) error {
	return s.write(ctx, engine.Named("deleteLabel", kind, id), func(u *engine.Unit) error {
		return directory.DeleteLabel(ctx, u.Session, u.Batch, kind, id)
	})
}

// Labels lists the roles, groups or posts of the built-in directory by id.
func (s Directory) Labels(ctx context.Context, kind flow.MembershipKind, query flow.LabelQuery) (page flow.Page[flow.Label], err error) {
	if err := cmp.Or(directory.CheckLabelKind(kind), process.CheckName("search", query.Search)); err != nil {
		return page, err
	}
	return s.v.designing().caller.Session().Labels(ctx, kind, query)
}

// Names gives the names of many ids at once.
func (s Directory) Names(ctx context.Context, query flow.NameQuery) (flow.Names, error) {
	c, people, err := s.people(ctx)
	if err != nil {
		return flow.Names{}, err
	}
	return directory.Names(ctx, c.Session(), people, query)
}
