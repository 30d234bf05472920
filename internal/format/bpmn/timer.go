package bpmn

import (
	"cmp"
	"time"

	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

// trial is the moment from which literal times are tried. It is fixed so that a file's problems never depend on the clock.
var trial = calendar.Frame{Now: time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC), Zone: time.UTC}

func (c cursor) timer() *model.TimerDefinition {
	timer := &model.TimerDefinition{Zone: c.own("zone"), Calendar: c.calendar()}
	if timer.Zone != "" {
		if _, err := calendar.Zone(timer.Zone); err != nil {
			c.as("badZone").fault("the zone is not valid: %.300v", err)
		}
	}
	until := c.setting("endDate")
	for _, form := range []model.TimerForm{model.TimeDate, model.TimeDuration, model.TimeCycle} {
		e := c.child(string(form))
		if e == nil || e.text == "" {
			continue
		}
		if timer.When != nil {
			c.fault("it has both a %s and a %s; keep one", timer.Form, form)
		}
		timer.Form, timer.When = form, c.in(e).time("the "+string(form), form, e.text)
		until = cmp.Or(e.setting("endDate"), until)
	}
	switch {
	case timer.When == nil:
		c.as("noTime").fault("its timer has no time; add a timeDuration, a timeDate or a timeCycle")
	case timer.Form == model.TimeCycle:
		timer.Until = c.time("the end date", model.TimeDate, until)
	case until != "":
		c.warn("endDate has no effect on a %s", timer.Form)
	}
	return timer
}

// time compiles a time, and tries it out if it is literal.
func (c cursor) time(what string, form model.TimerForm, text string) *expr.Expression {
	if text == "" || isTemplate(text) {
		return c.expression(what, text)
	}
	var err error
	switch form {
	case model.TimeDuration:
		_, err = trial.After(text)
	case model.TimeDate:
		_, err = trial.Date(text)
	case model.TimeCycle:
		_, _, _, err = trial.Cycle(text, time.Time{})
	}
	if err != nil {
		c.as("badTime").fault("%s is not valid: %.300v", what, err)
	}
	return expr.Constant(text)
}

// calendar returns the name of the working calendar of a timer or a due date.
func (c cursor) calendar() string {
	name := cmp.Or(c.own("calendar"), c.setting("businessCalendarName"))
	switch {
	case name == "dueDate", name == "duration", name == "cycle": // Flowable's own, which count elapsed time
		return ""
	case isTemplate(name):
		c.fault("the calendar %.80s is an expression; name one calendar", name)
	}
	return name
}
