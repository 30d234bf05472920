package store

import (
	"context"
	"database/sql"
	"embed"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// Each view is a template of that name, whose functions give a database's own SQL.
//
//go:embed views
var viewFiles embed.FS

// viewMark is in the definition of each of our views, which is how they are told from someone else's.
const viewMark = "assent_report"

// mergedViews are those that reports join by an indexed id. Any other is better computed first, and then given a key.
var mergedViews = []string{"act_hi_procinst", "workflow_instance"}

// views returns the query of each view, by its name.
func (t *translator) views() map[string]string {
	queries := map[string]string{}
	for _, view := range template.Must(template.New("").Funcs(viewSQL{t.syntax.Views}.functions()).ParseFS(viewFiles, "views/*.sql")).Templates() {
		if strings.Contains(view.Name(), ".") {
			continue
		}
		var query strings.Builder
		template.Must(view, view.Execute(&query, nil)) // they are embedded, and take no input
		queries[view.Name()] = strings.TrimSpace(query.String())
	}
	return queries
}

// spellings lists the names to create. Where case matters, the other case of each follows.
func spellings(views map[string]string, mindsCase bool) (names, queries []string) {
	for _, name := range slices.Sorted(maps.Keys(views)) {
		names, queries = append(names, name), append(queries, views[name])
	}
	if mindsCase {
		for _, name := range names {
			other := strings.ToLower(name)
			if other == name {
				other = strings.ToUpper(name)
			}
			names, queries = append(names, other), append(queries, views[name])
		}
	}
	return names, queries
}

func (t *translator) createViews(mindsCase bool, taken []string) (statements []string) {
	names, queries := spellings(t.views(), mindsCase)
	for i, name := range names {
		create := t.syntax.Views.Create
		if slices.Contains(mergedViews, strings.ToLower(name)) {
			create = t.syntax.Views.CreateMerged
		}
		if !slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(name, other) }) {
			statements = append(statements, t.words.Replace(fmt.Sprintf(create, name, queries[i])))
		}
	}
	return statements
}

func dropViews(names []string) (statements []string) {
	for _, name := range names {
		statements = append(statements, "drop view if exists "+name)
	}
	return statements
}

// ViewStatements returns the SQL that creates the views for reports, or that drops them. It is not for a transaction.
func ViewStatements(source dialect.Source, drop bool) []string {
	t := newTranslator(source.Syntax(), tablePrefix)
	v, mindsCase := viewSQL{t.syntax.Views}, t.syntax.Views.MindsCase != ""
	if !drop {
		return append(v.indexes(v.CreateIndex, v.Concurrently, nil), t.createViews(mindsCase, nil)...)
	}
	names, _ := spellings(t.views(), mindsCase)
	return append(dropViews(names), v.dropIndexes()...)
}

// viewsPresent sorts what bears the name of one of the views into ours and others'.
func (s Session) viewsPresent(ctx context.Context) (ours, others []string, err error) {
	wanted := map[string]bool{}
	for name := range s.store.views() {
		wanted[strings.ToLower(name)] = true
	}
	err = s.each(ctx, s.store.syntax.Views.Catalogue, nil, func(rows *sql.Rows) error {
		var name, definition string
		switch err := rows.Scan(&name, &definition); {
		case err != nil || !wanted[strings.ToLower(name)]:
			return err
		case strings.Contains(definition, s.store.words.Replace(viewMark)):
			ours = append(ours, name)
		default:
			others = append(others, name)
		}
		return nil
	})
	return ours, others, err
}

// createIndexes builds those of the views' indexes that are missing.
func (s Session) createIndexes(ctx context.Context, concurrently string) (err error) {
	v := viewSQL{s.store.syntax.Views}
	var built []string
	if v.BuiltIndexes != "" {
		built, err = all(ctx, s, v.BuiltIndexes, nil, func(rows *sql.Rows) (name string, err error) {
			err = rows.Scan(&name)
			return name, err
		})
	}
	if err != nil {
		return err
	}
	return s.define(ctx, v.indexes(v.CreateIndex, concurrently, built))
}

func (s Session) createViews(ctx context.Context, taken []string) error {
	mindsCase := false
	if query := s.store.syntax.Views.MindsCase; query != "" {
		if _, err := s.row(ctx, query, nil, &mindsCase); err != nil {
			return err
		}
	}
	return s.define(ctx, s.store.createViews(mindsCase, taken))
}

func (s Session) dropOurViews(ctx context.Context) error {
	ours, _, err := s.viewsPresent(ctx)
	if err != nil {
		return err
	}
	return s.define(ctx, dropViews(ours))
}

func (s Session) mustHaveViewNames(ctx context.Context) error {
	_, others, err := s.viewsPresent(ctx)
	if slices.Sort(others); len(others) > 0 {
		return flow.ErrDuplicate.Refuse("no view was created, since these names are taken by tables or views that are not Assent's: %s", strings.Join(others, ", "))
	}
	return err
}

// CreateViews creates the views for reports, in place of those that it created before.
// The indexes have a stage of their own: a transaction that locked several tables would deadlock with commands.
func (s *Store) CreateViews(ctx context.Context) error {
	if s.scratch {
		return flow.ErrInvalid.Refuse("scratch tables can have no views")
	}
	return s.db.Migrate(ctx,
		s.stage(func(session Session) error { return session.mustHaveViewNames(ctx) }),
		s.liveStage(func(session Session) error { return session.createIndexes(ctx, s.syntax.Views.Concurrently) }),
		s.stage(func(session Session) error {
			if err := session.dropOurViews(ctx); err != nil {
				return err
			}
			return session.createViews(ctx, nil)
		}))
}

// DropViews drops the views for reports and their indexes, and nothing else that has one of their names.
func (s *Store) DropViews(ctx context.Context) error {
	if s.scratch { // the indexes are those of the real tables
		return nil
	}
	return s.db.Migrate(ctx,
		s.stage(func(session Session) error { return session.dropOurViews(ctx) }),
		s.liveStage(func(session Session) error { return session.define(ctx, viewSQL{s.syntax.Views}.dropIndexes()) }))
}

// alter changes the tables. Views would stand in the way, so any that are there are dropped first and made anew.
func (s Session) alter(ctx context.Context, statements []string) error {
	if len(statements) == 0 || s.store.scratch {
		return s.define(ctx, statements)
	}
	ours, others, err := s.viewsPresent(ctx)
	if err != nil {
		return err
	}
	if err := s.define(ctx, slices.Concat(dropViews(ours), statements)); err != nil || len(ours) == 0 {
		return err
	}
	if err := s.createIndexes(ctx, ""); err != nil { // in the migration's transaction, so not concurrently
		return err
	}
	return s.createViews(ctx, others) // a name that has been taken since must not keep a server from starting
}
