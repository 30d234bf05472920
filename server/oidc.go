package server

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"
	"unicode"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/assent-bpm/assent/flow"
)

const (
	oidcRoot     = "/auth/oidc"
	oidcCallback = oidcRoot + "/callback"

	journeyLifetime = 10 * time.Minute
	providerTimeout = 15 * time.Second
	longestNext     = 2000
)

// OIDC is an OpenID Connect provider, at which /auth/oidc/callback is registered as the redirect address.
// It says who someone is. Their rights always come from the directory.
type OIDC struct {
	Issuer       string
	ClientID     string
	ClientSecret string // empty for a public client
	// Claim is the claim of the ID token that is the user's id, by default "sub". Name only one that people cannot edit.
	// With "email", the address must be verified, and finds the one user who has it.
	Claim string
	// AddUsers adds someone whom the directory does not list, as an ordinary user. Otherwise they are refused.
	AddUsers bool
	// Tenant is the one whose users these are.
	Tenant string
}

// Check refuses settings with which nobody could sign in safely.
func (o OIDC) Check() error {
	issuer, err := url.Parse(o.Issuer)
	if err != nil || issuer.Scheme != "https" && (issuer.Scheme != "http" || !isLoopback(issuer.Host)) {
		return fmt.Errorf("the OIDC issuer is %q, and must begin with https://, unless it is on loopback", o.Issuer)
	}
	return nil
}

// WithOIDC lets people sign in at a provider. Behind a proxy it needs [WithPublicURL].
func WithOIDC(settings OIDC) Option {
	return func(s *server) { s.oidc = &provider{OIDC: settings, client: &http.Client{Timeout: providerTimeout}} }
}

// provider is first asked for its settings when someone signs in, so the server starts even while it is down.
type provider struct {
	OIDC
	client     *http.Client
	discovered atomic.Pointer[oidc.Provider]
}

func (p *provider) discover(ctx context.Context) (*oidc.Provider, error) {
	if known := p.discovered.Load(); known != nil {
		return known, nil
	}
	if err := p.Check(); err != nil {
		return nil, err
	}
	found, err := oidc.NewProvider(oidc.ClientContext(ctx, p.client), p.Issuer)
	if err != nil {
		return nil, fmt.Errorf("reading the OIDC provider's settings: %w", err)
	}
	p.discovered.Store(found)
	return found, nil
}

func (c *call) oauth(at *oidc.Provider) *oauth2.Config {
	s := c.server
	callback := url.URL{Scheme: "http", Host: c.request.Host} // the provider accepts only one that is registered
	if s.publicURL != nil {
		callback = *s.publicURL
	} else if s.secure(c.request) {
		callback.Scheme = "https"
	}
	callback.Path = s.prefix + oidcCallback
	return &oauth2.Config{
		ClientID: s.oidc.ClientID, ClientSecret: s.oidc.ClientSecret, Endpoint: at.Endpoint(),
		RedirectURL: callback.String(), Scopes: []string{oidc.ScopeOpenID, "profile", "email"},
	}
}

// journey is one browser's trip to the provider. It is kept in a cookie, so that any server can finish it.
type journey struct{ state, nonce, verifier, next string }

func (j journey) String() string {
	return strings.Join([]string{j.state, j.nonce, j.verifier, base64.RawURLEncoding.EncodeToString([]byte(j.next))}, ".")
}

func parseJourney(text string) journey {
	parts := strings.Split(text, ".")
	if len(parts) != 4 {
		return journey{}
	}
	next, _ := base64.RawURLEncoding.DecodeString(parts[3]) // it is checked before it is used
	return journey{parts[0], parts[1], parts[2], string(next)}
}

// inBrowser serves a step that a browser is sent to, and that sends it on.
func (s *server) inBrowser(step func(*call) (next string, err error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		c := s.newCall(w, r)
		c.Engine = s.engine.Tenant(s.oidc.Tenant)
		w.Header().Set("Referrer-Policy", "no-referrer")
		next, err := step(c)
		if err != nil {
			c.failInBrowser(err)
			return
		}
		w.Header().Set("Location", next)
		w.WriteHeader(http.StatusSeeOther)
	})
}

// local returns a path on this site, or else the start page. Browsers read a backslash as a slash, and skip tabs.
func (s *server) local(path string) string {
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || len(path) > longestNext ||
		strings.ContainsFunc(path, func(r rune) bool { return r == '\\' || unicode.IsControl(r) }) {
		return s.prefix + "/"
	}
	return path
}

func (c *call) beginOIDC() (string, error) {
	at, err := c.server.oidc.discover(c.ctx)
	if err != nil {
		c.logger.ErrorContext(c.ctx, "a sign-in with OIDC could not begin", "error", err)
		return "", newProblem(http.StatusBadGateway, kindInternal, "the provider could not be reached; the server's log says why")
	}
	j := journey{rand.Text(), rand.Text(), oauth2.GenerateVerifier(), c.server.local(c.request.URL.Query().Get("next"))}
	c.setCookie(oidcCookie, j.String(), journeyLifetime)
	return c.oauth(at).AuthCodeURL(j.state, oidc.Nonce(j.nonce), oauth2.S256ChallengeOption(j.verifier)), nil
}

func same(secret, given string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(secret), []byte(given)) == 1
}

func (c *call) finishOIDC() (string, error) {
	j, query := parseJourney(c.server.cookie(c.request, oidcCookie)), c.request.URL.Query()
	if !same(j.state, query.Get("state")) {
		return "", malformed("this sign-in did not begin in this browser, or took more than ten minutes: begin again")
	}
	if c.setCookie(oidcCookie, "", 0); query.Has("error") {
		return "", newProblem(http.StatusUnauthorized, kindUnauthenticated, "the provider refused: %.80q", query.Get("error"))
	}
	claims, err := c.redeem(query.Get("code"), j)
	if err != nil {
		c.logger.WarnContext(c.ctx, "a sign-in with OIDC failed", "error", err)
		return "", newProblem(http.StatusUnauthorized, kindUnauthenticated, "the provider's answer could not be verified; the server's log says why")
	}
	id, err := c.userOf(claims)
	if err == nil {
		_, err = c.begin(c.Accounts.Open(c.ctx, id, flow.ByOIDC))
	}
	return c.server.local(j.next), err
}

// redeem trades a code for the claims of an ID token that was issued for this journey.
func (c *call) redeem(code string, j journey) (claims flow.Variables, _ error) {
	p := c.server.oidc
	ctx := oidc.ClientContext(c.ctx, p.client)
	at, err := p.discover(ctx)
	if err != nil {
		return nil, err
	}
	tokens, err := c.oauth(at).Exchange(ctx, code, oauth2.VerifierOption(j.verifier))
	if err != nil {
		return nil, err
	}
	signed, _ := tokens.Extra("id_token").(string) // none fails the check below
	token, err := at.Verifier(&oidc.Config{ClientID: p.ClientID}).Verify(ctx, signed)
	if err != nil {
		return nil, err
	}
	if err := token.Claims(&claims); err != nil {
		return nil, err
	}
	if party := cmp.Or(claim(claims, "azp"), p.ClientID); party != p.ClientID || !same(j.nonce, token.Nonce) {
		return nil, fmt.Errorf("the ID token is of another sign-in, at the client %.80q", party)
	}
	return claims, nil
}
