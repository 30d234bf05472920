package store

import (
	"context"
	"encoding/json"

	"github.com/assent-bpm/assent/flow"
)

var nodeTypes = Documents[flow.NodeType]{"node type", newTable("assent_node_type", "name revision data")}

// NodeTypes lists the node types that are not built in, by key.
func (s Session) NodeTypes(ctx context.Context) ([]flow.NodeType, error) {
	page, err := nodeTypes.list(where("tenant = ? and data is not null", s.Tenant)).page(ctx, s, flow.Paging{Limit: flow.MaxPageSize})
	return page.Items, err
}

// NodeType reads one of them.
func (s Session) NodeType(ctx context.Context, key string) (flow.NodeType, error) {
	return nodeTypes.list(where("tenant = ? and name = ? and data is not null", s.Tenant, key)).one(ctx, s, nodeTypes.what, key)
}

// DeletedNodeTypeRevision is the revision at which a type was deleted, or 0.
func (s Session) DeletedNodeTypeRevision(ctx context.Context, key string) (revision int, err error) {
	_, err = s.row(ctx, "select revision from assent_node_type where tenant = ? and name = ? and data is null", []any{s.Tenant, key}, &revision)
	return revision, err
}

// PutNodeType stores a revision of a type. It conflicts unless the table has the one before, or for the first has none.
func (b *Batch) PutNodeType(t flow.NodeType) error {
	data, err := json.Marshal(t)
	if t.Revision == 1 {
		b.insert(nodeTypes.table, row{t.Key, t.Revision, data})
	} else {
		b.guard("update assent_node_type set revision = ?, data = ? where tenant = ? and name = ? and revision = ?", t.Revision, data, b.tenant, t.Key, t.Revision-1)
	}
	return err
}

// DeleteNodeType removes a type. Its row stays, so that no revision that an editor still holds comes again.
func (b *Batch) DeleteNodeType(key string) {
	b.add("update assent_node_type set revision = revision + 1, data = null where tenant = ? and name = ?", b.tenant, key)
}
