package engine

import (
	"cmp"
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Start starts an instance.
func (c Caller) Start(ctx context.Context, start flow.Start) (flow.Result, error) {
	return Do(ctx, c, Named("start", start), func(u *Unit) (flow.Result, error) { return u.start(start, "") })
}

func (u *Unit) start(start flow.Start, event string) (flow.Result, error) {
	world{u}.prepareStart(start)
	definition, err := u.startable(start.Process)
	if err != nil {
		return flow.Result{}, err
	}
	in, err := u.Create(definition, start)
	if err == nil {
		err = u.mustBeFirst(in)
	}
	if err == nil {
		err = in.Begin(event)
	}
	if err != nil {
		return flow.Result{}, err
	}
	return in.Result(), nil
}

// mustBeFirst gives the refusal. Two starts at once both pass it, and the key's table then sends one back here.
func (u *Unit) mustBeFirst(in *process.Instance) error {
	key, businessKey, holds := in.HoldsKey()
	if !holds {
		return nil
	}
	live, err := u.Session.LiveInstances(u.ctx, key, businessKey)
	if err != nil || len(live) == 0 {
		return err
	}
	id := flow.InstanceID(ids.Key{Root: live[0]}.String())
	refusal := flow.ErrDuplicate.Refuse("instance %s of %q already has the business key %q", id, key, businessKey)
	if refusal.Instance = id; u.caller.Viewer != "" { // it may be one that they cannot see
		refusal = flow.ErrDuplicate.Refuse("an instance of %q already has the business key %q", key, businessKey)
	}
	return refusal.Coded(flow.CodeDuplicateBusinessKey, "businessKey", businessKey).OnField("businessKey")
}

// Reopen undoes a termination, unless another instance has taken the business key since.
func (c Caller) Reopen(ctx context.Context, id flow.InstanceID, action flow.Action) (flow.Result, error) {
	return Do(ctx, c, Named("reopen", id, action), func(u *Unit) (flow.Result, error) {
		return u.Act(Target{"instance", string(id)}, func(in *process.Instance, ref ids.Ref) error {
			if err := in.Reopen(ref, action); err != nil {
				return err
			}
			return u.mustBeFirst(in)
		})
	})
}

// ByBusinessKey finds the one live instance of a process that has a business key.
func ByBusinessKey(ctx context.Context, session store.Session, key, businessKey string) (flow.InstanceID, error) {
	if err := cmp.Or(process.RequireName("process", key), process.RequireName("businessKey", businessKey)); err != nil {
		return "", err
	}
	live, err := session.LiveInstances(ctx, key, businessKey)
	switch {
	case err != nil:
		return "", err
	case len(live) == 0:
		return "", flow.ErrNotFound.Refuse("no live instance of %q has the business key %q", key, businessKey)
	case len(live) > 1:
		return "", flow.ErrState.Refuse("more than one live instance of %q has the business key %q; name one by its id", key, businessKey)
	}
	return flow.InstanceID(ids.Key{Root: live[0]}.String()), nil
}

// startable finds the definition to start. An ordinary viewer cannot get round a change by naming an older version.
func (u *Unit) startable(name string) (*process.Definition, error) {
	if name == "" {
		return nil, process.RequireName("process", "")
	}
	definition, err := world{u}.Current(name, "")
	if err != nil || !u.caller.Limited() || name == definition.Key {
		return definition, err
	}
	newest, err := u.Session.Definition(u.ctx, definition.Key, "")
	if err == nil && newest.ID != definition.ID {
		err = flow.ErrState.Refuse("definition %s has been replaced by a newer version", definition.ID).Coded(flow.CodeProcessSuperseded).OnField("process")
	}
	return definition, err
}

// Imagine asks about an empty draft that is never saved.
func Imagine[T any](ctx context.Context, c Caller, start flow.Start, question func(*process.Instance) (T, error)) (answer T, err error) {
	if c, err = c.Admit(ctx); err != nil {
		return answer, err
	}
	return guarded(newUnit(ctx, c, c.Session(), nil), func(u *Unit) (T, error) {
		definition, err := u.startable(start.Process)
		if err != nil {
			return answer, err
		}
		start.Draft, start.Variables, start.Chosen = true, nil, nil
		in, err := u.Create(definition, start)
		if err != nil {
			return answer, err
		}
		return question(in)
	})
}
