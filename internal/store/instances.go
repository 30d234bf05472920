package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
)

var (
	instanceTable = newTable("assent_instance",
		"root ref parent process definition business_key starter title number started status outcome start_event end_event reason ended rev state draft")
	liveKeyTable = newTable("assent_live_key", "process business_key root")
)

const (
	// hasBusinessKey repeats the condition of assent_instance_key, without which a query cannot use it.
	hasBusinessKey = "i.business_key <> ''"
	// inTenant is i.tenant = ? for a row that is found by its key. No planner can take it as a reason to use another index.
	inTenant = "nullif(i.tenant, ?) is null"
)

const setStatus = "title = ?, status = ?, outcome = ?, end_event = ?, reason = ?, ended = ?"

func statusArgs(i flow.Instance, more ...any) []any {
	return append([]any{i.Title, string(i.Status), string(i.Outcome), i.EndEvent, i.Reason, millis(i.Ended)}, more...)
}

func (p *projection) instanceRow(e process.InstanceChanged) row {
	i := e.Instance
	var state any
	if e.Ref == 0 {
		state = p.State.Head
	}
	return row{
		p.root, int64(e.Ref), int64(e.Parent), i.Process, string(i.Definition), i.BusinessKey, i.Starter, i.Title, i.Number, millis(i.Started),
		string(i.Status), string(i.Outcome), e.StartEvent, i.EndEvent, i.Reason, millis(i.Ended), p.Revision, state, flag(e.Draft),
	}
}

func (p *projection) writeInstances() {
	const whereCurrent = "rev = ?, state = ? where root = ? and ref = 0 and rev = ?"
	current := []any{p.Revision, p.State.Head, p.root, p.Was.Revision}
	if at, changed := p.instances.index[0]; !changed {
		p.guard("update assent_instance set "+whereCurrent, current...)
	} else if p.Was.Revision > 0 {
		s := p.instances.all[at]
		i := s.last.Instance
		p.guard("update assent_instance set "+setStatus+", "+whereCurrent, statusArgs(i, current...)...)
		if s.first.Was == flow.Draft || s.first.Was == s.first.Instance.Status { // what only a submission sets
			p.add(`update assent_instance set start_event = case when draft = 1 then ? else start_event end,
				definition = ?, number = ?, started = ?, draft = ? where root = ? and ref = 0`,
				s.last.StartEvent, string(i.Definition), i.Number, millis(i.Started), flag(s.last.Draft), p.root)
		}
	}
	var rows []row
	for _, s := range p.instances.all {
		i, isNew := s.last.Instance, s.first.Was == ""
		if isNew {
			rows = append(rows, p.instanceRow(s.last))
		} else if s.last.Ref != 0 {
			p.add("update assent_instance set "+setStatus+" where root = ? and ref = ?", statusArgs(i, p.root, int64(s.last.Ref))...)
		}
		if s.last.HoldsKey && (isNew || s.first.Was == flow.Ended) {
			p.insert(liveKeyTable, row{i.Process, i.BusinessKey, p.root})
		}
		if s.last.HoldsKey && i.Status == flow.Ended {
			p.freeKey(i, p.root)
		}
	}
	p.insert(instanceTable, rows...)
}

func (b *Batch) freeKey(i flow.Instance, root int64) {
	b.add("delete from assent_live_key where tenant = ? and process = ? and business_key = ? and root = ?", b.tenant, i.Process, i.BusinessKey, root)
}

// LiveInstances finds up to two live, outermost instances of a process that have a business key.
func (s Session) LiveInstances(ctx context.Context, process, businessKey string) ([]int64, error) {
	return all(ctx, s, s.freshly(`select root from assent_instance i {use assent_instance_key}
		where tenant = ? and business_key = ? and business_key <> '' and process = ? and ref = 0 and ended = 0 order by root limit 2`),
		[]any{s.Tenant, businessKey, process}, column[int64])
}

func instanceList(from string, f *filter, o order) list[flow.Instance] {
	return list[flow.Instance]{
		columns: `i.root, i.ref, i.parent, i.process, i.definition, i.business_key, i.starter, i.title, i.number,
			i.status, i.outcome, i.end_event, i.reason, i.started, i.ended`,
		from: from, filter: f, order: o,
		scan: func(rows *sql.Rows) (i flow.Instance, _ position, err error) {
			var key ids.Key
			var parent ids.Ref
			err = rows.Scan(&key.Root, &key.Ref, &parent, &i.Process, &i.Definition, &i.BusinessKey, &i.Starter, &i.Title, &i.Number,
				&i.Status, &i.Outcome, &i.EndEvent, &i.Reason, instant{&i.Started}, instant{&i.Ended})
			if i.ID = flow.InstanceID(key.String()); key.Ref != 0 {
				i.Parent = instanceID(key.Root, parent)
			}
			return i, position{key.Root, int64(key.Ref)}, err
		},
	}
}

func instanceID(root int64, ref ids.Ref) flow.InstanceID {
	return flow.InstanceID(ids.Key{Root: root, Ref: ref}.String())
}

// Instance reads one instance, without its variables.
func (s Session) Instance(ctx context.Context, id flow.InstanceID) (flow.Instance, error) {
	key := ids.Parse(id)
	f := where("i.root = ? and i.ref = ? and "+inTenant, key.Root, int64(key.Ref), s.Tenant)
	return instanceList("assent_instance i", f, descending("i.root", "i.ref")).one(ctx, s, "instance", string(id))
}

// InstanceWithVariables reads one instance from the tables.
func (s Session) InstanceWithVariables(ctx context.Context, id flow.InstanceID) (flow.Instance, error) {
	instance, err := s.Instance(ctx, id)
	if err != nil {
		return instance, err
	}
	one := []flow.Instance{instance}
	err = fillVariables(ctx, s, one, true, instanceVariables)
	return one[0], err
}

func instanceVariables(i *flow.Instance) (flow.InstanceID, *flow.Variables) {
	return i.ID, &i.Variables
}

// Instances lists instances, led by the index of the most telling filter.
func (s Session) Instances(ctx context.Context, q flow.InstanceQuery) (flow.Page[flow.Instance], error) {
	return s.instances(ctx, q, new(filter))
}

func (s Session) instances(ctx context.Context, q flow.InstanceQuery, f *filter) (page flow.Page[flow.Instance], err error) {
	if q.Process == "" && q.Definition != "" {
		q.Process, _, _ = splitDefinitionID(q.Definition)
	}
	f.equal("i.process", q.Process).equal("i.definition", string(q.Definition)).
		equal("i.business_key", q.BusinessKey).equal("i.starter", q.Starter).
		equal("i.status", string(q.Status)).equal("i.outcome", string(q.Outcome)).between("i.started", q.From, q.Until)
	if q.Outermost {
		f.and("i.ref = 0")
	}
	live := q.Live || q.Status != "" && q.Status != flow.Ended
	if live {
		f.and("i.ended = 0")
	}
	if s.viewer != "" { // a draft that was given up is still its applicant's alone
		f.and("(i.draft = 0 or i.starter = ?)", s.viewer)
	}
	searches, err := s.searches(q.Variables)
	if err = cmp.Or(err, s.narrow(f, q.Search, searches), f.withApplicant(q.WithApplicant)); err != nil {
		return page, err
	}
	from, by, tenant := "assent_instance i {use assent_instance_newest}", descending("i.root", "i.ref"), "i.tenant = ?"
	switch {
	case q.Within != "":
		from, tenant = "assent_instance i", inTenant
		err = s.family(ctx, f, q.Within, "i.root", "i.ref")
	case q.BusinessKey != "":
		from = "assent_instance i {use assent_instance_key}"
		f.and(hasBusinessKey)
	case q.Starter != "":
		from = "assent_instance i {use assent_instance_starter}"
		f.and("i.starter <> ''")
	case q.Participant != "":
		from, by = "assent_participant p {use assent_participant_person} cross join assent_instance i", descending("p.root", "p.instance")
		f.and("p.tenant = ? and p.person = ? and i.root = p.root and i.ref = p.instance", s.Tenant, q.Participant)
		q.Participant, tenant = "", inTenant
	case len(searches) > 0:
		from, by = "assent_variable d {use assent_variable_digest} cross join assent_instance i", descending("d.root", "d.scope")
		searches[0].apply(f.and("d.digest <> 0 and i.root = d.root and i.ref = d.scope"), "d")
		searches, tenant = searches[1:], inTenant
	case live:
		from = "assent_instance i {use assent_instance_ended}"
	case q.Process != "":
		from = "assent_instance i {use assent_instance_process}"
	}
	if err != nil {
		return page, err
	}
	if q.Participant != "" {
		f.and("exists (select 1 from assent_participant p where p.root = i.root and p.person = ? and p.instance = i.ref)", q.Participant)
	}
	searches.require(f.and(tenant, s.Tenant), "i.root", "i.ref")
	if page, err = instanceList(from, f, by).page(ctx, s, q.Paging); err != nil || !q.WithVariables && !q.WithSummary {
		return page, err
	}
	return page, fillVariables(ctx, s, page.Items, q.WithVariables, instanceVariables)
}

// family narrows a filter to an instance and those that it called. It refuses one that is not there.
func (s Session) family(ctx context.Context, f *filter, id flow.InstanceID, rootColumn, instanceColumn string) error {
	key := ids.Parse(id)
	found, err := s.row(ctx, "select 1 from assent_instance i where root = ? and ref = ? and "+inTenant, []any{key.Root, int64(key.Ref), s.Tenant}, new(int))
	if err != nil {
		return err
	}
	if !found {
		return NotFound("instance", string(id))
	}
	if f.and(rootColumn+" = ?", key.Root); key.Ref == 0 {
		return nil
	}
	called := map[ids.Ref][]ids.Ref{}
	err = s.each(ctx, "select ref, parent from assent_instance where root = ? and ref > 0", []any{key.Root}, func(rows *sql.Rows) error {
		var ref, parent ids.Ref
		err := rows.Scan(&ref, &parent)
		called[parent] = append(called[parent], ref)
		return err
	})
	members := []ids.Ref{key.Ref}
	for i := 0; i < len(members); i++ {
		members = append(members, called[members[i]]...)
	}
	f.and(instanceColumn + " in (" + numbers(members) + ")")
	return err
}

// InstancesOf lists the outermost instances of some definitions. It merges a page of each process, so each is led by its index.
func (s Session) InstancesOf(ctx context.Context, definitions []flow.Definition, q flow.InstanceQuery) (flow.Page[flow.Instance], error) {
	page, total, more := flow.Page[flow.Instance]{Items: []flow.Instance{}}, 0, false
	size, err := pageSize(q.Paging)
	if err != nil {
		return page, err
	}
	byProcess := map[string][]flow.Definition{}
	for _, d := range definitions {
		byProcess[d.Key] = append(byProcess[d.Key], d)
	}
	bare := q
	bare.WithVariables, bare.WithSummary = false, false
	for key, versions := range byProcess {
		bare.Process = key
		some, err := s.instances(ctx, bare, new(filter).outermostOf("i", versions))
		if err != nil {
			return page, err
		}
		if page.Items, more = append(page.Items, some.Items...), more || some.Next != ""; q.Count {
			total = min(total+*some.Total, flow.MaxCount)
		}
	}
	slices.SortFunc(page.Items, func(a, b flow.Instance) int { return cmp.Compare(ids.Parse(b.ID).Root, ids.Parse(a.ID).Root) })
	if more || len(page.Items) > size {
		page.Items = page.Items[:size]
		page.Next = position{ids.Parse(page.Items[size-1].ID).Root, 0}.cursor()
	}
	if q.Count {
		page.Total = &total
	}
	if q.WithVariables || q.WithSummary {
		err = fillVariables(ctx, s, page.Items, q.WithVariables, instanceVariables)
	}
	return page, err
}
