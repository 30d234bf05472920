// Package directory holds the rules of the built-in directory, and of the accounts that people sign in to.
package directory

import (
	"context"
	"fmt"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store"
)

// LabelKinds are the kinds of membership that have nothing but a name.
var LabelKinds = []flow.MembershipKind{flow.OfRole, flow.OfGroup, flow.OfPost}

// Sync checks a change against what is stored, and adds to a batch just what differs.
// A problem's Element is the place in the request, such as users[3].reportsTo.
func Sync(ctx context.Context, session store.Session, batch *store.Batch, request flow.Sync) (flow.SyncReport, error) {
	return run(ctx, session, batch, request, false)
}

// PutUsers is [Sync] for users who are given whole.
func PutUsers(ctx context.Context, session store.Session, batch *store.Batch, users []flow.User) error {
	changes := make([]flow.UserChange, len(users))
	for i, u := range users {
		changes[i] = flow.UserChange{
			ID: u.ID, Name: &u.Name, Email: &u.Email, Language: &u.Language, Departments: &u.Departments, ReportsTo: &u.ReportsTo,
			Roles: &u.Roles, Groups: &u.Groups, Posts: &u.Posts, Rights: &u.Rights, Disabled: &u.Disabled, Properties: u.Properties,
		}
	}
	_, err := run(ctx, session, batch, flow.Sync{Users: changes}, true)
	return err
}

// PutDepartments is [Sync] for departments that are given whole.
func PutDepartments(ctx context.Context, session store.Session, batch *store.Batch, departments []flow.Department) error {
	changes := make([]flow.DepartmentChange, len(departments))
	for i, d := range departments {
		changes[i] = flow.DepartmentChange{ID: d.ID, Name: &d.Name, Parent: &d.Parent, Leader: &d.Leader}
	}
	_, err := Sync(ctx, session, batch, flow.Sync{Departments: changes})
	return err
}

// plan is one change of the directory, as it is worked out.
type plan struct {
	flow.Sync
	findings
	ctx     context.Context
	session store.Session
	batch   *store.Batch
	whole   bool // a user's properties replace those that are stored
	report  flow.SyncReport

	users       *tree[flow.User]
	departments *tree[flow.Department]
}

func run(ctx context.Context, session store.Session, batch *store.Batch, request flow.Sync, whole bool) (flow.SyncReport, error) {
	if len(request.Users)+len(request.Departments)+len(request.Labels) > flow.MaxSyncEntries {
		return flow.SyncReport{}, flow.ErrLimit.Refuse("one change of the directory may have at most %d entries", flow.MaxSyncEntries)
	}
	if request.DryRun {
		batch = session.Batch() // which nobody commits
	}
	p := &plan{
		Sync: request, ctx: ctx, session: session, batch: batch, whole: whole,
		report: flow.SyncReport{
			DryRun: request.DryRun, Users: noChanges(), Departments: noChanges(), Labels: noChanges(), Disabled: []string{}, Spared: []string{},
		},
		users:       newTree(ctx, session.UsersByID, func(u flow.User) (id, above string) { return u.ID, u.ReportsTo }),
		departments: newTree(ctx, session.DepartmentsByID, func(d flow.Department) (id, above string) { return d.ID, d.Parent }),
	}
	for _, stage := range []func() error{p.checkRequest, p.lock, p.changeDepartments, p.changeUsers, p.changeLabels, p.checkLinks} {
		if err := stage(); err != nil {
			return flow.SyncReport{}, err
		}
		if err := p.refusal(); err != nil {
			return flow.SyncReport{}, err
		}
	}
	p.report.Warnings = append(flow.Problems{}, p.warnings...)
	return p.report, nil
}

func (p *plan) lock() error { return p.session.LockDirectory(p.ctx, p.batch) }

func noChanges() flow.Changes { return flow.Changes{Added: []string{}, Changed: []flow.Changed{}} }

// note reports an entry, and says whether it needs to be written.
func note(changes *flow.Changes, id string, existed bool, fields []string) bool {
	switch {
	case !existed:
		changes.Added = append(changes.Added, id)
	case len(fields) > 0:
		changes.Changed = append(changes.Changed, flow.Changed{ID: id, Fields: fields})
	default:
		changes.Unchanged++
		return false
	}
	return true
}

// mostFindings bounds the problems, and the warnings, of one change.
const mostFindings = 100

// place is a field of an entry of a request.
type place struct {
	list  string
	index int
	field string
}

func (p place) on(field string) place {
	p.field = field
	return p
}

func (p place) String() string { return fmt.Sprintf("%s[%d].%s", p.list, p.index, p.field) }

// findings is what is wrong with a change, or worth a look.
type findings struct {
	first              *flow.Error
	problems, warnings flow.Problems
}

func (f *findings) refuse(at place, refusal *flow.Error) {
	if f.first == nil {
		f.first = refusal.OnField(at.field)
	}
	if len(f.problems) < mostFindings {
		f.problems = append(f.problems, flow.Problem{Element: at.String(), Message: refusal.Message})
	}
}

func (f *findings) refusal() error {
	if f.first == nil {
		return nil
	}
	f.first.Problems = slices.Clip(f.problems)
	return f.first
}
