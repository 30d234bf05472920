package form

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/value"
)

func (f *field) isNumeric() bool { return f.Type == flow.NumberField || f.Type == flow.MoneyField }

func (f *field) isText() bool { return f.Type == flow.TextField || f.Type == flow.LongTextField }

func (f *field) isList() bool {
	return f.Multiple || f.Type == flow.MultiChoiceField || f.Type == flow.AttachmentField || f.Type == flow.TableField
}

// typed returns a normal value as the field stores it. One of another type is a fault, and gives nil.
func (r *record) typed(f *field, v any) any {
	if v == nil || v == "" && !f.isText() {
		return nil
	}
	if list, _ := v.([]any); len(list) > flow.MaxItems {
		r.fault(r.path(f), flow.ReasonMax, "must have at most %d entries", flow.MaxItems)
		return nil
	}
	stored, ok, wanted := v, false, ""
	switch {
	case r.undecided(f, v):
		return v
	case r.stage == evaluated && f.isText():
		return expr.Format(v)
	case f.Type == flow.TableField:
		stored, ok = r.typedRows(f, v)
		wanted = "a list of rows"
	case f.isList():
		stored, ok = asTexts(v)
		wanted = "a list of texts"
	case f.isNumeric():
		stored, ok = asNumber(v)
		wanted = "a number"
	case f.Type == flow.DateField:
		if instant, is := v.(time.Time); is && r.env != nil {
			stored = instant.In(r.env.Zone()).Format(time.DateOnly)
		}
		_, ok = asDate(stored)
		wanted = "a date such as 2026-10-01"
	case f.Type == flow.DateRangeField:
		s, is := asSpan(v)
		ok, wanted = is && (f.HalfDays || !s.fromNoon && !s.toNoon), "a range of whole days such as {from: 2026-10-01, to: 2026-10-07}"
		if f.HalfDays {
			wanted = "a range such as {from: 2026-10-01, fromHalf: pm, to: 2026-10-07, toHalf: am}"
		}
	case f.Type == flow.SwitchField:
		_, ok = v.(bool)
		wanted = "true or false"
	default:
		stored, ok = asText(v)
		wanted = "text"
	}
	if !ok {
		r.fault(r.path(f), flow.ReasonType, "must be %s", wanted)
		return nil
	}
	return stored
}

func (r *record) typedRows(table *field, v any) ([]any, bool) {
	list, ok := v.([]any)
	if !r.fits(table, len(list)) {
		return nil, false
	}
	rows := make([]any, len(list))
	for i, item := range list {
		cells, ok := item.(map[string]any)
		if !ok {
			return nil, false
		}
		row := r.row(table, i, r.defaultCells(table, cells))
		row.take(cells)
		rows[i] = row.values
	}
	return rows, ok
}

// defaultCells gives the defaults of the cells that a row lacks.
func (r *record) defaultCells(table *field, cells map[string]any) map[string]any {
	defaults := make(map[string]any, len(cells))
	for _, column := range table.columns.fields {
		if _, has := cells[column.Name]; column.Default != nil && !has && r.makes(column, column.Default) {
			defaults[column.Name] = column.Default
		}
	}
	return defaults
}

// take types the values that were sent, and puts them in the record.
func (r *record) take(sent map[string]any) {
	for _, name := range slices.Sorted(maps.Keys(sent)) {
		if f := r.group.named[name]; f != nil {
			r.values[name] = r.typed(f, sent[name])
		} else {
			r.fault(r.prefix+name, flow.ReasonUnknown, "is not in the form")
		}
	}
}

// asText takes a number too, since people leave ids unquoted.
func asText(v any) (string, bool) {
	if number, ok := v.(flow.Number); ok {
		return string(number), true
	}
	text, ok := v.(string)
	return text, ok
}

// asTexts drops repeats, which would otherwise count towards min.
func asTexts(v any) ([]any, bool) {
	list, ok := v.([]any)
	distinct, seen := []any{}, map[string]bool{}
	for _, item := range list {
		text, ok := asText(item)
		if !ok || text == "" {
			return nil, false
		}
		if !seen[text] {
			distinct, seen[text] = append(distinct, text), true
		}
	}
	return distinct, ok
}

// texts returns the one text or the several that a value holds.
func texts(v any) (all []string) {
	list, ok := v.([]any)
	if !ok {
		list = []any{v}
	}
	for _, item := range list {
		if text, ok := item.(string); ok {
			all = append(all, text)
		}
	}
	return all
}

var spelledNumber = regexp.MustCompile(`^(?:\+|(-))?(\d*)(\.\d+)?([eE][-+]?\d+)?$`)

// asNumber takes text that spells a number too, such as "+007.50" or ".5".
func asNumber(v any) (flow.Number, bool) {
	text, ok := v.(string)
	if !ok {
		number, ok := v.(flow.Number)
		return number, ok
	}
	parts := spelledNumber.FindStringSubmatch(strings.TrimSpace(text))
	if parts == nil || parts[2]+parts[3] == "" {
		return "", false
	}
	whole := strings.TrimLeft(parts[2], "0")
	if whole == "" {
		whole = "0"
	}
	number := flow.Number(parts[1] + whole + parts[3] + parts[4])
	_, err := value.Normal(number)
	return number, err == nil
}

func decimal(n flow.Number) *apd.Decimal {
	d, _, _ := apd.NewFromString(string(n)) // a normal number always parses
	return d
}

func asDate(v any) (time.Time, bool) {
	text, _ := v.(string)
	date, err := time.Parse(time.DateOnly, text)
	return date, err == nil
}

// isEmpty reports whether a value is no answer. False and 0 are answers.
func isEmpty(v any) bool {
	switch v := v.(type) {
	case string:
		return strings.TrimSpace(v) == ""
	case []any:
		return len(v) == 0
	}
	return v == nil
}
