package store

import (
	"context"
	"database/sql"
	"time"

	"github.com/assent-bpm/assent/internal/process"
)

// rootedTable holds rows of an instance under its root. Where it holds others too, owned tells them apart.
type rootedTable struct{ name, owned string }

// rootedTables are all that hold rows of an instance, but for its inbox rows and its live key.
var rootedTables = []rootedTable{
	{name: "assent_instance"}, {name: "assent_part"}, {name: "assent_task"}, {name: "assent_variable"}, {name: "assent_visit"},
	{name: "assent_participant"}, {name: "assent_record"}, {name: "assent_comment"}, {name: "assent_attachment"},
	{name: "assent_copy"}, {name: "assent_sight"}, {name: "assent_queued"},
	{name: "assent_upload"}, // before the chunks, so that a piece which is being added is waited for
	{name: "assent_chunk"}, {name: "assent_subscription"}, {name: "assent_job", owned: " and ref <> 0"},
	{name: "assent_notice"}, {name: "assent_event", owned: " and orphan = 0"}, {name: "assent_delivery", owned: " and orphan = 0 and finished > 0"},
}

// Erase removes an instance and all record of it. live are the events that restate it.
func (b *Batch) Erase(was Stored, live []process.Event) {
	b.eraseState(was)
	for _, event := range live {
		switch e := event.(type) {
		case process.TaskChanged:
			b.leaveInboxes(was.Root, e.Ref, e.After, principals(e.After))
		case process.InstanceChanged:
			if e.HoldsKey {
				b.freeKey(e.Instance, was.Root)
			}
		}
	}
	b.eraseRows(was.Root)
}

func (b *Batch) eraseState(was Stored) {
	b.guard("delete from assent_instance where root = ? and ref = 0 and rev = ?", was.Root, was.Revision)
}

func (b *Batch) eraseRows(roots ...any) {
	b.keepUnfinished(roots...)
	for _, t := range rootedTables {
		b.add("delete from "+t.name+" where root in ("+marks(len(roots))+")"+t.owned, roots...)
	}
}

// PurgedAtOnce is how many instances one transaction of a purge erases, at most.
const PurgedAtOnce = 50

// Purge erases the instances, of any tenant, that ended first, at or after from and before until.
// It returns how many, and the time at which to go on.
func (s Session) Purge(ctx context.Context, from, until time.Time) (count int, last time.Time, err error) {
	b := s.Batch()
	var roots []any
	err = s.each(ctx, `select root, rev, ended from assent_instance i {use assent_instance_ended}
		where ended >= ? and ended < ? and ref = 0 order by ended, tenant, root limit ?`, []any{max(millis(from), 1), millis(until), PurgedAtOnce},
		func(rows *sql.Rows) error {
			var was Stored
			err := rows.Scan(&was.Root, &was.Revision, instant{&last})
			b.eraseState(was)
			roots = append(roots, was.Root)
			return err
		})
	if err != nil || len(roots) == 0 {
		return 0, from, err
	}
	b.eraseRows(roots...)
	if err := s.Commit(ctx, b); err != nil {
		return 0, from, err
	}
	return len(roots), last, nil
}
