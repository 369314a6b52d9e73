// Package wecom speaks the protocols of WeCom (企业微信): the smart [Robot] over
// its WebSocket, the self-built [App], the group [Webhook], and the
// customer-service account, [KF].
//
// Each client may be used concurrently, and keeps within WeCom's send rates by
// waiting. No error holds a secret, a token or a signed URL. Package wecomtest
// simulates the other side.
package wecom

import (
	"context"
	"time"
)

// WeCom's limits on one message, in bytes.
const (
	MaxRobotText   = 20480
	MaxAppText     = 2048
	MaxWebhookText = 4096
	MaxFile        = 20 << 20
)

// Chat is a direct chat, named by its user's id, or a group.
type Chat struct {
	ID    string
	Group bool
}

// Message is something that a person sent to a robot or an app.
type Message struct {
	// ID is the same each time WeCom repeats the message.
	ID     string
	Chat   Chat
	From   string
	SentAt time.Time

	// Text keeps the mention of a robot in a group; see [StripMention]. For a
	// click on a menu or a card, it is the button's key.
	Text  string
	Voice bool // Text is a transcript
	// Media includes that of a quoted message.
	Media      []Media
	Quote      string // the quoted message's text
	Unreadable bool   // some or all of it is of a type that this package does not know

	// CardID is set for a click on a [Card].
	CardID string
	// ReplyID lets a robot answer this very message.
	ReplyID string
}

// MediaKind is WeCom's name for a type of media.
type MediaKind string

// The kinds of media.
const (
	KindImage MediaKind = "image"
	KindVoice MediaKind = "voice"
	KindVideo MediaKind = "video"
	KindFile  MediaKind = "file"
)

// Media is content that WeCom holds. An app's has an ID; a robot's has a URL
// and a Key, which are secrets and last five minutes.
type Media struct {
	Kind MediaKind `json:"kind"`
	Name string    `json:"name,omitempty"` // as the sender gave it, so untrusted
	ID   string    `json:"id,omitempty"`
	URL  string    `json:"url,omitempty"`
	Key  string    `json:"key,omitempty"`
}

// content and mediaID are the payloads that all the protocols share.
type (
	content struct {
		Content string `json:"content"`
	}
	mediaID struct {
		ID string `json:"media_id"`
	}
)

// mediaBody is the part of a send that shows uploaded media.
type mediaBody struct {
	Image *mediaID `json:"image,omitempty"`
	File  *mediaID `json:"file,omitempty"`
}

func newMediaBody(m Media) mediaBody {
	if m.Kind == KindImage {
		return mediaBody{Image: &mediaID{m.ID}}
	}
	return mediaBody{File: &mediaID{m.ID}}
}

// sentAt reads a time in seconds, which WeCom often leaves out.
func sentAt(seconds int64) time.Time {
	if !isTime(seconds) {
		return time.Now()
	}
	return time.Unix(seconds, 0)
}

func isTime(seconds int64) bool {
	const year3000 = 32503680000
	return 0 < seconds && seconds <= year3000
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
