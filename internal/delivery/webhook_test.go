package delivery_test

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

// hook is a web server that remembers its requests.
type hook struct {
	*httptest.Server
	guard    sync.Mutex
	requests []request
}

type request struct {
	*http.Request
	body string
}

func newHook(t *testing.T, answer func(http.ResponseWriter, request)) *hook {
	h := new(hook)
	h.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		h.guard.Lock()
		defer h.guard.Unlock()
		h.requests = append(h.requests, request{r, string(body)})
		answer(w, request{r, string(body)})
	}))
	t.Cleanup(h.Close)
	return h
}

func (h *hook) got() []request {
	h.guard.Lock()
	defer h.guard.Unlock()
	return h.requests
}

func status(code int) func(http.ResponseWriter, request) {
	return func(w http.ResponseWriter, _ request) { w.WriteHeader(code) }
}

func mac(key, text string) string {
	sum := hmac.New(sha256.New, []byte(key))
	sum.Write([]byte(text))
	return base64.StdEncoding.EncodeToString(sum.Sum(nil))
}

func (r request) signedWith(t *testing.T, secret string) {
	t.Helper()
	key := must(base64.StdEncoding.DecodeString(strings.TrimPrefix(secret, "whsec_")))(t)
	same(t, "the signature", r.Header.Get("webhook-signature"), "v1,"+mac(string(key), r.Header.Get("webhook-id")+"."+r.Header.Get("webhook-timestamp")+"."+r.body))
}

func TestAWebhookIsSignedAndKeepsItsSecretsWhenChanged(t *testing.T) {
	r, h := newRig(t), newHook(t, status(http.StatusNoContent))
	made := r.subscribe(flow.Subscriber{Name: "hr", Webhook: &flow.Webhook{URL: h.URL + "/in?key=hush"}})
	shown := must(r.Subscribers.Get(r.ctx, "hr"))(t)
	shown.Events = only(flow.EventEnded)
	must(r.Subscribers.Put(r.ctx, shown))(t)
	id := r.approved()
	r.after(0)
	same(t, "the states", r.states(id), "succeeded(succeeded/1)")
	got, event := h.got()[0], r.events(flow.EventQuery{})[0].ID
	got.signedWith(t, made.Webhook.Secret)
	same(t, "the request", fmt.Sprintln(got.URL, got.Header.Get("Content-Type"), got.Header.Get("webhook-id")), fmt.Sprintln("/in?key=hush application/cloudevents+json", event))
	same(t, "the body", got.body, string(must(r.Deliveries.Payload(r.ctx, event, "hr"))(t)))
}

func TestYudaosPayload(t *testing.T) {
	r, h := newRig(t), newHook(t, status(http.StatusOK))
	r.subscribe(flow.Subscriber{Name: "hr", Format: flow.Yudao, Webhook: &flow.Webhook{URL: h.URL}})
	started := must(r.Instances.Start(r.ctx, flow.Start{Process: "hr-leave", BusinessKey: "7"}))(t)
	must(r.Tasks.Reject(r.ctx, started.Tasks[0].ID, flow.Decision{By: "bob", Comment: "Too long"}))(t)
	r.after(0)
	same(t, "the body", h.got()[0].body, fmt.Sprintf(`{"id":"%s","processDefinitionKey":"hr-leave","status":3,"reason":"Too long","businessKey":"7","messageKey":"%s"}`,
		started.ID, r.events(flow.EventQuery{})[0].ID))
}

func TestARedirectIsAFailure(t *testing.T) {
	r, elsewhere := newRig(t), newHook(t, status(http.StatusOK))
	h := newHook(t, func(w http.ResponseWriter, r request) {
		http.Redirect(w, r.Request, elsewhere.URL, http.StatusTemporaryRedirect)
	})
	r.subscribe(flow.Subscriber{Name: "hr", Webhook: &flow.Webhook{URL: h.URL + "/hush"}})
	r.start()
	r.after(0)
	same(t, "the error", r.events(flow.EventQuery{})[0].Deliveries[0].Error, h.Listener.Addr().String()+" answered 307 Temporary Redirect, and redirects are not followed")
	same(t, "calls elsewhere", len(elsewhere.got()), 0)
}

func TestAnAnswerThatRepeatsTheAddressGivesNoSecretAway(t *testing.T) {
	echo := func(code int) string {
		h := newHook(t, func(w http.ResponseWriter, got request) {
			_, password, _ := got.BasicAuth()
			w.WriteHeader(code)
			_, _ = fmt.Fprintln(w, "unknown:", got.URL, got.URL.Query().Get("key"), path.Base(got.URL.Path), password, got.Header.Get("Authorization"))
		})
		return "http://ann:hush@" + h.Listener.Addr().String() + "/in/hush-in-the-path?key=hush%2Bin-the-query&k=hush"
	}
	for _, subscriber := range []flow.Subscriber{
		{Name: "hook", Webhook: &flow.Webhook{URL: echo(http.StatusNotFound)}},
		{Name: "slack", Chat: &flow.ChatBot{Kind: flow.Slack, URL: echo(http.StatusNotFound)}},
		{Name: "dingtalk", Chat: &flow.ChatBot{Kind: flow.DingTalk, URL: echo(http.StatusOK), Secret: "SEC1"}},
	} {
		r := noticeRig(t)
		r.subscribe(subscriber)
		r.start()
		r.after(0)
		_, quoted, _ := strings.Cut(r.events(flow.EventQuery{})[0].Deliveries[0].Error, "unknown: ")
		same(t, "what is quoted of "+subscriber.Name, quoted, "…?… … … … Basic …")
	}
}

func TestReceipts(t *testing.T) {
	r, h := newRig(t), newHook(t, status(http.StatusAccepted))
	r.subscribe(flow.Subscriber{Name: "hr", Webhook: &flow.Webhook{URL: h.URL}, Attempts: 3, ReceiptSeconds: 10})
	id := r.approved()
	started := r.events(flow.EventQuery{Instance: id})[0].ID
	receive := func(state flow.DeliveryState) {
		check(t, r.Deliveries.Receive(r.ctx, "hr", flow.Receipt{Event: started, State: state, Error: "no such row\x00"}))
	}
	lastError := func() string { return must(r.Deliveries.Event(r.ctx, started))(t).Deliveries[0].Error }
	r.after(0)
	r.after(9 * time.Second)
	same(t, "while it is silent", r.states(id), "waiting(waiting/1) waiting(waiting/0)")
	r.after(time.Second)
	same(t, "the error", lastError(), "no receipt came within 10 seconds")
	r.after(time.Second)
	receive(flow.DeliveryFailed)
	receive(flow.DeliveryFailed)
	same(t, "a failure that is told twice", r.states(id)+lastError(), "waiting(waiting/2) waiting(waiting/0)no such row")
	r.after(2 * time.Second)
	receive(flow.DeliveryFailed)
	same(t, "after the last attempt", r.states(id), "failed(failed/3) waiting(waiting/0)")
	receive(flow.DeliverySucceeded)
	receive(flow.DeliveryFailed)
	r.after(0)
	same(t, "after a late success", r.states(id), "succeeded(succeeded/3) waiting(waiting/1)")
	same(t, "the bytes of a retry", h.got()[2].body, h.got()[0].body)
}

func TestAReceiptMayComeBeforeTheAnswer(t *testing.T) {
	for state, want := range map[flow.DeliveryState]string{flow.DeliverySucceeded: "succeeded false ", flow.DeliveryFailed: "waiting false early"} {
		r := newRig(t)
		h := newHook(t, func(w http.ResponseWriter, got request) {
			if err := r.Deliveries.Receive(r.ctx, "hr", flow.Receipt{Event: flow.EventID(got.Header.Get("webhook-id")), State: state, Error: "early"}); err != nil {
				t.Error(err)
			}
			w.WriteHeader(http.StatusAccepted)
		})
		r.subscribe(flow.Subscriber{Name: "hr", Webhook: &flow.Webhook{URL: h.URL}})
		r.start()
		r.after(0)
		d := r.events(flow.EventQuery{})[0].Deliveries[0]
		same(t, "the delivery", fmt.Sprintf("%s %v %s", d.State, d.AwaitsReceipt, d.Error), want)
	}
}

func TestAModelsWebhookNeedsAnAllowedHost(t *testing.T) {
	const secret = "whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw"
	allowed, forbidden := newHook(t, status(http.StatusOK)), newHook(t, status(http.StatusOK))
	r := newRig(t, assent.WithHTTPHosts(allowed.Listener.Addr().String()), assent.WithWebhookSecret(secret))
	for h, want := range map[*hook]string{allowed: "0 succeeded(succeeded/1)", forbidden: "1 failed(failed/1)"} {
		text := leave + "\nwebhook: " + h.URL
		r.deploy(text)
		id := r.approved()
		r.after(0)
		same(t, "warnings and states", fmt.Sprint(len(must(r.Definitions.Check(t.Context(), model(text)))(t)), " ", r.states(id)), want)
	}
	allowed.got()[0].signedWith(t, secret)
	same(t, "calls of the forbidden host", len(forbidden.got()), 0)
}
