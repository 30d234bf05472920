package server_test

import (
	"os"
	"testing"

	"github.com/assent-bpm/assent/internal/enginetest"
)

const raiseFile = "testdata/raise.yaml"

// approvalSteps are the part of [TestEveryOperation] in which a key acts for people.
func approvalSteps(t *testing.T) []step {
	t.Helper()
	const (
		ann, hugh = `{"by":"ann"}`, `{"by":"hugh"}`
		mia       = `{"by":"mia","comment":"why"}`
	)
	return []step{
		{send: "POST /deployments?name=raise.yaml", body: string(enginetest.Must(os.ReadFile(raiseFile))(t)), status: 201},
		{send: "GET /processes?by=ann", status: 200, want: `{"items":[{},{},{"process":"raise","category":"People","description":"Ask for more."}]}`},
		{send: "GET /processes/managed", status: 200, want: `{"items":[{"process":"order"},{"process":"raise"},{"process":"ship"}]}`},
		{send: "GET /processes/raise/form?by=ann", status: 200, want: `{"form":[{"field":"salary"},{},{},{}],"summary":["salary","yearly","reason"]}`},
		{
			send: "POST /instances/evaluate", body: `{"process":"raise","by":"ann","variables":{"salary":1000.11}}`,
			status: 200, want: `{"variables":{"yearly":12001.32},"faults":{"reason":"required"},"shown":{"salary":true}}`,
		},
		{
			send: "POST /instances/preview", body: `{"process":"raise","by":"ann","variables":{"salary":"1e-"}}`,
			status: 200, want: `{"steps":[{"node":"audit"},{"node":"review","people":["hugh"]},{"unknown":true,"field":"salary"}]}`,
		},
		{send: "POST /instances", body: `{"process":"raise","by":"ann"}`, status: 422, want: `{"code":"invalidForm","fields":{"salary":"required"}}`},
		{send: "POST /instances", body: `{"process":"raise","by":"ann","draft":true}`, status: 201, want: `{"id":"$raise","status":"draft"}`},
		{send: "POST /instances/$raise/attachments?name=c.pdf&by=ann", body: "terms", status: 201, want: `{"id":"$contract"}`},
		{send: "PATCH /instances/$raise/draft", body: `{"by":"ann","variables":{"salary":5,"contract":["$contract"]}}`, status: 200},
		{send: "POST /instances/$raise/evaluate", body: ann, status: 200, want: `{"variables":{"yearly":60},"faults":{"reason":"required"}}`},
		{send: "GET /users/ann/counts", status: 200, want: `{"drafts":1,"started":0}`},
		{send: "POST /instances/$raise/submit", body: `{"by":"ann","variables":{"reason":"due"}}`, status: 200, want: `{"number":"R-001"}`},
		{send: "POST /instances/$raise/urge", body: ann, status: 200},
		{send: "POST /instances/$raise/urge", body: ann, status: 422, want: `{"code":"urgedTooSoon","params":{"at":"$again"}}`},
		{send: "POST /instances/$raise/withdraw", body: ann, status: 200, want: `{"tasks":[{"node":"applicant"}]}`},
		{send: "POST /instances/$raise/resubmit", body: ann, status: 200, want: `{"tasks":[{"id":"$review"}]}`},
		{send: "GET /instances/$raise/request?by=mia", status: 200, want: `{"instance":{"processName":"Pay rise"},"jumpTargets":[{"node":"applicant"},{},{},{},{"name":"Board"}]}`},
		{send: "GET /instances/$raise/bpmn", status: 200},
		{send: "POST /instances/$raise/preview", status: 200, want: `{"outcome":"approved"}`},
		{send: "GET /tasks?user=hugh&search=RISE+r-001&status=running&withSummary=true", status: 200, want: `{"items":[{"summary":[{"label":"Salary","value":5},{},{}]}]}`},
		{send: "GET /tasks/$review/options?by=hugh", status: 200, want: `{"access":{"reason":"edit"},"form":[{"field":"reason"}]}`},
		{send: "POST /tasks/$review/evaluate", body: `{"by":"hugh","variables":{"reason":""}}`, status: 200, want: `{"faults":{"reason":"required"}}`},
		{send: "POST /tasks/$review/add-signers", body: `{"by":"hugh","users":["sam"],"position":"alongside"}`, status: 200},
		{send: "POST /tasks/$review/transfer", body: `{"by":"hugh","to":"sam"}`, status: 409, want: `{"code":"alreadyTakesPart","params":{"user":"sam"}}`},
		{send: "POST /tasks/$review/remove-signer", body: `{"by":"hugh","user":"sam"}`, status: 200},
		{send: "POST /tasks/$review/delegate", body: `{"by":"hugh","to":"sam"}`, status: 200, want: `{"tasks":[{"state":"waiting"},{"id":"$advice"}]}`},
		{send: "POST /tasks/approve", body: `{"by":"sam","tasks":[{"task":"$advice"},{"task":"$review"}]}`, status: 200, want: `{"done":1,"refused":[{"code":"notHolder"}]}`},
		{send: "POST /tasks/$review/approve", body: `{"by":"hugh","version":"old"}`, status: 409, want: `{"code":"staleVersion"}`},
		{send: "POST /tasks/$review/approve", body: hugh, status: 200},
		{send: "POST /tasks/$review/approve", body: hugh, status: 409, want: `{"code":"taskClosed","params":{"state":"approved","by":"hugh"}}`},
		{send: "POST /tasks/$review/take-back", body: hugh, status: 200, want: `{"tasks":[{"id":"$reopened"}]}`},
		{send: "POST /tasks/$reopened/transfer", body: `{"by":"hugh","to":"tom"}`, status: 200, want: `{"tasks":[{"id":"$toms"}]}`},
		{send: "POST /tasks/$toms/return", body: `{"by":"tom"}`, status: 200, want: `{"tasks":[{"assignee":"ann"}]}`},
		{send: "POST /instances/$raise/jump", body: `{"by":"mia","to":"board"}`, status: 422, want: `{"code":"needsComment"}`},
		{send: "POST /instances/$raise/jump", body: `{"by":"mia","to":"board","comment":"why"}`, status: 200},
		{send: "POST /instances/$raise/terminate", body: mia, status: 200},
		{send: "POST /instances/$raise/reopen", body: mia, status: 200, want: `{"status":"running"}`},
		{send: "POST /users/bea/hand-over", body: `{"by":"mia","to":"val"}`, status: 200, want: `{"done":1}`},
		{send: "GET /users/val/todo", status: 200, want: `{"items":[{"id":"$board"}]}`},
		{send: "POST /tasks/$board/reject", body: `{"by":"val"}`, status: 200, want: `{"outcome":"rejected"}`},
		{send: "POST /instances/$raise/copies", body: `{"by":"ann","users":["lee"]}`, status: 200},
		{send: "GET /copies?user=lee&unread=true&outcome=rejected", status: 200, want: `{"items":[{"instance":"$raise","title":"A rise to 5"}]}`},
		{send: "POST /instances/$raise/read", body: `{"by":"lee"}`, status: 204},
		{send: "GET /copies?user=lee&unread=true", status: 200, want: `{"items":[]}`},
		{send: "POST /instances", body: `{"process":"raise","by":"ann","variables":{"salary":6,"reason":"again"}}`, status: 201, want: `{"id":"$void"}`},
		{send: "POST /instances/move", body: `{"to":"raise","instances":["$void"],"dryRun":true}`, status: 200, want: `{"items":[{"done":false}]}`},
		{send: "POST /instances/move", body: `{"to":"order","instances":["$void"]}`, status: 200, want: `{"items":[{"refusal":{"code":"otherProcess"}}]}`},
		{send: "POST /instances/move", body: `{"to":"raise"}`, status: 422, want: `{"field":"instances"}`},
		{send: "POST /instances/$void/abandon", body: mia, status: 200, want: `{"outcome":"abandoned"}`},
		{send: "GET /processes/raise/insight", status: 200, want: `{"time":{"ended":2,"open":0}}`},
	}
}
