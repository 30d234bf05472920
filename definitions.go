package assent

import (
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Definitions publishes processes, and lists what has been published.
type Definitions struct{ v *view }

// Deploy publishes the processes of some files, all or none. A key that is there already gets a new version,
// unless its file has not changed. Running instances keep their version. Files that are not models are stored beside them.
func (s Definitions) Deploy(ctx context.Context, sources ...Source) (flow.Deployment, error) {
	files, err := readAll(sources)
	if err != nil {
		return flow.Deployment{}, err
	}
	return s.v.designing().caller.Deploy(ctx, files, s.v.served)
}

// Check is [Check] with this engine's functions, handlers and directory.
func (s Definitions) Check(ctx context.Context, sources ...Source) (flow.Problems, error) {
	files, err := readAll(sources)
	if err != nil {
		return nil, err
	}
	_, problems, err := s.v.designing().caller.Check(ctx, files, s.v.served)
	return problems, err
}

// Get finds a definition by its id, or the newest of a key.
func (s Definitions) Get(ctx context.Context, process string) (flow.Definition, error) {
	d, err := s.v.designing().caller.Session().Definition(ctx, process, "")
	return d.Definition, err
}

// List lists definitions.
func (s Definitions) List(ctx context.Context, query flow.DefinitionQuery) (flow.Page[flow.Definition], error) {
	return s.v.designing().caller.Session().Definitions(ctx, query)
}

// BPMN returns the model of a definition, or of the newest of a key, in UTF-8 and with a diagram.
func (s Definitions) BPMN(ctx context.Context, process string) ([]byte, error) {
	file, err := s.v.designing().source(ctx, process)
	if err != nil {
		return nil, err
	}
	return Convert(Bytes(file.Name, file.Content))
}

// source reads the BPMN that a definition was made from.
func (v *view) source(ctx context.Context, process string) (flow.Resource, error) {
	session := v.caller.Session()
	d, err := session.Definition(ctx, process, "")
	if err != nil {
		return flow.Resource{}, err
	}
	content, err := session.Resource(ctx, d.Deployment, d.Resource)
	return flow.Resource{Name: d.Resource, Content: content}, err
}

// SetDisabled stops or allows new instances of a definition, or of the newest of a key. Running ones go on.
func (s Definitions) SetDisabled(ctx context.Context, process string, disabled bool) (flow.Definition, error) {
	return engine.Do(ctx, s.v.designing().caller, engine.Named("setDisabled", process, disabled), func(u *engine.Unit) (flow.Definition, error) {
		d, err := u.Session.Definition(ctx, process, "")
		d.Disabled = disabled
		u.Batch.SetDisabled(d.Definition, disabled)
		return d.Definition, err
	})
}

// Deployments lists deployments, newest first.
func (s Definitions) Deployments(ctx context.Context, paging flow.Paging) (flow.Page[flow.Deployment], error) {
	return s.v.designing().caller.Session().Deployments(ctx, "", "", paging)
}

// Deployment reads one deployment.
func (s Definitions) Deployment(ctx context.Context, id flow.DeploymentID) (flow.Deployment, error) {
	page, err := s.v.designing().caller.Session().Deployments(ctx, id, "", flow.Paging{Limit: 1})
	if err != nil {
		return flow.Deployment{}, err
	}
	if id == "" || len(page.Items) == 0 {
		return flow.Deployment{}, store.NotFound("deployment", string(id))
	}
	return page.Items[0], nil
}

// Resource returns a file of a deployment, byte for byte.
func (s Definitions) Resource(ctx context.Context, deployment flow.DeploymentID, name string) ([]byte, error) {
	return s.v.designing().caller.Session().Resource(ctx, deployment, name)
}

// Offers lists the processes that a user may start, by category and name.
func (s Definitions) Offers(ctx context.Context, user string) ([]flow.Offer, error) {
	return s.v.open().caller.Offers(ctx, user)
}

// Managed lists, by key, the processes that a viewer manages. For the trusted host and administrators, that is all.
func (s Definitions) Managed(ctx context.Context) ([]flow.Offer, error) {
	return s.v.open().caller.Managed(ctx)
}

// StartForm gives what someone needs to start a process, if they may.
func (s Definitions) StartForm(ctx context.Context, key, by string) (flow.StartForm, error) {
	return engine.Imagine(ctx, s.v.open().caller, flow.Start{Process: key, By: by}, (*process.Instance).StartForm)
}

// Insight measures the volume, the outcomes and the time per step of a process, for those who manage it.
func (s Definitions) Insight(ctx context.Context, query flow.InsightQuery) (flow.Insight, error) {
	return s.v.open().caller.Insight(ctx, query)
}
