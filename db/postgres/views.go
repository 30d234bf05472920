package postgres

import "github.com/assent-bpm/assent/internal/store/dialect"

// asJSON first replaces NUL, which no text can hold, so that one such value does not fail a whole report.
const asJSON = `cast(replace(replace(%s, E'\\\\', E'\\u005c'), E'\\u0000', E'\\ufffd') as json)`

// A view of a subquery cannot be written through, and costs nothing.
const createView = "create view %s as select * from (\n%s\n) assent_report"

var viewSyntax = dialect.ViewSyntax{
	Catalogue: `select relname, case when relkind = 'v' and nspname = current_schema() then pg_get_viewdef(c.oid) else '' end
		from pg_class c join pg_namespace n on n.oid = relnamespace where pg_table_is_visible(c.oid) and relname ~* '^(act|workflow)_'`,
	Create:       createView,
	CreateMerged: createView,
	CreateIndex:  []string{"create index if not exists %[2]s on %[1]s ((%[3]s))"},
	DropIndex:    []string{"drop index if exists %[2]s"},
	Indexed:      "%[3]s",
	Name:         `cast(%s as text) collate "C"`,
	Concat:       "%s || %s",
	Time:         "to_timestamp(%s / 1000.0)",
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
