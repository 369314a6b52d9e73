//go:build linux || darwin

package proc

import (
	"os"
	"os/exec"
	"strconv"
	"syscall"
)

// tree is a program and its descendants. The program leads a session of its
// own, so it has no terminal to prompt on, and Ctrl-C reaches only wegate.
type tree struct {
	pid         int
	descendants []int // as of the last remember
	mark        mark
	guard       *exec.Cmd // nil on a system without /bin/sh
}

func startTree(cmd *exec.Cmd) (*tree, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	dieWithParent(cmd.SysProcAttr)
	m := newMark()
	cmd.Env = append(cmd.Env, m.variable())
	if err := cmd.Start(); err != nil {
		m.forget()
		return nil, err
	}
	return &tree{pid: cmd.Process.Pid, mark: m, guard: startGuard(cmd.Process.Pid, m)}, nil
}

// startGuard starts a shell that kills the process group, and then all that has
// the mark, when its input ends, which happens however wegate dies. A parent-death
// signal reaches only the program itself, often a mere launcher, and macOS has none.
func startGuard(group int, m mark) *exec.Cmd {
	self, _ := os.Executable() // without it, the next start ends them
	guard := exec.Command("/bin/sh", "-c", `read line; kill -9 "-$1"; shift; exec "$@"`,
		"wegate-guard", strconv.Itoa(group), self, endMarkedFlag, m.id)
	guard.Env, guard.Dir = []string{}, "/"
	guard.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	// guard holds the pipe open until its Wait.
	if _, err := guard.StdinPipe(); err != nil || guard.Start() != nil {
		return nil
	}
	return guard
}

// remember notes the descendants, since those that have left the process
// group, as the shells of coding agents do, cannot be found once it has ended.
func (t *tree) remember() {
	children := childrenByParent()
	t.descendants = children[t.pid]
	for i := 0; i < len(t.descendants); i++ {
		pid := t.descendants[i]
		t.descendants = append(t.descendants, children[pid]...)
		delete(children, pid)
	}
}

func (t *tree) kill() {
	_ = syscall.Kill(-t.pid, syscall.SIGSTOP) // no new children during the search
	t.remember()
	_ = syscall.Kill(-t.pid, syscall.SIGKILL)
}

// release ends what is left after the program has ended.
func (t *tree) release(crashed bool) {
	_ = syscall.Kill(-t.pid, syscall.SIGKILL)
	for _, pid := range t.descendants {
		_ = syscall.Kill(pid, syscall.SIGKILL)
	}
	if crashed {
		t.mark.endAll()
	}
	t.mark.forget()
	if t.guard != nil {
		_ = t.guard.Process.Kill()
		_ = t.guard.Wait()
	}
}
