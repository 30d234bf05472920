package yudao

import (
	"cmp"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/format/bpmn"
)

func (r *rewriter) userTask(e element, s scope) {
	if e.place.ID == applicantID {
		e.applicant()
		e.warn("", "yudaoApplicant", "it becomes a task that passes by itself, since every approval begins with the step applicant")
		e.dropPeople()
		e.xml.Rename("task")
		return
	}
	isOurs := func(holder *bpmn.Element) bool {
		return slices.ContainsFunc(holder.Children, func(x *bpmn.Element) bool { return x.Space == assent })
	}
	if len(e.doc.Fields) == 0 && slices.ContainsFunc(e.xml.All("extensionElements"), isOurs) {
		return
	}
	for _, listener := range e.takeListeners("taskListener", "bpmUserTaskListener") {
		e.dropListener(listener.xml.Attr("", "event"), listener.doc)
	}
	e.dropPeople()
	node := mapping{e.doc}
	node.put("rejectHandler", e.mapping().text("type", e.text("rejectHandlerType")).text("returnNodeId", e.text("rejectReturnTaskId")).Node)
	node.put("assignEmptyHandler", e.mapping().text("type", e.text("assignEmptyHandlerType")).text("userIds", e.text("assignEmptyUserIds")).Node)
	if timer, found := r.takeTimer(e, s, taskTimeout); found {
		node.put("timeoutHandler", r.timeoutHandler(timer, s).Node)
	}
	kind, settings := e.approval(e.number("nodeType") == handlerNode, e.loopVote)
	extend(e.xml, settingsOf(e.mapping().text("kind", string(kind)).join(settings)))
}

// dropPeople removes the assignee, the candidates and the loop, none of which yudao heeds.
func (e element) dropPeople() {
	placeholder := template(e.place.ID + "_assignee")
	for _, loop := range e.xml.All("multiInstanceLoopCharacteristics") {
		placeholder = template(cmp.Or(loop.Attr(flowable, "elementVariable"), e.place.ID+"_assignee"))
		if list := loop.Attr(flowable, "collection"); list != "" && list != "${coll_userList}" {
			e.warn("", "yudaoCollection", "its collection %.120q is left out, as yudao goes by the candidateStrategy alone", list)
		}
		loop.Remove()
	}
	for _, name := range []string{"assignee", "candidateUsers", "candidateGroups"} {
		value := e.xml.Attr(flowable, name)
		if e.xml.SetAttr(flowable, name, ""); value != "" && value != placeholder {
			e.warn("", "yudaoAssignee", "its %s %.120q is left out, as yudao goes by the candidateStrategy alone", name, value)
		}
	}
	for _, people := range slices.Concat(e.xml.All("humanPerformer"), e.xml.All("potentialOwner")) {
		people.Remove()
		e.warn("", "yudaoPerformer", "its %s is left out, as yudao goes by the candidateStrategy alone", people.Local)
	}
}

// The completion conditions that are votes, without their white space and braces.
var (
	needsOne   = regexp.MustCompile(`^nrOfCompletedInstances(>0|>=1|==1)$`)
	needsAll   = regexp.MustCompile(`^(|nrOfCompletedInstances[>=]=nrOfInstances|nrOfInstances[<=]=nrOfCompletedInstances|nrOfCompletedInstances/nrOfInstances[>=]=1(\.0*)?)$`)
	needsShare = regexp.MustCompile(`^nrOfCompletedInstances/nrOfInstances>=(0?\.[0-9]{1,9})$`)
	needsCount = regexp.MustCompile(`^nrOfCompletedInstances[>=]=([0-9]{1,6})$`)
)

// loopVote reads the vote from the loop, which is what yudao runs. The approveMethod only describes it.
func (e element) loopVote() vote {
	v := vote{method: oneAtRandom}
	if loops := e.xml.All("multiInstanceLoopCharacteristics"); len(loops) > 0 {
		v = e.voteOf(loops[0])
	}
	if said := e.number("approveMethod"); said != 0 && said != v.method {
		e.warn("approveMethod", "yudaoLoop", "its approveMethod is %d and its loop is that of %d; as in yudao, the loop counts", said, v.method)
	}
	return v
}

func (e element) voteOf(loop *bpmn.Element) vote {
	written := ""
	for _, condition := range loop.All("completionCondition") {
		written = condition.Text
	}
	condition := strings.Trim(strings.Join(strings.Fields(written), ""), "$#{}")
	share, count := needsShare.FindStringSubmatch(condition), needsCount.FindStringSubmatch(condition)
	switch sequential := slices.Contains([]string{"true", "1"}, strings.ToLower(loop.Attr("", "isSequential"))); {
	case needsAll.MatchString(condition) && sequential:
		return vote{method: inOrder}
	case needsAll.MatchString(condition):
		return vote{method: byRatio}
	case sequential:
	case needsOne.MatchString(condition):
		return vote{method: anyOne}
	case share != nil:
		percent, _ := new(big.Rat).SetString(share[1]) // the pattern is that of a number
		return vote{byRatio, strings.TrimSuffix(strings.TrimRight(percent.Mul(percent, big.NewRat(100, 1)).FloatString(7), "0"), ".") + "%"}
	case count != nil:
		return vote{byRatio, count[1]}
	}
	e.fault("", "yudaoCompletion", "its completion condition %.120q is no vote that is known; use any one, a ratio, a count, or everyone in order", written)
	return vote{method: e.number("approveMethod")}
}
