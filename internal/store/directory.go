package store

import (
	"context"
	"slices"
)

// idsPerStatement keeps a list of ids well below any database's limit on parameters.
const idsPerStatement = 500

// eachIn calls f with a filter on a column, until it has had every id. Each is also bounded as a range:
// with no statistics, as after a first import, PostgreSQL would compare every row with every id.
func eachIn(tenant, column string, ids []string, f func(*filter)) {
	for some := range slices.Chunk(slices.Compact(slices.Sorted(slices.Values(ids))), idsPerStatement) {
		f(where("tenant = ? and "+column+" between ? and ?", tenant, some[0], some[len(some)-1]).and(column+" in ("+marks(len(some))+")", anys(some)...))
	}
}

func (b *Batch) deleteIn(table, column string, ids []string) {
	eachIn(b.tenant, column, ids, func(f *filter) { b.add("delete from "+table+f.String(), f.args...) })
}

// byIDs reads those rows of a list that have one of the ids.
func byIDs[T any](ctx context.Context, s Session, of func(*filter) list[T], ids []string) (items []T, err error) {
	eachIn(s.Tenant, "id", ids, func(f *filter) {
		if err == nil {
			var some []T
			some, err = of(f).every(ctx, s)
			items = append(items, some...)
		}
	})
	return items, err
}

var byID = order{columns: []string{"id"}, textFirst: true}

// LockDirectory makes a batch fail if the directory is changed between this call and its commit. What is
// checked across rows, such as that nobody is their own superior, then still holds.
func (s Session) LockDirectory(ctx context.Context, b *Batch) error {
	query := "select revision from assent_directory where tenant = ?"
	if s.InTransaction() && !s.Hosted() { // a host's other reads are of its snapshot, so this one must be too
		query += " {lock}"
	}
	var revision int64
	found, err := s.row(ctx, query, []any{s.Tenant}, &revision)
	if found {
		b.guard("update assent_directory set revision = revision + 1 where tenant = ? and revision = ?", s.Tenant, revision)
	} else {
		b.add("insert into assent_directory (tenant, revision) values (?, 1)", s.Tenant)
	}
	return err
}
