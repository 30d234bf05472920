package value

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
)

// The stored form is JSON in which a date is {"$date": "..."}. A user's own key that
// begins with "$" gets a second one, so that no user's object can pass for a date.
const dateKey = "$date"

// Encode returns the stored form of a normal value. Equal values give equal bytes.
func Encode(v any) []byte { return appendValue(nil, v) }

func appendValue(out []byte, v any) []byte {
	switch v := v.(type) {
	case bool:
		return strconv.AppendBool(out, v)
	case string:
		return appendText(out, v)
	case json.Number:
		return append(out, v...)
	case time.Time:
		out = append(out, `{"`+dateKey+`":"`...)
		return append(v.AppendFormat(out, time.RFC3339Nano), `"}`...)
	case []any:
		out = append(out, '[')
		for i, item := range v {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendValue(out, item)
		}
		return append(out, ']')
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.Sorted(maps.Keys(v)) {
			if i > 0 {
				out = append(out, ',')
			}
			stored := key
			if strings.HasPrefix(key, "$") {
				stored = "$" + key
			}
			out = appendValue(append(appendText(out, stored), ':'), v[key])
		}
		return append(out, '}')
	}
	return append(out, "null"...)
}

func appendText(out []byte, text string) []byte {
	buffer := bytes.NewBuffer(out)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return buffer.Bytes()[:buffer.Len()-1]
}

// Decode reads the stored form.
func Decode(data []byte) (any, error) {
	v, err := parse(data)
	if err != nil || !bytes.Contains(data, []byte(`"$`)) {
		return v, err
	}
	return untag(v)
}

func untag(v any) (any, error) {
	switch v := v.(type) {
	case []any:
		return mapList(v, untag)
	case map[string]any:
		if date, ok := v[dateKey].(string); ok {
			return time.Parse(time.RFC3339Nano, date)
		}
		return mapObject(v, func(key string, item any) (string, any, error) {
			item, err := untag(item)
			return strings.TrimPrefix(key, "$"), item, err
		})
	}
	return v, nil
}

// Weigh returns no more than the size of a value's stored form, and stops counting once it is past most.
// Values are shared, so one that is small in memory can be too large to copy or encode.
func Weigh(v any, most int) int { return weigh(v, most, 0) }

func weigh(v any, most, depth int) (size int) {
	switch v := v.(type) {
	case string:
		return len(v) + len(`""`)
	case json.Number:
		return len(v)
	case []any:
		for i := 0; i < len(v) && size <= most && depth <= flow.MaxNesting; i++ {
			size += len(",") + weigh(v[i], most-size, depth+1)
		}
	case map[string]any:
		for key, item := range v {
			if size > most || depth > flow.MaxNesting { // a host's value may hold itself
				break
			}
			size += len(key) + len(`"":,`) + weigh(item, most-size, depth+1)
		}
	}
	return size + 1
}
