package store

import (
	"context"
	"database/sql"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/room"
)

const modelColumns = "id, process, name, category, description, kind, revision, updated, updated_by, digest, published, published_digest, stamp"

var modelTable = newTable("assent_model", "id process name category description search kind revision updated updated_by digest published published_digest stamp")

// Model is the row of a model.
type Model struct {
	flow.ModelSummary
	Digest          string // of its content
	PublishedDigest string // of the content that stands for the published version
	stamp           int64  // zero until it is stored
}

// Summary gives the model as callers see it.
func (m Model) Summary() flow.ModelSummary {
	m.Changed = m.Digest != m.PublishedDigest
	return m.ModelSummary
}

// PutModel stores a model's row. It conflicts if the row has changed since it was read.
func (b *Batch) PutModel(m Model) {
	id := ids.Parse(m.ID).Root
	values := row{
		m.Key, m.Name, m.Category, m.Description, searchText(m.Key, m.Name+"\n"+m.Category), string(m.Kind),
		m.Revision, millis(m.Updated), m.UpdatedBy, m.Digest, string(m.Published), m.PublishedDigest, ids.New(),
	}
	if m.stamp == 0 {
		b.insert(modelTable, append(row{id}, values...))
		return
	}
	b.guard(`update assent_model set process = ?, name = ?, category = ?, description = ?, search = ?, kind = ?,
		revision = ?, updated = ?, updated_by = ?, digest = ?, published = ?, published_digest = ?, stamp = ? where id = ? and stamp = ?`,
		append(values, id, m.stamp)...)
}

// PutModelContent replaces a model's content. It follows [Batch.PutModel], which locks the row.
func (b *Batch) PutModelContent(m Model, content []byte) {
	if m.stamp != 0 {
		b.deleteModelContent(m)
	}
	b.saveContent(-ids.Parse(m.ID).Root, 0, content)
}

// DeleteModel removes a model that was read.
func (b *Batch) DeleteModel(m Model) {
	b.guard("delete from assent_model where id = ? and stamp = ?", ids.Parse(m.ID).Root, m.stamp)
	b.deleteModelContent(m)
}

func (b *Batch) deleteModelContent(m Model) {
	b.add("delete from assent_chunk where root = ?", -ids.Parse(m.ID).Root)
}

func scanModel(rows *sql.Rows, more ...any) (m Model, err error) {
	err = rows.Scan(append([]any{
		(*string)(&m.ID), &m.Key, &m.Name, &m.Category, &m.Description, (*string)(&m.Kind), &m.Revision, instant{&m.Updated}, &m.UpdatedBy,
		&m.Digest, (*string)(&m.Published), &m.PublishedDigest, &m.stamp,
	}, more...)...)
	return m, err
}

func (s Session) models(ctx context.Context, f *filter) ([]Model, error) {
	query := s.freshly("select " + modelColumns + " from assent_model" + f.String() + " order by updated desc, id desc")
	return all(ctx, s, query, f.args, func(rows *sql.Rows) (Model, error) { return scanModel(rows) })
}

// Model reads a model's row.
func (s Session) Model(ctx context.Context, id flow.ModelID) (Model, error) {
	found, err := s.models(ctx, where("id = ? and tenant = ?", ids.Parse(id).Root, s.Tenant))
	if err != nil {
		return Model{}, err
	}
	if len(found) == 0 {
		return Model{}, NotFound("model", string(id))
	}
	return found[0], nil
}

// ModelsOf lists the models that have a key and a published version of it, the last saved first.
func (s Session) ModelsOf(ctx context.Context, key string) (models []Model, _ error) {
	found, err := s.models(ctx, where("tenant = ? and process = ?", s.Tenant, key))
	for _, m := range found {
		if published, version, _ := splitDefinitionID(m.Published); version > 0 && published == key {
			models = append(models, m)
		}
	}
	return models, err
}

// ModelWithContent reads both in one statement, so that they are of one revision.
func (s Session) ModelWithContent(ctx context.Context, id flow.ModelID) (m Model, content []byte, err error) {
	root := ids.Parse(id).Root
	query := "select " + modelColumns + ", piece, data from assent_model m left join assent_chunk on root = ? where id = ? and m.tenant = ?"
	pieces := map[int64][]byte{} // sorted here, since MySQL would need room to sort the content with them
	err = s.each(ctx, query, []any{-root, root, s.Tenant}, func(rows *sql.Rows) (err error) {
		var piece sql.NullInt64
		var chunk []byte
		m, err = scanModel(rows, &piece, &chunk)
		pieces[piece.Int64] = chunk
		return err
	})
	for piece := range int64(len(pieces)) {
		content = append(content, pieces[piece]...)
	}
	if err == nil && m.ID == "" {
		err = NotFound("model", string(id))
	}
	if err == nil {
		err = s.awaitRoom(ctx, content)
	}
	return m, content, err
}

// awaitRoom comes before any stored model is handed out, since whoever asks for one may parse it.
func (s Session) awaitRoom(ctx context.Context, model []byte) error {
	if s.InTransaction() { // someone in the room may need its locks or its connection
		return nil
	}
	return room.Await(ctx, len(model))
}

// Models lists models, newest first.
func (s Session) Models(ctx context.Context, q flow.ModelQuery) (flow.Page[flow.ModelSummary], error) {
	return list[flow.ModelSummary]{
		columns: modelColumns, from: "assent_model", filter: where("tenant = ?", s.Tenant).mentions(q.Search), order: descending("id"),
		scan: func(rows *sql.Rows) (flow.ModelSummary, position, error) {
			m, err := scanModel(rows)
			return m.Summary(), position{m.ID}, err
		},
	}.page(ctx, s, q.Paging)
}
