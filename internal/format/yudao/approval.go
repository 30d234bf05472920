package yudao

import (
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

const (
	applicantID = "StartUserNode"
	starterRule = "assignStartUserHandlerType"
	// The values of that rule by which the starter does not decide.
	starterSkipped = 2
	sentToLeader   = 3
)

// The values of approveMethod.
const (
	oneAtRandom = iota + 1
	byRatio
	anyOne
	inOrder
)

// The types of timeoutHandler.
const (
	remindOnTimeout = iota + 1
	approveOnTimeout
	rejectOnTimeout
	jumpOnTimeout
)

// vote is how a round is decided.
type vote struct {
	method         int
	foreign.Quorum // with byRatio
}

// approval translates an approver's or a handler's node to the kind and the settings of a step.
func (p part) approval(handles bool, how func() vote) (flow.StepKind, mapping) {
	s := p.mapping()
	if automatic := p.code("approveType", 3); automatic > 1 {
		return flow.ApproveStep, s.list("by", p.mapping().flag("nobody", true)).text("ifNobody", []string{2: "pass", 3: "reject"}[automatic])
	}
	by, actions := p.people(), p.actions(handles)
	fromForm := p.readsForm(by)
	if len(by) > 0 {
		s.list("by", by...)
	}
	v := how()
	p.writeVote(s, v, by)
	rule, timeout, empty := p.code(starterRule, 3), p.timeout(v.method == inOrder && !isOnePerson(by)), p.group("assignEmptyHandler").code("type", 4)
	returns := p.group("rejectHandler").code("type", 2) == 2
	kind := flow.ApproveStep
	switch {
	case !handles:
		p.writeIfApplicant(s, rule, fromForm)
		if fromForm && empty == 1 {
			p.Warn("candidateStrategy", "yudaoBlankPasses", "as in yudao, an applicant who names nobody here skips the step; to prevent that, give it another ifNobody")
		}
	case rule > 1 || slices.Contains(actions, string(flow.ActReject)) || timeout.rejects() || empty == 2 && returns:
		p.Warn("type", "yudaoHandler", "it becomes an approve step, since a handle step cannot be rejected and always asks the applicant")
		p.writeStarterRule(s, rule)
	default:
		kind = flow.HandleStep
	}
	p.writeIfNobody(s, empty, v)
	p.returns.sparesStarter[p.Place.ID] = rule >= starterSkipped
	if p.code("returnApproveMode", 2) == 2 {
		p.Warn("returnApproveMode", "yudaoResume", "a request that it sends back comes straight back only if its approver returns it with direct, and never after a rejection")
	}
	if returns && kind == flow.ApproveStep {
		p.writeReturn(s)
	}
	if timeout.Node != nil {
		s.list("timeout", timeout.mapping)
	}
	p.writeFields(s, flow.Edit)
	return kind, s.texts("actions", actions).texts("require", p.requirements())
}

func (p part) copy() mapping {
	s := p.mapping()
	if by := p.people(); len(by) > 0 {
		s.list("by", by...)
	}
	p.writeFields(s, flow.Read)
	return s
}

func isOnePerson(by []mapping) bool {
	if len(by) != 1 || len(by[0].Fields) != 1 {
		return false
	}
	selector := by[0].Fields[0]
	return slices.Contains([]string{"user", "leader", "leaderOf", "applicant"}, selector.Key) || selector.Value.Scalar == startUser
}

func (p part) writeVote(s mapping, v vote, by []mapping) {
	switch {
	case v.method == oneAtRandom && !isOnePerson(by):
		s.text("vote", "random")
	case v.method == inOrder:
		s.text("vote", "inOrder")
	case v.method != byRatio:
	case v.Count > 0:
		s.put("vote", p.mapping().number("need", v.Count).flag("veto", true).Node)
	case v.Share == "" || v.Share == "100%":
		s.text("vote", "all")
	default:
		s.put("vote", p.mapping().text("need", v.Share).flag("veto", true).Node)
	}
}

// writeIfApplicant keeps yudao's rule, unless an applicant could then pass their own request by naming themself.
func (p part) writeIfApplicant(s mapping, rule int, fromForm bool) {
	switch {
	case p.hidden || rule == sentToLeader:
	case p.number("candidateStrategy") == chosenByStarter:
		p.Warn("candidateStrategy", "yudaoOwnChoice", "an applicant cannot choose themself here, as they could in yudao")
		return
	case fromForm:
		p.Warn("candidateStrategy", "yudaoOwnField", "if the form makes the applicant its approver, their leader is asked, where yudao lets them pass their own request")
		s.text("ifApplicant", string(model.ApplicantLeader))
		return
	}
	p.writeStarterRule(s, rule)
}

func (p part) writeStarterRule(s mapping, rule int) {
	if s.text("ifApplicant", []string{"ask", "ask", "skip", "leader"}[rule]); rule == sentToLeader {
		p.Warn(starterRule, "yudaoLeader", "the applicant's own seat goes to the nearest leader above them, and with none it is dropped; yudao looks only at their department, and with no leader passes it")
	}
}

func (p part) writeIfNobody(s mapping, rule int, v vote) {
	const key = "assignEmptyHandler"
	switch strategy := p.number("candidateStrategy"); rule {
	case 0:
		if strategy != chosenByStarter && strategy != theStarter { // these always have someone
			p.Warn(key, "yudaoNobody", "if it finds nobody it goes to the managers of the process, or else is an incident; yudao leaves its task unassigned")
		}
	case 1:
		s.text("ifNobody", "pass")
	case 2:
		s.text("ifNobody", "reject")
	case 3:
		if users := p.in(key).Names("userIds"); len(users) > 0 {
			s.texts("ifNobody", users)
		} else {
			p.Warn(key, "yudaoNoFallback", "it names no users for when it finds nobody, so it then goes to the managers of the process")
		}
	default:
		if v.method != anyOne {
			p.Warn(key, "yudaoAnyManager", "if it finds nobody, any one of the managers of the process decides, whatever its approveMethod")
		}
	}
}

// timeout has no node if the step has none.
type timeout struct{ mapping }

func (t timeout) rejects() bool { return t.Node != nil && t.Get("do").Scalar == "reject" }

// timeout leaves a jump to the caller, as it is no setting of a step. inTurns says that several people may be asked in order.
func (p part) timeout(inTurns bool) timeout {
	handler := p.group("timeoutHandler")
	if !handler.flag("enable") {
		return timeout{}
	}
	action := handler.code("type", jumpOnTimeout)
	switch action {
	case 0:
		handler.Fault("type", "badTimeout", "its timeout does not say what to do")
		return timeout{}
	case jumpOnTimeout:
		return timeout{}
	}
	do := []string{1: "remind", "approve", "reject"}[action]
	if action == approveOnTimeout && inTurns {
		do = string(model.ApproveTurn)
	}
	t := handler.mapping().text("after", timeText(handler.Text("timeDuration"))).text("do", do)
	if times := handler.number("maxRemindCount"); action == remindOnTimeout && times > 1 {
		t.number("times", times)
	}
	return timeout{t}
}

// writeFields takes what a field that may be written becomes.
func (p part) writeFields(s mapping, writable flow.Access) {
	fields := p.ordered()
	for _, entry := range p.list("fieldsPermission") {
		if code := entry.code("permission", 3); code > 0 {
			fields.set(entry.Text("field"), fields.scalar(string([]flow.Access{1: flow.Read, writable, flow.Hidden}[code])))
		}
	}
	if len(fields.Fields) > 0 {
		s.put("fields", fields.Node)
	}
}

// buttons are yudao's, by id, each with its actions here and the names that it has unless it is renamed.
var buttons = []struct {
	actions []flow.ActionName
	names   []string
}{
	1: {[]flow.ActionName{flow.ActApprove}, []string{"通过", "办理", "提交"}},
	2: {[]flow.ActionName{flow.ActReject}, []string{"拒绝"}},
	3: {[]flow.ActionName{flow.ActTransfer}, []string{"转办"}},
	4: {[]flow.ActionName{flow.ActDelegate}, []string{"委派"}},
	5: {[]flow.ActionName{flow.ActAddSigner, flow.ActRemoveSigner}, []string{"加签"}},
	6: {[]flow.ActionName{flow.ActReturn}, []string{"退回"}},
	7: {nil, []string{"抄送"}},
}

func (p part) actions(handles bool) (actions []string) {
	enabled := map[int]bool{}
	for id := range buttons {
		enabled[id] = id == 1 || !handles
	}
	for _, button := range p.list("buttonsSetting") {
		id, name := button.number("id"), button.Text("displayName")
		enabled[id] = button.flag("enable")
		switch known := id >= 1 && id < len(buttons); {
		case !known && enabled[id]:
			button.Warn("id", "yudaoButton", "the button %d is not known, and is left out", id)
		case !known:
		case buttons[id].actions == nil && !enabled[id]:
			button.Warn("id", "yudaoCopyButton", "its button for copies cannot be turned off: whoever can see a request may send a copy")
		case enabled[id] && name != "" && !slices.Contains(buttons[id].names, name):
			button.Warn("displayName", "yudaoButtonName", "the button %.40q gets its usual name", name)
		}
	}
	for id, button := range buttons {
		for _, action := range button.actions {
			if enabled[id] {
				actions = append(actions, string(action))
			}
		}
	}
	if len(actions) == 0 { // no list would allow them all
		p.Fault("buttonsSetting", "yudaoNoButtons", "all its buttons are off, so nobody could act on it")
	}
	if p.takeBack {
		actions = append(actions, string(flow.ActTakeBack))
	}
	return actions
}

func (p part) requirements() (required []string) {
	if p.flag("reasonRequire") {
		required = append(required, string(flow.RequireComment))
	}
	if p.flag("signEnable") {
		p.Warn("signEnable", "yudaoSignature", "a signature is needed to reject too")
		required = append(required, string(flow.RequireSignature))
	}
	return required
}

// applicant reports what the implicit first step cannot keep of yudao's.
func (p part) applicant() {
	var limited []string
	for _, entry := range p.list("fieldsPermission") {
		if entry.code("permission", 3) != 2 {
			limited = append(limited, entry.Text("field"))
		}
	}
	if p.steering.locked = limited; limited != nil {
		p.Warn("fieldsPermission", "yudaoApplicantFields", "the applicant sees and may fill in every field, also these, which yudao hides or locks: %.300s", strings.Join(limited, ", "))
	}
}

func (p part) dropListener(event string, listener *document.Node) {
	p.Doc = listener
	p.Warn("path", "yudaoListener", "its listener for the event %s does not call %.200s; add a subscriber to task events", event, p.Text("path"))
}
