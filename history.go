package assent

import (
	"context"
	"io"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// History tells what happened in an instance and those that it called, whether or not it has ended.
// Past instances and tasks are in [Instances.List] and [Tasks.List].
type History struct{ v *view }

// history reads a list of an instance that the viewer may read.
func history[T any](ctx context.Context, v *view, id flow.InstanceID, list func(store.Session, process.Sight) (flow.Page[T], error)) (flow.Page[T], error) {
	c := v.open().caller
	sight, err := c.Sight(ctx, instanceTarget(id))
	if err != nil {
		return flow.Page[T]{}, err
	}
	return list(c.Session(), sight)
}

// Activities lists the visits to tasks, gateways and events, in order.
func (s History) Activities(ctx context.Context, id flow.InstanceID, paging flow.Paging) (flow.Page[flow.Activity], error) {
	return history(ctx, s.v, id, func(session store.Session, _ process.Sight) (flow.Page[flow.Activity], error) {
		return session.Activities(ctx, id, paging)
	})
}

// Variables lists the last value of every variable, in every scope.
func (s History) Variables(ctx context.Context, id flow.InstanceID, paging flow.Paging) (flow.Page[flow.Variable], error) {
	return history(ctx, s.v, id, func(session store.Session, sight process.Sight) (flow.Page[flow.Variable], error) {
		return session.Variables(ctx, id, sight.Hidden, paging)
	})
}

// Participants lists who took part.
func (s History) Participants(ctx context.Context, id flow.InstanceID, paging flow.Paging) (flow.Page[flow.Participant], error) {
	return history(ctx, s.v, id, func(session store.Session, _ process.Sight) (flow.Page[flow.Participant], error) {
		return session.Participants(ctx, id, paging)
	})
}

// Records lists the audit trail, in order. At [flow.HistoryFull] it has every change of a variable.
func (s History) Records(ctx context.Context, id flow.InstanceID, paging flow.Paging) (flow.Page[flow.Record], error) {
	return history(ctx, s.v, id, func(session store.Session, sight process.Sight) (flow.Page[flow.Record], error) {
		page, err := session.Records(ctx, id, paging)
		page.Items = sight.Records(page.Items)
		return page, err
	})
}

// Comments lists the comments, in order: all of them, or if a task is named those on it.
func (s History) Comments(ctx context.Context, id flow.InstanceID, task flow.TaskID, paging flow.Paging) (flow.Page[flow.Comment], error) {
	return history(ctx, s.v, id, func(session store.Session, _ process.Sight) (flow.Page[flow.Comment], error) {
		return session.Comments(ctx, id, task, paging)
	})
}

// Attachments lists the files, in order: all of them, or if a task is named those on it.
func (s History) Attachments(ctx context.Context, id flow.InstanceID, task flow.TaskID, paging flow.Paging) (flow.Page[flow.Attachment], error) {
	c := s.v.open().caller
	files, err := c.Files(ctx, instanceTarget(id))
	if err != nil {
		return flow.Page[flow.Attachment]{}, err
	}
	return c.Session().Attachments(ctx, id, task, files, paging)
}

// Attachment opens a file. The reader fetches it a piece at a time while ctx lasts, and needs no closing.
// It fails if the instance is erased meanwhile.
func (s History) Attachment(ctx context.Context, id flow.AttachmentID) (flow.Attachment, io.Reader, error) {
	c, err := s.v.open().caller.Admit(ctx)
	if err != nil {
		return flow.Attachment{}, nil, err
	}
	files, err := c.Files(ctx, engine.Target{What: "attachment", ID: string(id)})
	if err != nil {
		return flow.Attachment{}, nil, err
	}
	return c.Session().Attachment(ctx, id, files)
}
