package approvals_test

import (
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

var staff = []string{"bob", "cat", "dan", "eve", "fay", "gus", "hal"}

func oneOf[T any](random *rand.Rand, options ...T) T { return options[random.IntN(len(options))] }

// block is a piece of a random process. The test reads it too, to know what a run must pass.
type block struct {
	kind, id string
	parts    []*block
	above    []int          // of a choice: each arm but the last holds when the variable is above this
	variable string         // amount, which approvers may edit, or in a called process size, which they may not
	settings map[string]any // of a step
}

type designer struct {
	*rand.Rand
	count     int
	processes []string
	repeat    string
}

func (d *designer) block(depth int, variable string) *block {
	d.count++
	b := &block{id: fmt.Sprint("n", d.count), variable: variable}
	if depth == 0 || d.IntN(4) == 0 {
		b.kind = oneOf(d.Rand, "approve", "approve", "approve", "approve", "approve", "approve", "handle", "plain", "several", "copy", "wait", "run")
		b.settings = d.settings(b.kind)
		return b
	}
	b.kind = oneOf(d.Rand, "sequence", "sequence", "parallel", "parallel", "choose", "include", "sub", "call")
	if b.kind == "call" {
		variable = "size"
	}
	for range 2 + d.IntN(2) {
		b.parts, b.above = append(b.parts, d.block(depth-1, variable)), append(b.above, oneOf(d.Rand, 10, 100, 1000))
	}
	return b
}

func (d *designer) settings(kind string) map[string]any {
	people := slices.Clone(staff)
	d.Shuffle(len(people), func(i, j int) { people[i], people[j] = people[j], people[i] })
	people = people[:1+d.IntN(3)]
	s := map[string]any{"kind": kind, "by": people}
	if kind == "run" {
		return map[string]any{"final": d.IntN(3) == 0}
	}
	if kind != "approve" {
		return s
	}
	s["vote"] = oneOf[any](d.Rand, "any", "all", "inOrder", map[string]any{"need": "60%"}, map[string]any{"need": len(people), "weights": map[string]int{people[0]: 2}})
	s["fields"] = map[string]string{"amount": oneOf(d.Rand, "read", "edit"), "note": "edit"}
	switch d.IntN(14) {
	case 0:
		s["by"], s["ifApplicant"] = append(people, "ann"), "pass"
	case 1:
		s["by"], s["vote"], s["ifNobody"] = map[string]string{"role": "none"}, "any", oneOf(d.Rand, "pass", "managers")
	case 2:
		s["timeout"] = []map[string]any{{"after": "PT1H", "do": "remind", "times": 2}, {"after": "PT3H", "do": oneOf(d.Rand, "approve", "escalate")}}
		if s["vote"] == "inOrder" {
			s["timeout"] = []map[string]any{{"after": "PT1H", "do": "approveTurn"}, {"after": "PT3H", "do": "approveTurn"}}
		}
	case 3:
		s["final"] = true
	case 4, 5, 6:
		s["ifRejected"] = map[string]string{"returnTo": "applicant"}
	case 7: // more seats than a page holds
		s["by"], s["vote"] = map[string]string{"role": "crowd"}, oneOf[any](d.Rand, "inOrder", map[string]any{"need": 2})
	}
	return s
}

func extension(settings map[string]any) string {
	text, _ := json.Marshal(settings)
	return "<extensionElements><assent:settings>" + html.EscapeString(string(text)) + "</assent:settings></extensionElements>"
}

func sequenceFlow(from, to, inside string) string {
	return fmt.Sprintf(`<sequenceFlow id="%s_%s" sourceRef="%[1]s" targetRef="%[2]s">%s</sequenceFlow>`+"\n", from, to, inside)
}

// scope writes some blocks in a row, from a start event to an end event.
func (d *designer) scope(id string, blocks []*block) string {
	var out strings.Builder
	in, last := d.write(&out, &block{kind: "sequence", parts: blocks})
	return fmt.Sprintf(`<startEvent id="%sStart"/><endEvent id="%[1]sEnd"/>`, id) + out.String() + sequenceFlow(id+"Start", in, "") + sequenceFlow(last, id+"End", "")
}

func (d *designer) process(id string, blocks []*block) {
	settings := extension(map[string]any{"managers": []string{"mia"}, "repeatApprover": d.repeat})
	d.processes = append(d.processes, fmt.Sprintf(`<process id="%s">%s%s</process>`, id, settings, d.scope(id, blocks)))
}

func (d *designer) write(out *strings.Builder, b *block) (in, last string) {
	element := func(tag, attributes, inside string) (string, string) {
		fmt.Fprintf(out, "<%s id=%q %s>%s</%[1]s>\n", tag, b.id, attributes, inside)
		return b.id, b.id
	}
	switch b.kind {
	case "plain":
		return element("userTask", `flowable:candidateUsers="bob,cat"`, "")
	case "several":
		return element("userTask", `flowable:assignee="dan"`, "<multiInstanceLoopCharacteristics><loopCardinality>2</loopCardinality></multiInstanceLoopCharacteristics>")
	case "wait":
		return element("intermediateCatchEvent", "", "<timerEventDefinition><timeDuration>PT1H</timeDuration></timerEventDefinition>")
	case "run":
		return element("serviceTask", `flowable:class="work"`, extension(b.settings))
	case "sub":
		return element("subProcess", "", d.scope(b.id, b.parts))
	case "call":
		d.process(b.id+"Process", b.parts)
		return element("callActivity", `calledElement="`+b.id+`Process" flowable:inheritVariables="true"`, "")
	case "sequence":
		for _, part := range b.parts {
			first, end := d.write(out, part)
			if in == "" {
				in = first
			} else {
				out.WriteString(sequenceFlow(last, first, ""))
			}
			last = end
		}
		return in, last
	case "parallel", "choose", "include":
		return d.branches(out, b)
	}
	return element("userTask", "", extension(b.settings))
}

func (d *designer) branches(out *strings.Builder, b *block) (split, join string) {
	tag := map[string]string{"parallel": "parallelGateway", "choose": "exclusiveGateway", "include": "inclusiveGateway"}[b.kind]
	split, join, fallback := b.id, b.id+"Join", ""
	for i, part := range b.parts {
		first, end := d.write(out, part)
		condition := ""
		if b.kind != "parallel" && i < len(b.parts)-1 {
			condition = fmt.Sprintf("<conditionExpression>${%s > %d}</conditionExpression>", b.variable, b.above[i])
		} else if b.kind != "parallel" {
			fallback = fmt.Sprintf(`default="%s_%s"`, split, first)
		}
		out.WriteString(sequenceFlow(split, first, condition) + sequenceFlow(end, join, ""))
	}
	fmt.Fprintf(out, "<%s id=%q %s/><%[1]s id=%[4]q/>\n", tag, split, fallback, join)
	return split, join
}

// design returns the blocks of the process p, and its file.
func design(random *rand.Rand) (*block, *designer, []byte) {
	d := &designer{Rand: random, repeat: oneOf(random, "ask", "ask", "skip", "skipConsecutive")}
	root := &block{kind: "sequence", parts: []*block{{kind: "approve", id: "lead", settings: d.settings("approve")}, d.block(3, "amount"), d.block(2, "amount")}}
	d.process("p", root.parts)
	return root, d, []byte(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:flowable="http://flowable.org/bpmn"
		xmlns:assent="https://assent-bpm.github.io/bpmn" targetNamespace="test">` + strings.Join(d.processes, "\n") + "</definitions>")
}

// route lists the leaves that a request with these values passes. With none, it lists them all.
func (b *block) route(values map[string]int) (leaves []*block) {
	if b.parts == nil {
		return []*block{b}
	}
	taken := false
	for i, part := range b.parts {
		holds := values == nil || b.kind != "choose" && b.kind != "include"
		if !holds && i == len(b.parts)-1 {
			holds = !taken
		} else if !holds {
			holds = values[b.variable] > b.above[i] && (b.kind == "include" || !taken)
		}
		if holds {
			leaves, taken = append(leaves, part.route(values)...), true
		}
	}
	return leaves
}

func TestSoundModelsRaiseNoAlarm(t *testing.T) {
	for seed := range uint64(200) {
		_, _, file := design(rand.New(rand.NewPCG(seed, 0)))
		problems, err := assent.Check([]assent.Source{assent.Bytes("p.bpmn", file)})
		// The thresholds of a choice are drawn in any order, so an arm may indeed never be taken.
		problems = slices.DeleteFunc(problems, func(p flow.Problem) bool {
			return slices.Contains([]string{"neverTaken", "outsideWorker", "needsTooMany"}, p.Code)
		})
		if err != nil || len(problems) > 0 {
			t.Fatalf("seed %d: %v\n%s\non the model\n%s", seed, err, problems, file)
		}
	}
}
