package store

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
)

// filter is a where clause with its arguments.
type filter struct {
	terms []string
	args  []any
}

func where(term string, args ...any) *filter { return new(filter).and(term, args...) }

func (f *filter) and(term string, args ...any) *filter {
	f.terms, f.args = append(f.terms, term), append(f.args, args...)
	return f
}

// equal adds a term unless the value is empty.
func (f *filter) equal(column, text string) *filter {
	if text == "" {
		return f
	}
	return f.and(column+" = ?", text)
}

// between adds terms for the ends that are set. The later is exclusive.
func (f *filter) between(column string, from, until time.Time) *filter {
	if !from.IsZero() {
		f.and(column+" >= ?", millis(from))
	}
	if !until.IsZero() {
		f.and(column+" < ?", millis(until))
	}
	return f
}

func (f *filter) clone() *filter { return &filter{slices.Clone(f.terms), slices.Clone(f.args)} }

func (f *filter) String() string { return " where " + strings.Join(f.terms, " and ") }

// searchText is what a search looks through. Case is folded here, since databases differ in how they would.
func searchText(id, name string) string { return strings.ToLower(id + "\n" + name) }

var literally = strings.NewReplacer("!", "!!", "%", "!%", "_", "!_")

// mentions narrows a filter to the rows whose id or name contains each word of a text.
func (f *filter) mentions(text string) *filter {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		f.and("search like ? escape '!'", "%"+literally.Replace(word)+"%")
	}
	return f
}

// outermostOf narrows a filter to the outermost instances of some definitions.
func (f *filter) outermostOf(alias string, definitions []flow.Definition) *filter {
	args := make([]any, len(definitions))
	for i, d := range definitions {
		args[i] = string(d.ID)
	}
	return f.and(alias+".ref = 0 and "+alias+".definition in ("+marks(len(args))+")", args...)
}

func anys[T any](values []T) []any {
	args := make([]any, len(values))
	for i, v := range values {
		args[i] = v
	}
	return args
}

// numbers spells a list that may be too long for parameters.
func numbers[N ~int64](list []N) string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint(list), "[]"), " ", ", ")
}
