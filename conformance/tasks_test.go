package conformance_test

import (
	"bytes"
	"io"
	"testing"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
)

// offer starts an instance whose task A is offered to ann, and to the group hr with bob in it.
func offer(t *testing.T) (*rig, flow.TaskID) {
	t.Helper()
	r := newRig(t)
	r.do(nil, r.Directory.PutUsers(r.ctx, flow.User{ID: "bob", Groups: []string{"hr"}}))
	r.deploy(process("p", "start A B", user("A", `flowable:candidateUsers="ann" flowable:candidateGroups="hr"`)))
	r.start(flow.Variables{"days": 5})
	return r, r.task("A").ID
}

func (r *rig) wantInboxes(ann, bob, zed int) {
	r.t.Helper()
	equal(r.t, "the tasks of ann, bob and zed", []int{r.inbox("ann"), r.inbox("bob"), r.inbox("zed")}, []int{ann, bob, zed})
}

func TestAStrangerToTheDirectoryTakesAGroupsTaskOnceAssigned(t *testing.T) {
	r := newRig(t)
	r.deploy(process("p", "start A end", user("A", `flowable:candidateGroups="auditors"`)))
	r.start(nil)
	id, completion := r.task("A").ID, flow.Completion{By: "stranger"}
	mentions(t, enginetest.Refused(r.Tasks.Complete(r.ctx, id, completion))(t, flow.ErrForbidden).Message, "directory")
	r.do(r.Tasks.Edit(r.ctx, id, flow.TaskChange{Assignee: new("stranger")}))
	r.do(r.Tasks.Complete(r.ctx, id, completion))
}

func TestAClaimKeepsOtherCandidatesOut(t *testing.T) {
	r, task := offer(t)
	r.wantInboxes(1, 1, 0)
	enginetest.Refused(r.Tasks.Claim(r.ctx, task, "zed"))(t, flow.ErrForbidden)
	enginetest.Refused(r.Tasks.Complete(r.ctx, task, flow.Completion{By: "zed"}))(t, flow.ErrForbidden)

	r.do(r.Tasks.Claim(r.ctx, task, "bob"))
	r.do(r.Tasks.Claim(r.ctx, task, "bob"))
	r.wantInboxes(0, 1, 0)
	mentions(t, enginetest.Refused(r.Tasks.Claim(r.ctx, task, "ann"))(t, flow.ErrState).Message, "bob")
	enginetest.Refused(r.Tasks.Unclaim(r.ctx, task, "ann"))(t, flow.ErrForbidden)
	enginetest.Refused(r.Tasks.Complete(r.ctx, task, flow.Completion{By: "ann"}))(t, flow.ErrForbidden)

	r.do(r.Tasks.Unclaim(r.ctx, task, "bob"))
	r.wantInboxes(1, 1, 0)
	r.do(r.Tasks.Complete(r.ctx, task, flow.Completion{By: "ann"}))
	mentions(t, enginetest.Refused(r.Tasks.Complete(r.ctx, task, flow.Completion{By: "bob"}))(t, flow.ErrState).Message, "already completed by ann")
	r.wantTasks("B")
}

func TestEditingATask(t *testing.T) {
	r, task := offer(t)
	enginetest.Refused(r.Tasks.Edit(r.ctx, task, flow.TaskChange{By: "zed", Assignee: new("zed")}))(t, flow.ErrForbidden)
	due := r.clock.Now().Add(time.Hour)
	r.do(r.Tasks.Edit(r.ctx, task, flow.TaskChange{Assignee: new("zed"), Owner: new("ann"), Priority: new(0), Due: &due}))
	r.wantInboxes(0, 0, 1)
	edited := r.task("A")
	equal(t, "the task", []any{edited.Owner, edited.Priority, edited.Due}, []any{"ann", 0, due})

	r.do(r.Tasks.Edit(r.ctx, task, flow.TaskChange{By: "zed", Assignee: new(""), CandidateUsers: &[]string{}, NoDue: true}))
	r.wantInboxes(0, 1, 0)
	equal(t, "its due date", r.task("A").Due, time.Time{})
	r.verify()
}

func TestATasksVariablesHideTheInstancesAndGoWithIt(t *testing.T) {
	r, task := offer(t)
	r.do(r.Tasks.SetLocalVariables(r.ctx, task, flow.Change{By: "ann", Variables: flow.Variables{"days": 6, "draft": "x", "gone": 1}}))
	r.do(r.Tasks.SetLocalVariables(r.ctx, task, flow.Change{Remove: []string{"gone"}}))
	enginetest.Refused(r.Tasks.SetLocalVariables(r.ctx, task, flow.Change{By: "zed", Variables: flow.Variables{"days": 9}}))(t, flow.ErrForbidden)
	equal(t, "what it sees", enginetest.Must(r.Tasks.Variables(r.ctx, task))(t), flow.Variables{"days": 6, "draft": "x"})

	r.do(r.Tasks.Complete(r.ctx, task, flow.Completion{Variables: flow.Variables{"ok": true}, Local: flow.Variables{"note": "fine"}}))
	equal(t, "what the next one sees", enginetest.Must(r.Tasks.Variables(r.ctx, r.task("B").ID))(t), flow.Variables{"days": 5, "ok": true})
	kept := flow.Variables{}
	for _, v := range enginetest.Must(r.History.Variables(r.ctx, r.id, flow.Paging{}))(t).Items {
		if v.Scope == string(task) {
			kept[v.Name] = v.Value
		}
	}
	equal(t, "what the history keeps of it", kept, flow.Variables{"days": 6, "draft": "x", "note": "fine"})
}

func TestCommentsAndAttachmentsAreForThoseWhoTakePart(t *testing.T) {
	r, task := offer(t)
	enginetest.Refused(r.Tasks.Comment(r.ctx, task, flow.Action{By: "zed", Comment: "hello"}))(t, flow.ErrForbidden)
	enginetest.Refused(r.Tasks.Attach(r.ctx, task, flow.Upload{By: "zed", Name: "a.txt"}))(t, flow.ErrForbidden)
	enginetest.Refused(r.Tasks.Comment(r.ctx, task, flow.Action{By: "ann", Comment: " "}))(t, flow.ErrInvalid)
	r.do(r.Tasks.Comment(r.ctx, task, flow.Action{By: "bob", Comment: "请看附件"}))
	file := enginetest.Must(r.Tasks.Attach(r.ctx, task, flow.Upload{By: "bob", Name: "a.bin", Content: bytes.NewReader([]byte{0, 255})}))(t)
	r.do(r.Tasks.Complete(r.ctx, task, flow.Completion{By: "ann", Comment: "${agreed}"}))
	r.complete("B", nil)
	r.do(r.Instances.Comment(r.ctx, r.id, flow.Action{By: "ann", Comment: "filed"}))

	comments := func(task flow.TaskID) (found []string) {
		for _, c := range enginetest.Must(r.History.Comments(r.ctx, r.id, task, flow.Paging{}))(t).Items {
			found = append(found, c.By+": "+c.Text)
		}
		return found
	}
	equal(t, "the task's comments", comments(task), []string{"bob: 请看附件", "ann: ${agreed}"})
	equal(t, "all comments", comments(""), []string{"bob: 请看附件", "ann: ${agreed}", "ann: filed"})
	_, content, err := r.History.Attachment(r.ctx, file.ID)
	enginetest.Check(t, err)
	equal(t, "the file", enginetest.Must(io.ReadAll(content))(t), []byte{0, 255})
}
