package mysql

import "github.com/assent-bpm/assent/internal/store/dialect"

// exact is the collation of Activiti's own tables, and gives way to no other of its character set.
const exact = " collate utf8mb4_bin"

const asName = "cast(%s as char(240) character set utf8mb4)" + exact

var viewSyntax = dialect.ViewSyntax{
	Catalogue: `select table_name, view_definition from information_schema.views where table_schema = database()
		union all select table_name, '' from information_schema.tables where table_schema = database() and table_type <> 'VIEW'`,
	MindsCase: "select @@lower_case_table_names = 0",
	// A temporary table cannot be written through, and in a join it gets a key on its computed ids.
	Create:       "create algorithm = temptable view %s as select * from (\n%s\n) assent_report",
	CreateMerged: "create view %s as select * from (\n%s\n) assent_report",
	// MariaDB indexes no expression. A virtual column is stored only in its index.
	CreateIndex: []string{
		"alter table %[1]s add column %[2]s varchar(240) character set utf8mb4" + exact + " as (%[3]s) virtual invisible",
		"create index %[2]s on %[1]s (%[2]s)",
	},
	DropIndex: []string{"drop index %[2]s on %[1]s", "alter table %[1]s drop column %[2]s"},
	Indexed:   "%[1]s%[2]s",
	Name:      asName,
	Concat:    "concat(%s, %s)",
	// In the session's zone, as now() is. Past 2038 only UTC can be had.
	Time:    "cast(coalesce(from_unixtime(%[1]s / 1000), timestampadd(microsecond, %[1]s * 1000, timestamp '1970-01-01 00:00:00')) as datetime(3))",
	Millis:  "timestampdiff(microsecond, '1970-01-01', cast(left(replace(%s, 'Z', ''), 23) as datetime(3))) div 1000",
	UTF8:    "convert(%s using utf8mb4)" + exact,
	Bytes:   "cast(%s as binary)",
	Integer: "cast(%s as signed)",
	Number:  "cast(%s as double)",
	Length:  "char_length(%s)",
	Find:    "instr(%s, %s)",
	Unquote: "json_unquote(%s)" + exact,
	Member:  `json_unquote(json_extract(%s, '$."%s"'))` + exact,
	Items:   "json_table(%s, '$.%s[*]' columns (value varchar(240) character set utf8mb4 path '$')) c",
}
