package proc

import (
	"syscall"

	"golang.org/x/sys/unix"
)

func dieWithParent(*syscall.SysProcAttr) {}

func childrenByParent() map[int][]int {
	children := map[int][]int{}
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	for _, p := range all {
		parent := int(p.Eproc.Ppid)
		children[parent] = append(children[parent], int(p.Proc.P_pid))
	}
	return children
}

func allProcesses() (pids []int) {
	for _, children := range childrenByParent() {
		pids = append(pids, children...)
	}
	return pids
}

// environmentOf returns the arguments too, and nothing for a process that has
// ended or is another user's.
func environmentOf(pid int) []byte {
	data, _ := unix.SysctlRaw("kern.procargs2", pid)
	return data
}
