//go:build linux || darwin

package proc_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"wegate/internal/util/proc"
)

func init() {
	// parent FILE HOW starts a child, notes its pid in FILE, and stays until its
	// input ends. The child shares its output, and may leave the process group.
	roles["parent"] = func() {
		child := exec.Command(os.Args[0], "quiet")
		child.Stdout, child.Stderr = os.Stdout, os.Stderr
		child.SysProcAttr = &syscall.SysProcAttr{Setsid: os.Args[3] == "detached"}
		if child.Start() != nil || os.WriteFile(os.Args[2], []byte(strconv.Itoa(child.Process.Pid)), 0o600) != nil {
			os.Exit(1)
		}
		fmt.Println("ready")
		roles["cat"]()
	}
	roles["quiet"] = func() { time.Sleep(5 * time.Minute) }
	// gateway FILE HOW runs such a parent, and kills itself when it has read a byte.
	roles["gateway"] = func() {
		if proc.EndLeftovers(os.Args[2]+".running") != nil {
			os.Exit(1)
		}
		p, err := proc.Start(proc.Launch{Command: []string{os.Args[0], "parent", os.Args[2], os.Args[3]}, Env: os.Environ(), Dir: "/"})
		if err != nil {
			os.Exit(1)
		}
		_, _ = io.CopyN(os.Stdout, p.Stdout, int64(len("ready\n")))
		_, _ = os.Stdin.Read(make([]byte, 1))
		_ = syscall.Kill(os.Getpid(), syscall.SIGKILL)
	}
}

func pidIn(t *testing.T, file string) int {
	t.Helper()
	data, _ := os.ReadFile(file)
	pid, err := strconv.Atoi(string(data))
	if err != nil {
		t.Fatal(err)
	}
	return pid
}

func awaitEnd(t *testing.T, pid int) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		// In a container nobody may reap an orphan, which then stays a zombie.
		stat, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
		if syscall.Kill(pid, 0) != nil || strings.Contains(string(stat), ") Z ") {
			return
		}
	}
	_ = syscall.Kill(pid, syscall.SIGKILL)
	t.Fatal("the child is still running")
}

func killGateway(p *proc.Process) { _, _ = io.WriteString(p.Stdin, "x") }

// The guard may be killed together with wegate.
func TestTheNextStartEndsLeftovers(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "pid")
	leftover, bystander := exec.Command("sleep", "300"), exec.Command("sleep", "300")
	leftover.Env = []string{"WEGATE_RUN_LEFTOVER=1"}
	for _, cmd := range []*exec.Cmd{leftover, bystander} {
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = cmd.Process.Kill() })
	}
	if err := os.CopyFS(file+".running", fstest.MapFS{"LEFTOVER": {}}); err != nil {
		t.Fatal(err)
	}
	start(t, "gateway", file, "attached")
	awaitEnd(t, leftover.Process.Pid)
	if notes, _ := os.ReadDir(file + ".running"); len(notes) != 1 || notes[0].Name() == "LEFTOVER" {
		t.Errorf("the folder has %v, want only the program that runs now", notes)
	}
	_ = bystander.Process.Signal(syscall.SIGTERM)
	if err := bystander.Wait(); err == nil || !strings.Contains(err.Error(), "terminated") {
		t.Errorf("a process without the mark ended with %v", err)
	}
}

func TestNoChildIsLeft(t *testing.T) {
	for name, c := range map[string]struct {
		role, how string
		end       func(*proc.Process)
	}{
		"when its parent ends":                           {"parent", "attached", (*proc.Process).Stop},
		"when it has left the group":                     {"parent", "detached", (*proc.Process).Kill},
		"when it has left, and is not told":              {"parent", "detached", (*proc.Process).Stop},
		"when wegate itself gets a SIGKILL":              {"gateway", "attached", killGateway},
		"when it has left, and wegate dies":              {"gateway", "detached", killGateway},
		"when it has left, and its parent crashes":       {"parent", "detached", func(p *proc.Process) { _ = syscall.Kill(p.Pid(), syscall.SIGKILL) }},
		"when it has left, and its parent quits unasked": {"parent", "detached", func(p *proc.Process) { _ = p.Stdin.Close() }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := filepath.Join(t.TempDir(), "pid")
			c.end(start(t, c.role, file, c.how))
			awaitEnd(t, pidIn(t, file))
		})
	}
}

func TestRunDoesNotWaitForADaemon(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "pid")
	r, err := proc.Run(t.Context(), launch(t, "parent", file, "detached"), "all of it", 100)
	if err := syscall.Kill(pidIn(t, file), syscall.SIGKILL); err != nil {
		t.Errorf("the daemon had ended: %v", err)
	}
	if err != nil || string(r.Stdout) != "ready\nall of it" {
		t.Errorf("got %q, %v", r.Stdout, err)
	}
}

func TestMissingInterpreter(t *testing.T) {
	l := launch(t)
	l.Command = []string{"./script"}
	if err := os.WriteFile(filepath.Join(l.Dir, "script"), []byte("#!/no/such/node\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	if _, err := proc.Start(l); !errors.Is(err, proc.ErrNotFound) {
		t.Errorf("got %v", err)
	}
}
