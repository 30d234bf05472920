package process

import (
	"cmp"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

// Process is what the root execution of an instance, outermost or called, knows of it.
type Process struct {
	Definition  flow.DefinitionID `json:"definition"`
	Title       string            `json:"title,omitempty"`
	Titled      bool              `json:"titled,omitempty"` // the title is the model's, and follows the variables
	Number      string            `json:"number,omitempty"`
	BusinessKey string            `json:"key,omitempty"`
	Starter     string            `json:"starter,omitempty"`
	Department  string            `json:"department,omitempty"`
	Draft       bool              `json:"draft,omitempty"`
	StartEvent  string            `json:"start,omitempty"` // where it began, if not at its usual one
	Started     int64             `json:"started"`
	Ended       int64             `json:"ended,omitempty"`
	Outcome     flow.Outcome      `json:"outcome,omitempty"`
	Declared    flow.Outcome      `json:"declared,omitempty"` // by the end events reached so far
	EndEvent    string            `json:"end,omitempty"`
	Reason      string            `json:"reason,omitempty"`
	Incidents   int               `json:"incidents,omitempty"` // its own, and those of the instances that it called

	Submitted []string            `json:"submitted,omitempty"` // the applicant's variables, where there is no form to name them
	Chosen    map[string][]string `json:"chosen,omitempty"`
	Edited    bool                `json:"edited,omitempty"`    // a number of a called instance has changed
	Retired   []string            `json:"retired,omitempty"`   // what an earlier version hid, and this one does not know of
	HeldFiles []string            `json:"heldFiles,omitempty"` // those of Retired that held files
	MadeFrom  map[string][]string `json:"madeFrom,omitempty"`  // of the outermost, as sight is: by a variable, the others that moves have left its value in

	definition *Definition
}

func (x *Execution) policy() *model.Policy { return &x.definition().Model.Policy }

func (x *Execution) isApproval() bool { return x.definition().Model.Applicant != nil }

func (in *Instance) createProcess(root *Execution, definition *Definition, start flow.Start) error {
	if err := cmp.Or(CheckName("businessKey", start.BusinessKey), CheckText("title", start.Title)); err != nil {
		return err
	}
	root.process = root
	root.Process = &Process{
		Title: start.Title, BusinessKey: start.BusinessKey, Starter: start.By, Department: start.Department, Draft: start.Draft, Started: in.now(),
	}
	if start.By != "" {
		in.record(TookPart{Instance: root.Ref, User: start.By})
	}
	return in.adopt(root, definition)
}

// adopt puts an instance that has not begun on a definition.
func (in *Instance) adopt(root *Execution, definition *Definition) error {
	if definition.Disabled {
		return flow.ErrState.Refuse("definition %s is disabled", definition.ID).Coded(flow.CodeProcessDisabled).OnField("process")
	}
	root.node, root.Process.Definition, root.Process.definition = definition.Model.Root, definition.ID, definition
	in.Approvals = in.Approvals || root.isApproval()
	return nil
}

// startEvent is where the instance begins, and begins again after a return to its applicant.
func (x *Execution) startEvent() *model.Node {
	if id := x.Process.StartEvent; id != "" {
		return x.nodeNamed(id)
	}
	return x.node.Start()
}

func (in *Instance) begin(root *Execution, startEvent string) error {
	root.Process.StartEvent = startEvent
	start := root.startEvent()
	if root == in.Root {
		if err := in.noteInitiator(start); err != nil {
			return err
		}
	}
	if err := in.createData(root); err != nil {
		return err
	}
	if err := in.notify(root, root.node.Listeners, model.OnStart); err != nil {
		return err
	}
	if root == in.Root && in.hasApplicantStep() {
		in.passApplicantStep()
	}
	err := in.openScope(root, start)
	root.changed = false // what it starts with is no change
	return err
}

// noteInitiator sets the variable that names the starter. Where nobody started it the host's own value
// stands, as in Flowable. Elsewhere it does not, or a person could start in another's name.
func (in *Instance) noteInitiator(start *model.Node) error {
	root := in.Root
	if start == nil || start.Initiator == "" || root.Process.Starter == "" && root.Vars[start.Initiator] != nil {
		return nil
	}
	return in.setLocal(root, start.Initiator, orNull(root.Process.Starter))
}

// declare notes the outcome of an end event. Once one branch has failed, no other makes it a success.
func (p *Process) declare(outcome flow.Outcome) {
	if outcome != "" && !failed(p.Declared) {
		p.Declared = outcome
	}
}

func failed(outcome flow.Outcome) bool {
	return outcome != "" && outcome != flow.Approved && outcome != flow.Completed
}

func (in *Instance) completeProcess(root *Execution) error {
	if err := in.notify(root, root.node.Listeners, model.OnEnd); err != nil {
		return err
	}
	outcome := flow.Completed
	if root.isApproval() {
		outcome = flow.Approved
	}
	outcome = cmp.Or(root.Process.Declared, outcome)
	if root.parent != nil && in.Approvals {
		root.parent.Path = root.Path // for a direct return, and for whether anyone has decided
	}
	in.endProcess(root, ending{outcome: outcome, atEnd: true})
	switch {
	case root.parent == nil:
		return nil
	case failed(outcome):
		in.remove(root)
		return in.cancel(in.Root, ending{outcome: outcome, reason: "the process that " + describe(root.parent.node) + " called was " + string(outcome)})
	}
	return in.returnFrom(root)
}

func (in *Instance) endProcess(root *Execution, why ending) {
	in.deafen(root)
	p, was := root.Process, in.status(root)
	p.Ended, p.Outcome, p.Reason = in.now(), why.outcome, why.reason
	if !why.atEnd {
		p.EndEvent = ""
	}
	root.Path, root.Undoable = nil, undoStack{}
	if root == in.Root {
		in.Replay = nil
	} else if p.Edited { // its next run would begin with the numbers as they were before
		in.NumbersAt = in.Seq
	}
	in.announce(root, was)
}

func (in *Instance) status(root *Execution) flow.Status {
	switch p := root.Process; {
	case p.Outcome != "":
		return flow.Ended
	case p.Draft:
		return flow.Draft
	case in.Suspended:
		return flow.Suspended
	case p.Incidents > 0:
		return flow.Failed
	}
	return flow.Running
}

// announce records an instance's status, if it is not what it was.
func (in *Instance) announce(root *Execution, was flow.Status) {
	if in.status(root) != was {
		in.record(in.instanceEvent(root, was))
	}
}

func (in *Instance) instanceEvent(root *Execution, was flow.Status) InstanceChanged {
	event := InstanceChanged{Ref: root.Ref, Was: was, Instance: in.instanceView(root), HoldsKey: in.Unique && root == in.Root, Draft: root.Process.Draft}
	if start := root.startEvent(); start != nil {
		event.StartEvent = start.ID
	}
	if root.parent != nil {
		event.Parent = root.parent.process.Ref
	}
	return event
}

func orNull(text string) any {
	if text == "" {
		return nil
	}
	return text
}
