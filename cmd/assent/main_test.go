package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/binarytest"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func TestMain(m *testing.M) { binarytest.Main(m) }

const leaveFile = "testdata/leave.bpmn"

func readText(t *testing.T, path string) string {
	t.Helper()
	return string(enginetest.Must(os.ReadFile(path))(t))
}

func writeText(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	enginetest.Check(t, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// spoiled is the leave model with one fault.
func spoiled(t *testing.T, good, bad string) string {
	t.Helper()
	return strings.Replace(readText(t, leaveFile), good, bad, 1)
}

func TestCommands(t *testing.T) {
	dangling := writeText(t, "leave.bpmn", spoiled(t, `targetRef="end"`, `targetRef="nowhere"`))
	broken := writeText(t, "broken.bpmn", spoiled(t, "</process>", ""))
	warned := writeText(t, "leave.bpmn", spoiled(t, "${manager}", "${staff.manager()}"))
	large := writeText(t, "large.bpmn", strings.Repeat(" ", flow.MaxModelBytes+1))
	wrong := writeText(t, "wrong.scenario.yaml", "name: wrong\nsteps:\n  - expect: {ended: true}\n")
	db := filepath.Join(t.TempDir(), "assent.db")
	vacant := writeText(t, "p.yaml", "{process: p, steps: [{approve: lead, by: ann}, {approve: pay, by: {role: finance}}]}")
	calling := writeText(t, "c.yaml", "{process: p, steps: [{approve: a, by: {expression: 'hr.boss(x)'}}, {approve: b, by: {expression: 'hr.boss(y)'}}]}")
	listed := writeText(t, "listed.db", "")
	for _, c := range []struct {
		args   []string
		status int
		says   string
	}{
		{nil, 0, "Commands:"},
		{[]string{"version"}, 0, "assent "},
		{[]string{"serv"}, 2, `did you mean "serve"`},
		{[]string{"check", leaveFile, leaveFile}, 0, leaveFile + ": ok"},
		{[]string{"check", warned}, 0, warned + ":9: warning:"},
		{[]string{"check", calling}, 0, "assent serve cannot run it: it needs a Go host that registers hr.boss\n"},
		{[]string{"check", dangling, leaveFile}, 1, dangling + `:19: `},
		{[]string{"check", broken, dangling}, 2, dangling + `:19: `},
		{[]string{"check", broken}, 2, broken + ":22: "},
		{[]string{"check", large}, 2, "10 MB"},
		{[]string{"check", "absent.bpmn"}, 2, "absent.bpmn: "},
		{[]string{"check", "--db", db, leaveFile}, 1, db},
		{[]string{"verify", "--db", listed}, 1, "no tables"},
		{[]string{"migrate", "--db", listed}, 0, "up to date"},
		{[]string{"check", "--db", listed, vacant}, 0, `nobody holds the role "finance"` + "\n  by way of lead\n"},
		{[]string{"views", "--db", listed}, 0, "up to date"},
		{[]string{"views", "--db", listed, "--drop"}, 0, "gone"},
		{[]string{"views", "--db", db}, 1, db},
		{[]string{"views", "--db", "postgres://", "--print"}, 0, "create view ACT_RU_TASK"},
		{[]string{"convert", dangling}, 0, `targetRef="nowhere"`},
		{[]string{"convert", broken}, 2, broken + ":22: "},
		{[]string{"test", "../../examples"}, 0, " passed, 0 failed"},
		{[]string{"ASSENT_DB=" + db, "test", "../../examples"}, 0, " passed, 0 failed"},
		{[]string{"test", wrong}, 1, "0 passed, 1 failed"},
		{[]string{"test", t.TempDir()}, 1, "scenario"},
		{[]string{"ASSENT_HISTORY=some", "serve", "--db", db}, 2, "--history"},
		{[]string{"serve", "--db", db, "--listen", "127.0.0.1:0", "--zone", "Mars"}, 1, "not a time zone"},
		{[]string{"serve", "--db", db, "--listen", "127.0.0.1:0", "--allow-host", "http://hr.example"}, 1, "not a host"},
		{[]string{"serve", "--db", "oracle://x", "--listen", "127.0.0.1:0"}, 1, "postgres://"},
	} {
		if got := binarytest.Run(t, c.args...); got.Status != c.status || !strings.Contains(got.Stdout+got.Stderr, c.says) {
			t.Errorf("assent %v: got %+v, want status %d and %q", c.args, got, c.status, c.says)
		}
	}
	if _, err := os.Stat(db); err == nil {
		t.Error("a test, or a server that was refused, made the database")
	}
}

func TestConvertKeepsTheReportOutOfTheModel(t *testing.T) {
	for says, model := range map[string]string{
		`node "lead": as in jeeflow, its assignee "boss"`: `{"name": "p", "nodes": [{"id": "s", "type": "snaker:start"}, {"id": "e", "type": "snaker:end"},
			{"id": "lead", "type": "snaker:task", "properties": {"assignee": "boss"}}],
			"edges": [{"sourceNodeId": "s", "targetNodeId": "lead"}, {"sourceNodeId": "lead", "targetNodeId": "e"}]}`,
		`node "lead": it has no approveType`: `{"key": "p", "simpleModel": {"id": "StartUserNode", "type": 10, "childNode":
			{"id": "lead", "type": 11, "candidateStrategy": 36, "childNode": {"id": "EndEvent", "type": 1}}}}`,
	} {
		file := writeText(t, "p.json", model)
		got := binarytest.Run(t, "convert", file)
		if got.Status != 0 || !strings.Contains(got.Stderr, file+":2: warning: "+says) || strings.Contains(got.Stdout, "warning") {
			t.Errorf("got %+v, want %q on standard error alone", got, says)
		}
		if checked := binarytest.Run(t, "check", writeText(t, "p.bpmn", got.Stdout)); checked.Status != 0 {
			t.Errorf("what it printed cannot be deployed: %+v", checked)
		}
	}
}
