package jeeflow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/model"
)

type selector struct {
	User          string `json:"user,omitempty"`
	Role          string `json:"role,omitempty"`
	Field         string `json:"field,omitempty"`
	LeaderOfField string `json:"leaderOfField,omitempty"`
	Expression    string `json:"expression,omitempty"`
	ChosenBy      string `json:"chosenBy,omitempty"`
	Leader        int    `json:"leader,omitempty"`
	Applicant     bool   `json:"applicant,omitempty"`
}

// people says who is asked at a task.
func (t *translation) people(n *node, s *settings) {
	assignees, handler := n.properties.Names("assignee"), n.properties.Text("assignmentHandler")
	switch {
	case len(assignees) > flow.MaxItems:
		n.fault("jeeflowCrowd", "it has more than %d assignees; name a role instead", flow.MaxItems)
		return
	case assignees != nil:
		if s.By = t.assignees(n, assignees); handler != "" {
			n.warn("jeeflowAssigneeCounts", "its assignee counts, as in jeeflow's Java port, and its assignmentHandler %.200q does not", handler)
		}
	case handler != "":
		s.By = []selector{t.handled(n, handler)}
	}
	chooser := "previous"
	if n.first {
		chooser = "applicant"
	}
	switch offered := n.candidates(assignees); {
	case s.By == nil:
		s.By = []selector{{ChosenBy: chooser}}
		n.warn("jeeflowNobody", "it names nobody, so its people are chosen (chosenBy: %s), from everyone and not from a list of candidates", chooser)
		return
	case offered == "":
	case n.first:
		n.warn("jeeflowCandidates", "its candidates %.200q are not offered, so it keeps its own people; to have the applicant choose, give it by: {chosenBy: applicant}", offered)
	default:
		s.By, s.IfNobody = []selector{{ChosenBy: chooser}}, s.By
		n.warn("jeeflowPreviousChooses", "the previous approver may choose its people, from everyone and not only from %.200q; otherwise it keeps its own", offered)
	}
	if s.IfApplicant = model.AskApplicant; n.picks != nil { // jeeflow makes no exception of them
		s.IfApplicant = model.ApplicantLeader
		n.warn("jeeflowOwnApprover", "if an applicant names themself in %.200q, their leader is asked, where jeeflow lets them pass their own request", strings.Join(n.picks, ","))
	}
}

// candidates lists the choices that a task offers beyond its assignees.
func (n *node) candidates(assignees []string) string {
	assigned := map[string]bool{}
	for _, name := range assignees {
		assigned[name] = true
	}
	both := func(key string) []string { return append(n.properties.Names(key), n.field.Names(key)...) }
	users := slices.DeleteFunc(both("candidateUsers"), func(user string) bool { return assigned[user] })
	return strings.Join(slices.Concat(users, both("candidateGroups"), both("candidateHandler")), ",")
}

var variableName = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)

var applicantNames = []string{"applicant", "u_userId", "apply.operator"}

// asksApplicant reports whether a task is the applicant's alone.
func (n *node) asksApplicant() bool {
	names := n.properties.Names("assignee")
	return len(names) == 1 && slices.Contains(applicantNames, names[0]) || names == nil && builtIn(n.properties.Text("assignmentHandler")) == operatorHandler
}

// assignees reads names that jeeflow takes for a variable if there is one, and else for a user.
func (t *translation) assignees(n *node, names []string) (by []selector) {
	var either, users, passed []string
	for _, name := range names {
		switch {
		case slices.Contains(applicantNames, name):
			by = append(by, selector{Applicant: true})
		case strings.HasPrefix(name, taskFieldPrefix):
			by, passed = append(by, selector{Field: name}), append(passed, name)
		case t.variables[name] || strings.HasPrefix(name, fieldPrefix):
			by, n.picks = append(by, selector{Field: name}), append(n.picks, name)
		case !variableName.MatchString(strings.TrimSuffix(name, ".operator")): // Snaker, from which jeeflow comes, names variables so
			if by = append(by, selector{User: name}); strings.ContainsAny(name, "，、；; ") {
				n.warn("jeeflowOneUser", "as in jeeflow, its assignee %.200q is one user; only a comma parts several", name)
			}
		case t.variables != nil:
			by, users = append(by, selector{User: name}), append(users, name)
		default:
			by, either = append(by, selector{Expression: firstOf([]string{name}, expr.Quote(name))}), append(either, name)
		}
	}
	t.steerable = t.steerable || t.fields == nil && len(either)+len(passed) > 0
	if passed != nil {
		n.warn("jeeflowPassed", "its assignee %.200q is for an earlier approver to set; with a form nobody can, and with none the program that starts it can too, "+
			"so give it by: {chosenBy: previous}", strings.Join(passed, ","))
	}
	if users != nil {
		n.warn("jeeflowUsers", "its assignee %.200q is taken for users and never for variables, since the form has no such field", strings.Join(users, ","))
	}
	if either != nil {
		n.warn("jeeflowVariableOrUser", "as in jeeflow, its assignee %.200q means a variable if the request has one, and else a user", strings.Join(either, ","))
	}
	return by
}

// taskFieldPrefix begins the variables that approvers fill in.
const taskFieldPrefix = "tf_"

// assigningTaskFields lists those of them that name people.
func (t *translation) assigningTaskFields() (names []string) {
	for _, n := range t.nodes {
		for _, name := range foreign.Split(foreign.Scalar(n.properties.Get("assignee"))) {
			if strings.HasPrefix(name, taskFieldPrefix) {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// firstOf is an expression for the first of some variables that is set.
func firstOf(variables []string, otherwise string) string {
	for _, name := range slices.Backward(variables) {
		otherwise = "var:getOrDefault(" + expr.Quote(name) + ", " + otherwise + ")"
	}
	return otherwise
}

const operatorHandler = "OperatorAssignmentHandler"

// builtIn gives the bare name of one of jeeflow's own handlers, which its ports keep in different packages.
func builtIn(class string) string {
	if !strings.HasPrefix(class, "com.mldong.") {
		return ""
	}
	return bareName(class)
}

func (t *translation) handled(n *node, class string) selector {
	const (
		ofApplicant = "the applicant's department, where jeeflow takes that of whoever acted last"
		supervising = "a department has no supervising leader here, so the leader of the department above is asked"
	)
	switch builtIn(class) {
	case operatorHandler:
		return selector{Applicant: true}
	case "FormFieldAssigneeHandler":
		return t.formField(n)
	case "FormDeptLeaderAssignmentHandler":
		if field := t.fieldOf(n); field != "" {
			n.picks = []string{field}
			return selector{LeaderOfField: field}
		}
	case "TaskRoleAssigneeHandler":
		return selector{Role: n.given}
	case "ApplicantDeptLeaderAssignmentHandler":
		return selector{Leader: 1}
	case "DeptLeaderAssignmentHandler":
		n.warn("jeeflowLeader", "it asks the leader of %s", ofApplicant)
		return selector{Leader: 1}
	case "ApplicantDeptMainLeaderAssignmentHandler":
		n.warn("jeeflowSupervisor", "%s", supervising)
		return selector{Leader: 2}
	case "DeptMainLeaderAssignmentHandler":
		n.warn("jeeflowActorSupervisor", "%s; it goes by %s", supervising, ofApplicant)
		return selector{Leader: 2}
	}
	call := hostCall(class)
	n.warn("jeeflowAssignmentHandler", "its assignmentHandler %.200q became the call %.200s; register a host function that gives the users, or name them in by", class, call)
	return selector{Expression: call}
}

var trailingNumber = regexp.MustCompile(`_[0-9]+$`)

// namesakes lists the variables that a handler looks in, which are named after the node. An id may end in # and a field.
func (n *node) namesakes() []string {
	names := []string{fieldPrefix + n.given, n.given}
	if at := strings.LastIndex(n.given, "#"); at >= 0 {
		names = append(names, n.given[at+1:], fieldPrefix+n.given[at+1:])
	}
	if base := trailingNumber.ReplaceAllString(n.given, ""); base != n.given {
		names = append(names, fieldPrefix+base, base)
	}
	return names
}

// fieldOf gives the first of them that the form has, or "".
func (t *translation) fieldOf(n *node) string {
	return cmp.Or(slices.DeleteFunc(n.namesakes(), func(name string) bool { return !t.variables[name] })...)
}

// formField finds the people in such a variable.
func (t *translation) formField(n *node) selector {
	names := n.namesakes()
	if n.picks = []string{cmp.Or(t.fieldOf(n), names[0])}; t.variables == nil {
		return selector{Expression: firstOf(names, "null")}
	}
	return selector{Field: n.picks[0]}
}
