package process

import (
	"cmp"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// offers asks the very guards that the commands do, and keeps the first failure that is no refusal.
type offers struct{ err error }

func (o *offers) passes(guard error) bool {
	if !isRefusal(guard) {
		o.err = cmp.Or(o.err, guard)
	}
	return guard == nil
}

// Request describes the outermost instance to one person, or with none to the trusted host.
func (in *Instance) Request(by string) (r flow.Request, err error) {
	if err := cmp.Or(in.actAs(by), in.mustTakePart()); err != nil {
		return r, err
	}
	root := in.Root
	hidden, err := in.hiddenAt(root)
	if err != nil {
		return r, err
	}
	r = flow.Request{
		Instance: in.instanceView(root), Form: formFor(root, hidden), FormKey: root.policy().FormKey,
		Actions: []flow.ActionName{}, Tasks: []flow.TaskOptions{}, Rounds: []flow.Round{}, Active: []string{}, Standing: []string{},
	}
	r.Instance.WithApplicant = in.atApplicant() != nil && !root.Process.Draft
	r.Instance.Variables = without(in.loadAll(root.Vars), hidden)
	if r.Version = version(r.Instance.Variables); slices.Contains(hidden, TitleField) {
		r.Instance.Title = ""
	}
	o := new(offers)
	for _, action := range instanceActions {
		if o.passes(in.may(action)) {
			r.Actions = append(r.Actions, action)
		}
	}
	in.describeChoices(&r)
	in.describeProgress(&r)
	if in.mustRun() == nil {
		r.Tasks = in.offerTasks(o)
	}
	return r, o.err
}

func (in *Instance) describeChoices(r *flow.Request) {
	p := in.Root.Process
	if r.Instance.ProcessName, r.Department = p.definition.Name, p.Department; in.by == "" || in.isApplicant() {
		r.Chosen = p.Chosen
	}
	if !slices.Contains(r.Actions, flow.ActJump) {
		return
	}
	if in.hasApplicantStep() && in.atApplicant() == nil {
		r.JumpTargets = append(r.JumpTargets, stepOf(p.definition.Model.Applicant))
	}
	r.JumpTargets = append(r.JumpTargets, p.definition.Steps()...)
}

func (in *Instance) describeProgress(r *flow.Request) {
	for x := range in.walk(in.Root) {
		if x.Round != nil {
			rule := x.rule()
			r.Rounds = append(r.Rounds, flow.Round{
				Step: stepOf(x.node), Visit: x.Visit.First(), Need: x.Round.Need(rule), Total: x.Round.Total,
				Approved: x.Round.Approved, Rejected: x.Round.Rejected, InOrder: rule.InOrder,
			})
		}
		if x.process == in.Root {
			r.Active = append(r.Active, x.NodeID)
		}
	}
	for _, s := range in.standing(in.Root) {
		if s.scope.process == in.Root {
			r.Standing = append(r.Standing, s.node.ID)
		}
	}
	r.Active, r.Standing = append([]string{}, distinct(r.Active)...), append([]string{}, distinct(r.Standing)...)
}

// offerTasks lists the person's own tasks and approvals first, and then those that they can act on as a manager.
func (in *Instance) offerTasks(o *offers) []flow.TaskOptions {
	own, others := []flow.TaskOptions{}, []flow.TaskOptions{}
	manages := o.passes(in.mustManage("see"))
	for x := range in.walk(in.Root) {
		if x.Task == nil {
			continue
		}
		if _, err := in.mustHold(x, ""); in.by != "" && o.passes(err) && len(own) < flow.DefaultPageSize {
			own = append(own, in.taskOptions(x, o))
		} else if manages && len(others) < flow.DefaultPageSize {
			others = append(others, in.taskOptions(x, o))
		}
	}
	for _, a := range in.approvals(func(s *Seat) bool { return s.Actor == in.by && in.by != "" }) {
		if o.passes(in.mayTakeBack(a)) {
			own = append(own, flow.TaskOptions{Task: in.taskID(a.seat.Task), Node: a.node.ID, Holder: a.seat.Holder, Actions: []flow.ActionName{flow.ActTakeBack}})
		}
	}
	if in.by != "" && !manages { // whoever added people after has no open task of their own to remove them from
		for x := range in.walk(in.Root) {
			if x.Task != nil && x.Seat != nil && x.Seat.AddedBy == in.by && x.Seat.Position != flow.Before && o.passes(in.mayRemove(x)) && len(others) < flow.DefaultPageSize {
				others = append(others, in.taskOptions(x, o))
			}
		}
	}
	all := append(own, others...) //nolint:gocritic // own is not used again
	return all[:min(len(all), flow.DefaultPageSize)]
}

// TaskOptions says what one person can do with an open task.
func (in *Instance) TaskOptions(ref ids.Ref, by string) (flow.TaskOptions, error) {
	x := in.findTask(ref)
	if x == nil {
		return flow.TaskOptions{}, ErrGone
	}
	if err := cmp.Or(in.actAs(by), in.mustTakePart()); err != nil {
		return flow.TaskOptions{}, err
	}
	o := new(offers)
	options := in.taskOptions(x, o)
	if in.mustRun() != nil {
		options.Actions, options.Override, options.Removable = []flow.ActionName{}, nil, nil
	}
	return options, o.err
}

func (in *Instance) taskOptions(x *Execution, o *offers) flow.TaskOptions {
	options := flow.TaskOptions{Task: in.taskID(x.Task.Ref), Node: x.NodeID, Holder: x.Task.Assignee, FormKey: cmp.Or(x.Task.FormKey, x.policy().FormKey)}
	for _, target := range in.returnTargets(x) {
		options.ReturnTargets = append(options.ReturnTargets, stepOf(target.node))
	}
	if x.Seat != nil {
		for _, node := range choosable(x.node) {
			options.Choose = append(options.Choose, stepOf(node))
		}
		for seat := range in.walk(x.step()) {
			if len(options.Removable) == flow.DefaultPageSize {
				break
			}
			if seat.Seat != nil && (seat.Seat.AddedBy != "" || seat.Seat.Vote == "") && o.passes(in.mayRemove(seat)) {
				options.Removable = append(options.Removable, seat.Seat.Holder)
			}
		}
		options.Require = x.node.Step.Require
	}
	in.offerActions(x, &options, o)
	o.passes(in.describeData(x, &options))
	return options
}

func (in *Instance) offerActions(x *Execution, options *flow.TaskOptions, o *offers) {
	options.Actions = []flow.ActionName{}
	offer := func(action flow.ActionName, open bool) {
		if open {
			options.Actions = append(options.Actions, action)
		}
	}
	decides := func(action flow.ActionName, holder string) bool {
		_, err := in.mayDecide(x, action, holder)
		return o.passes(err) && (action != flow.ActReturn || len(options.ReturnTargets) > 0)
	}
	t, plain := x.Task, x.isPlainTask()
	offer(flow.ActResubmit, x.isApplicantStep() && o.passes(in.mayResubmit()))
	offer(flow.ActComplete, plain && decides(flow.ActApprove, ""))
	for _, action := range []flow.ActionName{flow.ActApprove, flow.ActReject, flow.ActReturn} {
		offer(action, (!plain || action == flow.ActReturn) && decides(action, ""))
		if t.Assignee != "" && t.Assignee != in.by && decides(action, t.Assignee) {
			options.Override = append(options.Override, action)
		}
	}
	offer(flow.ActTransfer, o.passes(in.mayArrange(x, flow.ActTransfer)))
	offer(flow.ActDelegate, decides(flow.ActDelegate, "") && t.Assignee+in.by != "")
	offer(flow.ActAddSigner, o.passes(in.mayArrange(x, flow.ActAddSigner)))
	offer(flow.ActRemoveSigner, len(options.Removable) > 0)
	offer(flow.ActClaim, plain && in.by != "" && o.passes(in.mayClaim(t)))
	offer(flow.ActUnclaim, plain && t.Assignee != "" && len(t.Users)+len(t.Groups) > 0 && decides(flow.ActApprove, ""))
}

// describeData fills in a task's form, with its values and the person's access to them.
func (in *Instance) describeData(x *Execution, options *flow.TaskOptions) error {
	hidden, err := in.hiddenAt(x)
	if err != nil {
		return err
	}
	options.Form, options.Variables = formFor(x, hidden), without(in.visible(x), hidden)
	options.Version = version(options.Variables)
	switch {
	case x.node.Form != nil:
		at := in.at(x)
		at.masked = hidden
		options.Form, options.Variables, options.Access, err = x.node.Form.Describe(in.world.Zone(), at)
	case x.Seat != nil && x.Seat.Position != flow.Delegate:
		options.Access = maps.Clone(x.node.Step.Fields)
		maps.DeleteFunc(options.Access, func(_ string, access flow.Access) bool { return access == flow.Hidden })
	}
	return err
}

func formFor(x *Execution, hidden []string) []flow.Field {
	f := x.policy().Form
	if f == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(f.Fields()), func(field flow.Field) bool { return slices.Contains(hidden, field.Name) })
}

func stepOf(node *model.Node) flow.Step { return flow.Step{Node: node.ID, Name: node.Name} }
