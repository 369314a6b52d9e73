package wecom

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"sync"
	"time"
)

// DefaultRobotURL is where robots connect to WeCom.
const DefaultRobotURL = "wss://openws.work.weixin.qq.com"

const (
	firstRetry   = time.Second
	longestRetry = 30 * time.Second
	// steadyAfter is how long a connection must last for the retries to start afresh.
	steadyAfter = 30 * time.Second
)

// RobotConfig describes a smart robot (智能机器人) in long-connection mode.
type RobotConfig struct {
	BotID, Secret string

	URL        string       // default: WeCom's
	HTTPClient *http.Client // default: http.DefaultClient
	Log        *slog.Logger // default: no log
}

// Robot is a smart robot. WeCom allows it one connection and evicts the older
// of two, so only [Robot.Run] ever connects. At any other time a send fails
// with [ErrDisconnected].
type Robot struct {
	cfg            RobotConfig
	sends, uploads quota

	mu   sync.Mutex
	conn *conn // the newest, which may have ended
	down error // why there is no conn
}

// NewRobot returns a client. It makes no request.
func NewRobot(cfg RobotConfig) *Robot {
	cfg.URL = cmp.Or(cfg.URL, DefaultRobotURL)
	cfg.HTTPClient = cmp.Or(cfg.HTTPClient, http.DefaultClient)
	cfg.Log = cmp.Or(cfg.Log, slog.New(slog.DiscardHandler))
	return &Robot{cfg: cfg, sends: quota{perMinute: 30, perHour: 1000}, uploads: quota{perMinute: 30, perHour: 1000}}
}

// Run stays connected until ctx ends, and then returns nil. It gives up only
// with [ErrCredentials], or with [ErrEvicted], since to reconnect would evict
// the other program in turn.
//
// It calls receive for each message, in order. WeCom does not wait for messages
// to be acknowledged, and may repeat one. Nothing else is read while receive
// runs, so it must be quick and must not send.
func (r *Robot) Run(ctx context.Context, receive func(Message)) error {
	for retry := firstRetry; ; retry = min(2*retry, longestRetry) {
		c, err := dial(ctx, r.cfg, func(c *conn, m Message) {
			r.set(c, nil) // a message can come before dial returns, and must be answerable
			receive(m)
		})
		if err == nil {
			r.set(c, nil)
			r.cfg.Log.Info("connected")
			since := time.Now()
			err = c.keepAlive(ctx)
			if time.Since(since) >= steadyAfter {
				retry = firstRetry
			}
		}
		if ctx.Err() != nil {
			r.set(nil, nil)
			return nil
		}
		r.set(nil, err)
		if errors.Is(err, ErrEvicted) || errors.Is(err, ErrCredentials) {
			return err
		}
		r.cfg.Log.Warn("not connected", "error", err, "retry_in", retry)
		if sleep(ctx, retry) != nil {
			return nil
		}
	}
}

func (r *Robot) set(c *conn, down error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.conn, r.down = c, down
}

// Err returns nil while the robot is connected, and otherwise
// [ErrDisconnected] together with the cause, if there is one.
func (r *Robot) Err() error {
	_, err := r.live()
	return err
}

func (r *Robot) live() (*conn, error) {
	r.mu.Lock()
	c, cause := r.conn, r.down
	r.mu.Unlock()
	if c != nil {
		cause = context.Cause(c.life)
		if cause == nil {
			return c, nil
		}
	}
	if cause == nil {
		return nil, ErrDisconnected
	}
	return nil, fmt.Errorf("%w: %w", ErrDisconnected, cause)
}

// request sends one frame on the live connection. An empty id stands for a new one.
func (r *Robot) request(ctx context.Context, cmd, id string, body, result any) error {
	c, err := r.live()
	if err != nil {
		return err
	}
	return c.request(ctx, cmd, id, body, result)
}

// admit waits until the quota allows a send, unless the send could not go anyway.
func (r *Robot) admit(ctx context.Context, q *quota, key string) error {
	if err := r.Err(); err != nil {
		return err
	}
	return q.wait(ctx, key)
}
