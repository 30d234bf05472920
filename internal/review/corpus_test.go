package review_test

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// unsound lists every model of the corpus that has a step which never runs, runs twice or waits for ever.
var unsound = map[string]string{
	"ActivityEventsTest.testActivityErrorEvents.bpmn":                                "unreachable errorEnd",
	"ActivityEventsTest.testActivityEvents.bpmn":                                     "neverTaken gateway-willNeverReach",
	"BoundaryTimerNonInterruptingEventTest.testJoin.bpmn":                            "joinStuck ParallelGateway",
	"CallActivityTest.testCallActivityWithEventSubprocess.bpmn":                      "neverTaken sequenceFlow10",
	"CallActivityTest.testCallActivityWithEventSubprocessInterrupting.bpmn":          "neverTaken sequenceFlow10",
	"ExclusiveGatewayTest.testMergingExclusiveGateway.bpmn":                          "runsTwice exclusiveGw",
	"ExclusiveGatewayTest.testMultipleValidConditions.bpmn":                          "neverTaken flow4",
	"Flowable6Test.testNonInterruptingMoreComplex.bpmn":                              "joinStuck join1",
	"InclusiveGatewayTest.testJoinAfterParallelGateway.bpmn":                         "joinTwice inclusiveGateway1, neverTaken flow9",
	"MultiInstanceTest.testAct901.bpmn":                                              "unreachable subprocess1usertask2",
	"RuntimeServiceChangeStateTest.nestedMessageEventSubProcess.bpmn":                "unreachable theEnd",
	"RuntimeServiceChangeStateTest.nestedNonInterruptingMessageEventSubProcess.bpmn": "unreachable theEnd",
	"RuntimeServiceChangeStateTest.nestedNonInterruptingTimerEventSubProcess.bpmn":   "unreachable theEnd",
	"RuntimeServiceChangeStateTest.nestedSignalEventSubProcess.bpmn":                 "unreachable theEnd",
	"RuntimeServiceChangeStateTest.nestedTimerEventSubProcess.bpmn":                  "unreachable theEnd",
	"TaskDueDateExtensionsTest.testDueDateExtension.bpmn":                            "unreachable theEnd",
	"outgoing-order.bpmn":      "neverTaken x_b",
	"task-no-flow.bpmn":        "neverTaken a_b",
	"unconditional-first.bpmn": "neverTaken x_a",
}

func TestOnlyTheUnsoundModelsOfTheCorpusAreWarnedOf(t *testing.T) {
	enginetest.Check(t, filepath.WalkDir(enginetest.Shared(t, "conformance"), func(path string, file fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".bpmn") {
			return err
		}
		problems, _ := assent.Check([]assent.Source{assent.File(path)}) // some are unreadable on purpose
		var found []string
		for _, p := range problems {
			if slices.Contains([]string{"unreachable", "neverTaken", "joinStuck", "joinTwice", "runsTwice"}, p.Code) {
				found = append(found, p.Code+" "+p.Element)
			}
		}
		if got := strings.Join(found, ", "); got != unsound[file.Name()] {
			t.Errorf("%s: got %q, want %q", file.Name(), got, unsound[file.Name()])
		}
		return nil
	}))
}
