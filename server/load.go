package server

import (
	"net/http"

	"github.com/assent-bpm/assent/flow"
)

// Once it is decoded and checked, a body can take a hundred times its size. So large ones take turns.
const (
	largeBody  = 256 << 10
	bodiesRoom = 8 << 20 // bytes of large bodies that are worked on at once; a larger one is alone

	maxJSONObjects = 1_000_000
	maxJSONValues  = 5_000_000
)

// awaitRoom waits until a body may be worked on. It has arrived by then, so a slow sender holds nobody up.
func (c *call) awaitRoom(size int) error {
	if size < largeBody || !c.takesTurns {
		return nil
	}
	room := int64(min(size, bodiesRoom))
	if err := c.server.room.Acquire(c.ctx, room); err != nil {
		return err
	}
	c.room = room
	return nil
}

func (c *call) leaveRoom() {
	if c.room > 0 {
		c.server.room.Release(c.room)
		c.room = 0
	}
}

// checkDensity refuses JSON of so many tiny values that decoding it would take gigabytes: {} is two bytes, and a whole struct.
func checkDensity(text []byte) error {
	objects, values, quoted := 0, 0, false
	for i := 0; i < len(text); i++ {
		switch letter := text[i]; {
		case letter == '\\':
			i++
		case letter == '"':
			quoted = !quoted
		case quoted:
		case letter == '{':
			objects++
		case letter == ',' || letter == '[':
			values++
		}
		if objects > maxJSONObjects || values > maxJSONValues {
			return newProblem(http.StatusRequestEntityTooLarge, flow.ErrLimit, "the body has more than %d objects or %d values", maxJSONObjects, maxJSONValues)
		}
	}
	return nil
}
