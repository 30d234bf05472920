package jeeflow

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/assent-bpm/assent/internal/expr"
)

const (
	day = 24 * time.Hour
	// mostReminders stands for "until it is done", since a reminder here repeats a set number of times.
	mostReminders = 10
)

type timeout struct {
	After string `json:"after"`
	Do    string `json:"do"`
	Times int    `json:"times,omitempty"`
}

var (
	lengthText = regexp.MustCompile(`^([0-9]{1,3}d|[0-9]{1,5}h|[0-9]{1,6}[ms])$`)
	units      = map[string]time.Duration{"s": time.Second, "m": time.Minute, "h": time.Hour, "d": day}
)

// length reads a time such as 2h. It is 0 for any other text.
func length(text string) time.Duration {
	if !lengthText.MatchString(text) {
		return 0
	}
	count, _ := strconv.Atoi(text[:len(text)-1])
	return time.Duration(count) * units[text[len(text)-1:]]
}

// iso writes a length in the largest unit that it is a whole number of.
func iso(d time.Duration) string {
	switch {
	case d%day == 0:
		return fmt.Sprintf("P%dD", d/day)
	case d%time.Hour == 0:
		return fmt.Sprintf("PT%dH", d/time.Hour)
	case d%time.Minute == 0:
		return fmt.Sprintf("PT%dM", d/time.Minute)
	}
	return fmt.Sprintf("PT%dS", d/time.Second)
}

func (n *node) deadlines(s *settings) {
	expires := n.properties.Text("expireTime")
	_, notDate := time.Parse(time.DateTime, expires)
	switch {
	case expires == "":
	case length(expires) > 0:
		s.Due = iso(length(expires))
	case notDate == nil:
		s.Due = strings.Replace(expires, " ", "T", 1)
	case variableName.MatchString(expires):
		s.Due = "${var:get(" + expr.Quote(expires) + ")}"
		n.warn("jeeflowDueVariable", "it is due at the variable %.80q, which must hold a date or a duration such as PT2H", expires)
	default:
		n.warn("jeeflowExpiry", "its expireTime %.40q is not understood, so it has no due date", expires)
	}
	s.Timeout = n.reminders()
	switch automatic := n.properties.Text("autoExecute"); {
	case automatic == "" || automatic == "N":
	case automatic != "Y" || length(expires) == 0:
		n.warn("jeeflowNoAuto", `it is never approved by itself; that needs autoExecute "Y" and an expireTime such as 2h`)
	default:
		s.Timeout = append(s.Timeout, timeout{After: s.Due, Do: "approve"})
		n.warn("jeeflowAuto", "it is approved by itself after %s, which jeeflow did not do up to 1.8.18", expires)
	}
}

func (n *node) reminders() (reminders []timeout) {
	firstText, everyText := n.properties.Text("reminderTime"), n.properties.Text("reminderRepeat")
	first, every := length(firstText), length(everyText)
	switch {
	case firstText == "":
		return nil
	case first == 0:
		n.warn("jeeflowReminder", "its reminderTime %.40q is not a length such as 2h, so nobody is reminded; give it a timeout", firstText)
		return nil
	case every == 0:
		if everyText != "" {
			n.warn("jeeflowRepeat", "its reminderRepeat %.40q is not a length such as 2h, so it reminds once", everyText)
		}
		return []timeout{{After: iso(first), Do: "remind"}}
	}
	n.warn("jeeflowReminders", "it reminds at most %d times", mostReminders)
	if every == first {
		return []timeout{{After: iso(first), Do: "remind", Times: mostReminders}}
	}
	for i := range time.Duration(mostReminders) {
		reminders = append(reminders, timeout{After: iso(first + i*every), Do: "remind"})
	}
	return reminders
}
