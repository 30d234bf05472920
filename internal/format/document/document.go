// Package document reads YAML and JSON that people write: numbers keep their digits,
// every value knows its line, and an unknown key is an error.
package document

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/value"
)

// mostValues bounds a file, with its aliases written out.
const mostValues = 250_000

// Node is a value with its line: a scalar, a list or a mapping.
type Node struct {
	Line   int
	Scalar any     // nil, a bool, a string or a flow.Number
	Items  []*Node // not nil for a list
	Fields []Field // not nil for a mapping
}

// Field is one entry of a mapping.
type Field struct {
	Key   string
	Line  int // of the key
	Value *Node
}

// Parse reads the documents of a file, which YAML separates by "---". Empty ones are left out.
func Parse(content []byte) ([]*Node, error) {
	content, err := boundedText(content)
	switch {
	case err != nil:
		return nil, err
	case json.Valid(content):
		return parseJSON(content, deepest)
	}
	return parseYAML(content)
}

// ParseJSON is [Parse] for a format that is only JSON, and that nests as deep as it says, up to 9,000.
func ParseJSON(content []byte, deepest int) (*Node, error) {
	content, err := boundedText(content)
	if err != nil {
		return nil, err
	}
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(content, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(content[:max(syntax.Offset-1, 0)], []byte("\n"))
		if strings.Contains(syntax.Error(), "max depth") {
			return nil, tooDeep(line)
		}
		return nil, badSyntax(line, "this is not valid JSON: "+syntax.Error())
	}
	documents, err := parseJSON(content, deepest)
	if len(documents) == 0 {
		return &Node{Line: 1}, err
	}
	return documents[0], nil
}

// Text decodes a file by its byte order mark. One that has none stays as it is.
func Text(content []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), content) // what it cannot read becomes U+FFFD
	return text
}

func boundedText(content []byte) ([]byte, error) {
	if len(content) > flow.MaxModelBytes {
		return nil, flow.ErrLimit.Refuse("the file is larger than %d MB", flow.MaxModelBytes>>20)
	}
	if content = Text(content); !utf8.Valid(content) {
		return nil, errors.New("the file is not in UTF-8; save it with that encoding")
	}
	if marks(content) > mostValues {
		return nil, flow.ErrLimit.Refuse("the file has more than %d commas, colons, dashes and brackets; split it", mostValues)
	}
	return content, nil
}

// ParseAt is [Parse] for text that stands inside another file, whose line lineOf gives for each of its own.
func ParseAt(content []byte, lineOf func(int) int) ([]*Node, error) {
	documents, err := Parse(content)
	if at, ok := errors.AsType[*Error](err); ok {
		at.Line = lineOf(at.Line)
	}
	for i, doc := range documents {
		documents[i] = doc.moved(lineOf)
	}
	return documents, err
}

// OnLine returns a copy with every value on one line, for JSON that stood there inside a text.
func (n *Node) OnLine(line int) *Node { return n.moved(func(int) int { return line }) }

// moved copies, since aliases share a node.
func (n *Node) moved(lineOf func(int) int) *Node {
	moved := &Node{Line: lineOf(n.Line), Scalar: n.Scalar, Items: slices.Clone(n.Items), Fields: slices.Clone(n.Fields)}
	for i, item := range n.Items {
		moved.Items[i] = item.moved(lineOf)
	}
	for i, field := range n.Fields {
		moved.Fields[i] = Field{field.Key, lineOf(field.Line), field.Value.moved(lineOf)}
	}
	return moved
}

// Normal is [Node.Value] within the limits of a variable.
func (n *Node) Normal() (any, error) {
	v, err := value.Normal(n.Value())
	if err != nil {
		return nil, n.Errorf("the value is not valid: %v", err)
	}
	return v, nil
}

// IsNull reports whether the node has no value.
func (n *Node) IsNull() bool { return n.Scalar == nil && n.Items == nil && n.Fields == nil }

// Get returns the value of a key of a mapping, or nil.
func (n *Node) Get(key string) *Node {
	for _, field := range n.Fields {
		if field.Key == key {
			return field.Value
		}
	}
	return nil
}

// Value returns the node as a variable's value.
func (n *Node) Value() any {
	switch {
	case n.Items != nil:
		list := make([]any, len(n.Items))
		for i, item := range n.Items {
			list[i] = item.Value()
		}
		return list
	case n.Fields != nil:
		object := make(map[string]any, len(n.Fields))
		for _, field := range n.Fields {
			object[field.Key] = field.Value.Value()
		}
		return object
	}
	return n.Scalar
}

// deepest allows for the several levels that one level of a process takes.
const deepest = 5 * flow.MaxNesting

// marks counts the signs that can bring in a value, so that a file of millions is refused before it is built in memory.
func marks(content []byte) (count int) {
	for _, c := range content {
		switch c {
		case ',', ':', '-', '?', '[', '{':
			count++
		}
	}
	return count
}
