package form

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
)

// link checks the names that expressions read, and puts the computed fields in order. outer is the form around a table.
func (g *group) link(outer *group) error {
	for i, f := range g.fields {
		err := cmp.Or(coded("fieldShown", g.checkNames(outer, "shownWhen", f.shownWhen)), coded("fieldFormula", g.checkNames(outer, "computed", f.computed)))
		if err == nil && f.columns != nil {
			err = f.columns.link(g)
		}
		if err != nil {
			return blame(i, f, err)
		}
	}
	placed := map[*field]bool{}
	for i, f := range g.fields {
		if err := g.place(f, placed, nil); err != nil {
			return blame(i, f, coded("fieldCircle", err))
		}
	}
	return nil
}

func (g *group) checkNames(outer *group, rule string, e *expr.Expression) error {
	if e == nil {
		return nil
	}
	for _, name := range e.Variables() {
		if g.find(outer, name) == nil {
			return fmt.Errorf("%s reads %.200q, which is not a field of the form", rule, name)
		}
	}
	for _, call := range plainSum.FindAllStringSubmatch(e.Source(), -1) {
		if table := g.find(outer, call[1]); table != nil && (table.columns == nil || table.columns.named[call[2]] == nil) {
			return fmt.Errorf("%s adds up %.200q, which is not a column of %q", rule, call[2], table.Name)
		}
	}
	return nil
}

// plainSum finds sum(rows, 'cost'). With the column misspelt, it would quietly be 0.
var plainSum = regexp.MustCompile(`(?:^|[^.:\pL\pN_])sum\s*\(\s*([\pL\pN_$]+)\s*,\s*['"]([^'"]*)['"]\s*\)`)

func (g *group) find(outer *group, name string) *field {
	if g.named[name] == nil && outer != nil {
		return outer.named[name]
	}
	return g.named[name]
}

func (g *group) place(f *field, placed map[*field]bool, waiting []string) error {
	if f == nil || placed[f] || f.computed == nil && (f.columns == nil || len(f.columns.derived) == 0) {
		return nil
	}
	if at := slices.Index(waiting, f.Name); at >= 0 {
		return fmt.Errorf("it cannot be computed, since %s needs %s", strings.Join(waiting[at:], " needs "), f.Name)
	}
	waiting = append(waiting, f.Name)
	for _, name := range f.inputs() {
		if err := g.place(g.named[name], placed, waiting); err != nil {
			return err
		}
	}
	placed[f], g.derived = true, append(g.derived, f)
	return nil
}

// inputs lists the fields that a computed field reads, or those outside a table that its computed columns read.
func (f *field) inputs() (names []string) {
	if f.computed != nil {
		return f.computed.Variables()
	}
	for _, column := range f.columns.derived {
		names = append(names, column.inputs()...)
	}
	return slices.DeleteFunc(names, func(name string) bool { return f.columns.named[name] != nil })
}
