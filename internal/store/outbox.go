package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"math"
	"strconv"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
)

var (
	eventTable    = newTable("assent_event", "root seq instance kind process business_key created orphan")
	deliveryTable = newTable("assent_delivery", "root seq subscriber state due rev leased_until awaits followers attempts failures created sent finished orphan failure target audit payload")
)

// Two kinds of delivery have no subscriber's row. No subscriber's name has a colon.
const (
	// TopicLane begins the name under which an event is published to a shared topic. Operators never see that delivery.
	TopicLane = "kafka:"
	// ProcessLane begins the name of the webhook that a process names.
	ProcessLane = "process:"
)

// A waiting delivery that no time makes due has one of these in place of a time.
const (
	behind      int64 = math.MaxInt64     // an earlier one of its instance is unfinished
	unpublished int64 = math.MaxInt64 - 1 // its event has yet to reach the shared topic
)

const (
	unfinished = "state in ('waiting', 'failed')"
	byKey      = " where root = ? and seq = ? and subscriber = ?"
)

// Lane is the deliveries of one subscriber. Each lane moves by itself.
type Lane struct{ Tenant, Subscriber string }

// Delivery is a delivery with what the relay needs of it.
type Delivery struct {
	flow.Delivery
	Root, Sequence int64
	Failures       int    // since an operator last retried it
	Target         string // a process's webhook, a named retry topic, a shared topic's subscribers, or who has had a mail
	Payload        []byte

	due, rev int64
	leased   bool
}

func (d *Delivery) key(more ...any) []any {
	return append([]any{d.Root, d.Sequence, d.Subscriber}, more...)
}

// Schedule sets when the delivery is next looked at, and whether a receipt is awaited until then.
func (d *Delivery) Schedule(due time.Time, receipt bool) {
	d.State, d.due, d.AwaitsReceipt = flow.DeliveryWaiting, millis(due), receipt
}

// Underway reports whether an attempt has begun, or may have, whose outcome is not yet recorded.
func (d *Delivery) Underway() bool { return d.leased || d.AwaitsReceipt || d.due == unpublished }

// Parcel is a delivery to be made.
type Parcel struct {
	Subscriber, Target string
	Payload            []byte
	Behind             bool // the same command has made an earlier one
	Published          bool // it goes with the shared topic's delivery
}

// Dispatch is an event with its deliveries.
type Dispatch struct {
	Instance             ids.Key
	Sequence             int64
	Kind                 flow.EventKind
	Process, BusinessKey string
	Parcels              []Parcel
}

// AddDispatches stores events and their deliveries. They are orphans if the batch erases their instance.
func (b *Batch) AddDispatches(dispatches []Dispatch, at time.Time, orphans bool) {
	var events, deliveries []row
	now, orphan := millis(at), flag(orphans)
	for _, e := range dispatches {
		events = append(events, row{e.Instance.Root, e.Sequence, int64(e.Instance.Ref), string(e.Kind), e.Process, e.BusinessKey, now, orphan})
		for _, p := range e.Parcels {
			due := now
			if p.Published {
				due = unpublished
			} else if p.Behind {
				due = behind
			}
			deliveries = append(deliveries, row{
				e.Instance.Root, e.Sequence, p.Subscriber, string(flow.DeliveryWaiting), due, 0, 0, 0, 0, 0, 0, now, 0, 0, orphan, "", p.Target, "", p.Payload,
			})
		}
	}
	b.insert(eventTable, events...)
	b.insert(deliveryTable, deliveries...)
}

const deliveryColumns = `d.root, d.seq, d.subscriber, d.state, d.due, d.rev, d.leased_until, d.awaits, d.attempts, d.failures,
	d.created, d.sent, d.finished, d.failure, d.target, d.audit`

func scanDelivery(rows *sql.Rows) (Delivery, error) {
	var d Delivery
	err := d.scan(rows)
	return d, err
}

func (d *Delivery) scan(rows *sql.Rows, more ...any) error {
	var leasedUntil int64
	var audit []byte
	err := rows.Scan(append([]any{
		&d.Root, &d.Sequence, &d.Subscriber, &d.State, &d.due, &d.rev, &leasedUntil, &d.AwaitsReceipt, &d.Attempts, &d.Failures,
		instant{&d.Created}, instant{&d.Sent}, instant{&d.Finished}, &d.Error, &d.Target, &audit,
	}, more...)...)
	d.Event, d.leased = EventID(d.Root, d.Sequence), leasedUntil != 0
	if d.State == flow.DeliveryWaiting && d.due < unpublished {
		d.Due = time.UnixMilli(d.due).UTC()
	}
	if err == nil && len(audit) > 0 {
		err = json.Unmarshal(audit, &d.Audit)
	}
	for _, intervention := range d.Audit {
		if intervention.Action == "retry" {
			d.Retries++
		}
	}
	return err
}

// EventID makes the id of an event.
func EventID(root, sequence int64) flow.EventID {
	return flow.EventID(ids.Key{Root: root, Ref: ids.Ref(sequence)}.String())
}

const (
	fromDueDeliveries     = " from assent_delivery d {use assent_delivery_due}"
	fromEarlierDeliveries = ` from assent_delivery p {use assent_delivery_state}
		where p.tenant = d.tenant and p.root = d.root and p.seq > 0 and p.seq < d.seq and p.subscriber = d.subscriber`
)

// DueLanes finds the lanes of all tenants that have something due. It reads one row of each lane that is not empty.
func (s Session) DueLanes(ctx context.Context, now time.Time) (lanes []Lane, _ error) {
	byLane := ascending("tenant", "subscriber")
	for at := (Lane{}); ; {
		var due int64
		f := byLane.beyond(s.store.syntax, where("state = 'waiting' and due > 0"), position{at.Tenant, at.Subscriber})
		found, err := s.row(ctx, "select tenant, subscriber, due"+fromDueDeliveries+f.String()+" order by tenant, subscriber, due limit 1", f.args, &at.Tenant, &at.Subscriber, &due)
		if !found || err != nil {
			return lanes, err
		}
		if due <= millis(now) {
			lanes = append(lanes, at)
		}
	}
}

// Leasing asks for deliveries to send.
type Leasing struct {
	Subscriber string
	Ordered    bool // only the lowest unfinished delivery of each instance will do
	Now        time.Time
	Length     time.Duration // on the database's clock, which all servers share
	Limit      int
}

// LeaseDeliveries takes deliveries that are due, and reports whether any were, since another server may have come first.
// One that would overtake is put behind the nearest unfinished one, so that it is not read again until that is finished.
// It must be the nearest: a finishing releases only the next, and may not see that one between them is finishing too.
// Nothing is locked between the reading and the writing, and no cursor is kept that a late commit could fall behind.
func (s Session) LeaseDeliveries(ctx context.Context, l Leasing) (leased []Delivery, anyDue bool, err error) {
	b, rev := s.Batch(), ids.New()
	var taken []any
	inTurn := ""
	if l.Ordered { // an attempt goes on after its delivery is ignored
		inTurn = " and (select min(p.seq)" + fromEarlierDeliveries + " and p.state = 'ignored' and p.leased_until >= {now}) is null"
	}
	err = s.each(ctx, `select d.root, d.seq, d.rev, coalesce((select max(p.seq)`+fromEarlierDeliveries+" and p."+unfinished+"), 0)"+fromDueDeliveries+`
		where d.state = 'waiting' and d.due > 0 and d.tenant = ? and d.subscriber = ? and d.due <= ? and d.leased_until < {now}`+inTurn+`
		order by d.due, d.root, d.seq limit `+strconv.Itoa(l.Limit), []any{s.Tenant, l.Subscriber, millis(l.Now)}, func(rows *sql.Rows) error {
		d, nearest := Delivery{Delivery: flow.Delivery{Subscriber: l.Subscriber}}, int64(0)
		err := rows.Scan(&d.Root, &d.Sequence, &d.rev, &nearest)
		if anyDue = true; nearest != 0 && l.Ordered {
			// The earlier one's lock decides whether its finishing sees this change, or this batch fails.
			b.guard("update assent_delivery set followers = followers + 1"+byKey+" and finished = 0", d.Root, nearest, l.Subscriber)
			b.add("update assent_delivery set due = ?"+byKey+" and rev = ?", append([]any{behind}, d.key(d.rev)...)...)
			return err
		}
		b.add(`update assent_delivery set rev = ?, leased_until = {now} + {int}, attempts = attempts + 1 - awaits,
			sent = case when awaits = 0 then {int} else sent end`+byKey+" and rev = ?", append([]any{rev, l.Length.Milliseconds(), millis(l.Now)}, d.key(d.rev)...)...)
		taken = append(taken, d.key(rev)...)
		return err
	})
	if err == nil {
		err = s.Commit(ctx, b)
	}
	if err != nil || len(taken) == 0 {
		return nil, anyDue, err
	}
	query := repeated("select "+deliveryColumns+", d.payload from assent_delivery d"+byKey+" and rev = ?", len(taken)/4)
	leased, err = all(ctx, s, query, taken, func(rows *sql.Rows) (Delivery, error) {
		var d Delivery
		err := d.scan(rows, &d.Payload)
		return d, err
	})
	return leased, true, err
}

// Renew extends a lease, also through an operator's retry or ignoring, which changes the revision.
func (b *Batch) Renew(d *Delivery, length time.Duration) {
	b.add("update assent_delivery set leased_until = {now} + {int}"+byKey+" and leased_until <> 0", append([]any{length.Milliseconds()}, d.key()...)...)
}

// Succeed records a success, whatever has happened to the delivery meanwhile. The first one stands.
func (b *Batch) Succeed(d *Delivery, at time.Time) {
	b.add(`update assent_delivery set state = 'succeeded', finished = ?, rev = ?, leased_until = 0, awaits = 0,
		attempts = case when attempts = 0 then 1 else attempts end`+byKey+" and state <> 'succeeded'", append([]any{millis(at), ids.New()}, d.key()...)...)
	b.releaseNext(d, at)
}

// releaseNext makes due the delivery that was behind a finished one.
func (b *Batch) releaseNext(d *Delivery, at time.Time) {
	b.add(`update assent_delivery set due = ? where root = ? and subscriber = ? and due = ? and seq = (select seq from (select min(seq) as seq
		from assent_delivery n {use assent_delivery_state} where state = 'waiting' and tenant = ? and root = ? and seq > ? and seq > 0 and subscriber = ?) following)`,
		millis(at), d.Root, d.Subscriber, behind, b.tenant, d.Root, d.Sequence, d.Subscriber)
}

const (
	deliverySettings = "state = ?, due = ?, rev = ?, awaits = ?, attempts = ?, failures = ?, finished = ?, failure = ?, target = ?, audit = ?" + byKey + " and rev = ?"
	setDelivery      = "update assent_delivery set leased_until = 0, " + deliverySettings
)

func (d *Delivery) settings() []any {
	var audit []byte
	if len(d.Audit) > 0 {
		audit, _ = json.Marshal(d.Audit) // it is text and times
	}
	return append([]any{
		string(d.State), d.due, max(ids.New(), d.rev+1), flag(d.AwaitsReceipt), d.Attempts, d.Failures, millis(d.Finished), d.Error, d.Target, string(audit),
	}, d.key(d.rev)...)
}

// Record stores the outcome of an attempt, unless a receipt, an operator or another lease has come since.
func (b *Batch) Record(d *Delivery) { b.add(setDelivery, d.settings()...) }

// Revise stores an unfinished delivery as it now is, and conflicts if it has changed since it was read.
func (b *Batch) Revise(d *Delivery) { b.guard(setDelivery, d.settings()...) }

// Intervene stores what an operator did. It leaves the lease, so no attempt begins beside one that is under way.
func (b *Batch) Intervene(d *Delivery) {
	if b.guard("update assent_delivery set "+deliverySettings, d.settings()...); d.State.Finished() {
		b.releaseNext(d, d.Finished)
	}
}

// Published removes a shared topic's delivery, which is done.
func (b *Batch) Published(d *Delivery, at time.Time) {
	b.add("delete from assent_delivery"+byKey, d.key()...)
	b.releaseNext(d, at)
}

// AwaitReceipt starts the deadline of a subscriber whose event has been published, unless its receipt came first.
func (b *Batch) AwaitReceipt(published *Delivery, subscriber string, deadline time.Time) {
	b.add("update assent_delivery set due = ?, rev = ?, awaits = 1, attempts = 1, sent = ?"+byKey+" and state = 'waiting' and due = ?",
		millis(deadline), ids.New(), millis(published.Sent), published.Root, published.Sequence, subscriber, unpublished)
}

// NotPublished shows a subscriber's delivery why its event has not reached the shared topic.
func (b *Batch) NotPublished(failed *Delivery, subscriber string) {
	b.add("update assent_delivery set failure = ?"+byKey+" and due = ?", failed.Error, failed.Root, failed.Sequence, subscriber, unpublished)
}

// keepUnfinished comes before the erasing of some instances, and spares the events that a subscriber has yet to get.
func (b *Batch) keepUnfinished(roots ...any) {
	among := " where root in (" + marks(len(roots)) + ")"
	b.add("update assent_delivery set orphan = 1"+among+" and finished = 0", roots...)
	b.add("update assent_event set orphan = 1"+among+` and exists (select 1 from assent_delivery d
		where d.root = assent_event.root and d.seq = assent_event.seq and d.orphan = 1 and `+shown+")", roots...)
}

// EraseOrphans removes some finished deliveries of erased instances, and reports whether there may be more.
func (s Session) EraseOrphans(ctx context.Context) (more bool, err error) {
	roots, err := all(ctx, s, "select root from assent_delivery d {use assent_delivery_orphan} where orphan = 1 and finished > 0 limit ?", []any{PurgedAtOnce}, column[int64])
	if err != nil {
		return false, err
	}
	b := s.Batch()
	for _, root := range roots {
		b.add("delete from assent_delivery where root = ? and finished > 0", root)
		b.add(`delete from assent_event where root = ? and not exists (select 1 from assent_delivery d
			where d.root = assent_event.root and d.seq = assent_event.seq and `+shown+")", root)
	}
	return len(roots) == PurgedAtOnce, s.Commit(ctx, b)
}
