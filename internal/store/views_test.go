package store_test

import (
	"context"
	"database/sql"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/mysql"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/dburl"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
	"github.com/assent-bpm/assent/internal/store"
)

var viewNames = strings.Fields(`ACT_RE_DEPLOYMENT ACT_RE_PROCDEF ACT_RE_MODEL ACT_GE_BYTEARRAY ACT_GE_PROPERTY
	ACT_RU_EXECUTION ACT_RU_TASK ACT_RU_VARIABLE ACT_RU_IDENTITYLINK ACT_RU_JOB ACT_RU_EVENT_SUBSCR
	ACT_HI_PROCINST ACT_HI_ACTINST ACT_HI_TASKINST ACT_HI_VARINST ACT_HI_DETAIL ACT_HI_COMMENT ACT_HI_ATTACHMENT ACT_HI_IDENTITYLINK ACT_EVT_LOG
	ACT_ID_USER ACT_ID_GROUP ACT_ID_MEMBERSHIP ACT_ID_INFO workflow_definition workflow_node_definition workflow_instance workflow_node_instance`)

// reporter is an engine, and someone who reads its database with SQL.
type reporter struct {
	*assent.Engine
	t       *testing.T
	db      *sql.DB
	address string
	driver  string
	clock   *Clock
}

func newReporter(t *testing.T, options ...assent.Option) reporter {
	t.Helper()
	r := reporter{t: t, address: Address(t), clock: NewClock(t, "2026-01-05T09:00:00Z")}
	r.Engine = OpenAt(t, r.address, append(options, assent.WithoutBackground(), assent.WithClock(r.clock.Now))...)
	r.db = Connect(t, r.address)
	r.db.SetMaxOpenConns(1) // so that settings last
	if r.driver, _ = Driver(t, r.address); r.driver == "mysql" {
		Must(r.db.Exec("set time_zone = '+00:00'"))(t)
	}
	return r
}

func withViews(t *testing.T, options ...assent.Option) reporter {
	t.Helper()
	r := newReporter(t, options...)
	Check(t, r.CreateViews(t.Context()))
	return r
}

// ask gives the rows of a query with "; " between them, and null as "-".
func (r reporter) ask(query string, args ...any) string {
	r.t.Helper()
	rows, err := r.db.Query(fmt.Sprintf(query, args...))
	if err != nil {
		r.t.Fatalf("%s: %v", query, err)
	}
	defer rows.Close() //nolint:errcheck // Err reports it
	var lines []string
	for rows.Next() {
		cells := make([]any, len(Must(rows.Columns())(r.t)))
		for i := range cells {
			cells[i] = new(sql.NullString)
		}
		Check(r.t, rows.Scan(cells...))
		words := make([]string, len(cells))
		for i, cell := range cells {
			if words[i] = "-"; cell.(*sql.NullString).Valid {
				words[i] = cell.(*sql.NullString).String
			}
		}
		lines = append(lines, strings.Join(words, " "))
	}
	Check(r.t, rows.Err())
	return strings.Join(lines, "; ")
}

func (r reporter) expect(want, query string, args ...any) {
	r.t.Helper()
	if got := r.ask(query, args...); got != want {
		r.t.Errorf("%s\n got %s\nwant %s", query, got, want)
	}
}

func (r reporter) has(name string) bool {
	_, err := r.db.Exec("select count(*) from " + name)
	return err == nil
}

// expectIndexes counts those that come with the views.
func (r reporter) expectIndexes(want string) {
	r.t.Helper()
	r.expect(want, "select count(*) from %s like 'assent_report%%'", map[string]string{
		"sqlite": "sqlite_master where name",
		"pgx":    "pg_indexes where schemaname = current_schema() and indexname",
		"mysql":  "information_schema.statistics where table_schema = database() and index_name",
	}[r.driver])
}

func TestEveryViewHasRowsInEitherCaseAndCannotBeWritten(t *testing.T) {
	r, ctx := withViews(t, assent.WithHistory(flow.HistoryFull)), t.Context()
	startEverything(t, deploy(t, r.Engine, everything...), "k")
	Must(r.Models.FromDefinition(ctx, "leave"))(t)
	Check(t, r.Directory.PutUsers(ctx, flow.User{ID: "ann", Groups: []string{"hr"}, Roles: []string{"clerk"}}))
	for _, name := range viewNames {
		rows := r.ask("select * from %s", strings.ToUpper(name))
		if rows == "" || len(rows) != len(r.ask("select * from %s", strings.ToLower(name))) {
			t.Errorf("%s is empty, or differs by case", name)
		}
		if _, err := r.db.Exec("delete from " + name); err == nil {
			t.Errorf("%s can be written", name)
		}
	}
	for _, change := range []string{"ACT_HI_COMMENT set MESSAGE_ = ''", "ACT_HI_PROCINST set ROOT_ = ROOT_", "workflow_instance set root_id = root_id"} {
		if _, err := r.db.Exec("update " + change); err == nil {
			t.Errorf("it took: update %s", change)
		}
	}
	Sound(t, r.Engine)
}

// MySQL names an unnamed column after its expression, and then refuses that name in its own dump as too long.
func TestEveryBranchOfAViewNamesItsColumns(t *testing.T) {
	column, unions := regexp.MustCompile(` as [A-Z_]+_\b`), 0
	for _, statement := range store.ViewStatements(mysql.URL(""), false) {
		branches := strings.Split(statement, "union all")
		for _, branch := range branches[1:] {
			unions++
			if got, want := column.FindAllString(branch, -1), column.FindAllString(branches[0], -1); !slices.Equal(got, want) {
				t.Errorf("%.60s: a branch names %v, want %v", statement, got, want)
			}
		}
	}
	if unions == 0 {
		t.Error("no view has a union")
	}
}

func TestViewsLeaveWhatIsNotTheirsAlone(t *testing.T) {
	r, ctx := newReporter(t), t.Context()
	Must(r.db.Exec("create table act_ru_task (id integer)"))(t)
	Must(r.db.Exec("create view workflow_instance as select root from assent_instance"))(t)
	if refusal := Refused(0, r.CreateViews(ctx))(t, flow.ErrDuplicate); !strings.HasSuffix(refusal.Message, "act_ru_task, workflow_instance") {
		t.Errorf("got %v", refusal)
	}
	Check(t, r.DropViews(ctx))
	if r.expectIndexes("0"); r.has("ACT_HI_PROCINST") {
		t.Error("a view was created all the same")
	}
	Must(r.db.Exec("drop table act_ru_task"))(t)
	Must(r.db.Exec("drop view workflow_instance"))(t)

	together(t, 2, func(int) error { return r.CreateViews(ctx) })
	r.expectIndexes("6")
	Check(t, r.DropViews(ctx))
	r.expectIndexes("0")
	for _, name := range viewNames {
		if r.has(strings.ToUpper(name)) || r.has(strings.ToLower(name)) {
			t.Errorf("%s is still there", name)
		}
	}
}

func TestBuildingTheIndexesHoldsUpNoCommandAndSurvivesInterruption(t *testing.T) {
	if !strings.HasPrefix(URL(), "postgres") {
		t.Skip("only PostgreSQL leaves an index half built")
	}
	r := newReporter(t)
	deploy(t, r.Engine, leave)
	writer := Must(Connect(t, r.address).Begin())(t) // the build cannot end before this does
	defer writer.Rollback()                          //nolint:errcheck // for a test that fails early
	Must(writer.Exec("delete from assent_task where root = 0"))(t)
	const halfBuilt = "select count(*) from pg_index where not indisvalid and indrelid = 'assent_task'::regclass"

	ctx, interrupt := context.WithCancel(t.Context())
	failure := make(chan error, 1)
	go func() { failure <- r.CreateViews(ctx) }()
	Eventually(t, "the build began", func() bool { return r.ask(halfBuilt) == "1" })
	complete(t, r.Engine, start(t, r.Engine, leaveFor("bob")).Tasks[0])
	if interrupt(); <-failure == nil {
		t.Fatal("it was not interrupted")
	}
	Eventually(t, "the database gave up the build", func() bool {
		return r.ask("select count(*) from pg_stat_progress_create_index where relid = 'assent_task'::regclass") == "0"
	})
	Check(t, writer.Rollback())
	r.expect("1", halfBuilt)

	Check(t, r.CreateViews(t.Context()))
	r.expect("0", halfBuilt)
	r.expectIndexes("6")
}

func TestThePrintedViewsAreOursToo(t *testing.T) {
	r := newReporter(t)
	database := Must(dburl.Parse(r.address))(t)
	for _, statements := range [][]string{assent.CreateViewsSQL(database), assent.DropViewsSQL(database), assent.CreateViewsSQL(database)} {
		for _, statement := range statements {
			Must(r.db.Exec(statement))(t)
		}
	}
	r.expect("schema.version 1", "select NAME_, VALUE_ from ACT_GE_PROPERTY")
	if Check(t, r.DropViews(t.Context())); r.has("ACT_GE_PROPERTY") {
		t.Error("they were not dropped")
	}
}

func TestViewsSurviveAMigration(t *testing.T) {
	r, ctx := newReporter(t), t.Context()
	start(t, deploy(t, r.Engine, leave), leaveFor("bob"))
	s := Must(store.Open(ctx, Must(dburl.Parse(r.address))(t), false))(t)
	defer func() { Check(t, s.Close()) }()
	// SQLite and PostgreSQL refuse to drop a column that a view reads.
	migration := []string{"alter table assent_task drop column priority", "alter table assent_task add column priority bigint not null default 7"}
	if Check(t, s.Alter(ctx, migration...)); r.has("ACT_RU_TASK") {
		t.Error("the migration created views that nobody asked for")
	}
	Check(t, r.CreateViews(ctx))
	Must(r.db.Exec("drop view ACT_RE_MODEL"))(t) // as one that a new version brings
	Check(t, s.Alter(ctx, migration...))
	r.expect("bob 7", "select ASSIGNEE_, PRIORITY_ from ACT_RU_TASK")
	r.expect("0", "select count(*) from ACT_RE_MODEL")
	r.expectIndexes("6")
}

func TestLookUpsInViewsUseIndexes(t *testing.T) {
	r := withViews(t)
	deploy(t, r.Engine, leave)
	for i := range 60 {
		request := leaveFor(fmt.Sprint("boss", i))
		request.BusinessKey = fmt.Sprint("key", i)
		if result := start(t, r.Engine, request); i > 0 {
			complete(t, r.Engine, complete(t, r.Engine, result.Tasks[0]).Tasks[0])
		}
	}
	explain := "explain "
	switch r.driver {
	case "sqlite":
		explain = "explain query plan "
	case "pgx":
		Must(r.db.Exec("analyze assent_task, assent_instance, assent_participant, assent_visit, assent_definition; set enable_seqscan = off"))(t)
	case "mysql":
		r.ask("analyze table assent_task, assent_instance, assent_visit")
		explain = "explain format=traditional " // MySQL 9 draws a tree by default
	}
	// On tables as small as these MySQL may not choose an index, and only lists it as possible.
	open := map[string]string{"sqlite": "assent_task_open (tenant=? AND closed=?)", "pgx": "assent_task_open", "mysql": "assent_task_open"}
	wanted := map[string]map[string]string{
		"ACT_RU_TASK where ASSIGNEE_ = 'boss0'":                                open,
		"ACT_RU_IDENTITYLINK where GROUP_ID_ = 'hr'":                           open,
		"ACT_RU_EXECUTION where ACT_ID_ = 'approve'":                           {"sqlite": "assent_instance_ended (ended=?)", "pgx": "Index Cond: (ended = 0)", "mysql": "assent_instance_ended"},
		"ACT_RU_VARIABLE where NAME_ = 'boss'":                                 {"sqlite": "assent_instance_ended (ended=?)", "pgx": "Index Cond: (ended = 0)", "mysql": "assent_instance_ended"},
		"ACT_RU_TASK r join ACT_HI_PROCINST p on p.ID_ = r.PROC_INST_ID_":      {"sqlite": "assent_report_instance_id (<expr>=?)", "pgx": "assent_report_instance_id", "mysql": "assent_report_instance_id"},
		"ACT_RU_TASK r left join ACT_HI_PROCINST p on p.ID_ = r.PROC_INST_ID_": {"sqlite": "(ID_=?) LEFT-JOIN", "pgx": "assent_report_instance_id", "mysql": "assent_report_instance_id"},
		"ACT_HI_ACTINST where ROOT_ = " + r.ask("select min(ID_) from ACT_HI_PROCINST"): {
			"sqlite": "SEARCH v USING PRIMARY KEY (root=?)", "pgx": "Index Cond: (root = '", "mysql": "PRIMARY 8 const",
		},
	}
	instance, task := r.ask("select min(ID_) from ACT_HI_PROCINST"), r.ask("select min(ID_) from ACT_HI_TASKINST")
	finds := func(index, value string, columns ...string) {
		index = "assent_report_" + index
		for _, column := range columns {
			wanted[strings.Replace(column, ".", " where ", 1)+" = '"+value+"'"] = map[string]string{"sqlite": index + " (<expr>=?)", "pgx": index, "mysql": index}
		}
	}
	finds("instance_id", instance, "ACT_RU_TASK.PROC_INST_ID_", "ACT_HI_PROCINST.ID_", "ACT_HI_ACTINST.PROC_INST_ID_", "ACT_HI_TASKINST.PROC_INST_ID_", "ACT_HI_VARINST.PROC_INST_ID_",
		"ACT_HI_COMMENT.PROC_INST_ID_", "ACT_HI_IDENTITYLINK.PROC_INST_ID_", "ACT_EVT_LOG.PROC_INST_ID_", "workflow_instance.id", "workflow_node_instance.instance_id")
	finds("instance_key", "key7", "ACT_HI_PROCINST.BUSINESS_KEY_", "workflow_instance.business_key")
	finds("task_id", task, "ACT_HI_TASKINST.ID_", "ACT_HI_IDENTITYLINK.TASK_ID_")
	finds("task_assignee", "boss7", "ACT_HI_TASKINST.ASSIGNEE_")
	finds("comment_task", task, "ACT_HI_COMMENT.TASK_ID_")
	finds("attachment_task", task, "ACT_HI_ATTACHMENT.TASK_ID_")
	for query, index := range wanted {
		if plan := r.ask("%sselect * from %s", explain, query); !strings.Contains(plan, index[r.driver]) {
			t.Errorf("%s does not use %s:\n%s", query, index[r.driver], strings.ReplaceAll(plan, "; ", "\n"))
		}
	}
}
