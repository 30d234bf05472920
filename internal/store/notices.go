package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

var noticeTable = newTable("assent_notice", "root seq person kind task process_name step_name actor outcome remark created read_at")

// AddNotices stores each notice for each of its users, and for the stand-ins of a task's holder.
func (b *Batch) AddNotices(root int64, notices []process.Notice) {
	var rows []row
	for _, n := range notices {
		for _, user := range n.Users {
			rows = append(rows, row{
				root, n.Sequence, user, string(n.Kind), int64(ids.Parse(n.Task).Ref), n.ProcessName, n.StepName, n.By, string(n.Outcome), n.Comment, millis(n.Time), 0,
			})
		}
	}
	b.insert(noticeTable, rows...)
	for _, n := range notices {
		if holder, has := n.Holder(); has {
			b.add(`insert into assent_notice (tenant, root, seq, person, kind, task, process_name, step_name, actor, outcome, remark, created, read_at)
				select n.tenant, n.root, n.seq, s.stand_in, n.kind, n.task, n.process_name, n.step_name, n.actor, n.outcome, n.remark, n.created, 0
				from assent_stand_in s cross join assent_notice n
				where s.tenant = ? and s.holder = ? and s.stand_in <> ? and s.begins <= n.created and s.ends > n.created and n.root = ? and n.task = ? and n.seq = ? and n.person = s.holder`,
				b.tenant, holder, n.Applicant, root, int64(ids.Parse(n.Task).Ref), n.Sequence)
		}
	}
}

// RetireNotices marks as read, for all who got them, the notices that no longer ask for anything.
func (b *Batch) RetireNotices(root int64, stale process.StaleNotices, at time.Time) {
	const mark = "update assent_notice set read_at = ? where root = ? and read_at = 0 and "
	for some := range slices.Chunk(stale.Tasks, rowsPerInsert) {
		args := []any{millis(at), root}
		for _, task := range some {
			args = append(args, int64(task))
		}
		b.add(mark+"task in ("+marks(len(some))+")", args...)
	}
	if stale.Returns {
		b.add(mark+"task = 0 and kind = ?", millis(at), root, string(flow.NoticeReturn))
	}
}

// Notices lists someone's notices, newest first, without the titles that are hidden from them.
func (s Session) Notices(ctx context.Context, user string, standsFor []string, q flow.NoticeQuery) (flow.Page[flow.Notice], error) {
	f := where("n.tenant = ? and n.person = ? and i.root = n.root and i.ref = 0", s.Tenant, user)
	if q.Unread {
		f.and("n.read_at = 0")
	}
	from := "assent_notice n {use assent_notice_person}"
	if q.Instance != "" {
		from = "assent_notice n"
		f.and("n.root = ?", ids.Parse(q.Instance).Root)
	}
	var roots []int64
	page, err := list[flow.Notice]{
		columns: "n.root, n.seq, n.kind, n.task, n.process_name, n.step_name, n.actor, n.outcome, n.remark, n.created, n.read_at, i.title, i.number, i.starter",
		from:    from + " cross join assent_instance i", filter: f, order: descending("n.created", "n.root", "n.seq"),
		scan: func(rows *sql.Rows) (n flow.Notice, _ position, err error) {
			var task ids.Key
			var sequence int64
			err = rows.Scan(&task.Root, &sequence, &n.Kind, &task.Ref, &n.ProcessName, &n.StepName, &n.By, &n.Outcome, &n.Comment,
				instant{&n.Time}, instant{&n.Read}, &n.Title, &n.Number, &n.Applicant)
			if n.ID, n.Instance = flow.NoticeID(EventID(task.Root, sequence)), instanceID(task.Root, 0); task.Ref != 0 {
				n.Task = flow.TaskID(task.String())
			}
			roots = append(roots, task.Root)
			return n, position{millis(n.Time), task.Root, sequence}, err
		},
	}.page(ctx, s, q.Paging)
	if err != nil {
		return page, err
	}
	hidden, err := s.Hidden(ctx, roots, user, standsFor)
	if err != nil {
		return flow.Page[flow.Notice]{}, err
	}
	for i, root := range roots {
		if n := &page.Items[i]; n.Applicant != user {
			n.Title = process.Sight{Hidden: hidden[root]}.Title(n.Instance, n.Title)
		}
	}
	return page, nil
}

// UnreadNotices counts someone's unread notices, up to [flow.MaxCount].
func (s Session) UnreadNotices(ctx context.Context, user string) (int, error) {
	total, err := s.count(ctx, "select 1 as one from assent_notice n {use assent_notice_person} where tenant = ? and person = ? and read_at = 0", []any{s.Tenant, user})
	return *total, err
}

// ReadNotices marks some of a person's notices as read, or with no ids all.
func (b *Batch) ReadNotices(user string, notices []flow.NoticeID, at time.Time) {
	const mark = "update assent_notice set read_at = ? where person = ? and read_at = 0 and "
	if len(notices) == 0 {
		b.add(mark+"tenant = ?", millis(at), user, b.tenant)
	}
	for _, id := range notices {
		b.add(mark+"root = ? and seq = ? and nullif(tenant, ?) is null", millis(at), user, ids.Parse(id).Root, int64(ids.Parse(id).Ref), b.tenant)
	}
}
