package acp

import (
	"strings"
	"time"
)

const (
	watchEvery = time.Second            // how often Options.Stuck is asked about a silence
	stderrLag  = 300 * time.Millisecond // how far standard error may trail a response
)

// watch ends the turn once Options.Stuck finds that the agent waits in vain.
func (t *turn) watch(sessionID string) {
	stuck := t.conn.options.Stuck
	if stuck == nil {
		return
	}
	t.work.Go(func() {
		ticker := time.NewTicker(watchEvery)
		defer ticker.Stop()
		for {
			select {
			case <-t.ctx.Done():
				return
			case <-ticker.C:
			}
			t.mu.Lock()
			since := t.heard
			t.mu.Unlock()
			if time.Since(since) < watchEvery {
				continue
			}
			if err := stuck(Silence{sessionID, since, t.conn.proc.Stderr()}); err != nil {
				t.stop(err)
			}
		}
	})
}

// ending describes a turn that is over.
func (t *turn) ending(reply string, counted bool) Ending {
	e := Ending{Reply: reply, Counted: counted, Midway: t.paused && !counted}
	if e.Midway {
		early := t.stderr() // which later output may push out
		time.Sleep(stderrLag)
		e.Stderr = early + "\n" + t.stderr()
	}
	return e
}

// stderr returns the end of what the agent has printed since the turn began.
func (t *turn) stderr() string {
	// Only the end of the output is kept, so the place is found by its last words.
	const landmark = 512
	now := t.conn.proc.Stderr()
	if _, after, found := strings.Cut(now, t.printed[max(0, len(t.printed)-landmark):]); found {
		return after
	}
	return now
}
