package form

import (
	"errors"
	"fmt"
	"time"

	"github.com/cockroachdb/apd/v3"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/value"
)

// The functions that a form's expressions have beside the host's.
const (
	sumFunction          = "sum"
	workingDaysFunction  = "workingDays"
	calendarDaysFunction = "calendarDays"
)

var (
	errSumArguments = errors.New("it takes a table and the name of a column, as in sum(rows, 'cost')")
	errRange        = errors.New("it takes a date range that does not end before it begins")
)

// sum adds up a column of a table. Empty cells add nothing.
func sum(args []any) (any, error) {
	if len(args) != 2 {
		return nil, errSumArguments
	}
	rows, isTable := args[0].([]any)
	column, isName := args[1].(string)
	if !isTable && args[0] != nil || !isName {
		return nil, errSumArguments
	}
	total := new(apd.Decimal)
	for i, row := range rows {
		cells, _ := row.(map[string]any)
		if isEmpty(cells[column]) {
			continue
		}
		number, ok := asNumber(cells[column])
		if !ok {
			return nil, fmt.Errorf("%.200q is not a number in row %d", column, i)
		}
		if _, err := apd.BaseContext.Add(total, total, decimal(number)); err != nil {
			return nil, err
		}
	}
	return value.Normal(flow.Number(total.Text('f')))
}

// workingDays counts the working days of a range, to the half day.
func (p *pass) workingDays(args []any) (days any, err error) {
	if len(args) < 1 || len(args) > 2 {
		return nil, errors.New("it takes a date range, and may take the name of a calendar")
	}
	if args[0] == nil {
		return days, nil
	}
	span, ok := asSpan(args[0])
	if !ok || span.backwards() {
		return nil, errRange
	}
	working := calendar.MondayToFriday
	if len(args) == 2 {
		if working, err = p.env.Calendar(expr.Format(args[1])); err != nil {
			return nil, p.asked(err)
		}
	}
	return span.length(working.Days), nil
}

// calendarDays counts every day of a range, to the half day.
func calendarDays(args []any) (days any, err error) {
	if len(args) != 1 {
		return nil, errRange
	}
	if args[0] == nil {
		return days, nil
	}
	span, ok := asSpan(args[0])
	if !ok || span.backwards() {
		return nil, errRange
	}
	const secondsInDay = 24 * 60 * 60 // a Duration would overflow after 292 years
	return span.length(func(first, last time.Time) int64 { return (last.Unix()-first.Unix())/secondsInDay + 1 }), nil
}

// span is the value of a dateRange field.
type span struct {
	from, to         time.Time
	fromNoon, toNoon bool
}

func asSpan(v any) (s span, ok bool) {
	parts, _ := v.(map[string]any)
	for key, part := range parts {
		isHalf := (key == "fromHalf" || key == "toHalf") && (part == "am" || part == "pm" || part == nil)
		if key != "from" && key != "to" && !isHalf {
			return s, false
		}
	}
	from, hasFrom := asDate(parts["from"])
	to, hasTo := asDate(parts["to"])
	return span{from, to, parts["fromHalf"] == "pm", parts["toHalf"] == "am"}, hasFrom && hasTo
}

// length measures a span by a count of the days from one date to another, both included.
func (s span) length(days func(first, last time.Time) int64) flow.Number {
	halves := 2 * days(s.from, s.to)
	if s.fromNoon {
		halves -= days(s.from, s.from)
	}
	if s.toNoon {
		halves -= days(s.to, s.to)
	}
	if halves%2 == 1 {
		return flow.Number(fmt.Sprintf("%d.5", halves/2))
	}
	return value.Int(int(halves / 2))
}

func (s span) backwards() bool {
	return s.to.Before(s.from) || s.to.Equal(s.from) && s.fromNoon && s.toNoon
}
