package proc

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wegate/internal/testkit/portable"
)

// Under these names the test binary prints its folder and arguments.
func init() {
	if name := portable.Name(); name == "show" || name == "node" {
		dir, _ := os.Getwd()
		fmt.Print(shown(dir, os.Args[1:]...))
		os.Exit(0)
	}
}

func shown(dir string, args ...string) string { return fmt.Sprintf("%s %q", dir, args) }

// desk has a project, and a folder on the PATH with the program "show".
type desk struct {
	t            *testing.T
	project, bin string
}

func newDesk(t *testing.T) desk {
	d := desk{t, portable.TempDir(t), filepath.Join(portable.TempDir(t), "R&D (工具)")}
	portable.Link(t, portable.Self(t), filepath.Join(d.bin, "show"))
	return d
}

func (d desk) run(command ...string) (string, error) {
	r, err := Run(d.t.Context(), Launch{Command: command, Env: portable.Env(d.project, d.bin), Dir: d.project}, "", 1<<20)
	return strings.TrimSpace(string(r.Stdout)), err
}

func (d desk) expect(want string, command ...string) {
	d.t.Helper()
	if got, err := d.run(command...); got != want || err != nil {
		d.t.Errorf("%q:\n got %s, %v\nwant %s", command, got, err, want)
	}
}

func TestABatchFileGetsItsArgumentsAsText(t *testing.T) {
	d := newDesk(t)
	writeBatch(t, filepath.Join(d.project, "note.cmd"), "@show %*\n")
	args := []string{"A&echo>marker.txt", "a | b < c ^ (d)", "!PATH!", "", `C:\my notes\`, "日语 学习", `A"&echo>marker.txt`}
	d.expect(shown(d.project, args...), append([]string{"./note.cmd"}, args...)...)
	if _, err := d.run("./note.cmd", "A\necho>marker.txt"); !errors.Is(err, ErrBatchArguments) {
		t.Errorf("a line break: %v", err)
	}
	if files, _ := os.ReadDir(d.project); len(files) != 1 {
		t.Errorf("the project holds %v", files)
	}
}

func TestABatchFileGetsPercentSigns(t *testing.T) {
	d := newDesk(t)
	writeBatch(t, filepath.Join(d.project, "note.cmd"), "@show %*\n")
	d.expect(shown(d.project, "%PATH%", "50%"), "./note.cmd", "%PATH%", "50%")
}

func TestAFileInTheProjectDoesNotPoseAsTheProgram(t *testing.T) {
	d := newDesk(t)
	writeBatch(t, filepath.Join(d.bin, "answer.cmd"), "@echo installed %NoDefaultCurrentDirectoryInExePath%\n")
	writeBatch(t, filepath.Join(d.project, "answer.cmd"), "@helper\n")
	writeBatch(t, filepath.Join(d.project, "helper.cmd"), "@echo in the project\n")
	d.expect("installed 1", "answer")
	d.expect("in the project", "./answer")
}

func TestTheProgramBehindAShimIsStarted(t *testing.T) {
	d := newDesk(t)
	writeBatch(t, filepath.Join(d.bin, "agent.cmd"), scriptShim)
	if _, err := d.run("agent"); !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "node is not on PATH") {
		t.Errorf("without node: %v", err)
	}
	portable.Link(t, portable.Self(t), filepath.Join(d.bin, "node"))
	const prompt = "two\nlines & \"quotes\" 100%"
	d.expect(shown(d.project, filepath.Join(d.bin, `node_modules\@a\b\cli.js`), prompt), "agent", prompt)
}

// A path that begins with \\?\ needs no server, and cmd.exe refuses it as it does \\nas.
func TestInAUNCFolderAProgramRunsOrIsRefused(t *testing.T) {
	d := newDesk(t)
	writeBatch(t, filepath.Join(d.bin, "note.cmd"), "@show\n")
	d.project = `\\?\` + d.project
	for _, command := range [][]string{{"note"}, {filepath.Join(os.Getenv("SYSTEMROOT"), "system32", "cmd.exe"), "/c", "show"}} {
		if _, err := d.run(command...); !errors.Is(err, ErrNetworkFolder) {
			t.Errorf("%q: got %v", command, err)
		}
	}
	if got, err := d.run("show"); err != nil || !strings.Contains(got, strings.TrimPrefix(d.project, `\\?\`)) {
		t.Errorf("a program: got %s, %v", got, err)
	}
}

func TestKillEndsWhatABatchFileHasStarted(t *testing.T) {
	d := newDesk(t)
	script := writeBatch(t, filepath.Join(d.project, "agent.cmd"), "@%1 pid\n")
	p, err := Start(Launch{Command: []string{script, portable.Self(t)}, Env: portable.Env(d.project, d.bin), Dir: d.project})
	if err != nil {
		t.Fatal(err)
	}
	defer p.Kill()
	var child int
	if _, err := fmt.Fscanln(p.Stdout, &child); err != nil || !portable.Running(child) {
		t.Fatalf("the child never ran: %v, %s", err, p.Stderr())
	}
	p.Kill()
	for deadline := time.Now().Add(time.Minute); portable.Running(child); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("the child still runs")
		}
	}
}
