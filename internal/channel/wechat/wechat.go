// Package wechat is the channel for one linked WeChat account.
package wechat

import (
	"cmp"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"time"

	"wegate/ilink"
	"wegate/internal/chat"
	"wegate/internal/util/i18n"
)

const (
	maxTextRunes = 2000 // longer texts are reported to be cut or refused
	maxFileBytes = 100 << 20
)

// Options describe a linked account. A new login needs a new Channel.
type Options struct {
	Name    string // default "wechat"
	Token   string
	BotID   string
	BaseURL string // default ilink.DefaultBaseURL
	CDNURL  string // default as for ilink.Client
	Cursor  string // the last one stored for BotID

	SendGap    time.Duration // zero for none
	SendBudget int           // zero for no limit

	ChannelVersion string // default ilink.DefaultChannelVersion
	Version        string // wegate's own
	Log            *slog.Logger
	Transport      http.RoundTripper // default: the network
}

// Channel is a [chat.Channel] over iLink.
type Channel struct {
	opts   Options
	client *ilink.Client
	log    *slog.Logger
	made   time.Time

	mu      sync.Mutex
	health  chat.Health
	typists map[string]*typist // by user
	uploads map[string]upload  // by user
	bounces map[string]bounce  // by user
}

var (
	_ chat.Channel    = (*Channel)(nil)
	_ chat.Downloader = (*Channel)(nil)
	_ chat.Presenter  = (*Channel)(nil)
)

// New returns the channel of an account, without calling the server.
func New(opts Options) *Channel {
	opts.Name = cmp.Or(opts.Name, "wechat")
	return &Channel{
		opts: opts,
		client: &ilink.Client{
			Token: opts.Token, BaseURL: opts.BaseURL, CDNURL: opts.CDNURL,
			ChannelVersion: opts.ChannelVersion, Agent: agentName(opts.Version), Transport: cmp.Or(opts.Transport, Transport()),
		},
		log:     cmp.Or(opts.Log, slog.New(slog.DiscardHandler)).With("channel", opts.Name),
		health:  chat.Health{State: chat.Connecting},
		typists: map[string]*typist{},
		uploads: map[string]upload{},
		bounces: map[string]bounce{},
		made:    time.Now(),
	}
}

// agentName fits a version into the 32 plain characters that iLink allows.
func agentName(version string) string {
	version = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || strings.ContainsRune("0123456789_.+-", r) {
			return r
		}
		return -1
	}, version)
	return "wegate/" + cmp.Or(version[:min(len(version), 32)], "dev")
}

// Name implements [chat.Channel].
func (c *Channel) Name() string { return c.opts.Name }

// Limits implements [chat.Channel].
func (c *Channel) Limits() chat.Limits {
	return chat.Limits{
		TextRunes: maxTextRunes, FileBytes: maxFileBytes,
		Budget: c.opts.SendBudget, Gap: c.opts.SendGap, Markup: chat.WeChatMarkdown,
	}
}

// Health implements [chat.Channel].
func (c *Channel) Health() chat.Health {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.health
}

func (c *Channel) setHealth(state chat.State, detail i18n.Text) {
	c.mu.Lock()
	was := c.health.State
	c.health = chat.HealthOf(state, detail)
	c.mu.Unlock()
	switch state {
	case was:
	case chat.Connected:
		c.log.Info("connected")
	default:
		c.log.Warn(string(state), "detail", detail.String())
	}
}

func (c *Channel) needLogin() {
	command := "wegate login"
	if _, name, ok := strings.Cut(c.opts.Name, ":@"); ok {
		command += " --name " + name
	}
	c.setHealth(chat.NeedsLogin, sayLoginEnded.With(command))
}

var sayLoginEnded = i18n.Phrase{
	ZH: "微信已让这次登录失效，或者账号在别处绑定了：请运行 `%s`",
	EN: "WeChat has ended this login, or the account was linked elsewhere: run `%s`",
}
