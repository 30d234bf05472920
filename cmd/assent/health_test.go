package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/internal/binarytest"
)

func TestHealthTellsByItsExitStatus(t *testing.T) {
	server := binarytest.Serve(t, newFile(t))
	ailing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) }))
	defer ailing.Close()
	want := func(listen string, status int) {
		t.Helper()
		if got := binarytest.Run(t, "ASSENT_LISTEN="+listen, "health"); got.Status != status {
			t.Errorf("at %s: got %+v, want status %d", listen, got, status)
		}
	}
	everyInterface := strings.TrimPrefix(server.URL, "http://127.0.0.1") // as in the image
	want(everyInterface, 0)
	want(ailing.Listener.Addr().String(), 1)
	server.Kill()
	want(everyInterface, 1)
}
