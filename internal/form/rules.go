package form

import (
	"unicode/utf8"

	"github.com/cockroachdb/apd/v3"

	"github.com/assent-bpm/assent/flow"
)

// check holds a field to all its rules. Only `required` depends on whether it is shown:
// a value that nobody sees can still steer the route.
func (r *record) check(f *field, aroundIsShown bool) {
	v := r.values[f.Name]
	if r.undecided(f, v) || r.stage == written && f.computed != nil {
		return
	}
	shown := aroundIsShown && r.shows(f)
	if f.Required && shown && isEmpty(v) {
		r.fault(r.path(f), flow.ReasonRequired, "is required")
	}
	if list, isList := v.([]any); v == nil || v == "" || isList && len(list) == 0 {
		return
	}
	r.checkValue(f)
	for _, id := range texts(v) {
		if r.failure == nil && r.reasons[r.path(f)] == "" {
			r.checkExists(f, id)
		}
	}
	for row := range r.rows(f) {
		for _, column := range f.columns.fields {
			row.check(column, shown)
		}
	}
}

// checkValue holds a typed value to the rules that need nothing else.
func (r *record) checkValue(f *field) {
	v, path := r.values[f.Name], r.path(f)
	if s, _ := asSpan(v); s.backwards() {
		r.fault(path, flow.ReasonOrder, "ends before it begins")
	}
	if f.least != nil || f.most != nil {
		low, high, words := f.measure(v)
		if f.least != nil && low.Cmp(f.least) < 0 {
			r.fault(path, flow.ReasonMin, words.min, f.Min)
		}
		if f.most != nil && high.Cmp(f.most) > 0 {
			r.fault(path, flow.ReasonMax, words.max, f.Max)
		}
	}
	if number, ok := v.(flow.Number); ok && f.Decimals != nil && rounded(number, *f.Decimals).Cmp(decimal(number)) != 0 {
		r.fault(path, flow.ReasonDecimals, "may have at most %d digits after the point", *f.Decimals)
	}
	for _, text := range texts(v) {
		if f.pattern != nil && !f.pattern.MatchString(text) {
			r.fault(path, flow.ReasonPattern, "must match %s", f.Pattern)
		}
		if f.options != nil && !f.options[text] {
			r.fault(path, flow.ReasonOption, "has no option %.60q", text)
		}
	}
}

type boundWords struct{ min, max string }

// measure returns what min bounds and what max bounds, which differ only in a range.
func (f *field) measure(v any) (low, high *apd.Decimal, words boundWords) {
	words = boundWords{"must be %s or later", "must be %s or earlier"}
	switch v := v.(type) {
	case flow.Number:
		low, words = decimal(v), boundWords{"must be at least %s", "must be at most %s"}
	case []any:
		low, words = apd.New(int64(len(v)), 0), boundWords{"must have at least %s entries", "must have at most %s entries"}
	case string:
		if f.isText() {
			low, words = apd.New(int64(utf8.RuneCountInString(v)), 0), boundWords{"must have at least %s characters", "must have at most %s characters"}
			break
		}
		date, _ := asDate(v)
		low = apd.New(date.Unix(), 0)
	default:
		s, _ := asSpan(v)
		return apd.New(s.from.Unix(), 0), apd.New(s.to.Unix(), 0), words
	}
	return low, low, words
}

func (r *record) checkExists(f *field, id string) {
	var exists bool
	var err error
	var what string
	switch f.Type {
	case flow.UserField:
		var user flow.User
		user, err = r.env.User(id)
		exists, what = !user.Disabled, "an active user"
	case flow.DepartmentField:
		_, exists, err = r.env.Department(id)
		what = "a department"
	case flow.AttachmentField:
		exists, err = r.env.HasAttachment(flow.AttachmentID(id))
		what = "a file attached to this instance"
	default:
		return
	}
	if r.asked(err) != nil || !exists {
		r.fault(r.path(f), flow.ReasonNotFound, "names %.200q, which is not %s", id, what)
	}
}

const mostDecimals = 34

// rounded rounds half up.
func rounded(n flow.Number, decimals int) *apd.Decimal {
	d := decimal(n)
	exact := apd.BaseContext.WithPrecision(2*flow.MaxDigits + mostDecimals)
	exact.Rounding = apd.RoundHalfUp
	_, _ = exact.Quantize(d, d, -int32(decimals)) //nolint:gosec // Compile bounds decimals, and the precision fits any normal number
	d.Negative = d.Negative && !d.IsZero()
	return d
}
