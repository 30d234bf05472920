package engine

import (
	"bytes"
	"cmp"
	"context"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/ids"
	"github.com/assent-bpm/assent/internal/process"
	"github.com/assent-bpm/assent/internal/room"
	"github.com/assent-bpm/assent/internal/store"
)

// Unit is one attempt at a command: at most one instance, and any other writes.
type Unit struct {
	*Engine
	Session store.Session
	Batch   *store.Batch // its statements follow the one that locks the instance
	At      time.Time

	ctx      context.Context
	caller   Caller
	held     *turn
	instance *process.Instance
	stored   store.Stored
	people   people
	callees  map[callee]*process.Definition
	types    map[string]flow.NodeType
	hidden   map[string][]string // fields, by user
	recalled bool                // stored is what this server remembered, which may be out of date
	saved    store.Stored        // the state that it wrote, if it did
	discreet bool                // see [process.World]
	once     *store.Request
	stirred  map[string]bool // the subscribers to whom it has given work
}

// turn is a command's place in the queue of its instance. It is kept across attempts.
type turn struct{ giveUp func() }

func (t *turn) release() {
	if t.giveUp != nil {
		t.giveUp()
	}
}

func newUnit(ctx context.Context, c Caller, session store.Session, held *turn) *Unit {
	u := &Unit{Engine: c.Engine, Session: session, Batch: session.Batch(), At: c.Now(), ctx: room.Exempt(ctx), caller: c, held: held}
	if c.admitted != nil {
		remember(&u.people.users, c.Viewer, *c.admitted)
	}
	return u
}

// Load returns an outermost instance to give a command to.
func (u *Unit) Load(root int64) (_ *process.Instance, err error) {
	// Within a transaction the row is the lock. Waiting for a turn as well could deadlock with whoever has it.
	if u.held.giveUp == nil && !u.Session.InTransaction() {
		if u.held.giveUp, err = u.turns.take(u.ctx, root); err != nil {
			return nil, err
		}
		u.At = u.Now()
	}
	if u.stored, u.recalled = u.recent.take(u.Session, root); !u.recalled {
		return u.load(root, true)
	}
	return u.open(root)
}

func (u *Unit) load(root int64, lock bool) (_ *process.Instance, err error) {
	if u.stored, err = u.Session.LoadState(u.ctx, root, lock); err != nil {
		return nil, err
	}
	return u.open(root)
}

// open is the one way to a stored instance, and turns away a viewer who may not read it.
func (u *Unit) open(root int64) (_ *process.Instance, err error) {
	if u.instance, err = process.Load(world{u}, root, u.stored.Head); err == nil {
		err = u.instance.Admit()
	}
	if err != nil {
		return nil, err
	}
	return u.instance, nil
}

// Create returns a new instance that has not begun.
func (u *Unit) Create(definition *process.Definition, start flow.Start) (_ *process.Instance, err error) {
	u.stored = store.Stored{Root: ids.New()}
	u.instance, err = process.New(world{u}, u.stored.Root, definition, start)
	return u.instance, err
}

// discard forgets what was decided.
func (u *Unit) discard() { u.instance, u.Batch = nil, u.Session.Batch() }

// finish commits what was decided, or passes on why nothing was.
//
// A change is guarded by its revision. Any other answer has nothing to guard it, so
// if it rests on a recalled state, it stands only once the database has confirmed that state.
func (u *Unit) finish(failure error) error {
	batch, changes := u.Session.Batch(), false
	if failure == nil && u.instance != nil {
		changes, failure = u.writeInstance(batch)
	}
	if u.recalled && !changes {
		failure = cmp.Or(u.Session.Confirm(u.ctx, u.stored), failure)
	}
	if failure != nil {
		return failure
	}
	batch.Append(u.Batch)
	if u.Batch = batch; u.once != nil {
		batch.AddRequest(*u.once, u.At)
	}
	return u.Session.Commit(u.ctx, batch)
}

// writeInstance adds the statements for what happened to the instance, and reports whether anything did.
func (u *Unit) writeInstance(batch *store.Batch) (bool, error) {
	in := u.instance
	if err := u.post(); err != nil {
		return false, err
	}
	if store.Deletes(in.Events()) {
		batch.Erase(u.stored, in.Restate())
		u.instance = nil // its events are no longer news
		return in.Broken() == nil, in.Broken()
	}
	state, err := in.Save()
	if err != nil || len(in.Events())+len(state.Parts) == 0 && bytes.Equal(state.Head, u.stored.Head) {
		return false, err
	}
	u.saved = store.Stored{Root: u.stored.Root, Revision: u.stored.Next(), Head: state.Head}
	batch.Save(store.Change{Was: u.stored, Revision: u.saved.Revision, State: state, Events: in.Events(), At: u.At, Level: u.History}, u.Batch)
	u.Batch = u.Session.Batch()
	return true, nil
}

// committed follows a commit, while the command still has its turn.
func (u *Unit) committed() {
	if u.saved.Revision != 0 && !u.Session.Hosted() && u.instance.Root.Process.Outcome == "" {
		u.recent.keep(u.Session, u.saved)
	}
	u.wakeLanes()
	if u.Batch.Wakes {
		select {
		case u.Wake <- struct{}{}:
		default:
		}
	}
}
