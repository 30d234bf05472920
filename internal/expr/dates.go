package expr

import (
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/value"
)

var dateMethods = map[string]method[time.Time]{
	"before":       taking(toDate, time.Time.Before),
	"isBefore":     taking(toDate, time.Time.Before),
	"after":        taking(toDate, time.Time.After),
	"isAfter":      taking(toDate, time.Time.After),
	"isEqual":      taking(toDate, time.Time.Equal),
	"compareTo":    taking(toDate, func(a, b time.Time) flow.Number { return value.Int(a.Compare(b)) }),
	"getTime":      getter(epochMillis),
	"toEpochMilli": getter(epochMillis),
	"toInstant":    getter(time.Time.UTC),
	"plusWeeks":    shift(7 * 24 * time.Hour),
	"minusWeeks":   shift(-7 * 24 * time.Hour),
	"plusDays":     shift(24 * time.Hour),
	"plusHours":    shift(time.Hour),
	"plusMinutes":  shift(time.Minute),
	"plusSeconds":  shift(time.Second),
	"minusDays":    shift(-24 * time.Hour),
	"minusHours":   shift(-time.Hour),
	"minusMinutes": shift(-time.Minute),
	"minusSeconds": shift(-time.Second),
}

func toDate(v any) (time.Time, error) {
	date, ok := toInstant(v)
	if !ok {
		return date, fmt.Errorf("%s is not a date, nor an instant such as 2026-01-05T09:00:00Z", describe(v))
	}
	return date, nil
}

func epochMillis(date time.Time) flow.Number {
	return flow.Number(strconv.FormatInt(date.UnixMilli(), 10))
}

func shift(unit time.Duration) method[time.Time] {
	const pastAnyDate = 1 << 40 // seconds; keeps the product below from overflowing
	return method[time.Time]{1, 1, func(date time.Time, args []any) (any, error) {
		count, err := Int(args[0])
		if err != nil {
			return nil, err
		}
		seconds := min(max(int64(count), -pastAnyDate), pastAnyDate) * int64(unit/time.Second)
		moved := time.Unix(date.Unix()+seconds, int64(date.Nanosecond())).UTC()
		if moved.Year() < 0 || moved.Year() > 9999 {
			return nil, errors.New("the date would be outside the years 0 to 9999")
		}
		return moved, nil
	}}
}

// Java's LocalDate and LocalDateTime reach the engine as texts of these forms.
var localLayouts = []string{time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04"}

// toLocal reads a day or a time with no zone as if it were in UTC.
func toLocal(v any) (_ time.Time, layout string, ok bool) {
	text, _ := v.(string)
	for _, layout := range localLayouts {
		if date, err := time.Parse(layout, text); err == nil {
			return date, layout, true
		}
	}
	return time.Time{}, "", false
}

// callLocal applies a date's method to a day or a time with no zone, which has no place among instants.
func callLocal(date time.Time, layout, name string, args []any) (any, error) {
	if len(args) != 1 {
		return nil, fmt.Errorf("%s() cannot be called so on %s, which has no zone", name, date.Format(layout))
	}
	if _, ok := toInstant(args[0]); ok {
		return nil, fmt.Errorf("%s has no zone, and cannot be compared with %s", date.Format(layout), describe(args[0]))
	}
	if other, _, ok := toLocal(args[0]); ok {
		args = []any{other}
	}
	v, err := dateMethods[name].call(date, name, args)
	if moved, ok := v.(time.Time); ok {
		return moved.Format(layout), nil
	}
	return v, err
}
