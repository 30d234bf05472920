package process

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/form"
	"github.com/assent-bpm/assent/internal/model"
)

// carryData brings the variables to the new form, and returns what they then lack.
func (m *mover) carryData(at position) (blanks, error) {
	if err := m.renameFields(); err != nil {
		return nil, err
	}
	m.offerFields()
	doubtful := m.possibleRenames()
	if err := m.fillNewFields(); err != nil {
		return nil, err
	}
	blank := m.findBlanks(at)
	for _, name := range doubtful {
		blank.add(m.to.Model, name)
	}
	return blank, nil
}

// fillNewFields gives blank fields the defaults and computed values that are new to them. No value is changed.
func (m *mover) fillNewFields() error {
	in, root, is := m.in, m.root, m.to.Model.Policy.Form
	if is == nil {
		return nil
	}
	old := map[string]flow.Field{}
	for _, f := range fieldsOf(m.from.Model) {
		old[f.Name] = f
	}
	fresh := slices.DeleteFunc(slices.Clone(is.Fields()), func(f flow.Field) bool {
		was, known := old[f.Name]
		return root.Vars[f.Name] != nil || known && f.Computed == was.Computed && (f.Default == nil || was.Default != nil)
	})
	if len(fresh) == 0 {
		return nil
	}
	values, err := is.Apply(formEnv{in.world, in.at(root)}, in.loadAll(root.Vars), nil, form.Draft)
	for i := 0; i < len(fresh) && err == nil; i++ {
		if name := fresh[i].Name; values[name] != nil {
			err = in.seed(root, name, values[name])
			m.note(flow.MoveChange{Kind: flow.MoveFieldSet, Field: name})
		} else if fresh[i].Required {
			m.note(flow.MoveChange{Kind: flow.MoveFieldMissing, Field: name})
		}
	}
	return err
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
