package main

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"
	"github.com/spf13/cobra"
	"golang.org/x/term"

	"wegate/internal/util/i18n"
)

const progressInterval = 150 * time.Millisecond

// progress is a line on standard error that says what long work is doing.
type progress struct {
	language i18n.Language
	stopped  chan struct{}
	drawing  sync.WaitGroup

	mu   sync.Mutex
	text i18n.Text
}

// startProgress shows text until stop is called, which must be before the
// command prints anything. In a pipe, or with --json, it shows nothing.
func startProgress(cmd *cobra.Command, text i18n.Text) *progress {
	p := &progress{stopped: make(chan struct{}), text: text}
	if showsProgress(cmd) {
		p.language = languageFor(os.Stderr)
		p.drawing.Go(p.draw)
	}
	return p
}

func showsProgress(cmd *cobra.Command) bool {
	return isTerminal(os.Stdout) && isTerminal(os.Stderr) && !wantsJSON(cmd)
}

// withProgress shows text while work runs.
func withProgress[T any](cmd *cobra.Command, text i18n.Text, work func(*progress) (T, error)) (T, error) {
	p := startProgress(cmd, text)
	defer p.stop()
	return work(p)
}

// set replaces the text. Any goroutine may call it.
func (p *progress) set(text i18n.Text) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.text = text
}

// stop erases the line.
func (p *progress) stop() {
	close(p.stopped)
	p.drawing.Wait()
}

func (p *progress) draw() {
	const spinner = `|/-\`
	ticker := time.NewTicker(progressInterval)
	defer ticker.Stop()
	defer showProgressLine("")
	for frame := 0; ; frame++ {
		showProgressLine(fitTerminal(fmt.Sprintf("%c %s", spinner[frame%len(spinner)], p.current())))
		select {
		case <-ticker.C:
		case <-p.stopped:
			return
		}
	}
}

func (p *progress) current() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return oneLine(withoutControls(p.text.In(p.language)))
}

// fitTerminal cuts a line so that it does not wrap: a carriage return goes back only one row.
func fitTerminal(line string) string {
	room, _, err := term.GetSize(int(os.Stderr.Fd()))
	if err != nil || room == 0 {
		room = 80
	}
	var fitted strings.Builder
	for letters := uniseg.NewGraphemes(line); letters.Next() && letters.Width() < room; room -= letters.Width() {
		fitted.WriteString(letters.Str())
	}
	return fitted.String()
}

// progressLine guards the last row of the terminal, which progress and the log share.
var progressLine struct {
	sync.Mutex
	cells int // that the progress fills
}

// showProgressLine writes over the last line, and leaves the cursor at its
// start if the new one is empty.
func showProgressLine(line string) {
	progressLine.Lock()
	defer progressLine.Unlock()
	showProgressLineLocked(line)
}

// showProgressLineLocked uses no escape codes, which an old Windows console would print.
func showProgressLineLocked(line string) {
	if line == "" && progressLine.cells == 0 {
		return
	}
	fmt.Fprint(os.Stderr, "\r", pad(line, progressLine.cells))
	if line == "" {
		fmt.Fprint(os.Stderr, "\r")
	}
	progressLine.cells = uniseg.StringWidth(line)
}

// logWriter is standard error. It erases any progress first, which is then drawn again below.
type logWriter struct{}

func (logWriter) Write(text []byte) (int, error) {
	progressLine.Lock()
	defer progressLine.Unlock()
	showProgressLineLocked("")
	return os.Stderr.Write(text)
}
