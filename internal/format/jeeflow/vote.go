package jeeflow

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/format/foreign"
)

// vote is a task's countersign. The zero value is none.
type vote struct {
	countersigned, inOrder bool
	foreign.Quorum
}

// MarshalJSON writes it as a steps file does.
func (v vote) MarshalJSON() ([]byte, error) {
	switch {
	case v.inOrder:
		return json.Marshal("inOrder")
	case v.Share != "":
		return json.Marshal(map[string]string{"need": v.Share})
	case v.Count > 0:
		return json.Marshal(map[string]int{"need": v.Count})
	}
	return json.Marshal("all")
}

// counterPrefix is what jeeflow's Java port puts before the name of a counter.
var counterPrefix = regexp.MustCompile(`csv_\S*?_(nrOf)`)

// vote returns how a task is decided. One that is not countersigned is anyone's, which is our default.
func (n *node) vote() vote {
	setting := func(key string) string { return cmp.Or(n.field.Text(key), n.properties.Text(key)) }
	order, condition := strings.ToUpper(setting("countersignType")), setting("countersignCompletionCondition")
	if perform := strings.ToUpper(n.properties.Text("performType")); !slices.Contains([]string{"1", "ALL", "COUNTERSIGN"}, perform) {
		if condition != "" || !slices.Contains([]string{"", "0", "ANY", "NORMAL"}, perform) {
			n.warn("jeeflowPerformType", "its performType %.40q is not a countersign, so as in jeeflow any one of its people decides", perform)
		}
		return vote{}
	}
	everyone := vote{countersigned: true}
	switch order {
	case "SEQUENTIAL", "1":
		everyone.inOrder = true
	case "PARALLEL", "0":
	default:
		n.warn("jeeflowCountersignType", "its countersignType %.40q is taken as PARALLEL, as in jeeflow's Java port", order)
	}
	switch quorum, isVote := foreign.ReadQuorum(counterPrefix.ReplaceAllString(condition, "$1")); {
	case strings.EqualFold(condition, "ONE_VOTE_VETO"):
		n.warn("jeeflowVeto", "one rejection ends the request as rejected, where jeeflow closes the other tasks and goes on to the next node")
	case quorum != foreign.Quorum{} && everyone.inOrder:
		n.warn("jeeflowInOrder", "as in jeeflow, people who are asked in order must all approve, and its condition %.120q has no effect", condition)
	case quorum != foreign.Quorum{}:
		n.warn("jeeflowCount", "only approvals count towards %.120q, where jeeflow counts those who disagree too", condition)
		return vote{countersigned: true, Quorum: quorum}
	case !isVote:
		n.warn("jeeflowVote", "its condition %.120q is not understood, so everyone must approve; set its vote", condition)
	default:
		n.warn("jeeflowEveryone", "everyone must approve and one rejection ends the request, where jeeflow takes a disagreement for a remark")
	}
	return everyone
}
