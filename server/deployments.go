package server

import (
	"mime"
	"path"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

type checkReport struct {
	Deployable bool          `json:"deployable" doc:"There are no problems but warnings."`
	Problems   flow.Problems `json:"problems"`
}

type resourceName struct {
	ID   flow.DeploymentID `path:"id"`
	Name string            `path:"name" doc:"Write a slash in it as %2F."`
}

func deployments(r resource) {
	r = r.openTo(keysAndDesigners)
	handle(r.at("POST /deployments", "deploy", "Publish the processes of some files, all or none").creating(),
		func(c *call, name modelName, files modelFiles) (flow.Deployment, error) {
			return c.Definitions.Deploy(c.ctx, files.sources(name)...)
		})
	view(r.at("GET /deployments", "listDeployments", "List deployments, newest first"),
		func(c *call, paging flow.Paging) (flow.Page[flow.Deployment], error) {
			return c.Definitions.Deployments(c.ctx, paging)
		})
	view(r.at("GET /deployments/{id}", "getDeployment", "Read a deployment"),
		func(c *call, p one[flow.DeploymentID]) (flow.Deployment, error) {
			return c.Definitions.Deployment(c.ctx, p.ID)
		})
	view(r.at("GET /deployments/{id}/resources/{name}", "downloadResource", "Download a file of a deployment, byte for byte"),
		func(c *call, p resourceName) (download, error) {
			content, err := c.Definitions.Resource(c.ctx, p.ID, p.Name)
			return download{p.Name, mime.TypeByExtension(path.Ext(p.Name)), content}, err
		})
	handle(r.at("POST /check", "check", "List every problem that deploying some files would meet"),
		func(c *call, name modelName, files modelFiles) (checkReport, error) {
			problems, err := c.Definitions.Check(c.ctx, files.sources(name)...)
			return checkReport{!problems.Fatal(), append(flow.Problems{}, problems...)}, err
		})
	handle(r.at("POST /convert", "convert", "Turn any readable model into BPMN with a diagram"),
		func(_ *call, name modelName, file oneModel) (download, error) {
			converted, err := assent.Convert(file.source(name))
			return download{"converted.bpmn", xmlType, converted}, err
		})
}
