package settings

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/calendar"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

const (
	heaviestSeat  = 1_000_000
	mostTimeouts  = 20
	mostReminders = 1000
)

func (s section) step() {
	step := &model.Step{Kind: flow.ApproveStep, Vote: model.Vote{Need: 1, Veto: true}, IfNobody: model.AskManagers}
	s.node.Step = step
	s.read("kind", func(n *document.Node) error {
		kind, err := oneOf("kind", n, flow.ApproveStep, flow.HandleStep, flow.CopyStep)
		step.Kind = cmp.Or(kind, step.Kind)
		return err
	})
	s.allow(append([]string{"kind"}, StepKeys(step.Kind)...))

	by := cmp.Or(s.doc.Get("by"), &document.Node{Line: s.node.Line})
	if by.IsNull() || by.Items != nil && len(by.Items) == 0 {
		s.check(document.Coded(by.Errorf("it names nobody; add by, as in by: [ann] or by: {role: finance}"), "noPeople"))
	}
	s.read("by", func(n *document.Node) (err error) {
		step.By, err = s.selectors("by", n, approverKeys)
		return err
	})
	step.IfApplicant = usualIfApplicant(step)
	s.read("vote", s.vote)
	s.read("ifApplicant", func(n *document.Node) (err error) {
		step.IfApplicant, err = oneOf("ifApplicant", n, model.DropApplicant, model.ApplicantLeader, model.AskApplicant, model.PassApplicant, model.SkipApplicant)
		return err
	})
	s.read("ifNobody", s.ifNobody)
	s.read("ifRejected", s.ifRejected)
	s.read("timeout", func(n *document.Node) (err error) {
		if len(n.Items) > mostTimeouts {
			return n.Errorf("it has more than %d timeouts", mostTimeouts)
		}
		step.Timeouts, err = each(n, s.timeout)
		return err
	})
	s.read("fields", s.fields)
	s.read("actions", s.actions)
	s.read("require", func(n *document.Node) (err error) {
		step.Require, err = each(n, func(item *document.Node) (flow.Requirement, error) {
			return oneOf("an item of require", item, flow.RequireComment, flow.RequireSignature)
		})
		return err
	})
	s.read("final", s.final)
}

func usualIfApplicant(step *model.Step) model.IfApplicant {
	isJust := func(kind model.SelectorKind) bool { return len(step.By) == 1 && step.By[0].Kind == kind }
	switch {
	case step.Kind != flow.ApproveStep, isJust(model.ByApplicant):
		return model.AskApplicant
	case isJust(model.ByLeader):
		return model.ApplicantLeader
	}
	return model.DropApplicant
}

// percentage matches from 0% to 100%.
var percentage = regexp.MustCompile(`^(100(?:\.0{1,9})?|[1-9]?[0-9](?:\.[0-9]{1,9})?) ?%$`)

func (s section) vote(n *document.Node) (err error) {
	vote := &s.node.Step.Vote
	if n.Fields == nil {
		switch n.Scalar {
		case "any":
		case "random":
			vote.Random = true
		case "all", "inOrder":
			*vote = model.Vote{Veto: true, InOrder: n.Scalar == "inOrder"}
		default:
			return n.Errorf(`vote must be any, all, inOrder, random, or a rule such as {need: 2} or {need: "60%%", weights: {ann: 2}, veto: true}`)
		}
		return nil
	}
	var rule struct {
		Need    *document.Node            `json:"need"`
		Weights map[string]*document.Node `json:"weights"`
		Veto    bool                      `json:"veto"`
	}
	if err := n.Decode(&rule); err != nil {
		return err
	}
	*vote = model.Vote{Veto: rule.Veto}
	need := cmp.Or(rule.Need, n)
	text, _ := need.Scalar.(string)
	if match := percentage.FindStringSubmatch(text); match != nil && strings.Trim(match[1], "0.") != "" {
		vote.Percent = flow.Number(match[1])
	} else if vote.Need, err = count("need", need, heaviestSeat*1000); err != nil {
		return need.Errorf(`the vote's need must be a whole number from 1, or a share above 0 and up to "100%%"`)
	}
	if len(rule.Weights) > 0 {
		vote.Weights = map[string]int{}
		for _, field := range n.Get("weights").Fields {
			if vote.Weights[field.Key], err = count("a weight", field.Value, heaviestSeat); err != nil {
				return err
			}
		}
	}
	s.checkFixedPeople(n, need)
	return nil
}

// checkFixedPeople holds a vote against its people, where they are all named.
func (s section) checkFixedPeople(rule, need *document.Node) {
	step := s.node.Step
	named, total := map[string]bool{}, 0
	for _, selector := range step.By {
		if selector.Kind != model.ByUser {
			return
		}
		if !named[selector.Name] {
			named[selector.Name], total = true, total+max(step.Vote.Weights[selector.Name], 1)
		}
	}
	if total == 0 { // by has its own fault
		return
	}
	if step.Vote.Weights != nil {
		for _, field := range rule.Get("weights").Fields {
			if !named[field.Key] {
				s.report(s.at(field.Value).place().Warning("it gives a weight to %.200q, who is not among its people", field.Key).Coded("strayWeight", "name", field.Key))
			}
		}
	}
	if step.Vote.Need > total {
		s.report(s.at(need).place().Warning("it needs %d, and all its people together weigh %d", step.Vote.Need, total).
			Coded("needsTooMany", "need", strconv.Itoa(step.Vote.Need), "total", strconv.Itoa(total)))
	}
}

func (s section) ifNobody(n *document.Node) (err error) {
	step := s.node.Step
	if n.Fields != nil || len(n.Items) > 0 {
		step.IfNobody = model.OtherPeople
		step.Fallback, err = s.selectors("ifNobody", n, approverKeys)
		if slices.ContainsFunc(step.Fallback, func(s model.Selector) bool {
			return s.Kind == model.ChosenByApplicant || s.Kind == model.ChosenByPrevious
		}) {
			return document.Coded(n.Errorf("nobody is asked to choose the people of ifNobody; put chosenBy in by, or name them"), "fallbackChosen")
		}
		return err
	}
	// A bare user id is not taken, or a misspelt "pass" would become a person.
	if step.IfNobody, err = oneOf("ifNobody", n, model.AskManagers, model.PassStep, model.RejectStep); err != nil {
		return n.Errorf("ifNobody must be managers, pass, reject, or other people, as in [ann] or {role: audit}")
	}
	return nil
}

func (s section) ifRejected(n *document.Node) (err error) {
	if n.Scalar == "end" {
		return nil
	}
	target := n.Get("returnTo")
	if target == nil || len(n.Fields) > 1 {
		return n.Errorf("ifRejected must be end, or name a step as in {returnTo: applicant}")
	}
	if s.node.Step.ReturnTo, err = name("returnTo", target); err == nil {
		s.returns = append(s.returns, s.at(target))
	}
	return err
}

func (s section) timeout(n *document.Node) (t model.Timeout, err error) {
	var written struct {
		After    string         `json:"after"`
		Do       *document.Node `json:"do"`
		Times    *document.Node `json:"times"`
		Calendar *document.Node `json:"calendar"`
	}
	if err := n.DecodeAs("a timeout", &written); err != nil {
		return t, err
	}
	t = model.Timeout{After: strings.TrimSpace(written.After), Times: 1}
	after := cmp.Or(n.Get("after"), n)
	start := time.Unix(0, 0)
	if due, err := (calendar.Frame{Now: start}).After(t.After); err != nil {
		return t, after.Errorf("a timeout needs after, and %v", err)
	} else if !due.After(start) {
		return t, after.Errorf("a timeout's after must be a second or longer")
	}
	actions := []model.TimeoutAction{model.Remind, model.Escalate, model.AutoApprove, model.ApproveTurn, model.AutoReject}
	if s.node.Step.Kind == flow.HandleStep {
		actions = actions[:len(actions)-1]
	}
	if t.Do, err = oneOf("a timeout's do", cmp.Or(written.Do, n), actions...); err != nil {
		return t, err
	}
	if t.Do == model.ApproveTurn && !s.node.Step.Vote.InOrder {
		return t, written.Do.Errorf("approveTurn is for a vote in order; use approve, which decides the whole round")
	}
	if written.Times != nil {
		if t.Do != model.Remind {
			return t, written.Times.Errorf("only a reminder repeats; to %s again, add another timeout", t.Do)
		}
		if t.Times, err = count("times", written.Times, mostReminders); err != nil {
			return t, err
		}
	}
	if written.Calendar != nil {
		t.Calendar, err = name("the calendar", written.Calendar)
	}
	return t, err
}

func (s section) fields(n *document.Node) error {
	if n.Fields == nil {
		return n.Errorf("fields must be a mapping, as in {amount: edit, salary: hidden}")
	}
	step, form := s.node.Step, s.process.Policy.Form
	step.Fields = make(map[string]flow.Access, len(n.Fields))
	for _, field := range n.Fields {
		access, err := oneOf("the access to a field", field.Value, flow.Read, flow.Edit, flow.Hidden)
		switch {
		case err != nil:
		case access == flow.Edit && step.Kind == flow.CopyStep:
			err = document.Coded(field.Value.Errorf("the receiver of a copy cannot edit"), "copyEdits")
		case access == flow.Edit && form != nil && form.Computed(field.Key):
			err = document.Coded(field.Value.Errorf("the field %q is computed, so nobody can edit it", field.Key), "editsComputed", "field", form.Label(field.Key))
		case access == flow.Edit && form != nil && !form.Has(field.Key):
			err = document.Coded(field.Value.Errorf("fields names %.200q, which is not in the form", field.Key), "accessField", "field", field.Key)
		default:
			_, err = s.variable("fields", &document.Node{Line: field.Line, Scalar: field.Key}, false)
		}
		s.check(err)
		step.Fields[field.Key] = access
	}
	return nil
}

func (s section) actions(n *document.Node) (err error) {
	step := s.node.Step
	open := []flow.ActionName{
		flow.ActApprove, flow.ActReject, flow.ActReturn, flow.ActTransfer, flow.ActDelegate, flow.ActAddSigner, flow.ActRemoveSigner, flow.ActTakeBack,
	}
	if step.Kind == flow.HandleStep {
		open = slices.Delete(open, 1, 2)
	}
	step.Actions, err = each(n, func(item *document.Node) (flow.ActionName, error) { return oneOf("an action", item, open...) })
	passesInTime := slices.ContainsFunc(step.Timeouts, func(t model.Timeout) bool { return t.Do == model.AutoApprove || t.Do == model.ApproveTurn })
	if err == nil && !slices.Contains(step.Actions, flow.ActApprove) && !passesInTime {
		return n.Errorf("it could never pass; add approve to its actions")
	}
	return err
}
