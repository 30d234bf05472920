package sqlite

import "github.com/assent-bpm/assent/internal/store/dialect"

// A database whose views hold syntax that a program's SQLite lacks cannot be opened by it, so these have no -> operator.
var viewSyntax = dialect.ViewSyntax{
	Catalogue: "select name, case when type = 'view' then sql else '' end from sqlite_master",
	// With distinct a view is not merged into a join, and so gets an automatic index on its computed ids.
	Create: "create view %s as select distinct * from (\n%s\n) assent_report",
	// Merged into a left join it would be scanned for each row. As a join itself, it is merged only into the others.
	CreateMerged: "create view %s as select assent_report.* from (\n%s\n) assent_report, (select 1)",
	CreateIndex:  []string{"create index if not exists %[2]s on %[1]s ((%[3]s))"},
	DropIndex:    []string{"drop index if exists %[2]s"},
	Indexed:      "%[3]s",
	Name:         "cast(%s as text)",
	Concat:       "%s || %s",
	Time:         "strftime('%%Y-%%m-%%d %%H:%%M:%%f', %s / 1000.0, 'unixepoch')",
	Millis:       "cast(round((julianday(%s) - 2440587.5) * 86400000) as integer)",
	UTF8:         "cast(%s as text)",
	Bytes:        "cast(%s as blob)",
	Integer:      "cast(%s as integer)",
	Number:       "cast(%s as real)",
	Length:       "length(%s)",
	Find:         "instr(%s, %s)",
	Unquote:      "json_extract(%s, '$')",
	Member:       `json_extract(%s, '$."%s"')`,
	Items:        "json_each(%s, '$.%s') c",
}
