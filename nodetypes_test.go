package assent_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/db/sqlite"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

const smsType = `{"key": "sms", "name": "Text <&>", "runs": {"topic": "sms"}, "formConfig": [
	{"field": "to", "type": "text", "label": "To", "required": true},
	{"field": "tries", "type": "number", "max": "5", "default": 2.50},
	{"field": "urgent", "type": "switch"},
	{"field": "sign", "type": "text", "default": "from ${applicant.id}"},
	{"field": "twice", "type": "number", "computed": "tries * 2"},
	{"field": "links", "type": "table", "columns": [{"field": "n", "type": "number", "required": true}]}],
	"translations": {"zh": {"To": "收件人"}}}`

func sms(t *testing.T) (written flow.NodeType) {
	t.Helper()
	decoder := json.NewDecoder(strings.NewReader(smsType))
	decoder.UseNumber()
	enginetest.Check(t, decoder.Decode(&written))
	return written
}

func textDesign(settings, more string) string {
	return `{"process": "text", ` + more + `"steps": [{"run": "send", "type": "sms", "settings": ` + settings + `}]}`
}

// workOf starts a process, and gives the type and the settings of its job as JSON.
func workOf(t *testing.T, engine *assent.Engine, process, topic string, variables flow.Variables) string {
	t.Helper()
	enginetest.Must(engine.Instances.Start(t.Context(), flow.Start{Process: process, By: "ann", Variables: variables}))(t)
	jobs := enginetest.Must(engine.Jobs.Acquire(t.Context(), flow.Acquisition{Topic: topic, Worker: "w"}))(t)
	if len(jobs) != 1 {
		t.Fatalf("the topic %s has %d jobs", topic, len(jobs))
	}
	return jobs[0].Type + string(enginetest.Must(json.Marshal(jobs[0].Settings))(t))
}

func TestSettingsReachTheWorkerTyped(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	enginetest.Must(o.NodeTypes.Put(ctx, sms(t)))(t)
	o.deploy(textDesign(`{"to": "${phone}", "urgent": "${n > 1}", "links": [{"n": "07"}, {"n": "${n}"}]}`, ""))
	same(t, "settings", workOf(t, o.Engine, "text", "sms", flow.Variables{"phone": 138, "n": 3}),
		`sms{"links":[{"n":7},{"n":3}],"sign":"from ann","to":"138","tries":2.50,"twice":5.0,"urgent":true}`)

	o.deploy(textDesign(`{"to": "x", "tries": "${n}"}`, ""))
	tooMany := flow.Start{Process: "text", By: "ann", Variables: flow.Variables{"n": 6}}
	same(t, "step at fault", enginetest.Refused(o.Instances.Start(ctx, tooMany))(t, flow.ErrEvaluation).Element, "send")
}

func TestSettingsReachAHandler(t *testing.T) {
	engine := enginetest.Open(t, assent.WithoutBackground(), assent.WithHandler("sms", func(_ context.Context, work flow.Work) (flow.Variables, error) {
		return flow.Variables{"sent": fmt.Sprintf("%v %T", work.Settings["to"], work.Settings["tries"])}, nil
	}))
	enginetest.Must(engine.Definitions.Deploy(t.Context(), assent.Bytes("t.json", []byte(textDesign(`{"to": "bo"}`, `"nodeTypes": [`+smsType+`], `)))))(t)
	started := enginetest.Must(engine.Instances.Start(t.Context(), flow.Start{Process: "text", By: "ann"}))(t)
	enginetest.Check(t, engine.Jobs.Drain(t.Context()))
	same(t, "result", enginetest.Must(engine.Instances.Get(t.Context(), started.ID))(t).Variables["sent"], any("bo json.Number"))
}

func TestWrongSettingsArePinnedToTheirStep(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	enginetest.Must(o.NodeTypes.Put(ctx, sms(t)))(t)
	for step, want := range map[string]string{
		`type: sms`:                                                    "settingRequired to 收件人",
		`type: sms, settings: {to: a, tries: 9}`:                       "settingInvalid tries ",
		`type: sms, settings: {to: a, urgent: maybe}`:                  "settingInvalid urgent ",
		`type: sms, settings: {to: a, links: [{}]}`:                    "settingRequired links ",
		`type: sms, settings: {to: a, colour: red}`:                    "settingUnknown colour ",
		`type: sms, settings: {to: "${1 +}"}`:                          "settingInvalid to 收件人",
		`type: fax`:                                                    "unknownNodeType  ",
		`type: http, settings: {url: "erp/claims"}`:                    "settingInvalid url 请求地址",
		`type: http, settings: {url: "${u}", result: "${r}"}`:          "settingInvalid result 响应保存为",
		`type: set, settings: {variables: "${all}"}`:                   "settingInvalid variables 变量",
		`type: set, settings: {variables: [{name: "${n}", value: a}]}`: "settingInvalid variables 变量",
	} {
		problems := enginetest.Must(o.Models.Check(ctx, "process: p\nsteps:\n- {run: send, "+step+"}"))(t)
		if len(problems) == 0 || problems[0].Element != "send" || problems[0].Line != 3 || problems[0].Warning {
			t.Fatalf("%s: got %+v", step, problems)
		}
		same(t, step, problems[0].Code+" "+problems[0].Params["setting"]+" "+problems[0].Params["label_zh"], want)
	}
	for _, step := range []string{`type: sms, settings: [a]`, `type: sms, topic: t, settings: {to: a}`, `type: null`, `type: [a]`} {
		same(t, step, enginetest.Must(o.Models.Check(ctx, "{process: p, steps: [{run: send, "+step+"}]}"))(t).Fatal(), true)
	}
}

func TestEditorsOfATypeCannotOverwriteEachOther(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	stored := func() flow.NodeType { return enginetest.Must(o.NodeTypes.List(ctx))(t)[2] }
	for revision := range 2 { // they add it, and then they change it
		opened := sms(t)
		winners := race(t, 6, flow.CodeStaleNodeType, func(i int) error {
			mine := opened
			mine.Name, mine.Revision = fmt.Sprint(revision, i), revision
			_, err := o.NodeTypes.Put(ctx, mine)
			return err
		})
		same(t, "winners", len(winners), 1)
		same(t, "what is kept", stored().Name, fmt.Sprint(revision, winners[0]))
	}

	opened := stored()
	for range 2 {
		o.create(`{"nodeTypes": [` + smsType + `]}`)
		same(t, "a design changes it once", stored().Revision, 3)
	}
	same(t, "an editor hears of that", enginetest.Refused(o.NodeTypes.Put(ctx, opened))(t, flow.ErrState).Code, flow.CodeStaleNodeType)
	same(t, "no change needs no revision", enginetest.Must(o.NodeTypes.Put(ctx, sms(t)))(t).Revision, 3)
	o.deploy(textDesign(`{"to": "bo"}`, ""))
	same(t, "a version carries none", strings.Contains(string(enginetest.Must(o.Definitions.BPMN(ctx, "text"))(t)), "revision"), false)

	opened = stored()
	enginetest.Check(t, o.NodeTypes.Delete(ctx, "sms"))
	same(t, "an editor hears of a deletion", enginetest.Refused(o.NodeTypes.Put(ctx, opened))(t, flow.ErrState).Code, flow.CodeNodeTypeDeleted)
	enginetest.Refused(0, o.NodeTypes.Delete(ctx, "sms"))(t, flow.ErrNotFound)
	opened.Revision = 0
	same(t, "and may add it again", enginetest.Must(o.NodeTypes.Put(ctx, opened))(t).Revision, 5)
	opened.Name, opened.Revision = "From before the deletion", 1
	same(t, "no revision comes again", enginetest.Refused(o.NodeTypes.Put(ctx, opened))(t, flow.ErrState).Code, flow.CodeStaleNodeType)
}

func TestAStepMayNameWhatATypeOfTheCatalogueSets(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	grade := enginetest.Must(o.NodeTypes.List(ctx))(t)[1]
	grade = flow.NodeType{Key: "grade", Name: "Grade", Runs: grade.Runs, FormConfig: grade.FormConfig}
	enginetest.Must(o.NodeTypes.Put(ctx, grade))(t)
	design := func(hidden string) string {
		return `process: p
form: [{field: days, type: number}]
steps:
- {run: rate, type: grade, settings: {variables: [{name: risk, value: high}]}}
- {approve: boss, by: {user: bo}, fields: {` + hidden + `: hidden}}`
	}
	misspelt := enginetest.Must(o.Models.Check(ctx, design("rsik")))(t)
	if len(misspelt) == 0 || misspelt[0].Code != "accessField" || misspelt[0].Line != 5 || misspelt[0].Warning {
		t.Fatalf("a misspelt name got %+v", misspelt)
	}
	o.deploy(design("risk"))
	started := enginetest.Must(o.Instances.Start(ctx, flow.Start{Process: "p", By: "ann"}))(t)
	same(t, "it is set", enginetest.Must(o.Instances.Get(ctx, started.ID))(t).Variables["risk"], any("high"))
}

func TestAPublishedVersionKeepsItsTypes(t *testing.T) {
	ctx, file := t.Context(), sqlite.File(t.TempDir()+"/a.db")
	engine := enginetest.Must(assent.Open(ctx, file, assent.WithoutBackground()))(t)
	o := office{Engine: engine, t: t}
	o.create(`{"nodeTypes": [` + smsType + `, {"key": "half-written"}]}`)
	m := o.create(textDesign(`{"to": "bo"}`, ""))
	first := enginetest.Must(o.publish(m))(t).Definition.ID

	o.create(`{"nodeTypes": [{"key": "sms", "name": "Text", "runs": {"topic": "texts"}, "formConfig": [{"field": "to", "type": "text"}]}]}`)
	same(t, "a changed type makes a version", enginetest.Must(o.publish(m))(t).Definition.Version, 2)
	same(t, "going back has no types of its own", strings.Contains(enginetest.Must(o.Models.FromDefinition(ctx, string(first)))(t).Content, "formConfig"), false)
	same(t, "and leaves the catalogue", enginetest.Must(o.NodeTypes.List(ctx))(t)[2].Runs.Topic, "texts")
	enginetest.Check(t, o.NodeTypes.Delete(ctx, "sms"))
	enginetest.Check(t, engine.Close())

	engine = enginetest.Must(assent.Open(ctx, file, assent.WithoutBackground()))(t)
	defer func() { enginetest.Check(t, engine.Close()) }()
	same(t, "the first", workOf(t, engine, string(first), "sms", nil), `sms{"sign":"from ann","to":"bo","tries":2.50,"twice":5.0}`)
	same(t, "the second", workOf(t, engine, "text", "texts", nil), `sms{"to":"bo"}`)
	enginetest.Must(engine.Models.FromDefinition(ctx, "text"))(t)
	same(t, "editing it brings the type back", len(enginetest.Must(engine.NodeTypes.List(ctx))(t)), 3)
}

func TestOpeningAndEditingAnOldVersionRewindsNoType(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	design := func(topic, name string) string {
		return textDesign(`{}`, fmt.Sprintf(`"name": %q, "nodeTypes": [{"key": "sms", "name": "Text", "runs": {"topic": %q}}], `, name, topic))
	}
	topic := func() string { return enginetest.Must(o.NodeTypes.List(ctx))(t)[2].Runs.Topic }
	old := o.deploy(design("old", "a"))
	o.deploy(design("new", "a"))

	m := enginetest.Must(o.Models.FromDefinition(ctx, string(old)))(t)
	same(t, "once it is opened", topic(), "new")
	m = o.save(o.save(m, design("old", "b")), design("old", "c"))
	same(t, "once something else is edited", topic(), "new")
	enginetest.Must(o.publish(m))(t)
	same(t, "once it is published", topic(), "old")
	m = o.save(m, design("edited", "c"))
	same(t, "once the type is edited", topic(), "edited")

	enginetest.Check(t, o.NodeTypes.Delete(ctx, "sms"))
	o.save(m, design("edited", "d"))
	same(t, "a save brings it back", topic(), "edited")
	enginetest.Check(t, o.NodeTypes.Delete(ctx, "sms"))
	enginetest.Must(o.Models.FromDefinition(ctx, string(old)))(t)
	same(t, "and so does opening", topic(), "old")
}

func TestEditingBPMNBringsBackATypeThatItCarries(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	enginetest.Must(o.NodeTypes.Put(ctx, sms(t)))(t)
	o.deploy(textDesign(`{"to": "bo"}`, ""))
	exported := enginetest.Must(o.Definitions.BPMN(ctx, "text"))(t)
	enginetest.Must(o.Definitions.Deploy(ctx, assent.Bytes("text.bpmn", append(exported, "<!-- edited -->"...))))(t)
	enginetest.Check(t, o.NodeTypes.Delete(ctx, "sms"))

	same(t, "kind", string(enginetest.Must(o.Models.FromDefinition(ctx, "text"))(t).Kind), "bpmn")
	same(t, "revision, after one for the deletion", enginetest.Must(o.NodeTypes.List(ctx))(t)[2].Revision, 3)
}

func TestExportedBPMNStandsAlone(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	enginetest.Must(o.NodeTypes.Put(ctx, sms(t)))(t)
	drawn := enginetest.Model("text", "<documentation>Texts</documentation>"+enginetest.Line(`<serviceTask id="send"><extensionElements>
		<a:settings xmlns:a="https://assent-bpm.github.io/bpmn">{type: sms, settings: {to: bo, sign: me}}</a:settings></extensionElements></serviceTask>`))
	same(t, "with no catalogue", enginetest.Must(assent.Check([]assent.Source{drawn}))(t)[0].Code, "unknownNodeType")
	enginetest.Must(o.Definitions.Deploy(ctx, drawn))(t)
	imported := enginetest.Must(o.Models.Import(ctx, drawn))(t)
	same(t, "faults on import", imported.Problems.Fatal(), false)

	for tenant, content := range map[string][]byte{
		"definition": enginetest.Must(o.Definitions.BPMN(ctx, "text"))(t),
		"model":      enginetest.Must(o.Models.BPMN(ctx, imported.Model.ID))(t),
	} {
		exported, elsewhere := assent.Bytes("text.bpmn", content), o.Tenant(tenant)
		same(t, "faults", enginetest.Must(assent.Check([]assent.Source{exported}))(t).Fatal(), false)
		same(t, "types before", len(enginetest.Must(elsewhere.NodeTypes.List(ctx))(t)), 2)
		enginetest.Must(elsewhere.Definitions.Deploy(ctx, exported))(t)
		same(t, "deployed again", enginetest.Must(elsewhere.Definitions.Deploy(ctx, exported))(t).Definitions[0].Version, 1)
		same(t, "settings", workOf(t, elsewhere, "text", "sms", nil), `sms{"sign":"me","to":"bo","tries":2.50,"twice":5.0}`)

		newer := enginetest.Must(elsewhere.NodeTypes.List(ctx))(t)[2]
		newer.Runs.Topic = "texts"
		enginetest.Must(elsewhere.NodeTypes.Put(ctx, newer))(t)
		enginetest.Must(elsewhere.Definitions.Deploy(ctx, exported))(t)
		workOf(t, elsewhere, "text", "texts", nil)
		same(t, "types carried", strings.Count(string(enginetest.Must(elsewhere.Definitions.BPMN(ctx, "text"))(t)), "formConfig"), 1)
	}
}

func TestAFileDeclaresTypesForItsDeployment(t *testing.T) {
	o := newOffice(t)
	files := []assent.Source{
		assent.Bytes("text.json", []byte(textDesign(`{"to": "bo"}`, ""))),
		assent.Bytes("types.json", []byte(`{"process": "types", "steps": [], "nodeTypes": [`+smsType+`]}`)),
	}
	same(t, "faults", enginetest.Must(assent.Check(files))(t).Fatal(), false)
	enginetest.Must(o.Definitions.Deploy(t.Context(), files...))(t)
	same(t, "registered", enginetest.Must(o.NodeTypes.List(t.Context()))(t)[2].Name, "Text <&>")
}

func TestTheBuiltInTypesRun(t *testing.T) {
	echo := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_ = json.NewEncoder(w).Encode(fmt.Sprintf("%s %s %s %s %s", r.Method, r.URL.RequestURI(), r.Header.Get("X-Total"), r.Header.Get("Content-Type"), body))
	}))
	defer echo.Close()
	engine, ctx := enginetest.Open(t, assent.WithoutBackground(), assent.WithHTTPHosts(echo.Listener.Addr().String())), t.Context()
	enginetest.Must(engine.Definitions.Deploy(ctx, assent.Bytes("p.yaml", []byte(strings.ReplaceAll(`
process: p
form: [{field: note, type: text}]
summary: [total]
nodeTypes:
  - {key: erp, name: ERP, runs: {builtin: http}, formConfig: [{field: url, type: text, default: "ECHO/erp"}, {field: result, type: text}]}
steps:
  - {run: sum, type: set, settings: {variables: [{name: total, value: "${2 * 21}"}]}}
  - run: post
    type: http
    settings: {url: "ECHO/a?q=${note}", headers: [{name: X-Total, value: "${total}"}], body: '{"note": "${note}"}', result: posted}
  - {run: book, type: erp, settings: {result: booked}}`, "ECHO", echo.URL)))))(t)
	started := enginetest.Must(engine.Instances.Start(ctx, flow.Start{Process: "p", By: "ann", Variables: flow.Variables{"note": `a&"`}}))(t)
	enginetest.Check(t, engine.Jobs.Drain(ctx))
	got := enginetest.Must(engine.Instances.Get(ctx, started.ID))(t).Variables
	same(t, "set", got["total"], any(flow.Number("42")))
	same(t, "http", got["posted"], any(`POST /a?q=a%26%22 42 application/json {"note": "a\u0026\""}`))
	same(t, "a type that narrows http", got["booked"], any("GET /erp   "))
}

func TestWrongTypesAreRefused(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	worker, text := flow.Runner{Topic: "t"}, []flow.Field{{Name: "a", Type: flow.TextField}}
	for field, types := range map[string][]flow.NodeType{
		"key":  {{Key: "http", Name: "n", Runs: worker}, {Key: "a b", Name: "n", Runs: worker}, {Key: "approve", Name: "n", Runs: worker}},
		"name": {{Key: "k", Runs: worker}},
		"runs": {
			{Key: "k", Name: "n"}, {Key: "k", Name: "n", Runs: flow.Runner{Topic: "t", Builtin: flow.BuiltinSet}},
			{Key: "k", Name: "n", Runs: flow.Runner{Topic: "assent.http"}}, {Key: "k", Name: "n", Runs: flow.Runner{Builtin: "mail"}},
		},
		"formConfig": {
			{Key: "k", Name: "n", Runs: worker, FormConfig: append(text, text...)},
			{Key: "k", Name: "n", Runs: flow.Runner{Builtin: flow.BuiltinHTTP}, FormConfig: text},
		},
	} {
		for _, wrong := range types {
			same(t, fmt.Sprint(wrong), enginetest.Refused(o.NodeTypes.Put(ctx, wrong))(t, flow.ErrInvalid).Field, field)
		}
	}
	enginetest.Refused(o.NodeTypes.Put(ctx, flow.NodeType{Key: "k", Name: strings.Repeat("n", flow.MaxTextBytes), Runs: worker}))(t, flow.ErrLimit)
	enginetest.Refused(0, o.NodeTypes.Delete(ctx, "k"))(t, flow.ErrNotFound)
	same(t, "a wrong declaration", enginetest.Must(o.Models.Check(ctx, `{process: p, steps: [], nodeTypes: [{key: k}]}`))(t).Fatal(), true)
}

func TestTheBuiltInTypesSpeakChinese(t *testing.T) {
	for _, builtIn := range enginetest.Must(newOffice(t).NodeTypes.List(t.Context()))(t) {
		texts, fields := []string{builtIn.Description, builtIn.Category}, builtIn.FormConfig
		for ; len(fields) > 0; fields = append(fields[1:], fields[0].Columns...) {
			texts = append(texts, fields[0].Label, fields[0].Help)
		}
		for _, text := range texts {
			if text != "" && builtIn.Translations["zh"][text] == "" || builtIn.Names["zh"] == "" {
				t.Errorf("%s lacks its name or %q in Chinese", builtIn.Key, text)
			}
		}
	}
}

func TestAGraphIsAModelThatDeclaresAndUsesTypes(t *testing.T) {
	o := newOffice(t)
	m := o.create(`{"process": "text", "nodeTypes": [` + smsType + `],
		"nodes": [{"id": "start", "type": "start"}, {"id": "send", "type": "sms", "settings": {"to": "bo", "tries": 1}}, {"id": "end", "type": "end"}],
		"edges": [{"source": "start", "target": "send"}, {"source": "send", "target": "end"}]}`)
	same(t, "registered on saving", enginetest.Must(o.NodeTypes.List(t.Context()))(t)[2].Key, "sms")
	enginetest.Must(o.publish(m))(t)
	same(t, "settings", workOf(t, o.Engine, "text", "sms", nil), `sms{"sign":"from ann","to":"bo","tries":1,"twice":2}`)
	back := enginetest.Must(o.Models.FromDefinition(t.Context(), "text"))(t)
	same(t, "it comes back", string(back.ID)+string(back.Kind), string(m.ID)+"graph")
}

func TestWhatACatalogueTypeSetsFromAHiddenFieldIsHidden(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	note := enginetest.Must(o.NodeTypes.List(ctx))(t)[1]
	note.Key = "note"
	enginetest.Must(o.NodeTypes.Put(ctx, note))(t)
	o.deploy(`{process: pay, steps: [{run: jot, type: note, settings: {variables: [{name: memo, value: "${pay}"}]}}, {approve: a, by: hugh, fields: {pay: hidden}}]}`)
	started := enginetest.Must(o.Instances.Start(ctx, flow.Start{Process: "pay", By: "ann", Variables: flow.Variables{"pay": 7431, "why": "sales"}}))(t)
	equal(t, "what he sees", enginetest.Must(o.As("hugh").Instances.Get(ctx, started.ID))(t).Variables, flow.Variables{"why": "sales"})
}
