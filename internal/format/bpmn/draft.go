package bpmn

import (
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
)

// Draft is a BPMN file that an import rewrites. Whatever it does not change is printed as it was written.
type Draft struct {
	Root *Element
	text []byte
	ids  identities
}

// Element is an element of a [Draft]. What is read from it is what the file says, whatever has been changed since.
type Element struct {
	Space, Local string
	Line         int
	Text         string // without the white space around it
	Children     []*Element

	source             *element
	renamed            string
	changes            []attributeChange
	first, last, after []string // XML that is added
	emptied, removed   bool
	newText            string
}

// attributeChange removes the attribute if it has no value.
type attributeChange struct{ name, value string }

// Open reads a file for rewriting. The error is a *flow.Error.
func Open(name string, data []byte) (*Draft, error) {
	doc, err := parse(name, data)
	if err != nil {
		return nil, err
	}
	if doc.garbled != nil { // or the rewritten file would pass for sound
		return nil, unreadable(flow.ErrInvalid, name, doc.garbled[0].Line, "%s", doc.garbled[0].Message)
	}
	return &Draft{Root: draftOf(doc.root), text: doc.text, ids: identify(doc.root)}, nil
}

func draftOf(e *element) *Element {
	made := &Element{Space: e.space, Local: e.local, Line: e.line, Text: e.text, source: e}
	for _, child := range e.children {
		made.Children = append(made.Children, draftOf(child))
	}
	return made
}

// FreshID returns the stem, numbered if need be, as an id that nothing else in the file has.
func (d *Draft) FreshID(stem string) string { return d.ids.fresh(stem) }

// ID returns the id of an element, or the one that the reader will make up for it.
func (d *Draft) ID(e *Element) string { return d.ids.of(e.source) }

// Processes returns those that are executable.
func (d *Draft) Processes() []*Element {
	return slices.DeleteFunc(d.Root.All("process"), func(e *Element) bool {
		return !e.Is("process") || slices.Contains([]string{"false", "0"}, strings.ToLower(e.Attr("", "isExecutable")))
	})
}

// YudaoSettings lists the names, in Flowable's namespace, that mark a file as yudao's.
func YudaoSettings() []string { return slices.Sorted(maps.Keys(yudaoSettings)) }

// IsYudao reports whether any of its processes has one of yudao's settings.
func (d *Draft) IsYudao() bool {
	return slices.ContainsFunc(d.Processes(), func(e *Element) bool { return hasYudaoSetting(e.source) })
}

func hasYudaoSetting(e *element) bool {
	isSetting := func(n name) bool { return n.space == flowableSpace && yudaoSettings[n.local] }
	return isSetting(e.name) && (e.text != "" || len(e.attributes) > 0) ||
		slices.ContainsFunc(e.attributes, func(a attribute) bool { return isSetting(a.name) && strings.TrimSpace(a.value) != "" }) ||
		slices.ContainsFunc(e.children, hasYudaoSetting)
}

// Is reports whether this is the BPMN element of that name.
func (e *Element) Is(local string) bool { return e.source.is(local) }

// All returns the children of that name, in any namespace.
func (e *Element) All(local string) (found []*Element) {
	for _, child := range e.Children {
		if child.Local == local {
			found = append(found, child)
		}
	}
	return found
}

// Attr returns an attribute, without the white space around it.
func (e *Element) Attr(space, local string) string {
	return e.source.take(func(n name) bool { return n.space == space && n.local == local })
}

// Ref returns the id that an attribute refers to.
func (e *Element) Ref(local string) string { return e.source.ref(local) }

// SetAttr sets an attribute, or removes it if the value is empty. A new one must have no namespace, or Flowable's or Assent's.
func (e *Element) SetAttr(space, local, value string) {
	written := name{prefix: map[string]string{flowableSpace: "flowable", assentSpace: "assent"}[space], local: local}
	if i := slices.IndexFunc(e.source.attributes, func(a attribute) bool { return a.space == space && a.local == local }); i >= 0 {
		written = e.source.attributes[i].name
	}
	e.changes = append(e.changes, attributeChange{written.String(), value})
}

// Tag spells the name of another element of the same namespace, for use beside or inside this one.
func (e *Element) Tag(local string) string {
	return name{prefix: e.source.prefix, local: local}.String()
}

// Rename makes it another element of its namespace.
func (e *Element) Rename(local string) { e.renamed = local }

// Remove leaves it out, with all that it holds.
func (e *Element) Remove() { e.removed = true }

// SetText replaces all that it holds with a text.
func (e *Element) SetText(text string) { e.emptied, e.newText = true, text }

// Prepend adds XML before its children.
func (e *Element) Prepend(xml string) { e.first = append(e.first, xml) }

// Append adds XML after its children.
func (e *Element) Append(xml string) { e.last = append(e.last, xml) }

// Follow adds XML after it.
func (e *Element) Follow(xml string) { e.after = append(e.after, xml) }
