package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/internal/binarytest"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestTheTutorialRuns(t *testing.T) {
	page, folder := readText(t, filepath.Join(enginetest.Root(t), "docs", "tutorial.md")), t.TempDir()
	for _, file := range regexp.MustCompile("(?s)Save this as `([^`]+)`:\n\n```yaml\n(.*?)```").FindAllStringSubmatch(page, -1) {
		enginetest.Check(t, os.WriteFile(filepath.Join(folder, file[1]), []byte(file[2]), 0o600))
	}
	server := binarytest.Start(t, binarytest.Command(t, "serve", "--db", newFile(t), "--listen", "127.0.0.1:0"))
	script := "cd '" + folder + "'\nassent() { '" + binarytest.Command(t).Path + "' \"$@\"; }\n"
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		script += block[1]
	}
	printed := shell(t, strings.NewReplacer("assent_...", shownKey.FindString(server.Banner), "http://127.0.0.1:8080", server.URL).Replace(script))
	for _, want := range []string{"expense.yaml: ok", "1 passed, 0 failed", `"outcome":"approved"`} {
		if !strings.Contains(printed, want) {
			t.Fatalf("want %s in:\n%s", want, printed)
		}
	}
}
