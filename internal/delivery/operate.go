package delivery

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// changedAtOnce is how many deliveries one transaction of a bulk action changes.
const changedAtOnce = 100

// Receive takes some receipts of a subscriber in one commit, and returns how many were for events that it has.
// A receipt may come twice, or before the sending is recorded.
func Receive(ctx context.Context, c engine.Caller, subscriber string, receipts []flow.Receipt) (known int, _ error) {
	if _, err := c.Admit(ctx); err != nil {
		return 0, err
	}
	if len(receipts) > flow.MaxReceipts {
		return 0, flow.ErrLimit.Refuse("at most %d receipts can be sent at once", flow.MaxReceipts).OnField("receipts")
	}
	byEvent := map[flow.EventID]flow.Receipt{}
	for _, receipt := range receipts {
		if receipt.State != flow.DeliverySucceeded && receipt.State != flow.DeliveryFailed {
			return 0, invalid("state", "the state of a receipt must be succeeded or failed")
		}
		if byEvent[receipt.Event].State != flow.DeliverySucceeded {
			byEvent[receipt.Event] = receipt
		}
	}
	c.IdempotencyKey = "" // it needs none
	return engine.Do(ctx, c, engine.Named("receipt"), func(u *engine.Unit) (int, error) {
		found, err := u.Session.Deliveries(ctx, slices.Collect(maps.Keys(byEvent)), subscriber)
		if err != nil {
			return 0, err
		}
		settings := sync.OnceValues(func() (store.Subscriber, error) { return u.Session.Subscriber(ctx, subscriber) })
		for _, d := range found {
			switch receipt := byEvent[d.Event]; {
			case d.State == flow.DeliverySucceeded:
			case receipt.State == flow.DeliverySucceeded:
				u.Batch.Succeed(&d, u.At)
				u.Stir(subscriber)
			case d.State == flow.DeliveryWaiting && d.Underway(): // otherwise this attempt's failure has been counted
				s, err := settings()
				if err != nil {
					return 0, err
				}
				fail(&d, cmp.Or(receipt.Error, "the receipt gave no reason"), s.Attempts, u.At)
				u.Batch.Revise(&d)
			}
		}
		return len(found), nil
	})
}

// Intervention is what an operator does to deliveries.
type Intervention struct {
	flow.Intervention
	ofRemoved bool // it stops if a subscriber of the name exists again
}

// Retrying sends the stored bytes again at once, with a fresh set of attempts.
func Retrying(r flow.Redelivery) Intervention {
	return Intervention{Intervention: flow.Intervention{Action: "retry", By: r.By, Comment: r.Comment, Topic: r.Topic}}
}

// Ignoring gives deliveries up, which lets the later ones of their instances go.
func Ignoring(a flow.Action) Intervention {
	return Intervention{Intervention: flow.Intervention{Action: "ignore", By: a.By, Comment: a.Comment}}
}

func checkAction(a flow.Action) error {
	if len(a.Comment) > longestError {
		return flow.ErrLimit.Refuse("the comment is longer than %d bytes", longestError).OnField("comment")
	}
	return cmp.Or(process.CheckName("by", a.By), process.CheckText("comment", a.Comment))
}

func (i Intervention) check(ctx context.Context, c engine.Caller, subscriber string) error {
	if err := checkAction(flow.Action{By: i.By, Comment: i.Comment}); err != nil || i.Topic == "" {
		return err
	}
	s, err := c.Session().Subscriber(ctx, subscriber)
	if err != nil && !errors.Is(err, flow.ErrNotFound) {
		return err
	}
	if s.Kafka == nil {
		return invalid("topic", "a topic can be named only together with a Kafka subscriber")
	}
	return checkTopic("topic", i.Topic, c.Tenant)
}

func (i Intervention) apply(u *engine.Unit, d *store.Delivery) {
	i.At = u.At
	d.Audit = append(d.Audit, i.Intervention)
	if d.Schedule(u.At, false); i.Action == "retry" {
		d.Failures, d.Target = 0, cmp.Or(i.Topic, d.Target)
	} else {
		d.State, d.Finished = flow.DeliveryIgnored, u.At
	}
	u.Batch.Intervene(d)
	u.Stir(d.Subscriber)
}

// One acts on one delivery, which must be waiting or failed.
func (i Intervention) One(ctx context.Context, c engine.Caller, event flow.EventID, subscriber string) error {
	if err := i.check(ctx, c, subscriber); err != nil {
		return err
	}
	return c.Write(ctx, engine.Named(i.Action+"Delivery", i, event, subscriber), func(u *engine.Unit) error {
		d, err := u.Session.Delivery(ctx, event, subscriber)
		if d.State.Finished() {
			return flow.ErrState.Refuse("the delivery of event %s to %q is %s, so there is nothing to %s", event, subscriber, d.State, i.Action)
		}
		i.apply(u, &d)
		return err
	})
}

// All acts on those of some deliveries that are unfinished, in small transactions, and returns how many they were.
func (i Intervention) All(ctx context.Context, c engine.Caller, selection flow.DeliverySelection) (int, error) {
	return engine.Once(ctx, c, engine.Named(i.Action+"AllDeliveries", i, selection), func() (int, error) { return i.all(ctx, c, selection) })
}

func (i Intervention) all(ctx context.Context, c engine.Caller, selection flow.DeliverySelection) (count int, err error) {
	if _, err := c.Admit(ctx); err != nil {
		return 0, err
	}
	states := []flow.DeliveryState{flow.DeliveryWaiting, flow.DeliveryFailed} // in this order, a retry meets none twice
	switch {
	case len(selection.Events) == 0 && selection.Instance == "" && selection.Subscriber == "":
		return 0, invalid("subscriber", "name events, an instance or a subscriber")
	case len(selection.Events) > flow.MaxPageSize:
		return 0, flow.ErrLimit.Refuse("at most %d events can be named at once", flow.MaxPageSize).OnField("events")
	case selection.State == flow.DeliveryWaiting || selection.State == flow.DeliveryFailed:
		states = []flow.DeliveryState{selection.State}
	case selection.State != "":
		return 0, invalid("state", "the state must be waiting or failed")
	}
	c.IdempotencyKey = "" // it is many commands
	err = i.check(ctx, c, selection.Subscriber)
	for at := range max(len(selection.Events), 1) {
		part := selection
		if len(part.Events) > 0 {
			part.Events = part.Events[at : at+1]
		}
		for _, part.State = range states {
			for after, more := (store.Delivery{}), true; more && err == nil; {
				var done []store.Delivery
				done, err = i.some(ctx, c, part, after)
				if count, more = count+len(done), len(done) == changedAtOnce; more {
					after = done[len(done)-1]
				}
			}
		}
	}
	return count, err
}

func (i Intervention) some(ctx context.Context, c engine.Caller, selection flow.DeliverySelection, after store.Delivery) ([]store.Delivery, error) {
	return engine.Do(ctx, c, engine.Named(i.Action+"Deliveries"), func(u *engine.Unit) ([]store.Delivery, error) {
		found, err := u.Session.Selected(ctx, selection, after, changedAtOnce)
		if i.ofRemoved && err == nil {
			if _, err := u.Session.Subscriber(ctx, selection.Subscriber); !errors.Is(err, flow.ErrNotFound) {
				return nil, err
			}
		}
		for at := range found {
			i.apply(u, &found[at])
		}
		return found, err
	})
}
