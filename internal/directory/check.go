package directory

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/value"
)

// mostMemberships bounds each of a user's lists, since reading an inbox expands them.
const mostMemberships = 1000

// entry checks the fields of one user, department or label.
type entry struct {
	*findings
	at       place
	what, id string
}

func (e entry) fail(field string, err error) {
	if refusal, ok := errors.AsType[*flow.Error](err); ok {
		subject := fmt.Sprintf("%s %.60q", e.what, e.id)
		if e.id == "" {
			subject = fmt.Sprintf("%s number %d", e.what, e.at.index+1)
		}
		e.refuse(e.at.on(field), refusal.Kind.Refuse("%s: %s", subject, refusal.Message))
	}
}

func (e entry) invalid(field, format string, args ...any) {
	e.fail(field, flow.ErrInvalid.Refuse(format, args...))
}

// mistaken is [entry.invalid] for what a staff list may well get wrong, and so has a code. The format takes the value.
func (e entry) mistaken(field, code, format, value string) {
	count := len(e.problems)
	if e.invalid(field, format, value); len(e.problems) > count {
		e.problems[count] = e.problems[count].Coded(code, "first", value)
	}
}

// unlisted warns of a link to a user or department that the directory lacks.
func (e entry) unlisted(field, code, format, id string) {
	if len(e.warnings) < mostFindings {
		message := fmt.Sprintf("%s %q: %s", e.what, e.id, fmt.Sprintf(format, id))
		e.warnings = append(e.warnings, flow.Problem{Element: e.at.on(field).String(), Message: message, Warning: true}.Coded(code, "first", id))
	}
}

func (e entry) text(field string, text *string) {
	if text != nil {
		e.fail(field, process.CheckName(field, *text))
	}
}

// reference checks an id that may be left out or empty.
func (e entry) reference(field string, id *string) {
	if id != nil && *id != "" {
		e.fail(field, checkID(field, *id))
	}
}

func (e entry) references(field string, ids *[]string) {
	if ids == nil {
		return
	}
	if len(*ids) > mostMemberships {
		e.fail(field, flow.ErrLimit.Refuse("a user may have at most %d %s", mostMemberships, field))
		return
	}
	for _, id := range *ids {
		e.fail(field, checkID(strings.TrimSuffix(field, "s"), id))
	}
}

// checkID also refuses an id that would look the same as another.
func checkID(what, id string) error {
	if err := process.RequireName(what, id); err != nil {
		return err
	}
	if strings.TrimSpace(id) != id || strings.ContainsFunc(id, unicode.IsControl) {
		return flow.ErrInvalid.Refuse("the %s %q has a space at one end, or a control character", what, id)
	}
	return nil
}

// checkRequest finds what is wrong whatever is stored.
func (p *plan) checkRequest() error {
	if p.DisableUnlisted && len(p.Users) == 0 {
		return flow.ErrInvalid.Refuse("disableUnlisted with no users would disable everyone").OnField("users")
	}
	seen := map[[2]string]bool{}
	begin := func(list string, index int, what, id string) entry {
		e := entry{&p.findings, place{list: list, index: index}, what, id}
		if e.fail("id", checkID("id", id)); id != "" && seen[[2]string{what, id}] {
			e.invalid("id", "it is given more than once")
		}
		seen[[2]string{what, id}] = true
		return e
	}
	for i, d := range p.Departments {
		e := begin("departments", i, "department", d.ID)
		e.text("name", d.Name)
		e.reference("parent", d.Parent)
		e.reference("leader", d.Leader)
	}
	for i, l := range p.Labels {
		e := begin("labels", i, string(l.Kind), l.ID)
		e.text("name", &l.Name)
		e.fail("kind", CheckLabelKind(l.Kind))
	}
	for i, u := range p.Users {
		begin("users", i, "user", u.ID).user(u)
	}
	return nil
}

// CheckLabelKind refuses what is not a role, group or post.
func CheckLabelKind(kind flow.MembershipKind) error {
	if !slices.Contains(LabelKinds, kind) {
		return flow.ErrInvalid.Refuse("the kind is %.40q, and must be role, group or post", kind).OnField("kind")
	}
	return nil
}

func (e entry) user(u flow.UserChange) {
	e.text("name", u.Name)
	e.text("email", u.Email)
	e.reference("reportsTo", u.ReportsTo)
	e.references("departments", u.Departments)
	e.references("roles", u.Roles)
	e.references("groups", u.Groups)
	e.references("posts", u.Posts)
	if u.Email != nil && *u.Email != "" && (strings.Index(*u.Email, "@") < 1 || strings.ContainsFunc(*u.Email, unicode.IsSpace)) {
		e.mistaken("email", "badEmail", "%.80q is not one e-mail address", *u.Email)
	}
	if u.Language != nil && !slices.Contains([]string{"", "en", "zh"}, *u.Language) {
		e.invalid("language", "the language is %.40q, and must be en or zh", *u.Language)
	}
	if u.Rights != nil {
		for _, right := range *u.Rights {
			if right != flow.Administrator && right != flow.Designer {
				e.invalid("rights", "there is no right %.40q; there are %s and %s", right, flow.Administrator, flow.Designer)
			}
		}
	}
	for name, property := range u.Properties {
		e.fail("properties", process.RequireName("name of a property", name))
		if _, err := value.Normal(property); err != nil {
			e.invalid("properties", "the property %.60q: %v", name, err)
		}
	}
}

// encodedSize is that of properties that have been checked.
func encodedSize(properties flow.Variables) int {
	data, _ := json.Marshal(properties) // normal values always encode
	return len(data)
}
