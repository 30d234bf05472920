package postgres

import (
	"database/sql"

	"github.com/assent-bpm/assent/internal/store/dialect"
)

// Jam takes every lane of a database. It returns how many commands wait, and what frees one lane.
func Jam(db dialect.Database) (waiting func() int, free func()) {
	c := db.(database).committer
	c.free = 0
	return func() int {
		c.mu.Lock()
		defer c.mu.Unlock()
		return len(c.waiting)
	}, c.passLane
}

// Pool returns the connections of a database.
func Pool(db dialect.Database) *sql.DB { return db.(database).DB }
