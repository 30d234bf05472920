package store

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"strconv"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

var taskTable = newTable("assent_task",
	"root ref instance node visit visits created name description category form_key assignee owner candidates priority due state done_by closed closed_seq seat superseded")

type candidates struct {
	Users  []string `json:"users,omitempty"`
	Groups []string `json:"groups,omitempty"`
}

// taskSettings are the columns that an edit can change, and taskClosing those that closing does.
func taskSettings(t *flow.Task) row {
	var people []byte
	if len(t.CandidateUsers)+len(t.CandidateGroups) > 0 {
		people, _ = json.Marshal(candidates{t.CandidateUsers, t.CandidateGroups}) // strings always encode
	}
	return row{t.Name, t.Description, t.Category, t.FormKey, t.Assignee, t.Owner, string(people), int64(t.Priority), millis(t.Due)}
}

func taskClosing(e process.TaskChanged) row {
	t := e.After
	var seat []byte
	if t.Seat != nil {
		seat, _ = json.Marshal(t.Seat) // strings and numbers always encode
	}
	return row{string(t.State), t.DoneBy, millis(t.Closed), e.Seq * flag(!t.Closed.IsZero()), string(seat)}
}

// around spells the visits that a task's own lies within, so that one of them can be looked for.
func around(visits []int64) (text string) {
	for _, visit := range visits[:max(len(visits), 1)-1] {
		text = cmp.Or(text, ",") + strconv.FormatInt(visit, 10) + ","
	}
	return text
}

// supersede follows the tasks that it may mark. Those of a visit that begins afterwards have another number.
func (p *projection) supersede(e process.Superseded) {
	const mark = "update assent_task set superseded = 1 where root = ? and "
	if e.Task != 0 {
		p.add(mark+"ref = ?", p.root, int64(e.Task))
	}
	for _, visit := range e.Visits {
		p.add(mark+"closed > 0 and (visit = ? or visits like ?)", p.root, visit, "%,"+strconv.FormatInt(visit, 10)+",%")
	}
}

func (p *projection) writeTasks() {
	var rows, inboxRows []row
	for _, s := range p.tasks.all {
		e, before, t := s.last, s.first.Before, s.last.After
		settings, key := taskSettings(t), row{p.root, int64(e.Ref)}
		if before == nil {
			rows = append(rows, slices.Concat(key, row{int64(e.Instance), t.Node, t.Visit, around(s.first.Visits), millis(t.Created)}, settings, taskClosing(e), row{int64(0)}))
		} else {
			if !slices.Equal(settings, taskSettings(before)) {
				p.add(`update assent_task set name = ?, description = ?, category = ?, form_key = ?, assignee = ?, owner = ?,
					candidates = ?, priority = ?, due = ? where root = ? and ref = ?`, append(settings, key...)...)
			}
			if t.State != before.State {
				p.add("update assent_task set state = ?, done_by = ?, closed = ?, closed_seq = ?, seat = ? where root = ? and ref = ?", append(taskClosing(e), key...)...)
			}
		}
		if was, is := principals(before), principals(t); !slices.Equal(was, is) {
			p.leaveInboxes(p.root, e.Ref, t, was)
			for _, principal := range is {
				inboxRows = append(inboxRows, row{principal, millis(t.Created), p.root, int64(e.Ref)})
			}
		}
	}
	p.insert(taskTable, rows...)
	p.insert(inboxTable, inboxRows...)
}

const (
	taskColumns = `t.root, t.ref, t.instance, t.node, t.name, t.description, t.category, t.form_key, t.assignee, t.owner, t.candidates,
		t.priority, t.due, t.state, t.done_by, t.created, t.closed, i.process, i.definition, i.business_key, i.starter, i.status,
		t.visit, t.closed_seq, t.seat, t.superseded, i.title, i.number, i.outcome`
	// A cross join is how SQLite is told to keep the order of the tables.
	withInstance = " cross join assent_instance i"
	ofInstance   = "i.root = t.root and i.ref = t.instance"
	// refSequence is ids.Ref.Sequence.
	refSequence = "(t.ref & 4294967295)"
)

func scanTask(rows *sql.Rows) (t flow.Task, key ids.Key, err error) {
	var instance ids.Ref
	var people, seat []byte
	err = rows.Scan(&key.Root, &key.Ref, &instance, &t.Node, &t.Name, &t.Description, &t.Category, &t.FormKey, &t.Assignee, &t.Owner, &people,
		&t.Priority, instant{&t.Due}, &t.State, &t.DoneBy, instant{&t.Created}, instant{&t.Closed},
		&t.Process, &t.Definition, &t.BusinessKey, &t.Starter, &t.Status, &t.Visit, &t.Sequence, &seat, &t.Superseded, &t.Title, &t.Number, &t.Outcome)
	if err == nil && len(seat) > 0 {
		err = json.Unmarshal(seat, &t.Seat)
	}
	if err == nil && len(people) > 0 {
		var c candidates
		err = json.Unmarshal(people, &c)
		t.CandidateUsers, t.CandidateGroups = c.Users, c.Groups
	}
	t.ID, t.Instance = flow.TaskID(key.String()), instanceID(key.Root, instance)
	t.Suspended = t.Status == flow.Suspended && t.Closed.IsZero()
	return t, key, err
}

// taskList pages by when a task was closed, or if it is open created, and then by its key.
func taskList(from string, f *filter, o order) list[flow.Task] {
	return list[flow.Task]{
		columns: taskColumns, from: from + withInstance, filter: f, order: o,
		scan: func(rows *sql.Rows) (flow.Task, position, error) {
			t, key, err := scanTask(rows)
			return t, position{cmp.Or(millis(t.Closed), millis(t.Created)), key.Root, int64(key.Ref)}, err
		},
	}
}

// Task reads one task, open or closed.
func (s Session) Task(ctx context.Context, id flow.TaskID) (flow.Task, error) {
	key := ids.Parse(id)
	f := where("t.root = ? and t.ref = ? and "+inTenant, key.Root, int64(key.Ref), s.Tenant).and(ofInstance)
	return taskList("assent_task t", f, ascending("t.root", "t.ref")).one(ctx, s, "task", string(id))
}

// Tasks lists tasks. reach is that of the query's User.
func (s Session) Tasks(ctx context.Context, q flow.TaskQuery, reach Reach) (page flow.Page[flow.Task], err error) {
	f, err := s.taskFilter(q)
	if err != nil {
		return page, err
	}
	inboxes := inboxesOf(q, reach)
	if len(inboxes.names) > 0 && q.Set == flow.OpenTasks && q.Instance == "" && q.BusinessKey == "" {
		page, err = s.inbox(ctx, inboxes, f, q.Paging)
	} else {
		page, err = s.tasksByIndex(ctx, q, f, inboxes)
	}
	if err != nil || !q.WithVariables && !q.WithSummary {
		return page, err
	}
	return page, fillVariables(ctx, s, page.Items, q.WithVariables, func(t *flow.Task) (flow.InstanceID, *flow.Variables) { return t.Instance, &t.Variables })
}

func (s Session) taskFilter(q flow.TaskQuery) (*filter, error) {
	switch {
	case q.Set != flow.OpenTasks && q.Set != flow.ClosedTasks && q.Set != flow.AllTasks:
		return nil, flow.ErrInvalid.Refuse("there is no set of tasks %q", q.Set).OnField("set")
	case q.Set == flow.AllTasks && q.Instance == "":
		return nil, flow.ErrInvalid.Refuse("open and closed tasks are listed together only for one instance").OnField("instance")
	case q.Set != flow.OpenTasks && q.User+q.CandidateGroup != "":
		return nil, flow.ErrInvalid.Refuse("only open tasks are offered to a user or group; ask for closed ones by doneBy").OnField("set")
	case q.User != "" && q.CandidateGroup != "":
		return nil, flow.ErrInvalid.Refuse("ask for the tasks of a user or of a group, not both").OnField("candidateGroup")
	}
	f := new(filter).equal("t.assignee", q.Assignee).equal("t.done_by", q.DoneBy).equal("t.node", q.Node).
		equal("i.process", q.Process).equal("i.business_key", q.BusinessKey).equal("i.status", string(q.Status)).equal("i.outcome", string(q.Outcome))
	if q.Set == flow.ClosedTasks {
		f.between("t.closed", q.From, q.Until)
	} else {
		f.between("t.created", q.From, q.Until)
	}
	if q.DoneBy != "" && q.DoneBy == s.viewer { // a manager who handed a task over took no part, and may manage no longer
		f.and("exists (select 1 from assent_participant p where p.root = t.root and p.person = ?)", s.viewer)
	}
	if !q.DueBefore.IsZero() {
		f.and("t.due <> 0 and t.due < ?", millis(q.DueBefore))
	}
	searches, err := s.searches(q.Variables)
	searches.require(f, "t.root", "t.instance")
	return f, cmp.Or(err, s.narrow(f, q.Search, searches), f.withApplicant(q.WithApplicant))
}

func (s Session) tasksByIndex(ctx context.Context, q flow.TaskQuery, f *filter, inboxes inboxes) (flow.Page[flow.Task], error) {
	from, by := "assent_task t {use assent_task_open}", descending("t.created", "t.root", "t.ref")
	switch q.Set {
	case flow.OpenTasks:
		f.and("t.closed = 0")
		if q.User+q.CandidateGroup != "" {
			offered := inboxes.guard(where("x.tenant = t.tenant and x.created = t.created and x.root = t.root and x.ref = t.ref")).
				and("x.principal in ("+marks(len(inboxes.names))+")", inboxes.names...)
			f.and("exists (select 1 from assent_inbox x"+offered.String()+")", offered.args...)
		}
	case flow.ClosedTasks:
		f.and("t.closed > 0")
		from, by = "assent_task t {use assent_task_closed}", descending("t.closed", "t.root", "t.ref")
	case flow.AllTasks:
	}
	l := taskList(from, f.and(ofInstance), by)
	switch {
	case q.Instance != "":
		l.from, l.order = "assent_task t"+withInstance, ascending(refSequence)
		l.scan = func(rows *sql.Rows) (flow.Task, position, error) {
			t, key, err := scanTask(rows)
			return t, position{key.Ref.Sequence()}, err
		}
		if err := s.family(ctx, f, q.Instance, "t.root", "t.instance"); err != nil {
			return flow.Page[flow.Task]{}, err
		}
		return l.page(ctx, s, q.Paging)
	case q.BusinessKey != "":
		l.from = "assent_instance i {use assent_instance_key} cross join assent_task t"
		f.and("i.tenant = ?", s.Tenant).and(hasBusinessKey)
		return l.page(ctx, s, q.Paging)
	case q.DoneBy != "" && q.Set == flow.ClosedTasks:
		l.from = "assent_task t {use assent_task_done}" + withInstance
		f.and("t.done_by <> ''")
	}
	f.and("t.tenant = ?", s.Tenant)
	return l.page(ctx, s, q.Paging)
}
