package bpmn

import (
	"cmp"

	"github.com/assent-bpm/assent/internal/model"
)

func (c cursor) call() *model.Call {
	call := &model.Call{
		Process:            c.expression("the called element", c.attr("calledElement")),
		SameDeployment:     c.enabled("sameDeployment"),
		InheritVariables:   c.enabled("inheritVariables"),
		InheritBusinessKey: c.enabled("inheritBusinessKey"),
		BusinessKey:        c.expression("the business key", c.setting("businessKey")),
		InstanceName:       c.expression("the instance name", c.setting("processInstanceName")),
		IDVariable:         c.expression("idVariableName", c.setting("idVariableName")),
		OutLocal:           c.enabled("useLocalScopeForOutParameters"),
	}
	if call.Process == nil {
		c.as("noProcess").fault("it does not say which process to call; add calledElement")
	}
	switch by := c.setting("calledElementType"); by {
	case "", "key":
	case "id":
		call.ByID = true
	default:
		c.fault("calledElementType is %.40q, and must be key or id", by)
	}
	switch binding := c.setting("calledElementBinding"); binding {
	case "", "latest":
	case "deployment":
		call.SameDeployment = true
	default:
		c.fault(`the binding %.40q is not supported; use latest or deployment, or flowable:calledElementType="id"`, binding)
	}
	for _, e := range c.extensions("in") {
		switch key := e.attr("businessKey"); {
		case key != "":
			call.BusinessKey = c.in(e).expression("the business key", key)
		case e.attr("variables") == "all":
			call.InheritVariables = true
		default:
			call.In = append(call.In, c.in(e).mapping())
		}
	}
	for _, e := range c.extensions("out") {
		if e.attr("variables") == "all" {
			call.OutAll = true
			continue
		}
		call.Out = append(call.Out, c.in(e).mapping())
	}
	return call
}

func (c cursor) mappings(local string) []model.Mapping {
	var mappings []model.Mapping
	for _, e := range c.extensions(local) {
		mappings = append(mappings, c.in(e).mapping())
	}
	return mappings
}

// mapping reads a copy of one value. With no target, a variable keeps its name.
func (c cursor) mapping() model.Mapping {
	m := model.Mapping{Source: c.attr("source"), Expression: c.expression("the source expression", c.attr("sourceExpression"))}
	if m.Expression != nil {
		m.Source = ""
	}
	m.Target = c.variable(cmp.Or(c.attr("target"), m.Source))
	switch {
	case c.attr("targetExpression") != "" || isTemplate(m.Target):
		c.fault("<%s> computes the name of its target; give it a fixed target", c.name)
	case m.Source == "" && m.Expression == nil:
		c.as("badMapping").fault("<%s> needs a source or a sourceExpression", c.name)
	case m.Target == "":
		c.as("badMapping").fault("<%s> needs a target", c.name)
	case isTemplate(m.Source):
		c.warn("the source %s is taken as the name of a variable; to evaluate it, use sourceExpression", excerpt(m.Source))
	}
	return m
}
