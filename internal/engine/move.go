package engine

import (
	"cmp"
	"context"
	"errors"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Move moves some instances, or a page of those of a version, each in a command of its own.
// After an error that is no refusal, the report has those that were done before it.
func (c Caller) Move(ctx context.Context, request flow.Move) (report flow.MoveReport, err error) {
	if c, err = c.Admit(ctx); err != nil {
		return report, err
	}
	move, chosen, err := c.prepareMove(ctx, request, &report)
	if err != nil {
		return report, err
	}
	report.Items = make([]flow.Moved, 0, len(chosen))
	request.Instances, request.After = nil, "" // an idempotency key stands for the move of one instance
	for _, id := range chosen {
		moved, err := c.moveOne(ctx, id, move, request)
		if errors.Is(err, process.ErrUnreadable) && !errors.Is(err, flow.ErrRetry) && ctx.Err() == nil { // it must not keep the others back
			c.Logger.ErrorContext(ctx, "an instance could not be moved", "instance", id, "error", err)
			err = flow.ErrState.Refuse("the state of instance %s cannot be read; the log and assent verify say why", id)
		}
		if refusal, refused := process.Listed(err); refused {
			moved.Instance, moved.Done, moved.Changes, moved.Refusal = id, false, nil, &refusal
		} else if err != nil {
			return report, err
		}
		report.Items = append(report.Items, moved)
	}
	report.Unmatched = move.Unmatched()
	return report, nil
}

func (c Caller) prepareMove(ctx context.Context, request flow.Move, report *flow.MoveReport) (*process.Move, []flow.InstanceID, error) {
	switch {
	case (request.From == "") == (len(request.Instances) == 0):
		return nil, nil, flow.ErrInvalid.Refuse("name either some instances, or in from the version whose instances are to be moved").OnField("instances")
	case len(request.Instances) > flow.MaxPageSize:
		return nil, nil, flow.ErrLimit.Refuse("at most %d instances may be named at once", flow.MaxPageSize).OnField("instances")
	}
	if err := cmp.Or(process.RequireName("to", request.To), process.CheckName("from", string(request.From))); err != nil {
		return nil, nil, err
	}
	w := world{newUnit(ctx, c, c.Session(), nil)}
	to, err := w.Current(request.To, "")
	if err != nil {
		return nil, nil, err
	}
	if report.To = to.Definition; request.From == "" {
		report.Total = len(request.Instances)
		move, err := process.NewMove(nil, to, request)
		return move, request.Instances, err
	}
	from, err := w.Current(string(request.From), "")
	if err != nil {
		return nil, nil, err
	}
	move, err := process.NewMove(from, to, request)
	if err != nil {
		return nil, nil, err
	}
	page, err := c.Session().SubmittedOn(ctx, from.ID, flow.Paging{After: request.After, Limit: request.Limit, Count: request.After == ""})
	chosen := make([]flow.InstanceID, len(page.Items))
	for i, instance := range page.Items {
		chosen[i] = instance.ID
	}
	if report.Next = page.Next; page.Total != nil {
		report.Total = *page.Total
	}
	return move, chosen, err
}

// moveOne does a dry run by the very same rule, on an instance that is then dropped.
func (c Caller) moveOne(ctx context.Context, id flow.InstanceID, move *process.Move, request flow.Move) (moved flow.Moved, err error) {
	target, key := Target{"instance", string(id)}, ids.Parse(id)
	decide := func(u *Unit) (flow.Moved, error) {
		_, err := u.Act(target, func(in *process.Instance, ref ids.Ref) (err error) {
			moved, err = in.Move(ref, move, func() (process.Past, error) { return u.past(key.Root) })
			return err
		})
		if request.DryRun && u.instance != nil {
			err = cmp.Or(u.instance.Broken(), u.instance.Discreet(err))
			u.discard()
		}
		return moved, err
	}
	name := "move"
	if request.DryRun {
		name, c.IdempotencyKey = "tryMove", ""
	}
	answer, err := Do(ctx, c.Part(string(id)), Named(name, id, request), decide)
	if err != nil {
		return moved, err
	}
	return answer, nil
}

func (u *Unit) past(root int64) (past process.Past, err error) {
	id, session := flow.InstanceID(ids.Key{Root: root}.String()), u.Session.Fresh()
	past.Tasks, err = everyPage(func(paging flow.Paging) (flow.Page[flow.Task], error) {
		return session.Tasks(u.ctx, flow.TaskQuery{Instance: id, Set: flow.AllTasks, Paging: paging}, store.Reach{})
	})
	if err == nil {
		past.Copies, err = everyPage(func(paging flow.Paging) (flow.Page[flow.Copy], error) {
			return session.Copies(u.ctx, flow.CopyQuery{Instance: id, Paging: paging})
		})
	}
	return past, err
}

func everyPage[T any](list func(flow.Paging) (flow.Page[T], error)) (items []T, _ error) {
	for paging := (flow.Paging{Limit: flow.MaxPageSize}); ; {
		page, err := list(paging)
		if items, paging.After = append(items, page.Items...), page.Next; err != nil || page.Next == "" {
			return items, err
		}
	}
}
