package expr

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/value"
)

// method is a built-in method on values of one type, with the number of arguments that it takes.
type method[T any] struct {
	least, most int
	apply       func(receiver T, args []any) (any, error)
}

func (m method[T]) call(receiver T, name string, args []any) (any, error) {
	if len(args) < m.least || len(args) > m.most {
		return nil, fmt.Errorf("%s() is given the wrong number of arguments", name)
	}
	v, err := m.apply(receiver, args)
	if err != nil {
		return nil, fmt.Errorf("%s(): %w", name, err)
	}
	return v, nil
}

// getter is a method that takes nothing and cannot fail.
func getter[T, R any](get func(T) R) method[T] {
	return method[T]{0, 0, func(receiver T, _ []any) (any, error) { return get(receiver), nil }}
}

// taking is a method of one argument, which is converted first.
func taking[T, A, R any](convert func(any) (A, error), apply func(T, A) R) method[T] {
	return method[T]{1, 1, func(receiver T, args []any) (any, error) {
		arg, err := convert(args[0])
		if err != nil {
			return nil, err
		}
		return apply(receiver, arg), nil
	}}
}

func asGiven(v any) (any, error) { return v, nil }

// isMethod reports whether a.name(x) is taken for a method until it runs. Most calls of add are of
// a bean or would change a list, and should get the warning for an unknown function.
func isMethod(name string) bool {
	if name == "add" {
		return false
	}
	return textMethods[name].apply != nil || numberMethods[name].apply != nil || dateMethods[name].apply != nil ||
		listMethods[name].apply != nil || objectMethods[name].apply != nil || commonMethods[name].apply != nil || nodeMethods[name].apply != nil
}

func callMethod(receiver any, name string, args []any) (any, error) {
	switch receiver := receiver.(type) {
	case string:
		if m, ok := textMethods[name]; ok {
			return m.call(receiver, name, args)
		}
	case flow.Number:
		if m, ok := numberMethods[name]; ok {
			return m.call(receiver, name, args)
		}
	case []any:
		if m, ok := listMethods[name]; ok {
			return m.call(receiver, name, args)
		}
	case map[string]any:
		if m, ok := objectMethods[name]; ok {
			return m.call(receiver, name, args)
		}
	}
	// JSON has no dates, so one that came from a form is a text.
	if m, ok := dateMethods[name]; ok {
		if date, ok := toInstant(receiver); ok {
			return m.call(date, name, args)
		}
		if date, layout, ok := toLocal(receiver); ok {
			return callLocal(date, layout, name, args)
		}
	}
	if m, ok := commonMethods[name]; ok {
		return m.call(receiver, name, args)
	}
	if m, ok := nodeMethods[name]; ok {
		return m.call(receiver, name, args)
	}
	return nil, fmt.Errorf("%s has no method %.40s()", describe(receiver), name)
}

// property is target.key and target[key].
func property(target, key any) (any, error) {
	name, err := toText(key)
	if err != nil {
		return nil, err
	}
	switch target := target.(type) {
	case map[string]any:
		return target[name], nil
	case Object:
		return target.Property(name)
	case []any:
		i, err := toIndex(key)
		if err != nil && (name == "size" || name == "length") {
			return nil, fmt.Errorf("a list has no property %q: its length is size()", name)
		}
		if err != nil || i < 0 || i >= len(target) {
			return nil, err
		}
		return target[i], nil
	}
	if date, ok := toInstant(target); ok && name == "time" {
		return epochMillis(date), nil
	}
	return nil, fmt.Errorf("%s has no property %.40q", describe(target), name)
}

var commonMethods = map[string]method[any]{
	"equals":   taking(asGiven, Equal),
	"toString": getter(Format),
}

var numberMethods = map[string]method[flow.Number]{
	"intValue":    {0, 0, wholeValue[flow.Number]},
	"longValue":   {0, 0, wholeValue[flow.Number]},
	"doubleValue": {0, 0, fractionalValue[flow.Number]},
	"floatValue":  {0, 0, fractionalValue[flow.Number]},

	// Java keeps money in a BigDecimal, and these are its methods.
	"add":           arithmetic("+"),
	"subtract":      arithmetic("-"),
	"multiply":      arithmetic("*"),
	"divide":        arithmetic("/"),
	"negate":        {0, 0, func(n flow.Number, _ []any) (any, error) { return calculate("-", nil, n) }},
	"abs":           getter(func(n flow.Number) flow.Number { return flow.Number(strings.TrimPrefix(string(n), "-")) }),
	"toPlainString": getter(func(n flow.Number) string { return string(n) }),
	"signum": {0, 0, func(n flow.Number, _ []any) (any, error) {
		order, err := compare(n, value.Int(0))
		return value.Int(order), err
	}},
	"compareTo": {1, 1, func(n flow.Number, args []any) (any, error) {
		order, err := compare(n, args[0])
		return value.Int(order), err
	}},
}

func arithmetic(operator string) method[flow.Number] {
	return method[flow.Number]{1, 1, func(n flow.Number, args []any) (any, error) { return calculate(operator, n, args[0]) }}
}

func wholeValue[T any](v T, _ []any) (any, error) {
	n, err := toNumber(v)
	if err != nil {
		return nil, err
	}
	return n.truncated().value()
}

func fractionalValue[T any](v T, _ []any) (any, error) { return calculate("+", v, flow.Number("0.0")) }

var listMethods = map[string]method[[]any]{
	"size":     getter(func(list []any) flow.Number { return value.Int(len(list)) }),
	"isEmpty":  getter(func(list []any) bool { return len(list) == 0 }),
	"contains": taking(asGiven, contains),
	"indexOf":  taking(asGiven, func(list []any, item any) flow.Number { return value.Int(indexOf(list, item)) }),
	"containsAll": {1, 1, func(list []any, args []any) (any, error) {
		items, ok := args[0].([]any)
		if !ok {
			return nil, fmt.Errorf("%s is not a list", describe(args[0]))
		}
		if len(list)*len(items) > maxProducedBytes {
			return nil, flow.ErrLimit.Refuse("the lists are too long to compare")
		}
		return holdsAll(list, items)
	}},
	"get": {1, 1, func(list []any, args []any) (any, error) {
		i, err := toIndex(args[0])
		if err != nil {
			return nil, err
		}
		if i < 0 || i >= len(list) {
			return nil, fmt.Errorf("there is no item %d in a list of %d", i, len(list))
		}
		return list[i], nil
	}},
	"subList": {2, 2, func(list []any, args []any) (any, error) {
		from, to, err := toRange(args, len(list))
		return list[from:to:to], err
	}},
}

func contains(list []any, item any) bool { return indexOf(list, item) >= 0 }

func indexOf(list []any, item any) int {
	return slices.IndexFunc(list, func(other any) bool { return Equal(other, item) })
}

// toRange reads a start and an optional end, which must lie within a length.
func toRange(args []any, length int) (from, to int, err error) {
	end := any(value.Int(length))
	if len(args) > 1 {
		end = args[1]
	}
	if from, to, err = both(toIndex, args[0], end); err != nil {
		return 0, 0, err
	}
	if from < 0 || from > to || to > length {
		return 0, 0, fmt.Errorf("the range from %d to %d does not lie within a length of %d", from, to, length)
	}
	return from, to, nil
}

var objectMethods = map[string]method[map[string]any]{
	"size":        getter(func(object map[string]any) flow.Number { return value.Int(len(object)) }),
	"isEmpty":     getter(func(object map[string]any) bool { return len(object) == 0 }),
	"get":         taking(toText, func(object map[string]any, key string) any { return object[key] }),
	"containsKey": taking(toText, hasKey),
	"has":         taking(toText, hasKey),
	"hasNonNull":  taking(toText, func(object map[string]any, key string) bool { return object[key] != nil }),
	"containsValue": taking(asGiven, func(object map[string]any, item any) bool {
		return contains(slices.Collect(maps.Values(object)), item)
	}),
	"getOrDefault": {2, 2, func(object map[string]any, args []any) (any, error) {
		key, err := toText(args[0])
		if v, ok := object[key]; ok {
			return v, err
		}
		return args[1], err
	}},
	"keySet": getter(func(object map[string]any) []any {
		return inKeyOrder(object, func(key string) any { return key })
	}),
	"values": getter(func(object map[string]any) []any {
		return inKeyOrder(object, func(key string) any { return object[key] })
	}),
}

func hasKey(object map[string]any, key string) bool {
	_, ok := object[key]
	return ok
}

func inKeyOrder(object map[string]any, item func(key string) any) []any {
	list := make([]any, 0, len(object))
	for _, key := range slices.Sorted(maps.Keys(object)) {
		list = append(list, item(key))
	}
	return list
}
