package channel

import (
	"context"
	"log/slog"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
)

// Env is what channels are made from. Each kind has a function that turns it
// into Specs, and package kinds lists those. Making a Spec, and running its
// Check, need only Config and Accounts.
type Env struct {
	Config   *config.Config
	Accounts []Account
	// Logins counts the QR logins so far. Each connects the accounts afresh,
	// since a login can revive the same token.
	Logins  int64
	Version string
	Log     *slog.Logger

	Listeners *Listeners
	// Cursor returns the value that was last stored for a [chat.Cursor]'s Account.
	Cursor func(account string) (string, error)
	// Projects names the projects that a conversation reaches.
	Projects func(chat.Conversation) []string
	// Emit stores an event for jobs. The payload is JSON, or empty. Events with
	// one key, unless that is empty, count once.
	Emit func(ctx context.Context, from chat.Conversation, event string, payload []byte, key string) error
}

// Spec is a channel that should be there.
type Spec struct {
	Name string
	// Settings changes whenever New would make a different channel.
	Settings string
	// New is called only once any earlier channel of this name has stopped.
	New func() (chat.Channel, error)
	// SendOnly says that the channel is to receive nothing, so Run is not called.
	SendOnly bool
	// User is the conversation that belongs to this channel, wherever it was
	// last heard: that of the person who linked the account.
	User chat.Conversation
	// Check is nil if the credentials cannot be tried without harm.
	Check *Check
}

// Check tries a channel's credentials for `wegate doctor`. It takes no message
// from a running gateway, and shows nothing to any user.
type Check struct {
	Name string
	Run  func(context.Context) Diagnosis
}

// Diagnosis is what a Check found. Unless the channel works, it has a remedy.
type Diagnosis struct {
	Verdict        Verdict
	Detail, Remedy i18n.Text
}

var (
	sayNotAsked     = i18n.Phrase{ZH: "连不上%s：%v", EN: "%s could not be asked: %v"}
	sayCheckNetwork = i18n.Phrase{ZH: "请检查网络和代理", EN: "check the network and any proxy"}
)

// NotAsked is the diagnosis when a service could not be reached.
func NotAsked(service i18n.Text, cause error) Diagnosis {
	return Diagnosis{Verdict: Unknown, Detail: sayNotAsked.With(service, cause), Remedy: sayCheckNetwork.With()}
}

// Verdict says whether a channel can work.
type Verdict int

// The verdicts.
const (
	Works   Verdict = iota
	Unknown         // the other side could not be asked
	Broken
)
