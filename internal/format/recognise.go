package format

import (
	"bytes"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/document"
)

var (
	bpmnName     = regexp.MustCompile(`(?i)\.(bpmn2?|bpmn20\.xml)$`)
	documentName = regexp.MustCompile(`(?i)\.(ya?ml|json)$`)
	scenarioName = regexp.MustCompile(`(?i)\.scenario\.[a-z]+$`)
)

// mentions reports whether a file has all of some words.
func mentions(file flow.Resource, words ...string) bool {
	text := document.Text(file.Content)
	return !slices.ContainsFunc(words, func(word string) bool { return !bytes.Contains(text, []byte(word)) })
}

func mentionsNotation(file flow.Resource) bool {
	return slices.ContainsFunc(notations, func(n notation) bool { return mentions(file, n.words...) })
}

// IsModel tells a model from the other files of a deployment, such as its pictures.
func IsModel(file flow.Resource) bool {
	switch {
	case bpmnName.MatchString(file.Name):
		return true
	case strings.HasSuffix(strings.ToLower(file.Name), ".xml"):
		return mentions(file, "omg.org/spec/BPMN/")
	case scenarioName.MatchString(file.Name):
		return false
	case slices.ContainsFunc(dialects, func(d dialect) bool { return d.matches(file) }):
		return true
	case !mentionsNotation(file):
		return false
	}
	documents, err := document.Parse(file.Content)
	if err != nil { // a design with a slip in it must be refused, and not stored as if it were a picture
		return documentName.MatchString(file.Name)
	}
	return len(documents) > 0 && slices.ContainsFunc(notations, func(n notation) bool { return n.matches(documents[0]) })
}

// isXML goes by the content. The name only decides which reader says why a file is no model.
func isXML(file flow.Resource) bool {
	if bytes.HasPrefix(bytes.TrimSpace(document.Text(file.Content)), []byte("<")) {
		return true
	}
	return (bpmnName.MatchString(file.Name) || strings.HasSuffix(strings.ToLower(file.Name), ".xml")) && !mentionsNotation(file)
}

func recognise(file flow.Resource) (notation, *document.Node, error) {
	documents, err := document.Parse(file.Content)
	if err != nil {
		return notation{}, nil, err
	}
	if len(documents) > 1 {
		return notation{}, nil, documents[1].Errorf("a second document begins here; give each process its own file")
	}
	for _, doc := range documents {
		if i := slices.IndexFunc(notations, func(n notation) bool { return n.matches(doc) }); i >= 0 {
			return notations[i], doc, nil
		}
		if doc.Get("process") != nil || doc.Get("steps") != nil { // its reader says what it lacks
			return notations[0], doc, nil
		}
	}
	return notation{}, nil, &document.Error{
		Code:    "notAModel",
		Message: "this is neither BPMN nor a steps file, which has the keys process and steps, nor a graph of nodes and edges, nor a model of jeeflow or yudao",
	}
}
