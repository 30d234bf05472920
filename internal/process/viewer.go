package process

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/form"
	"github.com/assent-bpm/assent/internal/ids"
)

// Sight is what is kept from someone in an instance that they may read. The zero value keeps nothing.
type Sight struct {
	Hidden []string // fields, and perhaps [TitleField]
	// StrayFiles says that a hidden field holds files. One that no field holds may then
	// have been in that field, or be meant for it.
	StrayFiles bool
	Files      []flow.AttachmentID // with StrayFiles, those that the fields in sight hold
	// Bystander says that the person does not manage the instance. A worker's error may tell what is none of their business.
	Bystander bool
}

// Hides reports whether a field is hidden.
func (s Sight) Hides(field string) bool { return slices.Contains(s.Hidden, field) }

// Title returns the title of an instance, unless it may tell a hidden field. That of a called one always may.
func (s Sight) Title(instance flow.InstanceID, title string) string {
	if s.Hides(TitleField) || len(s.Hidden) > 0 && ids.Parse(instance).Ref != 0 {
		return ""
	}
	return title
}

// Variables removes the hidden fields.
func (s Sight) Variables(values flow.Variables) flow.Variables { return without(values, s.Hidden) }

// Failure returns why something failed, unless that may quote a hidden field or is not for this person.
func (s Sight) Failure(message string) string {
	switch {
	case message == "":
	case len(s.Hidden) > 0:
		return "it failed, for a reason that may tell a field that is hidden from you"
	case s.Bystander:
		return "it failed, and those who manage the process can see why"
	}
	return message
}

// Records removes the changes of hidden fields from an audit trail, and the failures that may quote them.
func (s Sight) Records(records []flow.Record) []flow.Record {
	for _, r := range records {
		if message, failed := r.Details["error"].(string); failed {
			r.Details["error"] = s.Failure(message)
		}
	}
	return slices.DeleteFunc(records, func(r flow.Record) bool {
		name, _ := r.Details["name"].(string)
		return strings.HasPrefix(r.Action, "variable") && s.Hides(name)
	})
}

// Admit lets in the person who has signed in, if one has. To anyone who may not read it, the instance does not exist.
func (in *Instance) Admit() error {
	viewer := in.world.Viewer()
	if viewer == "" {
		return nil
	}
	if visible, err := in.Visible(viewer); err != nil {
		return err
	} else if !visible {
		return flow.ErrNotFound.Refuse("there is no instance %q", in.public(0))
	}
	if err := in.actAs(viewer); err != nil {
		return err
	}
	hidden, err := in.hiddenAt(in.Root)
	if in.sight.Hidden = hidden; !in.Approvals || err != nil {
		return err
	}
	// A stand-in who acts takes part from then on, and must not see more once their period is over.
	holders, err := in.standsFor()
	for _, holder := range holders {
		in.standIn(holder)
	}
	if len(holders) > 0 && len(hidden) > 0 {
		in.inherit(viewer, hidden)
	}
	return err
}

// Sight says what is kept from the person who was admitted.
func (in *Instance) Sight() Sight {
	sight, f := in.sight, in.Root.policy().Form
	sight.StrayFiles = slices.ContainsFunc(in.Root.Process.HeldFiles, sight.Hides) || f != nil && slices.ContainsFunc(sight.Hidden, f.HoldsFiles)
	if sight.StrayFiles && f != nil {
		shown := sight.Variables(in.loadAll(in.Root.Vars))
		for name := range shown {
			sight.Files = append(sight.Files, f.Attachments(shown, name)...)
		}
	}
	return sight
}

// Discreet keeps the hidden fields out of a refusal. One about an element of the model may quote any value.
func (in *Instance) Discreet(err error) error {
	refusal, refused := errors.AsType[*flow.Error](err)
	if !refused || len(in.sight.Hidden) == 0 {
		return err
	}
	fields := maps.Clone(refusal.Fields)
	maps.DeleteFunc(fields, func(path, _ string) bool { return in.sight.Hides(form.FieldOf(path)) })
	if len(fields) == len(refusal.Fields) && (refusal.Code != "" || refusal.Element == "" && refusal.Kind != flow.ErrEvaluation) {
		return err
	}
	return &flow.Error{Kind: refusal.Kind, Code: refusal.Code, Message: in.sight.Failure(refusal.Message), Element: refusal.Element, Fields: fields}
}
