package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/internal/dburl"
)

type backupCommand struct {
	DB string `default:"assent.db" placeholder:"FILE" help:"The SQLite file. The default is ${default}."`
	To string `arg:"" name:"copy" help:"The file to make. It must not exist."`
}

func (backupCommand) Help() string {
	return "The copy holds all that was committed when it began, and a server may go on meanwhile. To restore it, serve it with --db."
}

func (c backupCommand) Run(ctx context.Context) error {
	path, isFile := dburl.File(c.DB)
	if !isFile {
		return errors.New("only a SQLite file can be copied; use pg_dump or mysqldump, as docs/operations.md shows")
	}
	if err := sqlite.Backup(ctx, path, c.To); err != nil {
		return err
	}
	fmt.Println("Copied", path, "to", c.To)
	return nil
}
