package bpmn

import (
	"cmp"

	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

// service reads what a service task does. One that has a node type gets that from its type, later.
func (c cursor) service(typed bool) *model.Service {
	kind, class, expression, delegate := c.setting("type"), c.setting("class"), c.setting("expression"), c.setting("delegateExpression")
	if countGiven(kind, class, expression, delegate) > 1 {
		c.warn("it has several implementations; as in Flowable, the first of type, class, expression and delegateExpression counts")
	}
	switch {
	case typed:
		if countGiven(kind, class, expression, delegate, c.setting("topic"))+len(c.extensions("field")) > 0 {
			c.fault("its node type says what it does; remove its own implementation, topic and fields, or else the type")
		}
	case kind == "external-worker", kind == "external":
		return c.externalTask()
	case kind == "http":
		return c.httpTask()
	case kind != "":
		c.as("unsupported").fault(`tasks of the type %.40q are not run; use type="external-worker" with a topic, and do the work in a worker`, kind)
	case class == "" && expression != "":
		return &model.Service{
			Expression:      c.expression("the expression", expression),
			Result:          c.variable(c.setting("resultVariable", "resultVariableName")),
			ResultLocal:     c.enabled("useLocalScopeForResultVariable"),
			ResultTransient: c.enabled("storeResultVariableAsTransient"),
		}
	case class != "" || delegate != "":
		return &model.Service{Topic: expr.Constant(c.topic(c.delegate(class, delegate))), Fields: c.fields()}
	default:
		c.as("noService").fault(`it has no implementation; give it flowable:expression, or flowable:type="external-worker" with flowable:topic`)
	}
	c.setting("topic")
	for _, field := range c.extensions("field") {
		field.skip()
	}
	return &model.Service{}
}

func countGiven(texts ...string) (count int) {
	for _, text := range texts {
		if text != "" {
			count++
		}
	}
	return count
}

func (c cursor) topic(name string) string {
	if name == model.HTTPTopic {
		c.fault(`the topic %q is the engine's own; use type="http"`, name)
	}
	return c.limited("the topic", name)
}

func (c cursor) externalTask() *model.Service {
	service := &model.Service{
		Topic:  c.expression("the topic", c.topic(c.setting("topic"))),
		Fields: c.fields(),
		In:     c.mappings("externalWorkerInParameter"),
		Out:    c.mappings("externalWorkerOutParameter"),
	}
	if service.Topic == nil {
		c.as("noService").fault("it is for an external worker but has no topic; add one")
	}
	if c.enabled("doNotIncludeVariables") && len(service.In) == 0 {
		c.fault("doNotIncludeVariables is not supported alone; list what the worker may see with externalWorkerInParameter")
	}
	return service
}

func (c cursor) httpTask() *model.Service {
	service := &model.Service{Topic: expr.Constant(model.HTTPTopic), Fields: c.fields()}
	for _, needed := range []string{"requestMethod", "requestUrl"} {
		if field := service.Fields[needed]; field == nil || field.Source() == "" {
			c.as("noAddress").fault("an HTTP task needs the field %s", needed)
		}
	}
	return service
}

func (c cursor) fields() map[string]*expr.Expression { return c.fieldsOf(c.extensions("field")) }

func (c cursor) fieldsOf(elements []*element) (fields map[string]*expr.Expression) {
	for _, e := range elements {
		at, name := c.in(e), e.attr("name")
		text, expression := e.attr("stringValue"), e.attr("expression")
		for _, part := range e.parts("string") {
			text = cmp.Or(text, part.text)
		}
		for _, part := range e.parts("expression") {
			expression = cmp.Or(expression, part.text)
		}
		switch {
		case name == "":
			at.fault("one of its fields has no name")
		case fields[name] != nil:
			at.fault("it has the field %.80q twice; keep one", name)
		case text != "" && expression != "":
			at.fault("the field %.80q has both a string and an expression; keep one", name)
		}
		if fields == nil {
			fields = map[string]*expr.Expression{}
		}
		if fields[name] = at.expression("the field "+excerpt(name)+":", expression); expression == "" {
			fields[name] = expr.Constant(text)
		}
	}
	return fields
}
