package store

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// schemaVersion is the newest folder of migrations. A folder never changes once it is released.
const schemaVersion = 1

//go:embed migrations
var migrations embed.FS

const createVersions = "create table if not exists assent_schema (version integer not null, primary key (version)) {small}"

var (
	indexFilter  = regexp.MustCompile(`(?s)(create (?:unique )?index .*\)) where .*`)
	createdTable = regexp.MustCompile(`create table if not exists (\w+)`)
)

// Migrations returns the statements that take a database from a version, 0 if it is empty, to this one.
func Migrations(source dialect.Source, from int) ([]string, error) {
	return newTranslator(source.Syntax(), tablePrefix).migrations(from), checkVersion(from)
}

func (t *translator) migrations(from int) []string {
	if from >= schemaVersion {
		return nil
	}
	statements := []string{createVersions}
	for version := from + 1; version <= schemaVersion; version++ {
		files, _ := fs.Glob(migrations, fmt.Sprintf("migrations/%d/*.sql", version))
		for _, file := range files {
			text, _ := migrations.ReadFile(file) // it is embedded
			statements = append(statements, strings.Split(strings.TrimSuffix(string(text), ";\n"), ";\n")...)
		}
		statements = append(statements, fmt.Sprintf("insert into assent_schema (version) values (%d)", version))
	}
	for i, statement := range statements {
		if !t.syntax.PartialIndexes {
			statement = indexFilter.ReplaceAllString(statement, "$1")
		}
		// MySQL keeps the first half of a migration that was interrupted.
		statement = strings.Replace(statement, "create table assent_", "create table if not exists assent_", 1)
		statements[i] = strings.TrimSpace(t.words.Replace(statement))
	}
	return statements
}

func (s *Store) migrate(ctx context.Context) error {
	// A database that a DBA has prepared needs no right to change the schema.
	if version, err := s.Session("").version(ctx); err == nil && version >= schemaVersion {
		return checkVersion(version)
	}
	return s.db.Migrate(ctx, s.stage(func(session Session) error {
		if _, err := session.tx.ExecContext(ctx, s.translate(createVersions)); err != nil {
			return err
		}
		version, err := session.version(ctx)
		if err != nil {
			return err
		}
		return cmp.Or(session.alter(ctx, s.migrations(version)), checkVersion(version))
	}))
}

func (s *Store) stage(run func(Session) error) dialect.Stage {
	return dialect.Stage{Run: func(on flow.Executor) error { return run(s.Session("").within(on)) }}
}

func (s *Store) liveStage(run func(Session) error) dialect.Stage {
	return dialect.Stage{Run: s.stage(run).Run, Live: true}
}

func (s *Store) checkMigrated(ctx context.Context) error {
	version, err := s.Session("").version(ctx)
	switch {
	case err != nil:
		return fmt.Errorf("it has no tables of Assent's that can be read: %w", err)
	case version < schemaVersion:
		return fmt.Errorf("its schema has version %d, and must first be migrated to %d", version, schemaVersion)
	}
	return checkVersion(version)
}

// define runs statements that change the schema, and are already translated.
func (s Session) define(ctx context.Context, statements []string) error {
	for _, statement := range statements {
		if _, err := s.tx.ExecContext(ctx, statement); err != nil && !errors.Is(s.store.db.Classify(err), dialect.ErrExists) {
			return fmt.Errorf("%w, in: %.200s", err, statement)
		}
	}
	return nil
}

func (s Session) version(ctx context.Context) (version int, err error) {
	_, err = s.row(ctx, "select coalesce(max(version), 0) from assent_schema", nil, &version)
	return version, err
}

func checkVersion(version int) error {
	if version > schemaVersion {
		return fmt.Errorf("its schema has version %d, and this version of Assent knows only %d", version, schemaVersion)
	}
	return nil
}

// Ping checks that the database answers.
func (s *Store) Ping(ctx context.Context) error {
	_, err := s.Session("").version(ctx)
	return err
}

// tables are the names of all tables, as the database has them. The first is that of the versions.
func (t *translator) tables() (names []string) {
	for _, statement := range t.migrations(0) {
		if table := createdTable.FindStringSubmatch(statement); table != nil {
			names = append(names, table[1])
		}
	}
	return names
}

func (s *Store) dropTables(ctx context.Context) error {
	var drops []dialect.Statement
	for _, table := range s.tables() {
		drops = append(drops, dialect.Statement{SQL: "drop table if exists " + table})
	}
	return s.db.Commit(ctx, drops)
}
