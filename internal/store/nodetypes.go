package store

import (
	"context"
	"encoding/json"

	"github.com/assent-bpm/assent/flow"
)

var nodeTypes = Documents[flow.NodeType]{"node type", newTable("assent_node_type", "name revision data")}

// NodeTypes lists the node types that are not built in, by key.
func (s Session) NodeTypes(ctx context.Context) ([]flow.NodeType, error) {
	page, err := nodeTypes.List(ctx, s, flow.Paging{Limit: flow.MaxPageSize})
	return page.Items, err
}

// NodeType reads one of them.
func (s Session) NodeType(ctx context.Context, key string) (flow.NodeType, error) {
	return nodeTypes.Get(ctx, s, key)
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

// DeleteNodeType removes a type.
func (b *Batch) DeleteNodeType(key string) { nodeTypes.Delete(b, key) }
