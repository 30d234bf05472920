package main

import (
	"context"
	"fmt"

	"github.com/assent-bpm/assent"
)

type migrateCommand struct {
	Print bool   `env:"-" help:"Print the SQL, and connect to nothing. Only the kind of database matters, so --db postgres:// will do."`
	From  uint16 `env:"-" placeholder:"VERSION" help:"With --print, the highest version in the table assent_schema. The default, 0, is an empty database."`
	engineFlags
}

func (migrateCommand) Help() string {
	return "A server migrates as it starts. This is for a database where the server's user may not change tables."
}

func (c migrateCommand) Run(ctx context.Context) error {
	if c.Print {
		return printSQL(c.DB, func(database assent.Database) ([]string, error) { return assent.Migrations(database, int(c.From)) })
	}
	engine, err := c.open(ctx, assent.WithoutBackground())
	if err != nil {
		return err
	}
	fmt.Println("The tables are up to date.")
	return engine.Close()
}
