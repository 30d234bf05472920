package assent

import (
	"context"
	"errors"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format"
)

// Models keeps the drafts of processes, apart from what is published. Saving one registers the node types that it declares.
type Models struct{ v *view }

// Create saves a new model as it is given: steps as JSON, BPMN or graph JSON. For any other format, see [Models.Import].
func (s Models) Create(ctx context.Context, content string) (flow.Model, error) {
	return s.v.designing().caller.CreateModel(ctx, []byte(content))
}

// Import makes a new model of a file of any supported format. It fails only if the file is unreadable.
func (s Models) Import(ctx context.Context, source Source) (imported flow.ImportedModel, err error) {
	caller, err := s.v.designing().caller.Admit(ctx)
	if err != nil {
		return imported, err
	}
	file, err := source()
	if err != nil {
		return imported, err
	}
	_, content, _, err := format.Editable(file)
	if err != nil {
		return imported, err
	}
	if imported.Problems, err = s.problems(ctx, file); err == nil {
		imported.Model, err = caller.CreateModel(ctx, content)
	}
	return imported, err
}

// FromDefinition makes a definition, or the newest of a key, the draft of that key's model, in place of what the draft was.
// If the key has no model, it gets one. To go back to a version, make it the draft and publish that.
func (s Models) FromDefinition(ctx context.Context, process string) (flow.Model, error) {
	return s.v.designing().caller.ModelFromDefinition(ctx, process)
}

// Get reads a model.
func (s Models) Get(ctx context.Context, id flow.ModelID) (flow.Model, error) {
	m, content, err := s.v.designing().caller.Session().ModelWithContent(ctx, id)
	return flow.Model{ModelSummary: m.Summary(), Content: string(content)}, err
}

// List lists models, newest first.
func (s Models) List(ctx context.Context, query flow.ModelQuery) (flow.Page[flow.ModelSummary], error) {
	return s.v.designing().caller.Session().Models(ctx, query)
}

// Save replaces a model's content. If someone has saved it since the given revision, that is [flow.CodeStaleModel].
func (s Models) Save(ctx context.Context, id flow.ModelID, change flow.ModelChange) (flow.Model, error) {
	return s.v.designing().caller.SaveModel(ctx, id, change)
}

// Delete removes a model. What it published stays.
func (s Models) Delete(ctx context.Context, id flow.ModelID) error {
	return s.v.designing().caller.DeleteModel(ctx, id)
}

// Publish checks a model and deploys it. Unless told to, it does not supersede a version that came from
// another model ([flow.CodeKeyTaken]) or from none ([flow.CodeDeployedOtherwise]).
func (s Models) Publish(ctx context.Context, id flow.ModelID, publication flow.Publication) (flow.PublishedModel, error) {
	return s.v.designing().caller.Publish(ctx, id, publication, s.v.served)
}

// BPMN returns a model as BPMN with a diagram. It carries the node types that it uses, and so runs on any engine of Assent.
func (s Models) BPMN(ctx context.Context, id flow.ModelID) ([]byte, error) {
	m, err := s.Get(ctx, id)
	if err != nil {
		return nil, err
	}
	catalogue, err := s.v.designing().caller.Catalogue(ctx)
	if err != nil {
		return nil, err
	}
	return format.ConvertWith(format.Design(m.Key, []byte(m.Content)), catalogue)
}

// Check lists the problems of a design, which need not be saved. That it is unreadable is one of them.
func (s Models) Check(ctx context.Context, content string) (flow.Problems, error) {
	return s.problems(ctx, format.Design("", []byte(content)))
}

func (s Models) problems(ctx context.Context, file flow.Resource) (flow.Problems, error) {
	problems, err := Definitions(s).Check(ctx, Bytes(file.Name, file.Content))
	if refusal, refused := errors.AsType[*flow.Error](err); refused && len(refusal.Problems) > 0 {
		err = nil
	}
	return append(flow.Problems{}, problems...), err
}

// Hidden lists by step what a design hides: the fields that it names, and those that are made from them. It may have faults.
func (s Models) Hidden(ctx context.Context, content string) (map[string][]string, error) {
	catalogue, err := s.v.designing().caller.Catalogue(ctx)
	if err != nil {
		return nil, err
	}
	return format.Hidden(format.Design("", []byte(content)), catalogue)
}

// Try shows the route that a request would take on a design, which need not be saved. It saves nothing.
// A designer may name any applicant, but the route is unknown from where it depends on that person's properties.
func (s Models) Try(ctx context.Context, trial flow.Trial) (flow.Route, error) {
	return s.v.designing().caller.Try(ctx, trial, s.v.served)
}

// Evaluate says how the form of a design, which need not be saved, stands with some sample data. It saves nothing.
func (s Models) Evaluate(ctx context.Context, trial flow.Trial) (flow.FormState, error) {
	return s.v.designing().caller.EvaluateTrial(ctx, trial, s.v.served)
}
