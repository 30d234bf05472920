package process

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/process/assign"
	"github.com/assent-bpm/assent/internal/value"
)

// executionObject is the execution of an expression, with the names that Flowable's has.
type executionObject struct{ evaluator }

// of is another execution of the same instance, from which the same variables are hidden.
func (o executionObject) of(x *Execution) executionObject {
	o.x, o.task, o.extra = x, nil, nil
	return o
}

// Property implements expr.Object.
func (o executionObject) Property(name string) (any, error) {
	p := o.x.process.Process
	switch name {
	case "id", "executionId":
		return o.in.public(o.x.Ref), nil
	case "processInstanceId":
		return o.in.public(o.x.process.Ref), nil
	case "rootProcessInstanceId":
		return o.in.public(0), nil
	case "processInstance":
		return o.of(o.x.process), nil
	case "parent", "parentId":
		if o.x.Process != nil {
			return nil, nil
		}
		if name == "parentId" {
			return o.in.public(o.x.parent.Ref), nil
		}
		return o.of(o.x.parent), nil
	case "currentFlowElement":
		return elementObject{o.x.node}, nil
	case "processDefinitionKey":
		return p.definition.Key, nil
	case "processDefinitionName":
		return orNull(p.definition.Name), nil
	case "processDefinitionVersion":
		return value.Int(p.definition.Version), nil
	case "businessKey": // as in Flowable, only the instance itself has one
		if o.x.Process == nil {
			return nil, nil
		}
		return orNull(p.BusinessKey), nil
	case "processDefinitionId":
		return string(p.Definition), nil
	case "processInstanceBusinessKey", "processBusinessKey":
		return orNull(p.BusinessKey), nil
	case "currentActivityId", "activityId":
		return orNull(o.x.NodeID), nil
	case "currentActivityName":
		return orNull(o.x.node.Name), nil
	case "eventName":
		return orNull(string(o.event)), nil
	case "startUserId":
		return orNull(p.Starter), nil
	case "startTime":
		return moment(p.Started), nil
	case "tenantId":
		return o.in.world.Tenant(), nil
	case "variables":
		all := o.in.inheritable(o.x)
		if o.task != nil {
			maps.Copy(all, o.in.loadAll(o.task.Vars))
		}
		maps.DeleteFunc(all, func(name string, _ any) bool { return o.masks(name) })
		return map[string]any(all), nil
	}
	return nil, noProperty(name)
}

// Call implements expr.Object.
func (o executionObject) Call(method string, args []any) (any, error) {
	if len(args) == 0 {
		return getter(o, method)
	}
	in, x, name := o.in, o.x, expr.Format(args[0])
	switch signature(method, args) {
	case "getVariable/1", "getTransientVariable/1":
		if o.masks(name) {
			return nil, &expr.UnknownVariableError{Name: name}
		}
		v, _ := o.lookup(name)
		return v, nil
	case "getVariableLocal/1":
		if o.masks(name) {
			return nil, &expr.UnknownVariableError{Name: name}
		}
		v, _ := in.local(x, name)
		return v, nil
	case "hasVariable/1":
		_, has := o.lookup(name)
		return has, nil
	case "hasVariableLocal/1":
		_, has := in.local(x, name)
		return has, nil
	case "setVariable/2":
		return nil, in.set(x, name, args[1])
	case "setVariableLocal/2":
		return nil, in.setOwn(x, flow.Variables{name: args[1]})
	case "setVariables/1":
		return nil, setEntries(x, args[0], in.setAll)
	case "setVariablesLocal/1":
		return nil, setEntries(x, args[0], in.setOwn)
	case "setTransientVariable/2":
		v, err := checkVariable(name, args[1])
		x.process.setTransient(name, v)
		return nil, err
	case "setTransientVariableLocal/2":
		v, err := checkVariable(name, args[1])
		x.setTransient(name, v)
		return nil, err
	case "removeVariable/1":
		return nil, in.alter(x, flow.Change{Remove: []string{name}}, x.owner)
	case "removeVariableLocal/1":
		return nil, in.alter(x, flow.Change{Remove: []string{name}}, x.itself)
	}
	return nil, noMethod(method, args)
}

// setEntries sets the entries of an object as variables.
func setEntries(x *Execution, entries any, set func(*Execution, flow.Variables) error) error {
	entries, err := value.Normal(entries) // a host's function may pass any Go value
	if err != nil {
		return err
	}
	values, ok := entries.(map[string]any)
	if !ok {
		return fmt.Errorf("the variables to set are %s, and not an object", show(entries))
	}
	return set(x, values)
}

// elementObject is the node where an execution is.
type elementObject struct{ node *model.Node }

// Property implements expr.Object.
func (o elementObject) Property(name string) (any, error) {
	text, ok := map[string]string{"id": o.node.ID, "name": o.node.Name, "documentation": o.node.Documentation}[name]
	if !ok {
		return nil, noProperty(name)
	}
	return orNull(text), nil
}

// Call implements expr.Object.
func (o elementObject) Call(method string, args []any) (any, error) {
	if len(args) > 0 {
		return nil, noMethod(method, args)
	}
	return getter(o, method)
}

// taskObject is the task of a task listener.
type taskObject struct{ evaluator }

// Property implements expr.Object.
func (o taskObject) Property(name string) (any, error) {
	if v, ok := o.in.taskProperties(o.x, o.task)[name]; ok {
		return v, nil
	}
	return executionObject(o).Property(name)
}

func (in *Instance) taskProperties(x *Execution, t *Task) map[string]any {
	properties := map[string]any{
		"id": in.public(t.Ref), "taskDefinitionKey": x.NodeID, "name": orNull(t.Name), "description": orNull(t.Description),
		"assignee": orNull(t.Assignee), "owner": orNull(t.Owner), "category": orNull(t.Category), "formKey": orNull(t.FormKey),
		"priority": value.Int(t.Priority), "createTime": moment(t.Created), "dueDate": nil,
	}
	if t.Due != 0 {
		properties["dueDate"] = moment(t.Due)
	}
	return properties
}

// Call implements expr.Object.
func (o taskObject) Call(method string, args []any) (_ any, err error) {
	if len(args) == 0 {
		return getter(o, method)
	}
	args = slices.Clone(args)
	if args[0], err = value.Normal(args[0]); err != nil { // a host's function may pass any Go value
		return nil, err
	}
	t, text := o.task, expr.Format(args[0])
	texts := map[string]*string{
		"setAssignee": &t.Assignee, "setOwner": &t.Owner, "setName": &t.Name,
		"setDescription": &t.Description, "setCategory": &t.Category, "setFormKey": &t.FormKey,
	}
	if field := texts[method]; field != nil && len(args) == 1 {
		*field = text
		return nil, nil
	}
	if t.Vars[text] != nil && (method == "setVariable" || method == "removeVariable") {
		method += "Local" // the task is the nearest scope that has it
	}
	switch signature(method, args) {
	case "addCandidateUser/1", "addCandidateUsers/1":
		t.Users = addNames(t.Users, args[0])
	case "addCandidateGroup/1", "addCandidateGroups/1":
		t.Groups = addNames(t.Groups, args[0])
	case "setVariables/1":
		err = setEntries(o.x, args[0], o.setAll)
	case "setVariablesLocal/1":
		err = setEntries(o.x, args[0], o.setOwn)
	case "deleteCandidateUser/1":
		t.Users = withoutName(t.Users, text)
	case "deleteCandidateGroup/1":
		t.Groups = withoutName(t.Groups, text)
	case "setPriority/1":
		t.Priority, err = expr.Int(args[0])
	case "setDueDate/1":
		due, isDate := args[0].(time.Time)
		if !isDate && args[0] != nil {
			frame, _ := Frame(o.in.world, "", "") // only a name can fail
			due, err = frame.Date(text)
		}
		t.setDue(due)
	case "getVariableLocal/1":
		if stored := t.Vars[text]; stored != nil {
			return o.in.load(stored), nil
		}
	case "setVariableLocal/2":
		err = o.setOwn(o.x, flow.Variables{text: args[1]})
	case "hasVariableLocal/1":
		return t.Vars[text] != nil, nil
	case "removeVariableLocal/1":
		o.in.unset(o.x, t.Ref, t.Vars, text)
	default:
		return executionObject(o).Call(method, args)
	}
	return nil, err
}

func (o taskObject) setOwn(x *Execution, values flow.Variables) error {
	return o.in.setOnTask(x, o.task, values)
}

// setAll sets on the task those variables that it has, and the others where its execution would.
func (o taskObject) setAll(x *Execution, values flow.Variables) error {
	own, others := flow.Variables{}, flow.Variables{}
	for name, v := range values {
		if o.task.Vars[name] != nil {
			own[name] = v
		} else {
			others[name] = v
		}
	}
	return cmp.Or(o.setOwn(x, own), o.in.setAll(x, others))
}

// taskFunction is Flowable's name for looking up a task by its id.
const taskFunction = "task:get"

// IsBuiltIn reports whether the engine itself provides the function of this name.
func IsBuiltIn(function string) bool { return function == taskFunction }

func (e evaluator) taskByID(args []any) (any, error) {
	if len(args) != 1 {
		return nil, noMethod(taskFunction, args)
	}
	key := ids.Parse(expr.Format(args[0]))
	if key.Root != e.in.id {
		return nil, nil
	}
	if t := e.x.closedTask; t != nil && t.Ref == key.Ref {
		return e.in.taskProperties(e.x, t), nil
	}
	if x := e.in.findTask(key.Ref); x != nil {
		return e.in.taskProperties(x, x.Task), nil
	}
	return nil, nil
}

// getter answers getName() with the property name.
func getter(o expr.Object, method string) (any, error) {
	name, ok := strings.CutPrefix(method, "get")
	if !ok || name == "" {
		return nil, noMethod(method, nil)
	}
	return o.Property(strings.ToLower(name[:1]) + name[1:])
}

func signature(method string, args []any) string { return fmt.Sprintf("%s/%d", method, len(args)) }

func noProperty(name string) error { return fmt.Errorf("there is no property %q", name) }

func noMethod(method string, args []any) error {
	return fmt.Errorf("there is no method %s that takes %d arguments", method, len(args))
}

// directoryFailed fails the whole command. The expression that asked would make a refusal of it, which users are shown.
func (in *Instance) directoryFailed(err error) error {
	if in.broken == nil && !isRefusal(err) {
		in.broken = err
	}
	return hostError{err}
}

// mayHideApplicant reports whether ${applicant} reads a variable of that name: a field of the form, or an id as
// Flowable's initiator holds. Any other value would let people say what department or roles they have.
func (x *Execution) mayHideApplicant(v any) bool {
	_, isText := v.(string)
	f := x.policy().Form
	return isText || f != nil && f.Has(model.ApplicantID)
}

// applicant is what ${applicant} otherwise reads in an approval process.
func (in *Instance) applicant(x *Execution) (any, bool, error) {
	p := x.process.Process
	if p.Starter == "" {
		return nil, true, nil
	}
	user, err := in.world.User(p.Starter)
	if err != nil {
		return nil, false, in.directoryFailed(err)
	}
	line, err := assign.Line(in.world, p.Department, flow.MaxItems)
	if err != nil {
		return nil, false, in.directoryFailed(err)
	}
	within := []string{}
	for _, department := range line {
		within = append(within, department.ID)
	}
	list := func(names []string) []string { return append([]string{}, names...) }
	v, err := value.Normal(map[string]any{
		"id": user.ID, "name": user.Name, "department": orNull(p.Department), "within": within, "reportsTo": orNull(user.ReportsTo),
		"roles": list(user.Roles), "groups": list(user.Groups), "posts": list(user.Posts), "properties": user.Properties,
	})
	if applicant, ok := v.(map[string]any); ok && in.world.Discreet() {
		delete(applicant, "properties") // or a copy of the whole would have them
		return withoutProperties(applicant), true, nil
	}
	return v, true, err
}

// withoutProperties is an applicant whose properties cannot be read. A route is then unknown from there, and not wrong.
type withoutProperties map[string]any

func (w withoutProperties) Property(name string) (any, error) {
	if name == "properties" {
		return nil, flow.ErrEvaluation.Refuse("the applicant's properties are not shown")
	}
	return w[name], nil
}

func (w withoutProperties) Call(method string, _ []any) (any, error) {
	return nil, flow.ErrEvaluation.Refuse("the applicant has no method %.60q here", method)
}
