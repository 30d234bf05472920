package process

import (
	"cmp"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// Notice is a report that people should hear of.
type Notice struct {
	flow.Notice
	Sequence int64    `json:"-"` // of its report
	Users    []string `json:"users,omitempty"`
	Groups   []string `json:"groups,omitempty"`
	Guarded  bool     `json:"guarded,omitempty"` // the title may show a field that some step hides
}

// Holder is the one person whose task the notice is about, and whose stand-ins should hear of it too.
func (n Notice) Holder() (_ string, has bool) {
	if n.Task == "" || len(n.Users) != 1 || len(n.Groups) > 0 {
		return "", false
	}
	return n.Users[0], true
}

// Notices lists who is to be told what. Nobody is told of what they did themselves, nor of a task that is gone already.
func (n *News) Notices() (notices []Notice) {
	in, p := n.in, n.in.Root.Process
	if len(in.events) > 0 && in.events[len(in.events)-1] == (Deleted{}) {
		return nil
	}
	latest := map[flow.TaskID]*flow.Task{}
	for _, r := range n.Reports {
		if e, ok := r.cause.(TaskChanged); ok {
			latest[e.After.ID] = e.After
		}
	}
	guarded := in.titleIsGuarded()
	for _, r := range n.Reports {
		notice := n.notice(r)
		if now, changed := latest[notice.Task]; changed && now.State != flow.TaskOpen || len(notice.Users)+len(notice.Groups) == 0 {
			continue
		}
		notice.Sequence, notice.Guarded, notice.Time, notice.Instance = r.Sequence, guarded, in.world.Now(), in.instanceID(in.Root)
		notice.ProcessName, notice.Title, notice.Number, notice.Applicant = cmp.Or(p.definition.Name, p.definition.Key), p.Title, p.Number, p.Starter
		notices = append(notices, notice)
	}
	return notices
}

// StaleNotices is the earlier notices whose call to act a command has answered, or made pointless.
type StaleNotices struct {
	Tasks   []ids.Ref // those about these tasks
	Returns bool      // those that told the applicant of a return
}

// StaleNotices finds the tasks that have closed, begun to wait for others, or changed hands.
func (n *News) StaleNotices() (stale StaleNotices) {
	for _, event := range n.in.events {
		e, ok := event.(TaskChanged)
		switch {
		case !ok || e.Before == nil || e.Before.State != flow.TaskOpen:
		case e.After.State == flow.TaskOpen && e.After.Assignee == e.Before.Assignee:
		case e.After.Node == model.ApplicantID:
			stale.Returns = true
		default:
			stale.Tasks = append(stale.Tasks, e.Ref)
		}
	}
	return stale
}

func (n *News) notice(r Report) (notice Notice) {
	in := n.in
	ofTask := func(kind flow.NoticeKind, t *flow.Task) {
		notice.Kind, notice.Task, notice.StepName = kind, t.ID, t.Name
		if notice.Users, notice.Groups = t.CandidateUsers, t.CandidateGroups; t.Assignee != "" {
			notice.Users, notice.Groups = []string{t.Assignee}, nil
		}
	}
	toPerson := func(kind flow.NoticeKind, user, comment string) {
		if user != "" && user != in.by {
			notice.Kind, notice.Users, notice.By, notice.Comment = kind, []string{user}, in.by, comment
		}
	}
	switch e := r.cause.(type) {
	case TaskChanged:
		offered := r.Kind == flow.EventTaskCreated && e.After.Assignee == ""
		claimed := e.Before != nil && e.Before.State == flow.TaskOpen && e.After.Assignee == in.by
		if (offered || r.Kind == flow.EventTaskAssigned && !claimed) && e.After.Node != model.ApplicantID {
			ofTask(flow.NoticeTask, e.After)
		}
	case Nudged:
		if ofTask(flow.NoticeReminder, e.Task); e.Urged {
			notice.Kind, notice.By, notice.Comment = flow.NoticeUrge, in.by, e.Comment
		}
	case Milestone:
		if e.Kind == Returned {
			toPerson(flow.NoticeReturn, e.Instance.Starter, e.Comment)
		}
	case Copied:
		toPerson(flow.NoticeCopy, e.Copy.User, e.Copy.Reason)
		notice.By = e.Copy.By
	case InstanceChanged:
		if r.Kind == flow.EventEnded && e.Ref == 0 {
			toPerson(flow.NoticeResult, e.Instance.Starter, e.Instance.Reason)
			notice.Outcome = e.Instance.Outcome
		}
	}
	return notice
}

// titleIsGuarded is true also where the process calls another, whose steps cannot be known beforehand.
func (in *Instance) titleIsGuarded() bool {
	definition, title := in.Root.definition(), in.Root.policy().Title
	if title == nil {
		return false
	}
	for _, node := range definition.Model.Nodes {
		if node.Call != nil {
			return len(title.Variables()) > 0
		}
	}
	return tells(title, definition.Model.EverHidden()) || tells(title, in.Root.retired())
}
