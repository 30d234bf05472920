package yudao_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestAnApplicantNamesOthersOnlyWhereTheModelMeansThemTo(t *testing.T) {
	const (
		anyOne   = `"approveMethod": 3, `
		chosen   = anyOne + `"candidateStrategy": 35`
		inField  = anyOne + `"candidateStrategy": 50, "candidateParam": "who"`
		computed = anyOne + `"candidateStrategy": 60, "candidateParam": "${who}"`
		skipped  = byUser + `, "skipExpression": "${who == 'ann'}"`
		listed   = `, "fieldsPermission": [{"field": "who", "permission": "1"}]`
		task     = `<userTask id="a" f:candidateStrategy="30" f:candidateParam="2" f:skipExpression="${who == 'x'}">%s</userTask>`
	)
	locked := node(inField)
	locked.Content = []byte(strings.Replace(string(locked.Content), `"type": 10`, `"type": 10`+listed, 1))
	enclosed := fmt.Appendf(nil, `{"key": "p", "managerUserIds": [9], "bpmnXml": %q}`, drawn(fmt.Sprintf(task, "")).Content)
	engine, ctx := enginetest.Open(t, assent.WithoutBackground()), t.Context()
	enginetest.Check(t, engine.Directory.PutDepartments(ctx, flow.Department{ID: "hq", Leader: "lea"}, flow.Department{ID: "sales", Parent: "hq", Leader: "ann"}))
	enginetest.Check(t, engine.Directory.PutUsers(ctx, flow.User{ID: "ann", Departments: []string{"sales"}}))
	for name, c := range map[string]struct {
		file      flow.Resource
		who, want string // whom ann names; who is asked, or the code of the refusal
	}{
		"choosing another":          {node(chosen), "bob", "bob"},
		"choosing herself":          {node(chosen), "ann", "isApplicant"},
		"choosing herself to skip":  {node(chosen + `, "assignStartUserHandlerType": 2`), "ann", "isApplicant"},
		"another in a field":        {node(inField), "bob", "bob"},
		"herself in a field":        {node(inField + `, "assignStartUserHandlerType": 2`), "ann", "lea"},
		"her own department":        {node(anyOne + `"candidateStrategy": 51, "candidateParam": "who|1"`), "sales", "lea"},
		"a field that is locked":    {locked, "bob", "mayNotStart"},
		"an expression of a field":  {node(computed + listed), "ann", "lea"},
		"an expression of no field": {node(computed), "bob", "mayNotStart"},
		"a skip by a field":         {node(skipped + listed), "bob", "2"},
		"a skip by no field":        {node(skipped), "ann", "mayNotStart"},
		"in BPMN, by a field":       {drawn(fmt.Sprintf(task, `<extensionElements><f:fieldsPermission field="who" permission="1"/></extensionElements>`)), "bob", "2"},
		"in BPMN, by no field":      {drawn(fmt.Sprintf(task, "")), "x", "mayNotStart"},
		"in BPMN with settings":     {flow.Resource{Name: "p.json", Content: enclosed}, "x", "mayNotStart"},
		"named by the author":       {node(anyOne + `"candidateStrategy": 30, "candidateParam": "ann"`), "", "ann"},
	} {
		enginetest.Must(engine.Definitions.Deploy(ctx, assent.Bytes(c.file.Name, c.file.Content)))(t)
		with := flow.Start{Process: "p", Variables: flow.Variables{"who": c.who}}
		if strings.Contains(string(c.file.Content), chosen) {
			with.Chosen = map[string][]string{"a": {c.who}}
		}
		result, err := engine.As("ann").Instances.Start(ctx, with)
		got := ""
		if refusal, refused := errors.AsType[*flow.Error](err); refused {
			got = string(refusal.Code)
		}
		for _, task := range result.Tasks {
			got += task.Assignee
		}
		if got != c.want {
			t.Errorf("%s: got %q and %v, want %s", name, got, err, c.want)
		}
	}
}

func TestTheProgramOfAHiddenModelMayNameTheApplicant(t *testing.T) {
	engine := enginetest.Open(t, assent.WithoutBackground())
	file := simple(`"visible": false,`, approver("a", `"candidateStrategy": 35, "approveMethod": 3`))
	if asked := approveAll(t, engine, start(t, engine, file, flow.Start{Chosen: map[string][]string{"a": {"1"}}})); asked != "a:1" {
		t.Errorf("it asked %s", asked)
	}
}
