package process

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/form"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// New makes an instance that has its variables and has not yet moved. Unless it is a draft,
// [Instance.Begin] or [Instance.BeginLater] follows.
func New(world World, id int64, definition *Definition, start flow.Start) (in *Instance, err error) {
	in = &Instance{id: id, world: world, head: head{Format: format, Root: &Execution{}, References: start.References}}
	if start.Unique && start.BusinessKey == "" {
		return nil, flow.ErrInvalid.Refuse("a unique start needs a business key").OnField("businessKey")
	}
	if err := cmp.Or(checkReferences(start.References), in.actAs(start.By)); err != nil {
		return nil, err
	}
	start.By = in.by
	if err := in.createProcess(in.Root, definition, start); err != nil {
		return nil, err
	}
	if start.Title != "" && world.Viewer() != "" && in.Root.policy().Title != nil { // approvers take it for the form's word
		return nil, flow.ErrForbidden.Refuse("the process %q makes its own title", definition.Key).OnField("title")
	}
	in.Unique = start.Unique || in.Approvals && start.BusinessKey != ""
	if err := cmp.Or(in.chooseDepartment(), in.mayStart()); err != nil {
		return nil, err
	}
	in.announce(in.Root, "")
	values, event := start.Variables, in.Root.startEvent()
	if event != nil && event.Form != nil && !start.Draft && (start.Form || world.Viewer() != "") {
		if values, err = event.Form.Submit(world.Zone(), in.at(in.Root), values); err != nil {
			return nil, err
		}
	}
	return in, in.fillIn(flow.Submission{Variables: values, Chosen: start.Chosen}, form.Draft)
}

// HoldsKey returns the process and business key that no other live instance may have, if there is such a pair.
func (in *Instance) HoldsKey() (process, businessKey string, holds bool) {
	return in.Root.definition().Key, in.Root.Process.BusinessKey, in.Unique
}

func (in *Instance) chooseDepartment() error {
	p := in.Root.Process
	if in.by == "" || !in.Approvals && len(in.Root.policy().Managers)+len(in.Root.policy().Starters) == 0 {
		p.Department = ""
		return nil
	}
	user, err := in.world.User(in.by)
	if err == nil && p.Department != "" && !slices.Contains(user.Departments, p.Department) {
		return flow.ErrInvalid.Refuse("%s is not in the department %.200q", in.by, p.Department).OnField("department")
	}
	if p.Department == "" && len(user.Departments) > 0 {
		p.Department = user.Departments[0]
	}
	return err
}

// MayStart reports whether a person who has signed in may start a definition.
func MayStart(world World, definition *Definition) error {
	in := &Instance{world: world, head: head{Root: &Execution{}}}
	if err := in.actAs(""); err != nil {
		return err
	}
	if err := in.createProcess(in.Root, definition, flow.Start{By: in.by}); err != nil {
		return err
	}
	return cmp.Or(in.chooseDepartment(), in.mayStart())
}

// mayStart holds everyone to a process's starters, and those who sign in to Flowable's candidate starters too.
func (in *Instance) mayStart() error {
	m := in.Root.definition().Model
	refusal := flow.ErrForbidden.Refuse("%s may not start %q", in.by, m.Key).Coded(flow.CodeMayNotStart)
	if in.by == "" {
		return nil
	}
	if in.keptToProgram(in.Root) {
		return refusal
	}
	user, err := in.world.User(in.by)
	if err != nil {
		return err
	}
	if in.world.Viewer() != "" && len(m.StarterUsers)+len(m.StarterGroups) > 0 && !slices.Contains(m.StarterUsers, in.by) &&
		!slices.ContainsFunc(user.Groups, func(group string) bool { return slices.Contains(m.StarterGroups, group) }) {
		return refusal
	}
	for _, selector := range m.Policy.Starters {
		if named, err := in.request(in.Root).Names(selector, user); named || err != nil {
			return err
		}
	}
	if len(m.Policy.Starters) > 0 {
		return refusal
	}
	return nil
}

// fillIn takes what an applicant has entered and chosen.
func (in *Instance) fillIn(submission flow.Submission, mode form.Mode) error {
	root, values := in.Root, submission.Variables
	if f := root.policy().Form; f != nil {
		if _, err := Payload(values); err != nil { // so that the form meets only sound values
			return err
		}
		var err error
		if values, err = f.Apply(formEnv{in.world, in.at(root)}, in.loadAll(root.Vars), values, mode); err != nil {
			return err
		}
	} else if in.keptToProgram(root) {
		if err := mustLeaveAlone(root, submission); err != nil {
			return err
		}
	}
	in.noteSubmitted(root, values)
	return cmp.Or(each(root, values, in.setLocal), in.choose(root, submission.Chosen, model.ChosenByApplicant, nil))
}

// keptToProgram reports whether someone who has signed in is acting on a process that only a program starts and steers.
func (in *Instance) keptToProgram(x *Execution) bool {
	return x.policy().ProgramOnly && in.world.Viewer() != ""
}

// mustLeaveAlone refuses a submission that would change what a program gave.
func mustLeaveAlone(root *Execution, submission flow.Submission) error {
	if len(submission.Variables) > 0 {
		return flow.ErrForbidden.Refuse("only a program gives this process its variables").Coded(flow.CodeFieldReadOnly).OnField("variables")
	}
	for step, people := range submission.Chosen {
		if given := root.Process.Chosen[step]; len(given) > 0 && !slices.Equal(distinct(people), given) {
			return flow.ErrForbidden.Refuse("the people whom a program chose cannot be changed").Coded(flow.CodeFieldReadOnly).OnField("chosen")
		}
	}
	return nil
}

func (in *Instance) noteSubmitted(root *Execution, values flow.Variables) {
	if p := root.Process; root.isApproval() && root.policy().Form == nil {
		p.Submitted = slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(p.Submitted, maps.Keys(values)))))
	}
}

// Begin submits a new instance, and runs it from a start event, or from its usual one if that is empty.
func (in *Instance) Begin(startEvent string) error {
	if in.Root.Process.Draft {
		return in.retitleDraft()
	}
	if err := in.fillIn(flow.Submission{}, form.Submit); err != nil {
		return err
	}
	in.enterBy(startEvent)
	run := func(in *Instance) error { return in.begin(in.Root, startEvent) }
	if err := cmp.Or(in.checkRoute(run), in.label(in.Root)); err != nil {
		return err
	}
	if p := in.Root.Process; p.Titled || p.Number != "" {
		in.record(in.instanceEvent(in.Root, flow.Running))
	}
	if err := run(in); err != nil {
		return err
	}
	return in.settle()
}

// BeginLater leaves the first steps to a job, so that their failure is an incident on a visible instance.
func (in *Instance) BeginLater(startEvent string) ids.Ref {
	in.enterBy(startEvent)
	return in.schedule(in.Root, &Job{Kind: flow.BeginJob, Node: startEvent}).Ref
}

// enterBy notes a start event that is not the usual one.
func (in *Instance) enterBy(startEvent string) {
	if startEvent != "" {
		in.Root.Process.StartEvent = startEvent
		in.record(in.instanceEvent(in.Root, flow.Running))
	}
}

func (in *Instance) mayEditDraft() error {
	if !in.Root.Process.Draft || in.Root.Process.Outcome != "" {
		return flow.ErrState.Refuse("instance %s is not a draft", in.public(0)).Coded(flow.CodeNotDraft)
	}
	return in.mustApply(flow.ActSubmit)
}

// openDraft begins a command on a draft, which moves to the newest version of its process, as a new start would be.
func (in *Instance) openDraft(ref ids.Ref, by string) error {
	if err := cmp.Or(in.whole(ref), in.actAs(by), in.mayEditDraft()); err != nil {
		return err
	}
	definition, err := in.world.Current(in.Root.definition().Key, "")
	if err != nil {
		return err
	}
	if f := definition.Model.Policy.Form; f != nil && definition.ID != in.Root.Process.Definition {
		for _, name := range slices.Sorted(maps.Keys(in.Root.Vars)) {
			if !f.Has(name) { // it could steer the route, and nobody would see it
				in.unset(in.Root, 0, in.Root.Vars, name)
			}
		}
	}
	return in.adopt(in.Root, definition)
}

// SaveDraft changes a draft. Only the types of its fields are checked.
func (in *Instance) SaveDraft(ref ids.Ref, submission flow.Submission) error {
	if err := in.openDraft(ref, submission.By); err != nil {
		return err
	}
	return cmp.Or(in.fillIn(submission, form.Draft), in.retitleDraft())
}

func (in *Instance) retitleDraft() error {
	p := in.Root.Process
	p.Titled = p.Titled || p.Title == "" && in.Root.policy().Title != nil
	err := in.retitle(in.Root)
	in.record(in.instanceEvent(in.Root, flow.Draft))
	return err
}

// Submit starts a draft, which is checked as any start is.
func (in *Instance) Submit(ref ids.Ref, submission flow.Submission) (err error) {
	if err := in.openDraft(ref, submission.By); err != nil {
		return err
	}
	if event := in.Root.startEvent(); event != nil && event.Form != nil {
		values := in.loadAll(in.Root.Vars)
		maps.Copy(values, submission.Variables)
		for name := range values {
			in.unset(in.Root, 0, in.Root.Vars, name)
		}
		if submission.Variables, err = event.Form.Submit(in.world.Zone(), in.at(in.Root), values); err != nil {
			return err
		}
	}
	if err := cmp.Or(in.mayStart(), in.fillIn(submission, form.Draft), in.remark(in.Root, 0, submission.Comment)); err != nil {
		return err
	}
	in.Root.Process.Draft, in.Root.Process.Started = false, in.now()
	in.announce(in.Root, flow.Draft)
	return in.Begin("")
}

func checkReferences(references []flow.Reference) error {
	if len(references) > flow.MaxReferences {
		return flow.ErrLimit.Refuse("an instance may have at most %d references", flow.MaxReferences).OnField("references")
	}
	for i, r := range references {
		if err := cmp.Or(RequireName("type", r.Type), RequireName("id", r.ID)); err != nil {
			return flow.ErrInvalid.Refuse("reference %d: %v", i+1, err).OnField("references")
		}
	}
	return nil
}
