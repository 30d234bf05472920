package process

import (
	"cmp"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
)

// Subject is what a note is about: an instance, and perhaps one of its tasks. Either may have ended.
type Subject struct{ Instance, Task ids.Ref }

func (in *Instance) note(about Subject, action flow.ActionName, by string) (Place, error) {
	if err := cmp.Or(in.actAs(by), in.may(action)); err != nil {
		return Place{}, err
	}
	if in.by != "" {
		in.record(TookPart{Instance: about.Instance, User: in.by})
	}
	return Place{Instance: about.Instance, Seq: in.next(), By: in.by}, nil
}

func (in *Instance) taskID(ref ids.Ref) flow.TaskID {
	if ref == 0 {
		return ""
	}
	return flow.TaskID(in.public(ref))
}

// Comment adds a remark.
func (in *Instance) Comment(about Subject, action flow.Action) (flow.Comment, error) {
	if strings.TrimSpace(action.Comment) == "" {
		return flow.Comment{}, flow.ErrInvalid.Refuse("the comment is empty").OnField("comment")
	}
	place, err := in.note(about, flow.ActComment, action.By)
	in.record(Commented{Place: place, Task: about.Task, Text: action.Comment})
	return flow.Comment{
		Sequence: place.Seq, Instance: flow.InstanceID(in.public(about.Instance)), Task: in.taskID(about.Task),
		By: in.by, At: in.world.Now(), Text: action.Comment,
	}, cmp.Or(err, CheckText("comment", action.Comment))
}

// remark keeps the comment that came with an action, if one did.
func (in *Instance) remark(x *Execution, task ids.Ref, comment string) error {
	if comment != "" {
		in.record(Commented{Place: in.place(x), Task: task, Text: comment})
	}
	return CheckText("comment", comment)
}

// File describes a file to attach, whose bytes the store keeps under the number Content.
type File struct {
	By, Name, ContentType string
	Size                  int
	Content               int64
}

// Attach adds a file.
func (in *Instance) Attach(about Subject, file File) (flow.Attachment, error) {
	if file.Size > flow.MaxAttachmentBytes {
		return flow.Attachment{}, flow.ErrLimit.Refuse("an attachment may take at most %d MB", flow.MaxAttachmentBytes>>20)
	}
	place, err := in.note(about, flow.ActAttach, file.By)
	in.record(Attached{Place: place, Task: about.Task, File: file})
	return flow.Attachment{
		ID: flow.AttachmentID(in.public(ids.Ref(place.Seq))), Instance: flow.InstanceID(in.public(about.Instance)), Task: in.taskID(about.Task),
		Name: file.Name, ContentType: file.ContentType, Size: file.Size, By: in.by, At: in.world.Now(),
	}, cmp.Or(err, RequireName("name", file.Name), CheckName("contentType", file.ContentType))
}
