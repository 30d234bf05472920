package ruoyi_test

import (
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/format/ruoyi"
	"github.com/assent-bpm/assent/internal/scenario"
)

func TestScenarios(t *testing.T) {
	var out strings.Builder
	summary, err := scenario.Run(t.Context(), scenario.Options{Database: enginetest.Database(t), Out: &out}, "testdata")
	if err != nil || summary.Failed > 0 {
		t.Fatal(err, out.String())
	}
}

// drawn has an element a between its start and its end.
func drawn(elements string) flow.Resource {
	return flow.Resource{Name: "p.bpmn", Content: []byte(`<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:f="http://flowable.org/bpmn">
		<process id="p"><startEvent id="s"/><sequenceFlow sourceRef="s" targetRef="a"/><sequenceFlow sourceRef="a" targetRef="e"/><endEvent id="e"/>` +
		elements + `</process></definitions>`)}
}

func TestWhatIsReportedAndThatTheResultIsNotImportedAgain(t *testing.T) {
	const users = `<userTask id="a" f:dataType="USERS" `
	for _, c := range []struct {
		elements, report string
		fatal            bool
	}{
		{users + `f:assignee="2"/>`, "its people are asked", false},
		{users + `f:assignee="${boss}"/>`, "who is asked depends on boss", false},
		{users + `f:assignee="${initiator}"/><userTask id="b" f:assignee="2"/><sequenceFlow sourceRef="b" targetRef="a"/>`, "a flow leads back to it", false},
		{users + `f:candidateGroups="${roles}"/>`, "name them in a designer", true},
		{users + `f:candidateUsers="1,${boss}"/>`, "name them in a designer", true},
		{users + `f:assignee="2"><multiInstanceLoopCharacteristics f:collection="items"/></userTask>`, "name them in a designer", true},
	} {
		m := enginetest.Must(format.Read(drawn(c.elements)))(t)
		if m.Problems.Fatal() != c.fatal || !strings.Contains(m.Problems.String(), c.report) {
			t.Errorf("%s: want %q, got\n%v", c.elements, c.report, m.Problems)
		}
		if stored := enginetest.Must(format.Read(m.BPMN))(t); ruoyi.Matches(m.BPMN) || stored.Problems.Fatal() != c.fatal {
			t.Errorf("%s is stored as\n%s", c.elements, m.BPMN.Content)
		}
	}
}

func TestAnotherProductsAttributeOfTheSameNameLeavesATaskPlain(t *testing.T) {
	m := enginetest.Must(format.Read(drawn(`<userTask id="a" f:dataType="json" f:candidateGroups="hr"/>`)))(t)
	if m.Process("p").Nodes["a"].Step != nil {
		t.Error(m.Problems)
	}
}
