package bpmn

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/settings"
)

// usedType is the element in which a process carries a type of the catalogue.
const usedType = "usedType"

func (c cursor) carriedTypes() (types []flow.NodeType) {
	for _, e := range c.ownExtensions(usedType) {
		documents, err := document.Parse([]byte(e.text))
		if err != nil || len(documents) != 1 || len(types) == flow.MaxNodeTypes {
			c.in(e).fault("a node type that it carries cannot be read; remove that %s element", e.name)
			continue
		}
		t, err := settings.NodeType(documents[0])
		if err != nil {
			c.in(e).fault("a node type that it carries is not valid: %s", document.Problem("", err).Message)
			continue
		}
		types = append(types, t)
	}
	return types
}

// Carry returns a file in which the given processes carry these types, in place of any that they did. All else stays as it was.
func Carry(file string, data []byte, types map[string][]flow.NodeType) ([]byte, error) {
	doc, err := parse(file, data)
	if err != nil {
		return nil, err
	}
	c := converter{tree: doc, ids: identify(doc.root)}
	c.declareUTF8()
	for _, p := range doc.root.all("process") {
		if carried := types[cmp.Or(p.own("id"), c.ids.of(p))]; len(carried) > 0 {
			c.carry(p, carried)
		}
	}
	return c.apply(), nil
}

func (c *converter) carry(process *element, types []flow.NodeType) {
	for _, old := range process.ownExtensions(usedType) {
		end := old.end
		if !old.selfClosed {
			end += bytes.IndexByte(c.text[end:], '>') + 1
		}
		c.edits = append(c.edits, edit{from: old.start, to: end})
	}
	var text strings.Builder
	for _, t := range types {
		data, _ := json.Marshal(t) // the check of a type has done so
		text.WriteString(`<assent:` + usedType + ` xmlns:assent="` + assentSpace + `">`)
		text.WriteString(strings.ReplaceAll(escape(string(data)), "&#34;", `"`) + "</assent:" + usedType + ">")
	}
	if holder := process.child("extensionElements"); holder != nil {
		c.appendTo(holder, text.String())
		return
	}
	tag := name{prefix: process.prefix, local: "extensionElements"}.String()
	for _, child := range process.children {
		if !child.is("documentation") { // the schema has that first
			c.insert(child.start, "<"+tag+">"+text.String()+"</"+tag+">")
			return
		}
	}
}
