package expr

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
)

type tokenKind int

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	textToken
	symbolToken // an operator, a keyword, punctuation, or a character that means nothing
)

type token struct {
	kind       tokenKind
	text       string // a text without its quotes; an operator word as its symbol
	start, end int
}

var keywords = map[string]string{
	"and": "&&", "or": "||", "not": "!", "div": "/", "mod": "%",
	"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">=",
	"empty": "empty", "null": "null", "true": "true", "false": "false",
}

// scanner splits an expression into tokens. After its first error it gives only the end token,
// so that the parser unwinds without checking at each step.
type scanner struct {
	source string
	token  token
	tokens int // read so far
	err    error
}

// fail records the first error. The problem is a predicate, to which the position is added.
func (s *scanner) fail(offset int, problem, hint string) {
	if s.err != nil {
		return
	}
	if hint != "" {
		hint = ": " + hint
	}
	s.stop(fmt.Errorf("%s at %s%s", problem, s.position(offset), hint))
}

func (s *scanner) stop(err error) {
	if s.err == nil {
		s.err = err
	}
	s.token = token{start: len(s.source), end: len(s.source)}
}

func (s *scanner) position(offset int) string {
	before := s.source[:offset]
	column := utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:]) + 1
	if line := strings.Count(before, "\n") + 1; line > 1 {
		return fmt.Sprintf("line %d, column %d", line, column)
	}
	return fmt.Sprintf("column %d", column)
}

// advance reads the token after the current one.
func (s *scanner) advance() {
	if s.tokens++; s.tokens > flow.MaxTokens {
		s.stop(flow.ErrLimit.Refuse("has more than %d names, values and operators", flow.MaxTokens))
	}
	rest := strings.TrimLeftFunc(s.source[s.token.end:], unicode.IsSpace)
	start := len(s.source) - len(rest)
	first, size := utf8.DecodeRuneInString(rest)
	kind := symbolToken
	switch {
	case rest == "":
		kind = endToken
	case first == '\'' || first == '"':
		s.scanText(start)
		return
	case numberLength(rest) > 0:
		kind, size = numberToken, numberLength(rest)
	case nameLength(rest) > 0:
		kind, size = nameToken, nameLength(rest)
	case len(rest) > 1 && isTwoCharacterOperator(rest[:2]):
		size = 2
	}
	s.token = token{kind: kind, text: rest[:size], start: start, end: start + size}
	if symbol, ok := keywords[s.token.text]; ok {
		s.token.kind, s.token.text = symbolToken, symbol
	}
}

func isTwoCharacterOperator(text string) bool {
	switch text {
	case "&&", "||", "==", "!=", "<=", ">=":
		return true
	}
	return false
}

func (s *scanner) scanText(start int) {
	var text strings.Builder
	for i := start + 1; i < len(s.source); i++ {
		c := s.source[i]
		if c == s.source[start] {
			s.token = token{kind: textToken, text: text.String(), start: start, end: i + 1}
			return
		}
		if c == '\\' && i+1 < len(s.source) {
			i++
			if c = s.source[i]; c != '\\' && c != '\'' && c != '"' {
				s.fail(i-1, "has an unknown escape", `only \\, \' and \" exist`)
				return
			}
		}
		text.WriteByte(c)
	}
	s.fail(start, "has a quote that is never closed", "")
}

// nameLength returns the size of the Java identifier that text begins with, or 0.
func nameLength(text string) int {
	for i, r := range text {
		starts := unicode.IsLetter(r) || r == '_' || r == '$'
		continues := i > 0 && (unicode.IsDigit(r) || unicode.IsMark(r))
		if !starts && !continues {
			return i
		}
	}
	return len(text)
}

// numberLength returns the size of the unsigned number that text begins with, or 0.
func numberLength(text string) int {
	end := skipDigits(text, 0)
	if end < len(text) && text[end] == '.' {
		if fraction := skipDigits(text, end+1); fraction > 1 {
			end = fraction
		}
	}
	if end == 0 || end == len(text) || text[end] != 'e' && text[end] != 'E' {
		return end
	}
	digits := end + 1
	if digits < len(text) && (text[digits] == '+' || text[digits] == '-') {
		digits++
	}
	if exponent := skipDigits(text, digits); exponent > digits {
		return exponent
	}
	return end
}

func skipDigits(text string, at int) int {
	for at < len(text) && text[at] >= '0' && text[at] <= '9' {
		at++
	}
	return at
}

// unexpected fails at the current token.
func (s *scanner) unexpected() {
	if s.token.kind == endToken {
		s.fail(s.token.start, "ends too soon", "")
		return
	}
	written := s.source[s.token.start:s.token.end]
	s.fail(s.token.start, fmt.Sprintf("has an unexpected %.40q", written), hintFor(written))
}

// hintFor explains the slips that people make most, such as typing with a Chinese input method on.
func hintFor(written string) string {
	const fullWidthOffset = '！' - '!'
	switch r, _ := utf8.DecodeRuneInString(written); {
	case strings.ContainsRune("‘’“”「」＇＂", r):
		return `write the plain quote ' or " in place of the full-width one`
	case r == '【' || r == '】':
		return "write the plain [ and ] in place of the full-width brackets"
	case r >= '！' && r <= '～' && !unicode.IsLetter(r):
		return fmt.Sprintf("write the plain %c in place of the full-width one", r-fullWidthOffset)
	case written == "=":
		return "compare with =="
	case written == "&" || written == "|":
		return "write " + written + written
	}
	if lower := strings.ToLower(written); lower != written && keywords[lower] != "" {
		return "write " + lower + " in lower case"
	}
	return ""
}
