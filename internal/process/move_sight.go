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
	m.wasMadeFrom, m.wasRetired = maps.Clone(in.Root.Process.MadeFrom), p.Retired
	m.rememberSources()
	p.Retired, p.HeldFiles = m.retired(), m.heldFiles()
	hides := slices.Concat(m.to.Model.WithAllMadeFrom(m.to.Model.EverHidden(), in.Root.Process.MadeFrom), p.Retired)
	secrets := minus(hides, hid)
	for x := range in.walk(m.root) {
		if x.Task != nil {
			if err := m.relabel(x, cmp.Or(old[x], x.node), secrets); err != nil {
				return err
			}
		}
	}
	retitles := !sameSource(was.Title, is.Title) || tells(is.Title, m.rewritten)
	differs := len(in.Moves) > 1 || len(hid)+len(hides) > 0 || retitles
	if p.Titled = p.Titled || p.Title == "" && was.Title == nil && is.Title != nil; retitles {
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

// rememberSources notes what the values were made from, where the new version would make them otherwise.
// A value that is renamed is tied to its old name both ways, since the history and called instances have it under that.
func (m *mover) rememberSources() {
	p, was, is := m.in.Root.Process, m.from.Model.MadeFrom(), m.to.Model.MadeFrom()
	for source := range was {
		for _, made := range minus(was[source], is[source]) {
			if m.root.Vars[made] != nil || slices.Contains(m.leftNames(), made) {
				p.noteMadeFrom(source, made)
			}
		}
	}
	for _, r := range m.renamings {
		if p.noteMadeFrom(r.was.Name, r.is.Name); r.leaves {
			p.noteMadeFrom(r.is.Name, r.was.Name)
		}
	}
}

// retired lists the secrets that the new version does not know of by any name, and so cannot hide, with what it makes from them.
func (m *mover) retired() []string {
	was, is := m.from.Model, m.to.Model
	secrets := minus(slices.Concat(m.wasRetired, was.EverHidden(), was.WithAllMadeFrom(is.EverHidden())), m.leftNames())
	secrets = slices.DeleteFunc(secrets, func(name string) bool {
		return is.Declares(name) || !was.Declares(name) && !slices.Contains(m.wasRetired, name)
	})
	formerNames := slices.DeleteFunc(is.WithAllMadeFrom(secrets, m.wasMadeFrom), is.Declares)
	return distinct(is.WithAllMadeFrom(append(secrets, formerNames...)))
}

// heldFiles lists the retired fields that held files.
func (m *mover) heldFiles() []string {
	f, before := m.from.Model.Policy.Form, m.root.Process.HeldFiles
	return slices.DeleteFunc(m.retired(), func(name string) bool { return !slices.Contains(before, name) && (f == nil || !f.HoldsFiles(name)) })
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

func (a *access) add(step *model.Step, hidden []string, title *expr.Expression) {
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
		m.in.record(Unrestricted{User: user, Hidden: minus(minus(slices.Concat(was.hidden, m.wasRetired), is.hidden), m.root.Process.Retired), Shown: minus(was.shown, is.shown)})
		m.in.record(Restricted{User: user, Hidden: is.hidden, Shown: is.shown})
		kept := minus(was.hidden, was.shown)
		gained[user] = minus(minus(is.hidden, is.shown), kept)
		for _, field := range slices.Sorted(slices.Values(minus(gained[user], m.noNews(kept)))) {
			m.note(flow.MoveChange{Kind: flow.MoveFieldHidden, Field: field})
		}
	}
	letIn := func(user, by string) { // what is hidden from someone is hidden from whom they let in
		if hidden := gained[by]; len(hidden) > 0 && people[user] == nil {
			gained[user] = distinct(slices.Concat(gained[user], hidden))
			m.in.inherit(user, hidden)
		}
	}
	for _, p := range m.in.StoodIn {
		letIn(p.User, p.Holder)
	}
	for _, c := range past.Copies {
		if len(gained[c.By]) == 0 {
			continue
		}
		if manages, err := m.in.Manages(c.User); err != nil { // a copy takes nothing from someone who could read it already
			return err
		} else if !manages {
			letIn(c.User, c.By)
		}
	}
	return nil
}

// noNews lists what a report need not call newly hidden from someone: the title, names that are gone, and the new names of what was hidden.
func (m *mover) noNews(hidden []string) []string {
	names := append(slices.DeleteFunc(m.leftNames(), m.to.Model.Declares), TitleField)
	for _, r := range m.renamings {
		if slices.Contains(hidden, r.was.Name) {
			names = append(names, r.is.Name)
		}
	}
	return names
}

// hiddenAfter is what a step hides in the new version, with the retired secrets that it hid or would have.
func (m *mover) hiddenAfter(c career) []string {
	p, madeFrom := m.root.Process, m.in.Root.Process.MadeFrom
	hidden := c.is.Step.Hidden(madeFrom)
	if len(p.Retired) > 0 {
		old := m.from.Model.WithAllMadeFrom(slices.Concat(hidden, c.first.Step.Hidden(), c.was.Step.Hidden()))
		hidden = append(hidden, m.to.Model.WithAllMadeFrom(minus(old, minus(old, p.Retired)), madeFrom)...)
	}
	return hidden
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
			people[user].was.add(c.was.Step, c.was.Step.Hidden(m.wasMadeFrom), oldTitle)
			people[user].is.add(c.is.Step, m.hiddenAfter(c), newTitle)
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
