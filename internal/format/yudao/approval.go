package yudao

import (
	"cmp"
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
	// sentToLeader is the value of that rule by which the starter does not decide.
	sentToLeader = 3
)

// The values of approveMethod.
const (
	oneAtRandom = iota + 1
	byRatio
	anyOne
	inOrder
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
	rule, timeout, empty := p.code(starterRule, 3), p.timeout(), p.group("assignEmptyHandler").code("type", 4)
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

func (p part) writeVote(s mapping, v vote, by []mapping) {
	isOne := len(by) == 1 && cmp.Or(by[0].Get("user"), by[0].Get("leader"), by[0].Get("applicant")) != nil
	switch {
	case v.method == oneAtRandom && !isOne:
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

func (p part) writeReturn(s mapping) {
	switch target := p.in("rejectHandler").Text("returnNodeId"); target {
	case "":
		p.Fault("rejectHandler", "yudaoNoReturn", "a rejection is to return, and it does not say where to")
	case applicantID:
		s.put("ifRejected", p.mapping().text("returnTo", model.ApplicantID).Node)
	default:
		s.put("ifRejected", p.mapping().text("returnTo", target).Node)
	}
}

// timeout has no node if the step has none.
type timeout struct{ mapping }

func (t timeout) rejects() bool { return t.Node != nil && t.Get("do").Scalar == "reject" }

func (p part) timeout() timeout {
	handler := p.group("timeoutHandler")
	if !handler.flag("enable") {
		return timeout{}
	}
	action := handler.code("type", 3)
	if action == 0 {
		handler.Fault("type", "badTimeout", "its timeout does not say what to do")
		return timeout{}
	}
	t := handler.mapping().text("after", handler.Text("timeDuration")).text("do", []string{1: "remind", "approve", "reject"}[action])
	if times := handler.number("maxRemindCount"); action == 1 && times > 1 {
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
