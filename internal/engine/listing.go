package engine

import (
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Listing reads lists for a viewer, or for the trusted host.
type Listing struct {
	Caller
	store.Reach
	world world
}

// Listing admits the viewer.
func (c Caller) Listing(ctx context.Context) (l Listing, err error) {
	if l.Caller, err = c.Admit(ctx); err != nil {
		return l, err
	}
	if l.world = (world{newUnit(ctx, l.Caller, l.Caller.Session(), nil)}); c.Viewer != "" {
		l.Reach, err = l.world.reach(c.Viewer)
	}
	return l, err
}

// Session is one whose searches do not tell the viewer what is hidden from them.
func (l Listing) Session() store.Session { return l.Caller.Session().SeenBy(l.Viewer, l.StandsFor) }

// sights returns what is kept from the viewer in some outermost instances, but for those that they applied for.
func (l Listing) sights(ctx context.Context, roots []int64) (map[int64]process.Sight, error) {
	if l.Viewer == "" {
		return map[int64]process.Sight{}, nil
	}
	hidden, err := l.Session().Hidden(ctx, roots, l.Viewer, l.StandsFor)
	sights := make(map[int64]process.Sight, len(hidden))
	for root, fields := range hidden {
		sights[root] = process.Sight{Hidden: fields}
	}
	return sights, err
}

// managed lists the definitions whose instances the viewer manages: of one process, or of all.
// Whoever the newest version of a process no longer names has no list of it.
func (l Listing) managed(ctx context.Context, key string) (managed []flow.Definition, _ error) {
	latest, err := l.definitions(ctx, flow.DefinitionQuery{Key: key, Latest: true}, l.manages)
	for i := 0; i < len(latest) && err == nil; i++ {
		var versions []*process.Definition
		versions, err = l.definitions(ctx, flow.DefinitionQuery{Key: latest[i].Key}, l.manages)
		for _, version := range versions {
			managed = append(managed, version.Definition)
		}
	}
	return managed, err
}

func (l Listing) manages(d *process.Definition) (bool, error) {
	return d.ManagedBy(l.world, *l.admitted)
}

// definitions returns all of a list that pass a test.
func (l Listing) definitions(ctx context.Context, q flow.DefinitionQuery, test func(*process.Definition) (bool, error)) (found []*process.Definition, _ error) {
	for q.Limit = flow.MaxPageSize; ; {
		page, err := l.Session().Definitions(ctx, q)
		if err != nil {
			return nil, err
		}
		for _, stored := range page.Items {
			cached, err := l.world.Definition(stored.ID)
			if err != nil {
				return nil, err
			}
			d := &process.Definition{Definition: stored, Model: cached.Model}
			if passes, err := test(d); err != nil {
				return nil, err
			} else if passes {
				found = append(found, d)
			}
		}
		if q.After = page.Next; q.After == "" {
			return found, nil
		}
	}
}
