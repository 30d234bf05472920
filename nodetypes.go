package assent

import (
	"context"

	"github.com/assent-bpm/assent/flow"
)

// NodeTypes is the catalogue of the kinds of step that designers can pick.
// A published version carries its types as they were, so no change here reaches it.
type NodeTypes struct{ v *view }

// List lists the built-in types, and then the others by key.
func (s NodeTypes) List(ctx context.Context) ([]flow.NodeType, error) {
	return s.v.designing().caller.NodeTypes(ctx)
}

// Put adds or replaces a type, and returns it as it is stored. To change one, it must have the revision
// that the catalogue has, or that is [flow.CodeStaleNodeType]. To add one, it must have none, or that is [flow.CodeNodeTypeDeleted].
func (s NodeTypes) Put(ctx context.Context, t flow.NodeType) (flow.NodeType, error) {
	return s.v.designing().caller.PutNodeType(ctx, t)
}

// Delete removes a type. A design that still uses it can no longer be published.
func (s NodeTypes) Delete(ctx context.Context, key string) error {
	return s.v.designing().caller.DeleteNodeType(ctx, key)
}
