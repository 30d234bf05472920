package delivery

import (
	"cmp"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

const (
	defaultAttempts, mostAttempts             = 30, 1000
	defaultReceiptSeconds, mostReceiptSeconds = 60, 30 * 24 * 3600
	// MostSubscribers is how many a tenant may have.
	MostSubscribers = 1000
	mostListed      = 100 // processes, prefixes, events or variables of one subscriber
	longestURL      = 2000
)

var (
	subscriberName = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]{0,99}$`)
	topicName      = regexp.MustCompile(`^[A-Za-z0-9][\w.-]{0,179}$`)
)

func invalid(field, format string, args ...any) error {
	return flow.ErrInvalid.Refuse(format, args...).OnField(field)
}

func transportOf(s flow.Subscriber) (name string, count int) {
	for transport, has := range map[string]bool{
		"webhook": s.Webhook != nil, "kafka": s.Kafka != nil, "handler": s.Handler != "", "email": s.Email != nil, "chat": s.Chat != nil,
	} {
		if has {
			name, count = transport, count+1
		}
	}
	return name, count
}

// detached returns a subscriber whose transport can be changed without changing the original's.
func detached(s flow.Subscriber) flow.Subscriber {
	s.Webhook, s.Kafka, s.Chat = clone(s.Webhook), clone(s.Kafka), clone(s.Chat)
	return s
}

func clone[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// Shown is a subscriber without its secrets.
func Shown(s flow.Subscriber) flow.Subscriber {
	if s = detached(s); s.Webhook != nil {
		address, _ := url.Parse(s.Webhook.URL) // it was checked
		address.User, address.RawQuery, address.Fragment = nil, "", ""
		s.Webhook.URL, s.Webhook.Secret = address.String(), ""
	}
	if s.Chat != nil {
		address, _ := url.Parse(s.Chat.URL)
		s.Chat.URL, s.Chat.Secret = address.Scheme+"://"+address.Host, ""
	}
	return s
}

// inherit fills in the secrets that a changed subscriber cannot repeat, since they are never shown.
func inherit(s *flow.Subscriber, old flow.Subscriber) error {
	transport, _ := transportOf(*s)
	was, _ := transportOf(old)
	if s.Format = cmp.Or(s.Format, old.Format); transport != was || s.Format != old.Format {
		return invalid(was, "a subscriber's transport and format cannot change, since its deliveries are stored for them: make another")
	}
	switch shown := Shown(old); {
	case s.Webhook != nil:
		if s.Webhook.Secret = cmp.Or(s.Webhook.Secret, old.Webhook.Secret); s.Webhook.URL == shown.Webhook.URL {
			s.Webhook.URL = old.Webhook.URL
		}
	case s.Chat != nil && s.Chat.URL == shown.Chat.URL:
		s.Chat.URL, s.Chat.Secret = old.Chat.URL, cmp.Or(s.Chat.Secret, old.Chat.Secret)
	case s.Kafka != nil:
		if s.Kafka.Topic = cmp.Or(s.Kafka.Topic, old.Kafka.Topic); s.Kafka.Topic != old.Kafka.Topic {
			return invalid("topic", "a subscriber's shared topic cannot change: make another")
		}
	}
	s.Created = old.Created
	return nil
}

// complete checks a subscriber, and fills in its defaults.
func (c Config) complete(s *flow.Subscriber, tenant string, others []store.Subscriber) error {
	s.Format, s.Attempts, s.ReceiptSeconds = cmp.Or(s.Format, flow.CloudEvents), cmp.Or(s.Attempts, defaultAttempts), cmp.Or(s.ReceiptSeconds, defaultReceiptSeconds)
	transport, transports := transportOf(*s)
	notices := s.Email != nil || s.Chat != nil
	switch {
	case !subscriberName.MatchString(s.Name):
		return invalid("name", "a subscriber's name must be up to 100 letters, digits, dots, hyphens and underscores, and begin with a letter or digit")
	case transports != 1:
		return invalid("webhook", "a subscriber needs exactly one of webhook, kafka, handler, email and chat")
	case s.Format != flow.CloudEvents && (s.Format != flow.Yudao || s.Webhook == nil && s.Kafka == nil):
		return invalid("format", "the format must be cloudevents or, for a webhook or Kafka, yudao")
	case len(s.Variables) > 0 && (notices || s.Format == flow.Yudao):
		return invalid("variables", "notices and yudao's format carry no variables")
	case s.Attempts < 1 || s.Attempts > mostAttempts:
		return invalid("attempts", "attempts must be from 1 to %d", mostAttempts)
	case s.ReceiptSeconds < 1 || s.ReceiptSeconds > mostReceiptSeconds:
		return invalid("receiptSeconds", "receiptSeconds must be from 1 to %d", mostReceiptSeconds)
	case notices && c.PublicURL == "":
		return invalid(transport, "notices need an address for their links: set --public-url, or assent.WithPublicURL")
	case len(s.Events) > 0:
	case notices:
		s.Events = []flow.EventKind{"*"}
	case s.Format == flow.Yudao:
		s.Events = []flow.EventKind{flow.EventEnded}
	default:
		s.Events = []flow.EventKind{"instance"}
	}
	return cmp.Or(checkList("processes", s.Processes), checkList("prefixes", s.Prefixes), checkList("variables", s.Variables),
		checkList("events", s.Events), checkEvents(s), c.completeTransport(s, tenant, others))
}

func checkList[Name ~string](field string, names []Name) error {
	if len(names) > mostListed {
		return flow.ErrLimit.Refuse("a subscriber may list at most %d %s", mostListed, field).OnField(field)
	}
	for _, name := range names {
		if name == "" || process.CheckName(field, string(name)) != nil {
			return invalid(field, "each of the %s must be from 1 to %d characters of text", field, flow.MaxNameLength)
		}
	}
	return nil
}

func checkEvents(s *flow.Subscriber) error {
	for _, kind := range s.Events {
		if kind != "*" && !slices.ContainsFunc(flow.EventKinds, func(known flow.EventKind) bool { return strings.HasPrefix(string(known)+".", string(kind)+".") }) {
			return invalid("events", "%.80q is no kind of event: write *, a group such as task, or one of %v", kind, flow.EventKinds)
		}
		if s.Format == flow.Yudao && !strings.HasPrefix(string(kind), "instance") {
			return invalid("events", "yudao's format has instance events only")
		}
	}
	return nil
}

func (c Config) completeTransport(s *flow.Subscriber, tenant string, others []store.Subscriber) error {
	switch {
	case s.Webhook != nil:
		s.Webhook.Secret = cmp.Or(s.Webhook.Secret, newSecret())
		return cmp.Or(c.checkURL(s.Webhook.URL, tenant), CheckSecret(s.Webhook.Secret))
	case s.Kafka != nil && c.Publisher == nil:
		return invalid("kafka", "this server has no Kafka: set --kafka-broker, or assent.WithKafka")
	case s.Kafka != nil:
		return completeTopics(s, tenant, others)
	case s.Email != nil && c.Mail == nil:
		return invalid("email", "this server has no mail server: set --smtp, or assent.WithMail")
	case s.Email != nil:
		return checkLanguage(s.Email.Language)
	case s.Chat != nil && chats[s.Chat.Kind] == nil:
		return invalid("kind", "the kind of chat must be dingtalk, wecom, feishu or slack")
	case s.Chat != nil && s.Chat.Secret != "" && s.Chat.Kind != flow.DingTalk && s.Chat.Kind != flow.Feishu:
		return invalid("secret", "only DingTalk's and Feishu's bots have a secret besides their address")
	case s.Chat != nil:
		return cmp.Or(c.checkURL(s.Chat.URL, tenant), checkLanguage(s.Chat.Language), process.CheckName("secret", s.Chat.Secret))
	case c.Handlers[s.Handler] == nil:
		return invalid("handler", "no handler %.80q is registered with assent.WithEventHandler", s.Handler)
	}
	return nil
}

// checkURL trusts the operator's own tenant with any host. Others could otherwise reach into the operator's network.
func (c Config) checkURL(text, tenant string) error {
	address, err := url.Parse(text)
	if err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https" || len(text) > longestURL {
		return invalid("url", "the url must begin with https:// or http:// and a host, and have at most %d characters", longestURL)
	}
	if err := c.Allowed.Check(address); err != nil && tenant != "" {
		return invalid("url", "%v", err)
	}
	return nil
}

func checkLanguage(language string) error {
	if _, known := languages[language]; !known && language != "" {
		return invalid("language", "the language must be en or zh")
	}
	return nil
}

// topicPrefix keeps tenants, who share the operator's broker, out of each other's topics.
func topicPrefix(tenant string) string {
	if tenant == "" {
		return ""
	}
	return tenant + "."
}

func checkTopic(field, topic, tenant string) error {
	switch {
	case strings.Contains(tenant, ".") || tenant == "assent":
		return invalid(field, "a tenant named assent, or with a dot, cannot use Kafka, since its topics could be another's")
	case !topicName.MatchString(topic):
		return invalid(field, "the topic %.200q must be up to 180 ASCII letters, digits, dots, hyphens and underscores", topic)
	case !strings.HasPrefix(topic, topicPrefix(tenant)):
		return invalid(field, "this tenant's topics must begin with %q", topicPrefix(tenant))
	}
	return nil
}

func completeTopics(s *flow.Subscriber, tenant string, others []store.Subscriber) error {
	k, shared := s.Kafka, "events"
	if s.Format == flow.Yudao {
		shared = "yudao"
	}
	k.Topic, k.RetryTopic = cmp.Or(k.Topic, topicPrefix(tenant)+"assent."+shared), cmp.Or(k.RetryTopic, topicPrefix(tenant)+"assent.retry."+s.Name)
	if k.RetryTopic == k.Topic {
		return invalid("retryTopic", "the retry topic must not be the shared one")
	}
	for _, other := range others {
		switch o := other.Kafka; {
		case o == nil:
		case o.Topic == k.Topic && other.Format != s.Format:
			return invalid("topic", "the topic %q carries the format %s, for %q", k.Topic, other.Format, other.Name)
		case k.RetryTopic == o.RetryTopic || k.RetryTopic == o.Topic || k.Topic == o.RetryTopic:
			return invalid("retryTopic", "a retry topic is one subscriber's own, and this would share one with %q", other.Name)
		}
	}
	return cmp.Or(checkTopic("topic", k.Topic, tenant), checkTopic("retryTopic", k.RetryTopic, tenant))
}
