package daemon

import (
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// shedStartUp unmaps the pages of the binary that start-up has touched. The
// libraries' initialisers run once, yet make most of the program resident. What
// a turn needs comes back from the page cache when it is first used.
func shedStartUp() {
	self, err := os.Executable()
	smaps, _ := os.ReadFile("/proc/self/smaps") // without it there is nothing to do
	var from, to uintptr
	readOnly := false
	for line := range strings.Lines(string(smaps)) {
		var mode string
		if size, found := strings.CutPrefix(line, "Anonymous:"); found {
			// A page that was ever written, as by relocation, could not come back.
			if readOnly && strings.TrimSpace(size) == "0 kB" {
				_, _, _ = unix.Syscall(unix.SYS_MADVISE, from, to-from, unix.MADV_DONTNEED) // only advice
			}
			readOnly = false
		} else if err == nil && strings.HasSuffix(line, " "+self+"\n") {
			n, _ := fmt.Sscanf(line, "%x-%x %s", &from, &to, &mode)
			readOnly = n == 3 && !strings.Contains(mode, "w")
		}
	}
}
