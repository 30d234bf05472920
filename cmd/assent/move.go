package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
)

type moveCommand struct {
	Process   string            `arg:"" help:"The key of the process."`
	Instances []flow.InstanceID `arg:"" optional:"" help:"The instances to move, unless --from is given."`
	From      int               `env:"-" placeholder:"VERSION" help:"Move all the live instances of this version."`
	To        int               `env:"-" placeholder:"VERSION" help:"The version to move to. By default the newest."`
	Map       map[string]string `env:"-" mapsep:"," placeholder:"OLD=NEW" help:"A step that has another id now, or a renamed field, as field:OLD=field:NEW. Repeat it, or use commas."`
	Apply     bool              `env:"-" help:"Move them. Without it, this is a dry run."`
	By        string            `env:"-" placeholder:"USER" help:"Who moves them, for the audit trail: an administrator or a manager of the process."`
	Comment   string            `env:"-" placeholder:"TEXT" help:"Why, for the timeline."`
	Tenant    string            `placeholder:"NAME" help:"The tenant, if not the default one."`
	Zone      string            `default:"UTC" placeholder:"NAME" help:"The server's zone, for new timers that state none. The default is ${default}."`
	engineFlags
}

func (moveCommand) Help() string {
	return "Each instance is moved whole or not at all, so it is safe to interrupt this and to run it again. " +
		"Servers may run meanwhile. The exit status is 1 if an instance is refused."
}

func (c moveCommand) Validate() error {
	if (c.From == 0) == (len(c.Instances) == 0) {
		return errors.New("give either some instances, or --from")
	}
	return nil
}

func (c moveCommand) Run(ctx context.Context) (err error) {
	zone, err := calendar.Zone(c.Zone)
	if err != nil {
		return err
	}
	engine, err := c.openExisting(ctx, assent.WithZone(zone))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, engine.Close()) }()
	tenant := engine.Tenant(c.Tenant)
	move, err := c.request(ctx, tenant.Definitions)
	if err != nil {
		return err
	}
	progress := moveProgress{dryRun: move.DryRun, total: len(c.Instances)}
	for left := c.Instances; ; {
		some := min(len(left), flow.DefaultPageSize)
		move.Instances, left = left[:some], left[some:]
		report, err := tenant.Instances.Move(ctx, move)
		if progress.add(report); err != nil {
			return err
		}
		if move.After = report.Next; move.After == "" && len(left) == 0 {
			return progress.finish(report.To)
		}
		progress.show()
	}
}

func (c moveCommand) request(ctx context.Context, definitions assent.Definitions) (move flow.Move, err error) {
	move = flow.Move{Mapping: c.Map, DryRun: !c.Apply, Action: flow.Action{By: c.By, Comment: c.Comment}}
	to, err := c.version(ctx, definitions, c.To) // by its id, so that a deployment meanwhile does not change it
	if move.To = string(to); err == nil && c.From != 0 {
		move.From, err = c.version(ctx, definitions, c.From)
	}
	return move, err
}

// version finds a version of the process, or with 0 the newest.
func (c moveCommand) version(ctx context.Context, definitions assent.Definitions, number int) (flow.DefinitionID, error) {
	newest, err := definitions.Get(ctx, c.Process)
	if err != nil || number == 0 {
		return newest.ID, err
	}
	for query := (flow.DefinitionQuery{Key: newest.Key}); ; {
		page, err := definitions.List(ctx, query)
		if at := slices.IndexFunc(page.Items, func(d flow.Definition) bool { return d.Version == number }); at >= 0 {
			return page.Items[at].ID, nil
		}
		if query.After = page.Next; err != nil || page.Next == "" {
			return "", cmp.Or(err, fmt.Errorf("%q has no version %d; its newest is %d", newest.Key, number, newest.Version))
		}
	}
}

// moveProgress prints each report as it comes, and keeps only the counts.
type moveProgress struct {
	dryRun                       bool
	total, done, refused, stayed int
	unmatched                    []flow.Unmatched
}

func (p *moveProgress) verb() string {
	if p.dryRun {
		return "would be moved"
	}
	return "moved"
}

func (p *moveProgress) add(report flow.MoveReport) {
	p.total = cmp.Or(p.total, report.Total)
	for _, moved := range report.Items {
		switch {
		case moved.Refusal != nil:
			p.refused++
			fmt.Printf("%s: refused: %s\n", moved.Instance, moved.Refusal.Message)
		case moved.Done:
			p.done++
			fmt.Printf("%s: %s\n", moved.Instance, p.verb())
		default:
			p.stayed++
			fmt.Printf("%s: already there\n", moved.Instance)
		}
		for _, change := range moved.Changes {
			fmt.Printf("  %s\n", change)
		}
	}
	for _, step := range report.Unmatched {
		if !slices.ContainsFunc(p.unmatched, func(u flow.Unmatched) bool { return u.Node == step.Node }) {
			p.unmatched = append(p.unmatched, step)
		}
	}
}

func (p *moveProgress) show() {
	total := strconv.Itoa(p.total)
	if p.total == flow.MaxCount {
		total = "at least " + total
	}
	fmt.Fprintf(os.Stderr, "%d of %s\n", p.done+p.refused+p.stayed, total)
}

func (p *moveProgress) finish(to flow.Definition) error {
	for _, step := range p.unmatched {
		var ids []string
		for _, candidate := range step.Candidates {
			ids = append(ids, candidate.Node)
		}
		if len(ids) > 0 {
			fmt.Printf("--map %s=NEW can name: %s\n", step.Node, strings.Join(ids, ", "))
		}
	}
	fmt.Printf("%d %s to version %d, %d refused, %d already there\n", p.done, p.verb(), to.Version, p.refused, p.stayed)
	if p.dryRun {
		fmt.Println("This was a dry run. Add --apply to move them.")
	}
	if p.refused > 0 {
		return exitFailed
	}
	return nil
}
