package server

import (
	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

type copyFilter struct {
	flow.CopyQuery
	Values variableFilter `query:"variables" doc:"A JSON object of process variables that must have these values."`
}

func requests(r resource) {
	r = r.openTo(keysAndUsers)
	view(r.at("GET /instances/{id}/request", "getRequest", "Read an instance as someone sees it, with the actions that are open to them"),
		func(c *call, p asking[flow.InstanceID]) (flow.Request, error) {
			return c.Instances.Request(c.ctx, p.ID, p.By)
		})
	view(r.at("GET /instances/{id}/bpmn", "downloadInstanceModel", "Download the diagram of the model that an instance runs on, without its settings"),
		func(c *call, p oneInstance) (download, error) {
			content, err := c.Instances.BPMN(c.ctx, p.ID)
			return download{string(p.ID) + ".bpmn", xmlType, content}, err
		})
	handle(r.at("POST /instances/preview", "previewStart", "Show the route that a request would take, and save nothing"),
		func(c *call, _ none, start flow.Start) (flow.Route, error) {
			return c.Instances.PreviewStart(c.ctx, start)
		})
	handle(r.at("POST /instances/evaluate", "evaluateStartForm", "Evaluate the form of a new request, and save nothing"),
		func(c *call, _ none, start flow.Start) (flow.FormState, error) {
			return c.Instances.EvaluateStart(c.ctx, start)
		})
	onInstance(r.at("POST /instances/{id}/preview", "previewInstance", "Show the route ahead of an instance, and save nothing"), assent.Instances.Preview)
	onInstance(r.at("POST /instances/{id}/evaluate", "evaluateInstanceForm", "Evaluate an instance's form, and save nothing"), assent.Instances.Evaluate)

	onInstance(r.at("PATCH /instances/{id}/draft", "saveDraft", "Change a draft"), assent.Instances.SaveDraft)
	onInstance(r.at("POST /instances/{id}/submit", "submitInstance", "Start a draft"), assent.Instances.Submit)
	onInstance(r.at("POST /instances/{id}/resubmit", "resubmitInstance", "Send a request on its way again, after a return or a withdrawal"),
		assent.Instances.Resubmit)
	onInstance(r.at("POST /instances/{id}/withdraw", "withdrawInstance", "Take a request back to its applicant"), assent.Instances.Withdraw)
	onInstance(r.at("POST /instances/{id}/urge", "urgeInstance", "Remind the people of the open tasks"), assent.Instances.Urge)
	onInstance(r.at("POST /instances/{id}/reopen", "reopenInstance", "Undo a termination"), assent.Instances.Reopen)
	onInstance(r.at("POST /instances/{id}/abandon", "abandonInstance", "Void an instance for good"), assent.Instances.Abandon)
	onInstance(r.at("POST /instances/{id}/jump", "jumpInstance", "Move an instance to a step"), assent.Instances.Jump)

	onInstance(r.at("POST /instances/{id}/copies", "copyInstance", "Send people a copy, which lets them read the instance"), assent.Instances.Copy)
	handle(r.at("POST /instances/{id}/read", "markCopiesRead", "Mark someone's copies of an instance as read"),
		func(c *call, p oneInstance, body actor) (none, error) {
			return none{}, c.Instances.MarkRead(c.ctx, p.ID, body.By)
		})
	view(r.at("GET /copies", "listCopies", "List the copies that someone was sent, newest first, or those of an instance in order"),
		func(c *call, filter copyFilter) (flow.Page[flow.Copy], error) {
			filter.Variables = filter.Values.variables
			return c.Instances.Copies(c.ctx, filter.CopyQuery)
		})
}
