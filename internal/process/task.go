package process

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
)

// Task is the open task of a user task's token.
type Task struct {
	Ref         ids.Ref   `json:"id"`
	Name        string    `json:"name,omitempty"`
	Description string    `json:"description,omitempty"`
	Category    string    `json:"category,omitempty"`
	FormKey     string    `json:"form,omitempty"`
	Assignee    string    `json:"assignee,omitempty"`
	Owner       string    `json:"owner,omitempty"`
	Users       []string  `json:"users,omitempty"`
	Groups      []string  `json:"groups,omitempty"`
	Priority    int       `json:"priority"`
	Due         int64     `json:"due,omitempty"`
	Created     int64     `json:"created"`
	Vars        variables `json:"vars,omitempty"`
	Waiting     bool      `json:"waiting,omitempty"`
	Lenders     []string  `json:"lenders,omitempty"` // who delegated a plain task, its owner first
}

func (t *Task) setDue(due time.Time) {
	if t.Due = 0; !due.IsZero() {
		t.Due = due.UnixMilli()
	}
}

func (t *Task) check() error {
	for _, list := range [][]string{t.Users, t.Groups} {
		if len(list) > flow.MaxItems {
			return flow.ErrLimit.Refuse("a task may have at most %d candidates", flow.MaxItems)
		}
		for _, id := range list {
			if err := RequireName("candidate", id); err != nil {
				return err
			}
		}
	}
	return cmp.Or(
		CheckName("assignee", t.Assignee), CheckName("owner", t.Owner), CheckText("name", t.Name),
		CheckText("description", t.Description), CheckText("category", t.Category), CheckText("form key", t.FormKey),
	)
}

// openTask is a plain user task.
func (in *Instance) openTask(x *Execution) error {
	if err := cmp.Or(in.draftTask(x), in.staffTask(x)); err != nil {
		return err
	}
	t := x.Task
	if again := in.passesAgain(x, []string{t.Assignee}, t.Users, []string{""}, t.Groups); again != nil {
		x.Task, x.Visit.Passage = nil, *again
		in.audit(x, 0, "passedAgain", nil)
		return in.complete(x)
	}
	return in.offerTask(x)
}

// draftTask makes a task that has no people yet.
func (in *Instance) draftTask(x *Execution) error {
	x.Task = &Task{Ref: in.newRef(x), Priority: flow.DefaultPriority, Created: in.now()}
	return cmp.Or(in.labelTask(x), in.scheduleTask(x))
}

func (in *Instance) offerTask(x *Execution) error {
	t := x.Task
	if err := in.setNamed(x, "taskIdVariableName", x.node.Task.IDVariable, in.public(t.Ref)); err != nil {
		return err
	}
	if t.Assignee != "" {
		if err := in.notifyTask(x, model.OnAssignment); err != nil {
			return err
		}
	}
	if err := in.notifyTask(x, model.OnCreate); err != nil {
		return err
	}
	if err := in.address(x, len(t.Users)+len(t.Groups)); err != nil {
		return err
	}
	return blame(x.node, in.publishTask(x, nil))
}

// address counts the candidates, seats and copies of a command. Each is a row, and branches and items multiply them.
func (in *Instance) address(x *Execution, people int) error {
	if in.offered += people; in.offered > flow.MaxCandidates {
		return refuseAt(x.node, flow.ErrLimit, "one command would have more than %d candidates, seats and copies in all; name fewer people, or offer a task to a group", flow.MaxCandidates)
	}
	return nil
}

func textSettings(t *model.Task) []*expr.Expression {
	return []*expr.Expression{t.Name, t.Description, t.Category, t.FormKey}
}

// texts are in the order of [textSettings].
func (t *Task) texts() []*string { return []*string{&t.Name, &t.Description, &t.Category, &t.FormKey} }

// labelTask fills in the texts. As in Flowable, one that cannot be evaluated stays as it was written.
func (in *Instance) labelTask(x *Execution) error {
	t, at := x.Task, in.at(x)
	at.masked = x.retired()
	for root := range x.callers() { // everyone who takes part can read a task's name
		at.masked = append(at.masked, root.definition().Model.EverHidden()...)
	}
	for i, setting := range textSettings(x.node.Task) {
		text, err := at.text("text", setting)
		if _, failed := errors.AsType[hostError](err); failed {
			return err
		}
		if err != nil {
			text = setting.Source()
		}
		*t.texts()[i] = text
	}
	if name := x.node.Task.Name; name != nil && !name.IsLiteral() { // Flowable trims what a template gives
		t.Name = strings.TrimSpace(t.Name)
	}
	return nil
}

func (in *Instance) staffTask(x *Execution) (err error) {
	settings, t, at := x.node.Task, x.Task, in.at(x)
	if t.Assignee, err = at.text("assignee", settings.Assignee); err != nil {
		return err
	}
	if t.Owner, err = at.text("owner", settings.Owner); err != nil {
		return err
	}
	if t.Users, err = at.names("candidate users", settings.CandidateUsers); err != nil {
		return err
	}
	t.Groups, err = at.names("candidate groups", settings.CandidateGroups)
	return err
}

func (e evaluator) names(what string, settings []*expr.Expression) (names []string, _ error) {
	for _, setting := range settings {
		v, err := e.value(what, setting)
		if err != nil {
			return nil, err
		}
		names = append(names, namesIn(v)...)
	}
	return distinct(names), nil
}

func (in *Instance) scheduleTask(x *Execution) error {
	settings, at := x.node.Task, in.at(x)
	priority, err := at.value("priority", settings.Priority)
	if err != nil {
		return err
	}
	if priority != nil {
		if x.Task.Priority, err = expr.Int(priority); err != nil {
			return at.refuse("priority", settings.Priority, err)
		}
	}
	if settings.Due == nil {
		return nil
	}
	frame, err := Frame(in.world, "", settings.Calendar)
	if err != nil {
		return blame(x.node, err)
	}
	due, err := at.instant("due date", settings.Due, frame.Date)
	x.Task.setDue(due)
	return err
}

func (in *Instance) notifyTask(x *Execution, on model.Moment) error {
	at := in.at(x)
	at.task = x.Task
	return at.notify(x.node.Task.Listeners, on)
}

// publishTask records a task that is new, or was as before.
func (in *Instance) publishTask(x *Execution, before *flow.Task) error {
	t := x.Task
	if err := t.check(); err != nil {
		return err
	}
	in.record(in.taskEvent(x, before, in.taskView(x)))
	in.tookPart(x, t.Assignee, t.Owner)
	in.tookPart(x, t.Users...)
	return nil
}

func (in *Instance) closeTask(x *Execution, state flow.TaskState) error {
	t, before := x.Task, in.taskView(x)
	if state == flow.TaskCompleted || state == flow.TaskApproved || state == flow.TaskRejected {
		if err := in.notifyTask(x, model.OnComplete); err != nil {
			return err
		}
	}
	if err := cmp.Or(in.notifyTask(x, model.OnDelete), t.check()); err != nil {
		return err
	}
	if t.Assignee != before.Assignee { // by a listener
		in.tookPart(x, t.Assignee)
	}
	after := in.taskView(x)
	after.State, after.Closed, after.Suspended = state, in.world.Now(), false
	if !doneByNobody(state) {
		if after.DoneBy = in.by; in.by == "" && state == flow.TaskCompleted {
			after.DoneBy = t.Assignee
		}
	}
	in.record(in.taskEvent(x, before, after))
	in.dropVariables(x, t.Ref, &t.Vars)
	x.Task, x.closedTask = nil, t
	return nil
}

// doneByNobody reports whether a task in this state was closed without a decision on it.
func doneByNobody(state flow.TaskState) bool {
	return state == flow.TaskCancelled || state == flow.TaskNotNeeded || state == flow.TaskRemoved
}

func (in *Instance) findTask(ref ids.Ref) *Execution {
	return in.find(ref, func(x *Execution) bool { return x.Task != nil && x.Task.Ref == ref })
}

func (in *Instance) taskEvent(x *Execution, before, after *flow.Task) TaskChanged {
	event := TaskChanged{Place: in.place(x), Ref: x.Task.Ref, Before: before, After: after}
	if before == nil {
		event.Visits = x.visits()
	}
	return event
}

// visits lists those that x lies within, from the outermost to its own.
func (x *Execution) visits() (visits []int64) {
	for at := x; at != nil; at = at.parent {
		if at.Visit.Seq != 0 {
			visits = append(visits, at.Visit.First())
		}
	}
	slices.Reverse(visits)
	return visits
}
