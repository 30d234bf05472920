package jeeflow

import (
	"cmp"
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// vote is a word, or else a need that is a number or a share.
type vote struct {
	word, share string
	need        int
}

func (v vote) MarshalJSON() ([]byte, error) {
	switch {
	case v.share != "":
		return json.Marshal(map[string]string{"need": v.share})
	case v.need > 0:
		return json.Marshal(map[string]int{"need": v.need})
	}
	return json.Marshal(v.word)
}

var (
	counterPrefix  = regexp.MustCompile(`\s+|#|csv_\S*?_(nrOf)`)
	completedCount = regexp.MustCompile(`^nrOfCompletedInstances(==|>=|>)([0-9]{1,5})$`)
	completedShare = regexp.MustCompile(`^nrOfCompletedInstances/nrOfInstances>=(0?\.[0-9]{1,6})$`)
	completedAll   = regexp.MustCompile(`^nrOfCompletedInstances(==|>=)nrOfInstances$`)
)

// vote returns how a task is decided. One that is not countersigned is anyone's, which is our default.
func (n *node) vote() vote {
	setting := func(key string) string { return cmp.Or(n.field.text(key), n.properties.text(key)) }
	order, condition := strings.ToUpper(setting("countersignType")), setting("countersignCompletionCondition")
	if perform := strings.ToUpper(n.properties.text("performType")); !slices.Contains([]string{"1", "ALL", "COUNTERSIGN"}, perform) {
		if condition != "" || !slices.Contains([]string{"", "0", "ANY", "NORMAL"}, perform) {
			n.warn("jeeflowPerformType", "its performType %.40q is not a countersign, so as in jeeflow any one of its people decides", perform)
		}
		return vote{}
	}
	everyone := vote{word: "all"}
	switch order {
	case "SEQUENTIAL", "1":
		everyone.word = "inOrder"
	case "PARALLEL", "0":
	default:
		n.warn("jeeflowCountersignType", "its countersignType %.40q is taken as PARALLEL, as in jeeflow's Java port", order)
	}
	bare := counterPrefix.ReplaceAllString(condition, "$1")
	switch enough := enough(bare); {
	case strings.EqualFold(condition, "ONE_VOTE_VETO"):
		n.warn("jeeflowVeto", "one rejection ends the request as rejected, where jeeflow closes the other tasks and goes on to the next node")
	case enough != vote{}:
		if n.warn("jeeflowCount", "only approvals count towards %.120q, where jeeflow counts those who disagree too", condition); everyone.word == "inOrder" {
			n.warn("jeeflowAtOnce", "its people are asked at once and not in order, since it does not need them all")
		}
		return enough
	case condition != "" && !completedAll.MatchString(bare):
		n.warn("jeeflowVote", "its condition %.120q is not understood, so everyone must approve; set its vote", condition)
	default:
		n.warn("jeeflowEveryone", "everyone must approve and one rejection ends the request, where jeeflow takes a disagreement for a remark")
	}
	return everyone
}

// enough reads a condition on how many have decided.
func enough(condition string) (v vote) {
	if match := completedCount.FindStringSubmatch(condition); match != nil {
		if v.need, _ = strconv.Atoi(match[2]); match[1] == ">" {
			v.need++
		}
	}
	if match := completedShare.FindStringSubmatch(condition); match != nil {
		if share, _ := new(big.Rat).SetString(match[1]); share.Sign() > 0 {
			percent := share.Mul(share, big.NewRat(100, 1))
			digits, _ := percent.FloatPrec()
			v.share = percent.FloatString(digits) + "%"
		}
	}
	return v
}
