package flow

import "time"

// NoticeID names one person's notice.
type NoticeID string

// NoticeKind says why someone is told.
type NoticeKind string

// The kinds of notice.
const (
	NoticeTask     NoticeKind = "task"
	NoticeReturn   NoticeKind = "return"
	NoticeResult   NoticeKind = "result"
	NoticeCopy     NoticeKind = "copy"
	NoticeReminder NoticeKind = "reminder"
	NoticeUrge     NoticeKind = "urge"
)

// Notice tells someone of a request.
type Notice struct {
	ID          NoticeID   `json:"id"`
	Kind        NoticeKind `json:"kind" enum:"task,return,result,copy,reminder,urge"`
	Time        time.Time  `json:"time"`
	Read        time.Time  `json:"read,omitzero" required:"false"`
	Instance    InstanceID `json:"instance" doc:"The outermost one."`
	Task        TaskID     `json:"task,omitempty"`
	ProcessName string     `json:"processName"`
	StepName    string     `json:"stepName,omitempty"`
	Title       string     `json:"title,omitempty" doc:"Absent if it shows a field that is hidden from the receiver."`
	Number      string     `json:"number,omitempty"`
	Applicant   string     `json:"applicant,omitempty"`
	By          string     `json:"by,omitempty" doc:"Who returned, ended, copied or urged."`
	Outcome     Outcome    `json:"outcome,omitempty"`
	Comment     string     `json:"comment,omitempty"`
}

// Path is where the notice leads, below the address of the console.
func (n Notice) Path() string {
	if n.Task != "" {
		return "/tasks/" + string(n.Task)
	}
	return "/requests/" + string(n.Instance)
}

// NoticeQuery selects among someone's notices, newest first.
type NoticeQuery struct {
	Unread   bool       `query:"unread"`
	Instance InstanceID `query:"instance" doc:"Those of the request that this instance is, or is part of."`
	Paging
}
