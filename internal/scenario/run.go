// Package scenario runs scenario files, which test a process without code, through the public API.
package scenario

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
)

// Options are those of a run.
type Options struct {
	Database assent.Database
	Out      io.Writer
	Verbose  bool // also name the scenarios that pass
}

// Summary counts the scenarios of a run.
type Summary struct{ Passed, Failed int }

// Run runs every scenario at or below some paths, and prints what fails and a last line with the counts.
func Run(ctx context.Context, options Options, paths ...string) (summary Summary, err error) {
	scenarios, err := Load(paths...)
	if err != nil {
		return summary, err
	}
	runner, err := Open(ctx, options.Database)
	if err != nil {
		return summary, err
	}
	defer func() { err = errors.Join(err, runner.Close()) }()
	say := func(format string, args ...any) { _, _ = fmt.Fprintf(options.Out, format, args...) }
	for _, s := range scenarios {
		failure := runner.Run(ctx, s)
		switch {
		case ctx.Err() != nil:
			return summary, ctx.Err()
		case failure != nil:
			summary.Failed++
			say("FAIL %s: %s\n  %s\n", s.File, s.Name, strings.ReplaceAll(failure.Error(), "\n", "\n  "))
		default:
			if summary.Passed++; options.Verbose {
				say("ok   %s: %s\n", s.File, s.Name)
			}
		}
	}
	say("%d passed, %d failed\n", summary.Passed, summary.Failed)
	return summary, nil
}

// Runner runs scenarios one at a time on scratch tables. Each has a tenant to itself, and so an empty store.
type Runner struct {
	engine *assent.Engine
	clock  atomic.Int64
	count  int
}

// Open returns a runner on a database, whose existing data it never touches.
func Open(ctx context.Context, database assent.Database) (r *Runner, err error) {
	r = new(Runner)
	r.engine, err = assent.Open(ctx, database, assent.WithScratchTables(), assent.WithoutBackground(),
		assent.WithHandler("assent.http", func(context.Context, flow.Work) (flow.Variables, error) { return flow.Variables{}, nil }),
		assent.WithClock(r.now), assent.WithLogger(slog.New(slog.DiscardHandler)))
	return r, err
}

// Close drops the scratch tables.
func (r *Runner) Close() error { return r.engine.Close() }

func (r *Runner) now() time.Time { return time.UnixMilli(r.clock.Load()).UTC() }

// story is a scenario that is being run.
type story struct {
	*assent.Engine
	ctx    context.Context
	runner *Runner
	file   string
	first  flow.InstanceID // empty until an instance has started
}

// Run runs one scenario, and returns why it failed if it did.
func (r *Runner) Run(ctx context.Context, scenario Scenario) error {
	r.count++
	r.clock.Store(scenario.clock.UnixMilli())
	s := &story{Engine: r.engine.Tenant("scenario" + strconv.Itoa(r.count)), ctx: ctx, runner: r, file: scenario.File}
	if err := s.prepare(scenario); err != nil {
		return fmt.Errorf("before the first step: %w", err)
	}
	for _, step := range scenario.steps {
		if err := s.take(step); err != nil {
			return fmt.Errorf("%s: %w", step.label, err)
		}
	}
	return nil
}

func (s *story) prepare(scenario Scenario) error {
	if err := scenario.directory.put(s); err != nil {
		return err
	}
	for _, calendar := range scenario.calendars {
		if err := s.Calendars.Put(s.ctx, calendar); err != nil {
			return err
		}
	}
	if err := s.deploy(scenario.deploy, scenario.define); err != nil {
		return err
	}
	return s.settle()
}

func (s *story) deploy(names []string, processes []*document.Node) error {
	var files []assent.Source
	for _, name := range names {
		if !filepath.IsAbs(name) {
			name = filepath.Join(filepath.Dir(s.file), name)
		}
		files = append(files, assent.File(name))
	}
	for i, process := range processes {
		files = append(files, assent.Bytes(fmt.Sprintf("define-%d.json", i+1), inPlace(process)))
	}
	return drop(s.Definitions.Deploy(s.ctx, files...))
}

// inPlace prints a process with each value on the line that it has in the scenario file, so that its problems name that line.
func inPlace(process *document.Node) (text []byte) {
	line := 1
	for origin, piece := range process.JSON() {
		for ; line < origin; line++ {
			text = append(text, '\n')
		}
		text = append(text, piece...)
	}
	return text
}

func (s *story) take(step step) error {
	if step.action != nil {
		err := step.action(s)
		_, refused := errors.AsType[*flow.Error](err)
		switch {
		case refused && !step.expect.refused:
			return fmt.Errorf("the engine refused: %w", err)
		case err == nil && step.expect.refused:
			return errors.New("expected a refusal, and the engine accepted")
		case err != nil && !refused:
			return err
		}
		if err := s.settle(); err != nil {
			return err
		}
	}
	return step.expect.check(s)
}

// settle does the background work that is due, and notes the first instance once there is one.
func (s *story) settle() error {
	if err := s.Jobs.Drain(s.ctx); err != nil || s.first != "" {
		return err
	}
	instances, err := every(func(p flow.Paging) (flow.Page[flow.Instance], error) {
		return s.Instances.List(s.ctx, flow.InstanceQuery{Outermost: true, Paging: p})
	})
	if len(instances) > 0 {
		s.first = instances[len(instances)-1].ID
	}
	return err
}

// every reads all the pages of a list.
func every[T any](list func(flow.Paging) (flow.Page[T], error)) (items []T, _ error) {
	for paging := (flow.Paging{Limit: flow.MaxPageSize}); ; {
		page, err := list(paging)
		if items, paging.After = append(items, page.Items...), page.Next; err != nil || page.Next == "" {
			return items, err
		}
	}
}

// tasks lists some tasks of the first instance, oldest first.
func (s *story) tasks(query flow.TaskQuery) ([]flow.Task, error) {
	if query.Instance = s.first; s.first == "" {
		return nil, nil
	}
	return every(func(p flow.Paging) (flow.Page[flow.Task], error) {
		query.Paging = p
		return s.Tasks.List(s.ctx, query)
	})
}
