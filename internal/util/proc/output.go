package proc

import (
	"io"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode/utf8"

	"wegate/internal/util/textfile"
)

const (
	// maxTail is how much of standard error is kept.
	maxTail = 4 << 10
	// drainWait is how long in all a pipe is waited on after its program has
	// ended. It matters only if a daemon was left holding the other end.
	drainWait = time.Second
)

// output is the reading end of a program's pipe.
type output struct {
	file   *os.File
	ended  atomic.Bool
	waited time.Duration // in Read, since the end; a slow reader loses nothing
}

// drain says that the program has ended. Windows has no deadlines on pipes, and
// needs none, since no child escapes its job.
func (o *output) drain() {
	o.ended.Store(true)
	_ = o.file.SetReadDeadline(time.Now().Add(drainWait))
}

func (o *output) Read(b []byte) (int, error) {
	if o.ended.Load() {
		start := time.Now()
		_ = o.file.SetReadDeadline(start.Add(drainWait - o.waited))
		defer func() { o.waited += time.Since(start) }()
	}
	n, err := o.file.Read(b)
	if err != nil {
		_ = o.file.Close()
		return n, io.EOF
	}
	return n, nil
}

// tail keeps the last maxTail bytes written to it.
type tail struct {
	mu   sync.Mutex
	last []byte
}

func (t *tail) Write(b []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.last = append(t.last, b...)
	if extra := len(t.last) - maxTail; extra > 0 {
		t.last = append(t.last[:0], fromWholeCharacter(t.last[extra:])...)
	}
	return len(b), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text, _ := textfile.Decode(t.last)
	return strings.TrimSpace(text)
}

// fromWholeCharacter drops what a cut has left of a character of UTF-8, which
// would make the line look as if it were in another encoding.
func fromWholeCharacter(cut []byte) []byte {
	for skipped := range utf8.UTFMax {
		if utf8.Valid(cut[skipped:]) {
			return cut[skipped:]
		}
	}
	return cut
}
