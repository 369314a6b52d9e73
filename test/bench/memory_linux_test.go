package bench

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"
)

// memory is the most that a process was seen to use, in KB. Private memory is
// resident memory without the clean pages of files, such as the binary's.
type memory struct{ resident, private float64 }

// sample reports false once the process has ended.
func (m *memory) sample(pid int) (running bool) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	field := func(name string) (kb float64) {
		_, value, _ := strings.Cut(string(status), name+":")
		_, _ = fmt.Sscan(value, &kb) // a process that has ended has no such field
		return kb
	}
	resident := field("VmHWM")
	m.resident = max(m.resident, resident)
	m.private = max(m.private, field("RssAnon"))
	return resident > 0
}

// watchCommand runs a command, and samples it until it ends. The figure from wait4
// would include this process, from before the exec.
func (m *memory) watchCommand(b *testing.B, cmd *exec.Cmd) {
	check(b, cmd.Start())
	for m.sample(cmd.Process.Pid) {
		time.Sleep(200 * time.Microsecond)
	}
	check(b, cmd.Wait())
}

func (m *memory) report(b *testing.B) {
	if m.private == 0 {
		b.Fatal("the process's memory was never seen")
	}
	b.ReportMetric(m.resident/1024, "peak-MB")
	b.ReportMetric(m.private/1024, "private-MB")
}
