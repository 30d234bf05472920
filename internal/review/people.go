package review

import (
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

// Directory says whom the names in a model stand for.
type Directory interface {
	// Finds reports whether a selector that has a fixed name finds someone who is active.
	Finds(model.Selector) (bool, error)
}

// vacancies has the code and the message for each kind of selector with a fixed name.
var vacancies = map[model.SelectorKind]struct{ code, message string }{
	model.ByUser:       {"unknownUser", "the user %.200q is disabled, or is not in the directory"},
	model.ByRole:       {"emptyRole", "nobody holds the role %.200q"},
	model.ByPost:       {"emptyPost", "nobody holds the post %.200q"},
	model.ByGroup:      {"emptyGroup", "nobody is in the group %.200q"},
	model.ByDepartment: {"emptyDepartment", "nobody is in the department %.200q"},
	model.ByLeaderOf:   {"noLeader", "nobody leads the department %.200q"},
}

// People warns of each user, role, group, post and department in a process that stands for nobody.
func People(p *model.Process, directory Directory) (problems flow.Problems) {
	defer func() { p.Written.Reword(problems) }()
	for n := range p.All() {
		said := map[model.Selector]bool{}
		for _, selector := range named(p, n) {
			selector.InApplicantsDepartment = false
			vacancy, fixed := vacancies[selector.Kind]
			if !fixed || said[selector] {
				continue
			}
			if len(problems) > flow.MaxProblems {
				return problems
			}
			found, err := directory.Finds(selector)
			if err != nil { // a directory that is down must not stop a deployment, nor tell a designer its secrets
				return append(problems, p.Root.Place().Warning("the directory did not answer, so the people that it names were not checked").Coded("directoryDown"))
			}
			if said[selector] = true; !found {
				problems = append(problems, n.Place().Warning(vacancy.message, selector.Name).Coded(vacancy.code, "name", selector.Name))
			}
		}
	}
	return problems
}

// named lists the people that a node names, those of a plain task as selectors too.
func named(p *model.Process, n *model.Node) (selectors []model.Selector) {
	add := func(kind model.SelectorKind, names ...string) {
		for _, name := range names {
			selectors = append(selectors, model.Selector{Kind: kind, Name: name})
		}
	}
	switch {
	case n == p.Root:
		selectors = slices.Concat(p.Policy.Managers, p.Policy.Starters)
		add(model.ByUser, p.StarterUsers...)
		add(model.ByGroup, p.StarterGroups...)
	case n.Step != nil:
		selectors = slices.Concat(n.Step.By, n.Step.Fallback)
	case n.Task != nil:
		add(model.ByUser, literals(n.Task.Assignee)...)
		add(model.ByUser, literals(n.Task.CandidateUsers...)...)
		add(model.ByGroup, literals(n.Task.CandidateGroups...)...)
	}
	return selectors
}

func literals(expressions ...*expr.Expression) (names []string) {
	for _, e := range expressions {
		if e != nil && e.IsLiteral() {
			names = append(names, strings.TrimSpace(e.Source()))
		}
	}
	return names
}
