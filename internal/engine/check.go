package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/review"
)

// Served says what the host has registered, so that a check can name what nobody serves.
type Served struct {
	Function func(name string) bool
	Service  func(*model.Service) (warning string)
	Webhook  func(address string) (warning string)
}

// Check reads the files of a deployment. It fails only if one is unreadable, and lists the problems of the others even then.
func Check(files []flow.Resource, served Served) ([]format.Model, flow.Problems, error) {
	return check(files, served, nil, nil)
}

// check asks the catalogue and the directory too, if there is a database.
func check(files []flow.Resource, served Served, catalogue format.Catalogue, directory review.Directory) (models []format.Model, problems flow.Problems, err error) {
	if len(files) == 0 {
		return nil, nil, flow.ErrInvalid.Refuse("a deployment needs at least one file")
	}
	catalogue = withDeclared(catalogue, files)
	var unreadable *flow.Error
	names, keys := map[string]bool{}, map[string]string{}
	for _, file := range files {
		m, isModel, err := read(file, catalogue, names, len(files) == 1)
		if refusal, ok := errors.AsType[*flow.Error](err); ok {
			unreadable = cmp.Or(unreadable, refusal)
			if problems = append(problems, refusal.Problems...); len(refusal.Problems) == 0 {
				problems = append(problems, flow.Problem{File: file.Name, Message: refusal.Message})
			}
		}
		if !isModel || err != nil {
			continue
		}
		deployable, found := !m.Problems.Fatal(), new(findings)
		for _, p := range m.Processes {
			if other, taken := keys[p.Key]; taken {
				found.add(p.Root.Place().Fault("%s has a process with this id too", other))
			}
			keys[p.Key] = file.Name
			served.unserved(p, found)
			if deployable { // a graph with faults is incomplete
				found.add(review.Process(p)...)
			}
			if directory != nil && !found.full() {
				found.add(review.People(p, directory)...)
			}
			review.Trace(p, m.Problems)
			review.Trace(p, found.listed)
		}
		m.Problems = append(m.Problems, found.listed...)
		for i := range m.Problems {
			m.Problems[i].File = file.Name
		}
		slices.SortStableFunc(m.Problems, func(a, b flow.Problem) int { return a.Line - b.Line })
		models, problems = append(models, m), append(problems, m.Problems...)
	}
	if unreadable != nil {
		return nil, problems, refusal(unreadable.Kind, problems)
	}
	if len(models) == 0 {
		problems = append(problems, flow.Problem{File: files[0].Name, Message: "none of the files is a model; name one *.bpmn, or give it the keys process and steps"})
	}
	return models, problems, nil
}

func read(file flow.Resource, catalogue format.Catalogue, names map[string]bool, alone bool) (m format.Model, isModel bool, err error) {
	if err := process.RequireName("file name", file.Name); err != nil {
		return m, false, err
	}
	if names[file.Name] {
		return m, false, flow.ErrInvalid.Refuse("two files have this name")
	}
	names[file.Name] = true
	if alone || format.IsModel(file) {
		if m, err = format.ReadWith(file, catalogue); err == nil && m.BPMN.Name != file.Name {
			if err = process.RequireName("file name", m.BPMN.Name); names[m.BPMN.Name] {
				err = flow.ErrInvalid.Refuse("it is stored as %s, which is the name of another file", m.BPMN.Name)
			}
			names[m.BPMN.Name] = true
		}
		return m, true, err
	}
	if len(file.Content) > flow.MaxModelBytes {
		err = flow.ErrLimit.Refuse("it is larger than %d MB", flow.MaxModelBytes>>20)
	}
	return m, false, err
}

func refusal(kind flow.Kind, problems flow.Problems) error {
	faults := slices.DeleteFunc(slices.Clone(problems), func(p flow.Problem) bool { return p.Warning })
	return &flow.Error{Kind: kind, Message: faults.String(), Element: faults[0].Element, Problems: problems}
}

// remedies says, for listeners and service tasks, what can stand in for a function that a server lacks.
func remedies(p *model.Process) map[*expr.Expression]string {
	all := map[*expr.Expression]string{}
	listen := func(listeners []model.Listener) {
		for _, l := range listeners {
			all[l.Call] = "remove the listener and do its work in a subscriber to events or in a service task"
		}
	}
	for node := range p.All() {
		listen(node.Listeners)
		for _, f := range node.Out {
			listen(f.Listeners)
		}
		if node.Task != nil {
			listen(node.Task.Listeners)
		}
		if node.Service != nil && node.Service.Expression != nil {
			all[node.Service.Expression] = "replace the expression with a delegateExpression that an outside worker serves"
		}
	}
	return all
}

func (s Served) unserved(p *model.Process, found *findings) {
	instead := remedies(p)
	for place, expression := range p.Expressions() {
		for _, name := range expression.Functions() {
			if !found.full() && !process.IsBuiltIn(name) && !s.Function(name) {
				remedy := cmp.Or(instead[expression], "use a variable that the start or an earlier service task sets")
				found.add(place.Warning(
					"it calls the function %q, which is not registered, so a command that gets here is refused; %s, or register it in a Go host", name, remedy).
					Coded("unknownFunction", "name", name))
			}
		}
	}
	if p.Policy.Webhook != "" {
		if warning := s.Webhook(p.Policy.Webhook); warning != "" {
			found.add(p.Root.Place().Warning("%s", warning).Coded("webhookRefused"))
		}
	}
	for node := range p.All() {
		if node.Service != nil && node.Service.Topic != nil {
			if warning := s.Service(node.Service); warning != "" {
				code := "outsideWorker"
				if node.Service.Topic.Source() == model.HTTPTopic {
					code = "httpDoubtful"
				}
				found.add(node.Place().Warning("%s", warning).Coded(code, "detail", warning))
			}
		}
	}
}

// Check is [Check] with warnings about those whom the models name and the directory lacks.
func (c Caller) Check(ctx context.Context, files []flow.Resource, served Served) ([]format.Model, flow.Problems, error) {
	c, err := c.Admit(ctx)
	if err != nil {
		return nil, nil, err
	}
	catalogue, err := c.Catalogue(ctx)
	if err != nil {
		return nil, nil, err
	}
	return check(files, served, catalogue, &staffing{world: c.lookup(ctx, c.Session())})
}
