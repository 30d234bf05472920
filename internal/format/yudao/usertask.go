package yudao

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/foreign"
)

// findApplicants notes the first tasks that are the starter's and that skip them. Yudao asks them there only after a return,
// which is how an application is drawn in its BPMN designer.
func (r *rewriter) findApplicants(process *bpmn.Element) {
	drawn := flowsOf(process)
	for _, task := range process.All("userTask") {
		says := func(setting string, code int) bool { return stated(task, setting) == strconv.Itoa(code) }
		r.returns.applicants[r.ID(task)] = drawn.followsStart(r.ID(task)) && says("candidateStrategy", theStarter) && says(starterRule, starterSkipped) && !isAutomatic(task)
	}
}

func isAutomatic(task *bpmn.Element) bool {
	return slices.Contains([]string{"2", "3"}, stated(task, "approveType"))
}

func (r *rewriter) isApplicant(id string) bool { return id == applicantID || r.returns.applicants[id] }

// firstTasks finds those of a process before which nobody can have decided.
func (r *rewriter) firstTasks(process *bpmn.Element) map[string]bool {
	var deciders []string
	for _, e := range process.Children {
		if e.Is("userTask") && !r.isApplicant(r.ID(e)) && !isAutomatic(e) || e.Is("subProcess") || e.Is("transaction") || e.Is("boundaryEvent") {
			deciders = append(deciders, r.ID(e))
		}
	}
	drawn := flowsOf(process)
	later, first := drawn.after(deciders), map[string]bool{}
	for _, task := range process.All("userTask") {
		first[r.ID(task)] = drawn.followsStart(r.ID(task)) || !later[r.ID(task)]
	}
	return first
}

func (r *rewriter) userTask(e element, s scope) {
	if r.isApplicant(e.Place.ID) {
		e.applicant()
		e.Warn("", "importApplicant", "it becomes a task that passes by itself, since every approval begins with the step applicant")
		e.xml.Rename("task")
		if timer, found := r.takeTimer(e, s, taskTimeout); found {
			timer.Warn("", "yudaoApplicantTimeout", "it is left out, as the step applicant has no timeout")
			r.dropTimer(timer, s)
		}
		e.dropPeople()
		return
	}
	isOurs := func(holder *bpmn.Element) bool {
		return slices.ContainsFunc(holder.Children, func(x *bpmn.Element) bool { return x.Space == assent })
	}
	if len(e.Doc.Fields) == 0 && slices.ContainsFunc(e.xml.All("extensionElements"), isOurs) {
		return
	}
	for _, listener := range e.takeListeners("taskListener", "bpmUserTaskListener") {
		e.dropListener(listener.xml.Attr("", "event"), listener.Doc)
	}
	if e.dropPeople(); r.first[e.Place.ID] {
		e.hasNoPrevious()
	}
	node := mapping{e.Doc}
	node.put("rejectHandler", e.mapping().text("type", e.Text("rejectHandlerType")).text("returnNodeId", e.Text("rejectReturnTaskId")).Node)
	node.put("assignEmptyHandler", e.mapping().text("type", e.Text("assignEmptyHandlerType")).text("userIds", e.Text("assignEmptyUserIds")).Node)
	if timer, found := r.takeTimer(e, s, taskTimeout); found {
		node.put("timeoutHandler", r.timeoutHandler(timer, s).Node)
	}
	kind, settings := e.approval(e.number("nodeType") == handlerNode, e.loopVote)
	extend(e.xml, settingsOf(e.mapping().text("kind", string(kind)).join(settings)))
}

// dropPeople removes the assignee, the candidates and the loop, none of which yudao heeds.
func (e element) dropPeople() {
	placeholder := template(e.Place.ID + "_assignee")
	for _, loop := range e.xml.All("multiInstanceLoopCharacteristics") {
		placeholder = template(cmp.Or(loop.Attr(flowable, "elementVariable"), e.Place.ID+"_assignee"))
		if list := loop.Attr(flowable, "collection"); list != "" && list != "${coll_userList}" {
			e.Warn("", "yudaoCollection", "its collection %.120q is left out, as yudao goes by the candidateStrategy alone", list)
		}
		loop.Remove()
	}
	for _, name := range []string{"assignee", "candidateUsers", "candidateGroups"} {
		value := e.xml.Attr(flowable, name)
		if e.xml.SetAttr(flowable, name, ""); value != "" && value != placeholder {
			e.Warn("", "yudaoAssignee", "its %s %.120q is left out, as yudao goes by the candidateStrategy alone", name, value)
		}
	}
	for _, people := range slices.Concat(e.xml.All("humanPerformer"), e.xml.All("potentialOwner")) {
		people.Remove()
		e.Warn("", "yudaoPerformer", "its %s is left out, as yudao goes by the candidateStrategy alone", people.Local)
	}
}

// loopVote reads the vote from the loop, which is what yudao runs. The approveMethod only describes it.
func (e element) loopVote() vote {
	v := vote{method: oneAtRandom}
	if loops := e.xml.All("multiInstanceLoopCharacteristics"); len(loops) > 0 {
		v = e.voteOf(loops[0])
	}
	if said := e.number("approveMethod"); said != 0 && said != v.method {
		e.Warn("approveMethod", "yudaoLoop", "its approveMethod is %d and its loop is that of %d; as in yudao, the loop counts", said, v.method)
	}
	return v
}

func (e element) voteOf(loop *bpmn.Element) vote {
	condition := ""
	for _, completion := range loop.All("completionCondition") {
		condition = completion.Text
	}
	sequential := slices.Contains([]string{"true", "1"}, strings.ToLower(loop.Attr("", "isSequential")))
	switch quorum, isVote := foreign.ReadQuorum(condition); {
	case isVote && sequential && quorum == foreign.Quorum{}:
		return vote{method: inOrder}
	case quorum.Count == 1 && !sequential:
		return vote{method: anyOne}
	case isVote && !sequential:
		return vote{byRatio, quorum}
	}
	e.Fault("", "importCompletion", "its completion condition %.120q is no vote that is known; use any one, a ratio, a count, or everyone in order", condition)
	return vote{method: e.number("approveMethod")}
}
