package bpmn

import (
	"slices"
	"strings"
)

// What BPMN lets a file say that does not change how a process runs.
var (
	passiveAttributes = words(`id name isClosed processType definitionalCollaborationRef gatewayDirection isImmediate
		implementation operationRef messageRef parallelMultiple isCollection itemSubjectRef evaluatesToTypeRef language
		method protocol startQuantity completionQuantity isForCompensation triggeredByEvent`)
	passiveElements = words(`documentation incoming outgoing auditing monitoring categoryValueRef laneSet textAnnotation group
		association dataObjectReference dataStoreReference dataState property ioSpecification ioBinding dataInput dataOutput
		inputSet outputSet supportedInterfaceRef supports rendering operationRef performer resourceRole`)
)

// passiveSettings are hints to another engine's modeler or scheduler.
var passiveSettings = words(`exclusive asyncLeaveExclusive noWaitStatesAsyncLeave isEagerExecutionFetching
	formFieldValidation work-form-field-validation task-candidates-type static-process-key localization translation
	properties property versionTag diagramRelationId modelerTemplate modelerTemplateVersion modelerTemplateIcon userTaskForm`)

// defaults are BPMN attributes that we run only at their default value, each with what to do instead.
var defaults = map[string]struct{ value, advice string }{
	"instantiate":      {"false", "use a message or signal start event"},
	"eventGatewayType": {"Exclusive", "use a parallel gateway before the catch events"},
	"behavior":         {"All", "use a completion condition"},
}

const (
	useWorker   = "do the work in a service task with a topic"
	useMessages = "use a message or signal event, and send it through the API"
	useGather   = "gather results with flowable:variableAggregation"
)

// unsupported lists attributes and elements that we cannot honour, each with what to do instead.
var unsupported = map[string]string{
	"standardLoopCharacteristics": "draw the loop with an exclusive gateway, or use a sequential multi-instance activity",
	"loopDataOutputRef":           useGather,
	"outputDataItem":              useGather,
	"complexBehaviorDefinition":   "use a completion condition",
	"correlationSubscription":     "address a message to an instance or a business key",
	"assignment":                  "set the variable in a service task with an expression",
	"transformation":              "set the variable in a service task with an expression",

	"inputOutput":                       "set variables with listeners or service tasks that have an expression",
	"connector":                         `use flowable:type="http", or ` + useWorker,
	"mapException":                      "have the worker report a BPMN error with that code",
	"errorEventDefinition":              "put it on an end, boundary or start event, or have the worker report a BPMN error",
	"triggerable":                       "follow the service task with a receive task",
	"httpRequestHandler":                useWorker,
	"httpResponseHandler":               useWorker,
	"class":                             useWorker,
	"delegateExpression":                useWorker,
	"expression":                        "use a service task with that expression",
	"type":                              useWorker,
	"eventListener":                     "use execution listeners or task listeners",
	"eventType":                         useMessages,
	"variableListenerEventDefinition":   "use a conditional event",
	"variableName":                      "remove it, as the condition is tested whenever any variable changes",
	"variableEvents":                    "remove it, as the condition is tested whenever any variable changes",
	"errorMessageVariable":              "have the worker send the message as a variable",
	"collection":                        "give the loop a flowable:collection attribute that yields a list",
	"collectionString":                  "give the loop a flowable:collection attribute that yields a list",
	"local":                             "map the variables without it",
	"calledElementTenantId":             "deploy the called process in the caller's tenant",
	"caseRef":                           "call a BPMN process",
	"variableMappingClass":              "map the variables with in and out",
	"variableMappingDelegateExpression": "map the variables with in and out",
}

// yudaoSettings mark a file whose assignees and loops do not mean what they do in Flowable.
var yudaoSettings = words(`candidateStrategy candidateParam approveType approveMethod rejectHandlerType rejectReturnTaskId
	assignStartUserHandlerType assignEmptyHandlerType assignEmptyUserIds signEnable reasonRequire buttonsSetting
	fieldsPermission triggerType triggerParam boundaryEventType timeoutHandlerType childProcessMultiInstanceSourceType`)

// reportUnread judges all that no reader asked for, in an element and below it.
func (c cursor) reportUnread() {
	s := sweep{cursor: c}
	s.visit(c.element)
}

// sweep goes over one node, flow or process.
type sweep struct {
	cursor
	yudao bool // said once a node
}

func (s *sweep) visit(e *element) {
	at := s.in(e)
	for _, a := range e.attributes {
		value := strings.TrimSpace(a.value)
		switch {
		case a.read || value == "":
		case a.space == "" && e.space == bpmnSpace:
			at.unreadAttribute(a.local, value)
		case value == "false" && a.space != assentSpace: // turns on nothing
		case a.space == "":
			s.unreadSetting(at, name{space: e.space, local: a.local})
		default:
			s.unreadSetting(at, a.name)
		}
	}
	for _, child := range e.children {
		switch {
		case child.read && (isNode(child) || child.is("sequenceFlow") || child.is("dataObject")):
			s.file.at(child).reportUnread()
		case child.read, child.is("extensionElements"):
			s.visit(child)
		case child.space != bpmnSpace:
			if child.text != "" || len(child.attributes)+len(child.children) > 0 {
				s.unreadSetting(s.in(child), child.name)
			}
		case !e.is("extensionElements"): // some modelers leave their metadata in BPMN's namespace
			s.in(child).unreadElement()
		}
	}
}

func (c cursor) unreadAttribute(local, value string) {
	usual, known := defaults[local]
	switch {
	case known && value != usual.value:
		c.fault("%s=%.40q is not supported; %s", local, value, usual.advice)
	case !known && !passiveAttributes[local]:
		c.fault("BPMN has no attribute %.60q on <%s>; check its spelling, and whether it needs a prefix such as flowable:", local, c.local)
	}
}

func (c cursor) unreadElement() {
	switch {
	case passiveElements[c.local]:
	case c.is("dataInputAssociation"), c.is("dataOutputAssociation"):
		computes := func(e *element) bool { return e.is("assignment") || e.is("transformation") && e.text != "" }
		if i := slices.IndexFunc(c.children, computes); i >= 0 {
			c.in(c.children[i]).unreadElement()
		}
	case c.is("resourceRef"), c.is("resourceParameterBinding"), c.is("potentialOwner"), c.is("humanPerformer"):
		c.warn("<%s> assigns nobody here; on a user task, use flowable:assignee or flowable:candidateGroups", c.local)
	case unsupported[c.local] != "":
		c.as("unsupported").fault("<%s> is not supported here; %s", c.local, unsupported[c.local])
	default:
		c.fault("BPMN does not allow <%.60s> here; check its spelling, its place, and that it is not repeated", c.local)
	}
}

// unreadSetting judges an attribute or an element outside BPMN's namespace. That of an unknown vendor is metadata.
func (s *sweep) unreadSetting(at cursor, n name) {
	switch {
	case n.space == assentSpace:
		at.fault("%.60s is not a setting of Assent here; check its spelling and its place", n)
	case passiveSettings[n.local]:
	case n.space == zeebeSpace:
		at.fault("%.60s is a setting of Camunda 8, which is not read; use the flowable: or camunda: setting of the same meaning", n)
	case !n.ofEngine():
	case yudaoSettings[n.local]:
		if !s.yudao {
			at.fault("%s is an extension of yudao, which is read only on a task, a call or a timer, and in Flowable's namespace; move it or remove it", n)
		}
		s.yudao = true
	case unsupported[n.local] != "":
		at.fault("%s is not supported here; %s", n, unsupported[n.local])
	case n.local == "formData":
		at.warn("%s is not enforced: no field is required, checked or given a default", n)
	default:
		at.warn("%.60s has no effect here", n)
	}
}
