package wecomtest

import (
	"context"
	"encoding/json"
	"net/http"
	"time"

	"github.com/coder/websocket"
)

const (
	cmdMessage = "aibot_msg_callback"
	cmdEvent   = "aibot_event_callback"
	cmdRespond = "aibot_respond_msg"
	cmdSend    = "aibot_send_msg"

	silenceLimit = 90 * time.Second
)

// socket is one client's connection.
type socket struct {
	cut     context.CancelFunc
	wake    chan struct{}
	queue   [][]byte
	quiet   bool
	unacked map[string]int // by req_id: frames whose ack is being held back
}

func (s *socket) write(frame []byte) {
	s.queue = append(s.queue, frame)
	select {
	case s.wake <- struct{}{}:
	default:
	}
}

func (s *Server) serveSocket(w http.ResponseWriter, req *http.Request) {
	s.mu.Lock()
	r := s.robots[req.PathValue("id")]
	if r == nil || s.life.Err() != nil {
		s.mu.Unlock()
		http.NotFound(w, req)
		return
	}
	r.connections++
	s.tasks.Add(1)
	defer s.tasks.Done()
	s.mu.Unlock()

	ws, err := websocket.Accept(w, req, nil)
	if err != nil {
		return
	}
	defer func() { _ = ws.CloseNow() }()
	ws.SetReadLimit(1 << 20)
	ctx, cut := context.WithCancel(s.life)
	defer cut()
	sock := &socket{cut: cut, wake: make(chan struct{}, 1), unacked: map[string]int{}}
	s.tasks.Go(func() { s.flush(ctx, ws, sock) })
	for r.readFrame(ctx, ws, sock) {
	}
	defer s.lock()()
	if r.socket == sock {
		r.socket = nil
	}
}

// flush writes outside the lock, so that a client that does not read stalls only itself.
func (s *Server) flush(ctx context.Context, ws *websocket.Conn, sock *socket) {
	defer sock.cut()
	for {
		select {
		case <-sock.wake:
		case <-ctx.Done():
			return
		}
		s.mu.Lock()
		frames := sock.queue
		sock.queue = nil
		s.mu.Unlock()
		for _, frame := range frames {
			if ws.Write(ctx, websocket.MessageText, frame) != nil {
				return
			}
		}
	}
}

type clientFrame struct {
	Cmd     string
	Headers struct {
		ID string `json:"req_id"`
	}
	Body json.RawMessage
}

func (r *Robot) readFrame(life context.Context, ws *websocket.Conn, sock *socket) bool {
	ctx, cancel := context.WithTimeout(life, silenceLimit)
	defer cancel()
	_, data, err := ws.Read(ctx)
	var f clientFrame
	if err != nil || json.Unmarshal(data, &f) != nil {
		return false
	}
	defer r.server.lock()()
	if !sock.quiet {
		r.handle(sock, f)
	}
	return life.Err() == nil
}

func (r *Robot) handle(sock *socket, f clientFrame) {
	id, fault := f.Headers.ID, r.takeFault(f.Cmd)
	a := refuse(fault.Code)
	if fault.Code == 0 && !fault.Lost {
		a = r.execute(sock, f)
	}
	ack := object{"headers": object{"req_id": id}, "errcode": a.code, "errmsg": errmsg(a.code)}
	if a.fields != nil {
		ack["body"] = a.fields
	}
	switch {
	case fault.Cut:
		sock.cut()
		if r.socket == sock {
			r.socket = nil
		}
	case fault.Lost || fault.NoAck:
	case fault.Delay > 0:
		sock.unacked[id]++
		r.server.later(fault.Delay, func() {
			sock.unacked[id]--
			sock.write(ack.bytes())
		})
	default:
		sock.write(ack.bytes())
	}
	if f.Cmd == "aibot_subscribe" && r.socket == sock {
		r.catchUp()
	}
}

func (r *Robot) execute(sock *socket, f clientFrame) answer {
	switch {
	case f.Cmd == "ping":
		return answer{}
	case f.Cmd == "aibot_subscribe":
		return r.subscribe(sock, f.Body)
	case r.socket != sock:
		return refuse(846609)
	case sock.unacked[f.Headers.ID] > 0:
		return refuse(6000)
	}
	switch f.Cmd {
	case cmdRespond:
		return refuse(r.respond(f))
	case cmdSend:
		return refuse(r.send(f.Body))
	case "aibot_respond_welcome_msg":
		return refuse(r.welcome(f))
	case "aibot_respond_update_msg":
		return refuse(r.updateCard(f))
	case "aibot_upload_media_init":
		return r.beginUpload(f.Body)
	case "aibot_upload_media_chunk":
		return r.addChunk(f.Body)
	case "aibot_upload_media_finish":
		return r.finishUpload(f.Body)
	}
	return refuse(CodeInvented)
}

func (r *Robot) subscribe(sock *socket, body []byte) answer {
	var c struct {
		BotID  string `json:"bot_id"`
		Secret string
	}
	if json.Unmarshal(body, &c) != nil || c.BotID != r.BotID || c.Secret != r.Secret {
		return refuse(853000)
	}
	if r.socket != nil && r.socket != sock {
		r.evict(r.socket)
	}
	r.socket = sock
	r.subscribes++
	r.refresh()
	return answer{}
}
