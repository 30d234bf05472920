package yudao

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/format/bpmn"
)

// The values of boundaryEventType. Such a timer has no flow: a listener of yudao's does its work.
const (
	taskTimeout = iota + 1
	delayTimer
	childTimeout
)

// takeTimer finds a node's timer of one type. Any that nothing takes is a fault.
func (r *rewriter) takeTimer(host element, s scope, kind int) (timer element, found bool) {
	timers := s.timers[host.Place.ID]
	for i, xml := range timers {
		if timer = r.element(xml); cmp.Or(timer.number("boundaryEventType"), taskTimeout) == kind {
			s.timers[host.Place.ID] = slices.Delete(timers, i, i+1)
			return timer, true
		}
	}
	return timer, false
}

func (e element) time(form string) string {
	for _, definition := range e.xml.All("timerEventDefinition") {
		for _, when := range definition.All(form) {
			return timeText(when.Text)
		}
	}
	return ""
}

// dropTimer removes a timer whose work its node now does, unless a flow leaves it.
func (r *rewriter) dropTimer(timer element, s scope) {
	if len(s.leaving[timer.Place.ID]) == 0 {
		timer.xml.Remove()
		r.diagram.remove(timer.Place.ID)
	}
}

var reminders = regexp.MustCompile(`^R([0-9]+)/(P[^/]+)$`)

func (r *rewriter) timeoutHandler(timer element, s scope) mapping {
	r.dropTimer(timer, s)
	if timer.number("timeoutHandlerType") == jumpOnTimeout {
		timer.Fault("timeoutHandlerType", "yudaoJump", "yudao jumps at a timeout only in a simple model; import the model's JSON")
	}
	handler := timer.mapping().flag("enable", true).text("type", timer.Text("timeoutHandlerType"))
	cycle := timer.time("timeCycle")
	if match := reminders.FindStringSubmatch(cycle); match != nil {
		return handler.text("maxRemindCount", match[1]).text("timeDuration", match[2])
	}
	return handler.text("timeDuration", cmp.Or(cycle, timer.time("timeDuration")))
}

// delay makes a timer event of a receive task that its timer releases.
func (r *rewriter) delay(e element, s scope) {
	timer, found := r.takeTimer(e, s, delayTimer)
	if !found {
		return
	}
	r.dropTimer(timer, s)
	var times string
	for _, form := range []string{"timeDate", "timeDuration"} {
		if when := timer.time(form); when != "" {
			times += bpmn.Markup(e.xml.Tag(form), bpmn.Escape(when))
		}
	}
	e.xml.Rename("intermediateCatchEvent")
	e.xml.Append(bpmn.Markup(e.xml.Tag("timerEventDefinition"), times))
	r.diagram.shrink(e.Place.ID, s.entering[e.Place.ID], s.leaving[e.Place.ID])
}

// childTimeout has the timer stop the child, and draws the way on that yudao implies.
func (r *rewriter) childTimeout(e element, s scope) {
	timer, found := r.takeTimer(e, s, childTimeout)
	if !found {
		return
	}
	e.childIsStopped("")
	leaving := s.leaving[e.Place.ID]
	if len(leaving) != 1 || len(leaving[0].All("conditionExpression")) > 0 || len(s.leaving[timer.Place.ID]) > 0 {
		e.Fault("", "yudaoChildFlows", "with a timeout, one plain flow must leave it and none its timer; put a gateway after it")
		return
	}
	id, to := r.FreshID(timer.Place.ID+"_flow"), leaving[0].Ref("targetRef")
	timer.xml.SetAttr("", "cancelActivity", "true")
	timer.xml.Follow(bpmn.Markup(timer.xml.Tag("sequenceFlow"), "", "id", id, "sourceRef", timer.Place.ID, "targetRef", to))
	r.diagram.connect(id, timer.Place.ID, to)
	for _, definition := range timer.xml.All("timerEventDefinition") {
		for _, when := range slices.Concat(definition.All("timeDate"), definition.All("timeDuration")) {
			if when.Text != "" && when.Text[0] != '$' {
				when.Rename(formOf(when.Text))
				when.SetText(timeText(when.Text))
			}
		}
	}
}

// formOf goes by the text of a child's timeout, since yudao swaps the two types.
func formOf(when string) string {
	if strings.HasPrefix(when, "P") {
		return "timeDuration"
	}
	return "timeDate"
}

var daysAsTime = regexp.MustCompile(`\bPT([0-9]+D)$`)

// timeText mends a length in days, which yudao's designers write as PT3D.
func timeText(when string) string { return daysAsTime.ReplaceAllString(when, "P$1") }
