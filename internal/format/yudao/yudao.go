// Package yudao imports the models of yudao BPM: the JSON of its simple designer, and BPMN with its extensions.
//
// Both say the same things with the same codes. So the extensions of a BPMN element are first
// put in the shape of a simple node, and one translation serves both.
package yudao

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/format/foreign"
	"github.com/assent-bpm/assent/internal/format/steps"
)

// deepest allows for a chain of as many nodes as a process may have steps, each of which holds the next.
const deepest = steps.MostSteps + 4*flow.MaxNesting

var (
	jsonStart   = regexp.MustCompile(`^\s*\{`)
	tellingKeys = regexp.MustCompile(`"(simpleModel|bpmnXml|childNode)"\s*:`)
)

// MatchesJSON reports whether a file is a model in JSON, even one with a slip in its syntax.
func MatchesJSON(file flow.Resource) bool {
	text := document.Text(file.Content)
	isJSON := jsonStart.Match(text) || strings.EqualFold(path.Ext(file.Name), ".json")
	if !isJSON || !tellingKeys.Match(text) {
		return false
	}
	doc, err := document.ParseJSON(file.Content, deepest)
	return err != nil || modelIn(doc) != nil
}

// modelIn finds the envelope or the bare tree, which may still be inside an answer of yudao's API.
func modelIn(doc *document.Node) *document.Node {
	for _, n := range []*document.Node{doc, doc.Get("data")} {
		if n != nil && cmp.Or(n.Get("simpleModel"), n.Get("bpmnXml"), n.Get("childNode")) != nil {
			return n
		}
	}
	return nil
}

// MatchesBPMN reports whether a BPMN file has yudao's extensions.
func MatchesBPMN(file flow.Resource) bool {
	text := document.Text(file.Content)
	if !slices.ContainsFunc(bpmn.YudaoSettings(), func(word string) bool { return bytes.Contains(text, []byte(word)) }) {
		return false // most files need not be parsed twice
	}
	draft, err := bpmn.Open(file.Name, file.Content)
	return err == nil && draft.IsYudao()
}

// FromJSON imports a file that [MatchesJSON]. The error, a *flow.Error, is for one that is unreadable,
// or whose result would hide a fault.
func FromJSON(file flow.Resource) (foreign.Import, error) {
	doc, err := document.ParseJSON(file.Content, deepest)
	if fault, ok := errors.AsType[*document.Error](err); ok && errors.Is(err, flow.ErrLimit) {
		fault.Message, fault.Code = tooManySteps, "tooLarge"
	}
	if err != nil {
		return foreign.Import{}, document.Refusal(file.Name, err)
	}
	i := &importer{file: file.Name, returns: noReturns()}
	result, err := i.model(modelIn(doc))
	return i.finish(result, err)
}

// FromBPMN imports a file that [MatchesBPMN]. It fails as [FromJSON] does.
func FromBPMN(file flow.Resource) (foreign.Import, error) {
	i := &importer{file: file.Name, returns: noReturns()}
	result, err := i.rewrite(file, nil)
	return i.finish(result, err)
}

// importer is the state of one import.
type importer struct {
	file     string
	report   foreign.Report
	steering steering
	returns  returns

	hidden   bool // yudao offers it to nobody
	takeBack bool // approvers may take back
	approved bool // what is being read runs once the instance is approved
}

func (i *importer) finish(result foreign.Import, err error) (foreign.Import, error) {
	result, refusal := i.report.Finish(i.file, result)
	return result, cmp.Or(refusal, err)
}
