package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/expr"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/value"
)

type variableKey struct {
	scope ids.Ref
	name  string
}

// A token that loops makes its local variables anew, under a key that the history still holds.
var variableTable = newTable("assent_variable", "root scope name instance digest data").onConflict("root scope name", "digest data")

func (p *projection) writeVariables() {
	if p.Level == flow.HistoryNone {
		for _, s := range p.closedScopes.all {
			p.add("delete from assent_variable where root = ? and scope = ?", p.root, int64(s.last.Scope))
		}
	}
	var rows []row
	for _, s := range p.variables.all {
		e := s.last
		switch {
		case e.Encoded == nil:
			p.add("delete from assent_variable where root = ? and scope = ? and name = ?", p.root, int64(e.Scope), e.Name)
		case e.Scope == e.Instance:
			rows = append(rows, row{p.root, int64(e.Scope), e.Name, int64(e.Instance), digest(p.tenant, e.Name, e.Value), e.Encoded})
		case p.Level != flow.HistoryNone || !p.closedSince(e):
			rows = append(rows, row{p.root, int64(e.Scope), e.Name, int64(e.Instance), int64(0), e.Encoded})
		}
	}
	p.insert(variableTable, rows...)
}

func (p *projection) closedSince(e process.VariableSet) bool {
	at, closed := p.closedScopes.index[e.Scope]
	return closed && p.closedScopes.all[at].last.Seq >= e.Seq
}

// digest is the search key of a simple value, and 0 for any other. Equal numbers have the same one.
func digest(tenant, name string, v any) int64 {
	var text string
	switch v := v.(type) {
	case flow.Number:
		text = expr.Canonical(v)
	case time.Time:
		text = v.Format(time.RFC3339Nano)
	case string, bool:
		text = expr.Format(v)
	default:
		return 0
	}
	sum := sha256.Sum256([]byte(tenant + "\x00" + name + "\x00" + text))
	return int64(binary.BigEndian.Uint64(sum[:])>>1 | 1) //nolint:gosec // it has 63 bits
}

// search asks for a process variable with one of some digests.
type search struct {
	name    string
	digests []any
}

type searches []search

const mostSearches = 16

// searches turns wanted values into digests. Text that spells a number also finds that number.
func (s Session) searches(wanted flow.Variables) (found searches, _ error) {
	if len(wanted) > mostSearches {
		return nil, flow.ErrLimit.Refuse("a search may name at most %d variables", mostSearches)
	}
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		v, err := value.Normal(wanted[name])
		key := digest(s.Tenant, name, v)
		if err != nil || key == 0 {
			return nil, flow.ErrInvalid.Refuse("the variable %q can be searched only for text, a number, a date, true or false", name).OnField(name)
		}
		digests := []any{key}
		if text, ok := v.(string); ok {
			if number, err := value.Normal(flow.Number(text)); err == nil && digest(s.Tenant, name, number) != key {
				digests = append(digests, digest(s.Tenant, name, number))
			}
		}
		found = append(found, search{name, digests})
	}
	return found, nil
}

func (s search) term(alias string) (string, []any) {
	return alias + ".name = ? and " + alias + ".digest in (" + marks(len(s.digests)) + ")", append([]any{s.name}, s.digests...)
}

func (s search) apply(f *filter, alias string) {
	term, args := s.term(alias)
	f.and(term, args...)
}

func (ss searches) require(f *filter, rootColumn, instanceColumn string) {
	for _, s := range ss {
		term, args := s.term("v")
		f.and("exists (select 1 from assent_variable v where v.root = "+rootColumn+" and v.scope = "+instanceColumn+" and "+term+")", args...)
	}
}

const (
	mostPageBytes    = 16 << 20 // of variables, in one page of a list
	mostSummaryBytes = 16 << 10 // of one value that a summary shows
)

// HeavyPageError says that the variables of a page are too large to hold at once.
type HeavyPageError struct {
	Limit int // a smaller one, to try instead
}

func (HeavyPageError) Error() string { return "the variables of the page are too large" }

// fillVariables gives the items of a page the process variables of their instances: all, or else those that a summary can show.
func fillVariables[T any](ctx context.Context, s Session, items []T, all bool, field func(*T) (flow.InstanceID, *flow.Variables)) error {
	byInstance, repeats := map[ids.Key]flow.Variables{}, map[ids.Key]int{}
	for i := range items {
		id, into := field(&items[i])
		key := ids.Parse(id)
		if byInstance[key] == nil {
			byInstance[key] = flow.Variables{}
		}
		if *into = byInstance[key]; all || repeats[key] == 0 {
			repeats[key]++
		}
	}
	query := "select root, scope, name, data from assent_variable where root = ? and scope = ?"
	if !all {
		query += " and length(data) <= " + strconv.Itoa(mostSummaryBytes)
	}
	size, itemsRead := 0, 0
	for keys := range slices.Chunk(slices.Collect(maps.Keys(byInstance)), flow.DefaultPageSize) {
		var args []any
		for _, key := range keys {
			args = append(args, key.Root, int64(key.Ref))
		}
		err := s.each(ctx, repeated(query, len(keys)), args, func(rows *sql.Rows) (err error) {
			var key ids.Key
			var name string
			var data []byte
			if err := rows.Scan(&key.Root, &key.Ref, &name, &data); err != nil {
				return err
			}
			if size += repeats[key] * (len(name) + len(data)); size > mostPageBytes && len(items) > 1 {
				return HeavyPageError{Limit: min(cmp.Or(itemsRead, len(items)), len(items)/2)}
			}
			if len(byInstance[key]) == 0 {
				itemsRead += repeats[key]
			}
			byInstance[key][name], err = value.Decode(data)
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// stored scans a value in its stored form.
type stored struct{ into *any }

func (s stored) Scan(source any) (err error) {
	data, _ := source.([]byte)
	*s.into, err = value.Decode(data)
	return err
}

// Variables lists the last values of the variables of an instance and those that it called, in every scope.
func (s Session) Variables(ctx context.Context, id flow.InstanceID, hidden []string, paging flow.Paging) (flow.Page[flow.Variable], error) {
	root, f := ids.Parse(id).Root, new(filter)
	if len(hidden) > 0 {
		f.and("name not in ("+marks(len(hidden))+")", anys(hidden)...)
	}
	return listWithin(ctx, s, id, paging, list[flow.Variable]{
		columns: "instance, scope, name, data", from: "assent_variable", filter: f, order: order{columns: []string{"name", "scope"}, textFirst: true},
		scan: func(rows *sql.Rows) (v flow.Variable, _ position, err error) {
			var instance, scope ids.Ref
			err = rows.Scan(&instance, &scope, &v.Name, stored{&v.Value})
			v.Instance, v.Scope = instanceID(root, instance), string(instanceID(root, scope))
			return v, position{v.Name, int64(scope)}, err
		},
	})
}
