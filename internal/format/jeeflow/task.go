package jeeflow

import (
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
)

func (t *translation) task(n *node) (string, *settings) {
	s := &settings{Fields: t.access(n)}
	if form := n.properties.Text("form"); t.fields == nil {
		s.FormKey = form
	} else if form != "" && form != schemaForm {
		n.warn("jeeflowForm", "it shows the form of its process, and not the form %.80q", form)
	}
	n.deadlines(s)
	n.reportTask()
	if n.applies {
		s.By = []selector{{Applicant: true}}
		return "handle", s
	}
	t.people(n, s)
	s.Vote, s.Actions = n.vote(), n.actions()
	return "approve", s
}

func (n *node) reportTask() {
	n.field.unread(func(key string) bool {
		return strings.HasPrefix(key, permissionPrefix) || slices.Contains(strings.Fields(sharedWithField), key)
	})
	if callback := n.properties.Text("callback"); callback != "" {
		n.warn("jeeflowCallback", "its callback %.200q does not run; move its work to a listener or a run step", callback)
	}
	if strings.EqualFold(n.properties.Text("reapplyMode"), "RETURN_TO_SOURCE") {
		n.warn("jeeflowDirect", "a request that it returns comes straight back only if its approver returns it with direct")
	}
	if rounds := n.properties.Text("addSignMaxRounds"); rounds != "" && rounds != "0" {
		n.warn("jeeflowSigners", "signers can be added without the limit of %.20s rounds", rounds)
	}
}

// reportApplication says what is lost of the task that submitting stands for.
func (t *translation) reportApplication(n *node) {
	n.reportProperties()
	n.reportTask()
	for _, access := range t.access(n) {
		if access != flow.Edit {
			n.warn("jeeflowApplicantFields", "its field permissions are not carried over; the applicant fills in the whole form")
			break
		}
	}
}

// buttons gives the action that each of an approver's has here.
var buttons = map[string]flow.ActionName{
	"APPLY": flow.ActApprove, "RE_APPLY": flow.ActApprove, "AGREE": flow.ActApprove,
	"REJECT": flow.ActReject, "COUNTERSIGN_DISAGREE": flow.ActReject,
	"ROLLBACK": flow.ActReturn, "ROLLBACK_TO_OPERATOR": flow.ActReturn, "JUMP": flow.ActReturn,
	"ADD_CANDIDATE": flow.ActAddSigner, "SURROGATE": flow.ActTransfer,
}

func (n *node) actions() []flow.ActionName {
	names := n.properties.Names("actionBtns")
	if names == nil {
		names = []string{"AGREE", "REJECT", "ROLLBACK"}
	}
	open := map[flow.ActionName]bool{
		flow.ActTransfer: true, flow.ActTakeBack: n.properties.enabled("allowRecall"),
		flow.ActAddSigner: n.properties.enabled("allowAddSign") || n.properties.enabled("dynamicCountersign"),
	}
	for _, name := range names {
		action, known := buttons[strings.ToUpper(name)]
		if open[action] = true; !known {
			n.warn("jeeflowButton", "its button %.40q is not known, and is left out", name)
		}
	}
	switch {
	case !open[flow.ActApprove]:
		n.warn("jeeflowAgree", "it has no button to agree, and gets one so that it can pass")
	case slices.Contains(names, "JUMP"):
		n.warn("jeeflowJump", "its JUMP became return, which leads only to earlier steps; a manager can jump to any")
	case slices.Contains(names, "ROLLBACK_TO_OPERATOR") && !slices.Contains(names, "ROLLBACK"):
		n.warn("jeeflowReturn", "it can return to any earlier step, and not only to the applicant")
	}
	open[flow.ActApprove], open[flow.ActRemoveSigner] = true, open[flow.ActAddSigner]
	all := []flow.ActionName{flow.ActApprove, flow.ActReject, flow.ActReturn, flow.ActTransfer, flow.ActAddSigner, flow.ActRemoveSigner, flow.ActTakeBack}
	return slices.DeleteFunc(all, func(action flow.ActionName) bool { return !open[action] })
}
