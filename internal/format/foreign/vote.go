package foreign

import (
	"encoding/json"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/internal/format/bpmn"
)

// Quorum is how many of a step's people are enough. The zero value is all of them.
type Quorum struct {
	Count int
	Share string // a percentage, with its sign
}

// Vote is a step's setting of that name: a word, or else a quorum.
type Vote struct {
	Word string
	Quorum
	Veto bool
}

// The words for a vote.
const (
	Any     = "any"
	All     = "all"
	InOrder = "inOrder"
)

// MarshalJSON writes it as a steps file does.
func (v Vote) MarshalJSON() ([]byte, error) {
	if v.Word != "" {
		return json.Marshal(v.Word)
	}
	need := strconv.Itoa(v.Count)
	if v.Share != "" {
		need = strconv.Quote(v.Share)
	}
	return json.Marshal(struct {
		Need json.RawMessage `json:"need"`
		Veto bool            `json:"veto,omitempty"`
	}{json.RawMessage(need), v.Veto})
}

var (
	spelledOut = strings.NewReplacer(" ge ", ">=", " gt ", ">", " eq ", "==", " div ", "/")
	decoration = regexp.MustCompile(`[\s#${}()]+`)

	everyone = regexp.MustCompile(`^(|nrOfCompletedInstances[>=]=nrOfInstances|nrOfInstances[<=]=nrOfCompletedInstances|` +
		`nrOfCompletedInstances/nrOfInstances[>=]=1(\.0*)?)$`)
	byCount = regexp.MustCompile(`^nrOfCompletedInstances(==|>=|>)([0-9]{1,6})$`)
	byShare = regexp.MustCompile(`^nrOfCompletedInstances/nrOfInstances(>=|>)(0?\.[0-9]{1,9})$`)
)

// ReadQuorum reads a completion condition on the counters of a multi-instance task. It reports whether that is a vote.
func ReadQuorum(condition string) (q Quorum, isVote bool) {
	condition = decoration.ReplaceAllString(spelledOut.Replace(condition), "")
	if match := byCount.FindStringSubmatch(condition); match != nil {
		if q.Count, _ = strconv.Atoi(match[2]); match[1] == ">" {
			q.Count++
		}
	}
	if match := byShare.FindStringSubmatch(condition); match != nil {
		percent, _ := new(big.Rat).SetString(match[2]) // the pattern is that of a number
		if percent.Mul(percent, big.NewRat(100, 1)); match[1] == ">" {
			percent.Add(percent, big.NewRat(1, 1e9)) // the finest that a share is written in
		}
		if digits, _ := percent.FloatPrec(); percent.Sign() > 0 {
			q.Share = percent.FloatString(digits) + "%"
		}
	}
	return q, q != Quorum{} || everyone.MatchString(condition)
}

// LoopVote reads how a multi-instance task is decided. One rejection fails it, whatever it needs to pass.
func (p Part) LoopVote(loop *bpmn.Element) Vote {
	condition := ""
	for _, completion := range loop.All("completionCondition") {
		condition = completion.Text
	}
	sequential := slices.Contains([]string{"true", "1"}, strings.ToLower(loop.Attr("", "isSequential")))
	switch quorum, isVote := ReadQuorum(condition); {
	case isVote && quorum == Quorum{} && sequential:
		return Vote{Word: InOrder}
	case isVote && quorum == Quorum{}:
		return Vote{Word: All}
	case quorum.Count == 1 && !sequential:
		return Vote{Word: Any}
	case isVote && !sequential:
		return Vote{Quorum: quorum, Veto: true}
	}
	p.Fault("", "importCompletion", "its completion condition %.120q is no vote that is known; use any one, a ratio, a count, or everyone in order", condition)
	return Vote{}
}
