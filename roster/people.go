package roster

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/assent-bpm/assent/flow"
)

// listPeople reads ids and names, and returns the rows that it added to the change.
func (r *reading) listPeople(rows []origin) (added []origin) {
	seen := make(map[string]origin, len(rows))
	for _, at := range rows {
		id, column := r.text(at, ofID), at.column(ofID)
		if first, twice := seen[id]; twice {
			r.fail(at, column, "rosterTwice", "%.80q is also in %s", id, first.place(first.number, -1))
		} else if at.cell(column) == "" {
			r.fail(at, column, "rosterNoId", "the id is missing")
		} else if id != "" {
			seen[id], added = at, append(added, at)
		}
	}
	for i, at := range added {
		change := flow.UserChange{ID: at.cell(at.column(ofID)), Name: r.name(at)}
		if !r.users.has(change.ID) {
			r.checkNewID(at, change.ID, seen)
		}
		r.users.put(change.ID, change.Name)
		r.sync.Users, r.origins[fmt.Sprintf("users[%d]", i)] = append(r.sync.Users, change), at
	}
	return added
}

// checkNewID looks for the marks of a spreadsheet that took the id for a number.
func (r *reading) checkNewID(at origin, id string, inFile map[string]origin) {
	if whole := r.withZeros[id]; whole != "" && inFile[whole].table == nil {
		r.fail(at, at.column(ofID), "rosterZeros", "%s is probably %s, whose zeros a spreadsheet has dropped: %s", id, whole, retype)
	}
	if len(id) > excelDigits+1 && len(strings.TrimRight(id, "0")) <= excelDigits && digitsOnly.MatchString(id) {
		r.warn(at, at.column(ofID), "rosterEndsInZeros", "%s has only zeros after its 15th digit, as if a spreadsheet had rounded it", id)
	}
}

func (r *reading) name(at origin) *string {
	if at.has(ofName) || !at.has(ofFirstName) && !at.has(ofLastName) {
		return r.optional(at, ofName)
	}
	first, last := r.text(at, ofFirstName), r.text(at, ofLastName)
	if strings.ContainsFunc(last, func(r rune) bool { return unicode.Is(unicode.Han, r) }) {
		return new(last + first)
	}
	return new(strings.TrimSpace(first + " " + last))
}

// readPerson reads all but the id and the name. An empty cell clears its field, but for a status or language.
func (r *reading) readPerson(at origin, change *flow.UserChange) {
	if change.Email = r.optional(at, ofEmail); change.Email != nil && nothing(*change.Email) {
		change.Email = cleared(change.Email)
	}
	change.ReportsTo = r.person(at, ofReportsTo)
	change.Departments = r.memberDepartments(at)
	change.Roles = r.labelsOf(at, ofRoles, flow.OfRole)
	change.Groups = r.labelsOf(at, ofGroups, flow.OfGroup)
	change.Posts = r.labelsOf(at, ofPosts, flow.OfPost)
	change.Language = choose(r, at, ofLanguage, languages, "en or zh")
	change.Disabled = r.disabled(at)
	if leads := choose(r, at, ofLeads, yesOrNo, "yes or no"); leads != nil && *leads {
		r.lead(at, ofLeads, change, change.ID)
	}
	if leader := r.leader(at, change.ID); leader != "" {
		r.lead(at, ofLeader, change, leader)
	}
	for column, m := range at.meanings {
		if m != ofProperty {
			continue
		}
		if change.Properties == nil {
			change.Properties = flow.Variables{}
		}
		text := at.cell(column)
		if change.Properties[at.heading.cells[column]] = text; text == "" {
			change.Properties[at.heading.cells[column]] = nil
		} else if scientific.MatchString(text) {
			r.warn(at, column, "rosterRounded", "a spreadsheet has rounded this to %s; if it is no quantity, %s", text, retype)
		}
	}
}

// disabled is true if any of the columns that tell of it says so.
func (r *reading) disabled(at origin) (disabled *bool) {
	active := choose(r, at, ofActive, yesOrNo, "yes or no")
	if active != nil {
		*active = !*active
	}
	for _, answer := range []*bool{
		active, choose(r, at, ofDisabled, yesOrNo, "yes or no"), choose(r, at, ofStatus, disabledByStatus, "active or disabled, 在职 or 离职"),
	} {
		if answer != nil && (disabled == nil || *answer) {
			disabled = answer
		}
	}
	return disabled
}

// choose reads a cell that holds one of some words. It is nil for an empty one.
func choose[T any](r *reading, at origin, m meaning, answers map[string]T, advice string) *T {
	text := r.text(at, m)
	if nothing(text) {
		return nil
	}
	answer, ok := answers[plain(text)]
	if !ok {
		r.fail(at, at.column(m), "rosterUnclear", "it is not clear what %.40q means: write %s", text, advice)
	}
	return &answer
}

func (r *reading) labelsOf(at origin, m meaning, kind flow.MembershipKind) *[]string {
	if !at.has(m) {
		return nil
	}
	ids := []string{}
	for _, item := range items(r.text(at, m), r.labels[kind]) {
		ids = append(ids, r.one(at, m, item, r.labels[kind].find(item)))
	}
	return &ids
}

// leader reads a column such as 部门负责人, which some offices fill with yes or no, and others with a name.
func (r *reading) leader(at origin, self string) string {
	text := at.cell(at.column(ofLeader))
	switch leads, answered := yesOrNo[plain(text)]; {
	case text == "":
	case !answered:
		return *r.person(at, ofLeader)
	case r.users.has(text):
		r.fail(at, at.column(ofLeader), "rosterYesOrPerson", "%q could be a yes or no, or someone's id: write yes, no or a name", text)
	case leads:
		return self
	}
	return ""
}

// lead makes someone the leader of a person's first department.
func (r *reading) lead(at origin, m meaning, person *flow.UserChange, leader string) {
	if person.Departments == nil || len(*person.Departments) == 0 {
		r.fail(at, at.column(m), "rosterLeaderAlone", "a leader needs a department")
		return
	}
	department := r.change(at, (*person.Departments)[0])
	if other := department.Leader; other != nil && *other != "" && *other != leader {
		r.fail(at, at.column(m), "rosterTwoLeaders", "a department has one leader, and the file makes %q that of %q", *other, department.ID)
	}
	department.Leader = &leader
}
