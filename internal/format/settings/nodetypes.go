package settings

import (
	"cmp"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/nodetype"
	"github.com/assent-bpm/assent/internal/model"
)

// NodeType reads and checks a type that a file holds. Its error is a [*document.Error].
func NodeType(n *document.Node) (flow.NodeType, error) {
	var written struct {
		flow.NodeType
		FormConfig []writtenField `json:"formConfig"`
	}
	if err := n.DecodeAs("a node type", &written); err != nil {
		return flow.NodeType{}, err
	}
	written.NodeType.FormConfig = plainFields(written.FormConfig)
	t, err := nodetype.Compile(written.NodeType)
	if err != nil {
		return flow.NodeType{}, n.Errorf("%v", err)
	}
	return t.NodeType, nil
}

// DeclaredTypes returns the sound types among the nodeTypes of a process, and what is wrong with the others.
func DeclaredTypes(list *document.Node) (types []flow.NodeType, faults []error) {
	switch {
	case list.Items == nil:
		return nil, []error{list.Errorf("nodeTypes must be a list")}
	case len(list.Items) > flow.MaxNodeTypes:
		return nil, []error{list.Errorf("it declares more than %d node types", flow.MaxNodeTypes)}
	}
	for _, item := range list.Items {
		t, err := NodeType(item)
		if err == nil && slices.ContainsFunc(types, func(earlier flow.NodeType) bool { return earlier.Key == t.Key }) {
			err = item.Errorf("the node type %q is declared twice; keep one", t.Key)
		}
		if err != nil {
			faults = append(faults, err)
		} else {
			types = append(types, t)
		}
	}
	return types, faults
}

func (s section) declareTypes(n *document.Node) error {
	var faults []error
	s.process.Types.Declared, faults = DeclaredTypes(n)
	for _, fault := range faults {
		s.check(fault)
	}
	return nil
}

// typed notes the type and the settings of a service task. They are judged once the type is found.
func (s section) typed() {
	s.read("type", func(n *document.Node) error {
		key, err := name("the type", n)
		s.node.Typed = &model.Typed{Key: key, Lines: map[string]int{}, StatesFinal: s.statesFinal[s.node], Bound: err != nil}
		return err
	})
	s.read("settings", func(n *document.Node) error {
		typed := s.node.Typed
		if typed == nil {
			return n.Errorf("it has settings, and no type that they are for")
		}
		values, err := n.Normal()
		if typed.Settings, _ = values.(map[string]any); typed.Settings == nil {
			typed.Bound = true // it has its fault
			return cmp.Or(err, n.Errorf("settings must be a mapping of names to values"))
		}
		for _, field := range n.Fields {
			typed.Lines[field.Key] = field.Line
		}
		return nil
	})
}
