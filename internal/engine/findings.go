package engine

import (
	"github.com/assent-bpm/assent/flow"
)

// findings are what a check adds to the problems of a file. Warnings and faults
// are bounded apart, so that warnings cannot hide why a file is refused.
type findings struct {
	listed           flow.Problems
	warnings, faults int
}

func (f *findings) add(problems ...flow.Problem) {
	for _, p := range problems {
		count := &f.faults
		if p.Warning {
			count = &f.warnings
		}
		if *count++; *count == flow.MaxProblems+1 {
			p.Message += " (further problems are not listed)"
		}
		if *count <= flow.MaxProblems+1 {
			f.listed = append(f.listed, p)
		}
	}
}

// full reports whether it is no use to look for more warnings.
func (f *findings) full() bool { return f.warnings > flow.MaxProblems }
