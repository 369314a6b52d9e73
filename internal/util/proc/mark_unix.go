//go:build linux || darwin

package proc

import (
	"bytes"
	"crypto/rand"
	"os"
	"path/filepath"
	"sync/atomic"
	"syscall"
	"time"
)

const (
	// endMarkedFlag makes this program end all that has a mark, and exit.
	endMarkedFlag = "--end-marked-processes"
	// endWait bounds the wait for killed processes, which a hung disk can hold up.
	endWait = 5 * time.Second
)

// A mark is a variable in a program's environment. Its descendants inherit it,
// so they can be found once they have lost their parent and left its session.
type mark struct {
	id   string
	note string // the file that says that the program is running, if there is one
}

// notesFolder is where marks are noted, once EndLeftovers has been called.
var notesFolder atomic.Pointer[string]

// This runs before main, so that a guard can use any program that has started one.
func init() {
	if len(os.Args) == 3 && os.Args[1] == endMarkedFlag {
		mark{id: os.Args[2]}.endAll()
		os.Exit(0)
	}
}

// EndLeftovers ends what is left of the programs that folder notes as running,
// and from now on notes programs there. Only one process may use a folder at a time.
func EndLeftovers(folder string) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	notes, err := os.ReadDir(folder)
	for _, note := range notes {
		m := mark{id: note.Name(), note: filepath.Join(folder, note.Name())}
		m.endAll()
		m.forget()
	}
	notesFolder.Store(&folder)
	return err
}

func newMark() mark {
	m := mark{id: rand.Text()}
	if folder := notesFolder.Load(); folder != nil {
		m.note = filepath.Join(*folder, m.id)
		_ = os.WriteFile(m.note, nil, 0o600) // on a full disk there is still the guard
	}
	return m
}

// variable has the id in its name, so that a program that is started by a
// marked one has both marks.
func (m mark) variable() string { return "WEGATE_RUN_" + m.id + "=1" }

func (m mark) forget() {
	if m.note != "" {
		_ = os.Remove(m.note)
	}
}

// endAll kills the marked processes until none is left, since they may fork.
func (m mark) endAll() {
	deadline := time.Now().Add(endWait)
	for m.killAll() && time.Now().Before(deadline) {
		time.Sleep(time.Millisecond)
	}
}

func (m mark) killAll() (found bool) {
	variable := []byte(m.variable())
	for _, pid := range allProcesses() {
		if pid != os.Getpid() && bytes.Contains(environmentOf(pid), variable) && syscall.Kill(pid, syscall.SIGKILL) == nil {
			found = true
		}
	}
	return found
}
