package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"slices"
	"strings"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/hosts"
)

type checkCommand struct {
	hostFlags
	DB    string   `env:"-" placeholder:"FILE|URL" help:"A server's database, to warn of the people, roles and departments that its directory lacks."`
	Files []string `arg:"" name:"file" help:"Models, in any format. Each is checked by itself."`
}

func (checkCommand) Help() string {
	return "Each problem is printed as FILE:LINE: MESSAGE, and under a warning the path that leads to its step. The exit status is 0 if every file can be deployed, " +
		"with or without warnings, 1 if one cannot, and 2 if one is unreadable. " +
		"A file that calls functions, which only a Go host can register, ends with their names and not with ok. No database is needed."
}

func (c checkCommand) Run(ctx context.Context) error {
	if _, err := hosts.Parse(c.AllowHost...); err != nil { // or it would be blamed on every file
		return err
	}
	allowed := assent.WithHTTPHosts(c.AllowHost...)
	check := func(file assent.Source) (flow.Problems, error) { return assent.Check([]assent.Source{file}, allowed) }
	if c.DB != "" {
		engine, err := engineFlags{DB: c.DB, LogLevel: slog.LevelWarn}.openExisting(ctx, allowed)
		if err != nil {
			return err
		}
		defer func() { _ = engine.Close() }() // nothing was written
		check = func(file assent.Source) (flow.Problems, error) { return engine.Definitions.Check(ctx, file) }
	}
	var worst exitStatus
	for _, path := range c.Files {
		problems, err := check(assent.File(path))
		switch {
		case err != nil:
			problems, worst = problemsOf(err), exitUnreadable
		case problems.Fatal():
			worst = max(worst, exitFailed)
		}
		for _, problem := range inFile(path, problems) {
			if fmt.Println(problem); problem.Warning && len(problem.Path) > 0 {
				fmt.Println("  by way of", strings.Join(problem.Path, " > "))
			}
		}
		if !problems.Fatal() {
			fmt.Println(path + ": " + verdict(problems))
		}
	}
	return worst
}

// verdict is the last word on a file that can be deployed. Only a Go host has functions, so this binary could not run all of them.
func verdict(problems flow.Problems) string {
	var functions []string
	for _, problem := range problems {
		if problem.Code == "unknownFunction" {
			functions = append(functions, problem.Params["name"])
		}
	}
	if slices.Sort(functions); len(functions) > 0 {
		return "can be deployed, but assent serve cannot run it: it needs a Go host that registers " + strings.Join(slices.Compact(functions), ", ")
	}
	return "ok"
}

// problemsOf says why a file is unreadable.
func problemsOf(err error) flow.Problems {
	if refusal, ok := errors.AsType[*flow.Error](err); ok && len(refusal.Problems) > 0 {
		return refusal.Problems
	}
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return flow.Problems{{Message: err.Error()}}
}

// inFile names the file by the path that was given, which an editor can follow.
func inFile(path string, problems flow.Problems) flow.Problems {
	for i := range problems {
		problems[i].File = path
	}
	return problems
}
