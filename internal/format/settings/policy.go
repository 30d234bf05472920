package settings

import (
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/form"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

func (s section) policy(p *model.Policy) {
	s.read("title", func(n *document.Node) (err error) {
		p.Title, err = compile("the title", n, expr.Compile)
		s.title = readings(s.at(n).place(), "the title", p.Title)
		return err
	})
	s.read("number", func(n *document.Node) (err error) {
		p.Number, err = numbering(n)
		return err
	})
	s.read("managers", func(n *document.Node) (err error) {
		p.Managers, err = s.selectors("managers", n, managerKeys)
		return err
	})
	s.read("starters", func(n *document.Node) (err error) {
		if p.Starters, err = s.selectors("starters", n, starterKeys); err == nil && len(p.Starters) == 0 {
			err = n.Errorf("starters is empty; name someone, or leave it out to let everyone start")
		}
		return err
	})
	s.read("repeatApprover", func(n *document.Node) error {
		repeat, err := oneOf("repeatApprover", n, "ask", model.SkipRepeat, model.SkipConsecutive)
		if repeat != "ask" {
			p.RepeatApprover = repeat
		}
		return err
	})
	s.read("withdraw", func(n *document.Node) error {
		when, err := oneOf("withdraw", n, "always", model.BeforeFirstDecision, model.WithdrawNever)
		if when != "always" {
			p.Withdraw = when
		}
		return err
	})
	s.read("programOnly", func(n *document.Node) error { return n.DecodeAs("programOnly", &p.ProgramOnly) })
	s.read("reopen", func(n *document.Node) error {
		var allowed bool
		err := n.DecodeAs("reopen", &allowed)
		p.NoReopening = !allowed
		return err
	})
	s.read("form", func(n *document.Node) (err error) {
		p.Form, err = readForm(n)
		return err
	})
	s.read("formKey", func(n *document.Node) error {
		if p.Form != nil {
			return n.Errorf("it has both a form and a formKey, which names an outside form; keep one")
		}
		return n.DecodeAs("formKey", &p.FormKey)
	})
	s.read("summary", func(n *document.Node) (err error) {
		p.Summary, err = each(n, func(item *document.Node) (string, error) { return s.variable("summary", item, false) })
		return err
	})
	s.read("webhook", func(n *document.Node) error {
		p.Webhook, _ = n.Scalar.(string)
		if address, err := url.Parse(p.Webhook); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" || expr.IsTemplate(p.Webhook) {
			return n.Errorf("the webhook must be a fixed address that begins with https:// or http://")
		}
		return nil
	})
}

// writtenField is a field whose options may be bare values.
type writtenField struct{ flow.Field }

func (w *writtenField) DecodeNode(n *document.Node) error {
	var parts struct {
		flow.Field
		Options []writtenOption `json:"options"`
		Columns []writtenField  `json:"columns"`
	}
	err := n.DecodeAs("a field of the form", &parts)
	w.Field = parts.Field
	for _, option := range parts.Options {
		w.Options = append(w.Options, option.Option)
	}
	w.Columns = plainFields(parts.Columns)
	return err
}

func plainFields(written []writtenField) (fields []flow.Field) {
	for _, field := range written {
		fields = append(fields, field.Field)
	}
	return fields
}

type writtenOption struct{ flow.Option }

func (w *writtenOption) DecodeNode(n *document.Node) error {
	if n.Fields != nil {
		return n.Decode(&w.Option)
	}
	return n.DecodeAs("an option", &w.Value)
}

func readForm(n *document.Node) (*form.Form, error) {
	var written []writtenField
	if err := n.DecodeAs("the form", &written); err != nil {
		return nil, err
	}
	compiled, err := form.Compile(plainFields(written))
	if fault, ok := errors.AsType[*form.DesignError](err); ok {
		at := n.Items[fault.At[0]]
		for _, column := range fault.At[1:] {
			at = at.Get("columns").Items[column]
		}
		return nil, document.Coded(at.Errorf("%v", fault), fault.Code, "field", fault.Label, "name", fault.Name)
	}
	return compiled, nil
}

var (
	numberSlot  = regexp.MustCompile(`\{[^{}]*\}|[^{}]+|.`)
	datePiece   = regexp.MustCompile(`y+|M+|d+|H+|m+|s+|[A-Za-z0-9]|[^A-Za-z0-9]+`)
	dateLayouts = map[string]string{"yyyy": "2006", "yy": "06", "MM": "01", "dd": "02", "HH": "15", "mm": "04", "ss": "05"}
)

// A number must stay within flow.MaxNameLength, however far its counter runs.
const (
	longestPattern = 100
	mostDigits     = 18
)

func numbering(n *document.Node) (*model.Numbering, error) {
	pattern, _ := n.Scalar.(string)
	misspelt := n.Errorf(`the number must be text such as "EX-{yyyyMMdd}-{0000}", of at most %d bytes: one counter of zeros, `+
		"and any dates made of yyyy, yy, MM, dd, HH, mm and ss", longestPattern)
	if len(pattern) > longestPattern || expr.IsTemplate(pattern) {
		return nil, misspelt
	}
	number := &model.Numbering{}
	parts := &number.Before
	for _, slot := range numberSlot.FindAllString(pattern, -1) {
		inner := strings.Trim(slot, "{}")
		switch {
		case inner == slot:
			*parts = append(*parts, model.NumberPart{Text: slot})
		case inner == "":
			return nil, misspelt
		case strings.Trim(inner, "0") == "" && number.Digits == 0 && len(inner) <= mostDigits:
			number.Digits, parts = len(inner), &number.After
		default:
			date, ok := dateParts(inner)
			if !ok {
				return nil, misspelt
			}
			*parts = append(*parts, date...)
		}
	}
	if number.Digits == 0 {
		return nil, misspelt
	}
	return number, nil
}

var asciiWord = regexp.MustCompile(`^[A-Za-z0-9]`)

// dateParts gives each piece a part of its own, since a layout of package time cannot escape what lies between them.
func dateParts(pattern string) (parts []model.NumberPart, ok bool) {
	for _, piece := range datePiece.FindAllString(pattern, -1) {
		switch layout := dateLayouts[piece]; {
		case layout != "":
			parts = append(parts, model.NumberPart{Text: layout, IsDate: true})
		case asciiWord.MatchString(piece):
			return nil, false
		default:
			parts = append(parts, model.NumberPart{Text: piece})
		}
	}
	return parts, true
}
