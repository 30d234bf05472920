package document

import (
	"errors"
	"fmt"

	"github.com/assent-bpm/assent/flow"
)

// Error is a fault at a line.
type Error struct {
	Line    int
	Message string
	kind    error // flow.ErrLimit, or nil

	// Code and Params are for [flow.Problem.Coded].
	Code   string
	Params []string
}

// Coded gives an [Error] a code, unless it has one already. It returns any other error as it is.
func Coded(err error, code string, params ...string) error {
	if fault, ok := errors.AsType[*Error](err); ok && fault.Code == "" {
		fault.Code, fault.Params = code, params
	}
	return err
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Message) }

// Unwrap gives [flow.ErrLimit] for a file that is refused for its size.
func (e *Error) Unwrap() error { return e.kind }

// Errorf returns an error at the node's line.
func (n *Node) Errorf(format string, args ...any) error {
	return &Error{Line: n.Line, Message: fmt.Sprintf(format, args...)}
}

// Problem states an error of this package as a problem of a file.
func Problem(file string, err error) flow.Problem {
	if at, ok := errors.AsType[*Error](err); ok {
		return flow.Problem{File: file, Line: at.Line, Message: at.Message}.Coded(at.Code, at.Params...)
	}
	return flow.Problem{File: file, Message: err.Error()}
}

// Refusal is [Problem] as the *flow.Error of a file that cannot be read at all.
func Refusal(file string, err error) error {
	kind, problem := flow.ErrInvalid, Problem(file, err)
	if errors.Is(err, flow.ErrLimit) {
		kind = flow.ErrLimit
	}
	return &flow.Error{Kind: kind, Message: problem.String(), Problems: flow.Problems{problem}}
}

// InFile is [Problem] as an error.
func InFile(file string, err error) error { return errors.New(Problem(file, err).String()) }

func badSyntax(line int, message string) error {
	return Coded(&Error{Line: line, Message: message}, "badSyntax", "detail", message)
}

func tooDeep(line int) error {
	return &Error{Line: line, Message: "it is nested too deep", kind: flow.ErrLimit}
}

func givenTwice(line int, key string) error {
	return &Error{Line: line, Message: fmt.Sprintf("the key %.60q is given twice", key)}
}
