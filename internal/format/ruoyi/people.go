package ruoyi

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/foreign"
)

type selector struct {
	User       string `json:"user,omitempty"`
	Role       string `json:"role,omitempty"`
	Department string `json:"department,omitempty"`
	Expression string `json:"expression,omitempty"`
	ChosenBy   string `json:"chosenBy,omitempty"`
	Required   bool   `json:"required,omitempty"`
	Applicant  bool   `json:"applicant,omitempty"`
}

var lone = regexp.MustCompile(`^[$#]\{\s*([^{}]*?)\s*\}$`)

// inner gives what is inside a text that is one ${...}, or "".
func inner(text string) string {
	if match := lone.FindStringSubmatch(text); match != nil {
		return match[1]
	}
	return ""
}

func isStarter(text string) bool { return strings.EqualFold(inner(text), "initiator") }

// listsCandidates reports whether it is multi-instance over its own candidates, which a bean of RuoYi's looks up.
func (t task) listsCandidates() bool {
	return t.loop() != nil && strings.HasPrefix(inner(t.loop().Attr(flowable, "collection")), "multiInstanceHandler.getUser")
}

// users is the text that names them. As in Flowable, an assignee leaves the candidates nothing to claim.
func (t task) users() string {
	switch {
	case t.listsCandidates():
		return t.xml.Attr(flowable, "candidateUsers")
	case t.loop() == nil:
		return cmp.Or(t.xml.Attr(flowable, "assignee"), t.xml.Attr(flowable, "candidateUsers"))
	}
	collection := t.loop().Attr(flowable, "collection")
	return "${" + cmp.Or(inner(collection), collection) + "}"
}

func (t task) groups() string {
	if !t.listsCandidates() && (t.loop() != nil || t.xml.Attr(flowable, "assignee") != "") {
		return ""
	}
	return t.xml.Attr(flowable, "candidateGroups")
}

func (t task) namesNobody() bool { return t.users()+t.groups() == "" }

// isChosen reports whether RuoYi has the person before it pick its people, as it does for the variable approval.
func (t task) isChosen() bool { return t.namesNobody() || inner(t.users()) == "approval" }

func (r *rewriter) people(t task) (by []selector) {
	users, groups := t.users(), t.groups()
	switch expression := inner(users); {
	case t.loop() != nil && !t.listsCandidates() && !t.asksEachItem(), expr.IsTemplate(groups), expr.IsTemplate(users) && expression == "":
		t.Lack("", "ruoyiPeople", "its people are neither a list of ids nor one expression that gives users; name them in a designer")
		return nil
	case isStarter(users):
		by = []selector{{Applicant: true}}
	case expression != "":
		by = []selector{{Expression: expression}}
		r.noteSupplied(expression)
	default:
		for _, id := range foreign.Split(users) {
			by = append(by, selector{User: id})
		}
	}
	for _, group := range foreign.Split(groups) {
		switch t.xml.Attr(flowable, "dataType") {
		case "DEPTS":
			by = append(by, selector{Department: strings.TrimPrefix(group, "DEPT")})
		case "ROLES":
			by = append(by, selector{Role: strings.TrimPrefix(group, "ROLE")})
		default:
			by = append(by, selector{Role: group})
		}
	}
	return by
}

// asksEachItem reports whether the items of its loop are its people.
func (t task) asksEachItem() bool {
	item := t.loop().Attr(flowable, "elementVariable")
	return item != "" && inner(cmp.Or(t.xml.Attr(flowable, "assignee"), t.xml.Attr(flowable, "candidateUsers"))) == item
}

func (r *rewriter) noteSupplied(expression string) {
	compiled, err := expr.CompileBare(expression)
	if err != nil { // the reader of the result refuses it
		return
	}
	for _, name := range compiled.Variables() {
		if name != "execution" && !starterVariable.MatchString(name) {
			r.supplied = append(r.supplied, name)
		}
	}
}
