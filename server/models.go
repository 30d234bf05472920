package server

import (
	"cmp"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

// maxDesignBytes leaves room for a design in which every character is escaped.
const maxDesignBytes = 3 * flow.MaxModelBytes

type design struct {
	Content string `json:"content" doc:"The text of a file: steps as JSON, BPMN or graph JSON."`
}

type designReport struct {
	Problems flow.Problems `json:"problems"`
}

type hiddenFields struct {
	Steps map[string][]string `json:"steps" doc:"By step, what it names as hidden and what the process makes from that."`
}

type drawnDesign struct {
	BPMN string `json:"bpmn"`
}

type modelExport struct {
	ID     flow.ModelID `path:"id"`
	Format string       `query:"format" enum:"source,bpmn" default:"source"`
}

type nodeTypeKey struct {
	Key string `path:"key"`
}

func models(r resource) {
	r = r.openTo(keysAndDesigners)
	view(r.at("GET /models", "listModels", "List the drafts of processes, newest first"),
		func(c *call, query flow.ModelQuery) (flow.Page[flow.ModelSummary], error) {
			return c.Models.List(c.ctx, query)
		})
	handle(r.at("POST /models", "createModel", "Save a new draft, which may be incomplete").creating().upTo(maxDesignBytes),
		func(c *call, _ none, d design) (flow.Model, error) { return c.Models.Create(c.ctx, d.Content) })
	handle(r.at("POST /models/import", "importModel", "Make a new draft of a file of any supported format").creating(),
		func(c *call, name modelName, file oneModel) (flow.ImportedModel, error) {
			return c.Models.Import(c.ctx, file.source(name))
		})
	view(r.at("POST /definitions/{process}/model", "editDefinition", "Make a definition the draft of its key's model, in place of what the draft was"),
		func(c *call, p processName) (flow.Model, error) { return c.Models.FromDefinition(c.ctx, p.Process) })
	view(r.at("GET /models/{id}", "getModel", "Read a draft"),
		func(c *call, p one[flow.ModelID]) (flow.Model, error) { return c.Models.Get(c.ctx, p.ID) })
	handle(r.at("PUT /models/{id}", "saveModel", "Save a draft, unless someone else has in between").upTo(maxDesignBytes),
		func(c *call, p one[flow.ModelID], change flow.ModelChange) (flow.Model, error) {
			return c.Models.Save(c.ctx, p.ID, change)
		})
	view(r.at("DELETE /models/{id}", "deleteModel", "Remove a draft, and leave what it published"),
		func(c *call, p one[flow.ModelID]) (none, error) { return none{}, c.Models.Delete(c.ctx, p.ID) })
	handle(r.at("POST /models/{id}/publish", "publishModel", "Check a draft, and publish it as a new version"),
		func(c *call, p one[flow.ModelID], publication flow.Publication) (flow.PublishedModel, error) {
			return c.Models.Publish(c.ctx, p.ID, publication)
		})
	view(r.at("GET /models/{id}/export", "exportModel", "Download a draft as it is, or as BPMN"), exportModel)
}

func exportModel(c *call, p modelExport) (download, error) {
	m, err := c.Models.Get(c.ctx, p.ID)
	name, content := cmp.Or(m.Key, "process"), []byte(m.Content)
	switch {
	case err == nil && p.Format == "bpmn":
		content, err = c.Models.BPMN(c.ctx, p.ID)
	case m.Kind != flow.BPMNModel:
		return download{name + ".json", jsonType, content}, err
	}
	return download{name + ".bpmn", xmlType, content}, err
}

// designs registers what can be asked about a design without saving it.
func designs(r resource) {
	r = r.openTo(keysAndDesigners)
	handle(r.at("POST /designs/check", "checkDesign", "List the problems of a design").upTo(maxDesignBytes),
		func(c *call, _ none, d design) (designReport, error) {
			problems, err := c.Models.Check(c.ctx, d.Content)
			return designReport{problems}, err
		})
	handle(r.at("POST /designs/try", "tryDesign", "Show the route of a design for sample data and an applicant").upTo(maxDesignBytes),
		func(c *call, _ none, trial flow.Trial) (flow.Route, error) { return c.Models.Try(c.ctx, trial) })
	handle(r.at("POST /designs/evaluate", "evaluateDesign", "Compute the form of a design for sample data").upTo(maxDesignBytes),
		func(c *call, _ none, trial flow.Trial) (flow.FormState, error) {
			return c.Models.Evaluate(c.ctx, trial)
		})
	handle(r.at("POST /designs/hidden", "traceHidden", "List what each step of a design hides").upTo(maxDesignBytes),
		func(c *call, _ none, d design) (hiddenFields, error) {
			steps, err := c.Models.Hidden(c.ctx, d.Content)
			return hiddenFields{steps}, err
		})
	handle(r.at("POST /designs/bpmn", "drawDesign", "Turn a design into BPMN with a diagram").upTo(maxDesignBytes),
		func(_ *call, _ none, d design) (drawnDesign, error) {
			converted, err := assent.Convert(assent.Bytes("design", []byte(d.Content)))
			return drawnDesign{string(converted)}, err
		})
}

func nodeTypes(r resource) {
	r = r.openTo(keysAndDesigners)
	view(r.at("GET /node-types", "listNodeTypes", "List the built-in node types, and then the others by key"),
		func(c *call, _ none) (flow.Page[flow.NodeType], error) { return whole(c.NodeTypes.List(c.ctx)) })
	handle(r.at("PUT /node-types/{key}", "putNodeType", "Add a node type, or replace it unless someone else has in between"),
		func(c *call, p nodeTypeKey, t flow.NodeType) (flow.NodeType, error) {
			if err := settle("key", &t.Key, p.Key); err != nil {
				return t, err
			}
			return c.NodeTypes.Put(c.ctx, t)
		})
	view(r.at("DELETE /node-types/{key}", "deleteNodeType", "Remove a node type, which changes no published version"),
		func(c *call, p nodeTypeKey) (none, error) { return none{}, c.NodeTypes.Delete(c.ctx, p.Key) })
}
