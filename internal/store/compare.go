package store

import (
	"context"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/process"
)

// liveTable is a table with rows that an instance's state dictates.
type liveTable struct {
	*table
	unique  []string // its key, but for the tenant
	live    string   // selects those rows among an instance's. Without it, they can be found only by their key.
	ignored []string // columns of which the state knows nothing
}

var liveTables = []liveTable{
	{instanceTable, []string{"root", "ref"}, "(ref = 0 or ended = 0)", []string{"rev", "state", "start_event"}},
	{taskTable, []string{"root", "ref"}, "closed = 0", []string{"closed_seq", "superseded"}},
	{visitTable, []string{"root", "seq"}, "ended = 0", nil},
	{variableTable, []string{"root", "scope", "name"}, "1 = 1", nil},
	{jobTable, []string{"root", "ref"}, "ref <> 0", []string{"worker", "leased_until", "payload"}},
	{subscriptionTable, []string{"root", "ref"}, "1 = 1", nil},
	{inboxTable, []string{"principal", "created", "root", "ref"}, "", nil},
	{liveKeyTable, []string{"process", "business_key", "root"}, "", nil},
}

// Suspect is an outermost instance to compare with its rows. It may not exist.
type Suspect struct {
	Tenant string
	Root   int64
	strays map[string][]row // rows that name it, and that nothing in it leads to; by table
}

// Compare lists how an instance's live rows differ from those that some events would create, and returns the batch that mends them.
func (s Session) Compare(ctx context.Context, suspect Suspect, restated []process.Event) (problems []string, mend *Batch, err error) {
	wanted := s.Batch()
	wanted.noted = map[string][]row{}
	p := wanted.project(Change{Was: Stored{Root: suspect.Root}, Events: restated, Level: flow.HistoryNone})
	p.writeInstances()
	p.writeLive()
	if at, ok := p.instances.index[0]; !ok || p.instances.all[at].last.Instance.Status == flow.Ended {
		delete(wanted.noted, liveKeyTable.name)
	}
	c := comparison{mend: s.Batch(), scopes: liveScopes(restated)}
	for _, t := range liveTables {
		found, err := s.liveRows(ctx, t, suspect.Root, slices.Concat(wanted.noted[t.name], suspect.strays[t.name]))
		if err != nil {
			return nil, nil, err
		}
		c.compare(t, wanted.noted[t.name], found)
	}
	return c.problems, c.mend, nil
}

// liveScopes are the instances and tasks whose every variable is in the state.
// The table also keeps, as history, the variables of other scopes, and those that a token had at an earlier node.
func liveScopes(restated []process.Event) map[string]bool {
	scopes := map[string]bool{}
	for _, event := range restated {
		switch e := event.(type) {
		case process.InstanceChanged:
			scopes[asText(int64(e.Ref))] = true
		case process.TaskChanged:
			scopes[asText(int64(e.Ref))] = true
		}
	}
	return scopes
}

// liveRows reads an instance's live rows, by their keys as text. Each ends with its tenant.
func (s Session) liveRows(ctx context.Context, t liveTable, root int64, sought []row) (map[string]row, error) {
	found := map[string]row{}
	columns := slices.Clone(t.columns)
	for _, name := range t.ignored {
		columns[slices.Index(columns, name)] = "0"
	}
	query := "select " + strings.Join(columns, ", ") + ", tenant from " + t.name
	scan := func(rows *sql.Rows) error {
		r, into := make(row, len(columns)+1), make([]any, len(columns)+1)
		for i := range r {
			into[i] = &r[i]
		}
		err := rows.Scan(into...)
		found[t.keyText(r)] = r
		return err
	}
	if t.live != "" {
		return found, s.each(ctx, query+" where root = ? and "+t.live, []any{root}, scan)
	}
	for some := range slices.Chunk(sought, rowsPerInsert) {
		var args []any
		for _, r := range some {
			args = append(args, t.byKey(s.Tenant, r).args...)
		}
		if err := s.each(ctx, repeated(query+t.byKey(s.Tenant, some[0]).String(), len(some)), args, scan); err != nil {
			return nil, err
		}
	}
	return found, nil
}

func (t liveTable) get(r row, column string) any { return r[slices.Index(t.columns, column)] }

func (t liveTable) keyText(r row) string {
	texts := make([]string, len(t.unique))
	for i, column := range t.unique {
		texts[i] = column + "=" + strconv.Quote(asText(t.get(r, column)))
	}
	return strings.Join(texts, " ")
}

func (t liveTable) byKey(tenant string, r row) *filter {
	f := new(filter)
	if t.live == "" {
		f.and("tenant = ?", tenant)
	}
	for _, column := range t.unique {
		f.and(column+" = ?", t.get(r, column))
	}
	return f
}

// asText makes a value comparable, whichever type a driver gives it.
func asText(v any) string {
	if data, ok := v.([]byte); ok {
		return string(data)
	}
	return fmt.Sprint(v)
}

type comparison struct {
	problems []string
	mend     *Batch
	scopes   map[string]bool
}

func (c *comparison) compare(t liveTable, wanted []row, found map[string]row) {
	for _, want := range wanted {
		key := t.keyText(want)
		if have, ok := found[key]; ok {
			c.compareRow(t, want, have)
			delete(found, key)
			continue
		}
		c.problems = append(c.problems, fmt.Sprintf("%s lacks the live row %s", t.name, key))
		c.remove(t, want) // it may be there, and pass for history
		c.mend.insert(t.table, want)
	}
	for _, key := range slices.Sorted(maps.Keys(found)) {
		if t.table != variableTable || c.scopes[asText(t.get(found[key], "scope"))] {
			c.problems = append(c.problems, fmt.Sprintf("%s has the live row %s, which the state does not", t.name, key))
			c.remove(t, found[key])
		}
	}
}

func (c *comparison) compareRow(t liveTable, want, have row) {
	var wrong []string
	var args []any
	want = append(slices.Clip(want), c.mend.tenant)
	for i, column := range append(slices.Clip(t.columns), "tenant") {
		if !slices.Contains(t.ignored, column) && asText(want[i]) != asText(have[i]) {
			wrong, args = append(wrong, column), append(args, want[i])
		}
	}
	if len(wrong) > 0 {
		c.problems = append(c.problems, fmt.Sprintf("%s has the wrong %s in the row %s", t.name, strings.Join(wrong, ", "), t.keyText(want)))
		f := t.byKey(c.mend.tenant, want)
		c.mend.add("update "+t.name+" set "+strings.Join(wrong, " = ?, ")+" = ?"+f.String(), append(args, f.args...)...)
	}
}

func (c *comparison) remove(t liveTable, r row) {
	f := t.byKey(c.mend.tenant, r)
	c.mend.add("delete from "+t.name+f.String(), f.args...)
}

// CompareGone is [Session.Compare] for an instance that does not exist, and so may have no row at all.
func (s Session) CompareGone(ctx context.Context, suspect Suspect) (problems []string, mend *Batch, err error) {
	// Another tenant may have it, if a row that names it is in the wrong one.
	elsewhere, err := s.row(ctx, "select 1 from assent_instance where root = ? and ref = 0", []any{suspect.Root}, new(int))
	c := comparison{mend: s.Batch()}
	for _, t := range liveTables {
		if strays := suspect.strays[t.name]; err == nil && len(strays) > 0 {
			var found map[string]row
			found, err = s.liveRows(ctx, t, suspect.Root, strays)
			c.compare(t, nil, found)
		}
	}
	for i := 0; i < len(rootedTables) && err == nil && !elsewhere; i++ {
		t, left := rootedTables[i], false
		rows := " from " + t.name + " where root = ?" + t.owned
		if left, err = s.row(ctx, "select 1"+rows+" limit 1", []any{suspect.Root}, new(int)); left {
			c.problems = append(c.problems, t.name+" has rows of an instance that is gone")
			c.mend.add("delete"+rows, suspect.Root)
		}
	}
	return c.problems, c.mend, err
}
