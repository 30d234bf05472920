package store_test

import (
	"database/sql"
	"fmt"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

// BenchmarkReports runs the usual queries on 32,768 ended instances and 512 that run, of 64 approvers.
// They are copies of a few real ones, made in SQL.
func BenchmarkReports(b *testing.B) {
	address, ctx := Address(b), b.Context()
	e, db := OpenAt(b, address, assent.WithoutBackground()), Connect(b, address)
	Must(e.Definitions.Deploy(ctx, leave))(b)
	var id flow.InstanceID
	var task flow.TaskID
	for i := range 65 {
		result := Must(e.Instances.Start(ctx, leaveFor(fmt.Sprint("boss", i%64))))(b)
		for i < 64 && len(result.Tasks) > 0 {
			id, task = result.ID, result.Tasks[0].ID
			result = Must(e.Tasks.Complete(ctx, task, flow.Completion{Comment: "fine"}))(b)
		}
	}
	tables := strings.Fields("assent_instance assent_task assent_visit assent_participant assent_comment assent_variable")
	for _, table := range tables {
		names, _ := readAll(b, db, "select * from "+table+" where 1 = 0")
		columns := "," + strings.Join(names, ",") + ","
		for doubling := range 9 {
			copied := strings.Replace(columns, ",root,", fmt.Sprintf(",root + %d,", 1<<(45+doubling)), 1)
			Must(db.Exec(fmt.Sprintf("insert into %s select %s from %[1]s", table, strings.Trim(copied, ","))))(b)
		}
	}
	Check(b, e.CreateViews(ctx))
	for _, table := range tables {
		switch driver, _ := Driver(b, address); driver { // nothing gathers statistics on SQLite
		case "mysql":
			Must(db.Exec("analyze table " + table))(b)
		case "pgx":
			Must(db.Exec("analyze " + table))(b)
		}
	}
	for _, c := range [][2]string{
		{"to-do", "select t.* from ACT_RU_TASK t where ASSIGNEE_ = 'boss0'"},
		{"done", "select * from ACT_HI_TASKINST where ASSIGNEE_ = 'boss7' and END_TIME_ is not null"},
		{"comment", fmt.Sprintf("select * from ACT_HI_COMMENT where TASK_ID_ = '%s'", task)},
		{"trail", fmt.Sprintf("select * from ACT_HI_ACTINST where PROC_INST_ID_ = '%s'", id)},
		{"instance", fmt.Sprintf("select * from ACT_HI_PROCINST where ID_ = '%s'", id)},
		{"tasks", fmt.Sprintf("select * from ACT_HI_TASKINST where PROC_INST_ID_ = '%s'", id)},
		{"variables", fmt.Sprintf("select * from ACT_HI_VARINST where PROC_INST_ID_ = '%s'", id)},
		{"to-do joined", "select t.NAME_, p.START_TIME_ from ACT_RU_TASK t join ACT_HI_PROCINST p on p.ID_ = t.PROC_INST_ID_ where t.ASSIGNEE_ = 'boss0'"},
		{"to-do left joined", "select t.NAME_, p.START_TIME_ from ACT_RU_TASK t left join ACT_HI_PROCINST p on p.ID_ = t.PROC_INST_ID_ where t.ASSIGNEE_ = 'boss0'"},
		{"all by process", "select PROC_DEF_ID_, avg(DURATION_) from ACT_HI_PROCINST group by PROC_DEF_ID_"},
	} {
		b.Run(c[0], func(b *testing.B) {
			for b.Loop() {
				if _, count := readAll(b, db, c[1]); count == 0 {
					b.Fatal("no rows")
				}
			}
		})
	}
}

// BenchmarkIndexesOfViews shows what they cost: it runs an instance from start to end, without them and with them.
func BenchmarkIndexesOfViews(b *testing.B) {
	for _, name := range []string{"without", "with"} {
		b.Run(name, func(b *testing.B) {
			e, ctx := OpenAt(b, Address(b), assent.WithoutBackground()), b.Context()
			if Must(e.Definitions.Deploy(ctx, leave))(b); name == "with" {
				Check(b, e.CreateViews(ctx))
			}
			for b.Loop() {
				for result := Must(e.Instances.Start(ctx, leaveFor("bob")))(b); len(result.Tasks) > 0; {
					result = Must(e.Tasks.Complete(ctx, result.Tasks[0].ID, flow.Completion{Comment: "fine"}))(b)
				}
			}
		})
	}
}

func readAll(b *testing.B, db *sql.DB, query string) (columns []string, count int) {
	rows, err := db.Query(query)
	Check(b, err)
	defer rows.Close() //nolint:errcheck // Err reports it
	for columns = Must(rows.Columns())(b); rows.Next(); {
		count++
	}
	Check(b, rows.Err())
	return columns, count
}
