package engine

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/store"
)

// publishing is what an idempotency key keeps of a publication. The model's content is in the deployment.
type publishing struct {
	flow.PublishedModel
	Deployment flow.DeploymentID
	File       string
}

// Publish deploys a model, and notes the version in it, in one transaction.
func (c Caller) Publish(ctx context.Context, id flow.ModelID, p flow.Publication, served Served) (flow.PublishedModel, error) {
	r, unfit := c.prepareModel(ctx, id, p.Revision, served)
	done, err := Do(ctx, c, Named("publish", id, p), func(u *Unit) (answer publishing, _ error) {
		if unfit != nil { // only now, since a request that is sent again gets its answer whatever has changed
			return answer, unfit
		}
		m, err := u.Session.Model(ctx, id)
		if err = cmp.Or(err, mustBeAt(m, p.Revision)); err != nil {
			return answer, err
		}
		deployment, err := u.deploy(r.files, r.digest, r.candidates)
		if err == nil {
			err = u.mustFollow(r.candidates, m.Published, p.Replace)
		}
		if err != nil {
			return answer, err
		}
		m.Published, m.PublishedDigest = deployment.Definitions[0].ID, m.Digest
		u.Batch.PutModel(m)
		answer.Model.ModelSummary, answer.Definition, answer.Problems = m.Summary(), deployment.Definitions[0], append(flow.Problems{}, r.warnings...)
		answer.Deployment, answer.File = deployment.ID, r.files[0].Name
		return answer, nil
	})
	if err != nil {
		return flow.PublishedModel{}, err
	}
	if unfit == nil {
		done.Model.Content = string(r.files[0].Content)
		return done.PublishedModel, nil
	}
	content, err := c.Session().Resource(ctx, done.Deployment, done.File)
	done.Model.Content = string(content)
	return done.PublishedModel, err
}

func (c Caller) prepareModel(ctx context.Context, id flow.ModelID, revision int, served Served) (release, error) {
	m, content, err := c.Session().ModelWithContent(ctx, id)
	if err = cmp.Or(err, mustBeAt(m, revision)); err != nil {
		return release{}, err
	}
	return c.prepare(ctx, []flow.Resource{format.Design(m.Key, content)}, served)
}

// mustFollow refuses to supersede a version that is not from the same file as one of the known ones.
// Should a version be added after this look, it takes the number that this deployment wants, and the command runs again.
func (u *Unit) mustFollow(candidates []candidate, known ...flow.DefinitionID) error {
	var digests []string
	for _, id := range known {
		d, err := u.Session.Definition(u.ctx, string(id), "")
		if unlessMissing(err) != nil {
			return err
		}
		if d.ID == id { // a bare key would consent to whatever comes
			digests = append(digests, d.Digest)
		}
	}
	for _, c := range candidates {
		if c.latest.ID != "" && !slices.Contains(digests, c.latest.Digest) {
			return u.notItsOwn(c.latest.Definition)
		}
	}
	return nil
}

func (u *Unit) notItsOwn(d flow.Definition) error {
	models, err := u.Session.ModelsOf(u.ctx, d.Key)
	if err != nil {
		return err
	}
	const advice = "give this model another key, or publish it with replace: %q"
	if at := slices.IndexFunc(models, func(m store.Model) bool { return m.Published == d.ID }); at >= 0 {
		name := cmp.Or(models[at].Name, d.Key)
		return flow.ErrDuplicate.Refuse("the process %q is published by model %s (%s); "+advice, d.Key, models[at].ID, name, d.ID).
			Coded(flow.CodeKeyTaken, "key", d.Key, "definition", string(d.ID), "model", string(models[at].ID), "name", name)
	}
	return flow.ErrDuplicate.Refuse("version %d of the process %q was not published by this model; make a model from that version, "+advice, d.Version, d.Key, d.ID).
		Coded(flow.CodeDeployedOtherwise, "key", d.Key, "definition", string(d.ID), "version", strconv.Itoa(d.Version))
}
