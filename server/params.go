package server

import (
	"encoding/json"
	"errors"

	"github.com/assent-bpm/assent/flow"
)

// one is the parameter of an operation on one thing.
type one[ID ~string] struct {
	ID ID `path:"id"`
}

// within holds the parameters of a list that belongs to one thing.
type within[ID ~string] struct {
	ID ID `path:"id"`
	flow.Paging
}

type named struct {
	Name string `path:"name"`
}

// variableFilter is a query parameter that holds variables.
type variableFilter struct{ variables flow.Variables }

func (f *variableFilter) UnmarshalText(text []byte) error {
	if json.Unmarshal(text, &f.variables) != nil {
		return errors.New(`write a JSON object, such as {"days":5}`)
	}
	return nil
}

// settle makes a body's own name that of its path. It refuses one that names something else.
func settle(field string, inBody *string, inPath string) error {
	if *inBody != "" && *inBody != inPath {
		return flow.ErrInvalid.Refuse("the %s is %.80q in the body, and %.80q in the path", field, *inBody, inPath).OnField(field)
	}
	*inBody = inPath
	return nil
}

// asking holds the parameters of a read whose answer depends on who asks.
type asking[ID ~string] struct {
	ID ID     `path:"id"`
	By string `query:"by" doc:"The user who asks. By default whoever has signed in, or else the trusted host."`
}
