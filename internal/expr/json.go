package expr

import (
	"fmt"

	"github.com/assent-bpm/assent/flow"
)

// Flowable holds JSON variables as Jackson nodes, so its models walk and unwrap them with these.
// An argument is the default for a part that is absent.
var nodeMethods = map[string]method[any]{
	"asText":        {0, 1, func(v any, _ []any) (any, error) { return Format(v), nil }},
	"asInt":         {0, 1, wholeValue[any]},
	"asLong":        {0, 1, wholeValue[any]},
	"asDouble":      {0, 1, fractionalValue[any]},
	"asBoolean":     {0, 1, func(v any, _ []any) (any, error) { return toBool(v) }},
	"booleanValue":  getter(func(v any) bool { return v == true }),
	"isMissingNode": getter(func(any) bool { return false }),
	"textValue": getter(func(v any) any {
		if is[string](v) {
			return v
		}
		return nil
	}),
	"path": {1, 1, func(v any, args []any) (any, error) {
		switch v := v.(type) {
		case map[string]any:
			if part, has := v[Format(args[0])]; part != nil {
				return part, nil
			} else if has {
				return absent{null: true}, nil
			}
		case []any:
			if part, _ := property(v, args[0]); part != nil {
				return part, nil
			}
		}
		return absent{}, nil
	}},
}

// absent is what path finds where there is nothing, or null. Unlike null it answers methods.
type absent struct{ null bool }

// Property implements [Object].
func (absent) Property(string) (any, error) { return nil, nil }

// Call implements [Object].
func (a absent) Call(name string, args []any) (any, error) {
	if name == "path" {
		return absent{}, nil
	}
	if name == "isMissingNode" {
		return !a.null, nil
	}
	v, ok := absentValues[name]
	switch {
	case !ok:
		return nil, fmt.Errorf("path() found nothing, which has no method %.40s()", name)
	case len(args) == 1 && nodeMethods[name].most == 1:
		return args[0], nil
	case a.null && name == "asText":
		return "null", nil
	}
	return v, nil
}

var absentValues = map[string]any{
	"asText": "", "textValue": nil, "get": nil,
	"asInt": flow.Number("0"), "asLong": flow.Number("0"), "intValue": flow.Number("0"), "longValue": flow.Number("0"), "size": flow.Number("0"),
	"asDouble": flow.Number("0.0"), "doubleValue": flow.Number("0.0"),
	"asBoolean": false, "booleanValue": false, "has": false, "hasNonNull": false, "isEmpty": true,
}
