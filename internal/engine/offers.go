package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
)

// Offers lists the processes that someone could start once they had signed in, by category and name.
func (c Caller) Offers(ctx context.Context, user string) ([]flow.Offer, error) {
	c, err := c.Admit(ctx)
	if err == nil {
		user, err = c.Own("user", user)
	}
	if err = cmp.Or(err, process.RequireName("user", user)); err != nil {
		return nil, err
	}
	if user != c.Viewer {
		c.Viewer, c.Audience, c.admitted = user, Everyone, nil
	}
	l, err := c.Listing(ctx)
	if err != nil {
		return nil, err
	}
	definitions, err := l.definitions(ctx, flow.DefinitionQuery{Latest: true}, func(d *process.Definition) (bool, error) {
		if start := d.Model.Root.Start(); start == nil || start.Event != nil {
			return false, nil
		}
		err := process.MayStart(l.world, d)
		if _, refused := errors.AsType[*flow.Error](err); refused {
			return false, nil
		}
		return true, err
	})
	offers := make([]flow.Offer, len(definitions))
	for i, d := range definitions {
		offers[i] = d.Offer()
	}
	slices.SortStableFunc(offers, func(a, b flow.Offer) int {
		return cmp.Or(cmp.Compare(a.Category, b.Category), cmp.Compare(a.Name, b.Name))
	})
	return offers, err
}

// Managed lists the newest versions of the processes that the viewer manages, which for an administrator and the host are all.
func (c Caller) Managed(ctx context.Context) ([]flow.Offer, error) {
	l, err := c.Listing(ctx)
	if err != nil {
		return nil, err
	}
	definitions, err := l.definitions(ctx, flow.DefinitionQuery{Latest: true}, func(d *process.Definition) (bool, error) {
		if !l.Limited() {
			return true, nil
		}
		return l.manages(d)
	})
	offers := make([]flow.Offer, len(definitions))
	for i, d := range definitions {
		offers[i] = d.Offer()
	}
	return offers, err
}
