// Package expr runs Java's unified expression language, as Flowable's models use it.
//
// Values go in and come out in the normal form of package value, and are never modified.
// Arithmetic is exact. An expression can reach only what its [Scope] offers.
package expr

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/assent-bpm/assent/flow"
)

// Scope is all that an expression can reach.
type Scope interface {
	// Variable returns a normal value or an [Object].
	Variable(name string) (v any, found bool, err error)
	// Function finds a host function: "rates.limit" for ${rates.limit(x)}, "f" or "ns:f".
	// It wins over a variable that is named like its receiver.
	Function(name string) (Function, bool)
}

// Function is a host function. Its arguments may include an [Object]; its result is normal.
type Function func(args []any) (any, error)

// Object is a value with behaviour of its own, such as the execution.
// What it returns is a normal value or another Object.
type Object interface {
	Property(name string) (any, error)
	Call(method string, args []any) (any, error)
}

// UnknownVariableError reports that an expression read a variable which is not set.
type UnknownVariableError struct{ Name string }

func (e *UnknownVariableError) Error() string {
	return fmt.Sprintf("the variable %q is not set", e.Name)
}

// Part is one piece of a template, as text.
type Part struct {
	Text    string
	Literal bool // written in the template, not computed
}

// Expression is a compiled template. It is safe for concurrent use.
type Expression struct {
	source    string
	pieces    func() []node // see [compile]
	literal   bool
	tokens    int
	variables []string
	functions []string
}

// Compile reads plain text, or a template with ${...} or #{...} in it. White space around the
// whole is dropped. An error reads as a predicate: `has an unexpected ">" at column 9`.
func Compile(text string) (*Expression, error) { return compile(text, (*parser).template) }

// CompileBare reads one expression that is written without ${}.
func CompileBare(text string) (*Expression, error) { return compile(text, (*parser).bare) }

// compile drops the tree, and builds it again for the first evaluation. A tree takes
// thirty times its text, and a model that is only checked, listed or drawn needs none.
func compile(text string, parse func(*parser) []node) (*Expression, error) {
	p := newParser(text)
	pieces := parse(p)
	if err := p.failure(); err != nil {
		return nil, err
	}
	return &Expression{
		source: text, pieces: sync.OnceValue(func() []node { return parse(newParser(text)) }),
		literal: len(pieces) == 1 && is[plainText](pieces[0]), tokens: p.tokens,
		variables: distinct(p.variables), functions: distinct(p.functions),
	}, nil
}

func only(piece node) func() []node {
	pieces := []node{piece}
	return func() []node { return pieces }
}

// IsTemplate reports whether [Compile] would take a text for more than plain text.
func IsTemplate(text string) bool {
	return strings.Contains(text, "${") || strings.Contains(text, "#{")
}

// Given returns the expression for a scope that has these functions itself, so that [Expression.Functions] leaves them out.
func (e *Expression) Given(functions ...string) *Expression {
	given := *e
	given.functions = slices.DeleteFunc(e.Functions(), func(name string) bool { return slices.Contains(functions, name) })
	return &given
}

// Constant returns an expression for literal text, which is never interpreted.
func Constant(text string) *Expression {
	return &Expression{source: text, pieces: only(plainText(text)), literal: true}
}

// CallOf returns an expression that calls the host function of exactly this name with
// a variable and, if there are any fields, with an object of their values.
func CallOf(function, argument string, fields map[string]*Expression) *Expression {
	call := &hostCall{name: function, args: []node{variable(argument)}}
	variables, functions, tokens := []string{argument}, []string{function}, 0
	for _, field := range fields {
		tokens += field.tokens
		variables, functions = append(variables, field.variables...), append(functions, field.functions...)
	}
	if len(fields) > 0 {
		call.args = append(call.args, fieldValues(fields))
	}
	return &Expression{source: function + "(" + argument + ")", pieces: only(call), tokens: tokens, variables: distinct(variables), functions: distinct(functions)}
}

func distinct(names []string) []string {
	return slices.Clone(slices.Compact(slices.Sorted(slices.Values(names)))) // a copy lets go of the repeats
}

// Source returns the text as it was written.
func (e *Expression) Source() string { return e.source }

// IsLiteral reports whether there is nothing to evaluate.
func (e *Expression) IsLiteral() bool { return e.literal }

// Weight estimates the bytes of memory that it takes, besides its text, once it has been evaluated.
func (e *Expression) Weight() int {
	const empty, token = 300, 50
	return empty + token*e.tokens
}

// Variables returns the root names that it reads, sorted. They include execution and task, and the
// names given to var: functions, but not the receivers of what [Expression.Functions] lists.
func (e *Expression) Variables() []string { return slices.Clone(e.variables) }

// Functions returns the names that can only be host functions, sorted: f(x), ns:f(x),
// and a.b(x) where b is no built-in method and a is neither execution nor task.
func (e *Expression) Functions() []string { return slices.Clone(e.functions) }

// Eval returns a normal value: that of a lone ${...}, or else the template's text.
func (e *Expression) Eval(scope Scope) (any, error) {
	pieces := e.pieces()
	if len(pieces) > 1 {
		return e.Text(scope)
	}
	v, err := pieces[0].eval(&run{scope: scope})
	if err != nil {
		return nil, err
	}
	if is[Object](v) {
		return nil, errNotData
	}
	return v, nil
}

// Text returns the result as text, in which null is empty.
func (e *Expression) Text(scope Scope) (string, error) {
	parts, err := e.Parts(scope)
	if len(parts) == 1 {
		return parts[0].Text, nil
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(part.Text)
	}
	return text.String(), err
}

// Parts returns the template's pieces as text, so that a caller can escape the computed ones.
func (e *Expression) Parts(scope Scope) ([]Part, error) {
	r, pieces := &run{scope: scope}, e.pieces()
	parts := make([]Part, len(pieces))
	size := 0
	for i, piece := range pieces {
		text, err := r.text(piece)
		if err != nil {
			return nil, err
		}
		if size += len(text); size > flow.MaxVariableBytes {
			return nil, textTooLong()
		}
		parts[i] = Part{Text: text, Literal: is[plainText](piece)}
	}
	return parts, nil
}
