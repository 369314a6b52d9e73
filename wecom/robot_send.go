package wecom

import (
	"context"
	"crypto/rand"
	"time"
)

// robotBody is the body of a reply or, with a chat, of a proactive send.
type robotBody struct {
	ChatID   string      `json:"chatid,omitempty"`
	ChatType int         `json:"chat_type,omitempty"`
	Type     string      `json:"msgtype"`
	Markdown *content    `json:"markdown,omitempty"`
	Stream   *streamBody `json:"stream,omitempty"`
	Card     *cardBody   `json:"template_card,omitempty"`
	mediaBody
}

// SendMarkdown sends up to [MaxRobotText] bytes. WeCom cannot recognise a
// repeated frame: after [ErrNoAck] or [ErrCut], to send again may show it twice.
func (r *Robot) SendMarkdown(ctx context.Context, to Chat, text string) error {
	if err := checkText(text, MaxRobotText); err != nil {
		return err
	}
	return r.send(ctx, to, robotBody{Type: "markdown", Markdown: &content{text}})
}

// SendMedia is [Robot.SendMarkdown] for what [Robot.Upload] returned.
func (r *Robot) SendMedia(ctx context.Context, to Chat, m Media) error {
	return r.send(ctx, to, robotBody{Type: string(m.Kind), mediaBody: newMediaBody(m)})
}

func (r *Robot) send(ctx context.Context, to Chat, body robotBody) error {
	body.ChatID = to.ID
	if to.Group { // without a type, WeCom finds a chat of either kind
		body.ChatType = 2
	}
	if err := r.admit(ctx, &r.sends, to.ID); err != nil {
		return err
	}
	return r.request(ctx, "aibot_send_msg", "", body, nil)
}

// StreamLife is how long after its first frame a [Stream] can be relied on.
// WeCom ends it after six minutes or ten; its documents differ.
const StreamLife = 330 * time.Second

// Stream is one bubble that replies to a message, and spins until it is
// finished. Its methods must not be called concurrently.
type Stream struct {
	robot       *Robot
	chat        Chat
	replyID, id string
	opened      bool
}

type streamBody struct {
	ID      string `json:"id"`
	Finish  bool   `json:"finish"`
	Content string `json:"content"`
}

// Reply returns a stream for the message with this [Message.ReplyID]. Nothing
// is shown until it is updated or finished.
func (r *Robot) Reply(in Chat, replyID string) *Stream {
	return &Stream{robot: r, chat: in, replyID: replyID, id: rand.Text()}
}

// draftMark is invisible, and ends every update. WeCom may drop a closing frame
// that repeats the text before it; this way none does.
const draftMark = "\u200b"

// MaxDraftText is how many bytes [Stream.Update] shows.
const MaxDraftText = MaxRobotText - len(draftMark)

// Update replaces the bubble's text with as much of this Markdown as fits.
func (s *Stream) Update(ctx context.Context, text string) error {
	return s.write(ctx, clip(text, MaxDraftText)+draftMark, false)
}

// Finish replaces the bubble's text for the last time.
func (s *Stream) Finish(ctx context.Context, text string) error {
	if err := checkText(text, MaxRobotText); err != nil {
		return err
	}
	return s.write(ctx, text, true)
}

func (s *Stream) write(ctx context.Context, text string, finish bool) error {
	if !s.opened { // only the first frame counts as a message
		if err := s.robot.admit(ctx, &s.robot.sends, s.chat.ID); err != nil {
			return err
		}
		s.opened = true
	}
	body := robotBody{Type: "stream", Stream: &streamBody{s.id, finish, text}}
	err := s.robot.request(ctx, cmdRespond, s.replyID, body, nil)
	if hasCode(err, codeVersionConflict) {
		// It raced with a frame whose ack never came. To repeat it is harmless.
		err = s.robot.request(ctx, cmdRespond, s.replyID, body, nil)
	}
	return err
}

// MaxCardText is how many characters of [Card.Text] WeCom is sure to show.
const MaxCardText = 112

// Card is a message with buttons. A click arrives as a [Message].
type Card struct {
	// ID is up to 128 letters and digits, and a robot may never use one twice.
	ID                string
	Title, Hint, Text string
	Buttons           []Button // one to six
}

// Button is a label and the key that a click on it reports.
type Button struct {
	Label string `json:"text"`
	Key   string `json:"key"`
}

type cardBody struct {
	Type  string `json:"card_type"`
	ID    string `json:"task_id"`
	Title struct {
		Title string `json:"title"`
		Hint  string `json:"desc,omitempty"`
	} `json:"main_title"`
	Text    string   `json:"sub_title_text,omitempty"`
	Buttons []Button `json:"button_list"`
}

func (c Card) body() *cardBody {
	b := &cardBody{Type: "button_interaction", ID: c.ID, Text: c.Text, Buttons: c.Buttons}
	b.Title.Title, b.Title.Hint = c.Title, c.Hint
	return b
}

// SendCard is [Robot.SendMarkdown] for a card.
func (r *Robot) SendCard(ctx context.Context, to Chat, c Card) error {
	return r.send(ctx, to, robotBody{Type: "template_card", Card: c.body()})
}

// UpdateCard replaces the clicker's own copy of a card. It works only in the
// five seconds after the click.
func (r *Robot) UpdateCard(ctx context.Context, click Message, c Card) error {
	c.ID = click.CardID
	body := struct {
		Type  string    `json:"response_type"`
		Card  *cardBody `json:"template_card"`
		Users []string  `json:"userids"`
	}{"update_template_card", c.body(), []string{click.From}}
	return r.request(ctx, "aibot_respond_update_msg", click.ReplyID, body, nil)
}
