package model

import (
	"strings"

	"github.com/assent-bpm/assent/flow"
)

// Written holds what a file calls the elements that were compiled from it, by their ids in the model.
type Written map[string]Place

// Reword has problems name the steps of the written file, in place of the elements made of them.
func (w Written) Reword(problems flow.Problems) {
	for i, p := range problems {
		if place, ok := w[p.Element]; ok {
			_, message, _ := strings.Cut(p.Message, ": ") // no id of theirs has a colon
			problems[i].Element, problems[i].Message = place.ID, place.String()+": "+message
		}
	}
}

// MadeUp reports whether the file knows no element by this id.
func (w Written) MadeUp(id string) bool {
	place, ok := w[id]
	return ok && place.ID != id
}
