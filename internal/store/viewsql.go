package store

import (
	"fmt"
	"maps"
	"slices"
	"text/template"

	"github.com/assent-bpm/assent/internal/store/dialect"
)

// viewSQL writes the pieces of a database's SQL that the views are made of.
type viewSQL struct{ dialect.ViewSyntax }

func (v viewSQL) name(value string) string { return fmt.Sprintf(v.Name, value) }

func (v viewSQL) optional(column string) string { return v.name("nullif(" + column + ", '')") }

func (v viewSQL) join(text string, more ...string) string {
	for _, next := range more {
		text = fmt.Sprintf(v.Concat, text, next)
	}
	return text
}

// id is as ids.Key.String.
func (v viewSQL) id(root, ref string) string {
	if ref == "0" {
		return v.name(root)
	}
	return v.name(fmt.Sprintf("case when %s = 0 then %s else %s end", ref, v.join(root, "''"), v.join(root, "'-'", ref)))
}

// taskOf is the id of the task that a row is about, if there is one. row is the prefix of its columns.
func (v viewSQL) taskOf(row string) string {
	return v.name(v.join(row+"root", "'-'", "nullif("+row+"task, 0)"))
}

// lookUp is a computed value by which reports find rows. It has an index only while there are views.
type lookUp struct {
	table, alias string
	value        func(row string) string
}

func (v viewSQL) lookUps() map[string]lookUp {
	return map[string]lookUp{
		"instance_id":  {"assent_instance", "i.", func(row string) string { return v.id(row+"root", row+"ref") }},
		"instance_key": {"assent_instance", "i.", func(row string) string { return v.optional(row + "business_key") }},
		// A task's ref is never 0, and a case would keep a planner from beginning at the task of a left join.
		"task_id":         {"assent_task", "t.", func(row string) string { return v.name(v.join(row+"root", "'-'", row+"ref")) }},
		"task_assignee":   {"assent_task", "t.", func(row string) string { return v.optional(row + "assignee") }},
		"comment_task":    {"assent_comment", "c.", v.taskOf},
		"attachment_task": {"assent_attachment", "a.", v.taskOf},
	}
}

// indexes fills in some formats for each look-up but those whose indexes are named.
func (v viewSQL) indexes(formats []string, concurrently string, but []string) (statements []string) {
	lookUps := v.lookUps()
	for _, name := range slices.Sorted(maps.Keys(lookUps)) {
		index := viewMark + "_" + name
		if slices.Contains(but, index) {
			continue
		}
		for _, format := range formats {
			statements = append(statements, fmt.Sprintf(format, lookUps[name].table, index, lookUps[name].value(""), concurrently))
		}
	}
	return statements
}

func (v viewSQL) dropIndexes() []string { return v.indexes(v.DropIndex, v.Concurrently, nil) }

func (v viewSQL) indexed(name string) string {
	l := v.lookUps()[name]
	return fmt.Sprintf(v.Indexed, l.alias, viewMark+"_"+name, l.value(l.alias))
}

func (v viewSQL) functions() template.FuncMap {
	functions := template.FuncMap{
		"name": v.name, "optional": v.optional, "join": v.join, "id": v.id, "taskOf": v.taskOf, "indexed": v.indexed,
		"list":   func(items ...any) []any { return items },
		"noName": func() string { return v.name("null") },
	}
	for function, format := range map[string]string{
		"time": v.Time, "millis": v.Millis, "utf8": v.UTF8, "bytes": v.Bytes, "integer": v.Integer, "number": v.Number,
		"length": v.Length, "find": v.Find, "unquote": v.Unquote, "member": v.Member, "items": v.Items,
	} {
		functions[function] = func(args ...any) string { return fmt.Sprintf(format, args...) }
	}
	return functions
}
