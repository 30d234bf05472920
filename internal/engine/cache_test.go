package engine

import (
	"fmt"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process"
)

func TestDefinitionsAreKeptByWeight(t *testing.T) {
	key := func(i int) definitionKey { return definitionKey{id: flow.DefinitionID(fmt.Sprint(i))} }
	for size, want := range map[int]int{1 << 10: 2000, 1 << 20: 85, 1 << 30: 4} {
		cache := newDefinitionCache()
		definition := &process.Definition{Model: &model.Process{Root: new(model.Node), XMLBytes: size}}
		for i := range 2000 {
			cache.add(key(i), definition)
			cache.add(key(i), definition) // as two commands that missed it together do
			if _, found := cache.get(key(0)); !found {
				t.Fatalf("of %d bytes each, the one in use was dropped for number %d", size, i)
			}
		}
		if got := cache.entries.Len(); got != want {
			t.Errorf("of %d bytes each, %d are kept; want %d", size, got, want)
		}
	}
}
