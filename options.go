package assent

import (
	"fmt"
	"log/slog"
	"slices"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/delivery"
	"github.com/assent-bpm/assent/internal/engine"
	"github.com/assent-bpm/assent/internal/hosts"
	"github.com/assent-bpm/assent/internal/httptask"
	"github.com/assent-bpm/assent/internal/jobs"
	"github.com/assent-bpm/assent/internal/model"
)

// Option changes a default of [Open].
type Option func(*settings)

type settings struct {
	engine.Config
	handlers map[string]flow.Handler
	hosts    []string
	headers  []string
	http     httptask.Sender
	upkeep   jobs.Upkeep
	manual   bool
	scratch  bool
	existing bool
	missing  string // names what an option was given nil for

	relay                delivery.Config
	mailServer, mailFrom string
}

func newSettings(options []Option) (*settings, error) {
	s := &settings{
		Config:   engine.Config{Clock: time.Now, Zone: time.UTC, History: flow.HistoryAudit, Logger: slog.Default(), Functions: map[string]flow.Function{}},
		handlers: map[string]flow.Handler{},
		relay:    delivery.Config{Handlers: map[string]flow.EventHandler{}},
	}
	for _, option := range options {
		option(s)
	}
	levels := []flow.HistoryLevel{flow.HistoryNone, flow.HistoryActivity, flow.HistoryAudit, flow.HistoryFull}
	switch {
	case !slices.Contains(levels, s.History):
		return nil, flow.ErrInvalid.Refuse("the history level is %q, and must be one of %v", s.History, levels)
	case s.Clock == nil || s.Zone == nil || s.Logger == nil:
		return nil, flow.ErrInvalid.Refuse("the clock, zone and logger may not be nil")
	case s.missing != "":
		return nil, flow.ErrInvalid.Refuse("%s may not be nil", s.missing)
	case s.upkeep.Retention < 0 || s.upkeep.VerifyEvery < 0:
		return nil, flow.ErrInvalid.Refuse("the retention and the interval of verification may not be negative")
	case s.handlers[""] != nil:
		return nil, flow.ErrInvalid.Refuse("a handler needs a topic")
	}
	allowed, err := hosts.Parse(s.hosts...)
	if err != nil {
		return nil, flow.ErrInvalid.Refuse("%v", err)
	}
	headers, err := allowed.ParseHeaders(s.headers...)
	if err != nil {
		return nil, flow.ErrInvalid.Refuse("%v", err)
	}
	s.http = httptask.Sender{Allowed: allowed, Headers: headers}
	if s.handlers[model.HTTPTopic] == nil {
		s.handlers[model.HTTPTopic] = s.http.Handle
	}
	return s, s.completeRelay()
}

func (s *settings) require(given bool, format string, args ...any) {
	if !given {
		s.missing = fmt.Sprintf(format, args...)
	}
}

func (s *settings) served() engine.Served {
	return engine.Served{
		Function: func(name string) bool { return s.Functions[name] != nil },
		Webhook:  s.relay.WebhookWarning,
		Service: func(service *model.Service) string {
			topic := service.Topic.Source()
			if topic == model.HTTPTopic {
				return s.http.Warning(service)
			}
			if s.handlers[topic] == nil {
				return fmt.Sprintf("no handler is registered for its topic %q, so its jobs wait for an outside worker", topic)
			}
			return ""
		},
	}
}

// WithHistory sets how much history is kept. The default is [flow.HistoryAudit].
func WithHistory(level flow.HistoryLevel) Option { return func(s *settings) { s.History = level } }

// WithZone sets the zone of timers and due dates that state none. The default is UTC.
func WithZone(zone *time.Location) Option { return func(s *settings) { s.Zone = zone } }

// WithClock replaces the clock, for tests.
func WithClock(now func() time.Time) Option { return func(s *settings) { s.Clock = now } }

// WithLogger replaces slog's default logger.
func WithLogger(logger *slog.Logger) Option { return func(s *settings) { s.Logger = logger } }

// WithFunction lets models call a function: "rates.limit" as ${rates.limit(dept)},
// or "com.acme.Audit" as a listener's class. To read the database, it uses [TxOr].
//
// Its error refuses the command as [flow.ErrEvaluation]. Someone who has signed in is shown the words of
// a [*flow.Error] only. Those of any other error are logged.
func WithFunction(name string, f flow.Function) Option {
	return func(s *settings) {
		s.require(f != nil, "the function %q", name)
		s.Functions[name] = f
	}
}

// WithHandler serves the service tasks of a topic, in every tenant. A task's Java class or delegate is its topic.
// The topic "assent.http" replaces the sending of HTTP tasks.
func WithHandler(topic string, handler flow.Handler) Option {
	return func(s *settings) {
		s.require(handler != nil, "the handler of %q", topic)
		s.handlers[topic] = handler
	}
}

// WithHTTPHosts lets HTTP tasks and models' webhooks call some hosts, such as "hr.example.com", "10.0.0.7:8443" or "*.example.com".
// By default they can call none.
func WithHTTPHosts(allowed ...string) Option {
	return func(s *settings) { s.hosts = append(s.hosts, allowed...) }
}

// WithHTTPHeaders adds a header to every request of an HTTP task for an origin that [WithHTTPHosts] allows, as in
// "https://erp.example.com Authorization: Bearer TOKEN". The token then stands in no model and no database.
func WithHTTPHeaders(entries ...string) Option {
	return func(s *settings) { s.headers = append(s.headers, entries...) }
}

// WithDirectory replaces the built-in directory by the host's own. To read the database, it uses [TxOr].
func WithDirectory(directory flow.Directory) Option {
	return func(s *settings) {
		s.require(directory != nil, "the directory")
		s.Directory = directory
	}
}

// WithoutBackground leaves jobs and deliveries to another server on the same database, or to [Jobs.Drain] and [Deliveries.Drain].
func WithoutBackground() Option { return func(s *settings) { s.manual = true } }

// WithoutMigration refuses a database whose tables are missing or out of date, in place of changing it.
func WithoutMigration() Option { return func(s *settings) { s.existing = true } }

// WithScratchTables works in empty tables of its own, which Close drops. It never touches existing data.
func WithScratchTables() Option { return func(s *settings) { s.scratch = true } }
