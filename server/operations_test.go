package server_test

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/server"
)

// TestEveryOperation fails when an operation is added that it does not call.
func TestEveryOperation(t *testing.T) {
	s, model := newSite(t, server.WithDemo(loopback)), orderModel(t)
	steps := []step{
		{send: "POST /check?name=o.bpmn", body: model, status: 200, want: `{"deployable":true,"problems":[{"file":"o.bpmn","element":"send","warning":true}]}`},
		{send: "POST /convert", body: model, status: 200},
		form(t, "POST /deployments", 201, `{"id":"$deployment","definitions":[{"id":"$definition","version":1},{"key":"ship"}]}`, "o.bpmn", model, "notes.txt", "hello"),
		{send: "GET /deployments", status: 200, want: `{"items":[{"id":"$deployment"}],"next":""}`},
		{send: "GET /deployments/$deployment", status: 200, want: `{"resources":["o.bpmn","notes.txt"]}`},
		{send: "GET /deployments/$deployment/resources/notes.txt", status: 200},
		{send: "GET /definitions?limit=1&count=true&after=", status: 200, want: `{"items":[{"key":"order"}],"next":"$next","total":2}`},
		{send: "GET /definitions?after=$next", status: 200, want: `{"items":[{"key":"ship"}],"next":""}`},
		{send: "GET /definitions/$definition/bpmn", status: 200},
		{send: "POST /definitions/order/disable", status: 200, want: `{"disabled":true}`},
		{send: "POST /instances", body: `{"process":"order"}`, status: 409, want: `{"kind":"state"}`},
		{send: "POST /definitions/order/enable", status: 200},
		{send: "GET /definitions/order", status: 200, want: `{"id":"$definition","disabled":false}`},

		{send: "PUT /users/bob", body: `{"groups":["buyers"]}`, status: 200, want: `{"id":"bob"}`},
		{send: "POST /users", body: `{"users":[{"id":"张三","name":"San"}]}`, status: 204},
		{send: "GET /users/张三", status: 200, want: `{"name":"San"}`},
		{send: "GET /users", status: 200, want: `{"items":[{"id":"bob"},{"id":"张三"}]}`},
		{send: "PUT /calendars/office", body: `{"hours":["09:00-17:00"]}`, status: 200},
		{send: "GET /calendars/office", status: 200, want: `{"name":"office","hours":["09:00-17:00"]}`},
		{send: "DELETE /calendars/office", status: 204},
		{send: "GET /calendars", status: 200, want: `{"items":[]}`},
		{send: "POST /keys", body: `{"name":"shop"}`, status: 201, want: `{"secret":"$secret"}`},
		{send: "GET /keys", headers: headers{"Authorization": "Bearer $secret"}, status: 200, want: `{"items":[{"name":"admin"},{"name":"shop"}]}`},
		{send: "DELETE /keys/shop", status: 204},
		{send: "GET /keys", headers: headers{"Authorization": "Bearer $secret"}, status: 401},

		{send: "POST /instances", body: `{"process":"order","by":"ann","businessKey":"007","variables":{"n":1}}`, status: 201, want: `{"id":"$order"}`},
		{send: "POST /instances", body: `{"process":"order","businessKey":"007","unique":true}`, status: 409, want: `{"kind":"duplicate","instance":"$order"}`},
		{send: "GET /instances/find?process=order&businessKey=007", status: 200, want: `{"id":"$order","starter":"ann"}`},
		{send: "GET /instances/export?process=order", status: 200},
		{send: "PATCH /instances/$order/variables", body: `{"variables":{"n":2}}`, status: 200},
		{send: `GET /instances?status=running&variables={"n":2}`, status: 200, want: `{"items":[{"id":"$order"}]}`},
		{send: `GET /instances?variables={"n":1}`, status: 200, want: `{"items":[]}`},
		{send: `GET /tasks?variables={"n":1}`, status: 200, want: `{"items":[]}`},
		{send: "GET /instances/$order/executions", status: 200, want: `{"children":[{"id":"$execution","node":"review"}]}`},
		{send: "PATCH /executions/$execution/variables", body: `{"variables":{"near":true}}`, status: 200},
		{send: "GET /tasks?instance=$order", status: 200, want: `{"items":[{"id":"$task","node":"review"}],"next":""}`},
		{send: "GET /users/bob/todo", status: 200, want: `{"items":[{"id":"$task"}]}`},
		{send: "POST /tasks/$task/claim", body: `{"by":"ann"}`, status: 403, want: `{"kind":"forbidden"}`},
		{send: "POST /tasks/$task/claim", body: `{"by":"bob"}`, status: 200, want: `{"tasks":[{"assignee":"bob"}]}`},
		{send: "POST /tasks/$task/unclaim", body: `{"by":"bob"}`, status: 200},
		{send: "GET /tasks?assignee=bob", status: 200, want: `{"items":[]}`},
		{send: "POST /tasks/$task/assign", body: `{"assignee":"cy"}`, status: 200},
		{send: "PATCH /tasks/$task", body: `{"priority":7,"due":"2030-01-01T08:00:00+08:00"}`, status: 200},
		{send: "GET /tasks/$task", status: 200, want: `{"assignee":"cy","priority":7,"due":"2030-01-01T00:00:00Z"}`},
		{send: "PATCH /tasks/$task/variables", body: `{"variables":{"draft":"x"}}`, status: 200},
		{send: "GET /tasks/$task/variables", status: 200, want: `{"n":2,"near":true,"draft":"x"}`},
		{send: "GET /tasks/$task/variables?local=true", status: 200, want: `{"draft":"x"}`},
		{send: "POST /tasks/$task/comments", body: `{"by":"cy","comment":"<b>on the task"}`, status: 201},
		{send: "POST /instances/$order/comments", body: `{"comment":"on the order"}`, status: 201},
		{send: "GET /tasks/$task/comments", status: 200, want: `{"items":[{"text":"<b>on the task"}]}`},
		{send: "GET /instances/$order/comments", status: 200, want: `{"items":[{"by":"cy"},{"text":"on the order"}]}`},
		{send: "POST /tasks/$task/attachments?name=a.txt&by=cy", body: "one", status: 201, want: `{"id":"$file","size":3}`},
		form(t, "POST /instances/$order/attachments", 201, `{"name":"b.txt"}`, "b.txt", "two"),
		{send: "GET /tasks/$task/attachments", status: 200, want: `{"items":[{"id":"$file","by":"cy"}]}`},
		{send: "GET /instances/$order/attachments", status: 200, want: `{"items":[{"name":"a.txt"},{"name":"b.txt"}]}`},
		{send: "GET /attachments/$file", status: 200},
		{send: "POST /instances/$order/suspend", status: 200, want: `{"status":"suspended"}`},
		{send: "POST /tasks/$task/complete", status: 409},
		{send: "POST /instances/$order/resume", status: 200, want: `{"status":"running"}`},
		{send: "POST /tasks/$task/complete", body: `{"by":"cy"}`, status: 200},
		{send: "POST /tasks/$task/complete", body: `{"by":"cy"}`, status: 409, want: `{"kind":"state"}`},
		{send: "GET /users/cy/done", status: 200, want: `{"items":[{"id":"$task"}]}`},
		{send: "GET /tasks?doneBy=cy", status: 200, want: `{"items":[{"id":"$task"}]}`},
		{send: "POST /messages", body: `{"name":"paid","businessKey":"007"}`, status: 200, want: `{"id":"$order"}`},
		{send: "POST /signals", body: `{"name":"open"}`, status: 204},
		{send: "POST /instances/$order/trigger", body: `{"node":"arrival"}`, status: 200, want: `{"status":"ended"}`},
		{send: "GET /instances/$order", status: 200, want: `{"status":"ended","outcome":"completed","businessKey":"007","variables":{"n":2}}`},
		{send: "GET /instances/$order/activities?limit=2", status: 200, want: `{"items":[{"node":"start"},{"node":"review"}]}`},
		{send: "GET /instances/$order/variables", status: 200, want: `{"items":[{"name":"draft","scope":"$task"},{"name":"n","value":2},{"name":"near","scope":"$execution"}]}`},
		{send: "GET /instances/$order/participants", status: 200, want: `{"items":[{"user":"ann"},{"user":"bob"},{"user":"cy"}]}`},
		{send: "GET /instances/$order/records?limit=1", status: 200, want: `{"items":[{"instance":"$order","action":"$action"}]}`},
		{send: "DELETE /instances/$order", status: 204},
		{send: "GET /instances/$order", status: 404, want: `{"kind":"not-found"}`},

		{send: "POST /instances", body: `{"process":"order","by":"ann"}`, status: 201, want: `{"id":"$second"}`},
		{send: "POST /instances/$second/cancel", body: `{"by":"ann"}`, status: 200, want: `{"outcome":"cancelled"}`},
		{send: "GET /instances/$second", status: 200, want: `{"businessKey":"","variables":{}}`},
		{send: "POST /instances", body: `{"process":"order","businessKey":"8"}`, status: 201, want: `{"id":"$third"}`},
		{send: "POST /instances/cancel", body: `{"process":"order","businessKey":"8"}`, status: 200, want: `{"id":"$third","outcome":"cancelled"}`},

		{send: "POST /instances", body: `{"process":"ship"}`, status: 201, want: `{"id":"$ship"}`},
		{send: "POST //external-job-api/acquire/jobs", body: `{"topic":"shipping","workerId":"w"}`, status: 200, want: `[{"id":"$job"}]`},
		{send: "POST //external-job-api/acquire/jobs/$job/fail", body: `{"workerId":"w","errorMessage":"no van","retries":0}`, status: 204},
		{send: "GET /jobs?incidents=true", status: 200, want: `{"items":[{"id":"$job","error":"no van"}]}`},
		{send: "POST /jobs/$job/retry", body: `{"variables":{"van":2}}`, status: 200, want: `{"status":"running"}`},
		{send: "GET /jobs/$job", status: 200, want: `{"retries":3}`},
		{send: "POST /instances/$ship/terminate", status: 200, want: `{"outcome":"terminated"}`},
	}
	steps = slices.Concat(steps, approvalSteps(t), directorySteps(), signInSteps(s), callbackSteps(s), designSteps(t))
	s.run(steps...)

	uncalled, routes := s.operations(), s.routes()
	for _, step := range steps {
		method, path, _ := strings.Cut(step.send, " ")
		if _, route := routes.Handler(httptest.NewRequest(method, path, nil)); step.status < 300 {
			delete(uncalled, route)
		}
	}
	if len(uncalled) > 0 {
		t.Errorf("no step calls %v", uncalled)
	}
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

func TestEveryOperationNeedsAKey(t *testing.T) {
	s := newSite(t)
	routes := []string{"GET /nothing", "POST //external-job-api/acquire/jobs", "GET //external-job-api/jobs"}
	for route, id := range s.operations() {
		if !slices.Contains(forAnyone, id) {
			routes = append(routes, pathParameter.ReplaceAllString(route, "1"))
		}
	}
	for _, route := range routes {
		for _, authorization := range []string{"", "Bearer", "Bearer wrong", "Bearer " + adminKey + "x", adminKey, "Basic eDp3cm9uZw=="} {
			s.run(step{send: route + "?unknown=", body: "{", headers: headers{"Authorization": authorization}, status: 401, want: `{"kind":"unauthenticated"}`})
		}
	}
}

func TestTheDocumentStandsAlone(t *testing.T) {
	s := newSite(t)
	routes := map[string]string{}
	for route, id := range s.operations() {
		if other, taken := routes[id]; taken || id == "" {
			t.Errorf("%s and %s have the id %q", route, other, id)
		}
		routes[id] = route
	}
	_, _, text := s.do(step{send: "GET /openapi.json"})
	schemas := parse(t, text).(map[string]any)["components"].(map[string]any)["schemas"].(map[string]any)
	for _, reference := range regexp.MustCompile(`"\$ref":"(.*?)"`).FindAllStringSubmatch(text, -1) {
		if schemas[strings.TrimPrefix(reference[1], "#/components/schemas/")] == nil {
			t.Errorf("%s is not in the document", reference[1])
		}
	}
	s.run(step{send: "GET /openapi.json", status: 200, want: `{
		"servers": [{"url": "/api/v1"}],
		"components": {"schemas": {"TaskPage": {"properties": {"items": {"type": "array"}}}, "ProblemDetails": {}}},
		"paths": {"/instances": {"post": {"requestBody": {"required": true}, "responses": {"201": {}, "default": {}}}}}}`})
}

// A filter lists its values in a tag, which is easily forgotten when a constant is added.
func TestFiltersTakeEveryConstant(t *testing.T) {
	s := newSite(t)
	var vocabulary []byte
	for _, file := range enginetest.Must(filepath.Glob("../flow/*.go"))(t) {
		vocabulary = append(vocabulary, enginetest.Must(os.ReadFile(file))(t)...)
	}
	for kind, filter := range map[string]string{"Status": "/instances?status=", "Outcome": "/instances?outcome=", "JobKind": "/jobs?kind="} {
		constants := regexp.MustCompile(` `+kind+` += "(\w+)"`).FindAllSubmatch(vocabulary, -1)
		if len(constants) == 0 {
			t.Errorf("there is no constant of the type %s", kind)
		}
		for _, constant := range constants {
			s.run(step{send: "GET " + filter + string(constant[1]), status: 200})
		}
	}
}
