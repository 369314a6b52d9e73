// Package api is the channel that speaks OpenAI's chat completions protocol, so
// that glasses, shortcuts and other clients can reach a project over HTTP.
package api

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"wegate/internal/chat"
	"wegate/internal/util/i18n"
	"wegate/internal/util/listen"
)

const (
	maxHeaderBytes = 16 << 10
	headerTimeout  = 10 * time.Second
	readTimeout    = time.Minute      // for a whole request
	writeTimeout   = 30 * time.Second // for each write; a turn may take far longer
	idleTimeout    = 2 * time.Minute
	// drainTime is how long waiting requests have to be answered once Run is told to end.
	drainTime = 5 * time.Second
)

// What an error from Options.Emit can wrap.
var (
	ErrNoSuchEvent = errors.New("no job listens to this event")
	ErrForbidden   = errors.New("this client does not reach the job's project")
)

// Options configures a Channel.
type Options struct {
	Listen    string
	Clients   map[string]string // tokens by client name
	RateLimit int               // requests a minute for each client; zero is no limit
	// Projects names the projects that a client reaches. Nil means none.
	Projects func(client chat.Conversation) []string
	// Emit stores an event. The payload is JSON, or empty, and the key is the
	// request's Idempotency-Key. Nil means that no job listens.
	Emit func(ctx context.Context, client chat.Conversation, event string, payload []byte, key string) error
	Log  *slog.Logger // nil discards
}

// Channel serves the API. Each request is one message and waits for its answer.
type Channel struct {
	opts      Options
	clients   []*client
	uploads   uploads
	waiters   waiters
	keepAlive time.Duration // between comments in a silent stream
	drain     time.Duration

	mu     sync.Mutex
	health chat.Health
	addr   string
}

var (
	_ chat.Channel    = (*Channel)(nil)
	_ chat.Presenter  = (*Channel)(nil)
	_ chat.Downloader = (*Channel)(nil)
)

// New returns a Channel that listens once it is run.
func New(opts Options) *Channel {
	if opts.Log == nil {
		opts.Log = slog.New(slog.DiscardHandler)
	}
	return &Channel{
		opts:      opts,
		clients:   newClients(opts.Clients, opts.RateLimit),
		keepAlive: 10 * time.Second,
		drain:     drainTime,
		health:    chat.Health{State: chat.Connecting},
	}
}

// Name implements chat.Channel.
func (c *Channel) Name() string { return "api" }

// Limits implements chat.Channel.
func (c *Channel) Limits() chat.Limits { return chat.Limits{RequestReply: true, NoFiles: true} }

// Health implements chat.Channel.
func (c *Channel) Health() chat.Health {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.health
}

// Addr returns the host and port on which Run listens, or "" if it does not.
func (c *Channel) Addr() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.addr
}

func (c *Channel) setHealth(addr string, h chat.Health) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.addr, c.health = addr, h
}

// Run implements chat.Channel.
func (c *Channel) Run(ctx context.Context, in chat.Inbox) error {
	listener, err := listen.On("tcp", c.opts.Listen)
	if err != nil {
		return c.fail(err)
	}
	stopping := make(chan struct{})
	server := &http.Server{
		Handler:           c.newHandler(in, stopping),
		MaxHeaderBytes:    maxHeaderBytes,
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       readTimeout,
		IdleTimeout:       idleTimeout,
		ErrorLog:          slog.NewLogLogger(c.opts.Log.Handler(), slog.LevelWarn),
	}
	served := make(chan error, 1)
	c.setHealth(listener.Addr().String(), chat.Health{State: chat.Connected})
	go func() { served <- server.Serve(listener) }()

	select {
	case err = <-served:
	case <-ctx.Done():
		shutDown(ctx, server, c.drain)
		<-served // after Shutdown it is always ErrServerClosed
	}
	close(stopping) // whoever still waits is told why
	shutDown(ctx, server, time.Second)
	_ = server.Close() // its only error is the listener's, which is closed
	if err != nil {
		return c.fail(err)
	}
	c.setHealth("", chat.Health{State: chat.Connecting})
	return nil
}

// shutDown stops listening, and waits a while for requests to end.
func shutDown(ctx context.Context, server *http.Server, wait time.Duration) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), wait)
	defer cancel()
	_ = server.Shutdown(ctx) // the caller deals with what is left
}

func (c *Channel) fail(err error) error {
	err = i18n.Errorf(sayCannotListen, err)
	c.setHealth("", chat.HealthOf(chat.Failing, i18n.Cause(err)))
	return err
}

var sayCannotListen = i18n.Phrase{
	ZH: "API 无法监听：%w；请停掉占用这个端口的程序，或者修改 api.listen",
	EN: "the API cannot listen: %w; stop the program that has the port, or change api.listen",
}
