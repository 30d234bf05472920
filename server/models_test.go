package server_test

import (
	"strconv"
	"testing"

	"github.com/assent-bpm/assent/flow"
)

func designSteps(t *testing.T) []step {
	content := func(approver string) string {
		return `"content":` + strconv.Quote(`{"process":"visit","name":"Visit","steps":[{"approve":"boss","by":["`+approver+`"]}]}`)
	}
	const doubling = `{"process":"p","steps":[],"form":[{"field":"price","type":"money"},{"field":"twice","type":"money","computed":"price * 2"}]}`
	return []step{
		{send: "POST /models", body: "{" + content("ben") + "}", status: 201, want: `{"id":"$model","key":"visit","name":"Visit","kind":"steps","revision":1,"changed":true}`},
		{send: "PUT /models/$model", body: `{"revision":1,` + content("cy") + "}", status: 200, want: `{"revision":2}`},
		{send: "PUT /models/$model", body: `{"revision":1,` + content("di") + "}", status: 409, want: `{"code":"staleModel","params":{"revision":"2"}}`},
		{send: "GET /models?search=VISIT", status: 200, want: `{"items":[{"id":"$model"}]}`},
		{send: "POST /designs/check", body: `{"content":"{"}`, status: 200, want: `{"problems":[{}]}`},
		{send: "POST /designs/try", body: `{"by":"eve",` + content("cy") + "}", status: 200, want: `{"steps":[{"node":"boss","people":["cy"]}],"outcome":"approved"}`},
		{send: "POST /designs/hidden", body: `{"content":` + strconv.Quote(doubling) + "}", status: 200, want: `{"steps":{}}`},
		{send: "POST /designs/evaluate", body: `{"variables":{"price":"2.25"},"content":` + strconv.Quote(doubling) + "}", status: 200, want: `{"variables":{"twice":4.5}}`},
		{send: "POST /designs/bpmn", body: "{" + content("cy") + "}", status: 200, want: `{"bpmn":"$drawn"}`},
		{send: "POST /models/$model/publish", body: `{"revision":2}`, status: 200, want: `{"definition":{"id":"$visit","version":1},"model":{"published":"$visit","changed":false}}`},
		{send: "GET /models/$model", status: 200, want: `{"published":"$visit",` + content("cy") + "}"},
		{send: "GET /models/$model/export", status: 200, want: `{"process":"visit"}`},
		{send: "GET /models/$model/export?format=bpmn", status: 200},
		{send: "POST /definitions/$visit/model", status: 200, want: `{"id":"$model","kind":"steps","revision":3,"changed":false}`},
		form(t, "POST /models/import", 201, `{"model":{"id":"$twin","kind":"steps"},"problems":[{"code":"noSteps"}]}`, "visit.yaml", "process: visit\nsteps: []"),
		{send: "POST /models/$twin/publish", body: `{"revision":1}`, status: 409, want: `{"code":"keyTaken","params":{"model":"$model","definition":"$visit"}}`},
		{send: "DELETE /models/$twin", status: 204},
		{send: "GET /models/$twin", status: 404},

		{send: "PUT /node-types/sms", body: `{"name":"Text","runs":{"topic":"sms"}}`, status: 200, want: `{"key":"sms","formConfig":[],"revision":1}`},
		{send: "PUT /node-types/sms", body: `{"name":"SMS","runs":{"topic":"sms"}}`, status: 409, want: `{"code":"staleNodeType","params":{"revision":"1"}}`},
		{send: "PUT /node-types/sms", body: `{"name":"SMS","runs":{"topic":"sms"},"revision":1}`, status: 200, want: `{"revision":2}`},
		{send: "GET /node-types", status: 200, want: `{"items":[{"key":"http","builtIn":true},{"key":"set"},{"key":"sms"}]}`},
		{send: "DELETE /node-types/http", status: 422},
		{send: "DELETE /node-types/sms", status: 204},
	}
}

func TestAnOutsideWorkerGetsTheSettingsOfItsType(t *testing.T) {
	s := newSite(t)
	s.known["template"] = "${phone}"
	design := func(settings string) string {
		return `"content":` + strconv.Quote(`{"process":"text","steps":[{"run":"send","type":"sms","settings":`+settings+`}]}`)
	}
	s.run(
		step{send: "PUT /node-types/sms", status: 200, body: `{"name":"Text","runs":{"topic":"texts"},"formConfig":[
			{"field":"to","type":"text","required":true},{"field":"cost","type":"money","default":0.10},{"field":"urgent","type":"switch"}]}`},
		step{send: "POST /models", body: "{" + design(`{}`) + "}", status: 201, want: `{"id":"$model"}`},
		step{send: "POST /models/$model/publish", body: `{"revision":1}`, status: 422, want: `{"problems":[{"element":"send","code":"settingRequired"}]}`},
		step{send: "PUT /models/$model", body: `{"revision":1,` + design(`{"to":"$template","urgent":true}`) + "}", status: 200},
		step{send: "POST /models/$model/publish", body: `{"revision":2}`, status: 200},
		step{send: "DELETE /node-types/sms", status: 204},
		step{send: "POST /instances", body: `{"process":"text","by":"ann","variables":{"phone":"138"}}`, status: 201},
		step{send: "POST //external-job-api/acquire/jobs", body: `{"topic":"texts","workerId":"w"}`, status: 200,
			want: `[{"nodeType":"sms","fields":{"to":"138","cost":0.10,"urgent":true}}]`},
	)
}

func TestADesignerWhoHasSignedInSendsAFile(t *testing.T) {
	s := newSite(t)
	dee := s.signedIn("dee", flow.Designer)
	const file = "{process: visit, steps: []}"
	s.run(
		step{"POST /models/import?name=visit.yaml", file, dee, 201, `{"model":{"key":"visit","updatedBy":"dee"}}`},
		step{"POST /convert?name=visit.yaml", file, dee, 200, ""},
	)
}
