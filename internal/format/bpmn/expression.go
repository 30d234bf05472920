package bpmn

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
)

var isTemplate = expr.IsTemplate

// expression compiles text, and gives nil only for none.
// One that does not compile is a fault, and its stand-in keeps it from also being reported as missing.
func (c cursor) expression(what, text string) *expr.Expression {
	if text == "" {
		return nil
	}
	compiled, err := expr.Compile(text)
	if err != nil {
		c.as(cmp.Or(c.problem, "badExpression")).fault("%s %s %v", what, excerpt(text), err)
		return expr.Constant(text)
	}
	return compiled
}

// condition compiles an expression that must yield true or false, which text never does.
func (c cursor) condition(what, text string) *expr.Expression {
	if text != "" && !isTemplate(text) {
		c.as("badCondition").fault("%s %q is plain text, which is neither true nor false; write it as ${...}", what, excerpt(text))
	}
	return c.as("badCondition").expression(what, text)
}

// formalCondition compiles the text of an element that may name another language.
func (c cursor) formalCondition(what string) *expr.Expression {
	// Modelers stamp a URI, usually XPath's, on expressions that are Java's all the same.
	language := c.attr("language")
	if c.setting("resource") != "" || c.text != "" && language != "" && !strings.EqualFold(language, "juel") && !strings.Contains(language, "://") {
		c.as("badCondition").fault("%s is a %.40s script, and scripts are not run; write it as ${...}", what, language)
		return expr.Constant(c.text)
	}
	return c.condition(what, c.text)
}

// label compiles the name or description of a task. Prose may hold a stray "${", so that is only a warning.
func (c cursor) label(what, text string) *expr.Expression {
	if text == "" {
		return nil
	}
	compiled, err := expr.Compile(text)
	switch {
	case err == nil && !isTemplate(text): // it keeps its white space, which compiling trims
	case err == nil:
		return compiled
	case strings.HasPrefix(err.Error(), "uses Java reflection"):
		c.fault("%s %s %v", what, excerpt(text), err)
	default:
		c.warn("%s %s %v, so it is shown as written", what, excerpt(text), err)
	}
	return expr.Constant(text)
}

var beanReference = regexp.MustCompile(`^[$#]\{\s*([\pL_][\pL\pN_]*)\s*\}$`)

// delegate returns the name under which the host stands in for a Java class or a bean.
func (c cursor) delegate(class, delegateExpression string) string {
	if class != "" {
		return class
	}
	match := beanReference.FindStringSubmatch(delegateExpression)
	if match == nil {
		c.fault("the delegate expression %s must be one name, as in ${sendInvoice}", excerpt(delegateExpression))
		return delegateExpression
	}
	return match[1]
}

// excerpt fits an expression on the one line of a problem.
func excerpt(text string) string {
	const limit = 120
	var short []rune
	for _, r := range text {
		if len(short) == limit {
			return string(short) + "..."
		}
		if r == '\n' || r == '\r' || r == '\t' {
			r = ' '
		}
		short = append(short, r)
	}
	return string(short)
}
