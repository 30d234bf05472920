//go:build unix

package systemtest

import (
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/assent-bpm/assent/flow"
	. "github.com/assent-bpm/assent/internal/enginetest" //nolint:revive // it is the language of these tests
)

// database is a server of the test's own, of the kind that the suite runs on.
type database struct {
	url     string
	folder  string
	owner   *syscall.Credential // neither kind runs as root
	serve   []string
	fatal   syscall.Signal // ends it with no checkpoint
	running *exec.Cmd
}

func findProgram(name string) string {
	if path, err := exec.LookPath(name); err == nil {
		return path
	}
	for _, pattern := range []string{"/usr/lib/postgresql/*/bin/", "/usr/sbin/"} {
		if paths, _ := filepath.Glob(pattern + name); len(paths) > 0 {
			return paths[len(paths)-1]
		}
	}
	return ""
}

func newDatabase(t *testing.T) *database {
	t.Helper()
	d := &database{folder: Must(os.MkdirTemp("", "assent-database"))(t)}
	t.Cleanup(func() { d.crash(); Check(t, os.RemoveAll(d.folder)) })
	if os.Getuid() == 0 {
		nobody := Must(user.Lookup("nobody"))(t)
		uid, gid := Must(strconv.Atoi(nobody.Uid))(t), Must(strconv.Atoi(nobody.Gid))(t)
		d.owner = &syscall.Credential{Uid: uint32(uid), Gid: uint32(gid)}
		Check(t, os.Chown(d.folder, uid, gid))
	}
	port := strconv.Itoa(FreePort(t))

	var install []string
	switch data := filepath.Join(d.folder, "data"); {
	case URL() == "":
		t.Skip("SQLite has no server to restart")
	case strings.HasPrefix(URL(), "postgres"):
		d.url, d.fatal = "postgres://assent@127.0.0.1:"+port+"/postgres", syscall.SIGQUIT
		install = []string{findProgram("initdb"), "--no-sync", "-A", "trust", "-U", "assent", "-E", "UTF8", "--no-locale", "-D", data}
		// The engine must wait for the disk even where the server's default is not to.
		d.serve = []string{findProgram("postgres"), "-D", data, "-h", "127.0.0.1", "-p", port, "-k", d.folder, "-c", "synchronous_commit=off"}
	default:
		d.url, d.fatal = "mysql://root@127.0.0.1:"+port+"/test", syscall.SIGKILL
		install = []string{findProgram("mariadb-install-db"), "--no-defaults", "--auth-root-authentication-method=normal", "--datadir=" + data}
		d.serve = []string{findProgram("mariadbd"), "--no-defaults", "--datadir=" + data, "--bind-address=127.0.0.1", "--port=" + port, "--socket=" + data + "/socket"}
	}
	if install[0] == "" || d.serve[0] == "" {
		stop := t.Skip
		if os.Getenv("ASSENT_TEST_ALL") != "" {
			stop = t.Fatal
		}
		stop("the test starts a server of its own, and needs PostgreSQL's initdb or MariaDB's mariadb-install-db")
	}
	if output, err := d.command(install).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	d.start(t)
	return d
}

func (d *database) command(args []string) *exec.Cmd {
	command := exec.Command(args[0], args[1:]...)
	command.Dir, command.SysProcAttr = d.folder, &syscall.SysProcAttr{Credential: d.owner}
	return command
}

func (d *database) start(t *testing.T) {
	t.Helper()
	command := d.command(d.serve)
	Check(t, command.Start())
	d.running = command
	db := Connect(t, d.url)
	Eventually(t, "the database answered", func() bool { return db.Ping() == nil })
	Check(t, db.Close())
}

func (d *database) crash() {
	if d.running != nil {
		_ = d.running.Process.Signal(d.fatal) // it may have gone already
		_ = d.running.Wait()
		d.running = nil
	}
}

func TestTheDatabaseCrashes(t *testing.T) {
	db := newDatabase(t)
	engine, server := prepare(t, db.url, threeSteps), serve(t, db.url)
	l := load{databaseMayFail: true}
	l.start(t, server)
	for range 2 {
		l.progresses(t)
		db.crash()
		db.start(t)
	}
	l.progresses(t)
	l.finish(t, engine, db.url)

	// Every connection in both pools is now dead, and no caller may notice.
	started := Must(engine.Instances.Start(t.Context(), flow.Start{Process: "steps"}))(t)
	db.crash()
	db.start(t)
	next := Must(engine.Tasks.Complete(t.Context(), started.Tasks[0].ID, flow.Completion{}))(t)
	Check(t, server.Call("POST", "/tasks/"+string(next.Tasks[0].ID)+"/complete", "{}", nil))
}
