package assent

import (
	"context"
	"net/url"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/delivery"
	"github.com/assent-bpm/assent/internal/directory"
	"github.com/assent-bpm/assent/internal/store"
)

// WithEventHandler registers a Go handler, which a subscriber can then name as its transport.
// A call has 30 seconds. Calls for one instance come one at a time, in order.
//
// It hears nothing until [Subscribers.Put] has stored a subscriber whose Handler is this name.
func WithEventHandler(name string, handler flow.EventHandler) Option {
	return func(s *settings) {
		s.require(handler != nil, "the event handler %q", name)
		s.relay.Handlers[name] = handler
	}
}

// WithKafka lets subscribers use Kafka, through the publisher of the package kafka. Close that after the engine.
func WithKafka(publisher flow.Publisher) Option {
	return func(s *settings) { s.relay.Publisher = publisher }
}

// WithMail lets subscribers mail notices, through a server such as smtp://user:password@host:587.
// It must offer STARTTLS, unless its address ends in ?tls=off or begins with smtps://.
func WithMail(server, from string) Option {
	return func(s *settings) { s.mailServer, s.mailFrom = server, from }
}

// WithPublicURL sets where people's browsers find the console, for the links in notices.
func WithPublicURL(address string) Option {
	return func(s *settings) { s.relay.PublicURL = strings.TrimSuffix(address, "/") }
}

// WithWebhookSecret signs the calls of the webhooks that models name. It is whsec_ and then Base64.
func WithWebhookSecret(secret string) Option {
	return func(s *settings) { s.relay.ProcessSecret = secret }
}

func (s *settings) completeRelay() (err error) {
	s.relay.Allowed = s.http.Allowed
	if s.relay.Handlers[""] != nil {
		return flow.ErrInvalid.Refuse("an event handler needs a name")
	}
	if public, err := url.Parse(s.relay.PublicURL); s.relay.PublicURL != "" && (err != nil || public.Host == "" || public.Scheme != "https" && public.Scheme != "http") {
		return flow.ErrInvalid.Refuse("the public URL must be like https://approvals.example.com")
	}
	if s.mailServer+s.mailFrom != "" {
		if s.relay.Mail, err = delivery.NewMailer(s.mailServer, s.mailFrom); err != nil {
			return flow.ErrInvalid.Refuse("%v", err)
		}
	}
	if s.relay.ProcessSecret != "" {
		return delivery.CheckSecret(s.relay.ProcessSecret)
	}
	return nil
}

// Subscribers keeps who hears of events. One gets the events of every command that begins after it is committed.
type Subscribers struct{ v *view }

// Create adds a subscriber. The answer has its token and its webhook's secret, this once.
func (s Subscribers) Create(ctx context.Context, subscriber flow.Subscriber) (flow.Subscriber, error) {
	return s.v.relay.Put(ctx, s.v.caller, subscriber, false)
}

// Put is [Subscribers.Create], or changes the subscriber of this name. That keeps its token,
// a secret that is left out, and an address that is given as it was shown.
func (s Subscribers) Put(ctx context.Context, subscriber flow.Subscriber) (flow.Subscriber, error) {
	return s.v.relay.Put(ctx, s.v.caller, subscriber, true)
}

// Rotate replaces a subscriber's token and its webhook's secret, and returns the new ones.
func (s Subscribers) Rotate(ctx context.Context, name string) (flow.Subscriber, error) {
	return delivery.Rotate(ctx, s.v.caller, name)
}

// Remove removes a subscriber. Its unfinished deliveries are ignored.
func (s Subscribers) Remove(ctx context.Context, name, by string) error {
	return delivery.Remove(ctx, s.v.caller, name, by)
}

// Get reads a subscriber, without its secrets.
func (s Subscribers) Get(ctx context.Context, name string) (flow.Subscriber, error) {
	found, err := s.v.caller.Session().Subscriber(ctx, name)
	return delivery.Shown(found.Subscriber), err
}

// List lists all subscribers by name, without their secrets.
func (s Subscribers) List(ctx context.Context) ([]flow.Subscriber, error) {
	audience, err := s.v.caller.Session().Audience(ctx, store.Audience{})
	shown := make([]flow.Subscriber, len(audience.Subscribers))
	for i, subscriber := range audience.Subscribers {
		shown[i] = delivery.Shown(subscriber.Subscriber)
	}
	return shown, err
}

// Verify finds the subscriber that has a token, in whichever tenant.
func (s Subscribers) Verify(ctx context.Context, token string) (tenant, name string, _ error) {
	found, err := s.v.caller.Session().SubscriberByDigest(ctx, directory.Digest(token))
	return found.Tenant, found.Name, err
}
