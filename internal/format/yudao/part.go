package yudao

import (
	"cmp"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

// part is a mapping in a model, with the element that answers for it. What it lacks reads as empty.
type part struct {
	*importer
	doc   *document.Node
	place model.Place
}

func (p part) in(key string) part {
	p.doc = cmp.Or(p.doc.Get(key), &document.Node{Line: p.doc.Line})
	return p
}

func (p part) has(key string) bool {
	value := p.in(key).doc
	return !value.IsNull() && value.Scalar != ""
}

func (p part) at(key string) model.Place {
	p.place.Line = p.in(key).doc.Line
	return p.place
}

func (p part) warn(key, code, format string, args ...any) {
	p.report = append(p.report, p.at(key).Change(code, format, args...))
}

// lack reports a fault that leaves a gap in the result, which a designer can fill and which cannot be deployed until then.
func (p part) lack(key, code, format string, args ...any) {
	p.report = append(p.report, p.at(key).Obstacle(code, format, args...))
}

func (p part) fault(key, code, format string, args ...any) {
	p.lack(key, code, format, args...)
	p.refusal = cmp.Or(p.refusal, flow.ErrInvalid)
}

func (p part) check(key string, err error) {
	if fault, ok := errors.AsType[*document.Error](err); ok {
		p.fault(key, "badShape", "%s%s", key, strings.TrimPrefix(fault.Message, key))
	}
}

func (p part) text(key string) (text string) {
	p.check(key, p.in(key).doc.DecodeAs(key, &text))
	return strings.TrimSpace(text)
}

// number takes text too, as all is in XML. It gives 0 for none.
func (p part) number(key string) (number int) {
	if p.has(key) {
		p.check(key, p.in(key).doc.DecodeAs(key, &number))
	}
	return number
}

// code reads one of the numbers from 1 to most, or gives 0 for none.
func (p part) code(key string, most int) int {
	code := p.number(key)
	if code < 0 || code > most {
		p.fault(key, "yudaoCode", "%s is %d, which is not one of yudao's codes from 1 to %d", key, code, most)
		return 0
	}
	return code
}

func (p part) flag(key string) bool {
	on, err := strconv.ParseBool(cmp.Or(p.text(key), "false"))
	if err != nil {
		p.fault(key, "badShape", "%s must be true or false", key)
	}
	return on
}

// group is in for a key that must hold a mapping.
func (p part) group(key string) part {
	if p.has(key) && p.in(key).doc.Fields == nil {
		p.fault(key, "badShape", "%s must be a mapping of keys to values", key)
	}
	return p.in(key)
}

func (p part) list(key string) (items []part) {
	var docs []*document.Node
	p.check(key, p.in(key).doc.DecodeAs(key, &docs))
	for _, doc := range docs {
		items = append(items, part{p.importer, doc, p.place})
	}
	return items
}

// names reads a list, or text with commas. Ids stay text, since they may not fit a number.
func (p part) names(key string) (names []string) {
	if p.in(key).doc.Items == nil {
		return split(p.text(key))
	}
	p.check(key, p.in(key).doc.DecodeAs(key, &names))
	return names
}

func split(text string) (names []string) {
	for name := range strings.SplitSeq(text, ",") {
		if name = strings.TrimSpace(name); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// embedded reads a key whose value is a mapping or a list, or JSON in a text.
func (p part) embedded(key string) part {
	inner := p.in(key)
	text, _ := inner.doc.Scalar.(string)
	if text == "" {
		return inner
	}
	doc, err := document.ParseJSON([]byte(text), deepest)
	if err != nil {
		p.fault(key, "badShape", "%s cannot be read: %v", key, err)
		return inner.in(key)
	}
	inner.doc = doc.OnLine(inner.doc.Line)
	return inner
}

// mentionOthers reports the keys that nothing reads, since forks of yudao add their own.
func (p part) mentionOthers(known []string) {
	var others []string
	for _, field := range p.doc.Fields {
		value := field.Value
		says := len(value.Items)+len(value.Fields) > 0 || value.Scalar != nil && value.Scalar != "" && value.Scalar != false
		if says && !slices.Contains(known, field.Key) {
			others = append(others, field.Key)
		}
	}
	if others != nil {
		p.warn(others[0], "yudaoKeys", "these keys are not known, and are left out: %.300s", strings.Join(others, ", "))
	}
}
