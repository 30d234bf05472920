package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/assent-bpm/assent/flow"
)

// mostTagDirectives spares the parser, which compares each with all the others.
const mostTagDirectives = 1000

func parseYAML(content []byte) (documents []*Node, _ error) {
	if bytes.Count(content, []byte("%TAG")) > mostTagDirectives {
		return nil, flow.ErrLimit.Refuse("the file has more than %d %%TAG directives", mostTagDirectives)
	}
	decoder := yaml.NewDecoder(bytes.NewReader(content))
	r := yamlReader{anchors: map[*yaml.Node]anchor{}}
	for {
		var source yaml.Node
		if err := decoder.Decode(&source); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, syntaxError(content, err)
		}
		for _, body := range source.Content {
			node, err := r.convert(body, 0)
			if err != nil {
				return nil, err
			}
			if !node.IsNull() {
				documents = append(documents, node)
			}
		}
	}
}

var slashComment = regexp.MustCompile(`(?m)(^|[,{\[])\s*/[/*]`)

func syntaxError(content []byte, err error) error {
	fault, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return err
	}
	line := min(cmp.Or(fault.Mark.Line, 1), 1+bytes.Count(bytes.TrimRight(content, "\r\n"), []byte("\n")))
	message := fmt.Sprintf("this is not valid YAML or JSON: %.200s", fault.Message)
	if fault.ContextMsg != "" {
		message += ", " + fault.ContextMsg
	}
	if above := line - fault.ContextMark.Line; fault.ContextMsg != "" && above > 0 {
		message += fmt.Sprintf(" that begins %d above this line", above)
	}
	switch text := lineAt(content, line); {
	case strings.Contains(text[:len(text)-len(strings.TrimLeft(text, " \t"))], "\t"):
		message += "; indent with spaces, not tabs"
	case strings.ContainsAny(lineAt(content, line-1)+text, "\u00a0\u3000："):
		message += "; this line or the one above has a no-break space, or a full-width space or colon"
	case strings.HasPrefix(text, "```"):
		message += "; remove the lines of backticks"
	case slashComment.Match(content):
		message += "; remove the comments that begin with // or /*"
	case strings.Contains(text, "${") || strings.Contains(text, " ? "):
		message += "; put an expression in quotes"
	}
	return badSyntax(line, message)
}

func lineAt(content []byte, number int) string {
	for line := range bytes.Lines(content) {
		if number--; number == 0 {
			return string(line)
		}
	}
	return ""
}

// yamlReader shares a node among its aliases, but counts it for each, as whoever walks the result will meet it.
type yamlReader struct {
	anchors map[*yaml.Node]anchor
	size    size
	depth   int // the greatest so far within the value being read
}

type size struct{ values, bytes int }

type anchor struct {
	node   *Node
	size   size
	height int
}

func (r *yamlReader) count(line int, more size, depth int) error {
	r.size, r.depth = size{r.size.values + more.values, r.size.bytes + more.bytes}, max(r.depth, depth)
	switch {
	case depth > deepest:
		return tooDeep(line)
	case r.size.values > mostValues || r.size.bytes > flow.MaxModelBytes:
		return &Error{Line: line, Message: "with its aliases written out, it is too large", kind: flow.ErrLimit}
	}
	return nil
}

func (r *yamlReader) convert(source *yaml.Node, depth int) (*Node, error) {
	if source.Kind == yaml.AliasNode {
		a, complete := r.anchors[source.Alias]
		if !complete {
			return nil, &Error{Line: source.Line, Message: "an alias must name a value that ends before it"}
		}
		return a.node, r.count(source.Line, a.size, depth+a.height)
	}
	before, deepestBefore := r.size, r.depth
	r.depth = depth
	n := &Node{Line: source.Line}
	err := r.count(n.Line, size{1, len(source.Value)}, depth)
	switch {
	case err != nil:
	case source.Style&yaml.TaggedStyle != 0 && source.ShortTag() != "!!str":
		err = n.Errorf("the YAML tag %.60s is not understood; if it is the start of a text or an expression, put that in quotes", source.ShortTag())
	case source.Kind == yaml.SequenceNode:
		n.Items = make([]*Node, len(source.Content))
		for i := 0; i < len(n.Items) && err == nil; i++ {
			n.Items[i], err = r.convert(source.Content[i], depth+1)
		}
	case source.Kind == yaml.MappingNode:
		n.Fields, err = r.fields(source.Content, depth)
	default:
		n.Scalar = scalar(source)
	}
	if source.Anchor != "" {
		r.anchors[source] = anchor{n, size{r.size.values - before.values, r.size.bytes - before.bytes}, r.depth - depth}
	}
	r.depth = max(r.depth, deepestBefore)
	return n, err
}

// fields takes keys and values in turn. The keys that << merges in give way to those that are written.
func (r *yamlReader) fields(content []*yaml.Node, depth int) ([]Field, error) {
	fields, seen := make([]Field, 0, len(content)/2), make(map[string]bool, len(content)/2)
	var merged []*Node
	for ; len(content) >= 2; content = content[2:] {
		key := content[0]
		if key.Kind != yaml.ScalarNode {
			return nil, &Error{Line: key.Line, Message: "a key must be text; if this is a text that begins with { or [, put it in quotes"}
		}
		value, err := r.convert(content[1], depth+1)
		switch err = cmp.Or(err, r.count(key.Line, size{0, len(key.Value)}, depth)); {
		case err != nil:
			return nil, err
		case seen[key.Value]:
			return nil, givenTwice(key.Line, key.Value)
		case key.Value != "<<" || key.Style != 0:
			fields, seen[key.Value] = append(fields, Field{key.Value, key.Line, value}), true
		case value.Items != nil:
			merged = append(merged, value.Items...)
		default:
			merged = append(merged, value)
		}
	}
	for _, other := range merged {
		if other.Fields == nil {
			return nil, other.Errorf("<< can merge only mappings")
		}
		for _, field := range other.Fields {
			if !seen[field.Key] {
				fields, seen[field.Key] = append(fields, field), true
			}
		}
	}
	return fields, nil
}

// scalar takes for a number only what JSON would, so 007, 0x10 and 2026-10-01 stay the text that was written.
func scalar(source *yaml.Node) any {
	text := source.Value
	if source.Style != 0 {
		return text
	}
	switch text {
	case "", "~", "null", "Null", "NULL":
		return nil
	case "true", "True", "TRUE":
		return true
	case "false", "False", "FALSE":
		return false
	}
	if strings.ContainsAny(text[:1], "-0123456789") && json.Valid([]byte(text)) {
		return flow.Number(text)
	}
	return text
}
