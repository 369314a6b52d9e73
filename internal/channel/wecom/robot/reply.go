package robot

import (
	"context"
	"errors"
	"strings"
	"sync"
	"time"

	"wegate/internal/chat"
	"wegate/internal/util/i18n"
	"wegate/wecom"
)

const (
	// draftGap is the least time between two refreshes of a bubble.
	draftGap = 500 * time.Millisecond
	// answerWait is how long a bubble spins after its turn has ended.
	answerWait = 30 * time.Second
)

type messageKey struct{ chat, id string }

// reply is the one bubble that can answer a message. Its stream goes to whichever
// asks first: the answer, or Working, which later hands it on to the answer.
type reply struct {
	mu     sync.Mutex
	stream *wecom.Stream // nil once taken
	bubble *bubble       // set if Working took the stream
}

// bubble is an open stream that a goroutine of its own keeps up to date, since
// it must be closed on time whether or not Working or Send is being called.
type bubble struct {
	drafts   chan string   // holds the newest
	turnOver chan struct{} // closed when Working returns
	handOver chan *wecom.Stream
	done     chan struct{}
	// shown is the draft that the user sees. It belongs to the goroutine until done is closed.
	shown string
}

// expectAnswer notes how a message can be replied to. If WeCom repeats it, the
// newer req_id is the better one, unless a bubble is already open.
func (c *Channel) expectAnswer(key messageKey, m wecom.Message) {
	r, ok := c.replies.Get(key)
	if !ok {
		r = &reply{}
		c.replies.Put(key, r)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.bubble == nil {
		r.stream = c.robot.Reply(m.Chat, m.ReplyID)
	}
}

// Working implements [chat.Presenter].
func (c *Channel) Working(ctx context.Context, m chat.Message, drafts <-chan string) {
	b := c.openBubble(messageKey{m.Conversation.ID, m.ID})
	if b == nil {
		b = newBubble() // which nobody reads
	}
	defer close(b.turnOver)
	for {
		select {
		case draft, ok := <-drafts:
			if !ok {
				drafts = nil
			} else if strings.TrimSpace(draft) != "" {
				b.offer(draft)
			}
		case <-ctx.Done():
			return
		}
	}
}

func newBubble() *bubble {
	return &bubble{drafts: make(chan string, 1), turnOver: make(chan struct{}), handOver: make(chan *wecom.Stream), done: make(chan struct{})}
}

func (b *bubble) offer(draft string) {
	select {
	case <-b.drafts:
	default:
	}
	b.drafts <- draft
}

// openBubble returns nil if the message can have none, as after a restart.
func (c *Channel) openBubble(key messageKey) *bubble {
	r, ok := c.replies.Get(key)
	if !ok {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	stream, b := r.stream, newBubble()
	if stream == nil || r.bubble != nil || !c.spawn(func(run *run) { c.present(run, b, stream) }) {
		return nil
	}
	r.stream, r.bubble = nil, b
	return b
}

// present shows drafts until the answer takes the stream over. If none does in
// time, a closing phrase replaces the draft: a draft has passed no check, and
// would be read twice once the answer came.
func (c *Channel) present(r *run, b *bubble, stream *wecom.Stream) {
	defer close(b.done)
	finish := func(p i18n.Phrase) {
		err := stream.Finish(r.link, c.language.Say(p))
		if err != nil {
			c.log.Warn("could not close a bubble", "error", err)
		}
		if !isRefusal(err) && !errors.Is(err, wecom.ErrDisconnected) {
			b.shown = "" // it is gone, or may be
		}
	}
	expiry := time.After(wecom.StreamLife)
	drafts, turnOver := b.drafts, b.turnOver
	var rested, abandoned <-chan time.Time
	update := func(text string) (shownWhole bool) {
		drafts = nil
		if err := stream.Update(r.link, text); err != nil {
			c.log.Debug("stopped showing drafts", "error", err) // the stream may still be closed
			return false
		}
		rested = time.After(draftGap)
		return len(text) <= wecom.MaxDraftText
	}
	update(c.language.Say(thinking))
	for {
		select {
		case draft := <-drafts:
			b.shown = ""
			if update(draft) {
				b.shown = draft
			}
		case <-rested:
			drafts = b.drafts
		case <-turnOver:
			turnOver, abandoned = nil, time.After(answerWait)
		case b.handOver <- stream:
			return
		case <-abandoned:
			finish(turnEnded)
			return
		case <-expiry:
			finish(stillWorking)
			return
		case <-r.stopping:
			finish(interrupted)
			return
		}
	}
}

// takeStream returns the stream on which an answer can go, or nil, and the
// draft that the user sees now.
func (r *reply) takeStream(ctx context.Context) (stream *wecom.Stream, shown string, err error) {
	r.mu.Lock()
	stream, b := r.stream, r.bubble
	r.stream = nil
	r.mu.Unlock()
	if b == nil {
		return stream, "", nil
	}
	select {
	case stream = <-b.handOver:
		<-b.done
	case <-b.done: // stream is nil, unless it was given back
	case <-ctx.Done():
		return nil, "", ctx.Err()
	}
	return stream, b.shown, nil
}

// giveBack keeps a stream for the retry of an answer that could not be sent.
func (r *reply) giveBack(stream *wecom.Stream) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.stream = stream
}
