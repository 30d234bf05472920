package server_test

import (
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestWorkerProtocol(t *testing.T) {
	const acquire, job = "POST //external-job-api/acquire/jobs", "POST //external-job-api/acquire/jobs/$job"
	const asking = `{"topic":"shipping","workerId":"w","lockDuration":"PT1M","numberOfTasks":5,"numberOfRetries":5,"scopeType":null}`
	orderSite(t).run(
		step{send: acquire, body: asking, status: 200, want: `[]`},
		step{send: "POST /instances", body: `{"process":"ship","variables":{"a":1,"b":1790000000000000123,"c":1000.10,"d":"x","e":true,"f":[1],"g":null}}`, status: 201, want: `{"id":"$ship"}`},
		step{send: acquire, body: `{"topic":"shipping","workerId":"w","scopeType":"cmmn"}`, status: 200, want: `[]`},
		step{send: acquire, body: `{"topic":"shipping","workerId":"w","lockDuration":"1m"}`, status: 422, want: `{"field":"lockDuration"}`},
		step{send: acquire, body: asking, status: 200, want: `[{"id":"$job","processInstanceId":"$ship","elementId":"send","elementName":"Send","lockOwner":"w","retries":3,
			"variables":[{"type":"integer"},{"type":"long","value":1790000000000000123},{"type":"double","value":1000.10},{"type":"string"},{"type":"boolean"},{"type":"json"},{"value":null}]}]`},
		step{send: acquire, body: asking, status: 200, want: `[]`},
		step{send: "GET //external-job-api/jobs", status: 200, want: `{"data":[{"id":"$job"}],"total":1,"start":0,"size":1}`},
		step{send: "GET //external-job-api/jobs?start=1", status: 200, want: `{"data":[],"total":1}`},
		step{send: "GET //external-job-api/jobs?elementId=x", status: 422},
		step{send: "GET //external-job-api/jobs/$job", status: 200, want: `{"lockOwner":"w"}`},
		step{send: job + "/complete", body: `{"workerId":"other","variables":null}`, status: 403},
		step{send: job + "/cmmnTerminate", body: `{"workerId":"w"}`, status: 422},
		step{send: job + "/complete", body: `{"workerId":"w","variables":[{"name":"at","type":"date","value":"soon"}]}`, status: 422, want: `{"field":"at"}`},
		step{send: job + "/complete", body: `{"workerId":"w","variables":[{"name":"ref","type":"long","value":1790000000000000124,"valueUrl":null}]}`, status: 204},
		step{send: job + "/complete", body: `{"workerId":"w"}`, status: 404},
		step{send: "GET /instances/$ship", status: 200, want: `{"endEvent":"shipped","variables":{"ref":1790000000000000124}}`},
	)
}

// Flowable's Java client sends what Java's own types print, and reads each variable by its type.
func TestWorkerProtocolAsJavaSpeaksIt(t *testing.T) {
	const acquire, job = "POST //external-job-api/acquire/jobs", "POST //external-job-api/acquire/jobs/$job"
	const asking = `{"topic":"shipping","workerId":"w","lockDuration":"PT5M","numberOfTasks":1,"numberOfRetries":5}`
	clock := enginetest.NewClock(t, "2026-01-05T09:00:00Z")
	engine := enginetest.Open(t, assent.WithClock(clock.Now), assent.WithoutBackground())
	enginetest.Must(engine.Definitions.Deploy(t.Context(), assent.File(orderFile)))(t)
	s := siteOn(t, engine)
	s.run(
		step{send: "POST /instances", body: `{"process":"ship","variables":{"a":12345678901234567890123,"b":1e400,"c":1e30}}`, status: 201, want: `{"id":"$ship"}`},
		step{send: acquire, body: asking, headers: headers{"Connection": "Upgrade", "Upgrade": "h2c"}, status: 200,
			want: `[{"id":"$job","lockOwner":"w","variables":[{"type":"json","value":12345678901234567890123},{"type":"json"},{"type":"double"}]}]`},
		step{send: job + "/fail", body: `{"workerId":"w","errorMessage":null,"errorDetails":"java.lang.NullPointerException","retryTimeout":"PT0.5S"}`, status: 204},
	)
	clock.Advance(499 * time.Millisecond)
	s.run(step{send: acquire, body: asking, status: 200, want: `[]`})
	clock.Advance(time.Millisecond)
	s.run(
		step{send: acquire, body: asking, status: 200, want: `[{"retries":2,"exceptionMessage":"java.lang.NullPointerException"}]`},
		step{send: job + "/complete", status: 204, body: `{"workerId":"w","variables":[{"name":"sum","type":"double","value":1.23456789E7},
			{"name":"at","type":"instant","value":"2026-01-05T09:00:00.123456789Z"},{"name":"never","type":"date","value":null},
			{"name":"due","type":"localDateTime","value":"2026-01-05T09:00"}]}`},
		step{send: "GET /instances/$ship", status: 200,
			want: `{"endEvent":"shipped","variables":{"sum":1.23456789E7,"at":"2026-01-05T09:00:00.123456789Z","never":null,"due":"2026-01-05T09:00"}}`},
	)
}

func TestFlowablesOwnClient(t *testing.T) {
	const folder = "testdata/worker"
	if _, err := os.Stat(folder + "/node_modules"); err != nil {
		if os.Getenv("ASSENT_TEST_ALL") != "" {
			t.Fatal(err)
		}
		t.Skip("Flowable's client is not installed; run npm ci in server/" + folder)
	}
	for _, scheme := range []string{"basic", "bearer"} {
		t.Run(scheme, func(t *testing.T) {
			s := orderSite(t)
			start := func(plan string) flow.InstanceID {
				return enginetest.Must(s.engine.Instances.Start(t.Context(), flow.Start{Process: "ship", Variables: flow.Variables{"plan": plan, "weight": 21}}))(t).ID
			}
			plain, sent, flaky, outOfStock, hopeless := start("plain"), start("send"), start("flaky"), start("outOfStock"), start("hopeless")

			worker := exec.CommandContext(t.Context(), "node", folder+"/worker.js", s.URL, scheme, adminKey)
			worker.Stdout, worker.Stderr = t.Output(), t.Output()
			worker.Env = append(os.Environ(), "no_proxy=*")
			enginetest.Check(t, worker.Start())
			t.Cleanup(func() { _ = worker.Wait() }) // the end of the test has killed it

			await := func(id flow.InstanceID, status flow.Status, endEvent string) flow.Variables {
				t.Helper()
				for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
					instance := enginetest.Must(s.engine.Instances.Get(t.Context(), id))(t)
					if instance.Status == status && instance.EndEvent == endEvent {
						return instance.Variables
					}
					if time.Now().After(deadline) {
						t.Fatalf("want it %s at %q, got %+v", status, endEvent, instance)
					}
				}
			}
			await(plain, flow.Ended, "shipped")
			if got := await(sent, flow.Ended, "shipped"); got["cost"] != flow.Number("42") || got["at"] != time.Date(2026, 1, 5, 9, 0, 0, 0, time.UTC) {
				t.Errorf("the results are %v", got)
			}
			if got := await(flaky, flow.Ended, "shipped"); got["earlier"] != "try again" {
				t.Errorf("the second attempt saw %v", got)
			}
			if got := await(outOfStock, flow.Ended, "dropped"); got["missing"] != "bolts" {
				t.Errorf("the error carried %v", got)
			}
			await(hopeless, flow.Failed, "")
			s.run(step{send: "GET /jobs?incidents=true", status: 200, want: `{"items":[{"error":"no van\nnone at all"}]}`})
		})
	}
}
