// Package server is Assent's REST API, as an http.Handler that a host can mount.
//
//	/                     the console
//	/api/v1               the operations, for those who have an API key or have signed in
//	/api/v1/openapi.json  their description
//	/auth/oidc            where a browser goes to sign in with OpenID Connect
//	/external-job-api     Flowable's protocol for outside workers, which needs a key
//	/healthz              200 while the database answers
package server

import (
	"log/slog"
	"net/http"
	"path"
	"strings"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/internal/room"
)

const (
	apiRoot    = "/api/v1"
	workerRoot = "/external-job-api"
)

// Option changes a default of [New].
type Option func(*server)

// WithPrefix serves everything below a path, for a host that mounts the handler there:
//
//	mux.Handle("/approvals/", server.New(engine, server.WithPrefix("/approvals")))
func WithPrefix(prefix string) Option {
	return func(s *server) { s.prefix = strings.TrimSuffix(path.Join("/", prefix), "/") }
}

// WithLogger replaces slog's default logger, which gets the errors that callers are not shown.
func WithLogger(logger *slog.Logger) Option { return func(s *server) { s.logger = logger } }

type server struct {
	engine *assent.Engine
	logger *slog.Logger
	prefix string
	room   room.Room
	signInSettings
}

// New returns the handler of an engine. Callers prove themselves with the engine's [assent.Keys] or [assent.Accounts].
func New(engine *assent.Engine, options ...Option) http.Handler {
	s := &server{engine: engine, logger: slog.Default(), room: room.New()}
	s.origins = http.NewCrossOriginProtection()
	for _, option := range options {
		option(s)
	}
	operations := http.NewServeMux()
	api, audiences := newAPI(operations, s.prefix+apiRoot), map[string]audience{}
	for tag, register := range map[string]func(resource){
		"Deployments": deployments, "Definitions": definitions, "Instances": instances, "Tasks": tasks, "History": history,
		"Processes": processes, "Requests": requests, "Decisions": decisions,
		"Jobs": jobs, "Calendars": calendars, "Users": users, "Organisation": organisation, "Sign-in": signIn, "Me": me, "Keys": keys,
		"Subscribers": subscribers, "Deliveries": deliveries, "Notices": notices,
		"Models": models, "Designs": designs, "Node types": nodeTypes,
	} {
		register(resource{api: api, tag: tag, audiences: audiences})
	}
	audienceOf := func(r *http.Request) audience {
		_, pattern := operations.Handler(r)
		if pattern == "" {
			return keysAndUsers // who are told that there is no such operation
		}
		return audiences[strings.Replace(pattern, s.prefix+apiRoot, "", 1)]
	}
	forWorkers := func(*http.Request) audience { return keysOnly }

	mux := http.NewServeMux()
	if s.oidc != nil {
		mux.Handle("GET "+s.prefix+oidcRoot, s.inBrowser((*call).beginOIDC))
		mux.Handle("GET "+s.prefix+oidcCallback, s.inBrowser((*call).finishOIDC))
	}
	s.mountConsole(mux)
	mux.HandleFunc("GET "+s.prefix+"/healthz", s.health)
	mux.Handle("GET "+s.prefix+apiRoot+"/openapi.json", document(api))
	mux.Handle(s.prefix+apiRoot+"/", s.guarded(wholeQuery(routed(operations)), audienceOf, bearerKey))
	mux.Handle(s.prefix+workerRoot+"/", s.guarded(routed(workerRoutes(s.prefix+workerRoot)), forWorkers, bearerKey, basicKey))
	return inert(routed(mux))
}

// inert keeps a browser from running, guessing at or storing an answer, which may be a stranger's file.
func inert(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'; frame-ancestors 'none'")
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// routed answers a request that matches no route as every other error is answered.
func routed(mux *http.ServeMux) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, pattern := mux.Handler(r); pattern == "" {
			w = unrouted{w, r}
		}
		mux.ServeHTTP(w, r)
	})
}

// unrouted replaces the text of a mux's own 404 or 405.
type unrouted struct {
	http.ResponseWriter
	request *http.Request
}

func (u unrouted) WriteHeader(status int) {
	noRoute(status, u.request).write(u.ResponseWriter)
}

func (unrouted) Write(text []byte) (int, error) { return len(text), nil }

func (s *server) health(w http.ResponseWriter, r *http.Request) {
	if err := s.engine.Ping(r.Context()); err != nil {
		s.logger.ErrorContext(r.Context(), "the database does not answer", "error", err)
		newProblem(http.StatusServiceUnavailable, kindInternal, "the database does not answer").write(w)
		return
	}
	send(w, http.StatusOK, jsonType, []byte(`{"status":"ok"}`+"\n"))
}
