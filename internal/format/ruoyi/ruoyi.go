// Package ruoyi imports the BPMN of RuoYi-Flowable and RuoYi-Flowable-Plus. Their Java code, and not Flowable,
// knows who started a request, what a candidate group stands for, and how to reject. So their user tasks become steps.
package ruoyi

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

const flowable = bpmn.FlowableNamespace

// marks are the attributes, with their values, by which the two designers say what a task's people are.
var marks = map[string][]string{
	"dataType": {"USERS", "ROLES", "DEPTS", "INITIATOR", "fixed", "dynamic"},
	"userType": {"assignee", "candidateUsers", "candidateGroups"},
}

// Matches reports whether a user task of a BPMN file has one of these marks.
func Matches(file flow.Resource) bool {
	if text := document.Text(file.Content); !bytes.Contains(text, []byte(":dataType")) && !bytes.Contains(text, []byte(":userType")) {
		return false // most files need not be parsed twice
	}
	draft, err := bpmn.Open(file.Name, file.Content)
	return err == nil && slices.ContainsFunc(draft.Processes(), isMarked)
}

func isMarked(e *bpmn.Element) bool {
	for name, values := range marks {
		if e.Is("userTask") && slices.Contains(values, e.Attr(flowable, name)) {
			return true
		}
	}
	return slices.ContainsFunc(e.Children, isMarked)
}

// Translate imports a file that [Matches]. The error, a *flow.Error, is for one whose result would hide a fault.
func Translate(file flow.Resource) (foreign.Import, error) {
	draft, err := bpmn.Open(file.Name, file.Content)
	if err != nil {
		return foreign.Import{}, err
	}
	var report foreign.Report
	for _, process := range draft.Processes() {
		if isMarked(process) {
			(&rewriter{Draft: draft, report: &report}).process(process)
		}
	}
	xml, origin := draft.Print()
	return report.Finish(file.Name, foreign.Import{BPMN: xml, Origin: origin})
}

// rewriter turns one process into ours, in place.
type rewriter struct {
	*bpmn.Draft
	report   *foreign.Report
	supplied []string // the variables that name people, which only a program is meant to set
}

func (r *rewriter) part(e *bpmn.Element) foreign.Part {
	return foreign.Part{Report: r.report, Doc: &document.Node{Line: e.Line}, Place: model.Place{Kind: e.Local, ID: r.ID(e)}}
}

func (r *rewriter) process(process *bpmn.Element) {
	p := r.part(process)
	p.Warn("", "ruoyiBpmn", "it is read as RuoYi's: its user tasks become steps, at which a rejection ends the request. "+
		"Its forms are not in the file, and a step that finds nobody goes to its managers, so give it both")
	process.SetAttr(bpmn.AssentNamespace, "approval", "true")
	if category := process.Attr(flowable, "processCategory"); category != "" {
		process.SetAttr(flowable, "processCategory", "")
		r.Root.SetAttr("", "targetNamespace", category)
	}
	r.scope(process)
	starter := starterVariableIn(process)
	for _, start := range process.All("startEvent") {
		start.SetAttr(flowable, "initiator", cmp.Or(start.Attr(flowable, "initiator"), starter))
	}
	for _, end := range process.All("endEvent") { // one may stand for a refusal, so none can be taken for an approval
		end.SetAttr(bpmn.AssentNamespace, "outcome", cmp.Or(end.Attr(bpmn.AssentNamespace, "outcome"), string(flow.Completed)))
	}
	if r.supplied != nil {
		p.ProgramOnly(r.supplied)
		foreign.Extend(process, foreign.Settings(`{"programOnly": true}`))
	}
}

func (r *rewriter) scope(parent *bpmn.Element) {
	flows := foreign.FlowsOf(parent)
	undecided := r.undecided(parent, flows)
	for _, child := range parent.Children {
		switch {
		case child.Is("userTask"):
			r.userTask(task{r.part(child), child}, flows, undecided)
		case child.Is("subProcess"), child.Is("transaction"):
			r.scope(child)
		}
	}
}

// undecided finds the nodes of a process that a request can reach with nobody asked but its applicant.
func (r *rewriter) undecided(scope *bpmn.Element, flows foreign.Flows) map[string]bool {
	asks, reached := map[string]bool{}, map[string]bool{}
	var open []string
	for _, e := range scope.Children {
		switch {
		case e.Is("userTask"):
			asks[r.ID(e)] = !task{r.part(e), e}.isApplication(flows)
		case e.Is("startEvent") && scope.Is("process"):
			open = append(open, r.ID(e))
		}
	}
	for ; len(open) > 0; open = open[1:] {
		for _, f := range flows.Leaving[open[0]] {
			to := f.Ref("targetRef")
			if !reached[to] && !asks[to] {
				open = append(open, to)
			}
			reached[to] = true
		}
	}
	return reached
}

// starterVariable matches the names under which RuoYi's code sets the starter's id.
var starterVariable = regexp.MustCompile(`\b(initiator|INITIATOR)\b`)

// starterVariableIn gives the one that an expression reads, or "".
func starterVariableIn(e *bpmn.Element) string {
	texts := []string{e.Text, e.Attr("", "expression")}
	for _, name := range []string{"expression", "skipExpression", "assignee", "candidateUsers"} {
		texts = append(texts, e.Attr(flowable, name))
	}
	for _, text := range texts {
		if name := starterVariable.FindString(text); name != "" && expr.IsTemplate(text) {
			return name
		}
	}
	for _, child := range e.Children {
		if name := starterVariableIn(child); name != "" {
			return name
		}
	}
	return ""
}
