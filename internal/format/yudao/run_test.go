package yudao_test

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/scenario"
)

func TestScenarios(t *testing.T) {
	runner := enginetest.Must(scenario.Open(t.Context(), enginetest.Database(t)))(t)
	t.Cleanup(func() { enginetest.Check(t, runner.Close()) })
	for _, s := range enginetest.Must(scenario.Load("testdata"))(t) {
		t.Run(s.Name, func(t *testing.T) { enginetest.Check(t, runner.Run(t.Context(), s)) })
	}
}

func start(t *testing.T, engine *assent.Engine, file flow.Resource, with flow.Start) flow.InstanceID {
	t.Helper()
	deployment := enginetest.Must(engine.Definitions.Deploy(t.Context(), assent.Bytes(file.Name, file.Content)))(t)
	with.Process, with.By = deployment.Definitions[0].Key, "1"
	return enginetest.Must(engine.Instances.Start(t.Context(), with))(t).ID
}

// approveAll approves until the instance has ended, and returns who was asked where.
func approveAll(t *testing.T, engine *assent.Engine, id flow.InstanceID) string {
	t.Helper()
	var asked []string
	for {
		enginetest.Check(t, engine.Jobs.Drain(t.Context()))
		open := enginetest.Must(engine.Tasks.List(t.Context(), flow.TaskQuery{Instance: id}))(t).Items
		if len(open) == 0 {
			break
		}
		task := slices.MinFunc(open, func(a, b flow.Task) int { return strings.Compare(a.Assignee, b.Assignee) })
		asked = append(asked, task.Node+":"+task.Assignee)
		enginetest.Must(engine.Tasks.Approve(t.Context(), task.ID, flow.Decision{By: task.Assignee, Comment: "同意"}))(t)
	}
	if instance := enginetest.Must(engine.Instances.Get(t.Context(), id))(t); instance.Outcome != flow.Approved {
		t.Errorf("after %v it is %s %s", asked, instance.Status, instance.Outcome)
	}
	return strings.Join(asked, " ")
}

func TestEverySampleRunsAsImportedAndAsADesignerOpensIt(t *testing.T) {
	routes := map[string]string{
		"zsjos_lead_appeal_review":            "appealReview:2",
		"zsjos_lead_transfer_request":         "ownerManagerReview:2",
		"zsjos_partner_withdrawal":            "financeReview:2",
		"zsjos_sales_order_dual_approval":     "registrationReview:2 financeReview:3",
		"zsjos_feedback_requirement_approval": "departmentLeaderReview:2 chairmanReview:3",
		"eam_asset_transfer":                  "sourceDepartmentReview:3 targetDepartmentReview:4 assetAdministratorReview:5 receiverSign:1",
	}
	variables := flow.Variables{
		"hasDepartmentLeader": true, "isAllocate": true, "sameDepartment": false, "departmentLeaderUsers": []int{2},
		"sourceDepartmentUsers": []int{3}, "targetDepartmentUsers": "4", "assetAdministratorUsers": []int{5, 6}, "receiverUsers": 1,
	}
	engine := enginetest.Open(t, assent.WithoutBackground())
	for folder, wantKind := range map[string]string{"yudao-bpmn": format.BPMN, "yudao-simple": format.Steps} {
		folder = enginetest.Shared(t, "samples/"+folder)
		for _, entry := range enginetest.Must(os.ReadDir(folder))(t) {
			t.Run(entry.Name(), func(t *testing.T) {
				file := flow.Resource{Name: entry.Name(), Content: enginetest.Must(os.ReadFile(filepath.Join(folder, entry.Name())))(t)}
				kind, content, problems, err := format.Editable(file)
				if err != nil || kind != wantKind || problems.Fatal() || !format.IsModel(file) {
					t.Fatalf("it opens as %q: %v %v", kind, problems, err)
				}
				key, _, _ := strings.Cut(file.Name, ".")
				chosen := map[string][]string{}
				for seat := range strings.FieldsSeq(routes[key]) {
					if step, user, _ := strings.Cut(seat, ":"); key != "eam_asset_transfer" {
						chosen[step] = []string{user, "9"} // any one of them decides
					}
				}
				for _, file := range []flow.Resource{file, {Name: "draft", Content: content}} {
					if got := approveAll(t, engine, start(t, engine, file, flow.Start{Variables: variables, Chosen: chosen})); got != routes[key] {
						t.Errorf("%s asked %s, want %s", file.Name, got, routes[key])
					}
				}
			})
		}
	}
}

func TestOnePersonIsDrawnAndWithdrawingDoesNotDrawAgain(t *testing.T) {
	engine, file := enginetest.Open(t, assent.WithoutBackground()), node(`"candidateStrategy": 30, "candidateParam": "2,3", "approveMethod": 1`)
	drawn := map[string]bool{}
	for range 40 {
		id := start(t, engine, file, flow.Start{})
		open := enginetest.Must(engine.Tasks.List(t.Context(), flow.TaskQuery{Instance: id}))(t).Items
		enginetest.Must(engine.Instances.Withdraw(t.Context(), id, flow.Action{By: "1"}))(t)
		enginetest.Must(engine.Instances.Resubmit(t.Context(), id, flow.Submission{By: "1"}))(t)
		if again := approveAll(t, engine, id); len(open) != 1 || again != "a:"+open[0].Assignee {
			t.Fatalf("it asked %v, and then %s", open, again)
		}
		drawn[open[0].Assignee] = true
	}
	if len(drawn) != 2 {
		t.Errorf("it drew only %v", drawn)
	}
}

func TestTriggersCallAsYudaoDoes(t *testing.T) {
	calls := make(chan url.Values, 10)
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := r.ParseForm(); err != nil {
			t.Error(err)
		}
		r.PostForm.Set("header", r.Header.Get("X-Starter"))
		calls <- r.PostForm
		_, _ = io.WriteString(w, `{"code": 0, "data": {"owner": 7}}`)
	}))
	t.Cleanup(service.Close)
	engine := enginetest.Open(t, assent.WithoutBackground(), assent.WithHTTPHosts(service.Listener.Addr().String()))
	setting := fmt.Sprintf(`{"url": %q, "header": [{"key": "X-Starter", "type": 2, "value": "PROCESS_START_USER_ID"}],
		"body": [{"key": "fixed", "type": 1, "value": "${a}=b"}, {"key": "note", "type": 2, "value": "note"}],
		"response": [{"key": "who", "value": "owner"}, {"key": "note", "value": "absent"}]}`, service.URL)
	trigger := `"id": "a", "type": 15, "triggerSetting": {"type": %d, "httpRequestSetting": ` + setting + "}"
	owner := approver("b", `"candidateStrategy": 50, "candidateParam": "who", "approveMethod": 3`)
	for name, c := range map[string]struct {
		file            flow.Resource
		callback, asked string
	}{
		"node":     {simple("", fmt.Sprintf(trigger, 1), owner), "", "b:7"},
		"callback": {simple("", fmt.Sprintf(trigger, 2), owner), "a_callback", "b:7"},
		"before":   {simple(`"processBeforeTriggerSetting": `+setting+",", owner), "", "b:7"},
		"after":    {simple(`"processAfterTriggerSetting": `+setting+",", approver("b", byUser)), "", "b:2"},
		"BPMN": {drawn(`<serviceTask id="a" f:delegateExpression="${bpmTriggerTaskDelegate}"><extensionElements>
			<f:triggerType>1</f:triggerType><f:triggerParam>` + setting + `</f:triggerParam></extensionElements></serviceTask>`), "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			const note = "x&fixed=y 中"
			id := start(t, engine, c.file, flow.Start{Variables: flow.Variables{"note": note}})
			want := url.Values{"processInstanceId": {string(id)}, "fixed": {"${a}=b"}, "note": {note}, "header": {"1"}}
			if c.callback != "" {
				want.Set("taskDefineKey", c.callback)
				enginetest.Check(t, engine.Jobs.Drain(t.Context()))
				enginetest.Must(engine.Instances.Trigger(t.Context(), id, flow.Trigger{Node: c.callback}))(t)
			}
			if asked := approveAll(t, engine, id); asked != c.asked || len(calls) != 1 {
				t.Fatalf("it asked %q, and called %d times", asked, len(calls))
			}
			if got := <-calls; !maps.EqualFunc(got, want, slices.Equal) {
				t.Errorf("it sent %v, want %v", got, want)
			}
			got := enginetest.Must(engine.Instances.Get(t.Context(), id))(t).Variables
			maps.DeleteFunc(got, func(_ string, v any) bool { return v == nil })
			if !maps.Equal(got, flow.Variables{"who": flow.Number("7"), "note": note}) {
				t.Errorf("it has %v", got)
			}
		})
	}
}
