package bpmn

import (
	"cmp"
	"strconv"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

func (c cursor) loop() *model.Loop {
	item := ""
	if e := c.child("inputDataItem"); e != nil {
		item = e.attr("name")
	}
	loop := &model.Loop{
		Sequential:      c.flag("isSequential", c.attr("isSequential"), false),
		Collection:      c.expression("the collection", cmp.Or(c.childText("loopDataInputRef"), c.setting("collection"))),
		ElementVariable: c.variable(cmp.Or(item, c.setting("elementVariable"))),
		IndexVariable:   c.variable(cmp.Or(c.setting("elementIndexVariable"), "loopCounter")),
	}
	if !c.flag("assent:index", c.own("index"), true) {
		loop.IndexVariable = ""
	}
	if e := c.child("loopCardinality"); e != nil && e.text != "" {
		if count, err := strconv.Atoi(e.text); !isTemplate(e.text) && (err != nil || count < 0 || count > flow.MaxItems) {
			c.in(e).as("noCount").fault("the loop cardinality %.40q must be an expression or a whole number from 0 to %d", e.text, flow.MaxItems)
		}
		loop.Cardinality = c.in(e).expression("the loop cardinality", e.text)
	}
	if e := c.child("completionCondition"); e != nil {
		loop.Completion = c.in(e).formalCondition("the completion condition")
	}
	for _, e := range c.extensions("variableAggregation") {
		loop.Aggregations = append(loop.Aggregations, c.in(e).aggregation())
	}
	return loop
}

func (c cursor) aggregation() model.Aggregation {
	aggregation := model.Aggregation{
		Target:    c.expression("the aggregation target", cmp.Or(c.attr("targetExpression"), c.variable(c.attr("target")))),
		Overview:  c.flag("createOverviewVariable", c.attr("createOverviewVariable"), false),
		Transient: c.flag("storeAsTransientVariable", c.attr("storeAsTransientVariable"), false),
	}
	if aggregation.Target == nil {
		c.fault("its variable aggregation needs a target")
	}
	if countGiven(c.attr("class"), c.attr("delegateExpression")) > 0 {
		c.fault("custom aggregators are not run; list the variables to gather, and reshape the list in a service task")
	}
	for _, e := range c.parts("variable") {
		aggregation.Variables = append(aggregation.Variables, c.in(e).mapping())
	}
	return aggregation
}
