package store

import (
	"cmp"
	"context"
	"database/sql"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

var copyTable = newTable("assent_copy", "root seq instance person process process_name node step_name actor reason sent read_at")

func (p *projection) copyRow(e process.Copied) row {
	c := e.Copy
	return row{p.root, e.Seq, int64(e.Instance), c.User, c.Process, c.ProcessName, c.Node, c.StepName, c.By, c.Reason, millis(c.Sent), int64(0)}
}

// MarkRead marks someone's unread copies of an outermost instance, and of those that it called.
func (b *Batch) MarkRead(root int64, user string, at time.Time) {
	b.add("update assent_copy set read_at = ? where root = ? and person = ? and read_at = 0 and tenant = ?", millis(at), root, user, b.tenant)
}

// Copies lists the copies of one instance in order, or else those of one person, newest first.
func (s Session) Copies(ctx context.Context, q flow.CopyQuery) (page flow.Page[flow.Copy], err error) {
	f := where("i.root = c.root and i.ref = c.instance").equal("c.person", q.User).equal("c.process", q.Process).
		equal("i.status", string(q.Status)).equal("i.outcome", string(q.Outcome)).equal("i.business_key", q.BusinessKey).between("c.sent", q.From, q.Until)
	if q.Unread {
		f.and("c.read_at = 0")
	}
	searches, err := s.searches(q.Variables)
	searches.require(f, "c.root", "c.instance")
	from, by := "assent_copy c {use assent_copy_person}", descending("c.sent", "c.root", "c.seq")
	switch err = cmp.Or(err, s.narrow(f, q.Search, searches), f.withApplicant(q.WithApplicant)); {
	case err != nil:
	case q.Instance != "":
		from, by = "assent_copy c", ascending("c.seq")
		err = s.family(ctx, f, q.Instance, "c.root", "c.instance")
	default:
		f.and("c.tenant = ?", s.Tenant)
		err = process.RequireName("user", q.User)
	}
	if err != nil {
		return page, err
	}
	page, err = list[flow.Copy]{
		columns: `c.root, c.seq, c.instance, c.person, c.process, c.process_name, c.node, c.step_name, c.actor, c.reason, c.sent, c.read_at,
			i.title, i.number, i.starter, i.status, i.outcome, i.definition, i.business_key`,
		from: from + withInstance, filter: f, order: by,
		scan: func(rows *sql.Rows) (c flow.Copy, _ position, err error) {
			var key ids.Key
			err = rows.Scan(&key.Root, &c.Sequence, &key.Ref, &c.User, &c.Process, &c.ProcessName, &c.Node, &c.StepName, &c.By, &c.Reason,
				instant{&c.Sent}, instant{&c.Read}, &c.Title, &c.Number, &c.Starter, &c.Status, &c.Outcome, &c.Definition, &c.BusinessKey)
			c.Instance = flow.InstanceID(key.String())
			return c, position{millis(c.Sent), key.Root, c.Sequence}[3-len(by.columns):], err
		},
	}.page(ctx, s, q.Paging)
	if err != nil || !q.WithVariables && !q.WithSummary {
		return page, err
	}
	return page, fillVariables(ctx, s, page.Items, q.WithVariables, func(c *flow.Copy) (flow.InstanceID, *flow.Variables) { return c.Instance, &c.Variables })
}
