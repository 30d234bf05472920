package main

import (
	"context"
	"fmt"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/internal/dburl"
)

type transferCommand struct {
	From string `arg:"" name:"file" help:"The SQLite file. No server may have it open."`
	DB   string `required:"" placeholder:"URL" help:"The postgres:// or mysql:// database to fill. It must have no data of Assent's."`
}

func (transferCommand) Help() string {
	return "Everything is copied or nothing is, and the file stays as it was. Afterwards, serve the new database."
}

func (c transferCommand) Run(ctx context.Context) error {
	if err := missingFile(c.From); err != nil {
		return err
	}
	from, err := dburl.Parse(c.From)
	if err != nil {
		return err
	}
	to, err := dburl.Parse(c.DB)
	if err != nil {
		return err
	}
	total := 0
	err = assent.Transfer(ctx, from, to, func(table string, rows int) {
		total += rows
		fmt.Printf("%-20s %d\n", table, rows)
	})
	if err == nil {
		fmt.Printf("Transferred %d rows.\n", total)
	}
	return err
}
