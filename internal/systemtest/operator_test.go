package systemtest

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/assent-bpm/assent"
	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/binarytest"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

func TestMigrateVerifyAndBench(t *testing.T) {
	db := Address(t)
	tables := Connect(t, db)
	for statement := range strings.SplitSeq(strings.TrimSuffix(expect(t, 0, "create table", "migrate", "--print", "--db", db).Stdout, ";\n\n"), ";\n\n") {
		Must(tables.Exec(statement))(t)
	}
	expect(t, 0, "up to date", "migrate", "--db", db)
	expect(t, 0, "varbinary", "migrate", "--print", "--db", "mysql://")

	started := Must(prepare(t, db, threeSteps).Instances.Start(t.Context(), flow.Start{Process: "steps"}))(t)
	measured := expect(t, 0, "p99", "bench", "--db", db, "--clients", "3", "--instances", "20")
	if !regexp.MustCompile(`\n\d+ instances/s\n$`).MatchString(measured.Stdout) {
		t.Errorf("bench printed %q", measured.Stdout)
	}
	expect(t, 2, "--clients", "bench", "--clients", "0")
	expect(t, 0, "1 instances, 0 faults", "verify", "--db", db)

	Must(tables.Exec("delete from assent_inbox"))(t)
	expect(t, 1, "instance "+string(started.ID)+": assent_inbox lacks", "verify", "--db", db)
	expect(t, 0, "1 faults, 1 mended", "verify", "--repair", "--db", db)
	verifies(t, db)
	expect(t, 1, "missing.db", "verify", "--db", filepath.Join(t.TempDir(), "missing.db"))
}

func TestBackupUnderLoad(t *testing.T) {
	if URL() != "" {
		expect(t, 1, "only a SQLite file", "backup", "--db", URL(), "copy.db")
		return
	}
	db, copied := Address(t), filepath.Join(t.TempDir(), "copy.db")
	prepare(t, db, threeSteps)
	var l load
	l.start(t, serve(t, db))
	l.progresses(t)
	before := l.answered.Load()
	expect(t, 0, "Copied", "backup", "--db", db, copied)
	l.stopping.Store(true)
	l.clients.Wait()

	expect(t, 1, "exists", "backup", "--db", db, copied)
	expect(t, 1, "missing.db", "backup", "--db", db+"missing.db", copied+"2")
	if files := Must(os.ReadDir(filepath.Dir(copied)))(t); len(files) != 1 || runtime.GOOS != "windows" && Must(files[0].Info())(t).Mode() != 0o600 {
		t.Errorf("the folder holds %v, and should hold one private file", files)
	}
	verifies(t, copied)
	var commands int64
	Check(t, Connect(t, copied).QueryRow("select count(*) from assent_request").Scan(&commands))
	if commands < before {
		t.Errorf("the copy holds %d commands, though %d had been answered", commands, before)
	}
}

func TestTransfer(t *testing.T) {
	ctx, file, db := t.Context(), filepath.Join(t.TempDir(), "small.db"), Address(t)
	small := prepare(t, file, threeSteps)
	var last flow.Result
	for range 90 { // whose rows take several inserts
		last = Must(small.Instances.Start(ctx, flow.Start{Process: "steps", Variables: flow.Variables{"path": `C:\报销\x00`}}))(t)
	}
	content := bytes.Repeat([]byte{0, 0xff, '\\', '\''}, 1<<19)
	attached := Must(small.Instances.Attach(ctx, last.ID, flow.Upload{Name: "scan", Content: bytes.NewReader(content)}))(t)
	expect(t, 1, "stop its servers", "transfer", file, "--db", db)
	Check(t, small.Close())

	expect(t, 0, "Transferred", "transfer", file, "--db", db)
	expect(t, 1, "must be empty", "transfer", file, "--db", db)
	expect(t, 1, "missing.db", "transfer", file+"missing.db", "--db", db)
	expect(t, 0, "90 instances, 0 faults", "verify", "--db", db)
	_, reader, err := OpenAt(t, db, assent.WithoutBackground()).History.Attachment(ctx, attached.ID)
	if Check(t, err); !bytes.Equal(Must(io.ReadAll(reader))(t), content) {
		t.Error("the attachment has changed")
	}
}

func TestAServerPurgesMendsAndLogs(t *testing.T) {
	db := Address(t)
	prepare(t, db, threeSteps)
	engine := OpenAt(t, db, assent.WithoutBackground(), assent.WithClock(func() time.Time { return time.Now().Add(-72 * time.Hour) }))
	Must(engine.Instances.Terminate(t.Context(), Must(engine.Instances.Start(t.Context(), flow.Start{Process: "steps"}))(t).ID, flow.Action{}))(t)
	Must(engine.Instances.Start(t.Context(), flow.Start{Process: "steps"}))(t)
	Must(Connect(t, db).Exec("delete from assent_inbox"))(t)

	command := binarytest.Command(t, "serve", "--db", db, "--listen", "127.0.0.1:0", "--purge-after-days", "2", "--log-format", "json")
	log := json.NewDecoder(Must(command.StderrPipe())(t))
	Check(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() }) // the end of the test has killed it
	defer time.AfterFunc(time.Minute, func() { _ = command.Process.Kill() }).Stop()
	for purged, mended := false, false; !purged || !mended; {
		var entry struct {
			Count   int
			Problem string
		}
		Check(t, log.Decode(&entry))
		purged, mended = purged || entry.Count == 1, mended || strings.HasPrefix(entry.Problem, "assent_inbox")
	}
	if left := Must(engine.Instances.List(t.Context(), flow.InstanceQuery{}))(t).Items; len(left) != 1 || left[0].Status != flow.Running {
		t.Errorf("the instances that are left are %+v", left)
	}
	verifies(t, db)
}

func get(t *testing.T, url string) string {
	t.Helper()
	response, err := http.Get(url)
	Check(t, err)
	defer response.Body.Close() //nolint:errcheck // it was only read
	return string(Must(io.ReadAll(response.Body))(t))
}

func TestMetricsAndTraces(t *testing.T) {
	var exported []byte
	var mutex sync.Mutex
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		spans, _ := io.ReadAll(r.Body) // what is cut short is missed below
		mutex.Lock()
		defer mutex.Unlock()
		exported = append(exported, spans...)
	}))
	defer collector.Close()
	db := Address(t)
	prepare(t, db, threeSteps)
	command := binarytest.Command(t, "ASSENT_ADMIN_KEY="+binarytest.Key, "serve", "--db", db, "--listen", "127.0.0.1:0", "--metrics-listen", "127.0.0.1:0")
	command.Env = append(command.Env, "OTEL_EXPORTER_OTLP_TRACES_ENDPOINT="+collector.URL)
	server := binarytest.Start(t, command)

	const trace = "0af7651916cd43dd8448eb211c80319c"
	var started flow.Result
	Check(t, server.Call("POST", "/instances", `{"process":"steps","variables":{"salary":"confidential"}}`, &started, "traceparent", "00-"+trace+"-b7ad6b7169203331-01"))
	if err := server.Call("POST", "/tasks/"+string(started.Tasks[0].ID)+"/complete", `{"by":"zed"}`, nil); !refusedByRule(err) {
		t.Fatal(err)
	}
	metrics := get(t, regexp.MustCompile(`http://\S+/metrics`).FindString(server.Banner))
	for _, line := range []string{
		`assent_commands_total{command="start",outcome="done"} 1`, `assent_commands_total{command="complete",outcome="forbidden"} 1`,
		`assent_command_duration_seconds_count{command="start"} 1`, "assent_instances_started_total 1", "assent_instances_ended_total 0",
		"assent_database_up 1", "assent_incidents 0",
	} {
		if !strings.Contains(metrics, line+"\n") {
			t.Errorf("the metrics lack %s", line)
		}
	}
	if strings.Contains(get(t, server.URL+"/metrics"), "assent_commands_total") {
		t.Error("the API's address shows the metrics")
	}

	Check(t, server.Stop())
	mutex.Lock()
	defer mutex.Unlock()
	spansInTrace := bytes.Count(exported, Must(hex.DecodeString(trace))(t))
	if spansInTrace != 2 || !bytes.Contains(exported, []byte("assent start")) || bytes.Contains(exported, []byte("confidential")) {
		t.Errorf("want the request and its command in the caller's trace, and no variable; got %d spans in %q", spansInTrace, exported)
	}
}
