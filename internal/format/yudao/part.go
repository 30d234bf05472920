package yudao

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

// part is a mapping in a model, during its import.
type part struct {
	*importer
	foreign.Part
}

func (i *importer) partAt(doc *document.Node, place model.Place) part {
	return part{i, foreign.Part{Report: &i.report, Doc: doc, Place: place}}
}

func (p part) in(key string) part { return p.partAt(p.Get(key), p.Place) }

// number takes text too, as all is in XML. It gives 0 for none.
func (p part) number(key string) int {
	number, err := strconv.Atoi(cmp.Or(p.Text(key), "0"))
	if err != nil {
		p.Fault(key, "badShape", "its %s must be a whole number", key)
		return 0
	}
	return number
}

// code reads one of the numbers from 1 to most, or gives 0 for none.
func (p part) code(key string, most int) int {
	code := p.number(key)
	if code < 0 || code > most {
		p.Fault(key, "yudaoCode", "%s is %d, which is not one of yudao's codes from 1 to %d", key, code, most)
		return 0
	}
	return code
}

func (p part) flag(key string) bool {
	on, err := strconv.ParseBool(cmp.Or(p.Text(key), "false"))
	if err != nil {
		p.Fault(key, "badShape", "its %s must be true or false", key)
	}
	return on
}

// group is in for a key that must hold a mapping.
func (p part) group(key string) part { return p.partAt(p.Mapping(key), p.Place) }

func (p part) list(key string) (items []part) {
	for _, doc := range p.Items(key) {
		items = append(items, p.partAt(doc, p.Place))
	}
	return items
}

// embedded reads a key whose value is a mapping or a list, or JSON in a text.
func (p part) embedded(key string) part {
	inner := p.in(key)
	text, _ := inner.Doc.Scalar.(string)
	if text == "" {
		return inner
	}
	doc, err := document.ParseJSON([]byte(text), deepest)
	if err != nil {
		p.Fault(key, "badShape", "%s cannot be read: %v", key, err)
		return inner.in(key)
	}
	inner.Doc = doc.OnLine(inner.Doc.Line)
	return inner
}

func (p part) mentionOthers(known []string) {
	if others := p.Unread(func(key string) bool { return slices.Contains(known, key) }); others != nil {
		p.Warn(others[0], "yudaoKeys", "these keys are not known, and are left out: %.300s", strings.Join(others, ", "))
	}
}
