package format_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
)

func TestADraftWithFaultsIsEditable(t *testing.T) {
	for _, c := range []struct{ text, kind, holds string }{
		{"process: p\nsteps:\n- {set: s, variables: {n: 12345678901234567890.10}}\n- approve: a\n- nonsense", format.Steps, `"n": 12345678901234567890.10`},
		{`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL"><process id="p"><task id="a"/></process></definitions>`, format.BPMN, "BPMNShape"},
	} {
		kind, content, problems, err := format.Editable(flow.Resource{Name: "draft", Content: []byte(c.text)})
		if err != nil || kind != c.kind || !strings.Contains(string(content), c.holds) || !problems.Fatal() {
			t.Errorf("%s: %v %v\n%s", kind, err, problems, content)
		}
		if _, again, _, _ := format.Editable(flow.Resource{Name: "draft", Content: content}); string(again) != string(content) {
			t.Errorf("opening it again changed it:\n%s", again)
		}
	}
}

func TestAnUnknownNodeTypeChangesNoOtherProblem(t *testing.T) {
	problems := func(more string) flow.Problems {
		m, err := format.Read(flow.Resource{Name: "p.yaml", Content: []byte("process: p\nsteps:\n- approve: a\n" + more)})
		if err != nil {
			t.Fatal(err)
		}
		return m.Problems
	}
	alone, both := problems(""), problems("- {run: b, type: nonesuch}")
	if len(alone) != 1 || len(both) != 2 || !reflect.DeepEqual(both[0], alone[0]) || both[1].Code != "unknownNodeType" || both[1].File != "p.yaml" {
		t.Errorf("alone: %#v\nwith an unknown type: %#v", alone, both)
	}
}
