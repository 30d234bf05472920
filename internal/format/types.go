package format

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/nodetype"
	"github.com/assent-bpm/assent/internal/model"
)

// Catalogue holds node types by key.
type Catalogue = map[string]flow.NodeType

// Declared returns the node types that a model declares.
func Declared(file flow.Resource) []flow.NodeType {
	if !mentions(file, "nodeTypes") || !IsModel(file) {
		return nil
	}
	r, _ := read(file) // one that is unreadable declares nothing
	return r.Types().Declared
}

// Types returns the node types that the processes of a file bring with them.
func (m Model) Types() (types model.NodeTypes) {
	for _, p := range m.Processes {
		types.Add(p.Types)
	}
	return types
}

// bind finds the types that a file uses and does not declare. Its BPMN then carries them, and so reads without a catalogue.
func (r *reading) bind(file flow.Resource, catalogue Catalogue) (err error) {
	outdated := map[string][]flow.NodeType{}
	for _, p := range r.Processes {
		used, problems := nodetype.BindRest(p, catalogue)
		for _, problem := range problems {
			problem.File = file.Name
			r.Problems = append(r.Problems, problem)
		}
		if len(used) > 0 && !slices.EqualFunc(used, p.Types.Carried, nodetype.Alike) {
			outdated[p.Key] = used
		}
	}
	slices.SortStableFunc(r.Problems, func(a, b flow.Problem) int { return a.Line - b.Line })
	if len(outdated) == 0 {
		return nil
	}
	if r.BPMN.Content, err = bpmn.Carry(file.Name, r.BPMN.Content, outdated); len(r.BPMN.Content) > flow.MaxModelBytes {
		return document.Refusal(file.Name, flow.ErrLimit.Refuse("with its node types it would be larger than %d MB", flow.MaxModelBytes>>20))
	}
	r.BPMN.Name = file.Name + ".bpmn"
	return err
}
