package expr

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
)

// parser builds the tree. Whatever repeats without nesting (a + b + c, a.b.c, a ? b : c ? d : e)
// becomes one node with a list, so that only the counted nesting deepens the stack.
type parser struct {
	scanner
	depth     int
	variables []string
	functions []string
}

// precedence lists the binary operators, loosest first.
var precedence = [][]string{{"||"}, {"&&"}, {"==", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "/", "%"}}

// Nothing here could answer these, but a model that asks for them is better refused when it is deployed.
var (
	reflectiveProperties = []string{"class", "classLoader"}
	reflectiveMethods    = []string{"getClass", "getClassLoader", "forName", "newInstance", "getRuntime"}
)

func newParser(text string) *parser { return &parser{scanner: scanner{source: text}} }

func (p *parser) failure() error {
	if !utf8.ValidString(p.source) {
		return errors.New("is not UTF-8 text")
	}
	return p.err
}

func (p *parser) bare() []node {
	p.advance()
	root := p.expression()
	if p.token.kind != endToken {
		p.unexpected()
	}
	return []node{root}
}

// template returns at least one piece.
func (p *parser) template() []node {
	var (
		pieces []node
		plain  strings.Builder
		marker byte // the $ or # of the first expression
	)
	text := strings.TrimRightFunc(p.source, unicode.IsSpace)
	at := len(text) - len(strings.TrimLeftFunc(text, unicode.IsSpace))
	for at < len(text) {
		if text[at] == '\\' && opensExpression(text[at+1:]) {
			at++
		} else if opensExpression(text[at:]) {
			if marker != 0 && marker != text[at] {
				p.fail(at, "mixes ${...} with #{...}", "")
				return nil
			}
			marker = text[at]
			if plain.Len() > 0 {
				pieces = append(pieces, plainText(plain.String()))
				plain.Reset()
			}
			pieces = append(pieces, p.embedded(at))
			at = p.token.end
			continue
		}
		plain.WriteByte(text[at])
		at++
	}
	if plain.Len() > 0 || len(pieces) == 0 {
		pieces = append(pieces, plainText(plain.String()))
	}
	return pieces
}

func opensExpression(text string) bool {
	return strings.HasPrefix(text, "${") || strings.HasPrefix(text, "#{")
}

// embedded reads the ${...} at an offset, and leaves its closing brace as the current token.
func (p *parser) embedded(at int) node {
	p.token = token{end: at + len("${")}
	p.advance()
	root := p.expression()
	if p.token.kind == endToken {
		p.fail(at, `has no "}" to close the expression`, "")
	} else if !p.at("}") {
		p.unexpected()
	}
	return root
}

func (p *parser) at(symbols ...string) bool {
	return p.token.kind == symbolToken && slices.Contains(symbols, p.token.text)
}

func (p *parser) accept(symbol string) bool {
	found := p.at(symbol)
	if found {
		p.advance()
	}
	return found
}

func (p *parser) expect(symbol string) {
	if !p.accept(symbol) {
		p.unexpected()
	}
}

func (p *parser) nested(parse func() node) node {
	if p.depth == flow.MaxNesting {
		p.stop(flow.ErrLimit.Refuse("is nested more than %d deep at %s", flow.MaxNesting, p.position(p.token.start)))
		return nil
	}
	p.depth++
	n := parse()
	p.depth--
	return n
}

func (p *parser) expression() node {
	last := p.binary(0)
	var branches []branch
	for p.accept("?") {
		branches = append(branches, branch{when: last, then: p.nested(p.expression)})
		p.expect(":")
		last = p.binary(0)
	}
	if branches == nil {
		return last
	}
	return &choice{branches: branches, otherwise: last}
}

func (p *parser) binary(level int) node {
	if level == len(precedence) {
		return p.unary()
	}
	first := p.binary(level + 1)
	var rest []operation
	for p.at(precedence[level]...) {
		operator := p.token.text
		p.advance()
		rest = append(rest, operation{operator: operator, operand: p.binary(level + 1)})
	}
	if rest == nil {
		return first
	}
	if operator := rest[0].operator; operator == "&&" || operator == "||" {
		logic := &logical{decidedBy: operator == "||", operands: []node{first}}
		for _, next := range rest {
			logic.operands = append(logic.operands, next.operand)
		}
		return logic
	}
	return &chain{first: first, rest: rest}
}

func (p *parser) unary() node {
	if !p.at("!", "-", "empty") {
		return p.postfix()
	}
	operator := p.token.text
	p.advance()
	return &prefix{operator: operator, operand: p.nested(p.unary)}
}

func (p *parser) postfix() node {
	first := p.token
	root := p.primary()
	var steps []step
	for p.at(".", "[") {
		next := p.step()
		if name, ok := root.(variable); ok && steps == nil && next.method != "" {
			root = p.dottedCall(string(name), next)
		} else {
			steps = append(steps, next)
		}
	}
	if _, ok := root.(variable); ok && first.kind == nameToken {
		p.variables = append(p.variables, first.text)
	}
	if steps == nil {
		return root
	}
	return &path{root: root, steps: steps}
}

func (p *parser) step() step {
	if p.accept("[") {
		key := p.nested(p.expression)
		p.expect("]")
		return step{key: key}
	}
	p.expect(".")
	name := p.token
	if name.kind != nameToken {
		p.unexpected()
	}
	p.advance()
	if p.at("(") {
		if slices.Contains(reflectiveMethods, name.text) {
			p.fail(name.start, "uses Java reflection ("+name.text+")", "an expression can only read data and call registered functions")
		}
		return step{method: name.text, args: p.arguments()}
	}
	if slices.Contains(reflectiveProperties, name.text) {
		p.fail(name.start, "uses Java reflection (."+name.text+")", fmt.Sprintf("write ['%s'] for a field of that name", name.text))
	}
	return step{key: literal{name.text}}
}

func (p *parser) dottedCall(receiver string, call step) node {
	n := &dottedCall{
		hostCall:    hostCall{name: receiver + "." + call.method, args: call.args},
		receiver:    variable(receiver),
		method:      call.method,
		mayBeMethod: isMethod(call.method) || receiver == "execution" || receiver == "task",
	}
	if n.mayBeMethod {
		p.variables = append(p.variables, receiver)
	} else {
		p.functions = append(p.functions, n.name)
	}
	return n
}

func (p *parser) arguments() []node {
	p.expect("(")
	if p.accept(")") {
		return nil
	}
	args := []node{p.nested(p.expression)}
	for p.accept(",") {
		args = append(args, p.nested(p.expression))
	}
	p.expect(")")
	return args
}

func (p *parser) primary() node {
	current := p.token
	switch {
	case current.kind == nameToken:
		return p.named()
	case current.kind == numberToken:
		return p.number()
	case current.kind == textToken:
		p.advance()
		return literal{current.text}
	case p.accept("true"):
		return literal{true}
	case p.accept("false"):
		return literal{false}
	case p.accept("null"):
		return literal{nil}
	case p.accept("("):
		inner := p.nested(p.expression)
		p.expect(")")
		return inner
	}
	p.unexpected()
	return nil
}

func (p *parser) number() node {
	n, err := parseNumber(p.token.text)
	var written flow.Number
	if err == nil {
		written, err = n.value()
	}
	if err != nil {
		p.stop(flow.ErrLimit.Refuse("has a number of more than %d digits at %s", flow.MaxDigits, p.position(p.token.start)))
	}
	p.advance()
	return literal{written}
}

// named reads a variable, f(x) or ns:f(x).
func (p *parser) named() node {
	start := p.token.start
	p.token.end += qualifierLength(p.source[p.token.end:])
	name := p.source[start:p.token.end]
	p.advance()
	if !p.at("(") {
		return variable(name)
	}
	args := p.arguments()
	if namespace, function, ok := strings.Cut(name, ":"); ok && slices.Contains(variableNamespaces, namespace) {
		return p.variableCall(start, function, args)
	}
	p.functions = append(p.functions, name)
	return &hostCall{name: name, args: args}
}

// qualifierLength returns the size of the ":f" that makes a name into ns:f(x), or 0.
// A colon with a space beside it belongs to a ? b : f(x).
func qualifierLength(rest string) int {
	if !strings.HasPrefix(rest, ":") {
		return 0
	}
	size := 1 + nameLength(rest[1:])
	if size == 1 || !strings.HasPrefix(strings.TrimLeftFunc(rest[size:], unicode.IsSpace), "(") {
		return 0
	}
	return size
}

func (p *parser) variableCall(start int, name string, args []node) node {
	function, ok := variableFunctions[name]
	if !ok {
		p.fail(start, fmt.Sprintf("calls the unknown function var:%.40s", name), "")
		return nil
	}
	if len(args) < function.least || len(args) > function.most {
		p.fail(start, "gives var:"+name+" the wrong number of arguments", "")
		return nil
	}
	switch first := args[0].(type) {
	case variable: // a bare name stands for itself
		args[0] = literal{string(first)}
	case literal:
		p.variables = append(p.variables, Format(first.value))
	}
	return &variableCall{function: function, name: args[0], args: args[1:]}
}
