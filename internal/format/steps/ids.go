package steps

import (
	"regexp"
	"strconv"
	"unicode/utf8"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/model"
)

var (
	// givenID leaves the leading underscore to the ids that are made up.
	givenID = regexp.MustCompile(`^[\pL\pN][\pL\pM\pN_.-]*$`)
	// drawableID is all that bpmn-js and the modelers built on it take for an XML id.
	drawableID = regexp.MustCompile(`^[A-Za-z][\w.-]*$`)
)

// identify reads the id under a key into the part's place, and returns the XML id, which is the same if it can be.
func (p *part) identify(key string) string {
	id := p.text(key)
	switch line, taken := p.lines[id]; {
	case !givenID.MatchString(id) || utf8.RuneCountInString(id) > flow.MaxNameLength:
		p.slip("badId", key, "%s needs an id of up to %d letters, digits, _, - and ., which begins with a letter or digit; %.60q is not one, and free text goes in name",
			key, flow.MaxNameLength, id)
	case taken:
		p.slip("idTwice", key, "the id %q is already used on line %d; give the process and each step their own", id, line)
	default:
		p.place.ID, p.lines[id] = id, p.line(key)
	}
	if !drawableID.MatchString(p.place.ID) {
		return p.madeUp(p.place.Kind, p.place)
	}
	p.places[id] = p.place
	return id
}

// optionalID is identify for an arm or a step of arms, which need no id.
func (p *part) optionalID() string {
	if p.doc.Get("id") == nil {
		return p.madeUp(p.place.Kind, p.place)
	}
	return p.identify("id")
}

// givenID returns the id that the file gives, if the XML id could not be that.
func (p part) givenID(xmlID string) string {
	if p.place.ID == xmlID {
		return ""
	}
	return p.place.ID
}

// madeUp returns an id for an element, whose problems are put down to a place in the file.
func (c *compiler) madeUp(stem string, place model.Place) string {
	c.counts[stem]++
	id := "_" + stem
	if stem != "start" && stem != "end" {
		id += strconv.Itoa(c.counts[stem])
	}
	c.places[id] = place
	return id
}
