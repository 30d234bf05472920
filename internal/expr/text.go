package expr

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf16"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/value"
)

// Matching takes time in proportion to the pattern times the text, and each match takes memory.
const (
	maxPatternBytes = 1000
	maxMatches      = 100_000
)

// Lengths and positions are in UTF-16 units, as in Java.
var textMethods = map[string]method[string]{
	"length":           getter(func(s string) flow.Number { return value.Int(unitCount(s)) }),
	"isEmpty":          getter(func(s string) bool { return s == "" }),
	"isBlank":          getter(func(s string) bool { return strings.TrimSpace(s) == "" }),
	"trim":             getter(func(s string) string { return strings.TrimFunc(s, func(r rune) bool { return r <= ' ' }) }),
	"strip":            getter(strings.TrimSpace),
	"toUpperCase":      getter(strings.ToUpper),
	"toLowerCase":      getter(strings.ToLower),
	"contains":         taking(onlyText, strings.Contains),
	"startsWith":       taking(toText, strings.HasPrefix),
	"endsWith":         taking(toText, strings.HasSuffix),
	"equalsIgnoreCase": taking(toText, strings.EqualFold),
	"concat":           taking(toText, func(a, b string) string { return a + b }),
	"compareTo":        taking(toText, func(a, b string) flow.Number { return value.Int(compareTexts(a, b)) }),
	"indexOf":          taking(toText, func(s, part string) flow.Number { return unitOffset(s, strings.Index(s, part)) }),
	"lastIndexOf":      taking(toText, func(s, part string) flow.Number { return unitOffset(s, strings.LastIndex(s, part)) }),
	"substring":        {1, 2, substring},
	"charAt":           {1, 1, charAt},
	"replace":          {2, 2, replace},
	"replaceAll":       {2, 2, replaceMatches(maxMatches + 1)},
	"replaceFirst":     {2, 2, replaceMatches(1)},
	"matches":          {1, 1, matches},
	"split":            {1, 2, split},
}

// onlyText is for Java's CharSequence parameters, to which nothing converts.
func onlyText(v any) (string, error) {
	text, ok := v.(string)
	if !ok {
		return "", fmt.Errorf("%s is not a text", describe(v))
	}
	return text, nil
}

func unitCount(s string) int {
	count := 0
	for _, r := range s {
		count += utf16.RuneLen(r)
	}
	return count
}

func unitOffset(s string, byteOffset int) flow.Number {
	if byteOffset < 0 {
		return value.Int(-1)
	}
	return value.Int(unitCount(s[:byteOffset]))
}

func substring(s string, args []any) (any, error) {
	from, to, err := toRange(args, unitCount(s))
	if err != nil {
		return nil, err
	}
	var part strings.Builder
	at := 0
	for _, r := range s {
		// Half of a surrogate pair cannot be written in UTF-8, so a character goes with its first unit.
		if at >= from && at < to {
			part.WriteRune(r)
		}
		at += utf16.RuneLen(r)
	}
	return part.String(), nil
}

func charAt(s string, args []any) (any, error) {
	i, err := toIndex(args[0])
	if err != nil {
		return nil, err
	}
	return substring(s, []any{value.Int(i), value.Int(i + 1)})
}

func replace(s string, args []any) (any, error) {
	old, replacement, err := both(onlyText, args[0], args[1])
	if err != nil {
		return nil, err
	}
	if int64(len(s))+int64(strings.Count(s, old))*int64(len(replacement)-len(old)) > flow.MaxVariableBytes {
		return nil, textTooLong()
	}
	return strings.ReplaceAll(s, old, replacement), nil
}

func toPattern(v any) (*regexp.Regexp, error) {
	pattern, err := toText(v)
	if err != nil {
		return nil, err
	}
	if len(pattern) > maxPatternBytes {
		return nil, flow.ErrLimit.Refuse("the pattern is longer than %d bytes", maxPatternBytes)
	}
	return regexp.Compile(javaEscape.ReplaceAllStringFunc(pattern, respell))
}

// javaEscape matches every escape, so that an escaped backslash begins none.
var javaEscape = regexp.MustCompile(`\\(u[0-9a-fA-F]{4}|[pP]\{Is\w+\}|.)`)

// respell writes Java's \u4e00 and \p{IsHan} as RE2 does.
func respell(escape string) string {
	if code, ok := strings.CutPrefix(escape, `\u`); ok && code != "" {
		return `\x{` + code + "}"
	}
	return strings.Replace(escape, "{Is", "{", 1)
}

func findMatches(s string, pattern any, limit int) ([][]int, error) {
	compiled, err := toPattern(pattern)
	if err != nil {
		return nil, err
	}
	// Each group of each match is kept, so many groups leave room for fewer matches.
	room := maxMatches / (1 + compiled.NumSubexp()/10)
	found := compiled.FindAllStringSubmatchIndex(s, min(limit, room+1))
	if len(found) > room {
		return nil, flow.ErrLimit.Refuse("the pattern matches more than %d times", room)
	}
	return found, nil
}

func matches(s string, args []any) (any, error) {
	pattern, err := toPattern(args[0])
	if err != nil {
		return nil, err
	}
	pattern.Longest() // so that it finds a match of the whole text if there is one
	match := pattern.FindStringIndex(s)
	return match != nil && match[0] == 0 && match[1] == len(s), nil
}

// split drops empty pieces from the end, as Java does, unless it is given a limit other than 0.
func split(s string, args []any) (_ any, err error) {
	limit := 0
	if len(args) > 1 {
		if limit, err = toIndex(args[1]); err != nil {
			return nil, err
		}
	}
	found, err := findMatches(s, args[0], maxMatches+1)
	if err != nil {
		return nil, err
	}
	var pieces []any
	from := 0
	for _, match := range found {
		if match[1] > 0 && len(pieces)+1 != limit { // an empty match at the start makes no piece
			pieces = append(pieces, s[from:match[0]])
			from = match[1]
		}
	}
	pieces = append(pieces, s[from:])
	for limit == 0 && s != "" && len(pieces) > 0 && pieces[len(pieces)-1] == "" {
		pieces = pieces[:len(pieces)-1]
	}
	return pieces, nil
}

func replaceMatches(limit int) func(string, []any) (any, error) {
	return func(s string, args []any) (any, error) {
		replacement, err := toText(args[1])
		if err != nil {
			return nil, err
		}
		found, err := findMatches(s, args[0], limit)
		if err != nil {
			return nil, err
		}
		// A reference to an empty group writes nothing, so the size of the result does not bound the work.
		if int64(len(found))*int64(len(replacement)) > maxProducedBytes {
			return nil, textTooLong()
		}
		var out []byte
		from := 0
		for _, match := range found {
			if out, err = expand(append(out, s[from:match[0]]...), replacement, s, match); err != nil {
				return nil, err
			}
			from = match[1]
		}
		return string(out) + s[from:], nil
	}
}

// expand appends a replacement in Java's form: $1 is a group, and a backslash quotes what follows.
func expand(out []byte, replacement, s string, match []int) ([]byte, error) {
	for i := 0; i < len(replacement); i++ {
		c := replacement[i]
		if c == '\\' || c == '$' {
			if i++; i == len(replacement) {
				return nil, errors.New("the replacement ends in a lone " + string(c))
			}
		}
		if c != '$' {
			out = append(out, replacement[i])
		} else if group := int(replacement[i] - '0'); group > 9 || 2*group >= len(match) {
			return nil, fmt.Errorf("the $ in the replacement %.40q names no group of the pattern", replacement)
		} else if match[2*group] >= 0 {
			out = append(out, s[match[2*group]:match[2*group+1]]...)
		}
		if len(out) > flow.MaxVariableBytes {
			return nil, textTooLong()
		}
	}
	return out, nil
}
