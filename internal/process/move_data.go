package process

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// carryData brings the variables to the new form, and returns what they then lack.
func (m *mover) carryData(at position) (blanks, error) {
	if err := m.in.unnoticed(m.root, m.renameFields); err != nil {
		return nil, err
	}
	m.offerFields()
	fields := flow.Variables{} // a version with no form guards them as it does what an applicant submits
	for _, f := range fieldsOf(m.from.Model) {
		fields[f.Name] = nil
	}
	m.in.noteSubmitted(m.root, fields)
	doubtful := append(m.possibleRenames(), m.outdatedFields()...)
	if err := m.fillNewFields(); err != nil {
		return nil, err
	}
	blank := m.findBlanks(at)
	for _, name := range doubtful {
		blank.add(m.to.Model, name)
	}
	return blank, nil
}

// gives reports whether a field or a column has a formula or a default that it had not.
func gives(was, is flow.Field) bool {
	return is.Computed != "" && is.Computed != was.Computed || is.Default != nil && was.Default == nil
}

// needsFilling reports whether a field is new or gives something new, and has room for it.
func (m *mover) needsFilling(is flow.Field) bool {
	was, known := m.formerField(is.Name)
	if v, _ := m.in.local(m.root, is.Name); v == nil {
		return !known || gives(was, is)
	}
	// What a new computed field finds under its name is left from an earlier version, and was not kept up to date.
	return !known && is.Computed != "" || slices.ContainsFunc(is.Columns, func(column flow.Field) bool {
		old, _ := fieldNamed(was.Columns, column.Name)
		return gives(old, column)
	})
}

// fillNewFields gives fields and cells the defaults and computed values that are new to them. Nothing that was entered is changed.
func (m *mover) fillNewFields() error {
	in, root := m.in, m.root
	fresh := slices.DeleteFunc(slices.Clone(fieldsOf(m.to.Model)), func(f flow.Field) bool { return !m.needsFilling(f) })
	for _, r := range m.renamings {
		m.rewritten = append(m.rewritten, r.was.Name, r.is.Name)
	}
	if len(fresh)+len(m.rewritten) == 0 {
		return nil
	}
	current := in.loadAll(root.Vars)
	values, err := m.to.Model.Policy.Form.Complete(formEnv{in.world, in.at(root)}, current)
	for i := 0; i < len(fresh) && err == nil; i++ {
		if name := fresh[i].Name; values[name] != nil {
			err, m.rewritten = in.seed(root, name, values[name]), append(m.rewritten, name)
			m.note(flow.MoveChange{Kind: flow.MoveFieldSet, Field: name})
		} else if fresh[i].Required && current[name] == nil {
			m.note(flow.MoveChange{Kind: flow.MoveFieldMissing, Field: name})
		}
	}
	if err != nil {
		return err
	}
	return m.followRewritten(values)
}

// followRewritten gives their new values to the fields whose formula is as it was, and reads what the move has changed.
// People may have approved the old ones, so this counts as a change.
func (m *mover) followRewritten(values flow.Variables) error {
	m.rewritten = distinct(m.to.Model.WithAllMadeFrom(m.rewritten))
	for _, is := range fieldsOf(m.to.Model) {
		was, known := m.formerField(is.Name)
		if v, computed := values[is.Name]; computed && known && is.Computed == was.Computed && slices.Contains(m.rewritten, is.Name) {
			if err := m.in.setLocal(m.root, is.Name, v); err != nil {
				return err
			}
		}
	}
	return nil
}

// createNewData gives a scope that has begun the data objects that it has gained.
func (m *mover) createNewData(scope *Execution, was *model.Node) error {
	for _, data := range scope.node.Data {
		had := slices.ContainsFunc(was.Data, func(old model.Data) bool { return old.Name == data.Name })
		if !had && scope.isScope() && len(scope.Children) > 0 && scope.Vars[data.Name] == nil {
			if err := m.in.seed(scope, data.Name, data.Value); err != nil {
				return err
			}
			m.note(flow.MoveChange{Kind: flow.MoveFieldSet, Field: data.Name})
		}
	}
	return nil
}
