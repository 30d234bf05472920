package server

import (
	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

type batchApproval struct {
	Tasks []flow.TaskVersion `json:"tasks" doc:"At most 200."`
	flow.Action
}

func decisions(r resource) {
	r = r.openTo(keysAndUsers)
	view(r.at("GET /tasks/{id}/options", "getTaskOptions", "Read what someone can do with an open task, and its form as they may see it"),
		func(c *call, p asking[flow.TaskID]) (flow.TaskOptions, error) {
			return c.Tasks.Options(c.ctx, p.ID, p.By)
		})
	onTask(r.at("POST /tasks/{id}/evaluate", "evaluateTaskForm", "Evaluate a task's form with some changes, and save nothing"), assent.Tasks.Evaluate)
	onTask(r.at("POST /tasks/{id}/approve", "approveTask", "Vote for"), assent.Tasks.Approve)
	onTask(r.at("POST /tasks/{id}/reject", "rejectTask", "Vote against"), assent.Tasks.Reject)
	onTask(r.at("POST /tasks/{id}/return", "returnTask", "Send a request back to its applicant, or to an earlier step"), assent.Tasks.Return)
	onTask(r.at("POST /tasks/{id}/take-back", "takeBackTask", "Undo the approval that closed a task"), assent.Tasks.TakeBack)
	onTask(r.at("POST /tasks/{id}/transfer", "transferTask", "Give a task to someone else for good"), assent.Tasks.Transfer)
	onTask(r.at("POST /tasks/{id}/delegate", "delegateTask", "Ask someone's advice"), assent.Tasks.Delegate)
	onTask(r.at("POST /tasks/{id}/add-signers", "addSigners", "Bring people into the round of a task"), assent.Tasks.AddSigners)
	onTask(r.at("POST /tasks/{id}/remove-signer", "removeSigner", "Take someone who has not decided out of the round of a task"), assent.Tasks.RemoveSigner)
	handle(r.at("POST /tasks/approve", "approveTasks", "Approve many tasks, each by itself"),
		func(c *call, _ none, body batchApproval) (flow.BatchResult, error) {
			return c.Tasks.ApproveAll(c.ctx, body.Tasks, body.Action)
		})
	handle(r.at("POST /users/{id}/hand-over", "handOver", "Transfer all of a leaver's tasks, in the instances that the caller manages"),
		func(c *call, p oneUser, referral flow.Referral) (flow.BatchResult, error) {
			return c.Tasks.HandOver(c.ctx, p.ID, referral)
		})
	view(r.at("GET /users/{id}/counts", "getCounts", "Count what someone has to do, has under way, and has yet to read"),
		func(c *call, p oneUser) (flow.Counts, error) { return c.Tasks.Counts(c.ctx, p.ID) })
}
