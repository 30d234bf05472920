package store

import (
	"context"
	"database/sql"
	"slices"
)

const chunkSize = 1 << 20

var chunkTable = newTable("assent_chunk", "root seq piece data")

func (b *Batch) saveContent(root, seq int64, content []byte) {
	piece := 0
	for chunk := range slices.Chunk(content, chunkSize) {
		b.insert(chunkTable, row{root, seq, piece, chunk})
		piece++
	}
}

func (s Session) content(ctx context.Context, root, seq int64) ([]byte, error) {
	var content []byte
	err := s.each(ctx, s.freshly("select data from assent_chunk where root = ? and seq = ? order by piece"), []any{root, seq}, func(rows *sql.Rows) error {
		var chunk sql.RawBytes
		err := rows.Scan(&chunk)
		content = append(content, chunk...)
		return err
	})
	return content, err
}
