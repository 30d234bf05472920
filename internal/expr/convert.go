package expr

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
)

var errNotData = errors.New("an object of the engine is not data: use one of its properties or methods")

// Format returns a normal value as Java prints it, except that null is empty,
// a number keeps its digits, a date is in ISO 8601 and an object's keys are sorted.
func Format(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case flow.Number:
		return string(v)
	}
	return string(appendFormat(nil, v))
}

func appendFormat(out []byte, v any) []byte {
	switch v := v.(type) {
	case bool:
		return strconv.AppendBool(out, v)
	case string:
		return append(out, v...)
	case flow.Number:
		return append(out, v...)
	case time.Time:
		return v.AppendFormat(out, time.RFC3339Nano)
	case []any:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, ", "...)
			}
			out = appendFormat(out, item)
		}
		return append(out, ']')
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(v)) {
			if i > 0 {
				out = append(out, ", "...)
			}
			out = appendFormat(append(append(out, key...), '='), v[key])
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}

// describe names a value in an error, briefly.
func describe(v any) string {
	switch v := v.(type) {
	case nil:
		return "null"
	case string:
		return fmt.Sprintf("the text %.40q", v)
	case flow.Number:
		return fmt.Sprintf("the number %.40s", v)
	case bool:
		return "the boolean " + Format(v)
	case time.Time:
		return "the date " + Format(v)
	case []any:
		return "a list"
	}
	return "an object"
}

func toText(v any) (string, error) {
	if is[Object](v) {
		return "", errNotData
	}
	return Format(v), nil
}

func toBool(v any) (bool, error) {
	switch v := v.(type) {
	case nil:
		return false, nil
	case bool:
		return v, nil
	case string:
		return strings.EqualFold(v, "true"), nil
	}
	return false, fmt.Errorf("%s is neither true nor false", describe(v))
}

// toIndex drops a fraction, as Java does where it needs an int.
func toIndex(v any) (int, error) {
	n, err := toNumber(v)
	if err != nil {
		return 0, err
	}
	i, ok := n.truncated().int()
	if !ok {
		return 0, fmt.Errorf("%s is out of range", describe(v))
	}
	return i, nil
}

// toInstant reads a date, or a text that spells one in ISO 8601 with its offset.
func toInstant(v any) (time.Time, bool) {
	switch v := v.(type) {
	case time.Time:
		return v, true
	case string:
		if len(v) < len("2006-01-02T15:04Z") || v[len(time.DateOnly)] != 'T' {
			break
		}
		for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05Z0700"} {
			if t, err := time.Parse(layout, v); err == nil {
				return t.UTC(), true
			}
		}
	}
	return time.Time{}, false
}

func isEmpty(v any) bool {
	switch v := v.(type) {
	case string:
		return v == ""
	case []any:
		return len(v) == 0
	case map[string]any:
		return len(v) == 0
	}
	return v == nil
}

func is[T any](v any) bool {
	_, ok := v.(T)
	return ok
}

func either[T any](a, b any) bool { return is[T](a) || is[T](b) }

// both converts two operands in the same way.
func both[T any](convert func(any) (T, error), left, right any) (a, b T, err error) {
	if a, err = convert(left); err == nil {
		b, err = convert(right)
	}
	return a, b, err
}
