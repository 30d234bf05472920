package store

import (
	"context"
	"database/sql"
	"io"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/value"
)

// placeColumns begin every table of things that someone did.
const placeColumns = "root seq instance task actor happened "

var (
	visitTable       = newTable("assent_visit", "root seq instance execution within_seq node kind name round started ended cancelled")
	visitEndings     = visitTable.onConflict("root seq", "ended cancelled")
	participantTable = newTable("assent_participant", "root person instance").onConflict("root", "")
	queuedTable      = newTable("assent_queued", "root person").onConflict("root", "")
	recordTable      = newTable("assent_record", placeColumns+"node action details")
	commentTable     = newTable("assent_comment", placeColumns+"body")
	attachmentTable  = newTable("assent_attachment", placeColumns+"name content_type size content")
)

// writeVisits keeps the open visits at every level, so that a change of level leaves none open for ever.
func (p *projection) writeVisits() {
	var rows []row
	into := visitTable // one statement both ends visits and begins others
	for _, s := range p.visits.all {
		e, a := s.last, s.last.Activity
		isNew, keep := s.first.Activity.Ended.IsZero(), a.Ended.IsZero() || p.Level != flow.HistoryNone
		if s.first.Reopened {
			p.add("delete from assent_visit where root = ? and seq = ?", p.root, a.Sequence)
		}
		switch {
		case keep:
			rows = append(rows, row{
				p.root, a.Sequence, int64(e.Instance), int64(e.Execution), a.Within, a.Node, a.Kind, a.Name, int64(a.Round),
				millis(a.Started), millis(a.Ended), flag(a.Cancelled),
			})
			if !isNew {
				into = visitEndings
			}
		case !isNew:
			p.add("delete from assent_visit where root = ? and seq = ?", p.root, a.Sequence)
		}
	}
	p.insert(into, rows...)
}

func (p *projection) placed(place process.Place, task ids.Ref, more ...any) row {
	return slices.Concat(row{p.root, place.Seq, int64(place.Instance), int64(task), place.By, millis(p.At)}, more)
}

func (p *projection) writeHistory() {
	var people, records, copies, sights, queued []row
	for _, s := range p.participants.all {
		people = append(people, row{p.root, s.last.User, int64(s.last.Instance)})
	}
	p.insert(participantTable, people...)
	if p.Level == flow.HistoryAudit || p.Level == flow.HistoryFull {
		for _, e := range p.records {
			records = append(records, p.placed(e.Place, e.Task, e.Node, e.Action, encodeDetails(e.Details)))
		}
		p.insert(recordTable, records...)
	}
	for _, event := range p.others {
		switch e := event.(type) {
		case process.Commented:
			p.insert(commentTable, p.placed(e.Place, e.Task, e.Text))
		case process.Attached:
			p.insert(attachmentTable, p.placed(e.Place, e.Task, e.File.Name, e.File.ContentType, e.File.Size, e.File.Content))
		case process.Superseded:
			p.supersede(e)
		case process.Queued:
			queued = append(queued, row{p.root, e.User})
		case process.Copied:
			copies = append(copies, p.copyRow(e))
		case process.Restricted:
			sights = append(sights, p.sightRows(e)...)
		case process.SignalSent:
			p.Broadcast(e.Name, e.Payload, p.root, p.At)
		default:
			p.writeMove(e)
		}
	}
	p.insert(queuedTable, queued...)
	p.insert(copyTable, copies...)
	p.insert(sightTable, sights...)
}

// encodeDetails goes field by field, so that a variable nested as deep as is allowed still fits.
func encodeDetails(details flow.Variables) []byte {
	normal := make(map[string]any, len(details))
	for name, v := range details {
		normal[name], _ = value.Normal(v) // the aggregate has checked what came from outside
	}
	return value.Encode(normal)
}

// listWithin pages a list of one instance and those that it called.
func listWithin[T any](ctx context.Context, s Session, id flow.InstanceID, paging flow.Paging, l list[T]) (flow.Page[T], error) {
	if l.filter == nil {
		l.filter = new(filter)
	}
	if err := s.family(ctx, l.filter, id, "root", "instance"); err != nil {
		return flow.Page[T]{}, err
	}
	return l.page(ctx, s, paging)
}

// Activities lists the visits of an instance, in order.
func (s Session) Activities(ctx context.Context, id flow.InstanceID, paging flow.Paging) (flow.Page[flow.Activity], error) {
	root := ids.Parse(id).Root
	return listWithin(ctx, s, id, paging, list[flow.Activity]{
		columns: "seq, within_seq, instance, node, kind, name, round, started, ended, cancelled", from: "assent_visit", order: ascending("seq"),
		scan: func(rows *sql.Rows) (a flow.Activity, _ position, err error) {
			var instance ids.Ref
			err = rows.Scan(&a.Sequence, &a.Within, &instance, &a.Node, &a.Kind, &a.Name, &a.Round, instant{&a.Started}, instant{&a.Ended}, &a.Cancelled)
			a.Instance = instanceID(root, instance)
			return a, position{a.Sequence}, err
		},
	})
}

// Participants lists who took part in an instance.
func (s Session) Participants(ctx context.Context, id flow.InstanceID, paging flow.Paging) (flow.Page[flow.Participant], error) {
	root := ids.Parse(id).Root
	return listWithin(ctx, s, id, paging, list[flow.Participant]{
		columns: "person, instance", from: "assent_participant", order: order{columns: []string{"person", "instance"}, textFirst: true},
		scan: func(rows *sql.Rows) (p flow.Participant, _ position, err error) {
			var instance ids.Ref
			err = rows.Scan(&p.User, &instance)
			p.Instance = instanceID(root, instance)
			return p, position{p.User, int64(instance)}, err
		},
	})
}

// place scans the ids of placeColumns.
type place struct {
	root, seq      int64
	instance, task ids.Ref
}

const placeSelect = "root, seq, instance, task, actor, happened, "

func (p *place) scan(rows *sql.Rows, rest ...any) error {
	return rows.Scan(append([]any{&p.root, &p.seq, &p.instance, &p.task}, rest...)...)
}

func (p *place) ids() (flow.InstanceID, flow.TaskID) {
	if p.task == 0 {
		return instanceID(p.root, p.instance), ""
	}
	return instanceID(p.root, p.instance), flow.TaskID(instanceID(p.root, p.task))
}

func ofTask(task flow.TaskID) *filter {
	if task == "" {
		return new(filter)
	}
	key := ids.Parse(task)
	return where("root = ? and task = ? and task <> 0", key.Root, int64(key.Ref))
}

// Records lists the audit trail of an instance, in order.
func (s Session) Records(ctx context.Context, id flow.InstanceID, paging flow.Paging) (flow.Page[flow.Record], error) {
	return listWithin(ctx, s, id, paging, list[flow.Record]{
		columns: placeSelect + "node, action, details", from: "assent_record", order: ascending("seq"),
		scan: func(rows *sql.Rows) (r flow.Record, _ position, err error) {
			var p place
			var details any
			err = p.scan(rows, &r.By, instant{&r.At}, &r.Node, &r.Action, stored{&details})
			r.Details, _ = details.(map[string]any)
			r.Instance, r.Task = p.ids()
			r.Sequence = p.seq
			return r, position{p.seq}, err
		},
	})
}

// Comments lists the comments on an instance, or on one of its tasks, in order.
func (s Session) Comments(ctx context.Context, id flow.InstanceID, task flow.TaskID, paging flow.Paging) (flow.Page[flow.Comment], error) {
	return listWithin(ctx, s, id, paging, list[flow.Comment]{
		columns: placeSelect + "body", from: "assent_comment", filter: ofTask(task), order: ascending("seq"),
		scan: func(rows *sql.Rows) (c flow.Comment, _ position, err error) {
			var p place
			err = p.scan(rows, &c.By, instant{&c.At}, &c.Text)
			c.Instance, c.Task = p.ids()
			c.Sequence = p.seq
			return c, position{p.seq}, err
		},
	})
}

func attachmentList(f *filter) list[flow.Attachment] {
	return list[flow.Attachment]{
		columns: placeSelect + "name, content_type, size", from: "assent_attachment", filter: f, order: ascending("seq"),
		scan: func(rows *sql.Rows) (a flow.Attachment, _ position, err error) {
			var p place
			err = p.scan(rows, &a.By, instant{&a.At}, &a.Name, &a.ContentType, &a.Size)
			a.Instance, a.Task = p.ids()
			a.ID = flow.AttachmentID(instanceID(p.root, ids.Ref(p.seq)))
			return a, position{p.seq}, err
		},
	}
}

// Attachments lists the files on an instance, or on one of its tasks, in order.
func (s Session) Attachments(ctx context.Context, id flow.InstanceID, task flow.TaskID, files FileSight, paging flow.Paging) (flow.Page[flow.Attachment], error) {
	return listWithin(ctx, s, id, paging, attachmentList(files.narrow(ofTask(task))))
}

// HasAttachment reports whether a file is attached to an outermost instance, or to one that it called.
func (s Session) HasAttachment(ctx context.Context, root int64, id flow.AttachmentID, files FileSight) (bool, error) {
	key := ids.Parse(id)
	if key.Root != root {
		return false, nil
	}
	f := files.narrow(where("root = ? and seq = ?", root, int64(key.Ref)))
	return s.row(ctx, s.freshly("select 1 from assent_attachment"+f.String()), f.args, new(int))
}

// Attachment opens a file.
func (s Session) Attachment(ctx context.Context, id flow.AttachmentID, files FileSight) (flow.Attachment, io.Reader, error) {
	key := ids.Parse(id)
	f := files.narrow(where("root = ? and seq = ? and tenant = ?", key.Root, int64(key.Ref), s.Tenant))
	attachment, err := attachmentList(f).one(ctx, s, "attachment", string(id))
	if err != nil {
		return attachment, nil, err
	}
	d := &download{ctx: ctx, session: s, file: attachment, root: key.Root}
	_, err = s.row(ctx, "select content from assent_attachment where root = ? and seq = ?", []any{key.Root, int64(key.Ref)}, &d.content)
	return attachment, d, err
}
