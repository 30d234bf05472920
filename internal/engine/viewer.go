package engine

import (
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Audience is which viewers may use a caller. The zero value is the narrowest,
// so that what nobody has thought about is closed.
type Audience int

// The audiences.
const (
	Administrators Audience = iota
	Designers
	Everyone
)

// Admit refuses a viewer who is disabled, or not in the audience. The caller that it returns does not ask again.
func (c Caller) Admit(ctx context.Context) (Caller, error) {
	if c.Viewer == "" || c.admitted != nil {
		return c, nil
	}
	if !listable(c.Viewer) {
		return c, flow.ErrForbidden.Refuse("nobody has signed in")
	}
	user, err := c.lookup(ctx, c.unguarded()).User(c.Viewer)
	switch {
	case err != nil:
		return c, err
	case user.Disabled:
		return c, flow.ErrForbidden.Refuse("the user %s is disabled", user.ID).Coded(flow.CodeUserDisabled, "user", user.ID)
	case c.Audience == Administrators && !user.Has(flow.Administrator):
		return c, flow.ErrForbidden.Refuse("only an administrator may do this")
	case c.Audience == Designers && !user.Has(flow.Designer):
		return c, flow.ErrForbidden.Refuse("only a designer or an administrator may do this")
	}
	c.admitted = &user
	return c, nil
}

// Limited reports whether the caller is a viewer who is not known to be an administrator.
func (c Caller) Limited() bool {
	return c.Viewer != "" && (c.admitted == nil || !c.admitted.Has(flow.Administrator))
}

// Own returns whose things a call is about. A viewer's are their own, unless an administrator names someone.
func (c Caller) Own(field, user string) (string, error) {
	if user == "" {
		return c.Viewer, nil
	}
	if c.Limited() && user != c.Viewer {
		return "", flow.ErrForbidden.Refuse("%s may not do this for %.200s", c.Viewer, user).OnField(field)
	}
	return user, nil
}

// Sight admits the viewer to the instance of a target, and says what is kept from them there.
// The trusted host sees all, and nothing is read for it.
func (c Caller) Sight(ctx context.Context, target Target) (process.Sight, error) {
	if c.Viewer == "" {
		return process.Sight{}, nil
	}
	sight, err := Read(ctx, c, ids.Parse(target.ID).Root, func(in *process.Instance) (process.Sight, error) {
		sight := in.Sight()
		manages, err := in.Manages(c.Viewer)
		sight.Bystander = !manages
		return sight, err
	})
	return sight, target.missing(err)
}

// Files returns which files of an instance are in the viewer's sight.
func (c Caller) Files(ctx context.Context, target Target) (store.FileSight, error) {
	sight, err := c.Sight(ctx, target)
	if err != nil {
		return store.FileSight{}, err
	}
	return c.Session().FileSight(ctx, ids.Parse(target.ID).Root, c.Viewer, sight)
}
