package ilink

import (
	"context"
	"fmt"
)

// Outgoing is one bubble: text or one uploaded file.
type Outgoing struct {
	To string
	// ClientID must be unique, and the same on a retry: the server then shows
	// the message only once.
	ClientID     string
	ContextToken string // from the user's newest message

	Text  string // Markdown
	Media *Media // from Upload, in place of Text
}

// Send makes one attempt, and returns the id by which the message can be
// quoted. Without an id the message was accepted but may never be shown;
// sending it again does not help.
func (c *Client) Send(ctx context.Context, out Outgoing) (messageID string, err error) {
	const op = "sendmessage"
	item, err := out.item()
	if err != nil {
		return "", c.failed(op, err)
	}
	type message struct {
		From         string     `json:"from_user_id"`
		To           string     `json:"to_user_id"`
		ClientID     string     `json:"client_id"`
		Type         int        `json:"message_type"`
		State        int        `json:"message_state"`
		ContextToken string     `json:"context_token,omitempty"`
		Items        []wireItem `json:"item_list"`
	}
	body := struct {
		Message message `json:"msg"`
		envelope
	}{message{
		To: out.To, ClientID: out.ClientID, ContextToken: out.ContextToken,
		Type: fromBot, State: stateFinished, Items: []wireItem{item},
	}, c.envelope()}
	var resp struct {
		status
		ID id `json:"message_id"`
	}
	if err := c.call(ctx, request{op: op, body: body}, &resp); err != nil {
		return "", err
	}
	return string(resp.ID), nil
}

func (out Outgoing) item() (wireItem, error) {
	switch {
	case out.To == "" || out.ClientID == "":
		return wireItem{}, fmt.Errorf("%w: it needs a recipient and a client id", ErrInvalid)
	case (out.Text == "") == (out.Media == nil):
		return wireItem{}, fmt.Errorf("%w: it needs either text or media", ErrInvalid)
	case out.Media != nil:
		return out.Media.item()
	}
	return wireItem{Type: number(Text), Text: &payload{Text: out.Text}}, nil
}

// TypingTicket returns what SetTyping needs for a user who has written before.
// A ticket is good for at least some minutes.
func (c *Client) TypingTicket(ctx context.Context, user, contextToken string) (string, error) {
	body := struct {
		User         string `json:"ilink_user_id"`
		ContextToken string `json:"context_token,omitempty"`
		envelope
	}{user, contextToken, c.envelope()}
	var resp struct {
		status
		Ticket string `json:"typing_ticket"`
	}
	err := c.call(ctx, request{op: "getconfig", body: body}, &resp)
	return resp.Ticket, err
}

// SetTyping shows or hides "typing". Repeat it every five seconds while it is
// to show, and always hide it afterwards, or it may stay.
func (c *Client) SetTyping(ctx context.Context, user, ticket string, typing bool) error {
	const show, hide = 1, 2
	body := struct {
		User   string `json:"ilink_user_id"`
		Ticket string `json:"typing_ticket"`
		Status int    `json:"status"`
		envelope
	}{user, ticket, hide, c.envelope()}
	if typing {
		body.Status = show
	}
	return c.call(ctx, request{op: "sendtyping", body: body}, new(status))
}

// SetOnline tells the server that the bot starts or stops polling.
func (c *Client) SetOnline(ctx context.Context, online bool) error {
	op := "msg/notifystop"
	if online {
		op = "msg/notifystart"
	}
	return c.call(ctx, request{op: op, body: c.envelope()}, new(status))
}
