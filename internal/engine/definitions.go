package engine

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/process"
)

// largeModel is the size from which files are read one at a time, since that takes many times their size.
const largeModel = 256 << 10

func (w world) Definition(id flow.DefinitionID) (*process.Definition, error) {
	if cached, ok := w.u.definitions.get(definitionKey{w.Tenant(), id}); ok {
		return cached, nil
	}
	stored, err := w.u.Session.Fresh().Definition(w.u.ctx, string(id), "")
	if err != nil {
		return nil, err
	}
	return w.compile(stored.Definition)
}

type callee struct {
	name       string
	deployment flow.DeploymentID
}

// Current is remembered for the command, in which thousands of items may call one process.
func (w world) Current(name string, deployment flow.DeploymentID) (_ *process.Definition, err error) {
	key := callee{name, deployment}
	if w.u.callees == nil {
		w.u.callees = map[callee]*process.Definition{}
	}
	if w.u.callees[key] == nil {
		w.u.callees[key], err = w.current(name, deployment)
	}
	return w.u.callees[key], err
}

// current asks the database, since only it knows what is newest, disabled, or committed at all.
// The cache holds just what an id stands for, which never changes.
func (w world) current(name string, deployment flow.DeploymentID) (*process.Definition, error) {
	stored, err := w.u.Session.Definition(w.u.ctx, name, deployment)
	if errors.Is(err, flow.ErrNotFound) && deployment != "" {
		stored, err = w.u.Session.Definition(w.u.ctx, name, "")
	}
	if err != nil {
		return nil, err
	}
	return w.withModel(stored.Definition)
}

// prepareStart reads a definition and its starter together, where both are in the database. Should it
// fail, each is read again when it is needed, and fails there in its own words.
func (w world) prepareStart(start flow.Start) {
	if w.u.Directory != nil || start.By == "" || w.u.Session.InTransaction() {
		return
	}
	stored, user, err := w.u.Session.DefinitionAndUser(w.u.ctx, start.Process, start.By)
	if err != nil {
		return
	}
	remember(&w.u.people.users, start.By, user)
	if definition, err := w.withModel(stored.Definition); err == nil {
		remember(&w.u.callees, callee{start.Process, ""}, definition)
	}
}

func (w world) withModel(stored flow.Definition) (*process.Definition, error) {
	if cached, ok := w.u.definitions.get(definitionKey{w.Tenant(), stored.ID}); ok {
		return &process.Definition{Definition: stored, Model: cached.Model}, nil
	}
	return w.compile(stored)
}

// compile reads a stored model. A problem that a later version has learnt to see does not stop it.
func (w world) compile(stored flow.Definition) (*process.Definition, error) {
	content, err := w.u.Session.Fresh().Resource(w.u.ctx, stored.Deployment, stored.Resource)
	if err != nil {
		return nil, err
	}
	if len(content) > largeModel {
		w.u.compiling.Lock()
		defer w.u.compiling.Unlock()
		if cached, ok := w.u.definitions.get(definitionKey{w.Tenant(), stored.ID}); ok { // whoever came first wanted it too
			return &process.Definition{Definition: stored, Model: cached.Model}, nil
		}
	}
	file, err := format.Read(flow.Resource{Name: stored.Resource, Content: content})
	if err != nil {
		return nil, fmt.Errorf("definition %s is unreadable: %v", stored.ID, err) //nolint:errorlint // the caller's request is not at fault
	}
	definition := &process.Definition{Definition: stored, Model: file.Process(stored.Key)}
	if definition.Model == nil {
		return nil, fmt.Errorf("definition %s is not in its file %s", stored.ID, stored.Resource)
	}
	w.u.definitions.add(definitionKey{w.Tenant(), stored.ID}, definition)
	return definition, nil
}

// CheckCalendarUnused refuses a calendar that the newest version of a process counts in, unless that is disabled.
func (u *Unit) CheckCalendarUnused(name string) error {
	users, err := Listing{Caller: u.caller, world: world{u}}.definitions(u.ctx, flow.DefinitionQuery{Latest: true}, func(d *process.Definition) (bool, error) {
		return !d.Disabled && d.Model.UsesCalendar(name), nil
	})
	if len(users) == 0 {
		return err
	}
	return flow.ErrState.Refuse("the process %q counts in the calendar %q: change or disable it first", users[0].Key, name).
		Coded(flow.CodeCalendarInUse, "process", cmp.Or(users[0].Name, users[0].Key))
}
