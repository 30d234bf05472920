package bpmn

import (
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
)

// declarations are what the processes of a file share, by id. Each is read once, on first use,
// so a fault in one that only a non-executable process needs does not refuse the file.
type declarations struct {
	category    string
	declared    map[string]*element
	names       map[*element]channel
	codes       map[*element]code
	definitions map[*element]*definition
}

// channel is a declared message or signal.
type channel struct {
	name           *expr.Expression
	instanceScoped bool
}

// code is that of a declared error or escalation.
type code struct {
	text  string
	blank bool // written as errorCode="", which is not the same as leaving it out
}

var rootElements = words(`category collaboration choreography correlationProperty dataStore documentation endPoint error
	escalation extension extensionElements globalBusinessRuleTask globalChoreographyTask globalConversation globalManualTask
	globalScriptTask globalTask globalUserTask import interface itemDefinition message partnerEntity partnerRole process
	relationship resource signal`)

func (f *file) declare(root *element) {
	f.declarations = declarations{
		category: root.attr("targetNamespace"), declared: map[string]*element{},
		names: map[*element]channel{}, codes: map[*element]code{}, definitions: map[*element]*definition{},
	}
	signals := map[string]*element{}
	for _, e := range root.children {
		if e.space != bpmnSpace {
			continue
		}
		at := f.at(e)
		if _, isDefinition := triggers[e.local]; !isDefinition && !rootElements[e.local] {
			at.fault("<%.60s> does not belong directly inside <definitions>", e.name)
		}
		if first := f.declared[at.place.ID]; first != nil {
			at.fault("its id is already used on line %d; give each element its own", first.line)
		} else if at.place.ID != "" {
			f.declared[at.place.ID] = e
		}
		if name := e.attr("name"); e.is("signal") && name != "" {
			if first := signals[name]; first != nil {
				at.as("signalTwice").fault("the signal on line %d is also named %.80q; declare it once", first.line, name)
			}
			signals[name] = e
		}
	}
}

// channel resolves the message or signal that an event definition names.
func (c cursor) channel(kind string) channel {
	ref, text := c.ref(kind+"Ref"), c.setting(kind+"Expression")
	if ref == "" {
		if text == "" {
			c.as("noEventName").fault("it names no %s; add %[1]sRef", kind)
		}
		return channel{name: c.expression("the "+kind+" name", c.limited("the "+kind+" name", text))}
	}
	if text != "" {
		c.warn("%sExpression has no effect beside %[1]sRef", kind)
	}
	e := c.file.declared[ref]
	if e == nil || !e.is(kind) {
		c.fault("the file declares no %s with the id %.80q; add <%[1]s id=%.80[2]q name=\"...\"/>", kind, ref)
		return channel{}
	}
	found, ok := c.file.names[e]
	if !ok {
		at := c.file.at(e)
		found.name = at.expression("the name", at.limited("the name", e.attr("name")))
		if found.name == nil {
			at.as("noEventName").fault("it has no name, so nothing could send it; add one")
		}
		switch scope := e.setting("scope"); {
		case kind != "signal", scope == "", scope == "global":
		case scope == "processInstance":
			found.instanceScoped = true
		default:
			at.fault("its scope is %.40q, and must be global or processInstance", scope)
		}
		c.file.names[e] = found
	}
	return found
}

// code resolves the error or escalation that an event definition names.
// As in Flowable, a reference that names nothing is itself the code.
func (c cursor) code(kind string) code {
	ref := c.attr(kind + "Ref")
	e := c.file.declared[unqualified(ref)]
	if e == nil || !e.is(kind) {
		if ref == "" {
			ref = c.setting(kind + "Code")
		}
		return code{text: ref}
	}
	found, ok := c.file.codes[e]
	if !ok {
		found.text = c.file.at(e).limited("the code", e.attr(kind+"Code"))
		found.blank = found.text == "" && slices.ContainsFunc(e.attributes, func(a attribute) bool { return a.local == kind+"Code" })
		if isTemplate(found.text) {
			c.file.at(e).fault("its code is an expression; declare one %s for each fixed code", kind)
		}
		c.file.codes[e] = found
	}
	return found
}

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
