package bpmn

import (
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
)

// userTask reads the settings of a user task. An assent: setting is read with c.own,
// and until something reads it, a file that has it is refused.
func (c cursor) userTask(n *model.Node) *model.Task {
	label := c.label
	if n.Step != nil {
		label = constantLabel
	}
	task := &model.Task{
		Name:              label("the name", n.Name),
		Description:       label("the documentation", n.Documentation),
		Owner:             c.expression("the owner", c.setting("owner")),
		Due:               c.time("the due date", model.TimeDate, c.setting("dueDate")),
		Calendar:          c.calendar(),
		Priority:          c.priority(),
		Category:          c.expression("the category", c.setting("category")),
		FormKey:           c.expression("the form key", c.setting("formKey")),
		IDVariable:        c.expression("taskIdVariableName", c.setting("taskIdVariableName")),
		CompleterVariable: c.expression("taskCompleterVariableName", c.setting("taskCompleterVariableName")),
		Listeners:         c.taskListeners(),
	}
	if len(n.Name) > flow.MaxTextBytes {
		c.fault("its name is longer than %d KB", flow.MaxTextBytes>>10)
	}
	c.people(task)
	return task
}

// constantLabel is the name or description of a step, which could otherwise show a field that the step hides.
func constantLabel(_, text string) *expr.Expression {
	if text == "" {
		return nil
	}
	return expr.Constant(text)
}

func (c cursor) priority() *expr.Expression {
	text := c.setting("priority")
	if _, err := strconv.ParseInt(text, 10, 32); err != nil && text != "" && !isTemplate(text) {
		c.as("badPriority").fault("the priority %.40q must be a whole number or an expression", text)
	}
	return c.expression("the priority", text)
}

func (c cursor) people(task *model.Task) {
	assignee := c.setting("assignee")
	for _, e := range c.all("humanPerformer") {
		switch performer := c.in(e).resource(); {
		case performer == "" || performer == assignee:
		case assignee != "":
			c.in(e).fault("it has two assignees, %s and %s; keep one", excerpt(assignee), excerpt(performer))
		default:
			assignee = performer
		}
	}
	task.Assignee = c.expression("the assignee", assignee)

	users, groups := splitList(c.setting("candidateUsers")), splitList(c.setting("candidateGroups"))
	for _, e := range c.all("potentialOwner") {
		moreUsers, moreGroups := usersAndGroups(c.in(e).resource())
		users, groups = append(users, moreUsers...), append(groups, moreGroups...)
	}
	for _, user := range users {
		task.CandidateUsers = append(task.CandidateUsers, c.expression("the candidate user", user))
	}
	for _, group := range groups {
		task.CandidateGroups = append(task.CandidateGroups, c.expression("the candidate group", group))
	}
}

// resource returns the text that names the people of a role.
func (c cursor) resource() string {
	assignment := c.child("resourceAssignmentExpression")
	if assignment == nil {
		return ""
	}
	if text := assignment.childText("formalExpression"); text != "" {
		return text
	}
	return assignment.childText("expression")
}

// usersAndGroups reads "user(ann), group(hr), sales", where a bare name is a group.
func usersAndGroups(text string) (users, groups []string) {
	for _, item := range splitList(text) {
		list := &groups
		if kind, rest, _ := strings.Cut(item, "("); strings.HasSuffix(rest, ")") && (kind == "user" || kind == "group") {
			if item = strings.TrimSpace(rest[:len(rest)-1]); kind == "user" {
				list = &users
			}
		}
		if item != "" {
			*list = append(*list, item)
		}
	}
	return users, groups
}

// splitList splits at the commas that are not inside an expression.
func splitList(text string) []string {
	var items []string
	add := func(item string) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	var inside bool
	var quote byte
	start := 0
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case quote != 0 && b == '\\':
			i++
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case inside && (b == '\'' || b == '"'):
			quote = b
		case inside:
			inside = b != '}'
		case b == '{':
			inside = i > 0 && (text[i-1] == '$' || text[i-1] == '#')
		case b == ',':
			add(text[start:i])
			start = i + 1
		}
	}
	add(text[start:])
	return items
}
