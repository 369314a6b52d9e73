package wecom

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/coder/websocket"
)

const (
	dialTimeout  = 20 * time.Second
	writeTimeout = time.Minute // a chunk of an upload on a slow link
	ackTimeout   = 10 * time.Second
	lateAckWait  = 2 * time.Second
	pingEvery    = 30 * time.Second
	maxFrame     = 4 << 20 // bytes
)

var errSilent = errors.New("WeCom stopped answering")

// conn is one connection of a robot. It matches acks to the frames that they answer.
type conn struct {
	cfg     RobotConfig
	ws      *websocket.Conn
	life    context.Context // its cause says why the connection ended
	end     context.CancelCauseFunc
	stopped chan struct{} // closed when read has returned

	mu       sync.Mutex
	inFlight map[string]*flight // by req_id
	owed     map[string]bool    // req_ids whose ack may yet come, too late
}

// flight is a frame that awaits its ack.
type flight struct {
	acks   chan frame
	landed chan struct{}
}

// dial returns a subscribed connection, on which the caller must run keepAlive.
func dial(ctx context.Context, cfg RobotConfig, receive func(*conn, Message)) (*conn, error) {
	dialCtx, cancel := context.WithTimeout(ctx, dialTimeout)
	defer cancel()
	ws, _, err := websocket.Dial(dialCtx, cfg.URL, &websocket.DialOptions{HTTPClient: cfg.HTTPClient}) //nolint:bodyclose // Dial owns the body
	if err != nil {
		return nil, transportError("connect", err, cfg.URL)
	}
	ws.SetReadLimit(maxFrame)
	c := &conn{cfg: cfg, ws: ws, stopped: make(chan struct{}), inFlight: map[string]*flight{}, owed: map[string]bool{}}
	c.life, c.end = context.WithCancelCause(ctx)
	go c.read(receive)

	login := struct {
		BotID  string `json:"bot_id"`
		Secret string `json:"secret"`
	}{cfg.BotID, cfg.Secret}
	if err := c.request(ctx, "aibot_subscribe", "", login, nil); err != nil {
		c.end(err) // WeCom leaves the socket open after a wrong secret
		<-c.stopped
		return nil, context.Cause(c.life)
	}
	return c, nil
}

// keepAlive pings until the connection ends, and says why it did.
func (c *conn) keepAlive(ctx context.Context) error {
	for missed := 0; sleep(c.life, pingEvery) == nil; {
		if c.ping(ctx) == nil {
			missed = 0
			continue
		}
		missed++
		if missed == 2 {
			c.end(errSilent)
		}
	}
	<-c.stopped
	return context.Cause(c.life)
}

func (c *conn) ping(ctx context.Context) error {
	_, err := c.exchange(ctx, "ping", "", nil)
	return err
}

func (c *conn) read(receive func(*conn, Message)) {
	defer close(c.stopped)
	defer func() { _ = c.ws.CloseNow() }()
	for c.life.Err() == nil {
		_, data, err := c.ws.Read(c.life)
		if err != nil {
			c.end(transportError("connection", err, c.cfg.Secret))
			return
		}
		f, err := parseFrame(data)
		switch {
		case err != nil:
			c.cfg.Log.Warn("ignored a frame that is not JSON", "bytes", len(data))
		case f.Cmd == "":
			c.acknowledge(f)
		case f.Cmd == cmdMessage || f.Cmd == cmdEvent:
			if body := parseRobotCallback(f.Body); body.Event.Type == "disconnected_event" {
				c.end(ErrEvicted)
			} else if m, ok := body.message(f); ok {
				receive(c, m)
			}
		}
	}
}

func (c *conn) acknowledge(ack frame) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f := c.inFlight[ack.Headers.ID]
	if f == nil {
		delete(c.owed, ack.Headers.ID)
		return
	}
	select {
	case f.acks <- ack:
	default:
	}
}

// request sends a frame and decodes the body of its ack into result, unless that is nil.
func (c *conn) request(ctx context.Context, cmd, id string, body, result any) error {
	ack, err := c.exchange(ctx, cmd, id, body)
	if errors.Is(err, errSilent) {
		// Frames arrive in order, so an answer to a ping proves that this one was read.
		if c.ping(ctx) == nil {
			return fmt.Errorf("wecom %s: %w", cmd, ErrNoAck)
		}
		if ctx.Err() == nil {
			c.end(errSilent)
		}
		return fmt.Errorf("wecom %s: %w", cmd, ErrCut)
	}
	if err != nil {
		return err
	}
	if err := refusal(cmd, ack.Code, ack.Message, c.cfg.Secret); err != nil || result == nil {
		return err
	}
	if err := json.Unmarshal(ack.Body, result); err != nil {
		return fmt.Errorf("wecom %s: %w", cmd, err)
	}
	return nil
}

// exchange writes a frame and returns its ack.
func (c *conn) exchange(ctx context.Context, cmd, id string, body any) (frame, error) {
	if id == "" {
		id = cmd + "_" + rand.Text()
	}
	data, err := marshal(outFrame{Cmd: cmd, Headers: headers{id}, Body: body})
	if err != nil {
		return frame{}, err
	}
	f, owed, err := c.takeOff(ctx, id)
	if err != nil {
		return frame{}, err
	}
	// Not under ctx: to abandon a write would close the connection.
	writeCtx, cancel := context.WithTimeout(c.life, writeTimeout)
	if err := c.ws.Write(writeCtx, websocket.MessageText, data); err != nil {
		c.end(transportError("connection", err))
	}
	cancel()

	ack, err := c.await(ctx, f, ackTimeout)
	if err == nil && owed {
		// That may have been the late ack of an earlier frame with this id.
		if second, err := c.await(ctx, f, lateAckWait); err == nil {
			ack = second
		}
	}
	c.land(id, err != nil && cmd == cmdRespond)
	if ack.Code == codeNotSubscribed { // the socket is open, but useless
		err = refusal(cmd, ack.Code, ack.Message, c.cfg.Secret)
		c.end(err)
	}
	return ack, err
}

func (c *conn) await(ctx context.Context, f *flight, timeout time.Duration) (frame, error) {
	select {
	case ack := <-f.acks:
		return ack, nil
	case <-time.After(timeout):
		return frame{}, errSilent
	case <-ctx.Done():
	case <-c.life.Done():
	}
	select {
	case ack := <-f.acks: // it came just before the end
		return ack, nil
	default:
		return frame{}, errors.Join(ErrCut, ctx.Err())
	}
}

// takeOff waits until no other frame with this id is in flight, because the
// acks of all replies to one message look alike.
func (c *conn) takeOff(ctx context.Context, id string) (f *flight, owed bool, err error) {
	for ctx.Err() == nil {
		if c.life.Err() != nil {
			return nil, false, ErrDisconnected
		}
		c.mu.Lock()
		other := c.inFlight[id]
		if other == nil {
			f, owed = &flight{acks: make(chan frame, 2), landed: make(chan struct{})}, c.owed[id]
			c.inFlight[id] = f
			c.mu.Unlock()
			return f, owed, nil
		}
		c.mu.Unlock()
		select {
		case <-other.landed:
		case <-ctx.Done():
		}
	}
	return nil, false, ctx.Err()
}

func (c *conn) land(id string, owed bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	close(c.inFlight[id].landed)
	delete(c.inFlight, id)
	delete(c.owed, id)
	if owed {
		c.owed[id] = true
	}
}
