// Package assign turns selectors into people.
package assign

import (
	"fmt"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// highest bounds a climb through departments or superiors, in case a host's directory has a cycle.
const highest = 256

// Directory is what selectors ask about people.
type Directory interface {
	Users(ids []string) ([]flow.User, error)
	Department(id string) (flow.Department, bool, error)
	Members(kind flow.MembershipKind, id string) ([]flow.User, error)
}

// Request is whose request people are being found for.
type Request struct {
	Directory
	Applicant  string
	Department string // that they apply from
	// Data returns the ids that a field, an expression or a choice holds.
	Data func(model.Selector) ([]string, error)
}

// named is someone whom a selector found.
type named struct {
	id        string
	leads     string // the department that they were found as the leader of
	requested bool   // the selector asks for the applicant as such
}

// People returns the active people of some selectors, in order and without repeats.
func (r Request) People(selectors []model.Selector) ([]string, error) {
	people, _, err := r.Seats(selectors, model.AskApplicant)
	return people, err
}

// Seats is People under a step's rule for the applicant. It reports whether the applicant's seat is to pass by itself.
func (r Request) Seats(selectors []model.Selector, rule model.IfApplicant) (people []string, passes bool, err error) {
	var found []named
	for _, selector := range selectors {
		more, err := r.find(selector)
		if found = append(found, more...); err != nil {
			return nil, false, err
		}
	}
	if slices.ContainsFunc(found, func(n named) bool { return n.requested }) {
		rule = model.AskApplicant
	}
	people, passes, err = r.seat(found, rule)
	if rule == model.SkipApplicant && len(people) == 0 && err == nil {
		return r.seat(found, model.PassApplicant)
	}
	return people, passes, err
}

func (r Request) seat(found []named, rule model.IfApplicant) (people []string, passes bool, err error) {
	seen := map[string]bool{"": true}
	for _, n := range found {
		if n.id == r.Applicant && n.id != "" {
			passes = rule == model.PassApplicant
			if n.id, err = r.replaceApplicant(n, rule); err != nil {
				return nil, false, err
			}
		}
		if !seen[n.id] {
			seen[n.id], people = true, append(people, n.id)
		}
	}
	users, err := r.Users(people)
	people = people[:0]
	for _, user := range users {
		if !user.Disabled {
			people = append(people, user.ID)
		}
	}
	return people, passes, err
}

func (r Request) replaceApplicant(n named, rule model.IfApplicant) (string, error) {
	switch {
	case rule == model.DropApplicant, rule == model.SkipApplicant:
		return "", nil
	case rule == model.ApplicantLeader && n.leads != "":
		return activeLeaderAbove(r.Directory, n.leads, n.id)
	case rule == model.ApplicantLeader:
		return activeLeaderAbove(r.Directory, r.Department, n.id)
	}
	return n.id, nil
}

// activeLeaderAbove is the nearest of [LeadersAbove] who is not disabled.
func activeLeaderAbove(d Directory, department, person string) (string, error) {
	leaders, err := LeadersAbove(d, department, person)
	if at := slices.IndexFunc(leaders, func(leader flow.User) bool { return !leader.Disabled }); at >= 0 {
		return leaders[at].ID, nil
	}
	return "", err
}

// LeadersAbove returns the leaders from a department upwards, but for the given person.
func LeadersAbove(d Directory, department, person string) ([]flow.User, error) {
	line, err := Line(d, department, highest)
	if err != nil {
		return nil, err
	}
	var leaders []string
	for _, above := range line {
		if above.Leader != "" && above.Leader != person {
			leaders = append(leaders, above.Leader)
		}
	}
	return d.Users(leaders)
}

// Line returns a department and those above it, up to some number of levels.
func Line(d Directory, id string, levels int) (line []flow.Department, _ error) {
	for id != "" && len(line) < min(levels, highest) {
		department, listed, err := d.Department(id)
		if err != nil || !listed {
			return line, err
		}
		line, id = append(line, department), department.Parent
	}
	return line, nil
}

func (r Request) find(s model.Selector) ([]named, error) {
	switch s.Kind {
	case model.ByNobody:
		return nil, nil
	case model.ByUser:
		return []named{{id: s.Name}}, nil
	case model.ByApplicant:
		return []named{{id: r.Applicant, requested: true}}, nil
	case model.ByRole, model.ByGroup, model.ByPost, model.ByDepartment:
		return r.members(s)
	case model.ByLeader, model.ByLeaders:
		line, err := Line(r.Directory, r.Department, s.Level)
		if s.Kind == model.ByLeader && len(line) > 0 {
			line = line[len(line)-1:]
		}
		return leaders(line), err
	case model.ByLeaderOf:
		return r.leadersOf([]string{s.Name}, s.Level)
	case model.ByReportsTo:
		return r.superior(s.Level)
	case model.ByLeaderOfField:
		departments, err := r.Data(s)
		if err != nil {
			return nil, err
		}
		return r.leadersOf(departments, s.Level)
	case model.ByField, model.ByExpression, model.ChosenByApplicant, model.ChosenByPrevious:
		ids, err := r.Data(s)
		found := make([]named, len(ids))
		for i, id := range ids {
			found[i].id = id
		}
		return found, err
	}
	return nil, fmt.Errorf("there is no selector %q", s.Kind)
}

func (r Request) members(s model.Selector) (found []named, _ error) {
	users, err := r.Members(flow.MembershipKind(s.Kind), s.Name)
	for _, user := range users {
		if !s.InApplicantsDepartment || slices.Contains(user.Departments, r.Department) {
			found = append(found, named{id: user.ID})
		}
	}
	return found, err
}

func leaders(departments []flow.Department) (found []named) {
	for _, department := range departments {
		found = append(found, named{id: department.Leader, leads: department.ID})
	}
	return found
}

func (r Request) leadersOf(departments []string, levels int) (found []named, _ error) {
	for _, id := range departments {
		line, err := Line(r.Directory, id, max(levels, 1))
		if found = append(found, leaders(line)...); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (r Request) superior(levels int) ([]named, error) {
	id := r.Applicant
	for level := 0; level < min(levels, highest) && id != ""; level++ {
		users, err := r.Users([]string{id})
		if err != nil {
			return nil, err
		}
		id = users[0].ReportsTo
	}
	return []named{{id: id}}, nil
}

// ReadsData reports whether a selector's people depend on what the instance will hold when it gets there.
func ReadsData(s model.Selector) bool {
	return s.Kind == model.ByField || s.Kind == model.ByLeaderOfField || s.Kind == model.ByExpression || s.Kind == model.ChosenByPrevious
}

// Names reports whether a selector names someone, without listing a whole role or department to find out.
func (r Request) Names(s model.Selector, user flow.User) (bool, error) {
	memberships := map[model.SelectorKind][]string{
		model.ByRole: user.Roles, model.ByGroup: user.Groups, model.ByPost: user.Posts, model.ByDepartment: user.Departments,
	}
	if theirs, ok := memberships[s.Kind]; ok {
		return slices.Contains(theirs, s.Name) && (!s.InApplicantsDepartment || slices.Contains(user.Departments, r.Department)), nil
	}
	people, err := r.People([]model.Selector{s})
	return slices.Contains(people, user.ID), err
}
