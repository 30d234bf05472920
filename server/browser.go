package server

import (
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"
)

// DemoKey is the name of an API key that works only [WithDemo].
const DemoKey = "assent:demo"

const (
	sessionCookie = "assent_session"
	deviceCookie  = "assent_device"
	oidcCookie    = "assent_oidc"
)

// signInSettings say how browsers reach the server, and how people prove who they are.
type signInSettings struct {
	origins   *http.CrossOriginProtection
	publicURL *url.URL
	proxies   []netip.Prefix
	identity  func(*http.Request) (Identity, error)
	hostPage  string // where the host signs people in
	oidc      *provider
	demo      net.Addr // the listener's
}

// Identity is someone whom a host has signed in.
type Identity struct {
	Tenant string
	User   string // empty for nobody
}

// WithIdentity lets a host say who sends each request that has no API key. Their rights come from the directory.
// An error fails the request. Passwords of Assent's own then let nobody in.
func WithIdentity(identify func(*http.Request) (Identity, error)) Option {
	return func(s *server) { s.identity = identify }
}

// WithSignInPage goes with [WithIdentity]. The console sends someone who is not signed in to this address
// of the host's, with the path to come back to in the parameter next.
func WithSignInPage(address string) Option { return func(s *server) { s.hostPage = address } }

// takesPasswords is false behind a host's sign-in, whose second factor or lock-out a password here would get round.
func (s *server) takesPasswords() bool { return s.identity == nil }

// WithPublicURL states the scheme and host by which browsers reach the server through a proxy. With https, cookies are Secure.
func WithPublicURL(public *url.URL) Option {
	return func(s *server) {
		s.publicURL = &url.URL{Scheme: public.Scheme, Host: public.Host}
		_ = s.origins.AddTrustedOrigin(s.publicURL.String()) // one with no scheme or host is simply not trusted
	}
}

// WithTrustedProxies believes the X-Forwarded-For of these addresses, so that wrong passwords are counted by their real source.
func WithTrustedProxies(proxies ...netip.Prefix) Option {
	return func(s *server) { s.proxies = append(s.proxies, proxies...) }
}

// WithDemo lets the [DemoKey] in, and lets anyone on this machine pick one of the demo's people without
// a password. That needs a listener on loopback, and a request that has come through no proxy.
func WithDemo(listener net.Addr) Option { return func(s *server) { s.demo = listener } }

func isLoopback(hostPort string) bool {
	host := (&url.URL{Host: hostPort}).Hostname()
	address, _ := netip.ParseAddr(host) // a name is no address
	return host == "localhost" || address.IsLoopback()
}

// servesDemo also checks the names that the browser used, since a stranger's page can make its own resolve to loopback.
func (s *server) servesDemo(r *http.Request) bool {
	if s.demo == nil || s.publicURL != nil && !isLoopback(s.publicURL.Host) {
		return false
	}
	for name := range r.Header {
		if name = strings.ToLower(name); name == "via" || strings.Contains(name, "forwarded") ||
			strings.HasSuffix(name, "real-ip") || strings.HasSuffix(name, "client-ip") || strings.HasSuffix(name, "connecting-ip") {
			return false
		}
	}
	if origin := r.Header.Get("Origin"); origin != "" {
		if page, err := url.Parse(origin); err != nil || !isLoopback(page.Host) {
			return false
		}
	}
	return isLoopback(s.demo.String()) && isLoopback(r.RemoteAddr) && isLoopback(r.Host)
}

// source is where a request comes from: the nearest address that is no trusted proxy's, or for IPv6 its network.
func (s *server) source(r *http.Request) string {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	if err != nil {
		return r.RemoteAddr
	}
	address := peer.Addr().Unmap()
	for _, hop := range slices.Backward(strings.Split(strings.Join(r.Header.Values("X-Forwarded-For"), ","), ",")) {
		earlier, err := netip.ParseAddr(strings.TrimSpace(hop))
		if err != nil || !slices.ContainsFunc(s.proxies, func(p netip.Prefix) bool { return p.Contains(address) }) {
			break
		}
		address = earlier.Unmap()
	}
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// secure believes X-Forwarded-Proto from anyone, since a false one only makes its sender's own cookie stricter.
func (s *server) secure(r *http.Request) bool {
	return r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" || s.publicURL != nil && s.publicURL.Scheme == "https"
}

// cookieName has the strongest prefix that fits. With __Host-, a neighbouring domain cannot plant the cookie.
func (s *server) cookieName(r *http.Request, name string) string {
	switch {
	case !s.secure(r):
		return name
	case s.prefix == "":
		return "__Host-" + name
	}
	return "__Secure-" + name
}

func (s *server) cookie(r *http.Request, name string) string {
	cookie, err := r.Cookie(s.cookieName(r, name))
	if err != nil {
		return ""
	}
	return cookie.Value
}

// setCookie with no value removes it, and with no lifetime makes one that goes when the browser closes.
// It is Lax, so that a link in a notice finds its reader signed in.
func (c *call) setCookie(name, value string, lifetime time.Duration) {
	cookie := &http.Cookie{ //nolint:gosec // Secure wherever the browser would send it back
		Name: c.server.cookieName(c.request, name), Value: value, Path: c.server.prefix + "/", MaxAge: int(lifetime.Seconds()),
		HttpOnly: true, Secure: c.server.secure(c.request), SameSite: http.SameSiteLaxMode,
	}
	if value == "" {
		cookie.MaxAge = -1
	}
	http.SetCookie(c.w, cookie)
}
