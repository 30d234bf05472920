package bpmn_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/internal/format/bpmn"
)

func TestADrawingHasNoSettings(t *testing.T) {
	drawing, err := bpmn.Drawing("m.bpmn", file(`<!-- hush --><serviceTask id="call" assent:id="付款" name="Pay &amp; go" f:type="http" v:key="hush">`+
		`<documentation>hush</documentation>`+ext(`<f:field name="requestHeaders" stringValue="Authorization: hush"/>`)+`</serviceTask><v:note>hush</v:note>`+
		`<sequenceFlow sourceRef="s" targetRef="call"><conditionExpression>${pin == 'hush'}</conditionExpression></sequenceFlow>`+
		`<textAnnotation id="n"><text>a &lt; b</text></textAnnotation>`))
	if err != nil || strings.Contains(string(drawing), "hush") {
		t.Fatalf("got %v\n%s", err, drawing)
	}
	for _, want := range []string{`name="Pay &amp; go" assent:id="付款"`, `bpmnElement="call"`, `bpmnElement="s-call"`, "<text>a &lt; b</text>"} {
		if !strings.Contains(string(drawing), want) {
			t.Errorf("want %s in:\n%s", want, drawing)
		}
	}
}

func TestADrawingDrawsWhatItsFileDoes(t *testing.T) {
	drawn := regexp.MustCompile(`bpmnElement=["']([^"']*)`)
	shapes := func(xml []byte) (ids []string) {
		for _, found := range drawn.FindAllSubmatch(regexp.MustCompile(`(?s)<!--.*?-->`).ReplaceAll(xml, nil), -1) {
			ids = append(ids, string(found[1]))
		}
		return ids
	}
	for path, data := range shared(t, "conformance") {
		if _, problems, err := bpmn.Read(path, data); err != nil || problems.Fatal() {
			continue
		}
		whole, _ := bpmn.Convert(path, data) // it was read
		if drawing, err := bpmn.Drawing(path, data); err != nil || !slices.Equal(shapes(drawing), shapes(whole)) {
			t.Errorf("%s: got %v %v, want %v", path, err, shapes(drawing), shapes(whole))
		}
	}
}
