package yudao

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assent-bpm/assent/internal/expr"
)

// steering is the variables that decide who is asked, or whether anyone is. The form is not imported, so
// nothing would keep an applicant to its fields. A model that is steered by anything else is left to programs.
type steering struct {
	fields   []string // of the form
	supplied []string // that are in no form, and so come from the program that starts it
	locked   []string // the fields that the applicant may not write
}

// steeredBy notes the variables of a node's expression, and reports whether one is a field. The designer lists the whole form on each node.
func (p part) steeredBy(expression string) (byField bool) {
	compiled, err := expr.CompileBare(expression)
	if err != nil { // the reader of the result refuses it
		return false
	}
	listed := map[string]bool{}
	for _, entry := range p.list("fieldsPermission") {
		listed[entry.Text("field")] = true
	}
	for _, name := range compiled.Variables() {
		switch {
		case name == "execution":
		case listed[name]:
			p.steering.fields, byField = append(p.steering.fields, name), true
		default:
			p.steering.supplied = append(p.steering.supplied, name)
		}
	}
	return byField
}

// readsForm notes what some selectors are steered by, and reports whether they read a field.
func (p part) readsForm(by []mapping) (reads bool) {
	for _, selector := range by {
		for _, key := range selector.Fields {
			switch value := fmt.Sprint(key.Value.Scalar); key.Key {
			case "field", "leaderOfField":
				p.steering.fields, reads = append(p.steering.fields, value), true
			case "expression":
				reads = p.steeredBy(value) || reads
			}
		}
	}
	return reads
}

// programOnly is the setting for a process whose nodes have all been read.
func (p part) programOnly() mapping {
	locked := map[string]bool{}
	for _, name := range p.steering.locked {
		locked[name] = true
	}
	supplied := slices.Concat(p.steering.supplied, slices.DeleteFunc(p.steering.fields, func(name string) bool { return !locked[name] }))
	switch p.steering = (steering{}); {
	case p.hidden:
		p.Warn("visible", "yudaoVisible", "yudao hid it, so only a program may start it; to offer it to people, give it a form and remove programOnly")
	case len(supplied) > 0:
		p.Warn("", "importProgramOnly", "who is asked depends on %.200s, which no applicant is meant to set, so only a program may start it; "+
			"to offer it to people, give it a form and remove programOnly", strings.Join(slices.Compact(slices.Sorted(slices.Values(supplied))), ", "))
	default:
		return p.mapping()
	}
	return p.mapping().flag("programOnly", true)
}
