package store

import "context"

// Alter runs statements as a migration would, since there is no second version of the schema to test with.
func (s *Store) Alter(ctx context.Context, statements ...string) error {
	return s.db.Migrate(ctx, s.stage(func(session Session) error { return session.alter(ctx, statements) }))
}
