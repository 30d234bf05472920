package yudao

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/foreign"
)

// The strategies that need more than a line in listed.
const (
	leadersFromDepartments = 23
	chosenByApprover       = 34
	chosenByStarter        = 35
	theStarter             = 36
	leaderAtLevel          = 37
	leadersUpToLevel       = 38
	usersInField           = 50
	leadersFromField       = 51
	byExpression           = 60
)

// listed gives the selector of each strategy whose parameter is a list of ids.
var listed = map[int]string{10: "role", 20: "department", 21: "leaderOf", 22: "post", 30: "user", 40: "group"}

const param = "candidateParam"

var (
	starterBean = regexp.MustCompile(`^bpmTaskAssignStartUserExpression\.calculateUsers\(\s*execution\s*\)$`)
	leaderBean  = regexp.MustCompile(`^bpmTaskAssignLeaderExpression\.calculateUsers\(\s*execution\s*,\s*([0-9]+)\s*\)$`)
)

// people translates a candidate strategy. One that cannot be gives nobody, which no step may have.
func (p part) people() []mapping {
	const key = "candidateStrategy"
	strategy := p.number(key)
	if kind := listed[strategy]; kind != "" {
		return p.selectors(kind, p.needed(p.Names(param)))
	}
	switch strategy {
	case chosenByApprover:
		return []mapping{p.mapping().text("chosenBy", "previous").flag("required", true)}
	case chosenByStarter:
		return p.selectors("chosenBy", []string{"applicant"})
	case theStarter:
		return p.starter()
	case leaderAtLevel:
		return p.levels("leader", p.Text(param), p.mapping())
	case leadersUpToLevel:
		return p.levels("leaders", p.Text(param), p.mapping())
	case usersInField:
		if p.Text(param) == startUserVariable {
			return p.starter()
		}
		return p.selectors("field", p.needed(p.Names(param)))
	case leadersFromDepartments, leadersFromField:
		kind := "leaderOf"
		if strategy == leadersFromField {
			kind = "leaderOfField"
		}
		names, levels, _ := strings.Cut(p.Text(param), "|")
		return p.levels("levels", levels, p.selectors(kind, p.needed(foreign.Split(names)))...)
	case byExpression:
		return p.computed()
	case 0:
		p.Lack(key, "yudaoNoStrategy", "it has no candidateStrategy, and in yudao nothing else names its people")
	default:
		p.Lack(key, "yudaoStrategy", "the candidateStrategy %d is not known, and may be a fork's own; name its people in a designer", strategy)
	}
	return nil
}

func (p part) needed(names []string) []string {
	if len(names) == 0 {
		p.Lack(param, "yudaoNoParam", "its candidateStrategy needs a candidateParam, and has none")
	}
	return names
}

func (p part) selectors(kind string, names []string) (selectors []mapping) {
	for _, name := range names {
		selectors = append(selectors, p.mapping().text(kind, name))
	}
	return selectors
}

func (p part) levels(key, text string, selectors ...mapping) []mapping {
	levels, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		p.Lack(param, "yudaoLevels", "the candidateParam %.80q must end in a number of levels", p.Text(param))
		return nil
	}
	for _, selector := range selectors {
		selector.number(key, levels)
	}
	return selectors
}

// hasNoPrevious is for a node before which nobody decides. Left to the previous approver's choice, it would find nobody, and might pass.
func (p part) hasNoPrevious() {
	if strategy := p.Get("candidateStrategy"); foreign.Scalar(strategy) == strconv.Itoa(chosenByApprover) {
		strategy.Scalar = strconv.Itoa(chosenByStarter)
		p.Warn("candidateStrategy", "yudaoNoPrevious", "no approver comes before it, so the applicant chooses its people")
	}
}

// starter names the applicant. Our selector for that always asks them, where yudao still applies the step's rule.
func (p part) starter() []mapping {
	if p.number(starterRule) > 1 {
		return p.selectors("expression", []string{startUser})
	}
	return []mapping{p.mapping().flag("applicant", true)}
}

func (p part) computed() []mapping {
	if !expr.IsTemplate(p.Text(param)) { // plain text is its own value
		return p.selectors("user", p.needed(p.Names(param)))
	}
	text := p.bare(param)
	if starterBean.MatchString(text) {
		return p.starter()
	}
	if match := leaderBean.FindStringSubmatch(text); match != nil {
		return p.levels("leader", match[1], p.mapping())
	}
	if compiled, err := expr.CompileBare(text); err == nil && len(compiled.Functions()) > 0 {
		p.Lack(param, "yudaoJava", "its people come from the Java method %.120s, which is not run; name them in a designer, or pass them in a variable", compiled.Functions()[0])
		return nil
	}
	return p.selectors("expression", []string{text})
}
