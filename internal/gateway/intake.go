package gateway

import (
	"errors"
	"fmt"
	"runtime/debug"
	"strings"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/chat"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// maxRestarts is how many starts of wegate may find a message unrouted before
// it is taken for the cause, and set aside.
const maxRestarts = 5

// arrival is one message on its way in, under one version of the rules.
type arrival struct {
	*Gateway
	store.Message
	rules *access.Rules
	who   access.Caller
	// media are the sender's pictures and files that wait for this message's words.
	media []store.Message
	// postscript is added to its reply.
	postscript string
}

// takeIn is the work of a conversation's intake lane: it takes the unrouted
// messages in their order of arrival.
func (g *Gateway) takeIn(c chat.Conversation) time.Duration {
	defer g.Outbox.Resume(c) // c has written, which lifts a hold; but /more looks first
	again, err := g.takeAll(c)
	if err != nil {
		g.Log.Error("messages wait, because the store has failed", "conversation", c, "error", err)
		return afterFault
	}
	return again
}

func (g *Gateway) takeAll(c chat.Conversation) (again time.Duration, err error) {
	messages, err := g.Store.OpenMessages(c, store.Unrouted)
	if err != nil || len(messages) == 0 {
		return 0, err
	}
	restarted := messages[0].Restarts > 0
	if messages[0].Restarts >= maxRestarts {
		if err := g.arrival(messages[0]).setAside(errors.New("wegate stopped each time it met the message")); err != nil {
			return 0, err
		}
		messages = messages[1:]
	}
	waiting := captions{wait: g.Rules().WeChat.CaptionWait}
	for _, m := range messages {
		if err := g.runBare(waiting.overdueAt(m.SentAt)); err != nil {
			return 0, err
		}
		if err := g.arrival(m).take(&waiting); err != nil {
			return 0, err
		}
	}
	overdue, again := waiting.overdueNow(g.listeningSince)
	if err := g.runBare(overdue); err != nil || again == 0 || !restarted {
		return again, err
	}
	// What still waits, waits for a caption, and is not what brought wegate down.
	return again, g.Store.Write(func(tx *store.Tx) error { return tx.ClearRestarts(c) })
}

func (g *Gateway) arrival(m store.Message) *arrival {
	rules := g.Rules()
	return &arrival{Gateway: g, Message: m, rules: rules, who: rules.Caller(m.Conversation, m.Sender)}
}

// runBare routes media for which no caption came.
func (g *Gateway) runBare(groups [][]store.Message) error {
	for _, media := range groups {
		a := g.arrival(media[len(media)-1])
		a.media = media[:len(media)-1]
		if err := a.route(a.Text); err != nil {
			return err
		}
	}
	return nil
}

// take decides what one message is. Its error is the store's.
func (a *arrival) take(waiting *captions) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = a.setAside(fmt.Errorf("panic: %v\n%s", p, debug.Stack()))
		}
	}()
	if a.who.DefaultProject() == "" {
		return a.turnAway()
	}
	a.Dock.Fetch(a.Message, a.rules.MaxAttachment)
	cmd, args, isCommand := a.command()
	switch {
	case isCommand && cmd.takes != captioned:
		return a.obey(cmd, args)
	case a.Unreadable && wordless(a.Message) && len(a.Attachments) == 0:
		return a.reply(a.say(sayUnreadable), nil)
	case wordless(a.Message) && len(a.Attachments) > 0 && !a.requestReply(a.Message):
		waiting.add(a.Message)
		return nil
	}
	if job := a.rules.JobFor(a.who, a.Text); job != nil && !isCommand && len(a.Attachments) == 0 {
		return a.Jobs.StartOnMessage(job, a.Message.Message, a.leaveToJob)
	}
	a.media = waiting.claim(a.Sender)
	if isCommand {
		return a.obey(cmd, args)
	}
	return a.route(a.Text)
}

func wordless(m store.Message) bool { return strings.TrimSpace(m.Text) == "" }

// requestReply reports whether m's sender waits for exactly one answer to it.
func (g *Gateway) requestReply(m store.Message) bool {
	channel := g.Channel(m.Channel)
	return channel != nil && channel.Limits().RequestReply
}

func (a *arrival) say(p i18n.Phrase, args ...any) string { return a.rules.Language.Say(p, args...) }

// reply answers the message without a turn, and closes it. If also is not nil,
// it commits together with the answer.
func (a *arrival) reply(text string, also func(*store.Tx) error) error {
	return a.close(outbox.Post{Text: agent.Paragraphs(text, a.postscript)}, also)
}

func (a *arrival) close(p outbox.Post, also func(*store.Tx) error) error {
	p.To, p.Purpose, p.InReplyTo, p.Text = a.Conversation, chat.Answer, a.ID, a.Secrets.Clean(p.Text)
	closed := append(a.media[:len(a.media):len(a.media)], a.Message)
	_, err := a.Outbox.Send(p, func(tx *store.Tx) error {
		for _, m := range closed {
			m.State = store.Done
			if err := tx.SetMessage(m); err != nil {
				return err
			}
		}
		if also == nil {
			return nil
		}
		return also(tx)
	})
	for _, m := range closed {
		if err == nil && len(m.Attachments) > 0 {
			a.Dock.Drop(m.Row)
		}
	}
	return err
}

// turnAway closes a stranger's message, and says once how to be admitted.
func (a *arrival) turnAway() error {
	told, err := a.Store.WasRefused(a.Conversation)
	if err != nil {
		return err
	}
	post := outbox.Post{Failure: chat.NotAdmitted}
	if !told || a.requestReply(a.Message) {
		a.Log.Warn("turned away a conversation that reaches no project", "conversation", a.Conversation)
		post.Text = a.say(sayNotAdmitted, a.Conversation.String())
		if !a.InGroup() {
			post.Text += "\n\n" + a.say(sayIfOwner)
		}
	}
	return a.close(post, func(tx *store.Tx) error { return tx.Refuse(a.Conversation, time.Now()) })
}

// setAside closes a message that wegate cannot handle, so that it blocks nothing.
func (a *arrival) setAside(cause error) error {
	a.Log.Error("set a message aside", "conversation", a.Conversation, "message", a.Row, "error", cause)
	post := outbox.Post{Failure: string(failure.Other)}
	if a.who.DefaultProject() != "" {
		post.Text = a.say(saySetAside, i18n.Clip(a.Text, 40))
	}
	return a.close(post, func(tx *store.Tx) error { return tx.ClearRestarts(a.Conversation) })
}
