package engine

import (
	"cmp"
	"context"
	"errors"
	"maps"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/store"
)

// listed points into a row of a list, at what it says of its instance.
type listed struct {
	instance           flow.InstanceID
	definition         flow.DefinitionID
	starter            string
	title, processName *string
	variables          *flow.Variables
	summary            *[]flow.SummaryField
	withApplicant      *bool
}

func listedInstance(i *flow.Instance) listed {
	return listed{i.ID, i.Definition, i.Starter, &i.Title, &i.ProcessName, &i.Variables, &i.Summary, &i.WithApplicant}
}

func listedTask(t *flow.Task) listed {
	return listed{t.Instance, t.Definition, t.Starter, &t.Title, &t.ProcessName, &t.Variables, &t.Summary, &t.WithApplicant}
}

func listedCopy(c *flow.Copy) listed {
	return listed{c.Instance, c.Definition, c.Starter, &c.Title, &c.ProcessName, &c.Variables, &c.Summary, &c.WithApplicant}
}

// present takes from some rows what is hidden from the viewer, and then sums up what is left.
func present[T any](ctx context.Context, l Listing, rows []T, of func(*T) listed, withVariables, withSummary bool) error {
	var roots []int64
	for i := range rows {
		roots = append(roots, ids.Parse(of(&rows[i]).instance).Root)
	}
	sights, err := l.sights(ctx, roots)
	var returned map[flow.InstanceID]bool
	if err == nil && withSummary {
		returned, err = l.Session().WithApplicants(ctx, roots)
	}
	if err != nil {
		return err
	}
	for i, root := range roots {
		row := of(&rows[i])
		if sight, limited := sights[root]; limited && row.starter != l.Viewer {
			*row.title, *row.variables = sight.Title(row.instance, *row.title), sight.Variables(maps.Clone(*row.variables))
		}
		if withSummary {
			definition, err := l.world.Definition(row.definition)
			if err != nil {
				return err
			}
			*row.processName, *row.summary = cmp.Or(*row.processName, definition.Name), definition.Summary(*row.variables)
			*row.withApplicant = returned[row.instance]
		}
		if !withVariables {
			*row.variables = nil
		}
	}
	return nil
}

// lightened reads a page, and again with a lower limit for as long as its variables are too large.
func lightened[T any](paging *flow.Paging, read func() (flow.Page[T], error)) (flow.Page[T], error) {
	for {
		page, err := read()
		heavy, isHeavy := errors.AsType[store.HeavyPageError](err)
		if !isHeavy {
			return page, err
		}
		paging.Limit = heavy.Limit
	}
}

// within admits the viewer, and does so to the instance that a list is narrowed to, if it is.
func (c Caller) within(ctx context.Context, id flow.InstanceID) (Listing, error) {
	l, err := c.Listing(ctx)
	if err == nil && id != "" {
		_, err = l.Sight(ctx, Target{"instance", string(id)})
	}
	return l, err
}

// Instances lists instances. An ordinary viewer gets those that they took part in, or else those that they manage.
func (c Caller) Instances(ctx context.Context, q flow.InstanceQuery) (page flow.Page[flow.Instance], err error) {
	l, err := c.within(ctx, q.Within)
	if err != nil {
		return page, err
	}
	read := l.Session().Instances
	switch {
	case !l.Limited() || q.Within != "":
	case q.Managed:
		var managed []flow.Definition
		managed, err = l.managed(ctx, q.Process)
		read = func(ctx context.Context, q flow.InstanceQuery) (flow.Page[flow.Instance], error) {
			return l.Session().InstancesOf(ctx, managed, q)
		}
	default:
		q.Participant, err = l.Own("participant", q.Participant)
	}
	if err == nil {
		page, err = lightened(&q.Paging, func() (flow.Page[flow.Instance], error) { return read(ctx, q) })
	}
	if err != nil {
		return page, err
	}
	return page, present(ctx, l, page.Items, listedInstance, q.WithVariables, q.WithSummary)
}

// Tasks lists tasks. An ordinary viewer gets those of one instance, or else their own.
func (c Caller) Tasks(ctx context.Context, q flow.TaskQuery) (page flow.Page[flow.Task], err error) {
	l, err := c.within(ctx, q.Instance)
	switch {
	case err != nil || !l.Limited():
	case q.Set == flow.OpenTasks && (q.Instance == "" || q.User != ""):
		q.User, err = l.Own("user", q.User)
	case q.Instance == "":
		q.DoneBy, err = l.Own("doneBy", q.DoneBy)
	}
	reach := l.Reach
	if err == nil && q.User != "" {
		reach, err = l.world.reach(q.User)
	}
	if err != nil {
		return page, err
	}
	if page, err = lightened(&q.Paging, func() (flow.Page[flow.Task], error) { return l.Session().Tasks(ctx, q, reach) }); err != nil {
		return page, err
	}
	return page, present(ctx, l, page.Items, listedTask, q.WithVariables, q.WithSummary)
}

// Copies lists the copies of one instance, or else of one person.
func (c Caller) Copies(ctx context.Context, q flow.CopyQuery) (page flow.Page[flow.Copy], err error) {
	l, err := c.within(ctx, q.Instance)
	if err == nil && q.Instance == "" {
		q.User, err = l.Own("user", q.User)
	}
	if err != nil {
		return page, err
	}
	if page, err = lightened(&q.Paging, func() (flow.Page[flow.Copy], error) { return l.Session().Copies(ctx, q) }); err != nil {
		return page, err
	}
	return page, present(ctx, l, page.Items, listedCopy, q.WithVariables, q.WithSummary)
}

// Jobs lists jobs. An ordinary viewer gets those of one instance, or else of the instances that they manage.
func (c Caller) Jobs(ctx context.Context, q flow.JobQuery) (page flow.Page[flow.Job], err error) {
	l, err := c.within(ctx, q.Instance)
	if err != nil {
		return page, err
	}
	if !l.Limited() || q.Instance != "" {
		page, err = l.Session().Jobs(ctx, q)
	} else if managed, failure := l.managed(ctx, ""); failure != nil {
		err = failure
	} else {
		page, err = l.Session().JobsOf(ctx, managed, q)
	}
	if err != nil {
		return page, err
	}
	if q.Instance != "" {
		sight, err := l.Sight(ctx, Target{"instance", string(q.Instance)})
		for i, job := range page.Items {
			page.Items[i].Error = sight.Failure(job.Error)
		}
		return page, err
	}
	var roots []int64
	for _, job := range page.Items {
		roots = append(roots, ids.Parse(job.Instance).Root)
	}
	sights, err := l.sights(ctx, roots)
	for i, root := range roots {
		page.Items[i].Error = sights[root].Failure(page.Items[i].Error)
	}
	return page, err
}
