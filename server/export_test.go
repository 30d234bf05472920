package server_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func (s *site) exported(query string, who headers) (*excelize.File, [][]string) {
	s.t.Helper()
	_, status, body := s.do(step{send: "GET /instances/export" + query, headers: who})
	if status != 200 {
		s.t.Fatalf("got %d: %s", status, body)
	}
	file := enginetest.Must(excelize.OpenReader(strings.NewReader(body)))(s.t)
	return file, enginetest.Must(file.GetRows("Sheet1"))(s.t)
}

const claimModel = `
process: claim
name: Claim
form:
  - {field: note, type: longText, label: Note}
  - {field: amount, type: money, label: Amount}
  - {field: order, type: number}
  - {field: kind, type: choice, label: Kind, options: [{value: t, label: Travel}]}
  - {field: with, type: user, label: With, multiple: true}
  - {field: period, type: dateRange, label: Period}
  - {field: costs, type: table, label: Costs, columns: [{field: sum, type: money, label: Sum}]}
steps:
  - {approve: check, by: {user: bob}}
`

func TestAnExportKeepsTextAndDigits(t *testing.T) {
	s := newSite(t)
	enginetest.Must(s.engine.Definitions.Deploy(t.Context(), assent.Bytes("claim.yaml", []byte(claimModel))))(t)
	enginetest.Check(t, s.engine.Directory.PutUsers(t.Context(), flow.User{ID: "ann", Name: "Ann Lee"}, flow.User{ID: "bob", Name: "Bob Chen"}))
	for range flow.DefaultPageSize {
		s.run(step{send: "POST /instances", body: `{"process":"claim","by":"ann","variables":{"note":"` + strings.Repeat("x", 33) + `"}}`, status: 201})
	}
	s.run(
		step{send: "POST /instances", status: 201, want: `{"id":"$claim"}`, body: `{"process":"claim","by":"ann","businessKey":"007","variables":{
			"note":"=1+1","amount":1000.10,"order":1790000000000000001,"kind":"t","with":["bob","ann"],
			"period":{"from":"2026-03-02","to":"2026-03-03"},"costs":[{"sum":1.50},{"sum":2}]}}`},
		step{send: "GET /instances/export?zone=Nowhere", status: 422, want: `{"field":"zone"}`},
		step{send: "GET /instances/export?limit=1", status: 422},
	)
	file, rows := s.exported("?language=zh&zone=Asia/Shanghai", nil)
	if len(rows) != flow.DefaultPageSize+2 {
		t.Fatalf("it has %d rows", len(rows))
	}
	got := map[string]string{}
	for i, cell := range rows[1] {
		got[rows[0][i]] = cell
	}
	for heading, want := range map[string]string{
		"实例 ID": s.known["claim"], "业务标识": "007", "申请人": "Ann Lee", "状态": "审批中", "Note": "=1+1", "Amount": "1000.10",
		"order": "1790000000000000001", "Kind": "Travel", "With": "Bob Chen, Ann Lee", "Period": "2026-03-02 – 2026-03-03", "Costs": "Sum: 1.50\nSum: 2",
	} {
		if got[heading] != want {
			t.Errorf("%s is %q, want %q", heading, got[heading], want)
		}
	}
	if formula := enginetest.Must(file.GetCellFormula("Sheet1", "J2"))(t); formula != "" {
		t.Errorf("the note became the formula %s", formula)
	}
	if kind := enginetest.Must(file.GetCellType("Sheet1", "K2"))(t); kind == excelize.CellTypeInlineString {
		t.Error("the amount is text, and cannot be added up")
	}
	if _, rows := s.exported(`?variables={"kind":"t"}`, nil); len(rows) != 2 {
		t.Errorf("a filter gives %d rows", len(rows))
	}
}

func TestAnExportOfTooMuchTextIsRefused(t *testing.T) {
	s := orderSite(t)
	for range 17 {
		start := flow.Start{Process: "order", Variables: flow.Variables{"note": strings.Repeat("x", flow.MaxVariableBytes-1000)}}
		enginetest.Must(s.engine.Instances.Start(t.Context(), start))(t)
	}
	s.run(step{send: "GET /instances/export", status: 422, want: `{"kind":"limit"}`})
}

// The file is compressed, so TestNothingLeaks cannot look into it.
func TestAnExportHoldsOnlyWhatItsReaderMaySee(t *testing.T) {
	s := newSecretSite(t)
	for user, want := range map[string][2]bool{"ann": {true, true}, "hugh": {true, false}, "zed": {false, false}} {
		_, rows := s.exported("", signedInAs("", user))
		text := fmt.Sprint(rows)
		if got := [2]bool{strings.Contains(text, "canary-reason"), strings.Contains(text, "7654.31") || strings.Contains(text, "91851.72")}; got != want {
			t.Errorf("%s gets %s", user, text)
		}
	}
}
