package jeeflow

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
)

// decide gives conditions to the edges that leave a decision.
func (t *translation) decide(n *node) {
	own := n.properties.Text("expr")
	var bare []*edge
	repeated := false
	for _, e := range n.out {
		condition := e.in("properties").Text("expr")
		if repeated = repeated || condition == own; condition == "" {
			bare = append(bare, e)
		}
		e.written.Condition = n.expression(condition)
	}
	if len(n.out)-len(bare) > 1 {
		n.warn("jeeflowFirstEdge", "only the first true edge is taken, where jeeflow's Java port takes all that are true")
	}
	handler := cmp.Or(n.properties.Text("handleClass"), n.properties.Text("decisionHandler"))
	switch {
	case len(bare) < 2 && handler != "":
		n.warn("jeeflowHandlerUnused", "its handler %.200q does not run; the conditions of its edges decide", handler)
	case len(bare) < 2 && own != "" && !repeated:
		n.warn("jeeflowExprUnused", "its own expr %.120q has no effect; the conditions of its edges decide", own)
	case len(bare) < 2:
	case own != "":
		n.warn("jeeflowExpr", "its expr %.120q must give the id of the next node", own)
		t.leadByName(n, bare, "("+n.expression(own)+")")
	case handler != "":
		call := hostCall(handler)
		n.warn("jeeflowHandler", "its handler %.200q became the call %.200s; register a host function that gives the id of the next node, or give the edges conditions", handler, call)
		t.leadByName(n, bare, call)
	default:
		n.warn("jeeflowDefaults", "several of its edges have no condition; as in jeeflow's Go port, only the first of them is ever taken")
		for _, e := range bare[1:] {
			e.written.Condition = "false"
		}
	}
}

// leadByName has each edge taken when an expression gives the id of its target.
func (t *translation) leadByName(n *node, edges []*edge, expression string) {
	for _, e := range edges {
		if e.written.Condition = "false"; t.repeats(n, len(expression)) {
			e.written.Condition = expression + " == " + expr.Quote(e.to.given)
		}
	}
}

var notInName = regexp.MustCompile(`[^\pL\pN_]+`)

// hostCall calls the host function that is named like a class without its package.
func hostCall(class string) string {
	return notInName.ReplaceAllString(bareName(class), "_") + "(execution)"
}

func bareName(class string) string { return class[strings.LastIndexAny(class, ".$")+1:] }

// token matches a text in SpEL's quotes, or a name with what marks it as a variable or a property.
var token = regexp.MustCompile(`'(?:[^']|'')*'|"(?:[^"]|"")*"|[#.]?[\pL_][\pL\pN_]*`)

var (
	// systemVariables are those of jeeflow's that have a counterpart.
	systemVariables = map[string]string{
		"u_userId": "applicant.id", "u_realName": "applicant.name", "u_deptId": "applicant.department", "BUSINESS_NO": "execution.processInstanceBusinessKey",
	}
	// afterApproval are the values that these have once a step has passed, which is the only way that a request goes on.
	afterApproval  = map[string]string{"submitType": "1", "countersignDisagreeFlag": "0"}
	unsetVariables = strings.Fields("u_deptName u_postId u_postName autoGenTitle taskName tf_approvalComment tf_approvalAttachment")
	keywords       = strings.Fields("and or not true false null eq ne lt le gt ge div mod")
)

// expression turns SpEL into our language. What has no counterpart stays, for the reader of the graph to refuse.
func (e element) expression(text string) string {
	if inner, ok := strings.CutSuffix(text, "}"); ok && (strings.HasPrefix(text, "${") || strings.HasPrefix(text, "#{")) {
		text = inner[2:]
	}
	if strings.Contains(token.ReplaceAllString(text, ""), "/") {
		e.warn("jeeflowDivision", "%.120q divides exactly, where jeeflow's Java port drops the remainder of two whole numbers", text)
	}
	return token.ReplaceAllStringFunc(text, func(word string) string {
		switch name, first := strings.TrimPrefix(word, "#"), word[:1]; {
		case first == "'" || first == `"`:
			return expr.Quote(strings.ReplaceAll(word[1:len(word)-1], first+first, first))
		case slices.Contains(keywords, strings.ToLower(word)):
			return strings.ToLower(word)
		case systemVariables[name] != "":
			return systemVariables[name]
		case afterApproval[name] != "":
			e.warn("jeeflowAfterApproval", "%s is taken as %s, since a rejection ends the request and never reaches a decision", name, afterApproval[name])
			return afterApproval[name]
		case slices.Contains(unsetVariables, name):
			e.warn("jeeflowUnset", "it reads %s, which is not set here; a request that reaches it is refused unless it has that variable", name)
			return name
		default:
			return name
		}
	})
}
