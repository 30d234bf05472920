package nodetype

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/form"
	"github.com/assent-bpm/assent/internal/model"
	"github.com/assent-bpm/assent/internal/value"
)

// mostSettings bounds the fields of its type, added up over every step, since each step holds its own defaults.
const mostSettings = 100_000

// BindOwn makes runnable the steps whose types are built in, or declared by their process.
func BindOwn(p *model.Process) flow.Problems {
	declared := ByKey(p.Types.Declared)
	_, problems := bind(p, func(key string) (Type, bool) {
		if t, found := builtIn()[key]; found {
			return t, true
		}
		return compiled(declared, key)
	})
	return problems
}

// BindRest does so for the other steps: from the catalogue, or else from what the process carries. It returns the types that it took.
func BindRest(p *model.Process, catalogue map[string]flow.NodeType) (used []flow.NodeType, problems flow.Problems) {
	carried := ByKey(p.Types.Carried)
	used, problems = bind(p, func(key string) (Type, bool) {
		if t, found := compiled(catalogue, key); found {
			return t, true
		}
		return compiled(carried, key)
	})
	if len(used) > 0 { // one that runs as set may make a variable from a hidden one
		p.TraceHidden()
	}
	for n := range p.All() {
		if n.Typed != nil && !n.Typed.Bound && len(problems) < flow.MaxProblems {
			problems = append(problems, n.Place().Fault("there is no node type %q; add it to the catalogue, or declare it under nodeTypes", n.Typed.Key).
				Coded("unknownNodeType", "type", n.Typed.Key))
		}
	}
	assigned := p.Assigned()
	for _, problem := range p.Unset {
		if !assigned[problem.Params["field"]] && (len(problems) < flow.MaxProblems || !problem.Warning && !problems.Fatal()) {
			problems = append(problems, problem)
		}
	}
	p.Unset = nil
	return used, problems
}

// ByKey indexes types. Of two with one key, the later counts.
func ByKey(types []flow.NodeType) map[string]flow.NodeType {
	index := make(map[string]flow.NodeType, len(types))
	for _, t := range types {
		index[t.Key] = t
	}
	return index
}

func compiled(types map[string]flow.NodeType, key string) (Type, bool) {
	written, found := types[key]
	if !found {
		return Type{}, false
	}
	t, err := Compile(written)
	return t, err == nil
}

func bind(p *model.Process, find func(key string) (Type, bool)) (used []flow.NodeType, problems flow.Problems) {
	known, settings, size := map[string]Type{}, 0, 0
	full := func() bool { return settings > mostSettings || size > flow.MaxModelBytes }
	for n := range p.All() {
		if n.Typed == nil || n.Typed.Bound {
			continue
		}
		if full() {
			n.Typed.Bound = true // one fault says it
			continue
		}
		t, found := known[n.Typed.Key]
		if !found {
			if t, found = find(n.Typed.Key); !found {
				continue
			}
			known[t.Key], used = t, append(used, t.NodeType)
		}
		s := step{Type: t, node: n}
		values := s.bind()
		if len(problems) < flow.MaxProblems {
			problems = append(problems, s.problems...)
		}
		settings, size = settings+len(t.FormConfig), size+value.Weigh(map[string]any(values), flow.MaxModelBytes)
		if full() {
			problems = append(problems, n.Place().Fault("with the defaults of their types, the steps have more than %d settings or %d MB of them; split it into processes that call each other",
				mostSettings, flow.MaxModelBytes>>20))
		}
	}
	return used, problems
}

// step is a node that is being bound to its type.
type step struct {
	Type
	node     *model.Node
	problems flow.Problems
}

// bind returns the settings, with their defaults.
func (s *step) bind() flow.Variables {
	s.node.Typed.Bound = true
	values, faults := s.form.CheckSettings(s.node.Typed.Settings)
	for _, fault := range faults {
		s.report(form.FieldOf(fault.Path), fault.Reason, "its settings do not fit the type %q: %s", s.Key, fault.Message)
	}
	if len(faults) > 0 {
		return values
	}
	switch s.Runs.Builtin {
	case flow.BuiltinHTTP:
		s.request(values)
	case flow.BuiltinSet:
		s.assign(values)
	default:
		s.node.Service = &model.Service{Topic: expr.Constant(s.Runs.Topic), Form: s.form, Settings: map[string]any{}}
		for _, name := range slices.Sorted(maps.Keys(values)) {
			s.node.Service.Settings[name] = s.template(name, values[name])
		}
	}
	return values
}

var reasonCodes = map[string]string{flow.ReasonRequired: "settingRequired", flow.ReasonUnknown: "settingUnknown"}

// report pins a fault to a setting. Its params have the setting's label, and as label_zh and so on its translations.
func (s *step) report(setting, reason, format string, args ...any) {
	place, label := s.node.Place(), setting
	place.Line = cmp.Or(s.node.Typed.Lines[setting], place.Line)
	if at := slices.IndexFunc(s.FormConfig, func(f flow.Field) bool { return f.Name == setting }); at >= 0 {
		label = cmp.Or(s.FormConfig[at].Label, setting)
	}
	problem := place.Fault(format, args...).Coded(cmp.Or(reasonCodes[reason], "settingInvalid"), "setting", setting, "label", label, "reason", reason)
	for language, texts := range s.Translations {
		if translated := texts[label]; translated != "" {
			problem.Params["label_"+language] = translated
		}
	}
	s.problems = append(s.problems, problem)
}

// template returns a value in which each text with ${...} has become an expression.
func (s *step) template(setting string, v any) any {
	switch v := v.(type) {
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = s.template(setting, item)
		}
		return list
	case map[string]any:
		object := make(map[string]any, len(v))
		for _, key := range slices.Sorted(maps.Keys(v)) {
			object[key] = s.template(setting, v[key])
		}
		return object
	case string:
		if expr.IsTemplate(v) {
			return s.expression(setting, v)
		}
	}
	return v
}

func (s *step) expression(setting, text string) *expr.Expression {
	e, err := expr.Compile(text)
	if err != nil {
		s.report(setting, flow.ReasonEvaluation, "the setting %q, %.120q, %v", setting, text, err)
		return expr.Constant(text)
	}
	return e
}

// fixed reads a value that the engine needs before the step runs.
func (s *step) fixed(setting string, v any) string {
	text := strings.TrimSpace(expr.Format(v))
	if expr.IsTemplate(text) {
		s.report(setting, flow.ReasonType, "in the setting %q, %.120q would not be evaluated; write it out", setting, text)
		return ""
	}
	return text
}

// pairs reads a table of names and values.
func (s *step) pairs(setting string, table any) (pairs []Pair) {
	rows, isList := table.([]any)
	if !isList {
		s.fixed(setting, table)
	}
	for i, row := range rows {
		cells, _ := row.(map[string]any)
		before := len(s.problems)
		name := s.fixed(setting, cells["name"])
		if len(s.problems) == before && (name == "" || len([]rune(name)) > flow.MaxNameLength) {
			s.report(setting, flow.ReasonRequired, "%s[%d] needs a name of 1 to %d characters", setting, i, flow.MaxNameLength)
		}
		pairs = append(pairs, Pair{name, expr.Format(cells["value"])})
	}
	return pairs
}

// assign makes the node a set step, which is done within the command.
func (s *step) assign(values flow.Variables) {
	n := s.node
	n.Kind, n.Service = model.PlainTask, nil
	n.Final = n.Final && n.Typed.StatesFinal
	for _, pair := range s.pairs("variables", values["variables"]) {
		n.Set = append(n.Set, model.Assignment{Name: pair.Name, Value: s.template("variables", pair.Value)})
	}
}
