package review_test

import (
	"fmt"
	"html"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// shapes gives the element that the first letter of an id stands for.
var shapes = map[byte]string{
	's': `<startEvent id=%q/>`, 'e': `<endEvent id=%q/>`, 't': `<userTask id=%q/>`, 'k': `<endEvent id=%q><terminateEventDefinition/></endEvent>`,
	'x': `<exclusiveGateway id=%q/>`, 'p': `<parallelGateway id=%q/>`, 'i': `<inclusiveGateway id=%q/>`,
	'b': `<boundaryEvent id=%q attachedToRef="t1"><timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition></boundaryEvent>`,
}

// drawn makes BPMN of paths such as "s x [ok] t1 e; x [!ok] e".
func drawn(paths string) assent.Source {
	var out strings.Builder
	seen := map[string]bool{}
	for path := range strings.SplitSeq(paths, ";") {
		from, condition := "", ""
		for word := range strings.FieldsSeq(path) {
			if word[0] == '[' {
				condition = "<conditionExpression>${" + html.EscapeString(word[1:len(word)-1]) + "}</conditionExpression>"
				continue
			}
			if !seen[word] {
				fmt.Fprintf(&out, shapes[word[0]], word)
			}
			if from != "" {
				fmt.Fprintf(&out, `<sequenceFlow id="%s-%s" sourceRef=%[1]q targetRef=%[2]q>%s</sequenceFlow>`, from, word, condition)
			}
			seen[word], from, condition = true, word, ""
		}
	}
	return assent.Bytes("m.bpmn", []byte(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="m">`+out.String()+`</process></definitions>`))
}

func written(text string) assent.Source {
	return assent.Bytes("m.yaml", []byte("{process: m, "+text+"}"))
}

func findings(problems flow.Problems) string {
	var found []string
	for _, p := range problems {
		found = append(found, fmt.Sprintf("%s at %s by %v", p.Code, p.Element, p.Path))
	}
	return strings.Join(found, "; ")
}

func check(t testing.TB, source assent.Source) flow.Problems {
	return enginetest.Must(assent.Check([]assent.Source{source}))(t)
}

func TestUnsoundGraphsAreWarnedOf(t *testing.T) {
	for paths, want := range map[string]string{
		"s t1 e; t2 x t3 e":              "unreachable at t2 by []; unreachable at t3 by []",
		"s":                              "noSteps at m by []",
		"s e":                            "noSteps at m by []",
		"s e; t1 t2 t1":                  "unreachable at t1 by []; unreachable at t2 by []",
		"s t1 x [a>1] e1; x [a<1] e2":    "noDefault at x by [s t1]",
		"s x [a.b] e1; x [a.c] e2":       "noDefault at x by [s]",
		"s x t1 e; x t2 e":               "neverTaken at x-t2 by [s x]",
		"s x [a>1] e1; x [a>5] e2; x e3": "neverTaken at x-e2 by [s x]",
		"s x [a] t1 p e; x [!a] t2 p":    "joinStuck at p by [s x t1]",
		"s p1 t1 x [ok] p2 e1; x [!ok] e2; p1 t2 p2":               "joinStuck at p2 by [s p1 t2]",
		"s i [a] t1 p e; i t2 p":                                   "joinStuck at p by [s i t1]",
		"s p1 t1 p2 e1; p1 t2 p2; b e2":                            "joinStuck at p2 by [s p1 t1]",
		"s p t1 x [again] p; x [!again] e":                         "joinStuck at p by [s]",
		"s p t1 x t3 e; p t2 x":                                    "runsTwice at x by [s p t1]",
		"s t0 t1 t3 e; t0 t2 t3":                                   "runsTwice at t3 by [s t0 t1]",
		"s i [a] t1 x t3 e; i t2 x":                                "runsTwice at x by [s i t1]",
		"s p1 t1 x p2 e; p1 t2 x; p1 t3 p2":                        "joinTwice at p2 by [s p1 t3]",
		"s t0 p1 t1 x [ok] p2 e; x [!ok] t0; p1 t2 p2":             "joinTwice at p2 by [s t0 p1 t2]",
		"s x1 [a] t0 x2; x1 [!a] x2 p t1 t3 e; p t2 t3":            "runsTwice at t3 by [s x1 x2 p t1]",
		"s p1 t1 p2 e; p1 t2 p2":                                   "",
		"s p t1 x e; p t2 x":                                       "",
		"s p t1 x k; p t2 x":                                       "",
		"s t0 [ok] t1 t3 e; t0 [!ok] t2 t3":                        "",
		"s i [n<=3] t1 t3 e; i [n>=4] t2 t3":                       "",
		"s x [n<-1.5] e1; x [-1.5<=n] e2":                          "",
		"s x [k=='a'] e1; x [k!='a'] e2":                           "",
		"s p1 t1 x [ok] p2 e; x [!ok] k; p1 t2 p2":                 "",
		"s p1 t1 x [ok] i e1; x [!ok] e2; p1 t2 i":                 "",
		"s p1 t1 x1 p2 e; p1 t2 p2; b x1":                          "",
		"s t0 p t1 x [more] t0; x [!more] e1; p t2 e2":             "",
		"s t0 p1 t1 p2 x [ok] e; x [!ok] t0; p1 t2 p2":             "",
		"s p t1 x [!ok] t3 t1; x [ok] i t4 e; p t2 i":              "",
		"s p x1 [a] t1 t3 e; x1 [!a] e; p x2 [!a] t2 t3; x2 [a] e": "",
	} {
		if problems := check(t, drawn(paths)); findings(problems) != want || problems.Fatal() {
			t.Errorf("%s\n got %s\nwant %s", paths, findings(problems), want)
		}
	}
}

const lead = "{approve: lead, by: ann}"

// designs are what clicking can make, each with its one finding.
var designs = map[string]string{
	"steps: [" + lead + ", {approve: b}]":                                      "noPeople at b by [lead]",
	"steps: [{approve: a, by: {role: ''}}]":                                    "badPeople at a by []",
	"steps: [{approve: a, by: ann, vote: {need: 2}}]":                          "needsTooMany at a by []",
	"steps: [{approve: a, by: ann, timeout: [{do: remind}]}]":                  "badTimeout at a by []",
	"steps: [{approve: a, by: ann, ifRejected: {returnTo: b}}]":                "returnGone at a by []",
	"steps: [{approve: a, by: b, ifRejected: {returnTo: lead}}, " + lead + "]": "returnNotBefore at a by []",
	"steps: []":             "noSteps at m by []",
	"steps: [{wait: w}]":    "noTime at w by []",
	"steps: [{call: c}]":    "noProcess at c by []",
	"steps: [], number: EX": "badNumber at m by []",
	"steps: [], form: [{field: a, type: text}, {field: a, type: text}]":                                                         "fieldTwice at m by []",
	"steps: [], form: [{field: t, type: table, columns: [{field: a, type: choice}]}]":                                           "fieldOptions at m by []",
	"steps: [], form: [{field: a, type: number, computed: a + 1}]":                                                              "fieldCircle at m by []",
	"steps: [{id: c, choose: [{id: big, when: 'a >', steps: []}, {steps: []}]}]":                                                "badCondition at big by []",
	"steps: [{id: c, choose: [{steps: []}, {id: other, steps: []}]}]":                                                           "noCondition at other by []",
	"steps: [" + lead + ", {id: 金额, choose: [{when: a > 1, steps: []}]}]":                                                       "noDefault at 金额 by [lead]",
	"steps: [{choose: [{when: a > 1, steps: []}, {id: 大额, when: a > 5, steps: []}, {steps: []}]}]":                              "neverTaken at 大额 by []",
	"form: [], steps: [" + lead + ", {id: c, choose: [{id: big, when: a > 1, steps: []}, {steps: []}]}, {wait: w, for: PT1H}]":  "conditionField at big by [lead c]",
	"form: [{field: a, type: money}], steps: [{id: c, choose: [{when: a > 1, steps: []}, {when: a <= 1, steps: []}]}]":          "noDefault at c by []",
	"form: [{field: a, type: money, required: true}], steps: [{choose: [{when: a > 1, steps: []}, {when: a <= 1, steps: []}]}]": "",
	"form: [{field: k, type: choice, options: [a], required: true}], steps: [{choose: [{when: k == 'a', steps: []}]}]":          "",
	"form: [], steps: [{run: r, topic: t}, {choose: [{when: a > 1, steps: []}, {steps: []}]}]":                                  "outsideWorker at r by []",
	"form: [], steps: [{choose: [{id: big, when: a > 1, steps: []}, {steps: []}]}, {run: r, topic: t}]":                         "conditionField at big by []; outsideWorker at r by []",

	"steps: [{approve: a, by: {chosenBy: applicant}, ifApplicant: ask}]":                    "ownApprover at a by []",
	"programOnly: true, steps: [{approve: a, by: {chosenBy: applicant}, ifApplicant: ask}]": "",

	"steps: [{approve: a, by: {role: r}, ifNobody: {field: f}, ifApplicant: ask}]":                          "ownApprover at a by []",
	"steps: [{approve: a, by: {role: r}, ifNobody: {chosenBy: applicant}}]":                                 "fallbackChosen at a by []",
	"form: [{field: f, type: user, required: true}], steps: [{approve: a, by: {field: f}, ifNobody: pass}]": "ownNamePasses at a by []",
	"form: [{field: f, type: user}], steps: [{approve: a, by: {field: f}, ifNobody: pass}]":                 "",

	"steps: [" + chosen + "]": "nobodyChooses at next by []",
	"steps: [{choose: [{when: a > 1, steps: [" + lead + "]}, {steps: []}]}, " + chosen + "]":        "nobodyChooses at next by []",
	"steps: [" + lead + ", {approve: auto, by: {nobody: true}, ifNobody: pass}, " + chosen + "]":    "nobodyChooses at next by [lead auto]",
	"steps: [" + lead + ", {copy: c, by: bob}, " + chosen + "]":                                     "",
	"steps: [{parallel: [{steps: [" + lead + "]}, {steps: [{copy: c, by: bob}]}]}, " + chosen + "]": "",
	"steps: [{approve: a, by: {chosenBy: previous}, ifNobody: [bob]}]":                              "",

	kinds + "steps: [{choose: [{id: label, when: k == 'Sick', steps: []}, {when: k == 'sick', steps: []}, {steps: []}]}]": "neverTaken at label by []",
	kinds + "steps: [{set: s, variables: {k: other}}, {choose: [{when: k == 'other', steps: []}, {steps: []}]}]":          "",

	drawnStep + "edges: [{source: s, target: a}, {source: s, target: e}]": "deadEnd at a by [s]",
	drawnStep + "edges: [{source: s, target: a}]":                         "unreachable at e by []",

	"form: [{field: d, type: date}], steps: [{wait: w, until: '${d}'}]":                                                      "blankTime at w by []",
	"form: [{field: d, type: date, required: true}], steps: [{wait: w, until: '${d}'}]":                                      "",
	"form: [{field: d, type: date}], steps: [{choose: [{when: d != null, steps: [{wait: w, until: '${d}'}]}, {steps: []}]}]": "",
}

const (
	chosen    = "{approve: next, by: {chosenBy: previous}, ifNobody: pass}"
	kinds     = "form: [{field: k, type: choice, options: [{value: sick, label: Sick}, annual]}], "
	drawnStep = "nodes: [{id: s, type: start}, {id: a, type: approve, settings: {by: ann}}, {id: e, type: end}], "
)

func TestWhatADesignerCanGetWrongHasACodeWithAText(t *testing.T) {
	texts := string(enginetest.Must(os.ReadFile(filepath.Join(enginetest.Root(t), "web/src/locales/problems.en.ts")))(t))
	for design, want := range designs {
		problems := check(t, written(design))
		if findings(problems) != want {
			t.Errorf("%s\n got %s\nwant %s\n%s", design, findings(problems), want, problems)
		}
		for _, p := range problems {
			if !strings.Contains(texts, "  "+p.Code+":") {
				t.Errorf("the code %q has no text", p.Code)
			}
		}
	}
}

func TestChoicesOnOneFieldShareItsOptions(t *testing.T) {
	var options strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&options, "o%d,", i)
	}
	allocated := func(options string) uint64 {
		design := written("form: [{field: k, type: choice, options: [" + options + "]}], steps: [{parallel: [{steps: [" + lead + "]}, {steps: []}]}, " +
			strings.Repeat("{choose: [{when: k == 'o1', steps: []}]}, ", 100) + "]")
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		if problems := check(t, design); len(problems) != 100 || problems.Fatal() {
			t.Fatalf("want a warning for each choice, got %.300s", problems)
		}
		runtime.ReadMemStats(&after)
		return after.TotalAlloc - before.TotalAlloc
	}
	if few, many := allocated("o0, o1"), allocated(options.String()); many > few+15<<20 {
		t.Errorf("it took %d MB with two options, and %d MB with many", few>>20, many>>20)
	}
}

// BenchmarkCheck shows that the time grows in step with the size. It includes reading the file.
func BenchmarkCheck(b *testing.B) {
	const nodesInABlock = 7
	for _, nodes := range []int{500, 5000} {
		var paths strings.Builder
		paths.WriteString("s t0")
		for i := range nodes / nodesInABlock {
			fmt.Fprintf(&paths, "; t%d p%[1]d x%[1]d [a>%[1]d] ta%[1]d xm%[1]d pj%[1]d t%d; x%[1]d [a<=%[1]d] xm%[1]d; p%[1]d tb%[1]d pj%[1]d", i, i+1)
		}
		file := drawn(paths.String())
		b.Run(fmt.Sprint(nodes, " nodes"), func(b *testing.B) {
			for b.Loop() {
				if problems := check(b, file); len(problems) > 0 {
					b.Fatal(problems)
				}
			}
		})
	}
}
