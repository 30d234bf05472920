package process

import (
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/assign"
)

// Definition is a published model.
type Definition struct {
	flow.Definition
	Model *model.Process
}

// summaryLength is how many fields a row shows where the process names none.
const summaryLength = 3

// Offer describes the definition to those who may start it.
func (d *Definition) Offer() flow.Offer {
	return flow.Offer{Process: d.Key, Definition: d.ID, Name: d.Name, Category: d.Model.ShownCategory(), Description: d.Model.Documentation}
}

// Steps lists what an instance can be moved to, in the order of the file.
func (d *Definition) Steps() []flow.Step {
	steps := []flow.Step{}
	for node := range d.Model.All() {
		if canJumpTo(node) && !isApplicantStep(node) {
			steps = append(steps, stepOf(node))
		}
	}
	return steps
}

// ManagedBy reports whether someone manages every instance of the definition, whoever applied and with whatever data.
func (d *Definition) ManagedBy(world World, user flow.User) (bool, error) {
	anyone := assign.Request{Directory: world, Data: func(model.Selector) ([]string, error) { return nil, nil }}
	for _, selector := range d.Model.Policy.Managers {
		if named, err := anyone.Names(selector, user); named || err != nil {
			return named, err
		}
	}
	return false, nil
}

// summaryFields lists those that the process names, or else all the simple ones of its form.
func (d *Definition) summaryFields() (fields []flow.Field) {
	if f := d.Model.Policy.Form; f != nil {
		fields = slices.Clone(f.Fields())
	} else if start := d.Model.Root.Start(); start != nil && start.Form != nil {
		fields = start.Form.Fields()
	}
	if len(d.Model.Policy.Summary) == 0 {
		return slices.DeleteFunc(fields, func(f flow.Field) bool {
			return f.Type == flow.LongTextField || f.Type == flow.AttachmentField || f.Type == flow.TableField
		})
	}
	named := make([]flow.Field, len(d.Model.Policy.Summary))
	for i, name := range d.Model.Policy.Summary {
		named[i].Name = name
		if at := slices.IndexFunc(fields, func(f flow.Field) bool { return f.Name == name }); at >= 0 {
			named[i] = fields[at]
		}
	}
	return named
}

// Summary picks what a row of a list shows of some variables.
func (d *Definition) Summary(values flow.Variables) (summary []flow.SummaryField) {
	for _, field := range d.summaryFields() {
		if v := values[field.Name]; v != nil && v != "" && len(summary) < max(summaryLength, len(d.Model.Policy.Summary)) {
			summary = append(summary, flow.SummaryField{Name: field.Name, Label: field.Label, Type: field.Type, Value: labelled(v, field.Options)})
		}
	}
	return summary
}

func labelled(v any, options []flow.Option) any {
	if list, isList := v.([]any); isList && len(options) > 0 {
		labels := make([]any, len(list))
		for i, item := range list {
			labels[i] = labelled(item, options)
		}
		return labels
	}
	if at := slices.IndexFunc(options, func(o flow.Option) bool { return v == o.Value }); at >= 0 {
		return cmp.Or(options[at].Label, options[at].Value)
	}
	return v
}
