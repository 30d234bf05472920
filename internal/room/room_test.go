package room_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/assent-bpm/assent/internal/room"
)

func TestWhoWaits(t *testing.T) { synctest.Test(t, whoWaits) }

func whoWaits(t *testing.T) {
	const megabyte = 1 << 20
	r := room.New()
	first, leave := r.Admit(t.Context())
	for _, size := range []int{5 * megabyte, 50 * megabyte, megabyte} { // it never waits for itself
		if err := room.Await(first, size); err != nil {
			t.Fatal(err)
		}
	}
	waits := func(ctx context.Context, size int) bool {
		ctx, cancel := context.WithTimeout(ctx, time.Hour)
		defer cancel()
		return room.Await(ctx, size) != nil
	}
	next, _ := r.Admit(t.Context())
	if !waits(next, megabyte) {
		t.Error("a large model got into a full room")
	}
	if waits(next, 1000) || waits(room.Exempt(next), megabyte) {
		t.Error("a small model, or a command, waited")
	}
	leave()
	if err := room.Await(next, 50*megabyte); err != nil {
		t.Error(err)
	}
}
