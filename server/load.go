package server

import (
	"net/http"

	"github.com/assent-bpm/assent/flow"
)

const (
	maxJSONObjects = 1_000_000
	maxJSONValues  = 5_000_000
)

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
