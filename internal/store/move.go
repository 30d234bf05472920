package store

import (
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
)

var renamedTables = map[process.RenamedKind]*table{
	process.RenamedTask: taskTable, process.RenamedJob: jobTable, process.RenamedSubscription: subscriptionTable,
}

// writeMove is for the events that only a move to another version has. They change rows in place, so ids and leases stay.
func (p *projection) writeMove(event process.Event) {
	switch e := event.(type) {
	case process.Moved:
		p.add("update assent_instance set definition = ? where root = ? and ref = ?", string(e.Definition), p.root, int64(e.Instance))
	case process.Renamed:
		p.add("update "+renamedTables[e.What].name+" set node = ? where root = ? and ref = ?", e.Node, p.root, int64(e.Ref))
	case process.VisitRenamed:
		p.add("update assent_visit set node = ?, name = ? where root = ? and seq = ?", e.Step.Node, e.Step.Name, p.root, e.Sequence)
	case process.Reworded:
		p.add("update assent_task set name = ?, description = ?, category = ?, form_key = ? where root = ? and ref = ?",
			e.Task.Name, e.Task.Description, e.Task.Category, e.Task.FormKey, p.root, int64(e.Ref))
	case process.Unrestricted:
		for _, r := range p.sightRows(process.Restricted{User: e.User, Hidden: e.Hidden, Shown: e.Shown}) {
			p.add("delete from assent_sight where root = ? and person = ? and field = ? and hidden = ?", r...)
		}
	}
}

// SubmittedOn lists the live instances of a definition, outermost and called, without the drafts.
func (s Session) SubmittedOn(ctx context.Context, definition flow.DefinitionID, paging flow.Paging) (flow.Page[flow.Instance], error) {
	return s.instances(ctx, flow.InstanceQuery{Definition: definition, Live: true, Paging: paging}, where("i.draft = 0"))
}
