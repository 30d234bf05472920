package assent_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func leaveDesign(approver string) string {
	return fmt.Sprintf(`{"process": "leave", "name": "请假 Leave", "category": "HR", "steps": [{"approve": "boss", "by": [%q]}]}`, approver)
}

func (o office) create(content string) flow.Model {
	o.t.Helper()
	return enginetest.Must(o.Models.Create(o.t.Context(), content))(o.t)
}

func (o office) save(m flow.Model, content string) flow.Model {
	o.t.Helper()
	return enginetest.Must(o.Models.Save(o.t.Context(), m.ID, flow.ModelChange{Content: content, Revision: m.Revision}))(o.t)
}

func (o office) publish(m flow.Model) (flow.PublishedModel, error) {
	return o.Models.Publish(o.t.Context(), m.ID, flow.Publication{Revision: m.Revision})
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %.300s, want %.300s", what, fmt.Sprint(got), fmt.Sprint(want))
	}
}

func TestAModelPublishesVersionsAndGoesBack(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	m := o.create(leaveDesign("ben"))
	same(t, "outline", m.Key+"/"+m.Name+"/"+m.Category+"/"+string(m.Kind), "leave/请假 Leave/HR/steps")
	enginetest.Refused(o.Definitions.Get(ctx, "leave"))(t, flow.ErrNotFound)

	first := enginetest.Must(o.publish(m))(t)
	same(t, "changed once published", first.Model.Changed, false)
	same(t, "published again", enginetest.Must(o.publish(m))(t).Definition.ID, first.Definition.ID)
	m = o.save(m, leaveDesign("cy"))
	same(t, "changed once edited", m.Changed, true)
	second := enginetest.Must(o.publish(m))(t)
	same(t, "its note", enginetest.Must(o.Models.Get(ctx, m.ID))(t).Published, second.Definition.ID)

	back := enginetest.Must(o.Models.FromDefinition(ctx, string(first.Definition.ID)))(t)
	if back.ID != m.ID || back.Kind != flow.StepsModel || !back.Changed || !strings.Contains(back.Content, `"ben"`) {
		t.Fatalf("going back gave %+v", back)
	}
	same(t, "version", enginetest.Must(o.publish(back))(t).Definition.Version, 3)
	enginetest.Check(t, o.Models.Delete(ctx, m.ID))
	enginetest.Refused(o.Models.Get(ctx, m.ID))(t, flow.ErrNotFound)
	same(t, "approver", enginetest.Must(o.Instances.Start(ctx, flow.Start{Process: "leave", By: "ann"}))(t).Tasks[0].Assignee, "ben")
}

func TestAWrongDraftIsSavedAndNotPublished(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	m := o.save(o.create(leaveDesign("ben")), `{"process": "leave", "steps": [`)
	same(t, "the name of an unreadable draft", m.Name, "请假 Leave")
	same(t, "unreadable is a problem", enginetest.Must(o.Models.Check(ctx, m.Content))(t).Fatal(), true)
	enginetest.Refused(o.publish(m))(t, flow.ErrInvalid)

	m = o.save(m, `{"process": "leave", "name": "a\u0000b", "steps": [{"approve": "boss"}]}`)
	same(t, "step at fault", enginetest.Refused(o.publish(m))(t, flow.ErrInvalid).Problems[0].Element, "boss")
	enginetest.Refused(o.Definitions.Get(ctx, "leave"))(t, flow.ErrNotFound)

	for _, content := range []string{"", "\xff", "process: p\nsteps: []"} {
		same(t, "field", enginetest.Refused(o.Models.Create(ctx, content))(t, flow.ErrInvalid).Field, "content")
	}
	enginetest.Refused(o.Models.Import(ctx, assent.Bytes("notes.txt", []byte("hello"))))(t, flow.ErrInvalid)
}

func TestAModelMayHaveTenMegabytes(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	var lines strings.Builder
	for i := 0; lines.Len() < flow.MaxModelBytes; i++ {
		fmt.Fprintf(&lines, "<%d>\n", i)
	}
	largest := lines.String()[:flow.MaxModelBytes]
	m := o.create(largest)
	same(t, "it comes back whole", enginetest.Must(o.Models.Get(ctx, m.ID))(t).Content == largest, true)
	enginetest.Refused(o.Models.Create(ctx, largest+" "))(t, flow.ErrLimit)
	o.save(m, "{}")
	same(t, "once it has shrunk", enginetest.Must(o.Models.Get(ctx, m.ID))(t).Content, "{}")
}

// race runs some calls at once, and returns which of them succeeded. The others must be refused with the code.
func race(t *testing.T, count int, code flow.Code, call func(i int) error) (winners []int) {
	t.Helper()
	failures := make([]error, count)
	var running sync.WaitGroup
	for i := range count {
		running.Go(func() { failures[i] = call(i) })
	}
	running.Wait()
	for i, err := range failures {
		if refusal, _ := errors.AsType[*flow.Error](err); err == nil {
			winners = append(winners, i)
		} else if refusal == nil || refusal.Code != code {
			t.Errorf("want %s, got %v", code, err)
		}
	}
	return winners
}

func TestEditorsCannotOverwriteEachOther(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	m := o.create(leaveDesign("ben"))
	winners := race(t, 6, flow.CodeStaleModel, func(i int) error {
		_, err := o.As("root").Models.Save(ctx, m.ID, flow.ModelChange{Content: leaveDesign(fmt.Sprint("u", i)), Revision: m.Revision})
		return err
	})
	if len(winners) != 1 {
		t.Fatalf("%v all saved", winners)
	}
	same(t, "content", enginetest.Must(o.Models.Get(ctx, m.ID))(t).Content, leaveDesign(fmt.Sprint("u", winners[0])))
	stale := enginetest.Refused(o.publish(m))(t, flow.ErrState)
	same(t, "who and when", stale.Params["by"]+" "+stale.Params["at"], "root 2026-01-05T09:00:00Z")
}

func TestOneOfSeveralModelsGetsAKey(t *testing.T) {
	o := newOffice(t)
	models := []flow.Model{o.create(leaveDesign("a")), o.create(leaveDesign("a")), o.create(leaveDesign("b")), o.create(leaveDesign("c"))}
	winners := race(t, len(models), flow.CodeKeyTaken, func(i int) error {
		_, err := o.publish(models[i])
		return err
	})
	same(t, "models that published", len(winners), 1)
	same(t, "version", enginetest.Must(o.Definitions.Get(t.Context(), "leave"))(t).Version, 1)
}

func TestAModelReplacesAnotherDeploymentOnlyWhenTold(t *testing.T) {
	o, ctx := newOffice(t, "{process: leave, steps: []}"), t.Context()
	m := o.create(leaveDesign("ben"))
	refusal := enginetest.Refused(o.publish(m))(t, flow.ErrDuplicate)
	same(t, "code", refusal.Code, flow.CodeDeployedOtherwise)
	enginetest.Refused(o.Models.Publish(ctx, m.ID, flow.Publication{Revision: 1, Replace: "leave"}))(t, flow.ErrDuplicate)
	consent := flow.Publication{Revision: 1, Replace: flow.DefinitionID(refusal.Params["definition"])}
	same(t, "version", enginetest.Must(o.Models.Publish(ctx, m.ID, consent))(t).Definition.Version, 2)

	o.deploy("{process: leave, name: Mended, steps: []}")
	same(t, "behind its back", enginetest.Refused(o.Models.Publish(ctx, m.ID, consent))(t, flow.ErrDuplicate).Params["version"], "3")
	mended := enginetest.Must(o.Models.FromDefinition(ctx, "leave"))(t)
	if mended.ID != m.ID || mended.Name != "Mended" || mended.Changed {
		t.Fatalf("got %+v", mended)
	}
	same(t, "version", enginetest.Must(o.publish(o.save(mended, leaveDesign("cy"))))(t).Definition.Version, 4)
}

func TestADefinitionLeavesAnUnpublishedDraftAlone(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	draft := o.create(leaveDesign("ben"))
	enginetest.Must(o.Definitions.Deploy(ctx, enginetest.Model("leave", enginetest.Line(`<userTask id="review"/>`)), assent.Bytes("leave", []byte("notes"))))(t)
	m := enginetest.Must(o.Models.FromDefinition(ctx, "leave"))(t)
	if m.ID == draft.ID || m.Kind != flow.BPMNModel || m.Category != "" || !strings.Contains(m.Content, "BPMNShape") {
		t.Fatalf("got %+v", m)
	}
	same(t, "version", enginetest.Must(o.publish(m))(t).Definition.Version, 2)
}

func TestModelsAreListedWithinTheirTenant(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	leave, other := o.create(leaveDesign("ben")), o.create(`{"name": "Travel"}`)
	for search, want := range map[string][]flow.ModelID{"": {other.ID, leave.ID}, "请假 hr": {leave.ID}, "%": nil} {
		var got []flow.ModelID
		for _, m := range enginetest.Must(o.Models.List(ctx, flow.ModelQuery{Search: search}))(t).Items {
			got = append(got, m.ID)
		}
		if !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", search, got, want)
		}
	}
	stranger := o.Tenant("other").Models
	same(t, "another tenant's list", len(enginetest.Must(stranger.List(ctx, flow.ModelQuery{}))(t).Items), 0)
	enginetest.Refused(stranger.Get(ctx, leave.ID))(t, flow.ErrNotFound)
	enginetest.Refused(stranger.Save(ctx, leave.ID, flow.ModelChange{Content: "{}", Revision: 1}))(t, flow.ErrNotFound)
	enginetest.Refused(0, stranger.Delete(ctx, leave.ID))(t, flow.ErrNotFound)
}

func routeOf(route flow.Route) (text string) {
	for _, step := range route.Steps {
		if text += step.Node + fmt.Sprint(step.People); step.Unknown {
			text += "?"
		}
	}
	return text
}

func TestTryingSavesNothing(t *testing.T) {
	o, ctx := newOffice(t), t.Context()
	enginetest.Check(t, o.Directory.PutUsers(ctx, flow.User{ID: "dan", Rights: []flow.Right{flow.Designer}}, flow.User{ID: "ann", ReportsTo: "mia"}))
	design := `{process: pay, number: "P-{00}", form: [{field: amount, type: money}], nodeTypes: [{key: bank, name: Bank, runs: {topic: bank}}], steps: [
		{approve: superior, by: {reportsTo: 1}},
		{choose: [{when: amount > 100, steps: [{approve: second, by: {chosenBy: applicant}}]}, {steps: []}]},
		{run: send, type: bank}]}`
	for amount, want := range map[int]string{5: "superior[mia]send[]", 500: "superior[mia]second[cy]send[]"} {
		trial := flow.Trial{Content: design, Applicant: "ann", Variables: flow.Variables{"amount": amount}, Chosen: map[string][]string{"second": {"cy"}}}
		same(t, "route", routeOf(enginetest.Must(o.As("dan").Models.Try(ctx, trial))(t)), want)
	}
	enginetest.Refused(o.Definitions.Get(ctx, "pay"))(t, flow.ErrNotFound)
	same(t, "instances", len(enginetest.Must(o.Instances.List(ctx, flow.InstanceQuery{}))(t).Items), 0)
	same(t, "types", len(enginetest.Must(o.NodeTypes.List(ctx))(t)), 2)
	o.deploy(design)
	same(t, "first number", enginetest.Must(o.Instances.Start(ctx, flow.Start{Process: "pay", By: "ann"}))(t).Number, "P-01")

	wrong := enginetest.Refused(o.Models.Try(ctx, flow.Trial{Content: `{process: p, steps: [{approve: a}]}`}))(t, flow.ErrInvalid)
	same(t, "step at fault", wrong.Problems[0].Element, "a")
}

func TestTryingTellsADesignerNobodysProperties(t *testing.T) {
	o, ctx := newOffice(t, `{process: child, steps: [{approve: inner, by: {expression: applicant.properties.pay}}]}`), t.Context()
	secret := flow.Variables{"pay": "secret"}
	enginetest.Check(t, o.Directory.PutUsers(ctx, flow.User{ID: "dan", Rights: []flow.Right{flow.Designer}}, flow.User{ID: "ann", Properties: secret}))
	try := func(viewer, steps string) string {
		route, err := o.As(viewer).Models.Try(ctx, flow.Trial{Content: "{process: p, managers: [mia], steps: [" + steps + "]}", Applicant: "ann"})
		return fmt.Sprintf("%s %+v %v", routeOf(route), route, err)
	}
	for _, steps := range []string{
		`{approve: a, by: {expression: applicant.properties.pay}}`,
		`{approve: a, by: {expression: "applicant['proper'.concat('ties')].pay"}}`,
		`{set: s, variables: {who: "${applicant}"}}, {approve: a, by: {expression: who.properties.pay}}`,
		`{set: s, variables: {who: "is ${applicant}"}}, {approve: a, by: {field: who}}`,
		`{call: c, process: child}`,
	} {
		same(t, "an administrator sees "+steps, strings.Contains(try("root", steps), "secret"), true)
		same(t, "a designer sees "+steps, strings.Contains(try("dan", steps), "secret"), false)
	}
	guess := try("dan", `{choose: [{when: "applicant.properties.pay == 'secret'", steps: [{copy: hit, by: [a]}]}, {steps: [{copy: miss, by: [a]}]}]}`)
	if strings.Contains(guess, "hit") || strings.Contains(guess, "miss") || !strings.Contains(guess, "?") {
		t.Errorf("want the route unknown, got %s", guess)
	}
	same(t, "the rest of the applicant", strings.HasPrefix(try("dan", `{copy: a, by: {expression: "applicant.id.concat('x')"}}`), "a[annx]"), true)
}

func TestAnUnfinishedDesignTellsWhatItHides(t *testing.T) {
	o, ctx := newOffice(t), t.Context()

	hidden := enginetest.Must(o.Models.Hidden(ctx, `
process: pay
form: [{field: pay, type: money}, {field: tax, type: money, computed: pay / 5}, {field: band, type: text}]
steps:
  - {set: grade, variables: {band: "${tax}"}}
  - {approve: 主管, fields: {pay: hidden}}
  - choose: [{steps: [{copy: audit, by: ann, fields: {pay: hidden, tax: read}}]}, {steps: [{wait: w}]}]`))(t)
	same(t, "hidden", fmt.Sprint(hidden), "map[audit:[pay] 主管:[band pay tax]]")
}
