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
func (c Caller) Move(ctx context.Context, request flow.Move) (_ flow.MoveReport, err error) {
	if c, err = c.Admit(ctx); err != nil {
		return flow.MoveReport{}, err
	}
	if request.DryRun {
		c.IdempotencyKey = ""
	}
	return Once(ctx, c, Named("moveAll", request), func() (flow.MoveReport, error) { return c.moveAll(ctx, request) })
}

// movePage is what a request comes to at one moment. It is kept under an idempotency key, so a move that broke off goes on with the same.
type movePage struct {
	From, To  flow.DefinitionID
	Instances []flow.InstanceID
	Next      string
	Total     int
}

func (c Caller) moveAll(ctx context.Context, request flow.Move) (report flow.MoveReport, err error) {
	w := world{newUnit(ctx, c, c.Session(), nil)}
	page, err := Once(ctx, c.Part("page"), Named("chooseMove", request), func() (movePage, error) { return w.choosePage(request) })
	if err != nil {
		return report, err
	}
	move, _, to, err := w.newMove(page.From, string(page.To), request)
	if err != nil {
		return report, err
	}
	report = flow.MoveReport{To: to, Next: page.Next, Total: page.Total, Items: make([]flow.Moved, 0, len(page.Instances))}
	request.Instances = nil // the page's key stands for them
	for _, id := range page.Instances {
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

func (w world) choosePage(request flow.Move) (movePage, error) {
	switch {
	case (request.From == "") == (len(request.Instances) == 0):
		return movePage{}, flow.ErrInvalid.Refuse("name either some instances, or in from the version whose instances are to be moved").OnField("instances")
	case len(request.Instances) > flow.MaxPageSize:
		return movePage{}, flow.ErrLimit.Refuse("at most %d instances may be named at once", flow.MaxPageSize).OnField("instances")
	}
	if err := cmp.Or(process.RequireName("to", request.To), process.CheckName("from", string(request.From))); err != nil {
		return movePage{}, err
	}
	_, from, to, err := w.newMove(request.From, request.To, request)
	page := movePage{From: from.ID, To: to.ID, Instances: request.Instances, Total: len(request.Instances)}
	if err != nil || request.From == "" {
		return page, err
	}
	listed, err := w.u.Session.SubmittedOn(w.u.ctx, from.ID, flow.Paging{After: request.After, Limit: request.Limit, Count: request.After == ""})
	for _, instance := range listed.Items {
		page.Instances = append(page.Instances, instance.ID)
	}
	if page.Next = listed.Next; listed.Total != nil {
		page.Total = *listed.Total
	}
	return page, err
}

// newMove also gives the versions that the names stand for. There need be none to move from.
func (w world) newMove(fromName flow.DefinitionID, toName string, request flow.Move) (move *process.Move, from, to flow.Definition, err error) {
	target, err := w.Current(toName, "")
	if err != nil {
		return nil, from, to, err
	}
	var source *process.Definition
	if fromName != "" {
		if source, err = w.Current(string(fromName), ""); err != nil {
			return nil, from, to, err
		}
		from = source.Definition
	}
	move, err = process.NewMove(source, target, request)
	return move, from, target.Definition, err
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
		name = "tryMove"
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
