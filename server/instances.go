package server

import (
	"context"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

type oneInstance = one[flow.InstanceID]

type instanceFilter struct {
	flow.InstanceQuery
	Values variableFilter `query:"variables" doc:"A JSON object of process variables that must have these values."`
}

type businessKey struct {
	Process     string `query:"process" required:"true"`
	BusinessKey string `query:"businessKey" required:"true"`
}

type cancellation struct {
	Process     string `json:"process"`
	BusinessKey string `json:"businessKey"`
	flow.Action
}

type deletion struct {
	ID flow.InstanceID `path:"id"`
	By string          `query:"by"`
}

func instances(closed resource) {
	r := closed.openTo(keysAndUsers)
	handle(r.at("POST /instances", "startInstance", "Start an instance, and run it until every token waits").creating(),
		func(c *call, _ none, start flow.Start) (flow.Result, error) { return c.Instances.Start(c.ctx, start) })
	view(r.at("GET /instances", "listInstances", "List instances, live and ended, newest first"),
		func(c *call, filter instanceFilter) (flow.Page[flow.Instance], error) {
			filter.Variables = filter.Values.variables
			return c.Instances.List(c.ctx, filter.InstanceQuery)
		})
	view(r.at("GET /instances/export", "exportInstances", "Download the instances that a list would give, with their variables, as xlsx"), (*call).exportInstances)
	view(r.at("GET /instances/{id}", "getInstance", "Read an instance, live or ended, with its variables"),
		func(c *call, p oneInstance) (flow.Instance, error) { return c.Instances.Get(c.ctx, p.ID) })
	view(r.at("GET /instances/find", "findInstance", "Read the newest instance of a process that has a business key"),
		func(c *call, p businessKey) (flow.Instance, error) {
			return c.Instances.Find(c.ctx, p.Process, p.BusinessKey)
		})
	handle(closed.at("POST /instances/cancel", "cancelInstanceByKey", "Cancel the live instance of a process that has a business key"),
		func(c *call, _ none, body cancellation) (flow.Result, error) {
			return c.Instances.CancelByKey(c.ctx, body.Process, body.BusinessKey, body.Action)
		})
	handle(closed.at("POST /instances/move", "moveInstances", "Put live instances on another version of their process, or try it"),
		func(c *call, _ none, move flow.Move) (flow.MoveReport, error) { return c.Instances.Move(c.ctx, move) })
	view(r.at("DELETE /instances/{id}", "deleteInstance", "Erase an instance, with those that it called and all their history"),
		func(c *call, p deletion) (none, error) { return none{}, c.Instances.Delete(c.ctx, p.ID, p.By) })

	onInstance(r.at("POST /instances/{id}/cancel", "cancelInstance", "End an instance for its starter"), assent.Instances.Cancel)
	onInstance(r.at("POST /instances/{id}/terminate", "terminateInstance", "Stop an instance"), assent.Instances.Terminate)
	onInstance(r.at("POST /instances/{id}/suspend", "suspendInstance", "Hold an instance, with its tasks and jobs"), assent.Instances.Suspend)
	onInstance(r.at("POST /instances/{id}/resume", "resumeInstance", "Let a suspended instance go on"), assent.Instances.Resume)
	onInstance(closed.at("POST /instances/{id}/trigger", "triggerInstance", "Move on a receive task"), assent.Instances.Trigger)
	onInstance(r.at("PATCH /instances/{id}/variables", "setInstanceVariables", "Change an instance's variables"), assent.Instances.SetVariables)
	onInstance(r.at("POST /instances/{id}/comments", "commentOnInstance", "Add a remark to an instance").creating(), assent.Instances.Comment)
	handle(r.at("POST /instances/{id}/attachments", "attachToInstance", "Add a file to an instance").creating(),
		func(c *call, p attaching[flow.InstanceID], file attachedFile) (flow.Attachment, error) {
			return c.Instances.Attach(c.ctx, p.ID, p.upload(file))
		})

	view(r.at("GET /instances/{id}/executions", "getExecutions", "Read the tokens of a live instance, as a tree"),
		func(c *call, p oneInstance) (flow.Execution, error) { return c.Instances.Executions(c.ctx, p.ID) })
	onInstance(r.at("PATCH /executions/{id}/variables", "setExecutionVariables", "Change the variables that belong to one execution"),
		assent.Instances.SetLocalVariables)

	handle(closed.at("POST /messages", "sendMessage", "Send a message to the one instance that waits for it, or start one"),
		func(c *call, _ none, message flow.Message) (flow.Result, error) {
			return c.Instances.Message(c.ctx, message)
		})
	handle(closed.at("POST /signals", "sendSignal", "Send a signal to everything that waits for it"),
		func(c *call, _ none, signal flow.Signal) (none, error) {
			return none{}, c.Instances.Signal(c.ctx, signal)
		})
}

// onInstance registers a method that takes the id in the path, and the body.
func onInstance[ID ~string, B, A any](o operation, method func(assent.Instances, context.Context, ID, B) (A, error)) {
	handle(o, func(c *call, p one[ID], body B) (A, error) { return method(c.Instances, c.ctx, p.ID, body) })
}
