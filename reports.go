package assent

import (
	"context"

	"github.com/assent-bpm/assent/internal/store"
)

// CreateViews creates read-only views with the names and main columns of Activiti's tables, over all tenants.
// It adds the indexes that their look-ups need. It is refused if such a name is taken by anything else. Migrations keep the views up to date.
func (e *Engine) CreateViews(ctx context.Context) error {
	if err := e.mustBeWhole("CreateViews"); err != nil {
		return err
	}
	return e.view.caller.Store.CreateViews(ctx)
}

// DropViews drops the views of [Engine.CreateViews] and their indexes, if they are there.
func (e *Engine) DropViews(ctx context.Context) error {
	if err := e.mustBeWhole("DropViews"); err != nil {
		return err
	}
	return e.view.caller.Store.DropViews(ctx)
}

// CreateViewsSQL returns the statements of [Engine.CreateViews], for a DBA to run.
func CreateViewsSQL(database Database) []string { return store.ViewStatements(database, false) }

// DropViewsSQL returns the statements that drop those views.
func DropViewsSQL(database Database) []string { return store.ViewStatements(database, true) }
