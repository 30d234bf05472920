package server

import (
	"github.com/assent-bpm/assent/flow"
)

type subscriberRemoval struct {
	Name string `path:"name"`
	By   string `query:"by"`
}

type oneDelivery struct {
	ID         flow.EventID `path:"id"`
	Subscriber string       `path:"subscriber"`
}

type bulkRetry struct {
	flow.DeliverySelection
	flow.Redelivery
}

type bulkIgnore struct {
	flow.DeliverySelection
	flow.Action
}

type receiptBatch struct {
	Receipts []flow.Receipt `json:"receipts" doc:"At most 100."`
}

type deliveryCount struct {
	Deliveries int `json:"deliveries" doc:"How many it applied to."`
}

func subscribers(r resource) {
	handle(r.at("POST /subscribers", "createSubscriber", "Add a subscriber, whose token and secret are given this once").creating().lasting(),
		func(c *call, _ none, s flow.Subscriber) (flow.Subscriber, error) {
			return c.Subscribers.Create(c.ctx, s)
		})
	view(r.at("GET /subscribers", "listSubscribers", "List all subscribers by name"),
		func(c *call, _ none) (flow.Page[flow.Subscriber], error) {
			return whole(c.Subscribers.List(c.ctx))
		})
	view(r.at("GET /subscribers/{name}", "getSubscriber", "Read a subscriber, without its secrets"),
		func(c *call, p named) (flow.Subscriber, error) { return c.Subscribers.Get(c.ctx, p.Name) })
	handle(r.at("PUT /subscribers/{name}", "putSubscriber", "Add or change a subscriber. A secret that is left out, or an address as it was shown, is kept").lasting(),
		func(c *call, p named, s flow.Subscriber) (flow.Subscriber, error) {
			if err := settle("name", &s.Name, p.Name); err != nil {
				return s, err
			}
			return c.Subscribers.Put(c.ctx, s)
		})
	view(r.at("POST /subscribers/{name}/rotate", "rotateSubscriber", "Replace a subscriber's token and its webhook's secret").lasting(),
		func(c *call, p named) (flow.Subscriber, error) { return c.Subscribers.Rotate(c.ctx, p.Name) })
	view(r.at("DELETE /subscribers/{name}", "removeSubscriber", "Remove a subscriber, and ignore its unfinished deliveries"),
		func(c *call, p subscriberRemoval) (none, error) {
			return none{}, c.Subscribers.Remove(c.ctx, p.Name, p.By)
		})
}

func deliveries(r resource) {
	view(r.at("GET /events", "listEvents", "List events, each with the state of its deliveries"),
		func(c *call, query flow.EventQuery) (flow.Page[flow.EventStatus], error) {
			return c.Deliveries.Events(c.ctx, query)
		})
	view(r.at("GET /events/{id}", "getEvent", "Read an event with the state of its deliveries"),
		func(c *call, p one[flow.EventID]) (flow.EventStatus, error) { return c.Deliveries.Event(c.ctx, p.ID) })
	view(r.at("GET /events/{id}/deliveries/{subscriber}/payload", "getDeliveryPayload", "Read the JSON that is stored for a delivery"),
		func(c *call, p oneDelivery) (download, error) {
			payload, err := c.Deliveries.Payload(c.ctx, p.ID, p.Subscriber)
			return download{string(p.ID) + ".json", jsonType, payload}, err
		})
	handle(r.at("POST /events/{id}/deliveries/{subscriber}/retry", "retryDelivery", "Send a waiting or failed delivery again"),
		func(c *call, p oneDelivery, retry flow.Redelivery) (none, error) {
			return none{}, c.Deliveries.Retry(c.ctx, p.ID, p.Subscriber, retry)
		})
	handle(r.at("POST /events/{id}/deliveries/{subscriber}/ignore", "ignoreDelivery", "Give up a waiting or failed delivery"),
		func(c *call, p oneDelivery, action flow.Action) (none, error) {
			return none{}, c.Deliveries.Ignore(c.ctx, p.ID, p.Subscriber, action)
		})
	handle(r.at("POST /deliveries/retry", "retryDeliveries", "Send many unfinished deliveries again"),
		func(c *call, _ none, body bulkRetry) (deliveryCount, error) {
			count, err := c.Deliveries.RetryAll(c.ctx, body.DeliverySelection, body.Redelivery)
			return deliveryCount{count}, err
		})
	handle(r.at("POST /deliveries/ignore", "ignoreDeliveries", "Give up many unfinished deliveries"),
		func(c *call, _ none, body bulkIgnore) (deliveryCount, error) {
			count, err := c.Deliveries.IgnoreAll(c.ctx, body.DeliverySelection, body.Action)
			return deliveryCount{count}, err
		})
	view(r.at("GET /deliveries/backlog", "getDeliveryBacklog", "Count what each subscriber has yet to apply"),
		func(c *call, _ none) (flow.Page[flow.DeliveryBacklog], error) {
			return whole(c.Deliveries.Backlog(c.ctx))
		})
	handle(r.openTo(subscribersOnly).at("POST /receipts", "sendReceipt", "Say that an event was applied, or why not. The subscriber's token takes the place of a key"),
		func(c *call, _ none, receipt flow.Receipt) (none, error) {
			return none{}, c.Deliveries.Receive(c.ctx, c.subscriber, receipt)
		})
	handle(r.openTo(subscribersOnly).at("POST /receipts/batch", "sendReceipts", "Send many receipts in one commit. One for an unknown event is passed over"),
		func(c *call, _ none, body receiptBatch) (deliveryCount, error) {
			count, err := c.Deliveries.ReceiveAll(c.ctx, c.subscriber, body.Receipts)
			return deliveryCount{count}, err
		})
}
