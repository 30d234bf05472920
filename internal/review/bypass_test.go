package review_test

import (
	"fmt"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestATimerThatApprovesByAccidentIsRefused(t *testing.T) {
	const (
		file = `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL" xmlns:a="https://assent-bpm.github.io/bpmn"><process id="m">
<startEvent id="s"/><sequenceFlow sourceRef="s" targetRef="boss"/>
<userTask id="boss"><extensionElements><a:settings>by: ann</a:settings></extensionElements></userTask>
<boundaryEvent id="late" attachedToRef="boss" cancelActivity="%t"><timerEventDefinition><timeDuration>P1D</timeDuration></timerEventDefinition></boundaryEvent>
%s</process></definitions>`
		next    = `<sequenceFlow sourceRef="late" targetRef="n"/>`
		refused = "approvedUnasked at late by [s boss]"
	)
	for _, c := range []struct {
		interrupts  bool
		after, want string
	}{
		{true, "", refused},
		{true, next + `<endEvent id="n"/>`, refused},
		{true, next + `<userTask id="n"><extensionElements><a:settings>{kind: copy, by: bob}</a:settings></extensionElements></userTask>`, refused},
		{false, next + `<endEvent id="n"/>`, ""},
		{true, next + `<endEvent id="n" a:outcome="approved"/>`, ""},
		{true, next + `<endEvent id="n"><terminateEventDefinition/></endEvent>`, ""},
		{true, next + `<userTask id="n"><extensionElements><a:settings>by: bob</a:settings></extensionElements></userTask>`, ""},
	} {
		problems := enginetest.Must(assent.Check([]assent.Source{assent.Bytes("m.bpmn", fmt.Appendf(nil, file, c.interrupts, c.after))}))(t)
		if got := findings(problems); got != c.want || problems.Fatal() != (c.want != "") {
			t.Errorf("%v %s\n got %q\nwant %q", c.interrupts, c.after, got, c.want)
		}
	}
}
