package settings

import (
	"cmp"

	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/format/document"
	"github.com/assent-bpm/assent/internal/model"
)

// mention is a variable that a setting names.
type mention struct {
	place         model.Place
	setting, name string
	// lenient is for a selector or an expression, whose variable a calling process may also bring.
	lenient bool
}

func (s section) variable(setting string, n *document.Node, lenient bool) (string, error) {
	variable, err := name("a field in "+setting, n)
	if err == nil {
		s.mentions = append(s.mentions, mention{s.at(n).place(), setting, variable, lenient})
	}
	return variable, err
}

// readings lists the variables of an expression.
func readings(at model.Place, setting string, e *expr.Expression) (mentions []mention) {
	if e == nil {
		return nil
	}
	for _, name := range e.Variables() {
		if name != "execution" && name != "authenticatedUserId" && name != model.ApplicantID {
			mentions = append(mentions, mention{at, setting, name, true})
		}
	}
	return mentions
}

// bringsVariables reports whether a node may set variables that the model does not name.
func bringsVariables(n *model.Node) bool {
	return n.Kind == model.UserTask && n.Step == nil || n.Service != nil || n.Kind == model.ReceiveTask || n.Event != nil && !n.Is(model.Timer) ||
		len(n.Listeners)+len(n.Data) > 0 || n.Initiator != "" || n.Loop != nil && n.Call == nil ||
		n.Call != nil && (n.Call.OutAll || len(n.Call.Out) > 0)
}

// unforeseeable finds the nodes at which variables that the model does not name may have been set.
func unforeseeable(p *model.Process) map[*model.Node]bool {
	var open []*model.Node
	for n := range p.All() {
		if !bringsVariables(n) {
			continue
		}
		open = append(open, n)
		for outer := n.Parent; outer != nil && outer != p.Root; outer = outer.Parent {
			if open = append(open, outer); outer.Kind == model.EventSubProcess { // it may run at any time
				open = append(open, p.Root)
			}
		}
	}
	found := map[*model.Node]bool{}
	for ; len(open) > 0; open = open[1:] {
		if n := open[0]; !found[n] {
			found[n], open = true, append(append(open, n.Children...), n.Boundaries...)
			for _, f := range n.Out {
				open = append(open, f.To)
			}
		}
	}
	return found
}

var mentionCodes = map[string]string{"a condition": "conditionField", "the title": "titleField", "summary": "summaryField", "fields": "accessField"}

// checkMentions catches a misspelt field, which would otherwise be left in plain sight or name nobody.
func (r *Reader) checkMentions() {
	form := r.process.Policy.Form
	if form == nil {
		return
	}
	unknown := unforeseeable(r.process)
	if len(unknown) == 0 {
		r.mentions = append(r.mentions, r.title...)
	}
	assigned, unbound := r.process.Assigned(), false
	for n := range r.process.All() {
		unbound = unbound || n.Typed != nil && !n.Typed.Bound
		for _, f := range n.Out {
			if !unknown[n] {
				r.mentions = append(r.mentions, readings(f.Place(), "a condition", f.Condition)...)
			}
		}
	}
	for _, m := range r.mentions {
		if !form.Has(m.name) && !assigned[m.name] {
			problem := m.place.Fault("%s names %q, which is not in the form", m.setting, m.name).Coded(cmp.Or(mentionCodes[m.setting], "peopleField"), "field", m.name)
			problem.Warning = m.lenient
			if unbound {
				r.process.Unset = append(r.process.Unset, problem)
			} else {
				r.report(problem)
			}
		}
	}
}
