package demo

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

const day = 24 * time.Hour

// Load adds what is missing of the company and its processes. On an empty database, it then
// lives through the company's last weeks, on an engine of its own whose clock it moves.
func Load(ctx context.Context, open func(context.Context, ...assent.Option) (*assent.Engine, error)) (err error) {
	p := &past{now: time.Now()}
	p.clock = p.now
	p.engine, err = open(ctx, assent.WithClock(func() time.Time { return p.clock }), assent.WithoutBackground(), assent.WithHandler(OrderTopic, placeOrderOnce),
		assent.WithEventHandler(LedgerHandler, p.postToLedger), assent.WithEventHandler(ArchiveHandler, Accept))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, p.engine.Close()) }()
	empty, err := isEmpty(ctx, p.engine)
	if err != nil {
		return err
	}
	if !empty {
		return addMissing(ctx, p.engine)
	}
	p.clock = p.now.Add(-weeks * 7 * day).Add(-day)
	if err := cmp.Or(addMissing(ctx, p.engine), p.engine.Directory.PutLabels(ctx, labels...), p.engine.Calendars.Put(ctx, office), subscribe(ctx, p.engine)); err != nil {
		return err
	}
	return cmp.Or(p.live(ctx, slices.Concat(routine(p.now), recent(p.now))), p.engine.Calendars.Put(ctx, withLongWeekend(office, p.now)))
}

// placeOrderOnce fails for one supplier, so that there is an incident to retry.
func placeOrderOnce(ctx context.Context, work flow.Work) (flow.Variables, error) {
	if work.Variables["supplier"] == offlineSupplier {
		return nil, &flow.IncidentError{Message: "供应商系统无响应 The supplier's system did not answer"}
	}
	return PlaceOrder(ctx, work)
}

// story is one request, and what people then did about it, one thing after each pause.
type story struct {
	ago   time.Duration
	start flow.Start
	pause time.Duration
	then  []deed
}

type deed func(ctx context.Context, engine *assent.Engine, id flow.InstanceID) error

type past struct {
	engine     *assent.Engine
	now, clock time.Time
}

// live acts out all the stories in order of time, with the timers that fall between.
func (p *past) live(ctx context.Context, stories []story) error {
	type moment struct {
		at time.Time
		do func() error
	}
	var moments []moment
	for _, s := range stories {
		var started flow.Result
		at := p.now.Add(-s.ago)
		moments = append(moments, moment{at, func() (err error) {
			started, err = p.engine.As(s.start.By).Instances.Start(ctx, s.start)
			return err
		}})
		for _, do := range s.then {
			at = at.Add(s.pause)
			moments = append(moments, moment{at, func() error { return do(ctx, p.engine, started.ID) }})
		}
	}
	slices.SortStableFunc(moments, func(a, b moment) int { return a.at.Compare(b.at) })
	for i, m := range moments {
		if err := cmp.Or(p.advance(ctx, m.at), m.do(), p.engine.Deliveries.Drain(ctx)); err != nil {
			return fmt.Errorf("acting out moment %d of the past: %w", i, err)
		}
	}
	return p.advance(ctx, p.now)
}

func (p *past) advance(ctx context.Context, to time.Time) error {
	for {
		due, err := p.engine.Jobs.NextDue(ctx)
		if err != nil || due.IsZero() || due.After(to) {
			p.clock = to
			return err
		}
		if due.After(p.clock) {
			p.clock = due
		}
		if err := p.engine.Jobs.Drain(ctx); err != nil {
			return err
		}
	}
}

// onTask has the holder of the request's oldest open task do something with it, if a task is open.
func onTask(do func(context.Context, assent.Tasks, flow.TaskID) (flow.Result, error)) deed {
	return func(ctx context.Context, engine *assent.Engine, id flow.InstanceID) error {
		tasks, err := engine.Tasks.List(ctx, flow.TaskQuery{Instance: id})
		if at := slices.IndexFunc(tasks.Items, func(t flow.Task) bool { return t.State == flow.TaskOpen }); at >= 0 {
			_, err = do(ctx, engine.As(tasks.Items[at].Assignee).Tasks, tasks.Items[at].ID)
		}
		return err
	}
}

func approve(comment string) deed {
	return onTask(func(ctx context.Context, tasks assent.Tasks, id flow.TaskID) (flow.Result, error) {
		return tasks.Approve(ctx, id, flow.Decision{Comment: comment})
	})
}

func reject(comment string) deed {
	return onTask(func(ctx context.Context, tasks assent.Tasks, id flow.TaskID) (flow.Result, error) {
		return tasks.Reject(ctx, id, flow.Decision{Comment: comment})
	})
}

func sendBack(comment string) deed {
	return onTask(func(ctx context.Context, tasks assent.Tasks, id flow.TaskID) (flow.Result, error) {
		return tasks.Return(ctx, id, flow.Return{To: "applicant", Comment: comment})
	})
}

func askFirst(user, comment string) deed {
	return onTask(func(ctx context.Context, tasks assent.Tasks, id flow.TaskID) (flow.Result, error) {
		return tasks.AddSigners(ctx, id, flow.Signers{Users: list(user), Position: flow.Before, Decision: flow.Decision{Comment: comment}})
	})
}

// by has someone do something with the whole request.
func by[R, A any](user string, do func(assent.Instances, context.Context, flow.InstanceID, R) (A, error), request R) deed {
	return func(ctx context.Context, engine *assent.Engine, id flow.InstanceID) error {
		_, err := do(engine.As(user).Instances, ctx, id, request)
		return err
	}
}

// submitWith submits a draft, with a file in one of its fields.
func submitWith(user, field, name, text string) deed {
	return func(ctx context.Context, engine *assent.Engine, id flow.InstanceID) error {
		instances := engine.As(user).Instances
		file, err := instances.Attach(ctx, id, flow.Upload{Name: name, ContentType: "text/plain; charset=utf-8", Content: strings.NewReader(text)})
		if err == nil {
			_, err = instances.Submit(ctx, id, flow.Submission{Variables: flow.Variables{field: []flow.AttachmentID{file.ID}}})
		}
		return err
	}
}
