package jeeflow_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/scenario"
)

const stories = "testdata/samples.scenario.yaml"

func TestTheSamplesRunToTheirEnds(t *testing.T) {
	enginetest.Shared(t, "samples/jeeflow")
	var out strings.Builder
	summary, err := scenario.Run(t.Context(), scenario.Options{Database: enginetest.Database(t), Out: &out}, stories)
	if err != nil || summary.Failed > 0 {
		t.Fatal(err, out.String())
	}
}

func TestEverySampleOpensInADesignerAndHasAScenario(t *testing.T) {
	dir := enginetest.Shared(t, "samples/jeeflow")
	told := string(enginetest.Must(os.ReadFile(stories))(t))
	for _, path := range enginetest.Must(filepath.Glob(filepath.Join(dir, "*.json")))(t) {
		name := filepath.Base(path)
		if !strings.Contains(told, "/"+name) {
			t.Errorf("no scenario deploys %s", name)
		}
		kind, content, problems, err := format.Editable(flow.Resource{Name: name, Content: enginetest.Must(os.ReadFile(path))(t)})
		if err != nil || kind != format.BPMN || problems.Fatal() || !strings.Contains(string(content), "BPMNShape") {
			t.Fatalf("%s: %s %v %v", name, kind, err, problems)
		}
		if opened, err := format.Read(flow.Resource{Name: "draft", Content: content}); err != nil || opened.Problems.Fatal() {
			t.Errorf("%s: its draft could not be published: %v %v", name, err, opened.Problems)
		}
	}
}
