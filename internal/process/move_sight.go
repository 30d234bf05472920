package process

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// reword brings the title, the texts of tasks and everyone's sight up to date, so that nothing tells a field that is now hidden.
func (m *mover) reword(old map[*Execution]*model.Node, readPast func() (Past, error)) error {
	in, p, was, is := m.in, m.root.Process, &m.from.Model.Policy, &m.to.Model.Policy
	hid := m.from.Model.EverHidden()
	secrets := minus(m.to.Model.EverHidden(), hid)
	p.Retired = slices.DeleteFunc(distinct(slices.Concat(p.Retired, slices.Sorted(slices.Values(hid)))), func(field string) bool {
		dropped := slices.Contains(p.Retired, field) || was.Form != nil && was.Form.Has(field)
		return !dropped || is.Form != nil && is.Form.Has(field)
	})
	for x := range in.walk(m.root) {
		if x.Task != nil {
			if err := m.relabel(x, cmp.Or(old[x], x.node), secrets); err != nil {
				return err
			}
		}
	}
	differs := len(in.Moves) > 1 || len(secrets) > 0 || !sameSource(was.Title, is.Title)
	if p.Titled = p.Titled || p.Title == "" && was.Title == nil && is.Title != nil; !sameSource(was.Title, is.Title) {
		if err := in.retitle(m.root); err != nil {
			return err
		}
	}
	for was, is := range m.nodes {
		differs = differs || was.Step != nil && !maps.Equal(was.Step.Fields, is.Step.Fields)
	}
	if !differs || !in.Approvals {
		return nil
	}
	past, err := readPast()
	if err != nil {
		return err
	}
	return cmp.Or(m.maskClosed(past.Tasks, secrets), m.resight(past))
}

// relabel writes anew those texts of an open task that the new version words otherwise, or that tell a secret.
func (m *mover) relabel(x *Execution, old *model.Node, secrets []string) error {
	was, kept := textSettings(old.Task), map[*string]string{}
	for i, setting := range textSettings(x.node.Task) {
		if text := x.Task.texts()[i]; sameSource(was[i], setting) && !tells(setting, secrets) {
			kept[text] = *text
		}
	}
	if len(kept) == len(was) {
		return nil
	}
	before := m.in.taskView(x)
	if err := m.in.labelTask(x); err != nil {
		return err
	}
	for text, as := range kept {
		*text = as
	}
	return blame(x.node, m.in.publishTask(x, before))
}

// maskClosed puts back as it was written any text of a closed task that tells a secret.
func (m *mover) maskClosed(tasks []flow.Task, secrets []string) error {
	for _, t := range tasks {
		c, err := m.follow(m.originOfTask(t))
		if err != nil {
			return err
		}
		if t.Closed.IsZero() || c.first == nil || c.first.Task == nil {
			continue
		}
		masked := false
		for i, setting := range textSettings(c.first.Task) {
			if tells(setting, secrets) {
				*[]*string{&t.Name, &t.Description, &t.Category, &t.FormKey}[i], masked = setting.Source(), true
			}
		}
		if masked {
			m.in.record(Reworded{Ref: ids.Parse(t.ID).Ref, Task: t})
		}
	}
	return nil
}

// access is what someone's steps hide from them and show them.
type access struct{ hidden, shown []string }

func (a *access) add(step *model.Step, title *expr.Expression) {
	hidden := step.Hidden()
	if tells(title, hidden) {
		hidden = append(hidden, TitleField)
	}
	a.hidden, a.shown = distinct(append(a.hidden, hidden...)), distinct(append(a.shown, shownBy(step)...))
}

// sightChange is one person's access under both versions.
type sightChange struct{ was, is access }

// resight makes each person's sight what their steps call for in the new version.
func (m *mover) resight(past Past) error {
	people, err := m.sightChanges(past)
	if err != nil {
		return err
	}
	gained := map[string][]string{}
	for _, user := range slices.Sorted(maps.Keys(people)) {
		was, is := people[user].was, people[user].is
		m.in.record(Unrestricted{User: user, Hidden: minus(minus(was.hidden, is.hidden), m.root.Process.Retired), Shown: minus(was.shown, is.shown)})
		m.in.record(Restricted{User: user, Hidden: is.hidden, Shown: is.shown})
		gained[user] = minus(minus(is.hidden, is.shown), minus(was.hidden, was.shown))
		for _, field := range slices.Sorted(slices.Values(withoutName(gained[user], TitleField))) {
			m.note(flow.MoveChange{Kind: flow.MoveFieldHidden, Field: field})
		}
	}
	for _, c := range past.Copies { // what is hidden from a sender is hidden from whom they let in
		if hidden := gained[c.By]; len(hidden) > 0 && people[c.User] == nil {
			gained[c.User] = distinct(slices.Concat(gained[c.User], hidden))
			m.in.inherit(c.User, hidden)
		}
	}
	return nil
}

func (m *mover) sightChanges(past Past) (people map[string]*sightChange, err error) {
	people = map[string]*sightChange{}
	oldTitle, newTitle := m.in.Root.policy().Title, m.in.Root.policy().Title // that of a called instance is never shown beside a secret
	if m.root == m.in.Root {
		oldTitle = m.from.Model.Policy.Title
	}
	took := func(user string, o origin) {
		if user == "" || user == m.in.Root.Process.Starter || o.node == "" || err != nil {
			return
		}
		var c career
		if c, err = m.follow(o); c.first != nil {
			people[user] = cmp.Or(people[user], new(sightChange))
			people[user].was.add(c.was.Step, oldTitle)
			people[user].is.add(c.is.Step, newTitle)
		}
	}
	for _, t := range past.Tasks {
		if t.Seat == nil {
			continue
		}
		if took(t.Assignee, m.originOfTask(t)); t.Seat.Basis == flow.ByStandIn {
			took(t.DoneBy, m.originOfTask(t))
		}
	}
	for _, c := range past.Copies {
		took(c.User, originOfCopy(c))
	}
	return people, err
}
