package settings

import (
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

// The selectors that can be resolved before there is an instance, without a step, and at a step.
var (
	starterKeys  = strings.Fields("user role group post department leaderOf")
	managerKeys  = slices.Concat(starterKeys, strings.Fields("leader leaders reportsTo field leaderOfField expression"))
	approverKeys = slices.Concat(managerKeys, strings.Fields("applicant chosenBy nobody"))
)

// modifierKeys stand beside the key of a selector.
var modifierKeys = strings.Fields("within levels required")

func (s section) selectors(what string, n *document.Node, keys []string) ([]model.Selector, error) {
	if len(n.Items) > flow.MaxItems {
		return nil, n.Errorf("%s has more than %d entries", what, flow.MaxItems)
	}
	return each(n, func(item *document.Node) (model.Selector, error) {
		if item.Fields == nil {
			user, err := name("a user in "+what, item)
			if err == nil && strings.ContainsAny(user, ",，、") {
				s.report(s.at(item).place().Warning("%q is taken as one user; write several as [ann, bob], or this one as {user: ...}", user))
			}
			return model.Selector{Kind: model.ByUser, Name: user}, err
		}
		return s.selector(what, item, keys)
	})
}

func (s section) selector(what string, n *document.Node, keys []string) (selector model.Selector, err error) {
	fields := slices.DeleteFunc(slices.Clone(n.Fields), func(f document.Field) bool { return slices.Contains(modifierKeys, f.Key) })
	if len(fields) != 1 {
		return selector, n.Errorf("each selector in %s has one key, as in {role: finance}; put several in a list", what)
	}
	key, value := fields[0].Key, fields[0].Value
	if !slices.Contains(keys, key) {
		return selector, n.Errorf("%s takes no selector %.60q; it takes %s", what, key, strings.Join(keys, ", "))
	}
	switch selector.Kind = model.SelectorKind(key); key {
	case "leader", "leaders", "reportsTo":
		selector.Level, err = count(key, value, flow.MaxNesting)
	case "field", "leaderOfField":
		selector.Name, err = s.variable(what, value, true)
	case "expression":
		selector.Expression, err = compile("the expression", value, expr.CompileBare)
	case "applicant", "nobody":
		if value.Scalar != true {
			err = value.Errorf("that selector is written as {%s: true}", key)
		}
	case "chosenBy":
		var who string
		selector.Kind = model.ChosenByApplicant
		if who, err = oneOf(key, value, "applicant", "previous"); who == "previous" {
			selector.Kind = model.ChosenByPrevious
		}
	default:
		selector.Name, err = name("the "+key, value)
	}
	if levels := n.Get("levels"); levels != nil && err == nil {
		if key != "leaderOf" && key != "leaderOfField" {
			return selector, levels.Errorf("levels goes only with leaderOf or leaderOfField")
		}
		selector.Level, err = count("levels", levels, flow.MaxNesting)
	}
	if required := n.Get("required"); required != nil && err == nil {
		if selector.Kind != model.ChosenByPrevious {
			return selector, required.Errorf("required goes only with chosenBy: previous")
		}
		err = required.DecodeAs("required", &selector.Required)
	}
	if within := n.Get("within"); within != nil && err == nil {
		if key != "role" && key != "group" && key != "post" || what == "starters" {
			return selector, within.Errorf("within narrows only a role, group or post, and not among starters")
		}
		_, err = oneOf("within", within, "applicantDepartment")
		selector.InApplicantsDepartment = true
	}
	return selector, err
}
