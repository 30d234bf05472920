package store

import (
	"context"
	"database/sql"
	"maps"
	"slices"

	"github.com/assent-bpm/assent/internal/ids"
)

// Stored is the head of an instance's state, as of a revision.
type Stored struct {
	Root     int64
	Revision int64 // 0 before the first commit
	Head     []byte
	locked   bool
}

// Next returns a revision to follow this one. It is no counter, so that none comes again
// after a rollback or a restored backup, and a server that remembers a revision can trust it.
func (s Stored) Next() int64 { return max(ids.New(), s.Revision+1) }

// Confirm fails with ErrConflict unless a state is still the current one.
func (s Session) Confirm(ctx context.Context, stored Stored) error {
	var revision int64
	_, err := s.row(ctx, "select rev from assent_instance where root = ? and ref = 0", []any{stored.Root}, &revision)
	if err == nil && revision != stored.Revision {
		return ErrConflict
	}
	return err
}

// LoadState reads the head of an outermost instance. With lock, and in a transaction, it holds the row.
func (s Session) LoadState(ctx context.Context, root int64, lock bool) (Stored, error) {
	stored := Stored{Root: root, locked: lock && s.tx != nil}
	query := "select rev, state from assent_instance i where root = ? and ref = 0 and " + inTenant
	if stored.locked {
		query += " {lock}"
	}
	found, err := s.row(ctx, query, []any{root, s.Tenant}, &stored.Revision, &stored.Head)
	if err == nil && !found {
		err = NotFound("instance", ids.Key{Root: root}.String())
	}
	return stored, err
}

// LoadParts reads a range of parts. It fails with ErrConflict if they are no longer those of the head.
func (s Session) LoadParts(ctx context.Context, of Stored, first, last int) (map[int][]byte, error) {
	parts := map[int][]byte{}
	if of.Revision == 0 {
		return parts, nil
	}
	query := `select i.rev, p.part, p.data from assent_instance i
		left join assent_part p on p.root = i.root and p.part between ? and ? where i.root = ? and i.ref = 0`
	if of.locked {
		query += " {fresh}"
	}
	var revision int64
	err := s.each(ctx, query, []any{first, last, of.Root}, func(rows *sql.Rows) error {
		var part sql.Null[int]
		var data []byte
		err := rows.Scan(&revision, &part, &data)
		if part.Valid {
			parts[part.V] = data
		}
		return err
	})
	if err == nil && revision != of.Revision {
		err = ErrConflict
	}
	return parts, err
}

var partTable = newTable("assent_part", "root part data").onConflict("root part", "data")

func (b *Batch) saveParts(root int64, parts map[int][]byte) {
	var rows []row
	for _, part := range slices.Sorted(maps.Keys(parts)) {
		if data := parts[part]; data != nil {
			rows = append(rows, row{root, part, data})
		} else {
			b.add("delete from assent_part where root = ? and part = ?", root, part)
		}
	}
	b.insert(partTable, rows...)
}
