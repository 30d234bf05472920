package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/server"
)

// Each canary is a value of the fixture that must not reach some people.
var (
	private    = []string{"canary-draft", "canary-mail", "canary-note"}             // reach none of them
	hidden     = []string{"7654.31", "91851.72", "canary-contract", "canary-stray"} // from the approver
	restricted = []string{"canary-reason", "canary-comment"}                        // to those who may read the request
)

const otherTenant = "other"

func signedInAs(tenant, user string) headers {
	return headers{"Authorization": "", "X-Tenant": tenant, "X-User": user}
}

// newSecretSite has ann's $request, which is with hugh as $task, was copied to cora, and has the incident $job; and her $draft.
// Another tenant has the same process and people of the same names.
func newSecretSite(t *testing.T) *site {
	t.Helper()
	s := siteOn(t, enginetest.Open(t, assent.WithHistory(flow.HistoryFull), assent.WithoutBackground()),
		server.WithIdentity(func(r *http.Request) (server.Identity, error) {
			return server.Identity{Tenant: r.Header.Get("X-Tenant"), User: r.Header.Get("X-User")}, nil
		}))
	for _, engine := range []*assent.Engine{s.engine.Tenant(otherTenant), s.engine} {
		s.known["deployment"] = string(enginetest.Must(engine.Definitions.Deploy(t.Context(), assent.File(raiseFile)))(t).ID)
		enginetest.Check(t, engine.Directory.PutDepartments(t.Context(), flow.Department{ID: "sales"}))
		enginetest.Check(t, engine.Directory.PutUsers(t.Context(), flow.User{ID: "ann"}, flow.User{ID: "zed"}, flow.User{ID: "hugh"}))
	}
	enginetest.Check(t, s.engine.Tenant(otherTenant).Directory.PutUsers(t.Context(), flow.User{ID: "root", Rights: []flow.Right{flow.Administrator}}))
	s.run(
		step{send: "POST /users", body: `{"users":[{"id":"cora"},{"id":"mia","email":"canary-mail@example.com","properties":{"note":"canary-note"}}]}`, status: 204},
		step{send: "POST /instances", body: `{"process":"raise","by":"ann","draft":true,"variables":{"reason":"canary-draft"}}`, status: 201, want: `{"id":"$draft"}`},
		step{send: "POST /instances", body: `{"process":"raise","by":"ann","draft":true,"businessKey":"K-1"}`, status: 201, want: `{"id":"$request"}`},
		step{send: "POST /instances/$request/attachments?by=ann&name=canary-stray", body: "canary-stray", status: 201, want: `{"id":"$stray"}`},
		step{send: "POST /instances/$request/attachments?by=ann&name=canary-contract", body: "canary-contract", status: 201, want: `{"id":"$contract"}`},
		step{
			send: "POST /instances/$request/submit", status: 200, want: `{"tasks":[{"id":"$task"}]}`,
			body: `{"by":"ann","comment":"canary-comment","variables":{"salary":7654.31,"contract":["$contract"],"reason":"canary-reason"}}`,
		},
		step{send: "POST //external-job-api/acquire/jobs", body: `{"topic":"payroll","workerId":"w"}`, status: 200, want: `[{"id":"$job"}]`},
		step{send: "POST //external-job-api/acquire/jobs/$job/fail", body: `{"workerId":"w","errorMessage":"7654.31 is too much","retries":0}`, status: 204},
	)
	return s
}

// everything is all that the trusted host can read of the fixture's tenant.
func (s *site) everything() string {
	s.t.Helper()
	ctx, e, id, all := s.t.Context(), s.engine, flow.InstanceID(s.known["request"]), flow.Paging{}
	var parts []any
	add := func(part any, err error) {
		enginetest.Check(s.t, err)
		parts = append(parts, part)
	}
	add(e.Instances.List(ctx, flow.InstanceQuery{WithVariables: true}))
	add(e.Tasks.List(ctx, flow.TaskQuery{Instance: id, Set: flow.AllTasks}))
	add(e.Instances.Copies(ctx, flow.CopyQuery{Instance: id}))
	add(e.History.Records(ctx, id, all))
	add(e.History.Participants(ctx, id, all))
	add(e.History.Comments(ctx, id, "", all))
	add(e.History.Attachments(ctx, id, "", all))
	add(e.Jobs.List(ctx, flow.JobQuery{}))
	add(e.Definitions.List(ctx, flow.DefinitionQuery{}))
	add(e.Directory.Users(ctx, flow.UserQuery{}))
	add(e.Directory.Departments(ctx, flow.DepartmentQuery{}))
	add(e.Directory.StandIns(ctx, "mia"))
	add(e.Keys.List(ctx, all))
	add(e.Calendars.List(ctx, all))
	return string(enginetest.Must(json.Marshal(parts))(s.t))
}

func (s *site) routeOf(routes *http.ServeMux, p permission) string {
	method, path, _ := strings.Cut(p.send, " ")
	_, route := routes.Handler(httptest.NewRequestWithContext(s.t.Context(), method, path, nil))
	return route
}

func (s *site) routes() *http.ServeMux {
	routes := http.NewServeMux()
	for route := range s.operations() {
		routes.Handle(route, routes)
	}
	return routes
}

func TestEveryOperationHasItsPermissions(t *testing.T) {
	s := newSite(t)
	missing, routes := s.operations(), s.routes()
	for _, p := range permissions {
		route := s.routeOf(routes, p)
		if delete(missing, route); route == "" {
			t.Errorf("%s is no operation", p.send)
		}
	}
	if len(missing) > 0 {
		t.Errorf("add a row to permissions for each of %v", missing)
	}
}

func TestNothingLeaks(t *testing.T) {
	all := slices.Concat(private, hidden, restricted)
	for name, who := range map[string]struct {
		headers  headers
		canaries []string
		status   func(p permission, forAnyone bool) int // 0 leaves the row out
	}{
		"a stranger": {stranger, all, func(p permission, forAnyone bool) int {
			if forAnyone {
				return p.bystander
			}
			return http.StatusUnauthorized
		}},
		"a bystander":                                {signedInAs("", "zed"), all, func(p permission, _ bool) int { return p.bystander }},
		"the receiver of a copy":                     {signedInAs("", "cora"), private, func(p permission, _ bool) int { return p.receiver }},
		"an approver with hidden fields":             {signedInAs("", "hugh"), slices.Concat(private, hidden), func(p permission, _ bool) int { return p.approver }},
		"the applicant's namesake in another tenant": {signedInAs(otherTenant, "ann"), all, func(p permission, _ bool) int { return p.bystander }},
		"an administrator of another tenant": {signedInAs(otherTenant, "root"), all, func(p permission, _ bool) int {
			if p.bystander == http.StatusForbidden { // they may do that, to their own tenant
				return 0
			}
			return p.bystander
		}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSecretSite(t)
			before, routes, ids := s.everything(), s.routes(), s.operations()
			for _, p := range permissions {
				want := who.status(p, slices.Contains(forAnyone, ids[s.routeOf(routes, p)]))
				if want == 0 {
					continue
				}
				status := s.mustKeep(step{p.send, p.body, who.headers, want, ""}, who.canaries)
				if s.everything() == before {
					continue
				}
				if !p.changes || status >= 400 || who.headers["X-Tenant"] != "" {
					t.Errorf("%s changed something", p.send)
				}
				s = newSecretSite(t)
				before = s.everything()
			}
		})
	}
}

// mustKeep sends a request, and checks its status, and that its answer tells nothing that it should not.
func (s *site) mustKeep(request step, canaries []string) int {
	s.t.Helper()
	header, status, body := s.do(request)
	if status != request.status {
		s.t.Errorf("%s: got %d, want %d: %.300s", request.send, status, request.status, body)
	}
	for _, canary := range canaries {
		if strings.Contains(body+fmt.Sprint(header), canary) {
			s.t.Errorf("%s tells %s: %v %.2000s", request.send, canary, header, body)
		}
	}
	if id := s.known["request"]; status == http.StatusNotFound && strings.Contains(s.fill(request.send), id) {
		absent := strconv.FormatInt(enginetest.Must(strconv.ParseInt(id, 10, 64))(s.t)/2, 10)
		request.send = strings.ReplaceAll(s.fill(request.send), id, absent)
		if _, _, other := s.do(request); strings.ReplaceAll(other, absent, id) != body {
			s.t.Errorf("%s tells that the instance exists: %s, and for one that does not %s", request.send, body, other)
		}
	}
	return status
}

// The canaries would prove nothing if nobody could get them.
func TestTheApplicantSeesEveryCanary(t *testing.T) {
	s := newSecretSite(t)
	var answers strings.Builder
	for _, p := range permissions {
		if strings.HasPrefix(p.send, "GET ") {
			_, _, body := s.do(step{send: p.send, headers: signedInAs("", "ann")})
			answers.WriteString(body)
		}
	}
	for _, canary := range slices.Concat(hidden, restricted, []string{"canary-draft"}) {
		if !strings.Contains(answers.String(), canary) {
			t.Errorf("no answer has %s", canary)
		}
	}
}

func TestABystanderIsRefusedAndAReceiverOnlyReads(t *testing.T) {
	s := newSecretSite(t)
	zed, cora := signedInAs("", "zed"), signedInAs("", "cora")
	for _, read := range []string{"GET /instances/$request/request", "GET /instances/$request/bpmn", "GET /instances/$request/variables", "POST /instances/$request/preview"} {
		s.run(step{read, "", zed, 404, ""}, step{read, "", cora, 200, ""})
	}
	s.run(
		step{"POST /tasks/$task/approve", "", zed, 404, ""},
		step{"POST /instances/$request/withdraw", "", zed, 404, ""},
		step{"GET /instances/$request/request", "", cora, 200, `{"actions":["urge","copy","comment","attach"],"tasks":[]}`},
		step{"POST /tasks/$task/approve", "", cora, 403, `{"code":"notHolder"}`},
		step{"POST /instances/$request/withdraw", "", signedInAs("", "ann"), 200, `{"tasks":[{"node":"applicant"}]}`},
	)
}

func TestTheApplicantCannotReadTheSecretsOfAModel(t *testing.T) {
	s := newSite(t)
	ann := s.signedIn("ann")
	const model = `{process: pay, webhook: "https://erp.example/ended?key=hush", steps: [{approve: lead, by: bob},
		{run: book, http: {url: "https://erp.example/claims?key=hush", headers: {Authorization: Bearer hush}}}]}`
	s.run(
		step{send: "POST /deployments?name=pay.yaml", body: model, status: 201},
		step{"POST /instances", `{"process":"pay"}`, ann, 201, `{"id":"$pay"}`},
	)
	for _, read := range []string{"/instances/$pay/bpmn", "/instances/$pay/request", "/instances/$pay", "/processes", "/processes/pay/form"} {
		if _, _, body := s.do(step{send: "GET " + read, headers: ann}); strings.Contains(body, "hush") || !strings.Contains(body, `"pay"`) {
			t.Errorf("%s gives %s", read, body)
		}
	}
	const failing = `{process: book, steps: [{run: call, http: {url: "https://erp.example/?key=hush&for=${x}"}}]}`
	enginetest.Must(s.engine.Definitions.Deploy(t.Context(), assent.Bytes("book.yaml", []byte(failing))))(t)
	s.run(step{"POST /instances", `{"process":"book"}`, ann, 422, `{"detail":"serviceTask \"call\": the field requestUrl fails: the variable \"x\" is not set"}`})
}
