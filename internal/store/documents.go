package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"

	"github.com/assent-bpm/assent/flow"
)

// Documents is a table of small JSON documents under a name, which are read whole and never searched.
type Documents[T any] struct {
	what  string
	table *table
}

func newDocuments[T any](what, name, key string) Documents[T] {
	return Documents[T]{what, newTable(name, key+" data").onConflict("tenant "+key, "data")}
}

// Calendars is the table of working calendars.
var Calendars = newDocuments[flow.Calendar]("calendar", "assent_calendar", "name")

// Put adds or replaces a document.
func (d Documents[T]) Put(b *Batch, name string, document T) error {
	data, err := json.Marshal(document)
	b.insert(d.table, row{name, data})
	return err
}

// Delete removes a document.
func (d Documents[T]) Delete(b *Batch, name string) {
	b.add("delete from "+d.table.name+" where tenant = ? and "+d.table.columns[0]+" = ?", b.tenant, name)
}

func (d Documents[T]) list(f *filter) list[T] {
	key := d.table.columns[0]
	return list[T]{
		columns: key + ", data", from: d.table.name, filter: f, order: order{columns: []string{key}, textFirst: true},
		scan: func(rows *sql.Rows) (document T, _ position, err error) {
			var name string
			var data []byte
			if err = rows.Scan(&name, &data); err == nil {
				decoder := json.NewDecoder(bytes.NewReader(data))
				decoder.UseNumber()
				err = decoder.Decode(&document)
			}
			return document, position{name}, err
		},
	}
}

// Get reads a document.
func (d Documents[T]) Get(ctx context.Context, s Session, name string) (T, error) {
	return d.list(where("tenant = ? and "+d.table.columns[0]+" = ?", s.Tenant, name)).one(ctx, s, d.what, name)
}

// List lists the documents by name.
func (d Documents[T]) List(ctx context.Context, s Session, paging flow.Paging) (flow.Page[T], error) {
	return d.list(where("tenant = ?", s.Tenant)).page(ctx, s, paging)
}
