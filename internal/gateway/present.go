package gateway

import (
	"context"
	"time"

	"wegate/internal/chat"
)

// presenterGrace is how long an answer waits for "typing" to be taken down.
const presenterGrace = 200 * time.Millisecond

// presentation shows a turn in progress, on a channel that can.
type presentation struct {
	label  string
	drafts chan string // holds only the latest
	cancel context.CancelFunc
	done   chan struct{}
}

func (x *exchange) present() *presentation {
	m := x.last()
	presenter, ok := x.Channel(m.Channel).(chat.Presenter)
	if !ok {
		return nil
	}
	ctx, cancel := context.WithCancel(context.Background())
	p := &presentation{label: x.opening(), drafts: make(chan string, 1), cancel: cancel, done: make(chan struct{})}
	x.showing.Go(func() {
		defer close(p.done)
		if line, err := x.Store.SendWindow(m.Conversation); err == nil {
			m.ReplyToken = line.ReplyToken
		}
		presenter.Working(ctx, m.Message, p.drafts)
	})
	return p
}

// draft offers the answer so far. It has one caller at a time.
func (p *presentation) draft(text string) {
	select {
	case <-p.drafts:
	default:
	}
	p.drafts <- p.label + text
}

func (p *presentation) stop() {
	if p == nil || p.cancel == nil {
		return
	}
	p.cancel()
	p.cancel = nil
	select {
	case <-p.done:
	case <-time.After(presenterGrace):
	}
}
