package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/internal/dburl"
)

// engineFlags are embedded by every command that works on a server's database.
type engineFlags struct {
	DB        string     `default:"assent.db" placeholder:"FILE|URL" help:"A SQLite file, or a postgres:// or mysql:// address. The default is ${default}."`
	LogLevel  slog.Level `default:"info" placeholder:"LEVEL" help:"The least that is logged: debug, info (the default), warn or error."`
	LogFormat string     `default:"text" enum:"text,json" placeholder:"FORMAT" help:"How the log on standard error is written: text (the default) or json."`
}

func (f engineFlags) logger() *slog.Logger {
	options := &slog.HandlerOptions{Level: f.LogLevel}
	if f.LogFormat == "json" {
		return slog.New(slog.NewJSONHandler(os.Stderr, options))
	}
	return slog.New(slog.NewTextHandler(os.Stderr, options))
}

func (f engineFlags) open(ctx context.Context, options ...assent.Option) (*assent.Engine, error) {
	database, err := dburl.Parse(f.DB)
	if err != nil {
		return nil, err
	}
	return assent.Open(ctx, database, append(options, assent.WithLogger(f.logger()))...)
}

// openExisting is open for a command that only looks, and would be misled by new and empty tables.
func (f engineFlags) openExisting(ctx context.Context, options ...assent.Option) (*assent.Engine, error) {
	if err := missingFile(f.DB); err != nil {
		return nil, err
	}
	return f.open(ctx, append(options, assent.WithoutBackground(), assent.WithoutMigration())...)
}

// missingFile refuses the address of a SQLite file that opening would create.
func missingFile(address string) (err error) {
	if path, isFile := dburl.File(address); isFile {
		_, err = os.Stat(path)
	}
	return err
}

type hostFlags struct {
	AllowHost []string `placeholder:"HOST" help:"A host that HTTP tasks and models' webhooks may call: hr.example.com, 10.0.0.7:8443 or *.example.com. Repeat it, or use commas. The default is none."`
}
