package store

import (
	"context"
	"database/sql"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// order is the columns that a list is sorted and paged by. Together they are unique. They are
// integers, but for the first where textFirst is set.
type order struct {
	columns    []string
	descending bool
	textFirst  bool
}

func ascending(columns ...string) order  { return order{columns: columns} }
func descending(columns ...string) order { return order{columns: columns, descending: true} }

func (o order) String() string {
	if o.descending {
		return " order by " + strings.Join(o.columns, " desc, ") + " desc"
	}
	return " order by " + strings.Join(o.columns, ", ")
}

// after narrows a filter to what follows a cursor.
func (o order) after(s *dialect.Syntax, f *filter, cursor string) (*filter, error) {
	if cursor == "" {
		return f, nil
	}
	var texts []string
	data, err := base64.RawURLEncoding.DecodeString(cursor)
	valid := err == nil && json.Unmarshal(data, &texts) == nil && len(texts) == len(o.columns)
	position := make([]any, len(texts))
	for i, text := range texts {
		if position[i] = text; i > 0 || !o.textFirst {
			position[i], err = strconv.ParseInt(text, 10, 64)
			valid = valid && err == nil
		}
	}
	if !valid {
		return nil, flow.ErrInvalid.Refuse("after must be the next of an earlier page of this list").OnField("after")
	}
	return o.beyond(s, f.clone(), position), nil
}

// beyond narrows a filter to what follows a position.
func (o order) beyond(s *dialect.Syntax, f *filter, at position) *filter {
	past := " > "
	if o.descending {
		past = " < "
	}
	if !s.RangesOfRows {
		// Spelt out, as a < ? or a = ? and (b < ? or ...).
		term, args := "", []any{}
		for i, column := range o.columns[:len(at)-1] {
			term, args = term+"("+column+past+"? or "+column+" = ? and ", append(args, at[i], at[i])
		}
		return f.and(term+o.columns[len(at)-1]+past+"?"+strings.Repeat(")", len(at)-1), append(args, at[len(at)-1])...)
	}
	return f.and("("+strings.Join(o.columns, ", ")+")"+past+"("+marks(len(at))+")", at...)
}

// position is the values of an order's columns for one item.
type position []any

func (p position) cursor() string {
	texts := make([]string, len(p))
	for i, v := range p {
		texts[i] = fmt.Sprint(v)
	}
	data, _ := json.Marshal(texts) // strings always encode
	return base64.RawURLEncoding.EncodeToString(data)
}

// list is a query that is filtered first, and then paged by item.
type list[T any] struct {
	columns string
	from    string
	filter  *filter
	order   order
	scan    func(*sql.Rows) (T, position, error)
}

func pageSize(paging flow.Paging) (int, error) {
	if paging.Limit < 0 || paging.Limit > flow.MaxPageSize {
		return 0, flow.ErrLimit.Refuse("limit must be from 1 to %d", flow.MaxPageSize).OnField("limit")
	}
	if paging.Limit == 0 {
		return flow.DefaultPageSize, nil
	}
	return paging.Limit, nil
}

func (l list[T]) page(ctx context.Context, s Session, paging flow.Paging) (page flow.Page[T], err error) {
	size, err := pageSize(paging)
	if err != nil {
		return page, err
	}
	f, err := l.order.after(s.store.syntax, l.filter, paging.After)
	if err != nil {
		return page, err
	}
	query := "select " + l.columns + " from " + l.from + f.String() + l.order.String() + " limit " + strconv.Itoa(size+1)
	if page, err = readPage(ctx, s, query, f.args, size, l.scan); err != nil || !paging.Count {
		return page, err
	}
	page.Total, err = s.count(ctx, "select 1 as one from "+l.from+l.filter.String(), l.filter.args)
	return page, err
}

// readPage reads a query that asks for one row more than the page holds.
func readPage[T any](ctx context.Context, s Session, query string, args []any, size int, scan func(*sql.Rows) (T, position, error)) (flow.Page[T], error) {
	page := flow.Page[T]{Items: []T{}}
	var last position
	err := s.each(ctx, query, args, func(rows *sql.Rows) error {
		if len(page.Items) == size {
			page.Next = last.cursor()
			return nil
		}
		item, at, err := scan(rows)
		page.Items, last = append(page.Items, item), at
		return err
	})
	return page, err
}

// one returns the only item of a list, or the given refusal.
func (l list[T]) one(ctx context.Context, s Session, what, id string) (item T, err error) {
	page, err := l.page(ctx, s, flow.Paging{Limit: 1})
	if err != nil {
		return item, err
	}
	if len(page.Items) == 0 {
		return item, NotFound(what, id)
	}
	return page.Items[0], nil
}

func (s Session) count(ctx context.Context, query string, args []any) (*int, error) {
	total := new(int)
	_, err := s.row(ctx, fmt.Sprintf("select count(*) from (%s limit %d) counted", query, flow.MaxCount), args, total)
	return total, err
}

// repeated is a query for several keys. Every database reads each as a range, which it might not in a list of alternatives.
func repeated(query string, times int) string {
	return query + strings.Repeat(" union all "+query, times-1)
}

// NotFound is the refusal for an id that names nothing.
func NotFound(what, id string) error {
	return flow.ErrNotFound.Refuse("there is no %s %.200q", what, id)
}

// every reads a whole list.
func (l list[T]) every(ctx context.Context, s Session) ([]T, error) {
	return all(ctx, s, "select "+l.columns+" from "+l.from+l.filter.String()+l.order.String(), l.filter.args, func(rows *sql.Rows) (T, error) {
		item, _, err := l.scan(rows)
		return item, err
	})
}
