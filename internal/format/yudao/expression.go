package yudao

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
)

const (
	startUserVariable = "PROCESS_START_USER_ID"
	// startUser is not applicant.id, for which a submitted variable of that name could stand in.
	startUser = "execution.startUserId"

	// A text that is never closed runs to the end, so that it is not searched again from each of its quotes.
	quotedText = `(?s:'(?:[^'\\]|\\.)*(?:'|\\?$)|"(?:[^"\\]|\\.)*(?:"|\\?$))`
	argument   = `(?:` + quotedText + `|[^()'"])*`
	systemName = `(?:PROCESS_(?:START_USER_ID|START_TIME|STATUS|REASON|DEFINITION_NAME|SKIP_START_USER_NODE|(?:START|APPROVE)_USER_SELECT_ASSIGNEES)` +
		`|TASK_(?:STATUS|REASON|SIGN_PIC_URL)|RETURN_FLAG_\w+|NEED_SIMULATE_TASK_IDS|_FLOWABLE_SKIP_EXPRESSION_ENABLED)\b`
	varFunction = `\b(?:vars?|variables):`
)

// Each pattern also matches a quoted text, so that it passes over what is inside one.
var (
	conversion = regexp.MustCompile(`([=!]=\s*)?` + varFunction + `convertByType\([^,()]*,(` + argument + `)\)|` + quotedText)
	systemRead = regexp.MustCompile(`(?:` + varFunction + `|\bexecution\.)(\w+)\(\s*['"]?(` + systemName + `)['"]?` + argument + `\)|` +
		quotedText + `|(\.?[\pL_$][\pL\pN_$]*)`)
	startUserTest = regexp.MustCompile(`\bexecution\.startUserId\s*(==|!=|eq|ne)\s*([0-9]+)(\s*(?:[)}&|?:]|and\b|or\b|$))|` + quotedText)

	isSystem = regexp.MustCompile(`^` + systemName + `$`).MatchString
	isNumber = regexp.MustCompile(`^-?[0-9]+(\.[0-9]+)?$`).MatchString
	isName   = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`).MatchString
)

// replace rewrites the matches that have a group, and so leaves the quoted texts.
func replace(pattern *regexp.Regexp, text string, with func(groups []string) string) string {
	return pattern.ReplaceAllStringFunc(text, func(match string) string {
		if groups := pattern.FindStringSubmatch(match); cmp.Or(groups[1:]...) != "" {
			return with(groups)
		}
		return match
	})
}

// expression rewrites what only yudao's engine knows: its function convertByType, and its system variables.
func (p part) expression(key, text string) string {
	text = replace(conversion, text, func(groups []string) string {
		equality, value := groups[1], strings.TrimSpace(groups[2])
		if equality != "" && isNumber(value) {
			value = expr.Quote(value)
		}
		return equality + value
	})
	text = replace(systemRead, text, func(groups []string) string {
		function, name := groups[1], cmp.Or(groups[2], groups[3])
		switch {
		case !isSystem(name):
			return groups[0]
		case !slices.Contains([]string{"", "get", "getOrDefault", "getVariable"}, function):
			p.Fault(key, "yudaoSystemCall", "%s cannot be given the system variable %s; compare it with == or !=", function, name)
		}
		return p.system(key, name)
	})
	// An id is text here, and one that is not all digits could not be compared with a number.
	return replace(startUserTest, text, func(groups []string) string {
		return startUser + " " + groups[1] + " " + expr.Quote(groups[2]) + groups[3]
	})
}

func (p part) system(key, name string) string {
	switch name {
	case startUserVariable:
		return startUser
	case "PROCESS_START_TIME":
		p.Warn(key, "yudaoStartTime", "%s is a date, which is written in ISO 8601 and UTC", name)
		return "execution.startTime"
	case "PROCESS_STATUS":
		if p.approved {
			return "2"
		}
		p.Warn(key, "yudaoStatus", "%s is replaced by 1, as an instance that evaluates it is running", name)
		return "1"
	case "PROCESS_REASON":
		p.Warn(key, "yudaoReason", "%s is replaced by null, as only an instance that has been stopped has a reason", name)
		return "null"
	case "_FLOWABLE_SKIP_EXPRESSION_ENABLED":
		return "true"
	}
	p.Fault(key, "yudaoVariable", "it reads yudao's variable %s, which is not kept here; use a field of the form", name)
	return "null"
}

// bare reads a ${...} as the expression inside it.
func (p part) bare(key string) string {
	text := p.Text(key)
	if expr.IsTemplate(text[:min(2, len(text))]) && strings.HasSuffix(text, "}") {
		text = strings.TrimSpace(text[2 : len(text)-1])
	}
	return p.expression(key, text)
}

// variable reads a variable that may be missing.
func (p part) variable(key, name string) string {
	if isSystem(name) {
		return p.system(key, name)
	}
	return "var:get(" + expr.Quote(name) + ")"
}

func template(expression string) string { return "${" + expression + "}" }

// literal keeps a text from being evaluated, also where a template follows it.
func literal(text string) string {
	if expr.IsTemplate(text) || strings.HasSuffix(text, `\`) {
		return template(expr.Quote(text))
	}
	return text
}

// condition reads an expression or groups of rules. It gives "" if the part has neither.
func (p part) condition() string {
	kind := p.code("conditionType", 2)
	if kind == 1 || kind == 0 && p.Has("conditionExpression") {
		return p.bare("conditionExpression")
	}
	groups := p.group("conditionGroups")
	var tests []string
	for _, group := range groups.list("conditions") {
		var rules []string
		for _, rule := range group.list("rules") {
			rules = append(rules, rule.rule())
		}
		if test := group.connect(rules); len(rules) > 1 && len(groups.Get("conditions").Items) > 1 {
			tests = append(tests, "("+test+")")
		} else if test != "" {
			tests = append(tests, test)
		}
	}
	return groups.connect(tests)
}

func (p part) connect(tests []string) string {
	if p.flag("and") {
		return strings.Join(tests, " && ")
	}
	return strings.Join(tests, " || ")
}

func (p part) rule() string {
	name, operator, right := p.Text("leftSide"), p.Text("opCode"), p.Text("rightSide")
	if name == "" {
		p.Fault("leftSide", "badCondition", "one of its rules names no field")
	}
	switch operator {
	case "==", "!=", ">", ">=", "<", "<=":
		// Text equals the number that it spells, where a number could not be compared with a choice such as "other".
		if !isNumber(right) || operator == "==" || operator == "!=" {
			right = expr.Quote(right)
		}
		return p.expression("leftSide", p.variable("leftSide", name)+" "+operator+" "+right)
	case "contain", "!contain":
		test := "var:contains(" + expr.Quote(name) + ", " + expr.Quote(right) + ")"
		if isNumber(right) { // a list may hold it as a number or as text
			test = "var:containsAny(" + expr.Quote(name) + ", " + expr.Quote(right) + ", " + right + ")"
		}
		return strings.TrimSuffix(operator, "contain") + p.expression("leftSide", test)
	}
	p.Fault("opCode", "badCondition", "the opCode %.40q is not one of ==, !=, >, >=, <, <=, contain and !contain", operator)
	return "false"
}
