package bpmn_test

import (
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
)

func userTask(content string) string { return `<userTask id="x">` + content + `</userTask>` }

func catch(definition string) string {
	return `<intermediateCatchEvent id="x">` + definition + `</intermediateCatchEvent>`
}

func timer(content string) string {
	return "<timerEventDefinition>" + content + "</timerEventDefinition>"
}

func conditional(condition string) string {
	return `<task id="t"/><sequenceFlow id="x" sourceRef="s" targetRef="t">` + condition + `</sequenceFlow>`
}

func loop(content string) string {
	return userTask(`<multiInstanceLoopCharacteristics>` + content + `</multiInstanceLoopCharacteristics>`)
}

type problemCase struct{ body, want string }

// Each has exactly one problem, which is that of the element "x".
var faults = []problemCase{
	{`<scriptTask id="x" scriptFormat="groovy"><script>1</script></scriptTask>` + flows("s", "x"), `script task "x": scripts are not run; use a service task`},
	{`<businessRuleTask id="x" c:decisionRef="d"/>`, "rules are not run"},
	{`<adHocSubProcess id="x"><task id="t"/></adHocSubProcess>`, `ad-hoc sub-process "x"`},
	{`<serviceTask id="x" f:type="shell">` + ext(`<f:field name="command" stringValue="ls"/>`) + `</serviceTask>`, `the type "shell" are not run`},
	{`<sendTask id="x" a:type="mail"/>`, `send task "x": tasks of the type "mail"`},
	{`<serviceTask id="x" c:type="external"/>`, "has no topic"},
	{`<serviceTask id="x" f:type="external-worker" f:topic="assent.http"/>`, "is the engine's own"},
	{`<serviceTask id="x" f:type="http">` + ext(`<f:field name="requestMethod" stringValue="GET"/>`) + `</serviceTask>`, "needs the field requestUrl"},
	{`<serviceTask id="x" f:delegateExpression="${beans.pick()}"/>`, "must be one name"},
	{`<serviceTask id="x" f:class="A" f:triggerable="true"/>`, "f:triggerable is not supported"},
	{`<serviceTask id="x" f:class="A">` + ext(`<f:mapException errorCode="E">B</f:mapException>`) + `</serviceTask>`, "f:mapException is not supported"},
	{`<task id="x">` + ext(`<f:failedJobRetryTimeCycle>R3/soon</f:failedJobRetryTimeCycle>`) + `</task>`, "the retry cycle"},
	{`<task id="x" f:async="yes"/>`, "must be true or false"},
	{`<callActivity id="x"/>`, "add calledElement"},
	{`<callActivity id="x" calledElement="k" c:calledElementBinding="version"/>`, `the binding "version"`},
	{`<callActivity id="x" calledElement="k">` + ext(`<c:in variables="all" local="true"/>`) + `</callActivity>`, "local is not supported"},
	{`<callActivity id="x" calledElement="k">` + ext(`<f:in sourceExpression="${1}"/>`) + `</callActivity>`, "needs a target"},

	{`<userTask id="x" name="${''.getClass()}"/>`, "uses Java reflection"},
	{`<userTask id="x" assignee="ann"/>`, `BPMN has no attribute "assignee" on <userTask>`},
	{`<userTask id="x" assent:asignee="ann"/>`, "assent:asignee is not a setting"},
	{`<userTask id="x" f:dueDate="tomorrow"/>`, "the due date is not valid"},
	{`<userTask id="x" f:priority="high"/>`, "must be a whole number"},
	{userTask(ext(`<c:inputOutput><c:inputParameter name="a">1</c:inputParameter></c:inputOutput>`)), "c:inputOutput is not supported"},
	{userTask(ext(`<z:assignmentDefinition assignee="ann"/>`)), "Camunda 8"},
	{userTask(ext(`<f:candidateStrategy>30</f:candidateStrategy><f:approveMethod>1</f:approveMethod>`)), "an extension of yudao"},
	{userTask(ext(`<c:taskListener event="create"><c:script scriptFormat="js">1</c:script></c:taskListener>`)), "its listener is a script"},
	{userTask(ext(`<c:taskListener event="timeout" class="A"/>`)), `the event "timeout" is not supported`},
	{userTask(ext(`<f:taskListener event="create" class="A"><f:field name="a" expression="${b >}"/></f:taskListener>`)), "the field a:"},
	{userTask(timer("")), "BPMN does not allow <timerEventDefinition> here"},
	{userTask(`<dataInputAssociation><assignment/></dataInputAssociation>`), "<assignment> is not supported"},
	{`<userTask id="x" f:assignee="ann"><humanPerformer><resourceAssignmentExpression><formalExpression>bob</formalExpression></resourceAssignmentExpression></humanPerformer></userTask>`, "two assignees"},

	{loop(""), "has no count"},
	{loop(`<loopCardinality>many</loopCardinality>`), "must be an expression or a whole number"},
	{loop(`<loopCardinality>2</loopCardinality><loopDataOutputRef>r</loopDataOutputRef>`), "variableAggregation"},
	{loop(ext(`<f:variableAggregation target="r" class="A"/>`) + `<loopCardinality>2</loopCardinality>`), "custom aggregators"},

	{conditional(`<conditionExpression>${days >> 3}</conditionExpression>`), `m.bpmn:2: flow "x": the condition ${days >> 3} has an unexpected ">" at column 9`},
	{conditional(`<conditionExpression>days > 3</conditionExpression>`), "is plain text"},
	{conditional(`<conditionExpression language="groovy">"${a}" == 'b'</conditionExpression>`), "is a groovy script"},
	{`<exclusiveGateway id="g"/><task id="t"/><sequenceFlow id="x" sourceRef="t" targetRef="gone"/>` + flows("g", "t"), `its targetRef "gone" is not a node`},
	{`<subProcess id="u"><startEvent id="i"/><task id="t"/></subProcess><sequenceFlow id="x" sourceRef="s" targetRef="t"/>`, "crosses the border"},
	{`<endEvent id="e"/><task id="t"/><sequenceFlow id="x" sourceRef="e" targetRef="t"/>`, "which no flow may leave"},
	{`<task id="t"/><sequenceFlow id="x" sourceRef="t" targetRef="s"/>`, "which no flow may enter"},
	{`<task id="x" default="gone"/>`, "its default flow"},
	{`<task id="x"/><task id="x"/>`, "its id is already used on line 2"},
	{`<subProcess id="x"/>`, "has no start event"},
	{`<task id="x"/><exclusiveGateway id="g"/>` + flows("s", "x", "g", "x"), "endless loop"},

	{catch(timer(`<timeDuration>1 hour</timeDuration>`)), "the timeDuration is not valid"},
	{catch(timer(`<timeCycle>0 0 25 * * ?</timeCycle>`)), "the timeCycle is not valid"},
	{catch(timer(`<timeDate>2026-02-30</timeDate>`)), "the timeDate is not valid"},
	{catch(timer(`<timeDate>2026-02-03</timeDate><timeDuration>PT1H</timeDuration>`)), "keep one"},
	{catch(`<timerEventDefinition assent:zone="Mars/Olympus"><timeDuration>P1D</timeDuration></timerEventDefinition>`), "the zone is not valid"},
	{catch(`<conditionalEventDefinition/>`), "has no condition"},
	{`<startEvent id="x"><conditionalEventDefinition><condition>${a}</condition></conditionalEventDefinition></startEvent>`, "the start of a process cannot have the trigger conditional"},
	{`<subProcess id="u"><startEvent id="x"><messageEventDefinition messageRef="m"/></startEvent></subProcess>`, "must be plain"},
	{`<intermediateThrowEvent id="x"><linkEventDefinition name="L"/></intermediateThrowEvent>`, `catches the link "L"`},
	{`<endEvent id="x"><messageEventDefinition messageRef="m" c:class="A"/></endEvent>`, "c:class is not supported"},
	{`<boundaryEvent id="x" attachedToRef="s"><errorEventDefinition/></boundaryEvent>`, "attach it to a task"},
	{`<dataObject id="x" name="n" itemSubjectRef="xsd:int">` + ext(`<f:value>three</f:value>`) + `</dataObject>`, "is not a valid int"},
}

var warnings = []problemCase{
	{`<userTask id="x" name="Pay ${"/>`, "so it is shown as written"},
	{`<userTask id="x" f:asignee="ann"/>`, "f:asignee has no effect"},
	{userTask(ext(`<c:formData><c:formField id="days"/></c:formData>`)), "is not enforced"},
	{userTask(ext(`<f:executionListener event="take" class="A"/>`)), "only on a sequence flow"},
	{`<callActivity id="x" calledElement="q" f:skipExpression="${true}"/>`, "f:skipExpression has no effect"},
	{`<receiveTask id="x" messageRef="m"/>`, "waits to be triggered"},
	{`<serviceTask id="x" f:class="A" f:expression="${1}"/>`, "several implementations"},
	{`<endEvent id="x"><messageEventDefinition/></endEvent>`, "plain end event"},
	{`<task id="t"/><boundaryEvent id="x" attachedToRef="t" cancelActivity="false"><errorEventDefinition/></boundaryEvent>`, "always interrupt"},
}

func TestEachMistakeGivesOneProblem(t *testing.T) {
	for warning, cases := range map[bool][]problemCase{false: faults, true: warnings} {
		for _, c := range cases {
			_, problems, err := bpmn.Read("m.bpmn", file(c.body))
			if err != nil || len(problems) != 1 || !strings.Contains(problems.String(), c.want) {
				t.Errorf("%s\nwant %q, got %v %v", c.body, c.want, err, problems)
				continue
			}
			if p := problems[0]; p.Warning != warning || p.File != "m.bpmn" || p.Line != 2 || p.Element != "x" {
				t.Errorf("%s\ngot %#v", c.body, p)
			}
		}
	}
}

func TestProblemsComeInTheOrderOfTheFile(t *testing.T) {
	_, problems, _ := bpmn.Read("m.bpmn", file("<subProcess id=\"a\"/>\n<task id=\"b\" bogus=\"1\"/>\n<scriptTask id=\"c\"/>"))
	if len(problems) != 3 || problems[0].Element != "a" || problems[1].Element != "b" || problems[2].Line != 4 {
		t.Errorf("got %v", problems)
	}
}

func TestManyWarningsHideNoFault(t *testing.T) {
	_, problems, _ := bpmn.Read("m.bpmn", file(strings.Repeat(`<task f:odd="1"/>`, 2000)+`<subProcess id="x"/>`))
	if len(problems) != 1001 || problems[1000].Element != "x" || !problems.Fatal() {
		t.Errorf("got %d problems, ending with %v", len(problems), problems[len(problems)-1])
	}
}

func TestLimits(t *testing.T) {
	nested := func(depth int) string {
		return strings.Repeat("<subProcess><startEvent/>", depth) + strings.Repeat("</subProcess>", depth)
	}
	named := func(length int) string { return `<task id="` + strings.Repeat("审", length) + `"/>` }
	clean(t, file(nested(flow.MaxNesting)+named(flow.MaxNameLength)))
	for _, body := range []string{nested(flow.MaxNesting + 1), named(flow.MaxNameLength + 1)} {
		if _, problems, err := bpmn.Read("m.bpmn", file(body)); len(problems) != 1 || !problems.Fatal() {
			t.Errorf("got %v %v", err, problems)
		}
	}
}

func TestLoopsThatWaitOrCanEndAreAccepted(t *testing.T) {
	clean(t, file(`<userTask id="u"/>`+flows("s", "u", "u")))
	clean(t, file(`<task id="t"/><exclusiveGateway id="g"/><endEvent id="e"/>`+flows("s", "t", "g", "t")+flows("g", "e")))
}
