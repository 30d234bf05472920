package store_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
	"github.com/assent-bpm/assent/internal/store"
)

// scan is a file of three pieces and a bit, no two of which are alike.
var scan = bytes.Repeat([]byte("0123456"), store.PieceBytes/2)

// pause is a place in a file at which something else happens.
type pause func()

func (p pause) Read([]byte) (int, error) {
	p()
	return 0, io.EOF
}

// scanWith has another reader after its second piece.
func scanWith(middle io.Reader) flow.Upload {
	const at = 2*store.PieceBytes + 1
	return flow.Upload{Name: "scan.pdf", Content: io.MultiReader(bytes.NewReader(scan[:at]), middle, bytes.NewReader(scan[at:]))}
}

func wholeScan() flow.Upload { return scanWith(strings.NewReader("")) }

func holdsScan(t *testing.T, e *assent.Engine, id flow.AttachmentID) {
	t.Helper()
	_, content, err := e.History.Attachment(t.Context(), id)
	Check(t, err)
	equal(t, "the file is whole", bytes.Equal(Must(io.ReadAll(content))(t), scan), true)
}

func TestAFileIsStoredAsItComesAndHoldsNobodyUp(t *testing.T) {
	t.Parallel()
	ctx, h := t.Context(), newHost(t, leave)
	started := start(t, h.Engine, leaveFor("bob"))
	before := rowCounts(t, h.db)["assent_chunk"]
	file := Must(h.Instances.Attach(ctx, started.ID, scanWith(pause(func() {
		equal(t, "pieces so far", rowCounts(t, h.db)["assent_chunk"]-before, 2)
		equal(t, "files so far", len(Must(h.History.Attachments(ctx, started.ID, "", flow.Paging{}))(t).Items), 0)
		complete(t, h.Engine, started.Tasks[0])
		Sound(t, h.Engine)
	}))))(t)
	holdsScan(t, h.Engine, file.ID)
	equal(t, "uploads left", rowCounts(t, h.db)["assent_upload"], 0)

	_, content, err := h.History.Attachment(ctx, file.ID)
	Check(t, err)
	Must(io.CopyN(io.Discard, content, 10))(t)
	Check(t, h.Instances.Delete(ctx, started.ID, ""))
	Refused(io.ReadAll(content))(t, flow.ErrNotFound)
	equal(t, "pieces left", rowCounts(t, h.db)["assent_chunk"], before)
}

func TestAnUploadThatFailsLeavesNothing(t *testing.T) {
	t.Parallel()
	ctx, h := t.Context(), newHost(t, leave)
	id := start(t, h.Engine, leaveFor("bob")).ID
	before := rowCounts(t, h.db)

	err := failure(h.Instances.Attach(ctx, id, scanWith(iotest.ErrReader(io.ErrUnexpectedEOF))))
	equal(t, "a file that is cut off", errors.Is(err, io.ErrUnexpectedEOF), true)

	brief, hangUp := context.WithCancel(ctx)
	defer hangUp()
	equal(t, "a caller who has gone", failure(h.Instances.Attach(brief, id, scanWith(pause(hangUp)))) != nil, true)

	strangers := scanWith(pause(func() { t.Error("a file that is refused was read on") }))
	strangers.By = "zed"
	Refused(h.Instances.Attach(ctx, id, strangers))(t, flow.ErrForbidden)

	doomed := start(t, h.Engine, leaveFor("bob")).ID
	Refused(h.Instances.Attach(ctx, doomed, scanWith(pause(func() { Check(t, h.Instances.Delete(ctx, doomed, "")) }))))(t, flow.ErrState)

	tx, e := h.begin(t, sql.LevelDefault)
	holdsScan(t, e, Must(e.Instances.Attach(ctx, id, wholeScan()))(t).ID)
	Check(t, tx.Rollback())
	tx, e = h.begin(t, sql.LevelDefault)
	equal(t, "cut off in a transaction", failure(e.Instances.Attach(ctx, id, scanWith(iotest.ErrReader(io.ErrClosedPipe)))) != nil, true)
	Check(t, tx.Commit())
	sameRows(t, rowCounts(t, h.db), before)
}

func TestAFileThatIsSentAgainIsKeptOnce(t *testing.T) {
	t.Parallel()
	ctx, h := t.Context(), newHost(t, leave)
	id, once := start(t, h.Engine, leaveFor("bob")).ID, h.Idempotent("scan").Instances
	file := Must(once.Attach(ctx, id, wholeScan()))(t)
	before := rowCounts(t, h.db)
	equal(t, "the second answer", Must(once.Attach(ctx, id, wholeScan()))(t).ID, file.ID)
	Refused(once.Attach(ctx, id, flow.Upload{Name: file.Name, Content: bytes.NewReader(make([]byte, len(scan)))}))(t, flow.ErrDuplicate)
	sameRows(t, rowCounts(t, h.db), before)
	holdsScan(t, h.Engine, file.ID)

	Check(t, h.Instances.Delete(ctx, id, ""))
	equal(t, "the answer once it would be refused", Must(once.Attach(ctx, id, wholeScan()))(t).ID, file.ID)
	Refused(h.Idempotent("another").Instances.Attach(ctx, id, wholeScan()))(t, flow.ErrNotFound)
}

func TestAnUploadThatStandsStillIsRemovedByAnotherServer(t *testing.T) {
	t.Parallel()
	ctx, address := t.Context(), Address(t)
	e, db := deploy(t, OpenAt(t, address), leave), Connect(t, address)
	id := start(t, e, leaveFor("bob")).ID
	kept := Must(e.Instances.Attach(ctx, id, wholeScan()))(t)
	before := rowCounts(t, db)["assent_chunk"]
	atItsEnd := wholeScan()
	atItsEnd.Content = io.MultiReader(atItsEnd.Content, pause(func() {
		OpenAt(t, address, assent.WithClock(func() time.Time { return time.Now().Add(61 * time.Minute) }))
		Eventually(t, "its pieces are gone", func() bool { return rowCounts(t, db)["assent_chunk"] == before })
	}))
	Refused(e.Instances.Attach(ctx, id, atItsEnd))(t, flow.ErrState)
	equal(t, "files", len(Must(e.History.Attachments(ctx, id, "", flow.Paging{}))(t).Items), 1)
	holdsScan(t, e, kept.ID)
}
