package ruoyi

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

type task struct {
	foreign.Part
	xml *bpmn.Element
}

// step is the settings that a task gets.
type step struct {
	Kind        flow.StepKind     `json:"kind"`
	By          []selector        `json:"by,omitempty"`
	Vote        foreign.Vote      `json:"vote,omitzero"`
	IfApplicant model.IfApplicant `json:"ifApplicant,omitempty"`
}

// replaced are the attributes that a step's settings stand for, and those with which the designers redraw their panels.
var replaced = strings.Fields("assignee candidateUsers candidateGroups dataType userType text expId multiLoopType isSequential")

// userTask makes a step of a task, unless it is one already.
func (r *rewriter) userTask(t task, flows foreign.Flows, undecided map[string]bool) {
	isOurs := func(holder *bpmn.Element) bool { return len(holder.All("settings")) > 0 }
	if !isMarked(t.xml) && slices.ContainsFunc(t.xml.All("extensionElements"), isOurs) {
		return
	}
	for _, name := range replaced {
		t.xml.SetAttr(flowable, name, "")
	}
	s := step{Kind: flow.ApproveStep, Vote: t.vote(), IfApplicant: model.AskApplicant}
	switch applies := t.isApplication(flows); {
	case applies && len(flows.Entering[t.Place.ID]) == 1:
		t.PassApplication(t.xml)
		return
	case applies:
		t.Warn("", "ruoyiResubmit", "a flow leads back to it, so it stays, and the applicant also gets it after submitting; list in its fields what they may change")
		s = step{Kind: flow.HandleStep, By: []selector{{Applicant: true}}}
	case t.isChosen():
		t.Warn("", "ruoyiChosen", "its people are chosen for each request, from everyone but the applicant; send them as chosen, and not in a variable")
		if s.By, s.IfApplicant = []selector{{ChosenBy: "previous", Required: true}}, ""; undecided[t.Place.ID] {
			s.By = []selector{{ChosenBy: "applicant"}}
		}
	default:
		if s.By = r.people(t); flows.FollowsStart(t.Place.ID) {
			t.Warn("", "ruoyiFirstTask", "its people are asked, though some versions of RuoYi complete the first task at the start")
		}
	}
	settings, _ := json.MarshalIndent(s, "", "  ") // its types always can be
	foreign.Extend(t.xml, foreign.Settings(string(settings)))
}

// isApplication reports whether it is the first task, which RuoYi completes for the starter.
func (t task) isApplication(flows foreign.Flows) bool {
	return flows.FollowsStart(t.Place.ID) && (t.namesNobody() || isStarter(t.users()))
}

// loop is nil for a task that is not multi-instance.
func (t task) loop() *bpmn.Element { return cmp.Or(t.xml.All("multiInstanceLoopCharacteristics")...) }

// vote takes the loop off a task.
func (t task) vote() foreign.Vote {
	if t.loop() == nil {
		return foreign.Vote{}
	}
	t.loop().Remove()
	return t.LoopVote(t.loop())
}
