package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/assent-bpm/assent/flow"
	"github.com/assent-bpm/assent/internal/binarytest"
	"github.com/assent-bpm/assent/internal/enginetest"
)

func newFile(t *testing.T) string { return filepath.Join(t.TempDir(), "assent.db") }

func TestLeaveEndsThoughTheServerIsKilledAfterEveryStep(t *testing.T) {
	db := newFile(t)
	step := func(method, path, body string, answer any) {
		t.Helper()
		server := binarytest.Serve(t, db)
		enginetest.Check(t, server.Call(method, path, body, answer))
		server.Kill()
	}
	var instance flow.Instance
	step("POST", "/deployments", readText(t, leaveFile), nil)
	step("POST", "/instances", `{"process":"leave","by":"ann","businessKey":"007","variables":{"manager":"bob","days":5}}`, &instance)
	for _, node := range []string{"manager", "hr", "reportBack"} {
		var open flow.Page[flow.Task]
		if step("GET", "/tasks?instance="+string(instance.ID), "", &open); len(open.Items) != 1 || open.Items[0].Node != node {
			t.Fatalf("want a task at %s, got %+v", node, open.Items)
		}
		step("POST", "/tasks/"+string(open.Items[0].ID)+"/complete", `{"variables":{"approved":true}}`, nil)
	}
	step("GET", "/instances/"+string(instance.ID), "", &instance)
	if instance.Outcome != flow.Completed || instance.BusinessKey != "007" || instance.Variables["approved"] != true || instance.Variables["applicant"] != "ann" {
		t.Errorf("it ended as %+v", instance)
	}
}

func TestLinksLeadToAnAddressThatCanBeOpened(t *testing.T) {
	for ip, want := range map[string]string{
		"::": "http://127.0.0.1:8080", "0.0.0.0": "http://127.0.0.1:8080", "::1": "http://[::1]:8080", "10.0.0.7": "http://10.0.0.7:8080",
	} {
		if got := linkTo(&net.TCPAddr{IP: net.ParseIP(ip), Port: 8080}); got != want {
			t.Errorf("the link to %s is %s, want %s", ip, got, want)
		}
	}
}

func TestBadModelsGetAClearErrorAndChangeNothing(t *testing.T) {
	server := binarytest.Serve(t, newFile(t))
	refused := func(path, body string, status int, says string) {
		t.Helper()
		refusal, ok := errors.AsType[*binarytest.Refusal](server.Call("POST", path, body, nil))
		if !ok || refusal.Status != status || !strings.Contains(refusal.Body, says) {
			t.Errorf("got %v, want %d and %q", refusal, status, says)
		}
	}
	count := func(path string, want int) {
		t.Helper()
		var page flow.Page[json.RawMessage]
		if enginetest.Check(t, server.Call("GET", path, "", &page)); len(page.Items) != want {
			t.Errorf("%s has %s, want %d items", path, page.Items, want)
		}
	}
	const deploy = "/deployments?name=leave.bpmn"
	refused(deploy, spoiled(t, "</process>", ""), 422, "leave.bpmn:22: ")
	refused(deploy, spoiled(t, `targetRef="end"`, `targetRef="nowhere"`), 422, `"element":"toEnd"`)
	refused(deploy, spoiled(t, "days > 3", "days >> 3"), 422, `"element":"long"`)
	refused(deploy, spoiled(t, "</process>", strings.Repeat(" ", flow.MaxModelBytes)+"</process>"), 413, "10 MB")
	refused(deploy, spoiled(t, "</process>", `<task id="spin"/>
		<sequenceFlow id="in" sourceRef="start" targetRef="spin"/><sequenceFlow id="again" sourceRef="spin" targetRef="spin"/></process>`), 422, "spin")
	count("/deployments", 0)
	count("/definitions", 0)

	// Only its data make this loop endless, so it is the start that is refused.
	enginetest.Check(t, server.Call("POST", deploy, spoiled(t, "</process>", `<task id="spin"/><exclusiveGateway id="more" default="out"/>
		<sequenceFlow id="in" sourceRef="start" targetRef="spin"/><sequenceFlow id="on" sourceRef="spin" targetRef="more"/>
		<sequenceFlow id="again" sourceRef="more" targetRef="spin"><conditionExpression>${days > 0}</conditionExpression></sequenceFlow>
		<sequenceFlow id="out" sourceRef="more" targetRef="end"/></process>`), nil))
	refused("/instances", `{"process":"leave","by":"ann","variables":{"manager":"bob","days":1}}`, 422, `"kind":"limit"`)
	count("/instances", 0)
	count("/tasks", 0)
}

var shownKey = regexp.MustCompile(`assent_\w{26}`)

func TestTheFirstKeyIsShownOnceAndCanBeReplaced(t *testing.T) {
	db := newFile(t)
	start := func() *binarytest.Server {
		return binarytest.Start(t, binarytest.Command(t, "ASSENT_DB="+db, "ASSENT_LISTEN=127.0.0.1:0", "serve"))
	}
	first := start()
	key := shownKey.FindString(first.Banner)
	withKey := func(server *binarytest.Server) error {
		return server.Call("GET", "/tasks", "", nil, "Authorization", "Bearer "+key)
	}
	enginetest.Check(t, errors.Join(withKey(first), first.Stop()))
	if strings.Contains(readText(t, db), key) {
		t.Error("the database holds the secret")
	}

	second := start()
	enginetest.Check(t, errors.Join(withKey(second), second.Stop()))

	third := binarytest.Serve(t, db)
	enginetest.Check(t, third.Call("GET", "/tasks", "", nil))
	if withKey(third) == nil {
		t.Error("the key that was replaced still works")
	}
	if banners := second.Banner + third.Banner; shownKey.MatchString(banners) || strings.Contains(banners, binarytest.Key) {
		t.Errorf("a later start showed a key:\n%s", banners)
	}
}

func TestShutdownLetsARequestFinish(t *testing.T) {
	server := binarytest.Serve(t, newFile(t))
	address, model := strings.TrimPrefix(server.URL, "http://"), readText(t, leaveFile)
	connection := enginetest.Must(net.Dial("tcp", address))(t)
	enginetest.Check(t, connection.SetDeadline(time.Now().Add(time.Minute)))
	enginetest.Must(fmt.Fprintf(connection, "POST /api/v1/deployments HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\nExpect: 100-continue\r\n\r\n",
		binarytest.Key, len(model)))(t)
	enginetest.Must(connection.Read(make([]byte, 1)))(t) // the server has asked for the body

	stopped := make(chan error, 1)
	go func() { stopped <- server.Stop() }()
	for deadline := time.Now().Add(time.Minute); server.Call("GET", "/tasks", "", nil) == nil && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	enginetest.Must(io.WriteString(connection, model))(t)
	if answer := enginetest.Must(io.ReadAll(connection))(t); !strings.Contains(string(answer), http.StatusText(http.StatusCreated)) {
		t.Errorf("got %s", answer)
	}
	enginetest.Check(t, errors.Join(<-stopped, connection.Close()))
}

// shell runs requests as a reader would paste them, and returns what they print.
func shell(t *testing.T, script string) string {
	t.Helper()
	if _, err := exec.LookPath("curl"); err != nil && os.Getenv("ASSENT_TEST_ALL") == "" {
		t.Skip("the requests need curl, which is not installed")
	}
	command := exec.CommandContext(t.Context(), "sh", "-e", "-c", script)
	command.Dir, command.Env = enginetest.Root(t), append(os.Environ(), "no_proxy=*")
	output, err := command.CombinedOutput()
	if err != nil || strings.Contains(string(output), `"detail":`) {
		t.Fatalf("%v from\n%s\nwhich printed\n%s", err, script, output)
	}
	return string(output)
}

func mustBeGranted(t *testing.T, output string) {
	t.Helper()
	if !strings.Contains(output, `"status":"ended","outcome":"completed","endEvent":"granted"`) {
		t.Errorf("the leave was not granted:\n%s", output)
	}
}

func TestTheDemosRequestsRunOnEveryStart(t *testing.T) {
	db := newFile(t)
	for range 2 {
		server := binarytest.Start(t, binarytest.Command(t, "serve", "--demo", "--db", db, "--listen", "127.0.0.1:0"))
		_, script, _ := strings.Cut(server.Banner, "terminal:\n")
		mustBeGranted(t, shell(t, strings.Join(regexp.MustCompile(`(?m)^    .*`).FindAllString(script, -1), "\n")))
		enginetest.Check(t, server.Stop())
	}
}

func TestTheReadmesRequestsRun(t *testing.T) {
	requests := regexp.MustCompile("(?s)```sh\nKEY=[^\n]*(.*?)```")
	for _, name := range []string{"README.md", "README.zh-CN.md"} {
		server := binarytest.Serve(t, newFile(t), "--demo")
		block := requests.FindStringSubmatch(readText(t, filepath.Join(enginetest.Root(t), name)))
		const address = "http://127.0.0.1:8080"
		if block == nil || !strings.Contains(block[1], address) {
			t.Fatalf("%s has no block that begins with KEY= and calls %s", name, address)
		}
		mustBeGranted(t, shell(t, "KEY="+shownKey.FindString(server.Banner)+strings.ReplaceAll(block[1], address, server.URL)))
	}
}

func TestAKeyAloneTakesTheDemosLeaveToItsEnd(t *testing.T) {
	server := binarytest.Serve(t, newFile(t), "--demo")
	var instance flow.Instance
	enginetest.Check(t, server.Call("POST", "/instances", `{"process":"leave","by":"ann","variables":{"days":5,"manager":"bob"}}`, &instance))
	for range 2 {
		var open flow.Page[flow.Task]
		if enginetest.Check(t, server.Call("GET", "/tasks?instance="+string(instance.ID), "", &open)); len(open.Items) != 1 {
			t.Fatalf("the tasks are %+v", open.Items)
		}
		enginetest.Check(t, server.Call("POST", "/tasks/"+string(open.Items[0].ID)+"/complete", `{"variables":{"approved":true}}`, nil))
	}
	if enginetest.Check(t, server.Call("GET", "/instances/"+string(instance.ID), "", &instance)); instance.EndEvent != "granted" {
		t.Errorf("it is %+v", instance)
	}
}
