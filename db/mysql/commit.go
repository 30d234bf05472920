package mysql

import (
	"context"
	"database/sql"
	"database/sql/driver"
	"strings"

	"github.com/assent-bpm/assent/internal/store/dialect"
)

// packetBytes is about how much is sent at once, far below any server's max_allowed_packet.
const packetBytes = 256 << 10

// Commit sends the statements a packet at a time, which for the usual command is twice.
func (db database) Commit(ctx context.Context, statements []dialect.Statement) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return err
	}
	defer conn.Close() //nolint:errcheck // it only returns to the pool
	if err = dialect.Run(ctx, conn, packets(statements)); err != nil {
		rollBack(ctx, conn)
	}
	return err
}

// packets joins the statements of a transaction. The server stops a packet at its first error,
// and the driver counts the rows of its last statement, so a guard ends one.
func packets(statements []dialect.Statement) (joined []dialect.Statement) {
	texts, args, size := []string{"begin"}, []any(nil), 0
	for _, s := range statements {
		texts, args, size = append(texts, s.SQL), append(args, s.Args...), size+dialect.Size(s)
		if s.Guard || size >= packetBytes {
			joined = append(joined, dialect.Statement{SQL: strings.Join(texts, ";"), Args: args, Guard: s.Guard})
			texts, args, size = nil, nil, 0
		}
	}
	return append(joined, dialect.Statement{SQL: strings.Join(append(texts, "commit"), ";"), Args: args})
}

// rollBack makes sure that no open transaction returns to the pool, where the next begin would commit it.
func rollBack(ctx context.Context, conn *sql.Conn) {
	if _, err := conn.ExecContext(ctx, "rollback"); err != nil {
		_ = conn.Raw(func(any) error { return driver.ErrBadConn }) // this closes it
	}
}
