package process

import (
	"cmp"
	"errors"
	"maps"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/form"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// StartForm describes an empty draft to its applicant.
func (in *Instance) StartForm() (s flow.StartForm, err error) {
	root := in.Root
	d := root.definition()
	s = flow.StartForm{Offer: d.Offer(), Form: formFor(root, nil), FormKey: root.policy().FormKey, Variables: in.loadAll(root.Vars), Steps: d.Steps()}
	for _, field := range d.summaryFields() {
		if len(s.Summary) < max(summaryLength, len(d.Model.Policy.Summary)) {
			s.Summary = append(s.Summary, field.Name)
		}
	}
	for node := range d.Model.All() {
		if chosenBy(node.Step, model.ChosenByApplicant) {
			s.Choose = append(s.Choose, stepOf(node))
		}
	}
	if start := root.startEvent(); start != nil {
		if s.FormKey = cmp.Or(s.FormKey, start.FormKey); start.Form != nil {
			if s.Form, s.Variables, s.Access, err = start.Form.Describe(in.world.Zone(), in.at(root)); err != nil {
				return s, err
			}
		}
	}
	applicant, err := in.world.User(in.by)
	for i := 0; i < len(applicant.Departments) && err == nil; i++ {
		var department flow.Department
		department, _, err = in.world.Department(applicant.Departments[i])
		department.ID = applicant.Departments[i]
		s.Departments = append(s.Departments, department)
	}
	return s, err
}

// Evaluate says how the form of the outermost instance would stand after some changes by its applicant.
func (in *Instance) Evaluate(changes flow.Submission) (flow.FormState, error) {
	if err := cmp.Or(in.actAs(changes.By), in.mustTakePart()); err != nil {
		return flow.FormState{}, err
	}
	if len(changes.Variables) > 0 {
		if err := in.mustApply("change"); err != nil {
			return flow.FormState{}, err
		}
	}
	if start := in.Root.startEvent(); start != nil && start.Form != nil && in.Root.Process.Draft {
		values := in.loadAll(in.Root.Vars)
		maps.Copy(values, changes.Variables)
		return in.evaluateProperties(in.Root, start.Form, values)
	}
	return in.evaluateForm(in.Root, changes.Variables, form.Submit)
}

// EvaluateTask says how the form of an open task would stand after some changes by its holder.
func (in *Instance) EvaluateTask(ref ids.Ref, changes flow.Submission) (flow.FormState, error) {
	x := in.findTask(ref)
	switch {
	case x == nil:
		return flow.FormState{}, ErrGone
	case x.isApplicantStep():
		return in.Evaluate(changes)
	}
	if err := cmp.Or(in.actAs(changes.By), in.mustTakePart()); err != nil {
		return flow.FormState{}, err
	}
	if x.node.Form != nil {
		return in.evaluateProperties(x, x.node.Form, changes.Variables)
	}
	payload, err := Payload(changes.Variables)
	if err != nil {
		return flow.FormState{}, err
	}
	edits, err := in.permittedFields(x, in.visible(x), in.unpack(payload))
	if err != nil {
		return flow.FormState{}, err
	}
	return in.evaluateForm(x, edits, form.Edit)
}

func emptyFormState() flow.FormState {
	return flow.FormState{Shown: map[string]bool{}, Variables: flow.Variables{}, Faults: map[string]string{}}
}

func (in *Instance) evaluateForm(x *Execution, changes flow.Variables, mode form.Mode) (flow.FormState, error) {
	hidden, err := in.hiddenAt(x)
	if _, unsound := Payload(changes); err != nil || unsound != nil || x.policy().Form == nil {
		return emptyFormState(), cmp.Or(err, unsound)
	}
	return x.policy().Form.Evaluate(formEnv{in.world, in.at(x)}, in.visible(x), changes, mode, hidden)
}

func (in *Instance) evaluateProperties(x *Execution, properties *form.Properties, values flow.Variables) (state flow.FormState, err error) {
	state = emptyFormState()
	for _, field := range properties.Fields() {
		state.Shown[field.Name] = true
	}
	at := in.at(x)
	if at.masked, err = in.hiddenAt(x); err == nil {
		_, err = properties.Submit(in.world.Zone(), at, values)
	}
	if refusal, refused := errors.AsType[*flow.Error](err); refused && refusal.Fields != nil {
		state.Faults, err = refusal.Fields, nil
	}
	return state, err
}

// fillInLoosely takes what an applicant has entered so far, and leaves out the fields that are not yet of their type.
func (in *Instance) fillInLoosely(changes flow.Submission) error {
	changes.Variables = maps.Clone(changes.Variables)
	for {
		err, before := in.fillIn(changes, form.Draft), len(changes.Variables)
		if refusal, refused := errors.AsType[*flow.Error](err); refused {
			for path, reason := range refusal.Fields {
				if reason != flow.ReasonUnknown {
					delete(changes.Variables, form.FieldOf(path))
				}
			}
		}
		if len(changes.Variables) == before {
			return err
		}
	}
}
