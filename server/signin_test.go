package server_test

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/server"
)

const password = "a long enough password"

var (
	loopback = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: 8080}
	stranger = headers{"Authorization": ""}
	// browser sends the session that the site last handed out.
	browser = headers{"Authorization": "", "Cookie": "assent_session=$assent_session"}
)

func (h headers) with(name, value string) headers {
	more := maps.Clone(h)
	more[name] = value
	return more
}

func signInAs(user, password string, status int) step {
	return step{"POST /sign-in", fmt.Sprintf(`{"user":%q,"password":%q}`, user, password), stranger, status, ""}
}

const givenPassword = `{"password":"the one that was given"}`

// firstSignIn chooses [password] in place of [givenPassword].
func firstSignIn(user string) step {
	return step{"POST /sign-in", fmt.Sprintf(`{"user":%q,"password":"the one that was given","newPassword":%q}`, user, password), stranger, 200, ""}
}

// signedIn adds a user, and returns the headers of their browser.
func (s *site) signedIn(id string, rights ...flow.Right) headers {
	s.t.Helper()
	enginetest.Check(s.t, s.engine.Directory.PutUsers(s.t.Context(), flow.User{ID: id, Rights: rights}))
	s.run(step{send: "PUT /users/" + id + "/password", body: givenPassword, status: 204}, firstSignIn(id))
	return browser.with("Cookie", s.fill(browser["Cookie"]))
}

// signInSteps are the part of [TestEveryOperation] that a person takes.
func signInSteps(s *site) []step {
	s.known["code"] = enginetest.Must(s.engine.Accounts.SetupCode(s.t.Context()))(s.t)
	const setup = `{"code":"$code","user":"root","name":"Root","password":"` + password + `"}`
	return []step{
		{send: "PUT /users/dee", body: `{"name":"Dee","rights":["administrator"],"properties":{"assent:demo":true}}`, status: 200},
		{"GET /sign-in", "", stranger, 200, `{"setup":true,"demo":[{"id":"dee","name":"Dee"}]}`},
		{"POST /sign-in/demo", `{"user":"dee"}`, stranger, 200, `{"method":"demo"}`},
		{"POST /setup", strings.Replace(setup, "$code", "guess", 1), stranger, 403, `{"field":"code"}`},
		{"POST /setup", setup, stranger, 201, `{"user":{"id":"root","rights":["administrator"]}}`},
		{"POST /setup", setup, stranger, 403, ""},
		{"GET /sign-in", "", stranger, 200, `{"setup":false}`},
		{"PUT /me/language", `{"language":"zh"}`, browser, 204, ""},
		{"GET /me", "", browser, 200, `{"user":{"id":"root","name":"Root","language":"zh"},"method":"password"}`},
		{"PUT /me/stand-ins/dee", `{"until":"2999-01-01T00:00:00Z"}`, browser, 204, ""},
		{"GET /me/stand-ins", "", browser, 200, `{"items":[{"holder":"root","standIn":"dee"}]}`},
		{"DELETE /me/stand-ins/dee", "", browser, 204, ""},
		{"PUT /users/root/password", `{"password":"another long password"}`, browser, 403, ""},
		{"PUT /me/password", `{"current":"wrong","password":"another long password"}`, browser, 403, ""},
		{"PUT /me/password", `{"current":"` + password + `","password":"another long password"}`, browser, 200, ""},
		{"PUT /users/张三/password", givenPassword, browser, 204, ""},
		{"POST /sign-out", "", browser, 204, ""},
		{"POST /sign-in", `{"user":"张三","password":"the one that was given"}`, stranger, 409, `{"code":"needsOwnPassword"}`},
		{"POST /sign-in", `{"user":"张三","password":"a guess","newPassword":"` + password + `"}`, stranger, 401, ""},
		{"GET /me", "", browser, 401, ""},
		firstSignIn("张三"),
		signInAs("张三", password, 200),
		{send: "DELETE /users/张三/sessions", status: 204},
		{"GET /me", "", browser, 401, ""},
	}
}

// The operations that are open to more than keys, administrators and those whom [permissions] lets in.
var (
	forAnyone    = strings.Fields("getSignInMethods signIn signInToDemo setUp signOut")
	forDesigners = strings.Fields(`deploy listDeployments getDeployment downloadResource check convert listDefinitions getDefinition
		downloadDefinition disableDefinition enableDefinition listCalendars getCalendar listRoles listGroups listPosts
		listModels createModel importModel editDefinition getModel saveModel deleteModel publishModel exportModel
		checkDesign tryDesign evaluateDesign traceHidden drawDesign listNodeTypes putNodeType deleteNodeType`)
)

func TestEachOperationAdmitsOnlyItsAudience(t *testing.T) {
	s := newSite(t)
	user, designer, administrator := s.signedIn("ann"), s.signedIn("dan", flow.Designer), s.signedIn("ada", flow.Administrator)
	routes, forUsers := s.routes(), map[string]bool{"GET /processes/{process}/insight": true} // a manager needs no right
	for _, p := range permissions {
		forUsers[s.routeOf(routes, p)] = forUsers[s.routeOf(routes, p)] || p.answers != closed
	}
	for route, id := range s.operations() {
		if strings.HasPrefix(id, "sendReceipt") { // they admit none of these
			continue
		}
		ordinary := slices.Contains(forAnyone, id) || forUsers[route]
		for _, who := range []struct {
			headers  headers
			admitted bool
		}{{user, ordinary}, {designer, ordinary || slices.Contains(forDesigners, id)}, {administrator, true}, {nil, !strings.Contains(route+"/", " /me/")}} {
			status := http.StatusForbidden
			if who.admitted {
				status = http.StatusUnprocessableEntity // for its query, and so before it does anything
			}
			s.run(step{send: pathParameter.ReplaceAllString(route, "1") + "?unknown=", headers: who.headers, status: status})
		}
	}
	s.run(step{"GET //external-job-api/jobs", "", administrator, 403, ""}, step{"HEAD /users", "", user, 403, ""}, step{"GET /nothing", "", user, 404, ""})
}

func TestAnAdministratorActsAsThemself(t *testing.T) {
	s := orderSite(t)
	ada, once := s.signedIn("ada", flow.Administrator), "the same key"
	const refused = `{"field":"by"}`
	s.run(
		step{"POST /instances", `{"process":"order","by":"bob"}`, ada, 403, refused},
		step{"POST /instances/cancel", `{"process":"order","businessKey":"1","by":"bob"}`, ada, 403, refused},
		step{"POST /tasks/$task/attachments?name=a&by=bob", "x", ada, 403, refused},
		step{"DELETE /instances/$order?by=bob", "", ada, 403, refused},
		step{"POST /instances", `{"process":"ship"}`, headers{"Idempotency-Key": once}, 201, ""},
		step{"POST /instances", `{"process":"order","variables":{"by":"bob"}}`, ada.with("Idempotency-Key", once), 201, `{"id":"$hers"}`},
		step{"POST /instances/$hers/attachments?name=a", "x", ada, 201, `{"by":"ada"}`},
		step{"GET /instances/$hers", "", ada, 200, `{"starter":"ada","variables":{"by":"bob"}}`},
		step{"POST /instances/$order/terminate", "", ada, 200, `{"outcome":"terminated"}`},
	)
}

func TestASessionFollowsItsUser(t *testing.T) {
	s := newSite(t)
	ann := s.signedIn("ann", flow.Administrator)
	s.run(
		step{"GET /users", "", ann, 200, ""},
		step{"GET /users", "", ann.with("Authorization", "Bearer revoked"), 401, ""},
		step{send: "PATCH /users/ann", body: `{"rights":[]}`, status: 200},
		step{"GET /users", "", ann, 403, ""},
		step{"POST /sign-out", "", ann, 204, ""},
		step{"GET /me", "", ann, 401, ""},
	)
}

func TestASessionIsOfOneTenant(t *testing.T) {
	s := orderSite(t)
	acme := s.engine.Tenant("acme")
	enginetest.Check(t, acme.Directory.PutUsers(t.Context(), flow.User{ID: "ada", Rights: []flow.Right{flow.Administrator}}))
	enginetest.OwnPassword(t, acme, "ada", password)
	s.run(
		signInAs("ada", password, 401),
		step{"POST /sign-in", `{"tenant":"acme","user":"ada","password":"` + password + `"}`, stranger, 200, `{"tenant":"acme"}`},
		step{"GET /instances/$order", "", browser, 404, ""},
		step{"GET /keys?tenant=other", "", browser, 403, ""},
	)
}

func TestAnotherSiteCannotUseTheCookie(t *testing.T) {
	s := newSite(t)
	ann := s.signedIn("ann")
	for _, from := range []headers{ann.with("Sec-Fetch-Site", "cross-site"), ann.with("Sec-Fetch-Site", "same-site"), ann.with("Origin", "https://other.example")} {
		s.run(
			step{"PUT /me/language", `{"language":"zh"}`, from, 403, ""},
			step{"POST /sign-out", "", from, 403, ""},
			step{"POST /sign-in", signInAs("ann", password, 0).body, from, 403, ""},
		)
	}
	s.run(step{"PUT /me/language", `{"language":"zh"}`, ann.with("Origin", s.URL), 204, ""})
}

// offline is a handler that is called with no network, so that a test can say where a request came from.
type offline struct{ http.Handler }

func newOffline(engine *assent.Engine, options ...server.Option) offline {
	return offline{server.New(engine, append(options, server.WithLogger(slog.New(slog.DiscardHandler)))...)}
}

func (o offline) send(method, address, from, body string, with headers) *httptest.ResponseRecorder {
	request, answer := httptest.NewRequest(method, address, strings.NewReader(body)), httptest.NewRecorder()
	request.RemoteAddr = from
	for name, value := range with {
		request.Header.Set(name, value)
	}
	o.ServeHTTP(answer, request)
	return answer
}

func withAnn(t *testing.T, options ...assent.Option) *assent.Engine {
	t.Helper()
	engine := enginetest.Open(t, options...)
	enginetest.Check(t, engine.Directory.PutUsers(t.Context(), flow.User{ID: "ann"}))
	enginetest.OwnPassword(t, engine, "ann", password)
	return engine
}

func TestCookiesAreSecureWhereverTheyCanBe(t *testing.T) {
	engine, public := withAnn(t), server.WithPublicURL(&url.URL{Scheme: "https", Host: "approvals.example"})
	for _, c := range []struct {
		handler            offline
		root, name, ending string
	}{
		{newOffline(engine), "http://localhost", "assent_session=", "; Path=/; HttpOnly; SameSite=Lax"},
		{newOffline(engine), "https://approvals.example", "__Host-assent_session=", "; Path=/; HttpOnly; Secure; SameSite=Lax"},
		{newOffline(engine, public), "http://inner", "__Host-assent_session=", "; Path=/; HttpOnly; Secure; SameSite=Lax"},
		{newOffline(engine, public, server.WithPrefix("/a")), "http://inner/a", "__Secure-assent_session=", "; Path=/a/; HttpOnly; Secure; SameSite=Lax"},
	} {
		cookie := c.handler.send("POST", c.root+"/api/v1/sign-in", "192.0.2.1:1", signInAs("ann", password, 0).body, nil).Header().Get("Set-Cookie")
		pair, _, _ := strings.Cut(cookie, ";")
		me := c.handler.send("GET", c.root+"/api/v1/me", "192.0.2.1:1", "", headers{"Cookie": pair})
		if !strings.HasPrefix(cookie, c.name) || !strings.HasSuffix(cookie, c.ending) || me.Code != http.StatusOK {
			t.Errorf("%s: the cookie is %s, and gets %d", c.root, cookie, me.Code)
		}
	}
}

func TestCookiesAreSecureBehindAProxyThatNobodyDeclared(t *testing.T) {
	answer := newOffline(withAnn(t)).send("POST", "/api/v1/sign-in", "192.0.2.1:1", signInAs("ann", password, 0).body, headers{"X-Forwarded-Proto": "https"})
	if cookie := answer.Header().Get("Set-Cookie"); !strings.Contains(cookie, "; Secure") {
		t.Errorf("the cookie is %s", cookie)
	}
}

func TestWrongPasswordsAreCountedByTheirRealSource(t *testing.T) {
	engine := withAnn(t, assent.WithClock(enginetest.NewClock(t, "2026-01-05T09:01:00Z").Now))
	handler := newOffline(engine, server.WithTrustedProxies(netip.MustParsePrefix("198.51.100.0/24")))
	try := func(from, forwardedFor, password string, status int) http.Header {
		t.Helper()
		answer := handler.send("POST", "/api/v1/sign-in", from, signInAs("ann", password, 0).body, headers{"X-Forwarded-For": forwardedFor})
		if answer.Code != status {
			t.Fatalf("from %s for %s: got %d %s, want %d", from, forwardedFor, answer.Code, answer.Body, status)
		}
		return answer.Header()
	}
	for i := range 5 {
		try("192.0.2.1:1", fmt.Sprint("203.0.113.", i), "wrong", 401) // which is no proxy
	}
	if wait := try("198.51.100.7:1", "203.0.113.9, 192.0.2.1", password, 429).Get("Retry-After"); wait != "240" {
		t.Errorf("it is told to wait %s seconds", wait)
	}
	try("198.51.100.7:1", "192.0.2.2", password, 200)
}

func TestTheDemoStaysOnThisMachine(t *testing.T) {
	engine := withAnn(t)
	dee := flow.User{ID: "dee", Rights: []flow.Right{flow.Administrator}, Properties: flow.Variables{flow.DemoProperty: true}}
	enginetest.Check(t, engine.Directory.PutUsers(t.Context(), dee))
	const here, local = "http://localhost:8080/api/v1", "127.0.0.1:1"
	demo := newOffline(engine, server.WithDemo(loopback))
	pair, _, _ := strings.Cut(demo.send("POST", here+"/sign-in/demo", local, `{"user":"dee"}`, nil).Header().Get("Set-Cookie"), ";")
	session := headers{"Cookie": pair}
	key := headers{"Authorization": "Bearer " + enginetest.Must(engine.Keys.Create(t.Context(), server.DemoKey))(t).Secret}
	want := func(what string, answer *httptest.ResponseRecorder, status int) {
		t.Helper()
		if answer.Code != status {
			t.Errorf("%s: got %d %s, want %d", what, answer.Code, answer.Body, status)
		}
	}
	want("a real user", demo.send("POST", here+"/sign-in/demo", local, `{"user":"ann"}`, nil), 403)
	for _, who := range []headers{session, key} {
		want("reading", demo.send("GET", here+"/users", local, "", who), 200)
		want("making a key", demo.send("POST", here+"/keys", local, `{"name":"k"}`, who), 403)
		want("setting a password", demo.send("PUT", here+"/users/ann/password", local, `{"password":"`+password+`"}`, who), 403)
		want("afterwards", newOffline(engine).send("GET", here+"/users", local, "", who), 401)
	}
	for what, c := range map[string]struct {
		handler    offline
		root, from string
		with       headers
	}{
		"no demo":         {newOffline(engine), here, local, session},
		"a wide listener": {newOffline(engine, server.WithDemo(&net.TCPAddr{IP: net.IPv4zero})), here, local, session},
		"a public URL":    {newOffline(engine, server.WithDemo(loopback), server.WithPublicURL(&url.URL{Scheme: "http", Host: "a.example"})), here, local, session},
		"another machine": {demo, here, "192.0.2.1:1", session},
		"another name":    {demo, "http://localhost.example/api/v1", local, session},
		"X-Forwarded-For": {demo, here, local, session.with("X-Forwarded-For", "127.0.0.1")},
		"Forwarded":       {demo, here, local, session.with("Forwarded", "for=192.0.2.1")},
		"X-Real-IP":       {demo, here, local, session.with("X-Real-IP", "192.0.2.1")},
		"a silent proxy":  {demo, here, local, session.with("Origin", "https://a.example").with("Sec-Fetch-Site", "same-origin")},
	} {
		want(what, c.handler.send("POST", c.root+"/sign-in/demo", c.from, `{"user":"dee"}`, c.with), 403)
		want(what, c.handler.send("GET", c.root+"/me", c.from, "", c.with), 401)
	}
}

func TestAHostSaysWhoIsSignedIn(t *testing.T) {
	s := newSite(t, server.WithIdentity(func(r *http.Request) (server.Identity, error) {
		user := strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")
		if user == "broken" {
			return server.Identity{User: "ada"}, errors.New("the host's sessions are unreadable")
		}
		return server.Identity{User: user}, nil
	}))
	as := func(user string) headers { return headers{"Authorization": "Bearer " + user} }
	s.run(
		step{send: "POST /users", body: `{"users":[{"id":"ada","rights":["administrator"]},{"id":"gone","disabled":true}]}`, status: 204},
		step{"GET /users", "", as("ada"), 200, ""},
		step{"DELETE /users/gone", "", as("ada").with("Sec-Fetch-Site", "cross-site"), 403, ""},
		step{"GET /me", "", as("unlisted"), 200, `{"user":{"id":"unlisted"},"method":"host"}`},
		step{"GET /users", "", as("unlisted"), 403, ""},
		step{"GET /me", "", as("gone"), 403, ""},
		step{"GET /me", "", as("broken"), 500, ""},
		step{"GET /me", "", stranger, 401, ""},
	)
}

func TestNoPasswordLeadsPastAHostsSignIn(t *testing.T) {
	nobody := server.WithIdentity(func(*http.Request) (server.Identity, error) { return server.Identity{}, nil })
	s := newSite(t, nobody, server.WithSignInPage("/login"))
	enginetest.Check(t, s.engine.Directory.PutUsers(t.Context(), flow.User{ID: "ann"}))
	enginetest.OwnPassword(t, s.engine, "ann", password)
	s.known["assent_session"] = enginetest.Must(s.engine.Accounts.SignIn(t.Context(), flow.Credentials{User: "ann", Password: password}))(t).Secret
	code := enginetest.Must(s.engine.Accounts.SetupCode(t.Context()))(t)
	s.run(
		step{"GET /me", "", browser, 401, ""},
		step{"GET /sign-in", "", stranger, 200, `{"setup":false,"host":{"page":"/login"}}`},
		step{"POST /sign-in", `{"user":"ann","password":"` + password + `"}`, stranger, 403, ""},
		step{"POST /setup", `{"code":"` + code + `","user":"ann","password":"` + password + `"}`, stranger, 403, ""},
	)
}
