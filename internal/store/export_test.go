package store

import (
	"context"

	"github.com/assent-bpm/assent/flow"
)

// Alter runs statements as a migration would, since there is no second version of the schema to test with.
func (s *Store) Alter(ctx context.Context, statements ...string) error {
	return s.db.Migrate(ctx, func(tx flow.Executor) error { return s.Session("").within(tx).alter(ctx, statements) })
}
