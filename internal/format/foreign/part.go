package foreign

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

// Part is a mapping in a model, with the element that answers for it. What it lacks reads as empty.
type Part struct {
	Report *Report
	Doc    *document.Node
	Place  model.Place
}

// Get returns the value of a key. A missing one is null, at the line of the part.
func (p Part) Get(key string) *document.Node {
	return cmp.Or(p.Doc.Get(key), &document.Node{Line: p.Doc.Line})
}

// Has reports whether a key says anything.
func (p Part) Has(key string) bool { return !Blank(p.Get(key)) }

// Blank reports whether a value is null or empty.
func Blank(n *document.Node) bool { return !nests(n) && Scalar(n) == "" }

func nests(n *document.Node) bool { return len(n.Items)+len(n.Fields) > 0 }

// Scalar gives a value of any type as text, since these products take 1 and "1" alike.
func Scalar(n *document.Node) string {
	if n == nil || n.Scalar == nil {
		return ""
	}
	if number, ok := n.Scalar.(flow.Number); ok { // what has passed through a map of doubles has 1.0 for 1
		return strings.TrimSuffix(string(number), ".0")
	}
	return strings.TrimSpace(fmt.Sprint(n.Scalar))
}

// Text reads a scalar.
func (p Part) Text(key string) string {
	if nests(p.Get(key)) {
		p.Fault(key, "badShape", "its %s must be text", key)
	}
	return Scalar(p.Get(key))
}

// Mapping reads a key that must hold one.
func (p Part) Mapping(key string) *document.Node {
	if p.Has(key) && p.Get(key).Fields == nil {
		p.Fault(key, "badShape", "its %s must be a mapping of keys to values", key)
	}
	return p.Get(key)
}

// Items reads a list.
func (p Part) Items(key string) []*document.Node {
	if p.Has(key) && p.Get(key).Items == nil {
		p.Fault(key, "badShape", "its %s must be a list", key)
	}
	return p.Get(key).Items
}

// Names reads a list, or text with commas. Ids stay text, since they may not fit a number.
func (p Part) Names(key string) (names []string) {
	items := p.Get(key).Items
	if items == nil {
		items = []*document.Node{p.Get(key)}
	}
	for _, item := range items {
		if nests(item) {
			p.Fault(key, "badShape", "its %s must be names with commas between them", key)
		}
		names = append(names, Split(Scalar(item))...)
	}
	return names
}

// Split parts a text at its commas.
func Split(text string) (names []string) {
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// Unread lists the keys that are not known and that turn something on, since forks of these products add their own.
func (p Part) Unread(known func(key string) bool) (keys []string) {
	for _, field := range p.Doc.Fields {
		if !known(field.Key) && !Blank(field.Value) && field.Value.Scalar != false {
			keys = append(keys, field.Key)
		}
	}
	return keys
}

// At is the place of the part, at the line of a key.
func (p Part) At(key string) model.Place {
	p.Place.Line = p.Get(key).Line
	return p.Place
}

// Warn reports something that runs differently here.
func (p Part) Warn(key, code, format string, args ...any) {
	p.Report.Add(p.At(key).Change(code, format, args...))
}

// Lack reports a fault that leaves a gap in the result, which a designer can fill and which cannot be deployed until then.
func (p Part) Lack(key, code, format string, args ...any) {
	p.Report.Add(p.At(key).Obstacle(code, format, args...))
}

// Fault reports one that the result would not show.
func (p Part) Fault(key, code, format string, args ...any) {
	p.Lack(key, code, format, args...)
	p.Report.Refusal = cmp.Or(p.Report.Refusal, flow.ErrInvalid)
}
