package steps_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
)

func documentedGraph(t testing.TB) string {
	t.Helper()
	page, err := os.ReadFile("../../../docs/graph.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```json\n")
	example, _, _ = strings.Cut(example, "```")
	return example
}

func TestAGraphKeepsItsPositions(t *testing.T) {
	text := documentedGraph(t)
	p := clean(t, text)
	same(t, "the default", p.Nodes["large"].Default.To.ID, "end")
	same(t, "the condition", p.Nodes["large"].Out[0].Condition.Source(), "${amount > 1000}")
	const kept = `<dc:Bounds x="550" y="40" width="100" height="80"/>`
	if xml := string(read(t, text).BPMN.Content); !strings.Contains(xml, kept) || strings.Count(xml, "<bpmndi:BPMNEdge") != 5 {
		t.Error(xml)
	}
	partly := read(t, strings.Replace(text, `, "position": {"x": 750, "y": 200}`, "", 1))
	if strings.Contains(string(partly.BPMN.Content), kept) || !strings.Contains(partly.Problems.String(), `:12: warning: node "end": it has no position`) {
		t.Error(partly.Problems)
	}
}

func TestANodeMeansWhatItsStepDoes(t *testing.T) {
	for kind, settings := range map[string]string{
		"approve": "by: {role: hr}, vote: {need: 60%}, due: P1D", "handle": "by: ann, final: true", "copy": "by: ann", "wait": "for: PT1H",
		"call": "process: other, each: rows, as: row", "run": "topic: pay, settings: {to: '${who}'}", "set": "variables: {n: 1.10}",
	} {
		element := func(text string) string {
			_, from, _ := strings.Cut(string(read(t, text).BPMN.Content), ` id="x"`)
			upTo, _, _ := strings.Cut(from, "<sequenceFlow")
			return upTo
		}
		node := fmt.Sprintf("{id: x, type: %s, name: X, settings: {%s}}", kind, settings)
		clean(t, between(node, ""))
		same(t, kind, element(between(node, "")), element(fmt.Sprintf("process: p\nsteps: [{%s: x, name: X, %s}]", kind, settings)))
	}
}

func TestAnyOtherTypeIsANodeType(t *testing.T) {
	const declared = "nodeTypes: [{key: sms, name: Text, formConfig: [{field: to, type: text, required: true}], runs: {topic: texts}}]"
	p := clean(t, between("{id: x, type: sms, settings: {to: '${phone}'}}", declared))
	same(t, "the topic", p.Nodes["x"].Service.Topic.Source(), "texts")
	if problems := read(t, between("{id: x, type: sms}", declared)).Problems; !problems.Fatal() || problems[0].Element != "x" {
		t.Error(problems)
	}
}

// between puts a node x, on line 5, between a start and an end. More edges begin on line 9.
func between(node, edges string) string {
	return "process: p\nnodes:\n- {id: s, type: start}\n- {id: e, type: end}\n- " + node + "\nedges:\n- {source: s, target: x}\n- {source: x, target: e}\n" + edges
}

const asksAnn = "{id: x, type: approve, settings: {by: ann}}"

func TestAGraphMayLoopAndHaveAnyIDs(t *testing.T) {
	p := clean(t, between(asksAnn, "- {id: 'edge:1 → 2', source: x, target: x, condition: again, ui: {colour: red}}"))
	same(t, "the default", p.Nodes["x"].Default.To.ID, "e")
	for _, id := range []string{"7", "3f2b8c1e-5d4a", "财务"} {
		p := clean(t, strings.NewReplacer(" x,", " "+id+",", " x}", " "+id+"}").Replace(between(asksAnn, "")))
		same(t, id, p.Nodes["s"].Out[0].To.ID, id)
	}
}

var graphFaults = map[string]string{
	between("{id: x, type: approve}", ""):                                        `:5: node "x": it names nobody`,
	between("{id: x}", ""):                                                       `:5: node "x": it needs type`,
	between("{id: x, type: approve, by: ann}", ""):                               `:5: node "x": there is no key "by"`,
	between("{id: x, type: approve, settings: {by: ann, name: N}}", ""):          `:5: node "x": name is not one of its settings`,
	between("{id: x, type: choose, settings: {by: ann}}", ""):                    `:5: node "x": there is no key "by"`,
	between("{id: x, type: choose, position: {x: NaN, y: 1}}", ""):               `:5: node "x": its position needs x`,
	between("{id: s, type: choose}", ""):                                         `:5: node: the id "s" is already used on line 3`,
	between("7", ""):                                                             `:5: node: it must be a mapping`,
	between(asksAnn, "- {source: x, target: y}"):                                 `:9: edge "x->y": its target "y" is not the id of a node`,
	between(asksAnn, "- {id: back, source: x, target: x, provided: a}"):          `:9: edge "back": there is no key "provided"`,
	between(asksAnn, "- {source: x, target: x, condition: 'a >'}"):               `:9: edge "x->x": the condition`,
	between(asksAnn, "- {source: x, target: x, condition: 'a} ${b'}"):            `:9: edge "x->x": condition`,
	between(asksAnn, "- {source: e, target: x}"):                                 `:9: edge "e->x": it comes from end event "e"`,
	between("{id: x, type: choose}", "- {source: x, target: e}"):                 `:9: edge "x->e": it has no condition, and the edge on line 8`,
	between("{id: x, type: parallel}", "- {source: x, target: e, condition: a}"): `:9: edge "x->e": an edge from a parallel node`,
	"nodes: []\nedges: []":                                                       `:1: process: process needs an id`,
}

func TestAGraphsFaultsNameTheLineAndTheNode(t *testing.T) {
	for text, want := range graphFaults {
		kind, _, problems, err := format.Editable(flow.Resource{Name: "p.json", Content: []byte(text)})
		if err != nil || kind != format.Graph || !problems.Fatal() || !strings.Contains(problems.String(), want) {
			t.Errorf("want %s\n got %v %v", want, err, problems)
		}
	}
}

func TestAGraphPastItsLimitsIsRefused(t *testing.T) {
	text := between(asksAnn, strings.Repeat("- {source: x, target: e}\n", 9999))
	if _, err := format.Read(flow.Resource{Name: "p.json", Content: []byte(text)}); !errors.Is(err, flow.ErrLimit) {
		t.Error(err)
	}
}

// A graph is refused, or else its BPMN reads back without a fault.
func FuzzGraph(f *testing.F) {
	f.Add(documentedGraph(f))
	for text := range graphFaults {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if m, err := format.Read(flow.Resource{Name: "p.json", Content: []byte(text)}); err == nil && !m.Problems.Fatal() {
			if stored, err := format.Read(m.BPMN); err != nil || stored.Problems.Fatal() {
				t.Fatal(err, stored.Problems)
			}
		}
	})
}
