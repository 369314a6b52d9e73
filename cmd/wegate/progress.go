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

// progress is a line on standard error that says what long work is doing. It
// uses no escape codes, which an old Windows console would print.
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
	if isTerminal(os.Stdout) && isTerminal(os.Stderr) && !wantsJSON(cmd) {
		p.language = languageFor(os.Stderr)
		p.drawing.Go(p.draw)
	}
	return p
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
	filled := 0
	for frame := 0; ; frame++ {
		line := fitTerminal(fmt.Sprintf("%c %s", spinner[frame%len(spinner)], p.current()))
		fmt.Fprint(os.Stderr, "\r", pad(line, filled))
		filled = uniseg.StringWidth(line)
		select {
		case <-ticker.C:
		case <-p.stopped:
			fmt.Fprint(os.Stderr, "\r", pad("", filled), "\r")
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
