package document

import (
	"bytes"
	"encoding/json"
)

// jsonReader reads JSON that is known to be valid. The YAML parser would refuse its tabs and some of its escapes.
type jsonReader struct {
	content []byte
	decoder *json.Decoder
	line    int
	counted int64
	deepest int
}

func parseJSON(content []byte, deepest int) ([]*Node, error) {
	r := jsonReader{content: content, decoder: json.NewDecoder(bytes.NewReader(content)), line: 1, deepest: deepest}
	r.decoder.UseNumber()
	node, err := r.value(0)
	if err != nil || node.IsNull() {
		return nil, err
	}
	return []*Node{node}, nil
}

func (r *jsonReader) next() (json.Token, error) {
	token, err := r.decoder.Token()
	offset := r.decoder.InputOffset()
	r.line += bytes.Count(r.content[r.counted:offset], []byte("\n"))
	r.counted = offset
	return token, err
}

func (r *jsonReader) value(depth int) (*Node, error) {
	token, err := r.next()
	n := &Node{Line: r.line}
	switch {
	case depth > r.deepest:
		return nil, tooDeep(r.line)
	case token == json.Delim('['):
		n.Items = []*Node{}
		for err == nil && r.decoder.More() {
			var item *Node
			item, err = r.value(depth + 1)
			n.Items = append(n.Items, item)
		}
	case token == json.Delim('{'):
		err = r.fields(n, depth)
	default:
		n.Scalar = token
		return n, err
	}
	if err == nil {
		_, err = r.next()
	}
	return n, err
}

func (r *jsonReader) fields(n *Node, depth int) error {
	n.Fields = []Field{}
	seen := map[string]bool{}
	for r.decoder.More() {
		token, _ := r.next() // the text is valid
		key, _ := token.(string)
		line := r.line
		value, err := r.value(depth + 1)
		if err != nil {
			return err
		}
		if seen[key] {
			return givenTwice(line, key)
		}
		seen[key], n.Fields = true, append(n.Fields, Field{key, line, value})
	}
	return nil
}
