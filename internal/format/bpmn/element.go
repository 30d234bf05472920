package bpmn

import (
	"slices"
	"strings"
)

const (
	bpmnSpace     = "http://www.omg.org/spec/BPMN/20100524/MODEL"
	diagramSpace  = "http://www.omg.org/spec/BPMN/20100524/DI"
	assentSpace   = "https://assent-bpm.github.io/bpmn"
	flowableSpace = "http://flowable.org/bpmn"
	activitiSpace = "http://activiti.org/bpmn"
	camundaSpace  = "http://camunda.org/schema/1.0/bpmn"
	zeebeSpace    = "http://camunda.org/schema/zeebe/1.0"
)

type name struct{ space, prefix, local string }

// String gives the name as the file spells it.
func (n name) String() string {
	if n.prefix == "" {
		return n.local
	}
	return n.prefix + ":" + n.local
}

// ofEngine reports whether the name belongs to one of the engines whose settings we read as one vocabulary.
func (n name) ofEngine() bool {
	return n.space == flowableSpace || n.space == activitiSpace || n.space == camundaSpace
}

// element is a node of the XML tree. Its accessors mark what they return as read,
// so that whatever no reader asked for can be reported afterwards.
type element struct {
	name
	attributes []attribute
	children   []*element
	text       string   // without the white space around it
	verbatim   *passage // of an element of Assent's
	line       int
	start, end int // the offsets of its start tag and its end tag; for <a/>, end is just after it
	selfClosed bool
	read       bool
}

// passage is text with all its white space, and the line on which it begins.
type passage struct {
	text string
	line int
}

type attribute struct {
	name
	value string
	read  bool
}

// is reports whether this is the BPMN element of that name.
func (e *element) is(local string) bool { return e.space == bpmnSpace && e.local == local }

// take returns the first value, not blank, among the attributes that match.
func (e *element) take(match func(name) bool) string {
	for i := range e.attributes {
		if a := &e.attributes[i]; match(a.name) {
			a.read = true
			if value := strings.TrimSpace(a.value); value != "" {
				return value
			}
		}
	}
	return ""
}

// attr returns an attribute that has no namespace.
func (e *element) attr(local string) string {
	return e.take(func(n name) bool { return n.space == "" && n.local == local })
}

// displayName returns the name that people see, which keeps its white space.
func (e *element) displayName() string {
	if e.attr("name") == "" {
		return ""
	}
	return e.attributes[slices.IndexFunc(e.attributes, func(a attribute) bool { return a.space == "" && a.local == "name" })].value
}

// ref returns the id that an attribute refers to. References are qualified names, and may have a prefix.
func (e *element) ref(local string) string { return unqualified(e.attr(local)) }

func unqualified(ref string) string { return ref[strings.IndexByte(ref, ':')+1:] }

// setting returns a flowable:, activiti: or camunda: attribute that goes by any of these names.
func (e *element) setting(locals ...string) string {
	return e.take(func(n name) bool { return n.ofEngine() && slices.Contains(locals, n.local) })
}

// own returns an assent: attribute.
func (e *element) own(local string) string {
	return e.take(func(n name) bool { return n.space == assentSpace && n.local == local })
}

func (e *element) takeChildren(match func(name) bool) []*element {
	var found []*element
	for _, child := range e.children {
		if match(child.name) {
			child.read = true
			found = append(found, child)
		}
	}
	return found
}

// all returns the BPMN children of that name.
func (e *element) all(local string) []*element {
	return e.takeChildren(func(n name) bool { return n.space == bpmnSpace && n.local == local })
}

// child returns the first BPMN child of that name, or nil. A second one stays unread.
func (e *element) child(local string) *element {
	for _, child := range e.children {
		if child.is(local) {
			child.read = true
			return child
		}
	}
	return nil
}

// childText returns the text of the first BPMN child of that name.
func (e *element) childText(local string) string {
	if child := e.child(local); child != nil {
		return child.text
	}
	return ""
}

// parts returns the children of an extension element. Flowable takes those in any namespace.
func (e *element) parts(local string) []*element {
	return e.takeChildren(func(n name) bool { return n.local == local })
}

// extensions returns the flowable:, activiti: and camunda: extension elements of that name.
func (e *element) extensions(local string) []*element {
	return e.takeExtensions(func(n name) bool { return n.ofEngine() && n.local == local })
}

// ownExtensions returns the assent: extension elements of that name.
func (e *element) ownExtensions(local string) []*element {
	return e.takeExtensions(func(n name) bool { return n.space == assentSpace && n.local == local })
}

func (e *element) takeExtensions(match func(name) bool) (found []*element) {
	for _, holder := range e.all("extensionElements") {
		found = append(found, holder.takeChildren(match)...)
	}
	return found
}

// skip marks the element as dealt with, and all that is in it, so that one fault gives one problem.
func (e *element) skip() {
	e.read, e.children = true, nil
	for i := range e.attributes {
		e.attributes[i].read = true
	}
}
