package postgres

import "github.com/assent-bpm/assent/internal/store/dialect"

// asJSON first replaces NUL, which no text can hold, so that one such value does not fail a whole report.
const asJSON = `cast(replace(replace(%s, E'\\\\', E'\\u005c'), E'\\u0000', E'\\ufffd') as json)`

// A view of a subquery cannot be written through, and costs nothing.
const createView = "create view %s as select * from (\n%s\n) assent_report"

const dropIndex = "drop index%[4]s if exists %[2]s"

var viewSyntax = dialect.ViewSyntax{
	Catalogue: `select relname, case when relkind = 'v' and nspname = current_schema() then pg_get_viewdef(c.oid) else '' end
		from pg_class c join pg_namespace n on n.oid = relnamespace where pg_table_is_visible(c.oid) and relname ~* '^(act|workflow)_'`,
	BuiltIndexes: `select relname from pg_index join pg_class c on c.oid = indexrelid
		where indisvalid and pg_table_is_visible(c.oid) and relname ~ '^assent_report_'`,
	Concurrently: " concurrently",
	Create:       createView,
	CreateMerged: createView,
	// A concurrent build that was interrupted leaves an index that no query uses, and that "if not exists" would keep.
	CreateIndex: []string{dropIndex, "create index%[4]s %[2]s on %[1]s ((%[3]s))"},
	DropIndex:   []string{dropIndex},
	Indexed:     "%[3]s",
	Name:        `cast(%s as text) collate "C"`,
	Concat:      "%s || %s",
	Time:        "to_timestamp(%s / 1000.0)",
	// It has no year 0.
	Millis:  "case when %[1]s not like '0000%%' then cast(floor(extract(epoch from cast(%[1]s as timestamptz)) * 1000) as bigint) end",
	UTF8:    "convert_from(%s, 'UTF8')",
	Bytes:   "convert_to(%s, 'UTF8')",
	Integer: "cast(%s as bigint)",
	Number:  "cast(%s as numeric)",
	Length:  "length(%s)",
	Find:    "strpos(%s, %s)",
	Unquote: "(" + asJSON + " #>> '{}')",
	Member:  "(" + asJSON + " ->> '%s')",
	Items:   "json_array_elements_text(cast(%s as json) -> '%s') c (value)",
}
