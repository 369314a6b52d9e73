// Package robot is the channel of a WeCom smart robot, over its WebSocket.
package robot

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"wegate/internal/channel/wecom/common"
	"wegate/internal/chat"
	"wegate/internal/util/i18n"
	"wegate/wecom"
)

// Options describe a robot.
type Options struct {
	Name          string
	BotID, Secret string
	// DisplayName is the robot's name as groups mention it. Without it, the end
	// of a mention is guessed.
	DisplayName string
	Language    i18n.Language

	URL        string       // default: WeCom's
	HTTPClient *http.Client // default: http.DefaultClient
	Log        *slog.Logger // default: no log
}

// Channel is a [chat.Channel].
type Channel struct {
	name, displayName string
	language          i18n.Language
	log               *slog.Logger
	robot             *wecom.Robot

	replies common.Recent[messageKey, *reply]
	heard   common.Recent[string, bool]   // the chats that have written
	cut     common.Recent[string, bool]   // the Outgoing.IDs that met a broken connection
	asked   common.Recent[string, string] // the text of each card

	mu      sync.Mutex
	running *run // nil unless Run is running and not yet stopping
}

var _ interface {
	chat.Channel
	chat.Downloader
	chat.Presenter
} = (*Channel)(nil)

// run owns the goroutines that need the connection.
type run struct {
	stopping <-chan struct{} // closed when they should finish
	link     context.Context // ends a little later, with the connection
	tasks    sync.WaitGroup
}

// New returns the channel. It opens no connection; only Run does.
func New(o Options) *Channel {
	log := common.Logger(o.Log, o.Name)
	return &Channel{
		name: o.Name, displayName: o.DisplayName, language: o.Language, log: log,
		robot: wecom.NewRobot(wecom.RobotConfig{BotID: o.BotID, Secret: o.Secret, URL: o.URL, HTTPClient: o.HTTPClient, Log: log}),
	}
}

// Name implements [chat.Channel].
func (c *Channel) Name() string { return common.Name(c.name) }

// Limits implements [chat.Channel]. There is no Gap, because Send keeps to the rate.
func (c *Channel) Limits() chat.Limits {
	return chat.Limits{TextBytes: wecom.MaxRobotText, FileBytes: wecom.MaxFile}
}

// Health implements [chat.Channel].
func (c *Channel) Health() chat.Health {
	switch err := c.robot.Err(); {
	case err == nil:
		return chat.Health{State: chat.Connected}
	case errors.Is(err, wecom.ErrEvicted):
		return chat.HealthOf(chat.Evicted, sayEvictedBy.With(wecom.ErrEvicted))
	case errors.Is(err, wecom.ErrCredentials):
		return chat.HealthOf(chat.Failing, i18n.Cause(err))
	default:
		return chat.HealthOf(chat.Connecting, i18n.Cause(err))
	}
}

// farewellTimeout bounds each of the two last steps of Run: closing the open
// bubbles, and storing the last messages.
const farewellTimeout = 3 * time.Second

// Run implements [chat.Channel]. After an eviction or a wrong secret it stays
// down, and Health says why.
func (c *Channel) Run(ctx context.Context, in chat.Inbox) error {
	link, hangUp := context.WithCancel(context.WithoutCancel(ctx))
	defer hangUp()
	r := &run{stopping: ctx.Done(), link: link}
	c.setRunning(r)

	backlog := make(chan chat.Message, maxBacklog)
	var receiving sync.WaitGroup
	receiving.Go(func() { c.store(ctx, in, backlog) })
	receiving.Go(func() {
		defer close(backlog)
		if err := c.robot.Run(link, func(m wecom.Message) { c.receive(m, backlog) }); err != nil {
			c.log.Error("staying disconnected", "error", err)
		}
	})

	<-ctx.Done()
	c.setRunning(nil)
	defer time.AfterFunc(farewellTimeout, hangUp).Stop()
	r.tasks.Wait()
	hangUp()
	receiving.Wait()
	return nil
}

func (c *Channel) setRunning(r *run) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running = r
}

// spawn starts a goroutine that Run waits for. It reports false if Run is not running.
func (c *Channel) spawn(task func(*run)) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.running
	if r != nil {
		r.tasks.Go(func() { task(r) })
	}
	return r != nil
}

// Download implements [chat.Downloader]. It works for five minutes after the message.
func (c *Channel) Download(ctx context.Context, a chat.Attachment, w io.Writer) (name string, err error) {
	media, err := common.Media(a)
	if err != nil {
		return "", err
	}
	return c.robot.Download(ctx, media, w)
}

var sayEvictedBy = i18n.Phrase{
	ZH: "%v：请停掉那个程序，或者给它单独建一个机器人，再重启 wegate",
	EN: "%v: stop the other, or give it a robot of its own, then restart wegate",
}
