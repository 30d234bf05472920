package assent_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// branching asks a buyer if its condition holds, and otherwise ends.
func branching(condition string) assent.Source {
	return assent.Bytes("buy.yaml", []byte(`{process: buy, steps: [{choose: [
  {when: "`+condition+`", steps: [{approve: buyer, by: {role: buyer}}]}, {steps: []}]}]}`))
}

// staffTable is a host's directory, in which everyone is a buyer.
type staffTable struct{ db *sql.DB }

func (s staffTable) all(ctx context.Context) (users []flow.User, _ error) {
	rows, err := assent.TxOr(ctx, s.db).QueryContext(ctx, "select id from staff")
	if err != nil {
		return nil, err
	}
	defer rows.Close() //nolint:errcheck // Err reports it
	for rows.Next() {
		var user flow.User
		if err := rows.Scan(&user.ID); err != nil {
			return nil, err
		}
		users = append(users, user)
	}
	return users, rows.Err()
}

func (s staffTable) Users(ctx context.Context, _ string, _ []string) ([]flow.User, error) {
	return s.all(ctx)
}

func (s staffTable) Members(ctx context.Context, _ string, _ flow.MembershipKind, _ string) ([]flow.User, error) {
	return s.all(ctx)
}

func (s staffTable) SearchUsers(ctx context.Context, _ string, _ flow.UserQuery) (page flow.Page[flow.User], err error) {
	page.Items, err = s.all(ctx)
	return page, err
}

func (staffTable) Departments(context.Context, string, []string) ([]flow.Department, error) {
	return nil, nil
}

func (staffTable) SearchDepartments(context.Context, string, flow.DepartmentQuery) (page flow.Page[flow.Department], _ error) {
	return page, nil
}

func TestAHostsCodeReadsWithinItsTransaction(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	address := enginetest.Address(t)
	staff := staffTable{enginetest.Connect(t, address)}
	staff.db.SetMaxOpenConns(1) // the transaction holds the whole pool
	engine := enginetest.OpenAt(t, address, assent.WithDirectory(staff), assent.WithFunction("headcount", func(ctx context.Context, _ ...any) (any, error) {
		users, err := staff.all(ctx)
		return len(users), err
	}))
	enginetest.Must(staff.db.ExecContext(ctx, "create table staff (id varchar(20))"))(t)
	enginetest.Must(engine.Definitions.Deploy(ctx, branching("headcount() == 1")))(t)

	tx := enginetest.Must(staff.db.BeginTx(ctx, nil))(t)
	enginetest.Must(tx.ExecContext(ctx, "insert into staff values ('neo')"))(t)
	started := enginetest.Must(engine.In(tx).As("ann").Instances.Start(ctx, flow.Start{Process: "buy"}))(t)
	if len(started.Tasks) != 1 || started.Tasks[0].Assignee != "neo" {
		t.Errorf("want a task for the buyer whom the transaction added, got %+v", started.Tasks)
	}
	sameAs(t, len(enginetest.Must(engine.In(tx).Directory.Users(ctx, flow.UserQuery{}))(t).Items), 1)
	enginetest.Check(t, tx.Rollback())
	enginetest.Refused(engine.Directory.User(ctx, "neo"))(t, flow.ErrNotFound)
}

func TestOnlyATransactionIsWorkedIn(t *testing.T) {
	address := enginetest.Address(t)
	engine := enginetest.OpenAt(t, address)
	enginetest.Must(engine.Definitions.Deploy(t.Context(), branching("false")))(t)
	for _, given := range []flow.Executor{nil, (*sql.Tx)(nil), enginetest.Connect(t, address)} {
		enginetest.Refused(engine.In(given).Instances.Start(t.Context(), flow.Start{Process: "buy", By: "ann"}))(t, flow.ErrInvalid)
		enginetest.Refused(engine.In(given).Instances.List(t.Context(), flow.InstanceQuery{}))(t, flow.ErrInvalid)
		enginetest.Refused(engine.In(given).As("ann").Tasks.Inbox(t.Context(), "ann"))(t, flow.ErrInvalid)
	}
	sameAs(t, len(enginetest.Must(engine.Instances.List(t.Context(), flow.InstanceQuery{}))(t).Items), 0)
}

func TestAUserIsNotToldTheErrorOfAFunction(t *testing.T) {
	var log bytes.Buffer
	failure := errors.New("no route to ledger.internal")
	engine := enginetest.Open(t, assent.WithoutBackground(), assent.WithLogger(slog.New(slog.NewTextHandler(&log, nil))),
		assent.WithFunction("affordable", func(context.Context, ...any) (any, error) { return nil, failure }))
	enginetest.Must(engine.Definitions.Deploy(t.Context(), branching("affordable()")))(t)
	refusal := func(e *assent.Engine) *flow.Error {
		return enginetest.Refused(e.Instances.Start(t.Context(), flow.Start{Process: "buy", By: "ann"}))(t, flow.ErrEvaluation)
	}

	if told := refusal(engine.As("ann")); strings.Contains(told.Message, "ledger") || !errors.Is(told, failure) || !strings.Contains(log.String(), "ledger") {
		t.Errorf("want the error in the cause and the log alone, got %q and the log %q", told, &log)
	}
	if told := refusal(engine); !strings.Contains(told.Message, "ledger") {
		t.Errorf("the trusted host was told %q", told)
	}
	failure = flow.ErrState.Refuse("the budget is spent")
	if told := refusal(engine.As("ann")); !strings.Contains(told.Message, "the budget is spent") {
		t.Errorf("a function's refusal became %q", told)
	}
}

// lostDepartments is a directory that knows its users, and fails for their department.
type lostDepartments struct{ flow.Directory }

func (lostDepartments) Users(context.Context, string, []string) ([]flow.User, error) {
	return []flow.User{{ID: "ann", Departments: []string{"sales"}}}, nil
}

func (lostDepartments) Departments(context.Context, string, []string) ([]flow.Department, error) {
	return nil, errors.New("no route to ldap.internal")
}

func TestADirectoryThatFailsInAnExpressionIsNoRefusal(t *testing.T) {
	engine := enginetest.Open(t, assent.WithDirectory(lostDepartments{}))
	enginetest.Must(engine.Definitions.Deploy(t.Context(), assent.Bytes("buy.yaml",
		[]byte(`{process: buy, steps: [{set: note, variables: {who: "${applicant.name}"}}, {approve: buyer, by: [bob]}]}`))))(t)
	_, err := engine.As("ann").Instances.Start(t.Context(), flow.Start{Process: "buy"})
	if _, refused := errors.AsType[*flow.Error](err); err == nil || refused {
		t.Errorf("want an error that no user is shown, got %#v", err)
	}
}

func TestNothingIsRegisteredAsNil(t *testing.T) {
	for name, option := range map[string]assent.Option{
		`"limit"`: assent.WithFunction("limit", nil), `"pay"`: assent.WithHandler("pay", nil),
		`"hr"`: assent.WithEventHandler("hr", nil), "directory": assent.WithDirectory(nil),
	} {
		if refusal := enginetest.Refused(assent.Check(nil, option))(t, flow.ErrInvalid); !strings.Contains(refusal.Message, name) {
			t.Errorf("%q does not name %s", refusal, name)
		}
	}
}

func TestAWarningSaysWhatReplacesJavaCode(t *testing.T) {
	problems := enginetest.Must(assent.Check([]assent.Source{enginetest.Model("contract", enginetest.Line(
		`<userTask id="legal" f:assignee="${org.managerOf(starter)}"><extensionElements>
			<f:taskListener event="create" class="com.acme.Notify"/></extensionElements></userTask>`,
		`<serviceTask id="archive" f:expression="${archive.store(execution)}"/>`))}))(t)
	for name, remedy := range map[string]string{"org.managerOf": "use a variable", "com.acme.Notify": "subscriber", "archive.store": "delegateExpression"} {
		if !slices.ContainsFunc(problems, func(p flow.Problem) bool { return p.Params["name"] == name && strings.Contains(p.Message, remedy) }) {
			t.Errorf("nothing says %q for %s in:\n%s", remedy, name, problems)
		}
	}
}

func TestOnlyManagersReadTheErrorOfAWorker(t *testing.T) {
	ctx, e := t.Context(), enginetest.Open(t, assent.WithoutBackground())
	enginetest.Must(e.Definitions.Deploy(ctx, assent.Bytes("p.yaml", []byte("process: p\nmanagers: [mia]\nsteps: [{run: pay, topic: bank}]"))))(t)
	id := enginetest.Must(e.Instances.Start(ctx, flow.Start{Process: "p", By: "ann"}))(t).ID
	job := enginetest.Must(e.Jobs.Acquire(ctx, flow.Acquisition{Topic: "bank", Worker: "w"}))(t)[0].ID
	enginetest.Check(t, e.Jobs.Fail(ctx, job, flow.WorkFailure{Worker: "w", Message: "password=hunter2", Retries: new(0)}))
	for user, want := range map[string]int{"ann": 0, "mia": 3} {
		seen := fmt.Sprint(
			enginetest.Must(e.As(user).Jobs.Get(ctx, job))(t),
			enginetest.Must(e.As(user).Jobs.List(ctx, flow.JobQuery{Instance: id}))(t),
			enginetest.Must(e.As(user).History.Records(ctx, id, flow.Paging{}))(t))
		if got := strings.Count(seen, "hunter2"); got != want {
			t.Errorf("%s reads the error in %d places, and should in %d: %s", user, got, want, seen)
		}
	}
}
