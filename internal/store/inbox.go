package store

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

var inboxTable = newTable("assent_inbox", "principal created root ref")

const userPrefix, groupPrefix = "u:", "g:"

// principals names the inboxes that hold a task.
func principals(t *flow.Task) []string {
	switch {
	case t == nil || t.State != flow.TaskOpen || t.Suspended:
		return nil
	case t.Assignee != "":
		return []string{userPrefix + t.Assignee}
	}
	var names []string
	for _, user := range t.CandidateUsers {
		names = append(names, userPrefix+user)
	}
	for _, group := range t.CandidateGroups {
		names = append(names, groupPrefix+group)
	}
	return names
}

func (b *Batch) leaveInboxes(root int64, ref ids.Ref, t *flow.Task, principals []string) {
	for _, principal := range principals {
		b.add("delete from assent_inbox where tenant = ? and principal = ? and created = ? and root = ? and ref = ?",
			b.tenant, principal, millis(t.Created), root, int64(ref))
	}
}

// Reach is what brings a user more tasks than their own.
type Reach struct {
	Groups    []string
	StandsFor []string
}

// inboxes are those that a query reads.
type inboxes struct {
	names []any
	lent  []any // those among them that belong to people whom the user stands in for
	user  string
}

// inboxesOf names none if the query is not about people.
func inboxesOf(q flow.TaskQuery, reach Reach) (found inboxes) {
	switch found.user = q.User; {
	case q.User != "":
		for _, holder := range reach.StandsFor {
			found.lent = append(found.lent, userPrefix+holder)
		}
		found.names = append(slices.Clone(found.lent), userPrefix+q.User)
		for _, group := range reach.Groups {
			found.names = append(found.names, groupPrefix+group)
		}
	case q.CandidateGroup != "":
		found.names = []any{groupPrefix + q.CandidateGroup}
	case q.Assignee != "":
		found.names = []any{userPrefix + q.Assignee}
	}
	return found
}

// guard keeps a stand-in's own requests out of what is lent to them.
func (b inboxes) guard(f *filter) *filter {
	if len(b.lent) == 0 {
		return f
	}
	return f.clone().and("(x.principal not in ("+marks(len(b.lent))+") or i.starter <> ?)", append(slices.Clone(b.lent), b.user)...)
}

// mostRanges is how many inboxes are read as ranges of their own. More share ranges, and are sorted.
const mostRanges = 64

// inbox merges the newest rows of some inboxes, so that a page costs the same however much else there is.
func (s Session) inbox(ctx context.Context, of inboxes, f *filter, paging flow.Paging) (page flow.Page[flow.Task], err error) {
	inboxes, f := of.names, of.guard(f)
	size, err := pageSize(paging)
	if err != nil {
		return page, err
	}
	newest, err := s.inboxRanges(inboxes, f, paging.After, size+1)
	if err != nil {
		return page, err
	}
	l := taskList("", nil, descending("m.created", "m.root", "m.ref"))
	limit := " limit " + strconv.Itoa(size+1)
	query := "select " + taskColumns + " from (" + newest.terms[0] + " order by 1 desc, 2 desc, 3 desc" + limit + ") m cross join assent_task t" +
		withInstance + " where t.root = m.root and t.ref = m.ref and " + ofInstance + l.order.String()
	if page, err = readPage(ctx, s, query, newest.args, size, l.scan); err != nil || !paging.Count {
		return page, err
	}
	every, _ := s.inboxRanges(inboxes, f, "", flow.MaxCount) // only a cursor can fail
	page.Total, err = s.count(ctx, every.terms[0], every.args)
	return page, err
}

// inboxRanges returns, as its one term, a query for the keys of the newest matching rows of each inbox.
func (s Session) inboxRanges(inboxes []any, f *filter, after string, limit int) (*filter, error) {
	from, by := "assent_inbox x", descending("x.created", "x.root", "x.ref")
	if len(f.terms) > 0 {
		from += " cross join assent_task t" + withInstance
		f = f.clone().and("t.root = x.root and t.ref = x.ref and " + ofInstance)
	}
	f, err := by.after(s.store.syntax, f, after)
	if err != nil {
		return nil, err
	}
	var ranges []string
	var args []any
	for some := range slices.Chunk(inboxes, (len(inboxes)+mostRanges-1)/mostRanges) {
		one := f.clone().and("x.tenant = ?", s.Tenant).and("x.principal in ("+marks(len(some))+")", some...)
		keys := "x.created, x.root, x.ref"
		if len(some) > 1 {
			keys = "distinct " + keys
		}
		ranges = append(ranges, "select * from (select "+keys+" from "+from+one.String()+by.String()+" limit "+strconv.Itoa(limit)+") r")
		args = append(args, one.args...)
	}
	return where(strings.Join(ranges, " union "), args...), nil
}

// Involves reports whether a user has taken part in an outermost instance, or can act on one of its tasks.
func (s Session) Involves(ctx context.Context, root int64, user string, reach Reach) (bool, error) {
	inboxes := inboxesOf(flow.TaskQuery{User: user}, reach).names
	return s.row(ctx, `select 1 from assent_participant where root = ? and person = ? and tenant = ?
		union all select 1 from assent_task t cross join assent_inbox x where t.root = ? and t.closed = 0 and x.tenant = ?
		and x.principal in (`+marks(len(inboxes))+`) and x.created = t.created and x.root = t.root and x.ref = t.ref limit 1`,
		append([]any{root, user, s.Tenant, root, s.Tenant}, inboxes...), new(int))
}

// atApplicant is true of a task that asks the applicant to submit again. Its argument is the applicant's node.
const atApplicant = "a.node = ? and a.closed = 0 and a.seat <> ''"

// withApplicant holds the instance i to being back with its applicant, or to not being so.
func (f *filter) withApplicant(whether flow.Whether) error {
	// A count stays a look-up by key, where a planner may turn exists into a scan of every open task.
	const waits = "(i.ref = 0 and (select count(*) from assent_task a where a.root = i.root and " + atApplicant + ") > 0)"
	switch whether {
	case "":
	case flow.Only:
		f.and(waits, model.ApplicantID)
	case flow.Without:
		f.and("not "+waits, model.ApplicantID)
	default:
		return flow.ErrInvalid.Refuse("withApplicant is true or false, and not %.40q", whether).OnField("withApplicant")
	}
	return nil
}

// WithApplicants finds which of some outermost instances wait for their applicants to submit them again.
func (s Session) WithApplicants(ctx context.Context, roots []int64) (map[flow.InstanceID]bool, error) {
	found := map[flow.InstanceID]bool{}
	for some := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(roots))), flow.DefaultPageSize) {
		var args []any
		for _, root := range some {
			args = append(args, root, model.ApplicantID)
		}
		waiting, err := all(ctx, s, repeated("select a.root from assent_task a where a.root = ? and "+atApplicant, len(some)), args, column[int64])
		if err != nil {
			return nil, err
		}
		for _, root := range waiting {
			found[instanceID(root, 0)] = true
		}
	}
	return found, nil
}

// LiveWith returns the next live instances in which someone has taken part, or has a seat whose turn is to come.
func (s Session) LiveWith(ctx context.Context, user string, after int64) ([]int64, error) {
	return all(ctx, s, `select root from (select * from (select distinct p.root from assent_participant p {use assent_participant_person}
		cross join assent_instance i where p.tenant = ? and p.person = ? and p.root > ? and i.root = p.root and i.ref = 0 and i.ended = 0
		order by p.root limit 200) a union select * from (select distinct root from assent_queued
		where tenant = ? and person = ? and root > ? order by root limit 200) b) r order by root limit 200`,
		[]any{s.Tenant, user, after, s.Tenant, user, after}, column[int64])
}
