package store

import (
	"context"
	"database/sql"
	"errors"
	"io"
	"time"

	"github.com/assent-bpm/assent/flow"
)

// PieceBytes is how much of an attachment is in memory at once, on its way in or out.
const PieceBytes = 256 << 10

// A row of uploadTable answers for the pieces of a file that is still arriving. Whoever deletes it,
// under a guard, decides what becomes of them, so a file is never both attached and discarded.
var uploadTable = newTable("assent_upload", "root content pieces touched")

// Upload is the content of an attachment, of which all pieces but the last are stored ahead.
type Upload struct {
	Root, Content int64
	Pieces        int // stored so far
}

func uploadGone() error {
	return flow.ErrState.Refuse("the upload stood still for too long, or its instance was deleted")
}

// AddPiece commits the next piece by itself.
func (s Session) AddPiece(ctx context.Context, u *Upload, piece []byte, at time.Time) error {
	b := s.Batch()
	if u.Pieces == 0 {
		b.insert(uploadTable, row{u.Root, u.Content, 1, millis(at)})
	} else {
		b.guard("update assent_upload set pieces = ?, touched = ? where root = ? and content = ?", u.Pieces+1, millis(at), u.Root, u.Content)
	}
	b.insert(chunkTable, row{u.Root, u.Content, u.Pieces, piece})
	err := s.commitWhole(ctx, b)
	if errors.Is(err, ErrConflict) {
		return uploadGone()
	}
	if err == nil {
		u.Pieces++
	}
	return err
}

// commitWhole leaves a host's transaction usable if the batch fails.
func (s Session) commitWhole(ctx context.Context, b *Batch) error {
	if !s.hosted {
		return s.Commit(ctx, b)
	}
	return s.Transact(ctx, func(s Session) error { return s.Commit(ctx, b) })
}

func (s Session) isArriving(ctx context.Context, u Upload) (bool, error) {
	return s.row(ctx, "select 1 from assent_upload where root = ? and content = ?", []any{u.Root, u.Content}, new(int))
}

func (b *Batch) endUpload(u Upload) {
	b.guard("delete from assent_upload where root = ? and content = ?", u.Root, u.Content)
}

// FinishUpload adds the last piece to the batch that attaches the file.
func (s Session) FinishUpload(ctx context.Context, b *Batch, u Upload, last []byte) error {
	if u.Pieces > 0 {
		if arriving, err := s.isArriving(ctx, u); err != nil {
			return err
		} else if !arriving {
			return uploadGone()
		}
		b.endUpload(u)
	}
	if len(last) > 0 {
		b.insert(chunkTable, row{u.Root, u.Content, u.Pieces, last})
	}
	return nil
}

// DiscardUpload removes the pieces of a file, unless it has been attached.
func (s Session) DiscardUpload(ctx context.Context, u Upload) error {
	if arriving, err := s.isArriving(ctx, u); !arriving {
		return err
	}
	b := s.Batch()
	b.endUpload(u)
	b.add("delete from assent_chunk where root = ? and seq = ?", u.Root, u.Content)
	if err := s.commitWhole(ctx, b); !errors.Is(err, ErrConflict) {
		return err
	}
	return nil
}

// ExpireUpload discards one upload, of any tenant, whose last piece came before a time. It reports whether there was one.
func (s Session) ExpireUpload(ctx context.Context, before time.Time) (bool, error) {
	var u Upload
	found, err := s.row(ctx, "select root, content from assent_upload where touched < ? limit 1", []any{millis(before)}, &u.Root, &u.Content)
	if !found || err != nil {
		return false, err
	}
	return true, s.DiscardUpload(ctx, u)
}

// download reads each piece with a query of its own, so a slow reader holds no connection.
type download struct {
	ctx           context.Context
	session       Session
	file          flow.Attachment
	root, content int64
	pieces, bytes int // fetched so far
	piece, unread []byte
}

func (d *download) Read(into []byte) (int, error) {
	if len(d.unread) == 0 {
		if d.bytes >= d.file.Size {
			return 0, io.EOF
		}
		if err := d.fetch(); err != nil {
			return 0, err
		}
	}
	count := copy(into, d.unread)
	d.unread = d.unread[count:]
	return count, nil
}

func (d *download) fetch() error {
	d.piece = d.piece[:0]
	query := d.session.freshly("select data from assent_chunk where root = ? and seq = ? and piece = ?")
	err := d.session.each(d.ctx, query, []any{d.root, d.content, d.pieces}, func(rows *sql.Rows) error {
		var data sql.RawBytes
		err := rows.Scan(&data)
		d.piece = append(d.piece, data...)
		return err
	})
	switch {
	case err != nil:
		return err
	case len(d.piece) == 0: // its instance has been erased meanwhile
		return NotFound("attachment", string(d.file.ID))
	}
	d.pieces, d.bytes, d.unread = d.pieces+1, d.bytes+len(d.piece), d.piece
	return nil
}
