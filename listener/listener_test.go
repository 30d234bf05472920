package listener_test

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/enginetest"
	"github.com/assent-bpm/assent/listener"
)

// vectors are shared with the Java library.
type vectors struct {
	Secret, ID, Body    string
	Now                 int64
	Processes, Prefixes []string
	Signatures          []struct {
		Name, Timestamp, Signature string
		Valid                      bool
	}
	Histories []struct {
		Name   string
		Events []struct {
			flow.EventData
			InTurn, Fails bool
			Want          listener.Verdict
		}
	}
}

func readVectors(t *testing.T) (v vectors) {
	enginetest.Check(t, json.Unmarshal(enginetest.Must(os.ReadFile("testdata/vectors.json"))(t), &v))
	return v
}

func TestSignatures(t *testing.T) {
	v := readVectors(t)
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Unix(v.Now, 0)))
		for _, call := range v.Signatures {
			request, answer := httptest.NewRequest(http.MethodPost, "/", strings.NewReader(v.Body)), httptest.NewRecorder()
			request.Header = http.Header{"Webhook-Id": {v.ID}, "Webhook-Timestamp": {call.Timestamp}, "Webhook-Signature": {call.Signature}}
			(&listener.Listener{Secret: v.Secret, Prefixes: v.Prefixes}).ServeHTTP(answer, request)
			if want := map[bool]int{true: http.StatusNoContent, false: http.StatusUnauthorized}[call.Valid]; answer.Code != want {
				t.Errorf("%s: got %d %s, want %d", call.Name, answer.Code, answer.Body, want)
			}
		}
	})
}

// newService returns a listener that adds a row for each event, and then fails if its comment says so.
func newService(t *testing.T) (l *listener.Listener, rows func() int) {
	db := enginetest.Connect(t, enginetest.Address(t))
	enginetest.Must(db.Exec(listener.Schema))(t)
	enginetest.Must(db.Exec("create table effect (n integer)"))(t)
	l = &listener.Listener{Name: "hr", DB: db, Postgres: strings.HasPrefix(enginetest.URL(), "postgres")}
	l.Handle = func(ctx context.Context, tx *sql.Tx, event flow.Event) error {
		if _, err := tx.ExecContext(ctx, "insert into effect values (1)"); err != nil || event.Data.Comment != "fail" {
			return err
		}
		return errors.New("it was told to fail")
	}
	return l, func() (count int) {
		enginetest.Check(t, db.QueryRow("select count(*) from effect").Scan(&count))
		return count
	}
}

func TestHistories(t *testing.T) {
	v := readVectors(t)
	l, rows := newService(t)
	l.Processes, l.Prefixes = v.Processes, v.Prefixes
	applied := 0
	for n, history := range v.Histories {
		l.Name = fmt.Sprint("hr", n)
		for i, e := range history.Events {
			if e.Fails {
				e.Comment = "fail"
			}
			verdict, err := l.Apply(t.Context(), flow.Event{Data: e.EventData}, e.InTurn)
			if e.Want == listener.Applied {
				applied++
			}
			if fails := e.Want == listener.Failed || e.Want == listener.Held || e.Want == listener.Stale; verdict != e.Want || (err != nil) != fails || rows() != applied {
				t.Fatalf("%s, event %d: got %s, %v and %d rows; want %s and %d", history.Name, i+1, verdict, err, rows(), e.Want, applied)
			}
		}
	}
}

func TestCopiesThatComeAtOnceAreAppliedOnce(t *testing.T) {
	l, rows := newService(t)
	var copies sync.WaitGroup
	for range 8 {
		copies.Go(func() { _, _ = l.Apply(t.Context(), flow.Event{Data: flow.EventData{Root: "7", Sequence: 1}}, true) })
	}
	if copies.Wait(); rows() != 1 {
		t.Fatalf("it was applied %d times", rows())
	}
}

func TestPruningForgetsOnlyWhatWasAppliedLongAgo(t *testing.T) {
	l, _ := newService(t)
	other := *l
	other.Name = "other"
	gets := func(l *listener.Listener, data flow.EventData, want listener.Verdict) {
		t.Helper()
		if verdict, err := l.Apply(t.Context(), flow.Event{Data: data}, false); verdict != want {
			t.Fatalf("got %s, %v; want %s", verdict, err, want)
		}
	}
	prunes := func(before time.Duration, want int64) {
		t.Helper()
		if count := enginetest.Must(l.Prune(t.Context(), time.Now().Add(before)))(t); count != want {
			t.Fatalf("it forgot %d, want %d", count, want)
		}
	}
	done := flow.EventData{Root: "7", Sequence: 1}
	gets(l, done, listener.Applied)
	gets(&other, done, listener.Applied)
	gets(l, flow.EventData{Root: "8", Sequence: 1, Comment: "fail"}, listener.Failed)
	prunes(-time.Hour, 0)
	gets(l, done, listener.Duplicate)
	prunes(time.Hour, 1)
	gets(&other, done, listener.Duplicate)
	gets(l, flow.EventData{Root: "8", Sequence: 2}, listener.Held)
}
