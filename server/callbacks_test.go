package server_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

var deployTrip = step{send: "POST /deployments?name=trip.yaml", body: "process: trip\nsteps: [{approve: boss, by: [nia]}]", status: 201}

// serveHook makes $hook an address that promises a receipt for everything.
func (s *site) serveHook() {
	hook := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) }))
	s.t.Cleanup(hook.Close)
	s.known["hook"] = hook.URL
}

var withToken = headers{"Authorization": "Bearer $receiptToken"}

// callbackSteps are the part of [TestEveryOperation] on subscribers, deliveries and notices.
func callbackSteps(s *site) []step {
	s.serveHook()
	return []step{
		deployTrip,
		{send: "POST /subscribers", body: `{"name":"hr","webhook":{"url":"$hook/in?key=1"}}`, status: 201, want: `{"events":["instance"],"token":"$oldToken","webhook":{"secret":"$signing"}}`},
		{send: "PUT /subscribers/hr", body: `{"prefixes":["tr"],"webhook":{"url":"$hook/in"}}`, status: 200},
		{send: "POST /subscribers/hr/rotate", status: 200, want: `{"token":"$receiptToken"}`},
		{send: "GET /subscribers", status: 200, want: `{"items":[{"name":"hr"}]}`},
		{send: "GET /subscribers/hr", status: 200, want: `{"prefixes":["tr"]}`},
		{send: "POST /instances", body: `{"process":"trip","by":"ann","references":[{"type":"trip","id":"7"}]}`, status: 201, want: `{"id":"$trip"}`},
		{send: "POST /instances/$trip/cancel", status: 200},
		{send: "GET /events?instance=$trip", status: 200, want: `{"items":[{"id":"$startedEvent","state":"waiting"},{"id":"$endedEvent","kind":"instance.ended"}]}`},
		{send: "GET /events/$endedEvent/deliveries/hr/payload", status: 200, want: `{"type":"assent.instance.ended","data":{"references":[{"id":"7"}]}}`},
		{send: "GET /deliveries/backlog", status: 200, want: `{"items":[{"subscriber":"hr","waiting":2,"failed":0}]}`},
		{send: "POST /events/$startedEvent/deliveries/hr/retry", status: 204},
		{send: "POST /deliveries/retry", body: `{"subscriber":"hr"}`, status: 200, want: `{"deliveries":2}`},
		{"POST /receipts", `{"event":"$startedEvent","state":"succeeded"}`, headers{"Authorization": "Bearer $oldToken"}, 401, ""},
		{"POST /receipts", `{"event":"$startedEvent","state":"succeeded"}`, withToken, 204, ""},
		{"POST /receipts/batch", `{"receipts":[{"event":"$startedEvent","state":"failed"},{"event":"1-1","state":"succeeded"}]}`, withToken, 200, `{"deliveries":1}`},
		{send: "POST /events/$startedEvent/deliveries/hr/ignore", status: 409},
		{send: "POST /events/$endedEvent/deliveries/hr/ignore", body: `{"by":"ada","comment":"Done by hand"}`, status: 204},
		{send: "POST /deliveries/ignore", body: `{"instance":"$trip"}`, status: 200, want: `{"deliveries":0}`},
		{send: "GET /events/$endedEvent", status: 200, want: `{"state":"succeeded","deliveries":[{"state":"ignored","retries":1,"audit":[{"action":"retry"},{"by":"ada"}]}]}`},
		{send: "DELETE /subscribers/hr", status: 204},

		{send: "PUT /users/nia", body: `{}`, status: 200},
		{send: "GET /users-without-password", status: 200},
		{send: "PUT /users/nia/password", body: givenPassword, status: 204},
		firstSignIn("nia"),
		{send: "POST /instances", body: `{"process":"trip","by":"ann"}`, status: 201, want: `{"id":"$nextTrip"}`},
		{"GET /me/notices", "", browser, 200, `{"items":[{"id":"$notice","kind":"task","instance":"$nextTrip","applicant":"ann"},{"instance":"$trip"}]}`},
		{"GET /me/notices?instance=$nextTrip", "", browser, 200, `{"items":[{"id":"$notice"}]}`},
		{"GET /me/notices?instance=7", "", browser, 200, `{"items":[]}`},
		{"GET /me/notices/unread", "", browser, 200, `{"unread":1}`},
		{"POST /me/notices/read", `{"notices":["$notice"]}`, browser, 204, ""},
		{"GET /me/notices?unread=true", "", browser, 200, `{"items":[]}`},
	}
}

func TestATokenWritesOnlyItsOwnReceipts(t *testing.T) {
	s := newSite(t)
	s.serveHook()
	s.run(
		deployTrip,
		step{send: "POST /subscribers", body: `{"name":"hr","webhook":{"url":"$hook"}}`, status: 201, want: `{"token":"$receiptToken"}`},
		step{send: "POST /subscribers", body: `{"name":"pay","webhook":{"url":"$hook"}}`, status: 201},
		step{send: "POST /subscribers", body: `{"name":"stock","processes":["order"],"webhook":{"url":"$hook"}}`, status: 201, want: `{"token":"$other"}`},
		step{send: "POST /instances", body: `{"process":"trip"}`, status: 201},
		step{send: "GET /events", status: 200, want: `{"items":[{"id":"$event"}]}`},
		step{"POST /receipts", `{"event":"$event","state":"succeeded"}`, headers{"Authorization": "Bearer $other"}, 404, ""},
		step{"POST /receipts", `{"event":"$event","state":"succeeded"}`, nil, 401, ""},
		step{"POST /receipts", `{"event":"$event","state":"ignored"}`, withToken, 422, `{"field":"state"}`},
		step{"POST /receipts", `{"event":"$event","state":"succeeded","subscriber":"pay"}`, withToken, 422, ""},
		step{"POST /receipts", `{"event":"$event","state":"succeeded"}`, withToken, 204, ""},
		step{send: "GET /events/$event", status: 200, want: `{"state":"waiting","deliveries":[{"subscriber":"hr","state":"succeeded"},{"state":"waiting"}]}`},
		step{"GET /events/$event", "", withToken, 401, ""},
		step{"POST /instances", `{"process":"trip"}`, withToken, 401, ""},
	)
}

func TestSecretsAreShownOnce(t *testing.T) {
	s := newSite(t)
	s.run(step{
		send: "POST /subscribers", body: `{"name":"hr","webhook":{"url":"http://me:hush@127.0.0.1/in?key=hush"}}`, headers: headers{"Idempotency-Key": "k"},
		status: 201, want: `{"token":"$receiptToken","webhook":{"secret":"$signing"}}`,
	})
	for _, request := range []step{
		{send: "GET /subscribers"}, {send: "GET /subscribers/hr"}, {send: "PUT /subscribers/hr", body: `{"webhook":{"url":"http://127.0.0.1/in"}}`},
		{send: "POST /subscribers", body: `{"name":"hr","webhook":{"url":"http://me:hush@127.0.0.1/in?key=hush"}}`, headers: headers{"Idempotency-Key": "k"}},
	} {
		_, _, body := s.do(request)
		if !strings.Contains(body, "hr") || strings.Contains(body, "hush") || strings.Contains(body, s.known["receiptToken"]) || strings.Contains(body, s.known["signing"]) {
			t.Errorf("%s answers %s", request.send, body)
		}
	}
}
