package engine

import (
	"math"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
)

const (
	definitionsRoom = 256 << 20 // bytes, as models estimate them
	// heaviestDefinition is the most that one counts for, so that a few huge ones in use do not keep pushing each other out.
	heaviestDefinition = definitionsRoom / 4
)

type definitionKey struct {
	tenant string
	id     flow.DefinitionID
}

// definitionCache holds the definitions that were used last, as many as fit.
type definitionCache struct {
	entries *lru.Cache[definitionKey, cachedDefinition]
	adding  sync.Mutex
	weight  int
}

type cachedDefinition struct {
	*process.Definition
	weight int
}

func newDefinitionCache() *definitionCache {
	entries, _ := lru.New[definitionKey, cachedDefinition](math.MaxInt) // only a size below 1 fails
	return &definitionCache{entries: entries}
}

func (c *definitionCache) get(key definitionKey) (*process.Definition, bool) {
	cached, found := c.entries.Get(key)
	return cached.Definition, found
}

func (c *definitionCache) add(key definitionKey, definition *process.Definition) {
	weight := min(definition.Model.Weight(), heaviestDefinition)
	c.adding.Lock()
	defer c.adding.Unlock()
	if found, _ := c.entries.ContainsOrAdd(key, cachedDefinition{definition, weight}); found {
		return
	}
	for c.weight += weight; c.weight > definitionsRoom; {
		_, oldest, _ := c.entries.RemoveOldest()
		c.weight -= oldest.weight
	}
}
