package dispatch

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
)

const (
	// keptSends is how many sends of a budget no progress line takes: one for an
	// approval, and three for the answer.
	keptSends = 4
	// namedFiles is how many changed files a progress line names.
	namedFiles = 3
)

var (
	sayProgress     = i18n.Phrase{ZH: "⏳ 已经做了 %s，%s。", EN: "⏳ Working for %s, now %s."}
	sayThinking     = i18n.Phrase{ZH: "正在思考", EN: "thinking"}
	sayStarting     = i18n.Phrase{ZH: "还在排队和准备", EN: "waiting to start"}
	sayAwaitingYou  = i18n.Phrase{ZH: "正在等你回复上面的请求", EN: "waiting for your answer to the request above"}
	sayChangedSoFar = i18n.Phrase{ZH: "已改动：%s", EN: " Changed so far: %s"}
	sayAndMore      = i18n.Phrase{ZH: "%s 等 %d 个文件", EN: "%s, %d files in all"}
	sayUsing        = i18n.Phrase{ZH: "正在使用 %s", EN: "using %s"}

	sayDoing = map[agent.ToolKind]i18n.Phrase{
		agent.Read:    {ZH: "正在读 %s", EN: "reading %s"},
		agent.Edit:    {ZH: "正在改 %s", EN: "changing %s"},
		agent.Execute: {ZH: "正在运行 %s", EN: "running %s"},
	}
)

// progress is how far a turn has come.
type progress struct {
	began time.Time

	mu       sync.Mutex
	prompted bool
	position int // of the latest call
	latest   agent.ToolCall
	changed  []string // names of files, without their folders
	seen     map[string]bool
}

func (p *progress) observe(event turn.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch e := event.(type) {
	case turn.Prompted:
		p.prompted = true
	case turn.CallChanged:
		if e.Position >= p.position {
			p.position, p.latest = e.Position, e.Call
		}
		if e.Call.Kind == agent.Edit && e.Call.Status == agent.Completed {
			p.noteChangedLocked(e.Call.Paths)
		}
	}
}

func (p *progress) noteChangedLocked(paths []string) {
	if p.seen == nil {
		p.seen = map[string]bool{}
	}
	for _, path := range paths {
		if !p.seen[path] {
			p.seen[path] = true
			p.changed = append(p.changed, filepath.Base(path))
		}
	}
}

// line says how long the turn has run, what it is doing and what it has changed.
func (p *progress) line(lang i18n.Language, awaitsPerson bool) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	doing := lang.Say(sayThinking)
	switch {
	case awaitsPerson:
		doing = lang.Say(sayAwaitingYou)
	case !p.prompted:
		doing = lang.Say(sayStarting)
	case p.latest.Status == agent.Running:
		doing = describeWork(lang, p.latest)
	}
	line := lang.Say(sayProgress, lang.Duration(time.Since(p.began)), doing)
	if len(p.changed) == 0 {
		return line
	}
	names := strings.Join(p.changed[:min(len(p.changed), namedFiles)], ", ")
	if len(p.changed) > namedFiles {
		names = lang.Say(sayAndMore, names, len(p.changed))
	}
	return line + lang.Say(sayChangedSoFar, names)
}

func describeWork(lang i18n.Language, c agent.ToolCall) string {
	phrase, known := sayDoing[c.Kind]
	subject := c.String()
	switch {
	case c.Command != "":
		phrase = sayDoing[agent.Execute]
	case known && len(c.Paths) > 0:
		subject = filepath.Base(c.Paths[0])
	default:
		phrase = sayUsing
	}
	subject = i18n.Clip(strings.Join(strings.Fields(subject), " "), 40)
	return lang.Say(phrase, "`"+strings.ReplaceAll(subject, "`", "'")+"`")
}

// Progress returns a line on the turn that began with a message, or "" if that is over.
func (d *Dispatcher) Progress(row int64) string {
	for _, t := range d.running.all() {
		if t.first.Row == row {
			return d.progressLine(t)
		}
	}
	return ""
}

func (d *Dispatcher) progressLine(t *chatTurn) string {
	return Label(t.caller, t.first.Plan.Project) + t.progress.line(t.rules.Language, d.awaitsPerson(t))
}

func (d *Dispatcher) awaitsPerson(t *chatTurn) bool {
	for _, request := range d.opts.Approvals.Open(t.caller.Conversation) {
		if request.Project == t.first.Plan.Project {
			return true
		}
	}
	return false
}

// reportProgress sends a line after progress_after, and then at intervals that double,
// until stop is called. That withdraws any line which has not gone out.
func (d *Dispatcher) reportProgress(t *chatTurn) (stop func()) {
	if t.requestReply || t.rules.ProgressAfter == 0 {
		return func() {}
	}
	ctx, cancel := context.WithCancel(t.scheduled.Context())
	var reporter sync.WaitGroup
	reporter.Go(func() {
		for wait := t.rules.ProgressAfter; ; wait *= 2 {
			select {
			case <-time.After(wait):
			case <-ctx.Done():
				return
			}
			if post := d.sendProgress(t); post != "" {
				defer d.opts.Store.WriteLater(func(tx *store.Tx) error { return tx.Withdraw(post) })
			}
		}
	})
	return func() {
		cancel()
		reporter.Wait()
	}
}

// sendProgress sends a line, unless the turn waits for the person, or the line would
// wait itself or take a send that is kept. It returns the post, or "".
func (d *Dispatcher) sendProgress(t *chatTurn) string {
	c := t.caller.Conversation
	channel := d.opts.Channel(t.first.Channel)
	window, windowErr := d.opts.Store.SendWindow(c)
	waiting, err := d.opts.Store.WaitingSends(c)
	if err != nil || windowErr != nil || channel == nil || len(waiting) > 0 || window.Held || d.awaitsPerson(t) {
		return ""
	}
	if budget := channel.Limits().Budget; budget > 0 && budget-window.Spent <= keptSends {
		return ""
	}
	post, err := d.opts.Outbox.Send(outbox.Post{To: c, Purpose: chat.Notice, Text: d.progressLine(t), Project: t.first.Plan.Project}, nil)
	if err != nil {
		d.opts.Log.Warn("a progress line could not be stored", "conversation", c, "error", err)
	}
	return post
}
