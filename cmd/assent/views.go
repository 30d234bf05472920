package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/internal/dburl"
)

type viewsCommand struct {
	Drop  bool `env:"-" help:"Drop the views and their indexes."`
	Print bool `env:"-" help:"Print the SQL, and connect to nothing. Only the kind of database matters, so --db postgres:// will do."`
	engineFlags
}

func (viewsCommand) Help() string {
	return "The views are read-only, and have the names and main columns of Activiti's tables, such as ACT_RU_TASK. " +
		"If one of those names is taken by anything else, none is created. " +
		"They come with indexes for look-ups by id. Servers may run meanwhile. Except on PostgreSQL, their writes can wait while those are first built."
}

func (c viewsCommand) Run(ctx context.Context) (err error) {
	statements, change, done := assent.CreateViewsSQL, (*assent.Engine).CreateViews, "The views are up to date."
	if c.Drop {
		statements, change, done = assent.DropViewsSQL, (*assent.Engine).DropViews, "The views are gone."
	}
	if c.Print {
		return printSQL(c.DB, func(database assent.Database) ([]string, error) { return statements(database), nil })
	}
	engine, err := c.openExisting(ctx)
	if err != nil {
		return err
	}
	if err = errors.Join(change(engine, ctx), engine.Close()); err == nil {
		fmt.Println(done)
	}
	return err
}

func printSQL(address string, script func(assent.Database) ([]string, error)) error {
	database, err := dburl.Parse(address)
	if err != nil {
		return err
	}
	statements, err := script(database)
	if err != nil {
		return err
	}
	for _, statement := range statements {
		fmt.Print(statement, ";\n\n")
	}
	return nil
}
