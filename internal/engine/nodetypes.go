package engine

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/format/nodetype"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/store"
)

// NodeTypes lists the built-in types, and then the tenant's by key.
func (c Caller) NodeTypes(ctx context.Context) ([]flow.NodeType, error) {
	stored, err := c.Session().NodeTypes(ctx)
	if err != nil {
		return nil, err
	}
	return append(nodetype.BuiltIn(), stored...), nil
}

// Catalogue returns the tenant's own types by key.
func (c Caller) Catalogue(ctx context.Context) (format.Catalogue, error) {
	return catalogue(ctx, c.Session())
}

func catalogue(ctx context.Context, session store.Session) (format.Catalogue, error) {
	stored, err := session.NodeTypes(ctx)
	return nodetype.ByKey(stored), err
}

// catalogue is read once in a command, and then also has what the command enters, which the database does not yet.
func (u *Unit) catalogue() (_ format.Catalogue, err error) {
	if u.types == nil {
		u.types, err = catalogue(u.ctx, u.Session)
	}
	return u.types, err
}

// withDeclared adds to a catalogue what the files of a deployment declare for each other.
func withDeclared(stored format.Catalogue, files []flow.Resource) format.Catalogue {
	if len(files) == 1 {
		return stored
	}
	all := format.Catalogue{}
	maps.Copy(all, stored)
	for _, file := range files {
		maps.Copy(all, nodetype.ByKey(format.Declared(file)))
	}
	return all
}

// PutNodeType adds a type to the catalogue, or replaces the revision that it names.
func (c Caller) PutNodeType(ctx context.Context, written flow.NodeType) (flow.NodeType, error) {
	return Do(ctx, c, Named("putNodeType", written), func(u *Unit) (flow.NodeType, error) {
		t, err := nodetype.Compile(written)
		if err != nil {
			return flow.NodeType{}, err
		}
		known, err := u.catalogue()
		if err != nil {
			return flow.NodeType{}, err
		}
		old, exists := known[t.Key]
		if !exists && written.Revision != 0 {
			return flow.NodeType{}, flow.ErrState.Refuse("the node type %q is no longer in the catalogue; leave out the revision to add it again", t.Key).
				Coded(flow.CodeNodeTypeDeleted, "key", t.Key).OnField("revision")
		}
		if exists && old.Revision != written.Revision && !nodetype.Alike(old, t.NodeType) {
			return flow.NodeType{}, flow.ErrState.Refuse("the node type %q is at revision %d and not %d; read it again, and send its revision to replace it", t.Key, old.Revision, written.Revision).
				Coded(flow.CodeStaleNodeType, "key", t.Key, "revision", strconv.Itoa(old.Revision)).OnField("revision")
		}
		err = u.enter(known, t.NodeType)
		return known[t.Key], err
	})
}

// DeleteNodeType takes a type out of the catalogue.
func (c Caller) DeleteNodeType(ctx context.Context, key string) error {
	return c.Write(ctx, Named("deleteNodeType", key), func(u *Unit) (err error) {
		if err = nodetype.MustNotBeBuiltIn(key); err == nil {
			_, err = u.Session.NodeType(ctx, key)
		}
		u.Batch.DeleteNodeType(key)
		return err
	})
}

// register puts declared types in the catalogue. Those that a file only carries are as of some earlier day, so they replace nothing.
func (u *Unit) register(types model.NodeTypes) error {
	all := slices.Concat(types.Declared, types.Carried)
	if len(all) == 0 {
		return nil
	}
	known, err := u.catalogue()
	for i := 0; i < len(all) && err == nil; i++ {
		if _, exists := known[all[i].Key]; !exists || i < len(types.Declared) {
			err = u.enter(known, all[i])
		}
	}
	return err
}

// enter gives a type its next revision in the catalogue, unless it is there as it is.
func (u *Unit) enter(known format.Catalogue, t flow.NodeType) error {
	old, exists := known[t.Key]
	if !exists && len(known) >= flow.MaxNodeTypes {
		return flow.ErrLimit.Refuse("there may be at most %d node types; delete one to make room for %q", flow.MaxNodeTypes, t.Key)
	}
	if nodetype.Alike(old, t) {
		return nil
	}
	if !exists {
		var err error
		if old.Revision, err = u.Session.DeletedNodeTypeRevision(u.ctx, t.Key); err != nil {
			return err
		}
	}
	t.Revision = old.Revision + 1
	known[t.Key] = t
	return u.Batch.PutNodeType(t)
}
