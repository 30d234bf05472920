package store

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/assent-bpm/assent/internal/store/dialect"
)

const (
	tablePrefix      = "assent_"
	mostTranslations = 4096
)

// translator turns the store's SQL into a dialect's. Values are always parameters, so it can work on the bare text.
type translator struct {
	syntax *dialect.Syntax
	words  *strings.Replacer
	known  sync.Map
	count  atomic.Int32
}

func newTranslator(syntax *dialect.Syntax, prefix string) *translator {
	return &translator{syntax: syntax, words: strings.NewReplacer(slices.Concat(syntax.Words, []string{tablePrefix, prefix})...)}
}

// indexHint is {use INDEX} after a table's alias. It spares a planner without statistics from guessing.
var indexHint = regexp.MustCompile(`\{use (\w+)\}`)

func (t *translator) translate(query string) string {
	if known, ok := t.known.Load(query); ok {
		return known.(string)
	}
	text := t.words.Replace(indexHint.ReplaceAllString(query, strings.Replace(t.syntax.UseIndex, "%s", "${1}", 1)))
	if t.syntax.Numbered {
		pieces := strings.Split(text, "?")
		for i := 1; i < len(pieces); i++ {
			pieces[i] = "$" + strconv.Itoa(i) + pieces[i]
		}
		text = strings.Join(pieces, "")
	}
	if t.count.Load() < mostTranslations {
		t.count.Add(1)
		t.known.Store(query, text)
	}
	return text
}
