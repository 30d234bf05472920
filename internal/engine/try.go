package engine

import (
	"cmp"
	"context"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

// Try previews a request on a design that is not published. Neither is saved.
func (c Caller) Try(ctx context.Context, trial flow.Trial, served Served) (flow.Route, error) {
	return onTrial(ctx, c, trial, served, (*process.Instance).Preview)
}

// EvaluateTrial says how the form of a design that is not published stands with some sample data.
func (c Caller) EvaluateTrial(ctx context.Context, trial flow.Trial, served Served) (flow.FormState, error) {
	return onTrial(ctx, c, trial, served, (*process.Instance).Evaluate)
}

// onTrial asks something of a draft request that is made for the purpose.
func onTrial[T any](ctx context.Context, c Caller, trial flow.Trial, served Served, ask func(*process.Instance, flow.Submission) (T, error)) (none T, err error) {
	c, err = c.Admit(ctx)
	if err != nil {
		return none, err
	}
	r, err := c.prepare(ctx, []flow.Resource{format.Design("", []byte(trial.Content))}, served)
	if err != nil {
		return none, err
	}
	p := r.candidates[0].model
	definition := &process.Definition{Model: p, Definition: flow.Definition{ID: store.DefinitionID(p.Key, 0, 0), Key: p.Key, Name: p.Name, Category: p.Category}}
	applicant := cmp.Or(trial.Applicant, c.Viewer)
	discreet := c.Limited() && applicant != c.Viewer
	c.Viewer, c.admitted = "", nil // only the host may act for someone else, and this instance holds nothing but the sample
	return guarded(newUnit(ctx, c, c.Session(), nil), func(u *Unit) (T, error) {
		u.discreet = discreet
		in, err := u.Create(definition, flow.Start{By: applicant, Department: trial.Department, Draft: true})
		if err != nil {
			return none, err
		}
		return ask(in, flow.Submission{By: applicant, Variables: trial.Variables, Chosen: trial.Chosen})
	})
}
