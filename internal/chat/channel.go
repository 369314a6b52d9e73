package chat

import (
	"cmp"
	"context"
	"errors"
	"io"
	"time"

	"wegate/internal/util/i18n"
)

// Channel is a way in and out. Its methods may be called concurrently, and no
// error or Health from them holds a secret. Package chattest has the suite
// that every implementation passes.
type Channel interface {
	// Name is unique and stable: "wechat", "wechat:@mum", "wecom:office", "api".
	Name() string
	Limits() Limits
	Health() Health

	// Run receives until ctx ends, then returns nil. It outlasts faults by
	// itself and shows them in Health; an error means that it could not start.
	// It acknowledges a message only after in.Receive has returned nil.
	Run(ctx context.Context, in Inbox) error

	// Send makes one attempt. An error that is none of this package's is a
	// passing fault, and the same Outgoing comes again. Unless it needs the
	// connection that Run holds, it works without Run.
	Send(ctx context.Context, out Outgoing) (Delivery, error)
}

// Downloader is a Channel whose messages can have attachments.
type Downloader interface {
	// Download streams the decrypted content to w, and stops if w fails. It
	// returns the file's name where only the download reveals it. An error
	// that wraps ErrRejected says that another try would fail too.
	Download(ctx context.Context, a Attachment, w io.Writer) (name string, err error)
}

// Presenter is a Channel that can show a turn in progress without a send.
type Presenter interface {
	// Working shows that m is being answered, and returns soon after ctx ends.
	// Each draft is the whole answer so far; a slow reader misses some. The
	// answer itself, which may differ, comes afterwards through Send.
	Working(ctx context.Context, m Message, drafts <-chan string)
}

// Inbox is where a running channel puts what it receives.
type Inbox interface {
	// Receive returns nil once the whole batch is safely on disk.
	Receive(ctx context.Context, b Batch) error
	// Recall returns the text of an earlier message, from either side.
	Recall(ctx context.Context, c Conversation, id string) (text string, ok bool)
}

// Batch is messages that are stored together with the position after them.
type Batch struct {
	Messages []Message
	// Undelivered has the sends of which the other side now says that they failed.
	Undelivered []Undelivered
	Cursor      Cursor // zero for a channel that has none
}

// Undelivered is a send that was accepted, and then not shown.
type Undelivered struct {
	To     Conversation
	ID     string // the Outgoing's, which is also its Delivery's
	Reason string
}

// Cursor is how far a polling channel has read.
type Cursor struct {
	Account string // whose cursor it is, such as a WeChat bot id
	Value   string
}

// Limits are what the outbox must respect. Zero means no limit.
type Limits struct {
	TextRunes int           // characters in one send
	TextBytes int           // UTF-8 bytes in one send
	Budget    int           // sends to a conversation after each message from it
	Gap       time.Duration // least time between two sends to a conversation
	FileBytes int64         // size of a file
	NoFiles   bool
	Markup    Markup

	// RequestReply says that each message gets exactly one Answer, and only
	// while its sender waits. Such messages never share a turn.
	RequestReply bool
}

// Markup is how a channel draws Markdown.
type Markup int

// The kinds of markup. The outbox rewrites each text to suit.
const (
	Markdown       Markup = iota // as written
	WeChatMarkdown               // with WeChat's faults
	PlainText                    // not at all
)

// Delivery is a send that the other side accepted.
type Delivery struct {
	ID string // the id by which it can be quoted, if the channel gives one
	// Unconfirmed says that it may not have been shown, yet must not be resent.
	Unconfirmed bool
}

// What an error from Send can wrap, by what the outbox then does.
var (
	// ErrHeld keeps the conversation's sends until its user next writes.
	ErrHeld = errors.New("refused until the user next writes")
	// ErrOffline keeps them until the channel is connected again.
	ErrOffline = errors.New("the channel is not connected")
	// ErrRejected gives this send up, and goes on to the next.
	ErrRejected = errors.New("rejected")
	// ErrHungUp gives it up because the sender of a request no longer waits.
	ErrHungUp = errors.New("the client hung up")
)

// HoldReason is an [ErrHeld] whose cause is known. `wegate status` shows it.
type HoldReason string

func (r HoldReason) Error() string { return string(r) }

// Is makes it match ErrHeld.
func (HoldReason) Is(target error) bool { return target == ErrHeld }

// State is a channel's condition, as `wegate status` shows it.
type State string

// The states.
const (
	Connected  State = "connected"
	Connecting State = "connecting"
	NeedsLogin State = "needs-login"
	Evicted    State = "evicted"
	Failing    State = "failing"
)

// Health is a State with, unless all is well, its cause and remedy.
type Health struct {
	State  State  `json:"state"`
	Detail string `json:"detail,omitempty"`

	chinese string // Detail in Chinese
}

// HealthOf is a state with its cause and remedy, in both languages.
func HealthOf(state State, detail i18n.Text) Health {
	return Health{State: state, Detail: detail.String(), chinese: detail.In(i18n.Chinese)}
}

// DetailIn says the detail in a language.
func (h Health) DetailIn(l i18n.Language) string {
	return i18n.Either(cmp.Or(h.chinese, h.Detail), h.Detail).In(l)
}
