package server

import (
	"context"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
)

func history(r resource) {
	r = r.openTo(keysAndUsers)
	ofInstance(r.at("GET /instances/{id}/activities", "listActivities", "List the visits to tasks, gateways and events"), assent.History.Activities)
	ofInstance(r.at("GET /instances/{id}/variables", "listVariables", "List the last value of every variable, in every scope"), assent.History.Variables)
	ofInstance(r.at("GET /instances/{id}/participants", "listParticipants", "List who took part"), assent.History.Participants)
	ofInstance(r.at("GET /instances/{id}/records", "listRecords", "List the audit trail"), assent.History.Records)
	notes(assent.History.Comments,
		r.at("GET /instances/{id}/comments", "listInstanceComments", "List the comments on an instance and its tasks"),
		r.at("GET /tasks/{id}/comments", "listTaskComments", "List the comments on a task"))
	notes(assent.History.Attachments,
		r.at("GET /instances/{id}/attachments", "listInstanceAttachments", "List the files on an instance and its tasks"),
		r.at("GET /tasks/{id}/attachments", "listTaskAttachments", "List the files on a task"))
	view(r.at("GET /attachments/{id}", "downloadAttachment", "Download an attached file"),
		func(c *call, p one[flow.AttachmentID]) (openFile, error) {
			file, content, err := c.History.Attachment(c.ctx, p.ID)
			return openFile{file, content}, err
		})
}

// ofInstance registers a list that belongs to the instance in the path.
func ofInstance[T any](o operation, list func(assent.History, context.Context, flow.InstanceID, flow.Paging) (flow.Page[T], error)) {
	view(o, func(c *call, p within[flow.InstanceID]) (flow.Page[T], error) {
		return list(c.History, c.ctx, p.ID, p.Paging)
	})
}

// notes registers a list for a whole instance, and for one task.
func notes[T any](
	list func(assent.History, context.Context, flow.InstanceID, flow.TaskID, flow.Paging) (flow.Page[T], error), forInstance, forTask operation,
) {
	view(forInstance, func(c *call, p within[flow.InstanceID]) (flow.Page[T], error) {
		return list(c.History, c.ctx, p.ID, "", p.Paging)
	})
	view(forTask, func(c *call, p within[flow.TaskID]) (flow.Page[T], error) {
		task, err := c.Tasks.Get(c.ctx, p.ID)
		if err != nil {
			return flow.Page[T]{}, err
		}
		return list(c.History, c.ctx, task.Instance, task.ID, p.Paging)
	})
}
