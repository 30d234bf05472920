package yudao_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/internal/format"
)

func node(keys string) flow.Resource { return simple("", approver("a", keys)) }

func voting(loop, condition string) flow.Resource {
	return drawn(`<userTask id="a" f:candidateStrategy="35"><multiInstanceLoopCharacteristics ` + loop + `><completionCondition>` +
		condition + `</completionCondition></multiInstanceLoopCharacteristics></userTask>`)
}

func mustReport(t *testing.T, file flow.Resource, text string, warning bool) {
	t.Helper()
	problems := problemsOf(file)
	at := slices.IndexFunc(problems, func(p flow.Problem) bool { return strings.Contains(p.Message, text) })
	switch {
	case at < 0 || problems[at].Warning != warning || problems.Fatal() == warning:
		t.Errorf("want %q, as a warning: %v; got\n%v", text, warning, problems)
	case problems[at].Code == "":
		t.Errorf("%q has no code, so the console cannot translate it", text)
	case problems[at].File != file.Name || problems[at].Line != map[string]int{"p": 1, "a": 2}[problems[at].Element]:
		t.Errorf("%q is out of place: %+v", text, problems[at])
	}
}

func TestChangesAreReportedByElement(t *testing.T) {
	for text, file := range map[string]flow.Resource{
		"cannot choose themself":  node(`"candidateStrategy": 35, "approveMethod": 3, "assignStartUserHandlerType": 2`),
		"names nobody here skips": simple("", `"id": "a", "type": 11, "candidateStrategy": 50, "candidateParam": "who", "assignEmptyHandler": {"type": 1}`),
		"returns it with direct":  node(byUser + `, "returnApproveMode": 2`),
		"yudao would ask them": drawn(`<userTask id="b" f:candidateStrategy="35" f:assignStartUserHandlerType="2"/><sequenceFlow sourceRef="s" targetRef="b"/>` +
			`<sequenceFlow sourceRef="b" targetRef="a"/><userTask id="a" f:candidateStrategy="35" f:rejectHandlerType="2" f:rejectReturnTaskId="b"/>`),
		"the applicant chooses its":      node(`"candidateStrategy": 34, "approveMethod": 3`),
		"so the applicant chooses":       drawn(`<userTask id="a" f:candidateStrategy="34"/>`),
		"no approveType":                 simple("", `"id": "a", "type": 11, `+byUser),
		"no approveMethod":               node(`"candidateStrategy": 35`),
		"left out: backupApprovers":      node(byUser + `, "backupApprovers": [3], "unused": null`),
		"a signature is needed":          node(byUser + `, "signEnable": true`),
		"cannot be turned off":           node(byUser + `, "buttonsSetting": [{"id": 7, "enable": false}]`),
		"does not call https://erp.test": node(byUser + `, "taskCompleteListener": {"enable": true, "path": "https://erp.test"}`),
		"PROCESS_STATUS is replaced":     node(byUser + `, "skipExpression": "${PROCESS_STATUS == 3}"`),
		"becomes an approve step":        simple("", `"id": "a", "type": 13, "buttonsSetting": [{"id": 2, "enable": true}], `+byUser),
		"is not asked to submit":         simple("", `"id": "a", "type": 20, "childProcessSetting": {"calledProcessDefinitionKey": "c", "inVariables": [{"source": ""}]}`),
		"add a subscriber to task":       simple(`"taskAfterTriggerSetting": {"url": "https://erp.test"},`),
		"print template":                 simple(`"printTemplateSetting": {"enable": true},`),
		"is not imported":                simple(`"formType": 10, "formId": 24,`),
		`candidateGroups "hr"`:           drawn(`<userTask id="a" f:candidateStrategy="35" f:candidateGroups="hr"/>`),
		"only a user task or a copy":     drawn(`<task id="a" f:candidateStrategy="35"/>`),
		`collection "${judges}"`:         voting(`f:collection="${judges}"`, ""),
	} {
		mustReport(t, file, text, true)
	}
}

func TestTheApplicantChoosesWhereOnlyTheirOwnNodeComesBefore(t *testing.T) {
	behind := func(id string) flow.Resource {
		file := drawn(`<userTask id="` + id + `" f:candidateStrategy="36"/><exclusiveGateway id="x"/><userTask id="a" f:candidateStrategy="34"/>` +
			`<sequenceFlow sourceRef="` + id + `" targetRef="x"/><sequenceFlow sourceRef="x" targetRef="a"/>`)
		file.Content = []byte(strings.Replace(string(file.Content), `sourceRef="s" targetRef="a"`, `sourceRef="s" targetRef="`+id+`"`, 1))
		return file
	}
	mustReport(t, behind("StartUserNode"), "so the applicant chooses", true)
	if problems := problemsOf(behind("confirm")); slices.ContainsFunc(problems, func(p flow.Problem) bool { return p.Code == "yudaoNoPrevious" }) {
		t.Errorf("someone decides before it, and yet: %v", problems)
	}
}

func TestAWarningKeepsTheCodeOfItsText(t *testing.T) {
	problems := problemsOf(node(byUser + `, "signEnable": true`))
	if len(problems) != 1 || problems[0].Code != "yudaoSignature" || !problems[0].Imported {
		t.Errorf("%#v", problems)
	}
}

func TestWhatCannotRunTruthfullyIsRefusedAlsoOnceConverted(t *testing.T) {
	child := `"id": "a", "type": 20, "childProcessSetting": {"calledProcessDefinitionKey": "c", `
	arms := `"id": "b", "type": 51, "conditionNodes": [{"id": "a", "conditionSetting": %s}]`
	for text, file := range map[string]flow.Resource{
		"candidateStrategy 70 is not known":  node(`"candidateStrategy": 70, "approveMethod": 3`),
		"needs a candidateParam":             node(`"candidateStrategy": 10, "approveMethod": 3`),
		"must end in a number of levels":     node(`"candidateStrategy": 23, "candidateParam": "100", "approveMethod": 3`),
		"Java method hr.boss":                node(`"candidateStrategy": 60, "candidateParam": "${hr.boss(execution)}", "approveMethod": 3`),
		"approveMethod is 5":                 node(`"candidateStrategy": 35, "approveMethod": 5`),
		"percentage from 1 to 100":           node(`"candidateStrategy": 35, "approveMethod": 2`),
		"does not say where to":              node(byUser + `, "rejectHandler": {"type": 2}`),
		"there is no such step":              node(byUser + `, "rejectHandler": {"type": 2, "returnNodeId": "gone"}`),
		"must be a mapping":                  node(byUser + `, "rejectHandler": 2`),
		"permission is 4":                    node(byUser + `, "fieldsPermission": [{"field": "pay", "permission": "4"}]`),
		"variable TASK_STATUS":               node(byUser + `, "skipExpression": "${TASK_STATUS == 2}"`),
		"type of node 16":                    simple("", `"id": "a", "type": 16`),
		"other nodes come after it":          simple("", `"id": "a", "type": 1`),
		"type of trigger 3":                  simple("", `"id": "a", "type": 15, "triggerSetting": {"type": 3}`),
		"there is no such node":              simple("", `"id": "a", "type": 54, "routerGroups": [{"nodeId": "gone", "conditionExpression": "${x}"}]`),
		"has its parent's applicant":         simple("", child+`"startUserSetting": {"type": 2, "formField": "owner"}}`),
		"it has no condition":                simple("", fmt.Sprintf(arms, `{"conditionType": 2}`)),
		`opCode "like"`:                      simple("", fmt.Sprintf(arms, `{"conditionGroups": {"conditions": [{"rules": [{"leftSide": "x", "opCode": "like"}]}]}}`)),
		"could decide the route":             simple(`"taskAfterTriggerSetting": {"url": "https://erp.test", "response": [{"key": "x", "value": "y"}]},`),
		"holds no design":                    simple(`"type": 10,`),
		"it has no candidateStrategy":        drawn(`<userTask id="a" f:assignee="ann" f:approveMethod="1"/>`),
		"is no vote that is known":           voting("", "${nrOfCompletedInstances > 0 || urgent}"),
		`"${nrOfCompletedInstances > 0}" is`: voting(`isSequential="true"`, "${nrOfCompletedInstances > 0}"),
	} {
		mustReport(t, file, text, false)
		if xml, err := format.Convert(file); err == nil && !problemsOf(flow.Resource{Name: "p.bpmn", Content: xml}).Fatal() {
			t.Errorf("converting made %q vanish", text)
		}
		if _, content, _, err := format.Editable(file); err == nil && !problemsOf(flow.Resource{Name: "draft", Content: content}).Fatal() {
			t.Errorf("opening it in a designer made %q vanish", text)
		}
	}
}

func TestAForksStrategyCanBeMendedInTheDesigner(t *testing.T) {
	kind, _, problems, err := format.Editable(node(`"candidateStrategy": 70, "approveMethod": 3`))
	if err != nil || kind != format.Steps || !problems.Fatal() {
		t.Errorf("got %q, %v, %v", kind, problems, err)
	}
}

func TestTheLoopGivesTheVote(t *testing.T) {
	for condition, want := range map[string]string{
		"${ nrOfCompletedInstances > 0 }":                  "{1  map[] true false false}",
		"${nrOfCompletedInstances/nrOfInstances >= 0.675}": "{0 67.5 map[] true false false}",
		"${nrOfCompletedInstances/nrOfInstances >= 0.10}":  "{0 10 map[] true false false}",
		"${nrOfCompletedInstances/nrOfInstances >= 1.00}":  "{0  map[] true false false}",
		"${nrOfCompletedInstances/nrOfInstances gt 0.5}":   "{0 50.000000001 map[] true false false}",
		"${(nrOfCompletedInstances > 1)}":                  "{2  map[] true false false}",
		"${nrOfCompletedInstances >= 2}":                   "{2  map[] true false false}",
		"":                                                 "{0  map[] true false false}",
	} {
		m := enginetest.Must(format.Read(voting("", condition)))(t)
		if got := fmt.Sprint(m.Processes[0].Nodes["a"].Step.Vote); got != want || m.Problems.Fatal() {
			t.Errorf("%s: got %s, want %s\n%v", condition, got, want, m.Problems)
		}
	}
}

func TestRewritingKeepsAllElse(t *testing.T) {
	file := flow.Resource{Name: "drawn.bpmn", Content: enginetest.Must(os.ReadFile("testdata/drawn.bpmn"))(t)}
	xml := string(enginetest.Must(format.Convert(file))(t))
	for _, kept := range []string{
		"<!-- Drawn for the tests. -->", `<b:userTask id="ratio" x:note='a > b'>`, `bpmnElement="late_flow"`,
		`<bpmndi:BPMNShape id="s1" bpmnElement="ratio"><dc:Bounds x="100" y="100" width="100" height="80"/>`,
		`bpmnElement="pause"><dc:Bounds x="332" y="122" width="36" height="36"/>`, `<di:waypoint x="332" y="140"/>`,
	} {
		if !strings.Contains(xml, kept) {
			t.Errorf("it lacks %s", kept)
		}
	}
	if strings.Contains(xml, "nudge") || strings.Contains(xml, "candidate") {
		t.Errorf("something of yudao's is left:\n%s", xml)
	}
}

func TestAModelIsKnownInEachOfItsWrappings(t *testing.T) {
	tree := `{"id": "StartUserNode", "type": "10", "childNode": {` + approver("a", byUser) + `}}`
	for _, text := range []string{
		tree, "\uFEFF" + tree,
		`{"key": "p", "type": 20, "bpmnXml": "", "simpleModel": ` + fmt.Sprintf("%q", tree) + `}`,
		`{"key": "p", "type": null, "modelType": 20, "bpmnXml": "<definitions/>", "simpleModel": ` + tree + `}`,
		`{"code": 0, "data": {"key": "p", "simpleModel": ` + tree + `}}`,
	} {
		file := flow.Resource{Name: "models/p.model.json", Content: []byte(text)}
		m := enginetest.Must(format.Read(file))(t)
		if !format.IsModel(file) || m.Problems.Fatal() || m.Processes[0].Key != "p" || m.Processes[0].Nodes["a"] == nil {
			t.Errorf("%s: %v", text, m.Problems)
		}
	}
	slipped := flow.Resource{Name: "p.json", Content: []byte("\n// exported\n{\"simpleModel\": {}}")}
	if got := problemsOf(slipped).String(); !format.IsModel(slipped) || !strings.HasPrefix(got, "p.json:2: this is not valid JSON") || problemsOf(slipped)[0].Code != "badSyntax" {
		t.Errorf("got %s", got)
	}
}

func TestAChainMayBeAsLongAsAnyProcess(t *testing.T) {
	chain := func(length int) flow.Resource {
		nodes := make([]string, length)
		for i := range nodes {
			nodes[i] = approver(fmt.Sprint("n", i), byUser)
		}
		return simple("", nodes...)
	}
	if m := enginetest.Must(format.Read(chain(5000)))(t); m.Problems.Fatal() || m.Processes[0].Nodes["n4999"] == nil {
		t.Errorf("%.500s", m.Problems)
	}
	for _, length := range []int{5001, 6000, 11_000} {
		if _, err := format.Read(chain(length)); !errors.Is(err, flow.ErrLimit) || !strings.Contains(err.Error(), "more than 5000 nodes") {
			t.Errorf("%d: got %.500v", length, err)
		}
	}
	nested := strings.Repeat(`{"id": "b", "type": 52, "conditionNodes": [{"childNode": `, 65) + "null" + strings.Repeat("}]}", 65)
	_, err := format.Read(flow.Resource{Name: "p.json", Content: []byte(`{"key": "p", "simpleModel": ` + nested + "}")})
	if !errors.Is(err, flow.ErrLimit) || !strings.Contains(err.Error(), "nested more than 64 deep") {
		t.Errorf("got %.500v", err)
	}
}

func FuzzImport(f *testing.F) {
	for _, name := range []string{"drawn.bpmn", "branches.json", "leave.json", "parent.json", "router.json"} {
		f.Add(enginetest.Must(os.ReadFile("testdata/" + name))(f))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		m, err := format.Read(flow.Resource{Name: "p", Content: content})
		if err != nil || m.Problems.Fatal() {
			return
		}
		if stored, err := format.Read(m.BPMN); err != nil || stored.Problems.Fatal() || stored.BPMN.Name != m.BPMN.Name {
			t.Errorf("what is stored cannot be read as it is: %v %v", err, stored.Problems)
		}
	})
}
