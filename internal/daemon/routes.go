package daemon

import (
	"cmp"
	"context"
	"strings"
	"time"

	"wegate/internal/chat"
	"wegate/internal/daemon/control"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// The calls that commands make to the daemon.
const (
	ChatRoute   control.Route[string, chat.Outgoing]       = "chat"
	SendRoute   control.Route[SendRequest, store.Delivery] = "send"
	StatusRoute control.Route[StatusRequest, Status]       = "status"
	// LinkRoute stores an account, and returns it as stored, without its token.
	LinkRoute control.Route[store.Account, Account] = "link"
	// reconnectRoute follows a login that has kept the stored account.
	reconnectRoute control.Route[struct{}, struct{}] = "reconnect"
	catchUpRoute   control.Route[struct{}, struct{}] = "catch-up"
	// UnlinkRoute takes an account's name, or "" for the only one, and returns the name.
	UnlinkRoute control.Route[string, string] = "unlink"
)

func (h *Daemon) addRoutes() {
	ChatRoute.HandleStream(&h.control, h.terminal.Say)
	SendRoute.Handle(&h.control, h.send)
	StatusRoute.Handle(&h.control, h.answerStatus)
	LinkRoute.Handle(&h.control, func(_ context.Context, a store.Account) (Account, error) { return h.Link(a) })
	reconnectRoute.Handle(&h.control, func(context.Context, struct{}) (struct{}, error) { return struct{}{}, h.reconnect() })
	greetRoute.Handle(&h.control, func(context.Context, struct{}) (struct{}, error) { return struct{}{}, h.oweGreeting() })
	catchUpRoute.Handle(&h.control, func(context.Context, struct{}) (struct{}, error) { return struct{}{}, h.catchUp() })
	UnlinkRoute.Handle(&h.control, func(_ context.Context, name string) (string, error) { return h.unlink(name) })
	cutOffRoute.Handle(&h.control, h.cutOff)
	ReplyTokensRoute.Handle(&h.control, h.takeReplyTokens)
}

// SendRequest is a message from a script.
type SendRequest struct {
	To    string   `json:"to"` // as for a job's notify; empty for the owner
	Text  string   `json:"text"`
	Files []string `json:"files"` // absolute
}

// sendPatience is how long `wegate send` waits through pacing and passing faults.
const sendPatience = 10 * time.Second

func (h *Daemon) send(ctx context.Context, req SendRequest) (store.Delivery, error) {
	rules := h.Rules()
	target, err := rules.ParseTarget(cmp.Or(req.To, "owner"))
	if err != nil {
		return store.Delivery{}, err
	}
	to, err := rules.Address(target)
	if err != nil {
		return store.Delivery{}, err
	}
	if strings.TrimSpace(req.Text) == "" && len(req.Files) == 0 {
		return store.Delivery{}, i18n.Errorf(sayNothingToSend)
	}
	post := h.outbox.Prepare(outbox.Post{To: to, Purpose: chat.Notice, Text: h.secrets.Clean(req.Text), Files: req.Files})
	if post.Omitted != nil {
		h.outbox.Discard(post)
		return store.Delivery{}, i18n.Errorf(sayNotSent, post.Omitted)
	}
	if err := h.outbox.Commit(nil, post); err != nil {
		return store.Delivery{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, sendPatience)
	defer cancel()
	h.outbox.Flush(ctx, to)
	delivery, err := h.store.Delivery(post.Post)
	if delivery.State == store.Waiting {
		delivery.Detail = cmp.Or(delivery.Detail, "it is queued behind other sends")
		if !h.serving {
			delivery.Detail += "; it is stored, and goes out once `wegate start` runs"
		}
	}
	return delivery, err
}

var (
	sayNothingToSend = i18n.Phrase{
		ZH: "没有可发送的内容：请给出文字，或者用 --file",
		EN: "there is nothing to send: give some text, or --file",
	}
	sayNotSent = i18n.Phrase{ZH: "什么都没发出：%w", EN: "nothing was sent: %w"}
)
