package server_test

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/server"
)

type claims map[string]any

var encode = base64.RawURLEncoding.EncodeToString

// provider is a mock of an OpenID Connect provider, with a server that trusts it.
type provider struct {
	*httptest.Server
	t       *testing.T
	engine  *assent.Engine
	site    offline
	signer  *rsa.PrivateKey
	request url.Values // of the browser that was last sent here
	claims  claims
}

func newProvider(t *testing.T, settings server.OIDC, users ...flow.User) *provider {
	t.Helper()
	key := enginetest.Must(rsa.GenerateKey(rand.Reader, 2048))(t)
	mux := http.NewServeMux()
	p := &provider{Server: httptest.NewServer(mux), t: t, engine: enginetest.Open(t), signer: key}
	t.Cleanup(p.Close)
	answer := func(w http.ResponseWriter, body claims) {
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(body); err != nil {
			t.Error(err)
		}
	}
	mux.HandleFunc("GET /.well-known/openid-configuration", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, claims{"issuer": p.URL, "authorization_endpoint": p.URL + "/ask", "token_endpoint": p.URL + "/token", "jwks_uri": p.URL + "/keys"})
	})
	mux.HandleFunc("GET /keys", func(w http.ResponseWriter, _ *http.Request) {
		answer(w, claims{"keys": []claims{{"kty": "RSA", "n": encode(key.N.Bytes()), "e": "AQAB"}}})
	})
	mux.HandleFunc("POST /token", func(w http.ResponseWriter, r *http.Request) {
		_, secret, _ := r.BasicAuth()
		proof := sha256.Sum256([]byte(r.FormValue("code_verifier")))
		if secret != "shh" || r.FormValue("code") != "the-code" || encode(proof[:]) != p.request.Get("code_challenge") ||
			r.FormValue("redirect_uri") != "https://approvals.example/auth/oidc/callback" {
			w.WriteHeader(http.StatusBadRequest)
			return
		}
		answer(w, claims{"access_token": "x", "token_type": "Bearer", "id_token": p.idToken()})
	})
	settings.Issuer, settings.ClientID, settings.ClientSecret = p.URL, "assent", "shh"
	p.site = newOffline(p.engine, server.WithOIDC(settings), server.WithPublicURL(&url.URL{Scheme: "https", Host: "approvals.example"}))
	enginetest.Check(t, p.engine.Directory.PutUsers(t.Context(), users...))
	return p
}

func (p *provider) idToken() string {
	all := claims{"iss": p.URL, "aud": "assent", "exp": time.Now().Add(time.Hour).Unix(), "nonce": p.request.Get("nonce"), "sub": "someone"}
	maps.Copy(all, p.claims)
	signed := encode([]byte(`{"alg":"RS256"}`)) + "." + encode(enginetest.Must(json.Marshal(all))(p.t))
	digest := sha256.Sum256([]byte(signed))
	return signed + "." + encode(enginetest.Must(rsa.SignPKCS1v15(nil, p.signer, crypto.SHA256, digest[:]))(p.t))
}

func (p *provider) get(path string, after *httptest.ResponseRecorder) *httptest.ResponseRecorder {
	var cookies []string
	for _, cookie := range after.Header().Values("Set-Cookie") {
		pair, _, _ := strings.Cut(cookie, ";")
		cookies = append(cookies, pair)
	}
	return p.site.send("GET", path, "192.0.2.1:1", "", headers{"Cookie": strings.Join(cookies, "; ")})
}

func (p *provider) begin(next string) *httptest.ResponseRecorder {
	begun := p.get("/auth/oidc?next="+url.QueryEscape(next), httptest.NewRecorder())
	p.request = enginetest.Must(url.Parse(begun.Header().Get("Location")))(p.t).Query()
	return begun
}

func (p *provider) callback() string {
	return "/auth/oidc/callback?session_state=1&code=the-code&state=" + p.request.Get("state")
}

// signsIn makes the whole trip, and checks who is signed in after it: "" for nobody.
func (p *provider) signsIn(with claims, want string) {
	p.t.Helper()
	p.claims = with
	begun := p.begin("/")
	back := p.get(p.callback(), begun)
	var me struct{ User flow.User }
	enginetest.Check(p.t, json.Unmarshal(p.get("/api/v1/me", back).Body.Bytes(), &me))
	if me.User.ID != want || back.Code >= 500 {
		p.t.Errorf("%v signs in as %q, want %q: %d %s", with, me.User.ID, want, back.Code, back.Body)
	}
}

func TestOIDCTrustsOnlyATokenForThisSignIn(t *testing.T) {
	p := newProvider(t, server.OIDC{}, flow.User{ID: "someone", Email: "a@example.com"}, flow.User{ID: "gone", Disabled: true},
		flow.User{ID: "dee", Properties: flow.Variables{flow.DemoProperty: true}})
	p.signsIn(nil, "someone")
	for _, wrong := range []claims{
		{"nonce": "other"}, {"nonce": ""}, {"aud": "other"}, {"azp": "other"}, {"iss": "https://other.example"}, {"exp": 1},
		{"sub": "gone"}, {"sub": "dee"}, {"sub": ""}, {"sub": "unlisted", "preferred_username": "someone", "email": "a@example.com", "email_verified": true},
	} {
		p.signsIn(wrong, "")
	}

	p.claims = nil
	earlier := p.begin("/")
	p.begin("/")
	for _, otherBrowser := range []*httptest.ResponseRecorder{earlier, httptest.NewRecorder()} {
		for _, callback := range []string{p.callback(), "/auth/oidc/callback?code=the-code&state="} {
			if answer := p.get(callback, otherBrowser); answer.Code != http.StatusBadRequest {
				t.Errorf("another browser gets %d", answer.Code)
			}
		}
	}
	p.signer = enginetest.Must(rsa.GenerateKey(rand.Reader, 2048))(t)
	p.signsIn(nil, "")
}

func TestOIDCByAddress(t *testing.T) {
	p := newProvider(t, server.OIDC{Claim: "email", AddUsers: true}, flow.User{ID: "kim", Email: "Kim@example.com"},
		flow.User{ID: "a", Email: "shared@example.com"}, flow.User{ID: "b", Email: "shared@example.com"}, flow.User{ID: "old@example.com"})
	for address, user := range map[string]string{
		"kim@EXAMPLE.com": "kim", "\u212Aim@example.com": "", "shared@example.com": "", "old@example.com": "", "New@example.com": "new@example.com",
	} {
		p.signsIn(claims{"email": address}, "")
		p.signsIn(claims{"email": address, "email_verified": true, "name": "Nia", "rights": []string{"administrator"}}, user)
	}
	if added := enginetest.Must(p.engine.Directory.User(t.Context(), "new@example.com"))(t); added.Name != "Nia" || added.Rights != nil {
		t.Errorf("it added %+v", added)
	}
}

func TestOIDCByAnotherClaim(t *testing.T) {
	p := newProvider(t, server.OIDC{Claim: "staff_id"}, flow.User{ID: "1790000000000000123"}, flow.User{ID: "someone"})
	p.signsIn(claims{"staff_id": 1790000000000000123}, "1790000000000000123")
	p.signsIn(nil, "")
}

func TestOIDCComesBackOnlyToThisSite(t *testing.T) {
	p := newProvider(t, server.OIDC{}, flow.User{ID: "someone"})
	for next, want := range map[string]string{
		"/tasks/7?tab=a.b": "/tasks/7?tab=a.b", "": "/", "https://other.example": "/", "//other.example": "/", `/\other.example`: "/", "/\t/other.example": "/",
	} {
		begun := p.begin(next)
		if got := p.get(p.callback(), begun).Header().Get("Location"); got != want {
			t.Errorf("%q leads to %q, want %q", next, got, want)
		}
	}
}

func TestAFailureOfOIDCIsAPage(t *testing.T) {
	isPage := func(answer *httptest.ResponseRecorder, status int, text string) {
		t.Helper()
		body := answer.Body.String()
		if answer.Code != status || !strings.HasPrefix(answer.Header().Get("Content-Type"), "text/html") ||
			!strings.Contains(body, text) || !strings.Contains(body, `<a href="/">`) {
			t.Errorf("want a page with %d and %q, got %d %s", status, text, answer.Code, body)
		}
	}
	p := newProvider(t, server.OIDC{})
	p.claims = claims{"sub": "<b>"}
	begun := p.begin("/")
	isPage(p.get(p.callback(), begun), http.StatusForbidden, "does not list &#34;&lt;b&gt;&#34;")
	isPage(p.get(p.callback()+"&error=access_denied", begun), http.StatusUnauthorized, "access_denied")

	down := newProvider(t, server.OIDC{})
	down.Close()
	isPage(down.begin("/"), http.StatusBadGateway, "could not be reached")
}
