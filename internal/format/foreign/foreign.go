// Package foreign has what the importers of other products' models share: a lenient reader of their JSON,
// the report, and the reading of a quorum.
package foreign

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/format/bpmn"
	"github.com/assent-bpm/assent/internal/format/document"
)

// Import is a model in our terms: a steps design if it can be one, or else BPMN.
type Import struct {
	Design *document.Node
	BPMN   []byte
	Origin bpmn.Origin   // of the BPMN
	Report flow.Problems // what was changed, or could not be carried over
}

// mostProblems keeps the report on a hopeless file smaller than the file.
const mostProblems = 2000

// Report gathers what an import changed, or could not carry over.
type Report struct {
	Problems flow.Problems
	// Refusal is set by a fault that the result would not show, and that converting or saving it would so make vanish.
	Refusal flow.Kind
}

// Add makes a report that is too long to give fatal, as nothing may be dropped in silence.
func (r *Report) Add(p flow.Problem) {
	switch {
	case len(r.Problems) < mostProblems:
		r.Problems = append(r.Problems, p)
	case len(r.Problems) == mostProblems:
		r.Problems = append(r.Problems, flow.Problem{Line: p.Line, Message: fmt.Sprintf("the import has more than %d things to report; split the model", mostProblems)})
	}
}

// Finish gives a result its report, or else refuses the file with a *flow.Error.
func (r *Report) Finish(file string, result Import) (Import, error) {
	for at := range r.Problems {
		r.Problems[at].File = file
	}
	slices.SortStableFunc(r.Problems, func(a, b flow.Problem) int { return cmp.Compare(a.Line, b.Line) })
	switch {
	case r.Refusal != "":
		faults := slices.DeleteFunc(slices.Clone(r.Problems), func(p flow.Problem) bool { return p.Warning })
		return Import{}, &flow.Error{Kind: r.Refusal, Message: faults.String(), Problems: r.Problems}
	case len(result.BPMN) > flow.MaxModelBytes:
		return Import{}, document.Refusal(file, flow.ErrLimit.Refuse("once imported it would be larger than %d MB; split it", flow.MaxModelBytes>>20))
	}
	result.Report = r.Problems
	return result, nil
}
