// Command assent serves, checks, converts and tests approval processes.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/alecthomas/kong"
)

// commands is the command line. Each command's Run may ask for a context.Context, which ends on an interrupt.
type commands struct {
	Serve    serveCommand    `cmd:"" help:"Run the engine and its REST API."`
	Health   healthCommand   `cmd:"" help:"Ask a running server whether it is well."`
	Test     testCommand     `cmd:"" help:"Run scenario files, which test a process without code."`
	Check    checkCommand    `cmd:"" help:"List every problem in model files."`
	Convert  convertCommand  `cmd:"" help:"Print a model as BPMN."`
	Verify   verifyCommand   `cmd:"" help:"Check the tables against the instances' states, and mend them."`
	Move     moveCommand     `cmd:"" help:"Move running instances to another version of their process."`
	Backup   backupCommand   `cmd:"" help:"Copy a SQLite file that is in use."`
	Transfer transferCommand `cmd:"" help:"Copy all of a SQLite file into an empty PostgreSQL or MySQL database."`
	Migrate  migrateCommand  `cmd:"" help:"Bring the tables up to date, or print the SQL that does."`
	Views    viewsCommand    `cmd:"" help:"Create SQL views with the names of Activiti's tables, for reports."`
	Bench    benchCommand    `cmd:"" help:"Measure the speed of the engine on a database."`
	Version  versionCommand  `cmd:"" help:"Print the version."`
}

// The exit statuses, besides 0.
const (
	exitFailed     exitStatus = 1
	exitUnreadable exitStatus = 2 // a file, or the command line itself
)

// exitStatus is the error of a command that has already said what is wrong.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	tune()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // so that a second interrupt ends the program at once
	os.Exit(int(run(ctx, os.Args[1:])))
}

func run(ctx context.Context, args []string) exitStatus {
	parser := kong.Must(new(commands),
		kong.Name("assent"),
		kong.Description("An approval workflow engine that runs Flowable and Activiti BPMN files."),
		kong.DefaultEnvars("ASSENT"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, WrapUpperBound: 110}),
		kong.BindTo(ctx, (*context.Context)(nil)),
	)
	if len(args) == 0 {
		args = []string{"--help"}
	}
	command, err := parser.Parse(args)
	if err != nil {
		parser.Errorf("%s (see --help)", err)
		return exitUnreadable
	}
	if err = command.Run(); err == nil {
		return 0
	}
	if status, said := errors.AsType[exitStatus](err); said {
		return status
	}
	if ctx.Err() != nil && errors.Is(err, context.Canceled) {
		err = errors.New("it was interrupted")
	}
	parser.Errorf("%s", err)
	return exitFailed
}
