package bpmn_test

import (
	"strings"
	"testing"

	"github.com/assent-bpm/assent/internal/format/bpmn"
)

// refusedOnPurpose lists the models that Flowable deploys and we do not, by what we say of each.
var refusedOnPurpose = map[string]string{
	// Its timer is outside the sub-process that holds the activity, so the timer's flow would jump out of a scope.
	"flowable/multi-instance/activiti5.MultiInstanceTest.testNestedParallelSubProcessWithTimer.bpmn": "in another scope",

	// Flowable fails on these when a token arrives.
	"quirks/condition-bare.bpmn":  "is plain text",
	"quirks/condition-bare2.bpmn": "is plain text",

	// Flowable runs these, but not as drawn.
	"quirks/complex-gateway.bpmn": "complex gateways are not run",
	"quirks/standard-loop.bpmn":   "<standardLoopCharacteristics> is not supported",
	"quirks/two-definitions.bpmn": "it has 2 event definitions",
}

// acceptedOnPurpose lists the models that Flowable refuses and we deploy, each with the reason.
var acceptedOnPurpose = map[string]string{
	"flowable/invalid/noWayPointsForSequenceFlowInDiagramInterchange.bpmn": "a flawed diagram does not change how a process runs",
	"quirks/invalid/condition-on-default-flow.bpmn":                        "BPMN says that the condition is ignored, and we warn of it",
	"quirks/invalid/condition-on-only-flow.bpmn":                           "the flow is taken if the condition holds",
	"quirks/invalid/link-events.bpmn":                                      "a link is a flow",
	"quirks/invalid/message-throw.bpmn":                                    "the message is delivered within the instance",
}

func TestDeploysWhatFlowableDeploys(t *testing.T) {
	models := shared(t, "conformance")
	for path, data := range models {
		_, problems, err := bpmn.Read(path, data)
		refused := err != nil || problems.Fatal()
		switch complaint := refusedOnPurpose[path]; {
		case complaint != "":
			if !refused || !strings.Contains(problems.String(), complaint) {
				t.Errorf("%s: want it refused with %q, got %v %v", path, complaint, err, problems)
			}
		case strings.Contains(path, "/invalid/") && acceptedOnPurpose[path] == "":
			if !refused {
				t.Errorf("%s is invalid, and was accepted", path)
			}
		case refused:
			t.Errorf("%s was refused: %v\n%v", path, err, problems)
		}
	}
	for _, list := range []map[string]string{refusedOnPurpose, acceptedOnPurpose} {
		for path := range list {
			if models[path] == nil {
				t.Errorf("the exception %s names no model", path)
			}
		}
	}
}

func TestOtherModelersFilesAreReadAndKept(t *testing.T) {
	for path, data := range shared(t, "samples/miwg") {
		t.Run(path, func(t *testing.T) {
			if _, _, err := bpmn.Read(path, data); err != nil {
				t.Fatal(err)
			}
			convertsFaithfully(t, data)
		})
	}
}

func TestConvertingChangesNoModel(t *testing.T) {
	for path, data := range shared(t, "conformance") {
		if !strings.Contains(path, "/invalid/") {
			t.Run(path, func(t *testing.T) { convertsFaithfully(t, data) })
		}
	}
}
