package server

import (
	"context"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

const idempotencyHeader = "Idempotency-Key"

// call is one request that has been let in.
type call struct {
	*assent.Engine // as this caller sees it: see [server.viewFor]
	caller

	server    *server
	ctx       context.Context
	w         http.ResponseWriter
	request   *http.Request
	logger    *slog.Logger
	jsonLimit int64

	streams bool // its body is read as the operation goes, so a refusal may come before its end
}

type callKey struct{}

func callOf(ctx context.Context) *call { return ctx.Value(callKey{}).(*call) }

func (s *server) newCall(w http.ResponseWriter, r *http.Request) *call {
	return &call{server: s, ctx: r.Context(), w: w, request: r, logger: s.logger, jsonLimit: maxJSONBytes}
}

// viewFor is the one place that chooses the engine which a caller's operations run on.
// A key gets the whole tenant, and a person only what the engine lets them see and do.
func (s *server) viewFor(who caller, idempotencyKey string) *assent.Engine {
	engine := s.engine.Tenant(who.tenant).Idempotent(idempotencyKey)
	if who.person != nil {
		return engine.As(who.person.User.ID)
	}
	return engine
}

// guarded lets through only those in the audience of a request. It reads nothing of the query or the body.
func (s *server) guarded(next http.Handler, audienceOf func(*http.Request) audience, schemes ...scheme) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := s.newCall(w, r)
		var err error
		if c.caller, err = s.admit(r, audienceOf(r), schemes); err != nil {
			c.fail(err)
			return
		}
		c.Engine = s.viewFor(c.caller, r.Header.Get(idempotencyHeader))
		next.ServeHTTP(w, r.WithContext(context.WithValue(c.ctx, callKey{}, c)))
	})
}

// wholeQuery refuses a query of which some part would be ignored, since a dropped filter selects everything.
func wholeQuery(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := checkQuery(r.URL.RawQuery); err != nil {
			callOf(r.Context()).fail(err)
			return
		}
		next.ServeHTTP(w, r)
	})
}

func checkQuery(query string) error {
	parameters, err := url.ParseQuery(query)
	if err != nil {
		return malformed("the query is unreadable: %v", err)
	}
	for name, values := range parameters {
		switch {
		case len(values) > 1:
			return flow.ErrInvalid.Refuse("the parameter %.80q is given more than once", name).OnField(name)
		case values[0] == "" && name != "after": // the first page comes after nothing
			return flow.ErrInvalid.Refuse("the parameter %.80q has no value", name).OnField(name)
		case !isText(values[0]):
			return flow.ErrInvalid.Refuse("the parameter %.80q must be UTF-8 with no NUL character", name).OnField(name)
		}
	}
	return nil
}
