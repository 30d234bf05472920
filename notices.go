package assent

import (
	"cmp"
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/process"
)

// Notices is what the console tells each person of approval processes.
type Notices struct{ v *view }

// List lists someone's notices, newest first.
func (s Notices) List(ctx context.Context, user string, query flow.NoticeQuery) (page flow.Page[flow.Notice], _ error) {
	v, user, err := s.of(ctx, user)
	if err != nil {
		return page, err
	}
	session := v.caller.Session()
	holders, err := session.StandsFor(ctx, user, v.caller.Now())
	if err != nil {
		return page, err
	}
	return session.Notices(ctx, user, holders, query)
}

// Unread counts someone's unread notices, up to [flow.MaxCount].
func (s Notices) Unread(ctx context.Context, user string) (int, error) {
	v, user, err := s.of(ctx, user)
	if err != nil {
		return 0, err
	}
	return v.caller.Session().UnreadNotices(ctx, user)
}

// MarkRead marks some of a person's notices as read, or with no ids all of them.
func (s Notices) MarkRead(ctx context.Context, user string, notices ...flow.NoticeID) error {
	v, user, err := s.of(ctx, user)
	if err != nil {
		return err
	}
	if len(notices) > flow.MaxPageSize {
		return flow.ErrLimit.Refuse("at most %d notices can be named at once", flow.MaxPageSize).OnField("notices")
	}
	return v.caller.Write(ctx, engine.Named("readNotices", user, notices), func(u *engine.Unit) error {
		u.Batch.ReadNotices(user, notices, u.At)
		return nil
	})
}

func (s Notices) of(ctx context.Context, user string) (*view, string, error) {
	v, user, err := s.v.own(ctx, "user", user)
	return v, user, cmp.Or(err, process.RequireName("user", user))
}
