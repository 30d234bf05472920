package foreign

import (
	"math/big"
	"regexp"
	"strconv"
	"strings"
)

// Quorum is how many of a step's people are enough. The zero value is all of them.
type Quorum struct {
	Count int
	Share string // a percentage, with its sign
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
