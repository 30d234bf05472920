package form

import (
	"regexp/syntax"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/value"
)

// A form multiplies what it is sent, by its columns, defaults and computed fields, so its size alone bounds nothing.
const (
	mostFields       = 1000    // of a form, and columns of one table
	mostCells        = 500_000 // rows times columns, in all tables
	mostPatternSteps = 200_000 // in all patterns, with their counted repeats written out
)

// fits counts the cells of a table, and reports whether the form has room for them.
func (r *record) fits(table *field, rows int) bool {
	if r.cellsOf == nil {
		r.cellsOf = map[*field]int{}
	}
	cells := rows * len(table.Columns)
	others := r.cells - r.cellsOf[table] // it may be looked at twice
	if others+cells > mostCells {
		r.fault(r.path(table), flow.ReasonMax, "has too many rows: the tables of a form may have %d cells in all", mostCells)
		return false
	}
	r.cells, r.cellsOf[table] = others+cells, cells
	return true
}

// makes counts a value that the form fills in or computes, and reports whether an instance could still hold them all.
func (r *record) makes(f *field, v any) bool {
	if r.failure != nil {
		return false
	}
	if r.made += len(f.Name) + value.Weigh(v, flow.MaxVariableBytes); r.made > flow.MaxVariableBytes {
		r.failure = flow.ErrLimit.Refuse("the defaults and computed fields of the form would take more than %d MB, which is all that an instance may hold",
			flow.MaxVariableBytes>>20)
	}
	return r.failure == nil
}

// tally is what the fields of a form have used so far.
type tally struct{ fields, options, defaultCells, patternSteps int }

// Weight estimates the bytes of memory that a form takes, besides its texts and expressions. It may be nil.
func (f *Form) Weight() int {
	if f == nil {
		return 0
	}
	const field, option, cell, patternStep = 1000, 100, 100, 50
	return field*f.used.fields + option*f.used.options + cell*f.used.defaultCells + patternStep*f.used.patternSteps
}

// patternSteps is about the length of a compiled pattern, in which x{1000} is a thousand x.
func patternSteps(pattern *syntax.Regexp) int {
	steps := 1
	if pattern.Op == syntax.OpLiteral {
		steps = len(pattern.Rune)
	}
	for _, part := range pattern.Sub {
		steps += patternSteps(part)
	}
	return steps * max(1, pattern.Min, pattern.Max)
}
