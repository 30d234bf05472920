package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/format/nodetype"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/store"
)

// longestDescription bounds what a list of models shows of each.
const longestDescription = 1000

// draft is the content of a model, with what could be read of it.
type draft struct {
	format.Outline
	content []byte
	digest  string
}

func newDraft(content []byte) (draft, error) {
	if len(content) > flow.MaxModelBytes {
		return draft{}, flow.ErrLimit.Refuse("the content is larger than %d MB", flow.MaxModelBytes>>20).OnField("content")
	}
	if len(content) == 0 || !utf8.Valid(content) {
		return draft{}, flow.ErrInvalid.Refuse("the content must be the text of a design, in UTF-8").OnField("content")
	}
	d := draft{format.Describe(content), content, contentDigest(content)}
	if d.Foreign {
		return draft{}, flow.ErrInvalid.Refuse("a model is steps or a graph in strict JSON, or BPMN; import a file of any other format").OnField("content")
	}
	return d, nil
}

func contentDigest(content []byte) string { return digestOf(flow.Resource{Content: content}) }

// clip makes any text of a draft fit a column.
func clip(text string, runes int) string {
	return fmt.Sprintf("%.*s", runes, strings.ReplaceAll(strings.TrimSpace(text), "\x00", ""))
}

// saveDraft gives a model its next revision.
func (u *Unit) saveDraft(m store.Model, d draft) flow.ModelSummary {
	m.ID = cmp.Or(m.ID, flow.ModelID(ids.Key{Root: ids.New()}.String()))
	if d.Readable || m.Revision == 0 { // a slip in the syntax does not take its name away
		m.Kind, m.Key, m.Name = flow.ModelKind(d.Kind), clip(d.Key, flow.MaxNameLength), clip(d.Name, flow.MaxNameLength)
		m.Category, m.Description = clip(d.Category, flow.MaxNameLength), clip(d.Description, longestDescription)
	}
	m.Revision, m.Updated, m.UpdatedBy, m.Digest = m.Revision+1, u.At, u.caller.Viewer, d.digest
	u.Batch.PutModel(m)
	u.Batch.PutModelContent(m, d.content)
	return m.Summary()
}

// saving runs a command that saves some content. The answer that an idempotency key keeps does not hold it again.
func (c Caller) saving(ctx context.Context, command Command, content []byte, find func(*Unit) (store.Model, error)) (flow.Model, error) {
	c, err := c.Admit(ctx)
	if err != nil {
		return flow.Model{}, err
	}
	d, err := newDraft(content)
	if err != nil {
		return flow.Model{}, err
	}
	command.Request = append(command.Request, d.digest)
	summary, err := Do(ctx, c, command, func(u *Unit) (flow.ModelSummary, error) {
		m, err := find(u)
		if err != nil {
			return flow.ModelSummary{}, err
		}
		types, err := u.editedTypes(ctx, m, d.Types)
		if err != nil {
			return flow.ModelSummary{}, err
		}
		return u.saveDraft(m, d), u.register(types)
	})
	if err != nil {
		return flow.Model{}, err
	}
	return flow.Model{ModelSummary: summary, Content: string(content)}, nil
}

// editedTypes has a save replace only the types whose declaration it changes. One that the draft
// already had is as of some earlier day, like one that it carries, and must not undo what has been entered since.
func (u *Unit) editedTypes(ctx context.Context, m store.Model, types model.NodeTypes) (edited model.NodeTypes, _ error) {
	if m.Revision == 0 || len(types.Declared) == 0 {
		return types, nil
	}
	known, err := u.catalogue()
	if err != nil || !slices.ContainsFunc(types.Declared, func(t flow.NodeType) bool { return !nodetype.Alike(known[t.Key], t) }) {
		return types, err
	}
	_, content, err := u.Session.ModelWithContent(ctx, m.ID)
	before := nodetype.ByKey(format.Describe(content).Types.Declared)
	for _, t := range types.Declared {
		if nodetype.Alike(before[t.Key], t) {
			edited.Carried = append(edited.Carried, t)
		} else {
			edited.Declared = append(edited.Declared, t)
		}
	}
	edited.Carried = append(edited.Carried, types.Carried...)
	return edited, err
}

// CreateModel saves a new model.
func (c Caller) CreateModel(ctx context.Context, content []byte) (flow.Model, error) {
	return c.saving(ctx, Named("createModel"), content, func(*Unit) (store.Model, error) { return store.Model{}, nil })
}

// SaveModel replaces the content of a model, unless someone else has since the given revision.
func (c Caller) SaveModel(ctx context.Context, id flow.ModelID, change flow.ModelChange) (flow.Model, error) {
	return c.saving(ctx, Named("saveModel", id, change.Revision), []byte(change.Content), func(u *Unit) (store.Model, error) {
		m, err := u.Session.Model(ctx, id)
		return m, cmp.Or(err, mustBeAt(m, change.Revision))
	})
}

func mustBeAt(m store.Model, revision int) error {
	if revision < 1 {
		return flow.ErrInvalid.Refuse("the revision is missing; send that of the model as it was read").OnField("revision")
	}
	if m.Revision == revision {
		return nil
	}
	at := m.Updated.Format(time.RFC3339)
	return flow.ErrState.Refuse("model %s is at revision %d and not %d: %s saved it at %s", m.ID, m.Revision, revision, cmp.Or(m.UpdatedBy, "a program"), at).
		Coded(flow.CodeStaleModel, "by", m.UpdatedBy, "at", at, "revision", strconv.Itoa(m.Revision)).OnField("revision")
}

// opened is what an idempotency key keeps of a version that was made a draft.
type opened struct {
	Model   flow.ModelSummary
	Version flow.Definition
}

// ModelFromDefinition makes a version the draft of its key's model, which is created if there is none.
func (c Caller) ModelFromDefinition(ctx context.Context, name string) (flow.Model, error) {
	version, err := c.Session().Definition(ctx, name, "")
	if err != nil {
		return flow.Model{}, err
	}
	content, err := editableSource(ctx, c.Session(), version.Definition)
	if err != nil {
		return flow.Model{}, err
	}
	d, err := newDraft(content)
	if err != nil {
		return flow.Model{}, err
	}
	done, err := Do(ctx, c, Named("modelFromDefinition", name), func(u *Unit) (opened, error) {
		summary, err := u.openVersion(ctx, version.Definition, d)
		return opened{summary, version.Definition}, err
	})
	if err == nil && done.Version.ID != version.ID { // the key has had a new version since the request was first sent
		content, err = editableSource(ctx, c.Session(), done.Version)
	}
	if err != nil {
		return flow.Model{}, err
	}
	return flow.Model{ModelSummary: done.Model, Content: string(content)}, nil
}

func (u *Unit) openVersion(ctx context.Context, version flow.Definition, d draft) (none flow.ModelSummary, _ error) {
	newest, err := u.Session.Definition(ctx, version.Key, "")
	if err != nil {
		return none, err
	}
	models, err := u.Session.ModelsOf(ctx, version.Key)
	if err != nil {
		return none, err
	}
	var m store.Model
	if len(models) > 0 {
		m = models[max(slices.IndexFunc(models, func(m store.Model) bool { return m.Published == newest.ID }), 0)]
	}
	published := d.content
	if newest.ID != version.ID {
		if published, err = editableSource(ctx, u.Session, newest.Definition); err != nil {
			return none, err
		}
	}
	m.Published, m.PublishedDigest = newest.ID, contentDigest(published)
	used, err := world{u}.Definition(version.ID)
	if err != nil {
		return none, err
	}
	// All its types are as of its day, so they only bring back those that have been deleted since.
	return u.saveDraft(m, d), u.register(model.NodeTypes{Carried: slices.Concat(d.Types.Declared, used.Model.Types.Carried, d.Types.Carried)})
}

// editableSource returns the file that a definition was made from, as a designer opens it.
func editableSource(ctx context.Context, session store.Session, d flow.Definition) ([]byte, error) {
	written := flow.Resource{Name: format.SourceName(d.Resource)}
	var err error
	if written.Content, err = session.Resource(ctx, d.Deployment, written.Name); unlessMissing(err) != nil {
		return nil, err
	}
	// A file of that name may also be a picture, or some other process.
	if m, unreadable := format.Read(written); err != nil || unreadable != nil || m.Process(d.Key) == nil {
		written.Name = d.Resource
		if written.Content, err = session.Resource(ctx, d.Deployment, d.Resource); err != nil {
			return nil, err
		}
	}
	_, content, _, err := format.Editable(written)
	return content, err
}

// DeleteModel removes a model, and leaves what it published.
func (c Caller) DeleteModel(ctx context.Context, id flow.ModelID) error {
	return c.Write(ctx, Named("deleteModel", id), func(u *Unit) error {
		m, err := u.Session.Model(ctx, id)
		u.Batch.DeleteModel(m)
		return err
	})
}
