package flow

import "time"

// ModelKind is the format in which a model is edited.
type ModelKind string

// The kinds of model.
const (
	StepsModel ModelKind = "steps"
	BPMNModel  ModelKind = "bpmn"
	GraphModel ModelKind = "graph"
)

// ModelSummary is a model without its content. The key, name, category and description are read from that.
type ModelSummary struct {
	ID          ModelID      `json:"id"`
	Key         string       `json:"key"`
	Name        string       `json:"name"`
	Category    string       `json:"category"`
	Description string       `json:"description"`
	Kind        ModelKind    `json:"kind" enum:"steps,bpmn,graph"`
	Revision    int          `json:"revision" doc:"It grows whenever the content is saved. Send it back to save or publish."`
	Updated     time.Time    `json:"updated"`
	UpdatedBy   string       `json:"updatedBy" doc:"Empty for the trusted host."`
	Published   DefinitionID `json:"published,omitempty" doc:"The version that it last published, or that was the newest when it was made from a definition."`
	Changed     bool         `json:"changed" doc:"The draft differs from what was published, or nothing was."`
}

// Model is the draft of a process. It may be incomplete or wrong, and nothing runs on it.
type Model struct {
	ModelSummary
	Content string `json:"content" doc:"The text of its file: steps as JSON, BPMN or graph JSON."`
}

// ModelQuery selects models. They come newest first.
type ModelQuery struct {
	Search string `query:"search" doc:"Words of the key, name or category."`
	Paging
}

// ModelChange is new content for a model.
type ModelChange struct {
	Content  string `json:"content"`
	Revision int    `json:"revision" doc:"The revision that was edited."`
}

// ImportedModel is a file that has become a model.
type ImportedModel struct {
	Model    Model    `json:"model"`
	Problems Problems `json:"problems" doc:"What is wrong with the file, and what the import changed, at the file's own lines."`
}

// Publication asks to publish a model.
type Publication struct {
	Revision int          `json:"revision" doc:"The revision that is meant."`
	Replace  DefinitionID `json:"replace,omitempty" doc:"Consents to follow this version, which the model did not publish. The refusal names it."`
}

// PublishedModel is a model with the version that it has published.
type PublishedModel struct {
	Model      Model      `json:"model"`
	Definition Definition `json:"definition"`
	Problems   Problems   `json:"problems" doc:"Warnings."`
}

// Trial is sample data for a design that need not be saved or published.
type Trial struct {
	Content    string              `json:"content"`
	Applicant  string              `json:"by,omitempty" doc:"The applicant, who may be anyone. By default whoever has signed in."`
	Department string              `json:"department,omitempty" doc:"Which of their departments the applicant applies from. By default the first."`
	Variables  Variables           `json:"variables,omitempty"`
	Chosen     map[string][]string `json:"chosen,omitempty" doc:"The people for the steps that the applicant chooses, by step."`
}
