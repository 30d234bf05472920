package expr

import (
	"slices"

	"github.com/assent-bpm/assent/flow"
)

// Thresholds returns the literals that a condition compares each of its variables with. Between them its result
// cannot change, so a few values stand for all. It reports false for a condition that does anything else.
func (e *Expression) Thresholds() (map[string][]any, bool) {
	found, pieces := thresholds{}, e.pieces()
	return found, len(pieces) == 1 && found.gather(pieces[0])
}

type thresholds map[string][]any

func (t thresholds) gather(n node) bool {
	switch n := n.(type) {
	case literal:
		return true
	case variable:
		t[string(n)] = append(t[string(n)], true)
		return true
	case *logical:
		return !slices.ContainsFunc(n.operands, func(operand node) bool { return !t.gather(operand) })
	case *prefix:
		if n.operator == "empty" {
			return t.compared(n.operand, "==", literal{nil}) && t.compared(n.operand, "==", literal{""})
		}
		return n.operator != "-" && t.gather(n.operand)
	case *chain:
		next := n.rest[0]
		return len(n.rest) == 1 && (t.compared(n.first, next.operator, next.operand) || t.compared(next.operand, next.operator, n.first))
	}
	return false
}

func (t thresholds) compared(left node, operator string, right node) bool {
	name, isVariable := left.(variable)
	negated, isPrefixed := right.(*prefix)
	if !isVariable || !is[literal](right) && (!isPrefixed || !is[literal](negated.operand)) {
		return false
	}
	v, err := right.eval(&run{})
	orders := is[flow.Number](v) && slices.Contains([]string{"<", "<=", ">", ">="}, operator)
	t[string(name)] = append(t[string(name)], v)
	return err == nil && (orders || operator == "==" || operator == "!=")
}
