package process

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// format is the version of the stored state.
const format = 1

// State is what must be stored after a command.
type State struct {
	Head  []byte
	Parts map[int][]byte // those that changed; nil deletes one
}

// Load reads an instance from its stored head.
func Load(world World, id int64, stored []byte) (*Instance, error) {
	in := &Instance{id: id, world: world}
	err := json.Unmarshal(stored, &in.head)
	switch {
	case in.Format > format:
		err = fmt.Errorf("it has format %d, and this version of Assent knows only %d", in.Format, format)
	case err == nil && (in.Root == nil || in.Root.Process == nil):
		err = errors.New("it has no root")
	case err == nil:
		err = in.link(in.Root, nil, 0)
	}
	if err != nil {
		return nil, unreadable(id, err)
	}
	return in, nil
}

// ErrUnreadable is in the error of a command that could not use an instance's stored state, and so changed nothing.
var ErrUnreadable = errors.New("its state cannot be read")

func unreadable(id int64, cause error) error {
	return fmt.Errorf("instance %d: %w: %w", id, ErrUnreadable, cause)
}

// link restores what is not stored: parents, and the nodes of the model.
func (in *Instance) link(x, parent *Execution, page int) (err error) {
	x.parent, x.page = parent, page
	if x.Process != nil {
		if x.Process.definition, err = in.world.Definition(x.Process.Definition); err != nil {
			return err
		}
		x.process, x.node = x, x.Process.definition.Model.Root
	} else {
		x.process = parent.process
		if x.node = x.nodeNamed(x.NodeID); x.node == nil {
			return fmt.Errorf("definition %s has no node %q", x.definition().ID, x.NodeID)
		}
	}
	for _, child := range x.Children {
		if err := in.link(child, x, page); err != nil {
			return err
		}
	}
	return nil
}

// Save returns the state to store.
func (in *Instance) Save() (State, error) {
	for number, p := range in.pages {
		var data []byte
		if len(p.Items) > 0 {
			data = in.encode(p)
		}
		if !bytes.Equal(data, p.stored) {
			in.write(number, data)
		}
	}
	return State{Head: in.encode(&in.head), Parts: in.writes}, in.broken
}

// encode leaves markup unescaped, so that stored values stay comparable byte for byte.
func (in *Instance) encode(v any) []byte {
	out := bytes.NewBuffer(make([]byte, 0, 1024))
	encoder := json.NewEncoder(out)
	encoder.SetEscapeHTML(false)
	in.check(encoder.Encode(v))
	return out.Bytes()
}

func (in *Instance) write(part int, data []byte) {
	if in.writes == nil {
		in.writes = map[int][]byte{}
	}
	in.writes[part] = data
}

// reserve returns the first of some new part numbers.
func (in *Instance) reserve(count int) int {
	in.Parts += count
	return in.Parts - count + 1
}

// check remembers the first failure to read or write the state, and reports whether all is well.
func (in *Instance) check(err error) bool {
	if in.broken == nil && err != nil {
		in.broken = unreadable(in.id, err)
	}
	return err == nil
}
