package process

import (
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
)

// addNames leaves out repeats, and makes a new list, since views share the old one.
func addNames(names []string, v any) []string { return distinct(slices.Concat(names, namesIn(v))) }

// namesIn returns the items of a list, or of text with commas.
func namesIn(v any) (names []string) {
	if list, ok := v.([]any); ok {
		for _, item := range list {
			names = append(names, expr.Format(item))
		}
	} else {
		for name := range strings.SplitSeq(expr.Format(v), ",") {
			names = append(names, strings.TrimSpace(name))
		}
	}
	return names
}

func withoutName(names []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(other string) bool { return other == name })
}

// distinct returns names in their order, without repeats or empty ones.
func distinct(names []string) (kept []string) {
	seen := map[string]bool{"": true}
	for _, name := range names {
		if !seen[name] {
			seen[name], kept = true, append(kept, name)
		}
	}
	return kept
}

func minus(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(others, name) })
}
