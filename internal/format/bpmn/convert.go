package bpmn

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/internal/format/layout"
)

// Convert returns any readable file as UTF-8 BPMN, with a diagram for each process that has none.
//
// It edits the text and does not print the tree again, so all else stays as it was, down to
// comments, prefixes and white space. Only what a new diagram must refer to is given an id.
func Convert(name string, data []byte) ([]byte, error) { return ConvertPlaced(name, data, nil) }

// ConvertPlaced is [Convert] for a process with no sub-process or boundary event, whose nodes have these centres by XML id.
// With none, it is laid out.
func ConvertPlaced(name string, data []byte, centres map[string]layout.Point) ([]byte, error) {
	doc, err := parse(name, data)
	if err != nil {
		return nil, err
	}
	c := converter{tree: doc, ids: identify(doc.root), centres: centres}
	c.declareUTF8()
	c.addDiagrams()
	if doc.garbled != nil {
		c.insert(len(doc.text), "\n<!-- The source was not in the encoding that it declared. Each \uFFFD stands for text that could not be read. -->\n")
	}
	return c.apply(), nil
}

func (c *converter) apply() []byte {
	slices.SortStableFunc(c.edits, func(a, b edit) int { return cmp.Compare(a.from, b.from) })
	var out bytes.Buffer
	done := 0
	for _, e := range c.edits {
		out.Write(c.text[done:e.from])
		out.WriteString(e.text)
		done = e.to
	}
	out.Write(c.text[done:])
	return out.Bytes()
}

type converter struct {
	*tree
	ids     identities
	edits   []edit
	centres map[string]layout.Point
}

// edit replaces a range of the text.
type edit struct {
	from, to int
	text     string
}

func (c *converter) insert(at int, text string) { c.edits = append(c.edits, edit{at, at, text}) }

const utf8Declaration = `<?xml version="1.0" encoding="UTF-8"?>`

func (c *converter) declareUTF8() {
	if old := declaration.Find(c.text); old != nil {
		c.edits = append(c.edits, edit{0, len(old), utf8Declaration})
		return
	}
	c.insert(0, utf8Declaration+"\n")
}

// idOf returns the id of an element, and writes it into the file if it was made up.
func (c *converter) idOf(e *element) string {
	id, madeUp := c.ids.made[e]
	if !madeUp {
		return e.attr("id")
	}
	c.insert(e.start+len("<")+len(e.String()), ` id="`+escape(id)+`"`)
	return id
}

// appendTo adds content at the end of an element, which may be written as <a/>.
func (c *converter) appendTo(e *element, content string) {
	if e.selfClosed {
		c.edits = append(c.edits, edit{e.end - len("/>"), e.end, ">\n" + content + "</" + e.String() + ">"})
		return
	}
	c.insert(e.end, content)
}
