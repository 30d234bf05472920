package httptask_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

type fields map[string]string

func model(settings fields) assent.Source {
	all := fields{"requestMethod": "GET"}
	maps.Copy(all, settings)
	var elements string
	for name, text := range all {
		elements += fmt.Sprintf(`<flowable:field name=%q><flowable:expression><![CDATA[%s]]></flowable:expression></flowable:field>`, name, text)
	}
	return assent.Bytes("call.bpmn", []byte(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn">
		<error id="e" errorCode="HTTP404"/>
		<process id="p">
			<startEvent id="start"/><endEvent id="done"/><endEvent id="caught"/>
			<serviceTask id="call" flowable:type="http"><extensionElements>`+elements+`</extensionElements></serviceTask>
			<boundaryEvent id="missing" attachedToRef="call"><errorEventDefinition errorRef="e"/></boundaryEvent>
			<sequenceFlow id="a" sourceRef="start" targetRef="call"/><sequenceFlow id="b" sourceRef="call" targetRef="done"/>
			<sequenceFlow id="c" sourceRef="missing" targetRef="caught"/>
		</process></definitions>`))
}

// service is what the tasks call. Its /away leads to another.
func service(t *testing.T, away string) *httptest.Server {
	t.Helper()
	mux := http.NewServeMux()
	answer := func(path string, status int, contentType, body string) {
		mux.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", contentType)
			w.WriteHeader(status)
			_, _ = io.WriteString(w, body)
		})
	}
	answer("/json", 200, "application/json", `{"id":1790000000000000123,"price":1000.10}`)
	answer("/gbk", 200, "text/plain; charset=GBK", "\xcd\xac\xd2\xe2")
	answer("/empty", 204, "", "")
	answer("/missing", 404, "text/plain", "gone")
	answer("/down", 503, "text/plain", "later")
	answer("/large", 200, "text/plain", strings.Repeat("x", flow.MaxResponseBytes+1))
	mux.Handle("/moved", http.RedirectHandler("/gbk", http.StatusFound))
	mux.Handle("/round", http.RedirectHandler("/round", http.StatusFound))
	mux.Handle("/away", http.RedirectHandler(away, http.StatusFound))
	mux.HandleFunc("/slow", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	mux.HandleFunc("/key", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, r.Header.Get("Idempotency-Key"))
	})
	mux.HandleFunc("/token", func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.Header.Values("X-Token")) })
	mux.HandleFunc("/echo", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, _ = fmt.Fprintf(w, "%s %s %s %s", r.Method, r.URL.Query(), r.Header.Get("Content-Type"), url.PathEscape(string(body)))
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	return server
}

func TestTasks(t *testing.T) {
	var strayCalls atomic.Int32
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { strayCalls.Add(1) }))
	defer unlisted.Close()
	allowed := service(t, unlisted.URL)
	host := allowed.Listener.Addr().String()
	root := enginetest.Open(t, assent.WithoutBackground(), assent.WithHTTPHosts(host))

	for name, c := range map[string]struct {
		fields   fields
		end      string
		results  flow.Variables
		failure  string // of a job that will be tried again
		incident string
	}{
		"values stay values": {
			fields: fields{"requestMethod": "post", "requestUrl": "${base}/echo?q=${text}", "requestHeaders": "\n Content-Type: application/json\n", "requestBody": `{"t":"${text}"}`},
			end:    "done", results: flow.Variables{"callResponseBody": `POST map[q:[a"=b]] application/json ` + url.PathEscape(`{"t":"a\"=b"}`)},
		},
		"a body's encoding": {
			fields: fields{"requestMethod": "PUT", "requestUrl": "${base}/echo", "requestBody": "同意", "requestBodyEncoding": "GBK"},
			end:    "done", results: flow.Variables{"callResponseBody": `PUT map[] text/plain; charset=GBK %CD%AC%D2%E2`},
		},
		"exact JSON": {
			fields: fields{"requestUrl": "${base}/json", "saveResponseVariableAsJson": "true", "responseVariableName": "quote"},
			end:    "done", results: flow.Variables{"quote": map[string]any{"id": flow.Number("1790000000000000123"), "price": flow.Number("1000.10")}},
		},
		"no body": {fields: fields{"requestUrl": "${base}/empty", "saveResponseVariableAsJson": "true"}, end: "done", results: flow.Variables{"callResponseBody": nil}},
		"saved parameters": {
			fields: fields{"requestUrl": "${base}/down", "saveResponseParameters": "true", "saveRequestVariables": "true", "resultVariablePrefix": "x"},
			end:    "done", results: flow.Variables{"xResponseStatusCode": flow.Number("503"), "xResponseReason": "Service Unavailable", "xResponseBody": "later", "xRequestMethod": "GET"},
		},
		"a handled status wins": {
			fields: fields{"requestUrl": "${base}/missing", "handleStatusCodes": "400, 404", "failStatusCodes": "4XX", "ignoreException": "true"},
			end:    "caught", results: flow.Variables{"callResponseBody": "gone"},
		},
		"an ignored failure": {
			fields: fields{"requestUrl": "${base}/down", "failStatusCodes": "5XX", "ignoreException": "true"},
			end:    "done", results: flow.Variables{"callErrorMessage": "HTTP503: " + host + " answered 503 Service Unavailable"},
		},
		"a redirect":        {fields: fields{"requestUrl": "${base}/moved"}, end: "done", results: flow.Variables{"callResponseBody": "同意"}},
		"no redirects":      {fields: fields{"requestUrl": "${base}/moved", "disallowRedirects": "true", "failStatusCodes": "3XX"}, failure: "HTTP302"},
		"a failing status":  {fields: fields{"requestUrl": "${base}/down?token=secret", "failStatusCodes": "5XX"}, failure: "HTTP503"},
		"an unseen status":  {fields: fields{"requestUrl": "${base}/down", "handleStatusCodes": "404"}, failure: "HTTP503"},
		"an unlisted one":   {fields: fields{"requestUrl": "${base}/missing", "failStatusCodes": "5XX"}, end: "done"},
		"too slow":          {fields: fields{"requestUrl": "${base}/slow?token=secret", "requestTimeout": "20"}, failure: "did not answer within 20ms"},
		"too large":         {fields: fields{"requestUrl": "${base}/large"}, incident: "larger than 1 MB"},
		"not JSON":          {fields: fields{"requestUrl": "${base}/gbk", "saveResponseVariableAsJson": "true"}, incident: "is not JSON"},
		"endless redirects": {fields: fields{"requestUrl": "${base}/round?token=secret"}, incident: "more than 10 times"},
		"a bad header":      {fields: fields{"requestUrl": "${base}/json", "requestHeaders": "Bearer secret"}, incident: "requestHeaders"},
		"a bad address":     {fields: fields{"requestUrl": "${base}/%zz?token=secret"}, incident: "requestUrl"},
		"an unlisted host":  {fields: fields{"requestUrl": unlisted.URL + "/?token=secret", "ignoreException": "true"}, incident: "--allow-host"},
		"a redirect to one": {fields: fields{"requestUrl": "${base}/away", "ignoreException": "true"}, incident: "--allow-host"},
	} {
		t.Run(name, func(t *testing.T) {
			engine := root.Tenant(name)
			id := start(t, engine, c.fields, allowed.URL)
			enginetest.Check(t, engine.Jobs.Drain(t.Context()))
			instance := enginetest.Must(engine.Instances.Get(t.Context(), id))(t)
			jobs := enginetest.Must(engine.Jobs.List(t.Context(), flow.JobQuery{}))(t).Items
			if instance.EndEvent != c.end {
				t.Fatalf("it ended at %q, want %q; its jobs are %+v", instance.EndEvent, c.end, jobs)
			}
			for variable, want := range c.results {
				if got, has := instance.Variables[variable]; !has || !reflect.DeepEqual(got, want) {
					t.Errorf("%s is %#v, want %#v", variable, got, want)
				}
			}
			if c.end == "" && (jobs[0].Incident != (c.incident != "") || !strings.Contains(jobs[0].Error, c.failure+c.incident) || strings.Contains(jobs[0].Error, "secret")) {
				t.Errorf("the job is %+v", jobs[0])
			}
		})
	}
	if strayCalls.Load() > 0 {
		t.Error("a host that is not allowed was called")
	}
}

func start(t *testing.T, engine *assent.Engine, settings fields, base string) flow.InstanceID {
	t.Helper()
	enginetest.Must(engine.Definitions.Deploy(t.Context(), model(settings)))(t)
	return enginetest.Must(engine.Instances.Start(t.Context(), flow.Start{Process: "p", Variables: flow.Variables{"base": base, "text": `a"=b`}}))(t).ID
}

func TestTheJobIsTheIdempotencyKey(t *testing.T) {
	allowed := service(t, "/")
	engine := enginetest.Open(t, assent.WithoutBackground(), assent.WithHTTPHosts(allowed.Listener.Addr().String()))
	id := start(t, engine, fields{"requestUrl": "${base}/key"}, allowed.URL)
	job := enginetest.Must(engine.Jobs.List(t.Context(), flow.JobQuery{}))(t).Items[0]
	enginetest.Check(t, engine.Jobs.Drain(t.Context()))
	if got := enginetest.Must(engine.Instances.Get(t.Context(), id))(t).Variables["callResponseBody"]; got != string(job.ID) {
		t.Errorf("the key was %v, want %s", got, job.ID)
	}
}

func TestTheOperatorsHeadersGoToTheirOriginAlone(t *testing.T) {
	other := service(t, "/")
	trusted := service(t, other.URL+"/token")
	engine := enginetest.Open(t, assent.WithoutBackground(), assent.WithHTTPHosts("127.0.0.1"), assent.WithHTTPHeaders("", trusted.URL+" x-token: a, b"))
	for address, want := range map[string]any{trusted.URL + "/token": "[a, b]", trusted.URL + "/away": "[own]", other.URL + "/token": "[own]"} {
		id := start(t, engine, fields{"requestUrl": address, "requestHeaders": "X-Token: own", "saveRequestVariables": "true"}, "")
		enginetest.Check(t, engine.Jobs.Drain(t.Context()))
		if got := enginetest.Must(engine.Instances.Get(t.Context(), id))(t).Variables; got["callResponseBody"] != want || got["callRequestHeaders"] != "X-Token: own" {
			t.Errorf("%s: want %s, and the variables are %v", address, want, got)
		}
	}
	for _, entry := range []string{"secret", "hr.example Token: secret", "https://hr.example/a Token: secret", "https://hr.example Bearer secret", "https://erp.example Token: secret"} {
		_, err := assent.Check(nil, assent.WithHTTPHosts("hr.example"), assent.WithHTTPHeaders(entry))
		if err == nil || !strings.Contains(err.Error(), "host header 1") || strings.Contains(err.Error(), "secret") {
			t.Errorf("%q gives %v", entry, err)
		}
	}
}

func TestNoHostIsAllowedByDefault(t *testing.T) {
	engine := enginetest.Open(t, assent.WithoutBackground())
	id := start(t, engine, fields{"requestUrl": "${base}/json"}, service(t, "/").URL)
	enginetest.Check(t, engine.Jobs.Drain(t.Context()))
	if status := enginetest.Must(engine.Instances.Get(t.Context(), id))(t).Status; status != flow.Failed {
		t.Errorf("the instance is %s", status)
	}
}

func TestWarnings(t *testing.T) {
	for _, c := range []struct {
		allowed []string
		fields  fields
		warning string
	}{
		{[]string{"hr.example"}, fields{"requestUrl": "https://hr.example/${id}"}, ""},
		{[]string{"hr.example"}, fields{"requestUrl": "https://${host}/a"}, ""},
		{[]string{"hr.example"}, fields{"requestUrl": "https://erp.example"}, `"erp.example" is not allowed`},
		{[]string{"hr.example"}, fields{"requestUrl": "https://erp.example/${id}"}, `"erp.example" is not allowed`},
		{nil, fields{"requestUrl": "${url}"}, "no host is allowed"},
		{[]string{"*"}, fields{"requestUrl": "${url}", "failStatusCode": "500"}, `"failStatusCode" is ignored`},
		{[]string{"*"}, fields{"requestUrl": "${url}", "failStatusCodes": "50x"}, "must be like 404"},
		{[]string{"*"}, fields{"requestUrl": "${url}", "saveResponseParametersTransient": "true"}, "is stored"},
	} {
		problems := enginetest.Must(assent.Check([]assent.Source{model(c.fields)}, assent.WithHTTPHosts(c.allowed...)))(t)
		if problems.Fatal() || (len(problems) == 0) != (c.warning == "") || !strings.Contains(problems.String(), c.warning) {
			t.Errorf("%v: got %q, want %q", c.fields, problems, c.warning)
		}
	}
}
