package process

import (
	"cmp"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
)

// sendCopies is a copy step. It holds nothing up, also when it finds nobody.
func (in *Instance) sendCopies(x *Execution) error {
	if done, err := in.ahead.opens(x); done {
		return err
	}
	people, err := in.request(x).People(x.node.Step.By)
	if err = cmp.Or(err, in.address(x, len(people))); err != nil {
		return err
	}
	in.ahead.copies(x, people)
	for _, user := range people {
		in.bringIn(x, user)
		in.sendCopy(x, flow.Copy{User: user, Node: x.NodeID, StepName: x.node.Name})
	}
	return in.complete(x)
}

func (in *Instance) sendCopy(x *Execution, c flow.Copy) {
	place := in.place(x)
	c.Sequence, c.Instance, c.Sent = place.Seq, in.instanceID(x), in.world.Now()
	c.Process, c.ProcessName = x.definition().Key, x.definition().Name
	in.record(Copied{Place: place, Copy: c})
	in.tookPart(x, c.User)
}

// Copy lets people read an instance. What is hidden from the sender is hidden from them.
func (in *Instance) Copy(ref ids.Ref, sharing flow.Sharing) error {
	people := distinct(sharing.Users)
	if err := cmp.Or(in.whole(ref), in.actAs(sharing.By), in.may(flow.ActCopy), CheckText("comment", sharing.Comment)); err != nil {
		return err
	}
	if err := cmp.Or(RequireName("users", cmp.Or(people...)), in.mustBeEligible(in.Root, people, true, "users")); err != nil {
		return err
	}
	hidden, err := in.hiddenAt(in.Root)
	for i := 0; i < len(people) && err == nil; i++ {
		if len(hidden) > 0 {
			var sees bool // a copy takes nothing from someone who could read it already
			if sees, err = in.Visible(people[i]); !sees {
				in.inherit(people[i], hidden)
			}
		}
		in.sendCopy(in.Root, flow.Copy{User: people[i], By: in.by, Reason: sharing.Comment})
	}
	return err
}
