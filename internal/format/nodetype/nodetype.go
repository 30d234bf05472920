// Package nodetype checks node types, and turns a step of a type into what the engine runs.
package nodetype

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/form"
	"github.com/assent-bpm/assent/internal/model"
)

//go:embed builtin.json
var builtInFile []byte

// BuiltIn returns the types that come with Assent.
func BuiltIn() (types []flow.NodeType) {
	if err := json.Unmarshal(builtInFile, &types); err != nil {
		panic(err) // it is embedded
	}
	return types
}

var builtIn = sync.OnceValue(func() map[string]Type {
	types := map[string]Type{}
	for _, written := range BuiltIn() {
		settings, err := form.Compile(written.FormConfig)
		if err != nil {
			panic(err) // it is embedded
		}
		types[written.Key] = Type{written, settings}
	}
	return types
})

// Type is a node type that has been checked.
type Type struct {
	flow.NodeType
	form *form.Form
}

// MustNotBeBuiltIn refuses a change to a type that comes with Assent.
func MustNotBeBuiltIn(key string) error {
	if _, found := builtIn()[key]; found {
		return flow.ErrInvalid.Refuse("the node type %q is built in, and cannot be changed", key).OnField("key")
	}
	return nil
}

// Alike reports whether two types that have been checked differ in nothing but their revisions.
func Alike(a, b flow.NodeType) bool {
	a.Revision = b.Revision
	first, _ := json.Marshal(a) // the check has done so
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

var keyForm = regexp.MustCompile(`^[\pL\pN][\pL\pN_.-]*$`)

// stepKinds are what a node of graph JSON has as its type, if that is no node type.
var stepKinds = strings.Fields("start end approve handle copy choose parallel include wait call run")

// Compile checks a type that someone has written. Its error is a [*flow.Error].
func Compile(t flow.NodeType) (Type, error) {
	refuse := func(field, format string, args ...any) (Type, error) {
		return Type{}, flow.ErrInvalid.Refuse("the node type %.200q: "+format, append([]any{t.Key}, args...)...).OnField(field)
	}
	if err := MustNotBeBuiltIn(t.Key); err != nil {
		return Type{}, err
	}
	t.BuiltIn, t.Revision, t.FormConfig = false, 0, append([]flow.Field{}, t.FormConfig...)
	topic := t.Runs.Topic
	switch text, err := json.Marshal(t); {
	case err != nil:
		return refuse("formConfig", "it is not JSON: %v", err)
	case len(text) > flow.MaxTextBytes:
		return Type{}, flow.ErrLimit.Refuse("the node type %.200q is larger than %d KB", t.Key, flow.MaxTextBytes>>10)
	case !keyForm.MatchString(t.Key) || utf8.RuneCountInString(t.Key) > flow.MaxNameLength:
		return refuse("key", "its key needs 1 to %d letters, digits, _, - and ., and begins with a letter or digit", flow.MaxNameLength)
	case slices.Contains(stepKinds, t.Key):
		return refuse("key", "that key is a kind of step; choose another")
	case strings.TrimSpace(t.Name) == "":
		return refuse("name", "it needs a name")
	case (topic == "") == (t.Runs.Builtin == ""):
		return refuse("runs", "it needs either runs: {topic: NAME} or runs: {builtin: http} or {builtin: set}")
	case topic == model.HTTPTopic:
		return refuse("runs", "the topic %q is the engine's own; use runs: {builtin: http}", topic)
	case topic != strings.TrimSpace(topic) || utf8.RuneCountInString(topic) > flow.MaxNameLength || strings.ContainsRune(topic, 0) || expr.IsTemplate(topic):
		return refuse("runs", "its topic must be a fixed name of at most %d characters, with no space around it", flow.MaxNameLength)
	}
	settings, err := form.Compile(t.FormConfig)
	if err != nil {
		return refuse("formConfig", "%v", err)
	}
	if t.Runs.Builtin != "" {
		base, found := builtIn()[string(t.Runs.Builtin)]
		if !found {
			return refuse("runs", "builtin must be http or set")
		}
		if field, fits := narrows(t.FormConfig, base.FormConfig); !fits {
			return refuse("formConfig", "it runs as %s, so its field %.200q must be one of that type's fields, of the same type and not computed", base.Key, field)
		}
	}
	return Type{t, settings}, nil
}

// narrows reports whether each field is one of the base's, and else names the first that is not. A text may become a choice.
func narrows(fields, base []flow.Field) (misfit string, fits bool) {
	for _, f := range fields {
		at := slices.IndexFunc(base, func(b flow.Field) bool {
			return b.Name == f.Name && (b.Type == f.Type || b.Type == flow.TextField && f.Type == flow.ChoiceField)
		})
		if at < 0 || f.Computed != "" {
			return f.Name, false
		}
		if column, fits := narrows(f.Columns, base[at].Columns); !fits {
			return f.Name + "." + column, false
		}
	}
	return "", true
}
