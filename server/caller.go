package server

import (
	"cmp"
	"errors"
	"net/http"
	"strings"

	"github.com/assent-bpm/assent/flow"
)

// caller is a key or a person. In an operation that is open to anyone, it is the zero value.
type caller struct {
	tenant string
	person *flow.Session // nil for a key
	demo   bool

	subscriber string // whose token it is, in the operations on receipts
}

// A scheme finds the secret of a key in a request.
type scheme struct {
	name   string
	secret func(*http.Request) (string, bool)
}

var (
	bearerKey = scheme{"Bearer", func(r *http.Request) (string, bool) {
		name, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		return strings.TrimSpace(secret), strings.EqualFold(name, "Bearer")
	}}
	basicKey = scheme{"Basic", func(r *http.Request) (string, bool) {
		_, secret, ok := r.BasicAuth()
		return secret, ok
	}}
)

// admit finds out who sends a request, and refuses them unless they are in its audience.
func (s *server) admit(r *http.Request, to audience, schemes []scheme) (caller, error) {
	if to == anyone {
		return caller{}, s.checkOrigin(r)
	}
	if to == subscribersOnly {
		return s.identifySubscriber(r)
	}
	who, err := s.identify(r, schemes)
	if err == nil && !to.includes(who) {
		err = flow.ErrForbidden.Refuse("this operation is for %s only", to)
	}
	return who, err
}

// checkOrigin refuses a change that another site's page asks for with this site's cookies.
func (s *server) checkOrigin(r *http.Request) error {
	if s.origins.Check(r) != nil {
		return flow.ErrForbidden.Refuse("the request comes from a page of another site")
	}
	return nil
}

func (s *server) identify(r *http.Request, schemes []scheme) (caller, error) {
	refusal := newProblem(http.StatusUnauthorized, kindUnauthenticated, "sign in, or send an API key in the header Authorization: Bearer KEY")
	wrongKey := false
	for _, scheme := range schemes {
		refusal.challenges = append(refusal.challenges, scheme.name+` realm="assent"`)
		if secret, given := scheme.secret(r); given {
			key, err := s.engine.Keys.Verify(r.Context(), secret)
			if err != nil && !errors.Is(err, flow.ErrNotFound) {
				return caller{}, err
			}
			if err == nil && (key.Name != DemoKey || s.demo != nil) {
				return caller{tenant: key.Tenant, demo: key.Name == DemoKey}, nil
			}
			refusal.Detail, wrongKey = "the API key is unknown, or was revoked", true
		}
	}
	// What is no key of ours may be a token of the host's. A cookie never makes up for it.
	session, found, err := s.vouchedFor(r)
	if err == nil && !found && !wrongKey {
		session, found, err = s.sessionOf(r)
	}
	if !found {
		return caller{}, cmp.Or[error](err, refusal)
	}
	return caller{tenant: session.Tenant, person: &session, demo: session.Method == flow.ByDemo}, s.checkOrigin(r)
}

// vouchedFor asks the host who sends a request.
func (s *server) vouchedFor(r *http.Request) (_ flow.Session, found bool, _ error) {
	if s.identity == nil {
		return flow.Session{}, false, nil
	}
	identity, err := s.identity(r)
	if err != nil || identity.User == "" {
		return flow.Session{}, false, err
	}
	user, err := s.engine.Tenant(identity.Tenant).Directory.User(r.Context(), identity.User)
	if errors.Is(err, flow.ErrNotFound) { // a host need not register its people
		user, err = flow.User{ID: identity.User}, nil
	}
	if err == nil && (user.Disabled || user.Demo()) {
		err = flow.ErrForbidden.Refuse("the user %q is disabled, or one of a demo's people", user.ID)
	}
	return flow.Session{Tenant: identity.Tenant, User: user, Method: flow.ByHost}, err == nil, err
}

func (s *server) sessionOf(r *http.Request) (_ flow.Session, found bool, _ error) {
	secret := s.cookie(r, sessionCookie)
	if secret == "" {
		return flow.Session{}, false, nil
	}
	session, err := s.engine.Accounts.Session(r.Context(), secret)
	if errors.Is(err, flow.ErrNotFound) || session.Method == flow.ByPassword && !s.takesPasswords() {
		return session, false, nil
	}
	return session, err == nil && (session.Method != flow.ByDemo || s.servesDemo(r)), err
}

// identifySubscriber knows only subscribers' tokens, which no other operation does.
func (s *server) identifySubscriber(r *http.Request) (who caller, err error) {
	token, _ := bearerKey.secret(r)
	if who.tenant, who.subscriber, err = s.engine.Subscribers.Verify(r.Context(), token); errors.Is(err, flow.ErrNotFound) {
		refusal := newProblem(http.StatusUnauthorized, kindUnauthenticated, "send the subscriber's token, in the header Authorization: Bearer TOKEN")
		refusal.challenges = []string{bearerKey.name + ` realm="assent"`}
		return who, refusal
	}
	return who, err
}
