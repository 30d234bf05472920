package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/store/dialect"
)

// These bound one insert of a transfer.
const (
	transferRows  = 250
	transferBytes = 1 << 20
)

// Transfer copies every row of a database that nobody else has open into an empty one, all or none.
func Transfer(ctx context.Context, from, to dialect.Source, progress func(table string, rows int)) error {
	lone, ok := from.(dialect.LoneReader)
	if !ok {
		return errors.New("only a SQLite file can be transferred")
	}
	current, err := OpenExisting(ctx, from)
	if err == nil {
		err = current.Close()
	}
	if err != nil {
		return fmt.Errorf("the file to transfer: %w", err)
	}
	return lone.ReadAlone(ctx, func(source flow.Executor) (err error) {
		target, err := Open(ctx, to, false)
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, target.Close()) }()
		return target.Session("").Transact(ctx, func(s Session) error { return s.fill(ctx, source, progress) })
	})
}

func (s Session) fill(ctx context.Context, source flow.Executor, progress func(table string, rows int)) error {
	tables := s.store.tables()[1:]
	for _, table := range tables {
		if found, err := s.row(ctx, "select 1 from "+table+" limit 1", nil, new(int)); err != nil {
			return err
		} else if found {
			return fmt.Errorf("the target must be empty, and its table %s has rows: use a database on which no server has been started", table)
		}
	}
	for _, table := range tables {
		copied, err := s.fillTable(ctx, source, table)
		if err != nil {
			return fmt.Errorf("transferring %s: %w", table, err)
		}
		progress(table, copied)
	}
	return nil
}

func (s Session) fillTable(ctx context.Context, source flow.Executor, table string) (copied int, _ error) {
	rows, err := source.QueryContext(ctx, "select * from "+table)
	if err != nil {
		return 0, err
	}
	defer rows.Close() //nolint:errcheck // Err reports it
	columns, err := rows.Columns()
	if err != nil {
		return 0, err
	}
	values, into := make([]any, len(columns)), make([]any, len(columns))
	for i := range values {
		into[i] = &values[i]
	}
	for {
		var args []any
		count, size := 0, 0
		for ; count < transferRows && size < transferBytes && rows.Next(); count++ {
			if err := rows.Scan(into...); err != nil {
				return 0, err
			}
			args, size = append(args, values...), size+dialect.Size(dialect.Statement{Args: values})
		}
		if count == 0 {
			return copied, rows.Err()
		}
		insert := "insert into " + table + " (" + strings.Join(columns, ", ") + ") values " + strings.Repeat(", ("+marks(len(columns))+")", count)[2:]
		if _, err := s.tx.ExecContext(ctx, s.store.translate(insert), args...); err != nil {
			return 0, err
		}
		copied += count
	}
}
