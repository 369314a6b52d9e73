//go:build linux || darwin

package proc

import (
	"os/exec"
	"strconv"
	"syscall"
)

// tree is a program and its descendants. The program leads a session of its
// own, so it has no terminal to prompt on, and Ctrl-C reaches only wegate.
type tree struct {
	pid   int
	guard *exec.Cmd // nil on a system without /bin/sh
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &tree{pid: cmd.Process.Pid, guard: startGuard(cmd.Process.Pid)}, nil
}

// startGuard starts a shell that kills the process group when its input ends,
// which happens however wegate dies. A parent-death signal reaches only the
// program itself, often a mere launcher, and macOS has none.
func startGuard(group int) *exec.Cmd {
	guard := exec.Command("/bin/sh", "-c", `read line; kill -9 "-$1"`, "wegate-guard", strconv.Itoa(group))
	guard.Env, guard.Dir = []string{}, "/"
	guard.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// guard holds the pipe open until its Wait.
	if _, err := guard.StdinPipe(); err != nil || guard.Start() != nil {
		return nil
	}
	return guard
}

// kill also finds the descendants that have left the process group, as the
// shells of coding agents do.
func (t *tree) kill() {
	_ = syscall.Kill(-t.pid, syscall.SIGSTOP) // no new children during the search
	children := childrenByParent()
	for found := children[t.pid]; len(found) > 0; found = found[1:] {
		pid := found[0]
		found = append(found, children[pid]...)
		delete(children, pid)
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	_ = syscall.Kill(-t.pid, syscall.SIGKILL)
}

// release ends what is left of the group after the program has ended.
func (t *tree) release() {
	_ = syscall.Kill(-t.pid, syscall.SIGKILL)
	if t.guard != nil {
		_ = t.guard.Process.Kill()
		_ = t.guard.Wait()
	}
}
