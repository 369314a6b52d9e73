package dispatch

import (
	"context"
	"time"

	"wegate/internal/chat"
	"wegate/internal/turn"
)

const (
	// presenterGrace is how long an answer waits for "typing" to be taken down.
	presenterGrace = 200 * time.Millisecond
	// draftGap is the least time between two drafts. Each is the whole answer so
	// far, so one for every chunk would cost the square of the answer's length.
	draftGap = 30 * time.Millisecond
)

// presentation shows a turn's events on its channel, if that can show any.
type presentation struct {
	subscriber turn.Subscriber
	// stop takes the presentation down. Calling it again does no harm.
	stop func()
}

func (d *Dispatcher) present(t *chatTurn) presentation {
	m := t.last()
	presenter, ok := d.opts.Channel(m.Channel).(chat.Presenter)
	if !ok {
		return presentation{subscriber: func(turn.Event) {}, stop: func() {}}
	}
	ctx, cancel := context.WithCancel(context.Background())
	feed := &draftFeed{opening: t.opening(), latest: make(chan turn.Drafted, 1), drafts: make(chan string)}
	done := make(chan struct{})
	d.presenters.Go(func() { feed.run(ctx) })
	d.presenters.Go(func() {
		defer close(done)
		presenter.Working(ctx, m.Message, feed.drafts)
	})
	stop := func() {
		if ctx.Err() != nil {
			return
		}
		cancel()
		select {
		case <-done:
		case <-time.After(presenterGrace):
		}
	}
	return presentation{subscriber: feed.observe, stop: stop}
}

// draftFeed passes drafts to a channel no faster than it reads them.
type draftFeed struct {
	opening string
	latest  chan turn.Drafted // holds only the newest
	drafts  chan string
}

func (f *draftFeed) observe(event turn.Event) {
	drafted, ok := event.(turn.Drafted)
	if !ok {
		return
	}
	select {
	case <-f.latest:
	default:
	}
	f.latest <- drafted
}

func (f *draftFeed) run(ctx context.Context) {
	for {
		var drafted turn.Drafted
		select {
		case drafted = <-f.latest:
		case <-ctx.Done():
			return
		}
		select {
		case f.drafts <- f.opening + drafted.Text():
		case <-ctx.Done():
			return
		}
		select {
		case <-time.After(draftGap):
		case <-ctx.Done():
			return
		}
	}
}
