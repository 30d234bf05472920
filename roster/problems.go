package roster

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/flow"
)

// finding words a problem in English, and keeps its first values for a translation.
func finding(code, format string, args ...any) flow.Problem {
	var params []string
	for i, name := range []string{"first", "second", "third"}[:min(3, len(args))] {
		params = append(params, name, fmt.Sprintf("%.80s", fmt.Sprint(args[i])))
	}
	return flow.Problem{Message: fmt.Sprintf(format, args...)}.Coded(code, params...)
}

// unreadable refuses a file as a whole.
func unreadable(code, format string, args ...any) error {
	problem := finding(code, format, args...)
	refusal := flow.ErrInvalid.Refuse("%s", problem.Message)
	refusal.Problems = flow.Problems{problem}
	return refusal
}

func refuse(kind flow.Kind, problems flow.Problems) error {
	slices.SortStableFunc(problems, func(a, b flow.Problem) int { return cmp.Compare(a.Line, b.Line) })
	refusal := kind.Refuse("%s: %s", problems[0].File, problems[0].Message)
	if refusal.Problems = problems; len(problems) > 1 {
		refusal.Message += fmt.Sprintf(" (and %d more)", len(problems)-1)
	}
	return refusal
}

// inCell puts a problem in a cell, or with a column of -1 in a row.
func (r *reading) inCell(at origin, column int, p flow.Problem) flow.Problem {
	params := map[string]string{"sheet": at.sheet, "heading": fmt.Sprintf("%.40s", at.heading.cell(column))}
	if maps.Copy(params, p.Params); column >= 0 {
		params["column"] = letters(column)
	}
	p.File, p.Line, p.Element, p.Params = r.file, at.number, "", params
	p.Message = at.place(at.number, column) + ": " + p.Message
	return p
}

func (r *reading) fail(at origin, column int, code, format string, args ...any) {
	if len(r.problems) < mostProblems {
		r.problems = append(r.problems, r.inCell(at, column, finding(code, format, args...)))
	}
}

func (r *reading) warn(at origin, column int, code, format string, args ...any) {
	if len(r.warnings) < mostProblems {
		r.note(r.inCell(at, column, finding(code, format, args...)))
	}
}

func (r *reading) note(warning flow.Problem) {
	warning.File, warning.Warning = r.file, true
	r.warnings = append(r.warnings, warning)
}

// locate moves the directory's findings from their place in the request to their cell in the file.
func (r *reading) locate(findings flow.Problems) flow.Problems {
	for i, p := range findings {
		entry, field, _ := strings.Cut(p.Element, ".")
		at := r.origins[entry]
		column := at.column(meaning(field))
		if strings.HasPrefix(entry, "departments") && !at.departments && meaning(field) != ofLeader { // it was made for a person's sake
			column = at.column(ofDepartments, levels[0])
		}
		findings[i] = r.inCell(at, column, p)
	}
	return findings
}
