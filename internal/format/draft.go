package format

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/settings"
	"github.com/assent-bpm/assent/internal/model"
)

// longestStem leaves room in a file's name for its endings.
const longestStem = 150

// Outline is what can be read of a draft, however incomplete it is.
type Outline struct {
	Kind                             string
	Readable                         bool
	Foreign                          bool // no designer opens it as it is
	Key, Name, Category, Description string
	Types                            model.NodeTypes // those that are sound
}

// Design gives the content of a draft the name of a file.
func Design(key string, content []byte) flow.Resource {
	stem := []rune(cmp.Or(key, "design"))
	file := flow.Resource{Name: string(stem[:min(len(stem), longestStem)]) + ".json", Content: content}
	if isXML(file) {
		file.Name = strings.TrimSuffix(file.Name, ".json") + ".bpmn"
	}
	return file
}

// SourceName is the name of the file from which some stored BPMN was made, if it was made from one.
func SourceName(stored string) string { return strings.TrimSuffix(stored, ".bpmn") }

// Process finds a process by its key, or returns nil.
func (m Model) Process(key string) *model.Process {
	if at := slices.IndexFunc(m.Processes, func(p *model.Process) bool { return p.Key == key }); at >= 0 {
		return m.Processes[at]
	}
	return nil
}

// Hidden lists what each step of a draft hides, as far as the draft can be read.
func Hidden(file flow.Resource, catalogue Catalogue) (map[string][]string, error) {
	r, err := read(file)
	if err == nil {
		err = r.bind(file, catalogue)
	}
	hidden := map[string][]string{}
	for _, p := range r.Processes {
		for n := range p.All() {
			if names := n.Step.Hidden(); names != nil {
				hidden[n.ID] = slices.Sorted(slices.Values(names))
			}
		}
	}
	return hidden, err
}

// Describe reads what it can of a draft.
func Describe(content []byte) Outline {
	file := Design("", content)
	if isXML(file) {
		return describeXML(file)
	}
	o := Outline{Kind: Steps}
	documents, err := document.Parse(content)
	if err != nil || len(documents) == 0 {
		return o
	}
	doc := documents[0]
	if at := slices.IndexFunc(notations, func(n notation) bool { return n.matches(doc) }); at >= 0 {
		o.Kind, o.Foreign = notations[at].kind, notations[at].translate != nil || !json.Valid(content)
	}
	text := func(key string) (text string) {
		if value := doc.Get(key); value != nil && value.Decode(&text) != nil {
			return ""
		}
		return text
	}
	if declared := doc.Get("nodeTypes"); declared != nil {
		o.Types.Declared, _ = settings.DeclaredTypes(declared) // the check reports the others
	}
	o.Readable, o.Key, o.Name, o.Category, o.Description = true, text("process"), text("name"), text("category"), text("description")
	return o
}

func describeXML(file flow.Resource) Outline {
	o := Outline{Kind: BPMN, Foreign: slices.ContainsFunc(dialects, func(d dialect) bool { return d.matches(file) })}
	processes, _, err := bpmn.Read(file.Name, file.Content)
	if o.Readable = err == nil; len(processes) > 0 {
		p := processes[0]
		o.Key, o.Name, o.Category, o.Description = p.Key, p.Name, p.ShownCategory(), p.Documentation
	}
	o.Types = Model{Processes: processes}.Types()
	return o
}
