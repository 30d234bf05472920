package yudao

import (
	"strconv"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
)

// mapping begins one of the result, at the line of the part.
func (p part) mapping() mapping {
	return mapping{&document.Node{Line: p.Doc.Line, Fields: []document.Field{}}}
}

// mapping is a mapping that is being written. Its values are on its line.
type mapping struct{ *document.Node }

func (m mapping) put(key string, value *document.Node) mapping {
	m.Fields = append(m.Fields, document.Field{Key: key, Line: m.Line, Value: value})
	return m
}

// text leaves out an empty one.
func (m mapping) text(key, text string) mapping {
	if text == "" {
		return m
	}
	return m.put(key, m.scalar(text))
}

func (m mapping) number(key string, number int) mapping {
	return m.put(key, &document.Node{Line: m.Line, Scalar: flow.Number(strconv.Itoa(number))})
}

func (m mapping) flag(key string, on bool) mapping {
	return m.put(key, &document.Node{Line: m.Line, Scalar: on})
}

func (m mapping) list(key string, items ...mapping) mapping {
	list := &document.Node{Line: m.Line, Items: make([]*document.Node, len(items))}
	for i, item := range items {
		list.Items[i] = item.Node
	}
	return m.put(key, list)
}

// texts leaves out an empty list.
func (m mapping) texts(key string, texts []string) mapping {
	if len(texts) == 0 {
		return m
	}
	list := &document.Node{Line: m.Line}
	for _, text := range texts {
		list.Items = append(list.Items, m.scalar(text))
	}
	return m.put(key, list)
}

func (m mapping) join(other mapping) mapping {
	m.Fields = append(m.Fields, other.Fields...)
	return m
}

func (m mapping) scalar(text string) *document.Node {
	return &document.Node{Line: m.Line, Scalar: text}
}

// ordered is a mapping in which a key may be given again. It keeps its first place, and the last value.
type ordered struct {
	mapping
	at map[string]int
}

func (p part) ordered() ordered { return ordered{p.mapping(), map[string]int{}} }

func (o ordered) set(key string, value *document.Node) {
	if at, given := o.at[key]; given {
		o.Fields[at].Value = value
		return
	}
	o.at[key] = len(o.Fields)
	o.put(key, value)
}
