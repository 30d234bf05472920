// Package store is the one SQL store, for every dialect. It turns the events of a command into a list
// of statements, answers the lists that people read, and keeps the schema up to date.
package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"sync"

	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// Store is an open database with Assent's tables.
type Store struct {
	db      dialect.Database
	scratch bool
	closing sync.Once
	*translator
}

// Open opens a database and migrates it. A scratch store has tables of its own, which closing drops.
func Open(ctx context.Context, source dialect.Source, scratch bool) (*Store, error) {
	db, err := source.Open(ctx)
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	prefix := tablePrefix
	if scratch {
		prefix += "tmp" + strconv.FormatInt(ids.New(), 36) + "_"
	}
	s := &Store{db: db, scratch: scratch, translator: newTranslator(source.Syntax(), prefix)}
	if err := s.migrate(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("migrating the database: %w", err), s.Close())
	}
	return s, nil
}

// OpenExisting opens a database whose tables are up to date, and changes nothing in it.
func OpenExisting(ctx context.Context, source dialect.Source) (*Store, error) {
	db, err := source.Open(ctx)
	if err != nil {
		return nil, fmt.Errorf("opening the database: %w", err)
	}
	s := &Store{db: db, translator: newTranslator(source.Syntax(), tablePrefix)}
	if err := s.checkMigrated(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("opening the database: %w", err), s.Close())
	}
	return s, nil
}

// Close closes the database, the first time that it is called.
func (s *Store) Close() (err error) {
	s.closing.Do(func() {
		if s.scratch {
			err = s.dropTables(context.Background())
		}
		err = errors.Join(err, s.db.Close())
	})
	return err
}
