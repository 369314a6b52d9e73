package wecomtest

import (
	"cmp"
	"context"
	"strings"
	"time"
)

// RobotOptions are the choices for a [Robot]. The zero value is the harshest.
type RobotOptions struct {
	// StreamLife counts from a stream's first frame. The default is 6 minutes.
	StreamLife time.Duration
	// ReplyWindow is how long after a message a reply may begin. The default is 1 minute.
	ReplyWindow time.Duration
	// KeepOffline delivers, on the next subscribe, what users wrote while no
	// client was connected. Otherwise that is lost.
	KeepOffline bool
	// Redeliver repeats, on each subscribe, every message first delivered within
	// this long. WeCom has no ack for a message, so nothing else can save one
	// whose client died before storing it.
	Redeliver time.Duration
	// RepliesOutliveSockets accepts a req_id from before a reconnect.
	RepliesOutliveSockets bool
	// NoFirstContact allows sends to chats that have never written.
	NoFirstContact bool
	// NoQuota turns off the limits of 30 a minute and 1000 an hour.
	NoQuota bool
}

// Robot is a smart robot in long-connection mode.
type Robot struct {
	Screen
	// URL is the WebSocket address.
	URL, BotID, Secret string

	options RobotOptions

	socket      *socket // the subscribed one
	subscribes  int
	connections int
	faults      []*Fault
	history     []*callback
	replies     map[string]*replyTo // by req_id
	isGroup     map[string]bool     // has every chat that has written
	streams     map[string]*stream
	cards       map[string]*card // by task_id
	sends       map[string]*rate
	uploads     map[string]*upload
	uploadRate  rate
}

// NewRobot makes a robot with new credentials.
func (s *Server) NewRobot(o RobotOptions) *Robot {
	defer s.lock()()
	o.StreamLife, o.ReplyWindow = cmp.Or(o.StreamLife, 6*time.Minute), cmp.Or(o.ReplyWindow, time.Minute)
	r := &Robot{
		Screen: newScreen(s), BotID: newID("aib"), Secret: newID("secret"), options: o,
		replies: map[string]*replyTo{}, isGroup: map[string]bool{}, streams: map[string]*stream{},
		cards: map[string]*card{}, sends: map[string]*rate{}, uploads: map[string]*upload{},
	}
	r.URL = "ws" + strings.TrimPrefix(s.URL, "http") + "/robot/" + r.BotID
	s.robots[r.BotID] = r
	return r
}

// Connections counts the sockets ever opened to the robot.
func (r *Robot) Connections() int {
	defer r.server.lock()()
	return r.connections
}

// Subscribes counts the subscriptions that succeeded.
func (r *Robot) Subscribes() int {
	defer r.server.lock()()
	return r.subscribes
}

// WaitSubscribed returns once a client is subscribed and there have been at
// least n subscriptions in all.
func (r *Robot) WaitSubscribed(ctx context.Context, n int) error {
	for {
		r.server.mu.Lock()
		done, changed := r.socket != nil && r.subscribes >= n, r.changed
		r.server.mu.Unlock()
		if done {
			return nil
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Cut breaks the client's socket without a close frame.
func (r *Robot) Cut() { r.withSocket(func(s *socket) { s.cut() }) }

// LoseSubscription forgets the client, whose socket stays open.
func (r *Robot) LoseSubscription() { r.withSocket(func(*socket) {}) }

// GoQuiet neither reads nor answers the client's socket any more, like a
// network that has gone away.
func (r *Robot) GoQuiet() { r.withSocket(func(s *socket) { s.quiet = true }) }

// Evict treats the client as if another had subscribed.
func (r *Robot) Evict() { r.withSocket(r.evict) }

// withSocket ends the subscription, if there is one, and calls f on its socket.
func (r *Robot) withSocket(f func(*socket)) {
	defer r.server.lock()()
	if s := r.socket; s != nil {
		r.socket = nil
		f(s)
	}
}

func (r *Robot) evict(s *socket) {
	s.write(object{"cmd": cmdEvent, "headers": object{"req_id": newID("req")}, "body": object{
		"msgid": newID("msg"), "aibotid": r.BotID, "create_time": time.Now().Unix(),
		"msgtype": "event", "event": object{"eventtype": "disconnected_event"},
	}}.bytes())
	r.server.later(5*time.Minute, s.cut)
}

// Fault is what goes wrong with a frame from the client.
type Fault struct {
	// Cmd is the command that it strikes. Empty means either "aibot_respond_msg"
	// or "aibot_send_msg".
	Cmd string
	// Times is how many frames it strikes. The default is 1.
	Times int

	// Code refuses the frame with this errcode.
	Code int
	// Lost lets the frame have no effect and no ack.
	Lost bool
	// NoAck lets the frame take effect without an ack.
	NoAck bool
	// Delay holds back the ack, so that later ones overtake it.
	Delay time.Duration
	// Cut breaks the socket in place of the ack.
	Cut bool
}

// Inject adds a fault. A frame meets the oldest one that matches it.
func (r *Robot) Inject(f Fault) {
	defer r.server.lock()()
	f.Times = cmp.Or(f.Times, 1)
	r.faults = append(r.faults, &f)
}

func (r *Robot) takeFault(cmd string) Fault {
	for _, f := range r.faults {
		if f.Times > 0 && (f.Cmd == cmd || f.Cmd == "" && (cmd == cmdRespond || cmd == cmdSend)) {
			f.Times--
			return *f
		}
	}
	return Fault{}
}
