package engine

import (
	"maps"
	"slices"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

const cachedAudiences = 10_000

// Outbox is what commands need to write deliveries.
type Outbox struct {
	// Wake, if set, is told of each lane to which a commit has given work. It must not block.
	Wake      func(store.Lane)
	audiences *lru.Cache[string, store.Audience] // by tenant
}

func newOutbox() Outbox {
	audiences, _ := lru.New[string, store.Audience](cachedAudiences) // only a size below 1 fails
	return Outbox{audiences: audiences}
}

// Forget drops what is remembered of a tenant's subscribers, which spares the next command a second attempt.
func (o *Outbox) Forget(tenant string) { o.audiences.Remove(tenant) }

// Stir has a subscriber's lane woken after the commit.
func (u *Unit) Stir(subscriber string) { remember(&u.stirred, subscriber, true) }

func (u *Unit) wakeLanes() {
	if u.Outbox.Wake != nil && !u.Session.Hosted() {
		for subscriber := range u.stirred {
			u.Outbox.Wake(store.Lane{Tenant: u.Session.Tenant, Subscriber: subscriber})
		}
	}
}

// subscribers returns at least those that were committed before the command began.
// The usual attempt trusts this server's memory, and its commit fails if that was stale. In a transaction, the database is asked.
func (u *Unit) subscribers() (_ []store.Subscriber, err error) {
	audience, known := u.Outbox.audiences.Get(u.Session.Tenant)
	if known && !u.Session.InTransaction() {
		u.Batch.RequireAudience(audience.Revision)
		return audience.Subscribers, nil
	}
	if audience, err = u.Session.Fresh().Audience(u.ctx, audience); err == nil && !u.Session.Hosted() {
		u.Outbox.audiences.Add(u.Session.Tenant, audience)
	}
	return audience.Subscribers, err
}

// post adds the deliveries and notices for what happened to the instance. It comes before the state is saved.
func (u *Unit) post() error {
	in := u.instance
	p := posting{Unit: u, news: in.News()}
	if in.Approvals { // first, since a task that changes hands gets new ones
		u.Batch.RetireNotices(u.stored.Root, p.news.StaleNotices(), u.At)
	}
	if len(p.news.Reports) == 0 {
		return nil
	}
	subscribers, err := u.subscribers()
	if err != nil {
		return err
	}
	if in.Approvals || slices.ContainsFunc(subscribers, func(s store.Subscriber) bool { return s.Email != nil || s.Chat != nil }) {
		p.notices = p.news.Notices()
	}
	var dispatches []store.Dispatch
	for _, report := range p.news.Reports {
		dispatch, err := p.dispatch(report, subscribers)
		if err != nil {
			return err
		}
		if len(dispatch.Parcels) > 0 {
			dispatches = append(dispatches, dispatch)
		}
	}
	u.Batch.AddDispatches(dispatches, u.At, store.Deletes(in.Events()))
	if in.Approvals {
		return p.notifyConsole()
	}
	return nil
}

// posting turns the news of one command into deliveries.
type posting struct {
	*Unit
	news    *process.News
	notices []process.Notice
}

func (p *posting) notifyConsole() error {
	for i, notice := range p.notices {
		for _, group := range notice.Groups {
			members, err := world{p.Unit}.Members(flow.OfGroup, group)
			if err != nil {
				return err
			}
			users := slices.Clone(p.notices[i].Users)
			for _, member := range members {
				users = append(users, member.ID)
			}
			slices.Sort(users)
			p.notices[i].Users = slices.Compact(users)
		}
	}
	p.Batch.AddNotices(p.stored.Root, p.notices)
	return nil
}

func (p *posting) wants(s *store.Subscriber, r process.Report) bool {
	group, _, _ := strings.Cut(string(r.Kind), ".")
	if !slices.ContainsFunc(s.Events, func(kind flow.EventKind) bool { return kind == r.Kind || string(kind) == group || kind == "*" }) {
		return false
	}
	key := p.news.Process(r)
	return len(s.Processes)+len(s.Prefixes) == 0 || slices.Contains(s.Processes, key) ||
		slices.ContainsFunc(s.Prefixes, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

// sharedTopic is those who get an event from one topic, and all the variables that they asked for.
type sharedTopic struct {
	format           flow.EventFormat
	names, variables []string
}

func (p *posting) dispatch(r process.Report, subscribers []store.Subscriber) (d store.Dispatch, _ error) {
	webhook, err := p.news.Webhook(r)
	add := func(parcel store.Parcel, payload any) {
		if err == nil {
			parcel.Payload, err = encode(payload)
		}
		if !parcel.Published {
			p.Stir(parcel.Subscriber)
		}
		d.Parcels = append(d.Parcels, parcel)
	}
	var topics map[string]sharedTopic
	for i := range subscribers {
		switch s := &subscribers[i]; {
		case !p.wants(s, r):
		case s.Email != nil || s.Chat != nil:
			if at, found := slices.BinarySearchFunc(p.notices, r.Sequence, func(n process.Notice, sequence int64) int { return int(n.Sequence - sequence) }); found {
				add(store.Parcel{Subscriber: s.Name}, p.notices[at])
			}
		default:
			add(store.Parcel{Subscriber: s.Name, Behind: p.stirred[s.Name], Published: s.Kafka != nil}, p.payload(r, s.Format, s.Variables))
			if s.Kafka != nil {
				t := topics[s.Kafka.Topic]
				remember(&topics, s.Kafka.Topic, sharedTopic{s.Format, append(t.names, s.Name), append(t.variables, s.Variables...)})
			}
		}
	}
	if webhook != "" {
		lane := store.ProcessLane + p.news.Process(r)
		add(store.Parcel{Subscriber: lane, Behind: p.stirred[lane], Target: webhook}, p.payload(r, flow.CloudEvents, nil))
	}
	if len(d.Parcels) == 0 {
		return d, err
	}
	for _, name := range slices.Sorted(maps.Keys(topics)) {
		lane, t := store.TopicLane+name, topics[name]
		add(store.Parcel{Subscriber: lane, Behind: p.stirred[lane], Target: strings.Join(t.names, ",")}, p.payload(r, t.format, t.variables))
	}
	data := p.news.Describe(r)
	d.Instance, d.Sequence, d.Kind, d.Process, d.BusinessKey = ids.Parse(data.Instance), r.Sequence, r.Kind, data.Process, data.BusinessKey
	return d, err
}
