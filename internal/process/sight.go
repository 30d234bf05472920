package process

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/value"
)

func shownBy(step *model.Step) []string {
	if step == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(step.Fields)), func(field string) bool { return step.Fields[field] == flow.Hidden })
}

// tells reports whether the text of an expression may show one of some fields.
func tells(text *expr.Expression, fields []string) bool {
	return text != nil && slices.ContainsFunc(text.Variables(), func(name string) bool {
		return len(fields) > 0 && name == "execution" || slices.Contains(fields, name)
	})
}

// restrict records what a step hides from someone who is brought into it. From then on those fields reach
// them nowhere in the instance, unless another of their steps names the field as theirs to read or edit.
func (in *Instance) restrict(x *Execution, user string) {
	step, retired := x.node.Step, x.retired()
	if step == nil || len(step.Fields)+len(retired) == 0 {
		return
	}
	shown := shownBy(step)
	if len(x.definition().Model.EverHidden())+len(retired) == 0 && x.process == in.Root {
		shown = nil // there is nothing for it to outrank
	}
	hidden := append(in.hidden(x), retired...)
	if user == in.Root.Process.Starter || len(hidden)+len(shown) == 0 {
		return
	}
	for root := range x.callers() {
		if tells(root.policy().Title, hidden) {
			hidden = append(slices.Clone(hidden), TitleField)
		}
	}
	slices.Sort(hidden)
	in.record(Restricted{User: user, Hidden: slices.Compact(hidden), Shown: shown})
}

// hidden lists what the step of x hides.
func (in *Instance) hidden(x *Execution) []string {
	return x.node.Step.Hidden(in.Root.Process.MadeFrom)
}

func (p *Process) noteMadeFrom(source, made string) {
	if p.MadeFrom == nil {
		p.MadeFrom = map[string][]string{}
	}
	p.MadeFrom[source] = distinct(append(p.MadeFrom[source], made))
}

// retired lists the fields that no step can hide any more, and that every step therefore does.
func (x *Execution) retired() (fields []string) {
	for root := range x.callers() {
		fields = append(fields, root.Process.Retired...)
	}
	return fields
}

// bringIn is restrict for one of a step's own people. What they inherited no longer binds them,
// or a copy from an earlier approver could keep from them what they have to decide on.
func (in *Instance) bringIn(x *Execution, user string) {
	if in.restrict(x, user); in.Inherited {
		in.record(Restricted{User: user, Shown: []string{OwnStep}})
	}
}

// inherit hides from someone what is hidden from whoever let them in.
func (in *Instance) inherit(user string, hidden []string) {
	in.Inherited = true
	in.record(Restricted{User: user, Hidden: hidden, Inherited: true})
}

// proxy is someone who has acted on the instance while they stood in for another.
type proxy struct {
	User   string `json:"user"`
	Holder string `json:"holder"`
}

func (in *Instance) standIn(holder string) {
	if p := (proxy{in.by, holder}); in.Approvals && !slices.Contains(in.StoodIn, p) {
		in.StoodIn = append(in.StoodIn, p)
	}
}

// hiddenAt lists the fields that the acting person may not see, at a task or in the instance as a whole.
func (in *Instance) hiddenAt(x *Execution) ([]string, error) {
	if in.by == "" || in.isApplicant() || !in.Approvals {
		return nil, nil
	}
	hidden, err := in.world.Hidden(in.by)
	return slices.Concat(hidden, in.hidden(x)), err
}

func without(values flow.Variables, hidden []string) flow.Variables {
	for _, name := range hidden {
		delete(values, name)
	}
	return values
}

// version stands for some data as it was shown. It says nothing of what was not.
func version(shown flow.Variables) string {
	sum := sha256.Sum256(value.Encode(map[string]any(shown)))
	return hex.EncodeToString(sum[:12])
}
