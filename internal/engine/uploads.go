package engine

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"hash"
	"io"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/store"
)

const (
	// uploadsLast is for how long an upload may stand still. By then its server is taken to have died.
	uploadsLast = time.Hour
	// discardWithin bounds the cleaning up after a caller who has gone.
	discardWithin = 30 * time.Second
)

// upload is a file on its way in. Nothing is locked while it is read: only the command that follows waits its turn.
type upload struct {
	Caller
	target  Target
	file    process.File
	stored  store.Upload
	last    bytes.Buffer // the piece in hand
	digest  hash.Hash
	refused error // before anything was stored
}

// Attach stores a file a piece at a time, and then attaches it in one command.
func (c Caller) Attach(ctx context.Context, target Target, file flow.Upload) (attachment flow.Attachment, err error) {
	if c, err = c.Admit(ctx); err != nil {
		return attachment, err
	}
	up := &upload{
		Caller: c, target: target, digest: sha256.New(), stored: store.Upload{Root: ids.Parse(target.ID).Root, Content: ids.New()},
		file: process.File{By: file.By, Name: file.Name, ContentType: file.ContentType},
	}
	defer up.discard(ctx)
	if file.Content != nil {
		if err := up.receive(ctx, file.Content); err != nil {
			return attachment, err
		}
	}
	command := Named("attach", up.file, up.digest.Sum(nil), target.ID)
	up.file.Content = up.stored.Content
	return Do(ctx, c, command, func(u *Unit) (attachment flow.Attachment, err error) {
		if up.refused != nil {
			return attachment, up.refused
		}
		in, about, err := u.loadSubject(target)
		if err == nil {
			attachment, err = in.Attach(about, up.file)
		}
		if err != nil {
			return attachment, err
		}
		return attachment, u.Session.FinishUpload(ctx, u.Batch, up.stored, up.last.Bytes())
	})
}

// receive reads just enough of an oversized file to have it refused.
func (up *upload) receive(ctx context.Context, content io.Reader) error {
	content = io.TeeReader(io.LimitReader(content, flow.MaxAttachmentBytes+1), up.digest)
	up.last.Grow(store.PieceBytes + bytes.MinRead)
	for {
		up.last.Reset()
		// Not io.ReadFull, whose error for a short last piece is also that of a body which was cut off.
		if _, err := up.last.ReadFrom(io.LimitReader(content, store.PieceBytes)); err != nil {
			return fmt.Errorf("reading the file: %w", err)
		}
		if up.file.Size += up.last.Len(); up.last.Len() < store.PieceBytes {
			return nil
		}
		if err := up.keep(ctx); err != nil {
			return err
		}
	}
}

// keep stores the piece in hand, unless the file would be refused. With an idempotency key
// such a file is still read to its end, since it may be one that has had its answer.
func (up *upload) keep(ctx context.Context) error {
	if up.stored.Pieces == 0 && up.refused == nil {
		up.refused = up.try(ctx)
	}
	switch {
	case up.refused == nil:
		return up.persevere(ctx, func() error { return up.Session().AddPiece(ctx, &up.stored, up.last.Bytes(), up.Now()) })
	case up.IdempotencyKey == "":
		return up.refused
	}
	return nil
}

// try attaches what has come so far to an instance that is then dropped.
func (up *upload) try(ctx context.Context) error {
	if err := process.CheckName("tenant", up.Tenant); err != nil {
		return err
	}
	about, err := subjectOf(ctx, up.Session(), up.target)
	if err != nil {
		return err
	}
	_, err = Read(ctx, up.Caller, up.stored.Root, func(in *process.Instance) (flow.Attachment, error) { return in.Attach(about, up.file) })
	return up.target.missing(err)
}

// discard asks the database what became of the file, since a command that failed may have been committed all the same.
func (up *upload) discard(ctx context.Context) {
	if up.file.Size < store.PieceBytes || up.refused != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), discardWithin)
	defer cancel()
	if err := up.persevere(ctx, func() error { return up.Session().DiscardUpload(ctx, up.stored) }); err != nil {
		up.Logger.WarnContext(ctx, "what is left of an upload will be removed later", "error", err)
	}
}

// ExpireUploads removes the uploads that a server left unfinished when it died.
func (e *Engine) ExpireUploads(ctx context.Context) error {
	c := Caller{Engine: e}
	return c.inBatches(ctx, func() (bool, error) { return c.Session().ExpireUpload(ctx, e.Now().Add(-uploadsLast)) })
}
