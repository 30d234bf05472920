package format_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format"
)

func liveHeap() int {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // what pools held is gone only now
	runtime.ReadMemStats(&stats)
	return int(stats.HeapAlloc)
}

// repeated is a list's items, with each number below count in place of #.
func repeated(count int, item string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = strings.ReplaceAll(item, "#", fmt.Sprint(i))
	}
	return strings.Join(items, ", ")
}

type nothingSet struct{}

func (nothingSet) Variable(string) (any, bool, error)    { return nil, false, nil }
func (nothingSet) Function(string) (expr.Function, bool) { return nil, false }

func TestAModelTakesAboutWhatItWeighs(t *testing.T) {
	condition := strings.Repeat("a==1||", 1000) + "a==2"
	for name, design := range map[string]string{
		"steps":      "steps: [" + repeated(2000, "{approve: a#, by: {role: r#}}") + "]",
		"conditions": "steps: [{choose: [" + repeated(50, "{when: "+condition+", steps: []}") + "]}]",
		"fields":     "steps: []\nform: [" + repeated(1000, "{field: f#, type: choice, options: ["+repeated(20, "o#")+"]}") + "]",
		"patterns":   "steps: []\nform: [" + repeated(90, `{field: f#, type: text, pattern: "[a-z]{1000}"}`) + "]",
	} {
		compiled, err := format.Read(flow.Resource{Name: "p.yaml", Content: []byte("process: p\n" + design)})
		if err != nil || compiled.Problems.Fatal() {
			t.Fatalf("%s: %v %.300s", name, err, compiled.Problems)
		}
		stored := compiled.BPMN
		compiled = format.Model{}
		before := liveHeap()
		m, err := format.Read(stored)
		if err != nil {
			t.Fatal(err)
		}
		p, unused := m.Processes[0], liveHeap()-before
		for _, e := range p.Expressions() {
			_, _ = e.Eval(nothingSet{}) // it builds its tree all the same
		}
		if taken := liveHeap() - before; taken > p.Weight()*3/2 || taken < p.Weight()/4 {
			t.Errorf("%s: it takes %d bytes, and weighs %d", name, taken, p.Weight())
		}
		if name == "conditions" && unused > 2*len(design) {
			t.Errorf("%d bytes of conditions take %d before any is evaluated", len(design), unused)
		}
		runtime.KeepAlive(stored)
	}
}
