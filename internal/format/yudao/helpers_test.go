package yudao_test

import (
	"errors"
	"fmt"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
)

// simple is a model with some keys in its envelope, and a chain of nodes, each given by its keys on a line of its own from line 2.
func simple(envelope string, nodes ...string) flow.Resource {
	var text strings.Builder
	fmt.Fprintf(&text, `{"key": "p", %s "simpleModel": {"id": "StartUserNode", "type": 10, "childNode":`, envelope)
	for _, node := range nodes {
		fmt.Fprintf(&text, "\n{%s, \"childNode\":", node)
	}
	text.WriteString(`{"id": "EndEvent", "type": 1}` + strings.Repeat("}", len(nodes)+2))
	return flow.Resource{Name: "p.json", Content: []byte(text.String())}
}

// approver is a node that is sound but for whom it names, and whatever else it is given.
func approver(id, keys string) string {
	return fmt.Sprintf(`"id": %q, "type": 11, "approveType": 1, "assignEmptyHandler": {"type": 2}, %s`, id, keys)
}

const byUser = `"candidateStrategy": 30, "candidateParam": "2", "approveMethod": 3`

// drawn is BPMN in which some elements stand on line 2, and the one called a lies between the start and the end.
func drawn(elements string) flow.Resource {
	return flow.Resource{Name: "p.bpmn", Content: []byte(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:f="http://flowable.org/bpmn"><process id="p">
		` + elements + `
		<startEvent id="s"/><sequenceFlow sourceRef="s" targetRef="a"/><sequenceFlow sourceRef="a" targetRef="e"/><endEvent id="e"/>
		</process></definitions>`)}
}

func problemsOf(file flow.Resource) flow.Problems {
	m, err := format.Read(file)
	if refusal, ok := errors.AsType[*flow.Error](err); ok {
		return refusal.Problems
	}
	return m.Problems
}
