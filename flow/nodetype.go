package flow

// NodeType is a kind of step that designers can pick. A step of it has settings, which are held to FormConfig.
type NodeType struct {
	Key          string                       `json:"key"`
	Name         string                       `json:"name"`
	Names        map[string]string            `json:"names,omitempty" doc:"Its name in other languages, as in {\"zh\": \"发短信\"}."`
	Description  string                       `json:"description,omitempty"`
	Icon         string                       `json:"icon,omitempty" doc:"A name that the console knows, or an emoji."`
	Category     string                       `json:"category,omitempty"`
	FormConfig   []Field                      `json:"formConfig" doc:"The form of its settings."`
	Translations map[string]map[string]string `json:"translations,omitempty" doc:"By language, what to show in place of a text: the description, the category, or a label, help or placeholder of formConfig."`
	Runs         Runner                       `json:"runs"`
	BuiltIn      bool                         `json:"builtIn,omitempty" doc:"It comes with Assent, and cannot be changed."`
	Revision     int                          `json:"revision,omitempty" doc:"It grows whenever the catalogue's type changes. Send it back to replace that, and leave it out to add one."`
}

// Runner is what does the steps of a type: either the workers of a topic, or the engine.
type Runner struct {
	Topic   string  `json:"topic,omitempty"`
	Builtin Builtin `json:"builtin,omitempty" enum:"http,set"`
}

// Builtin is work that the engine does itself.
type Builtin string

// What the engine can do for a type. Each is also the key of the built-in type that has all its settings.
const (
	BuiltinHTTP Builtin = "http"
	BuiltinSet  Builtin = "set"
)
