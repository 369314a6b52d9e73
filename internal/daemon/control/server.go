package control

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"

	"wegate/internal/util/i18n"
	"wegate/internal/util/listen"
	"wegate/internal/util/sandbox"
)

const maxRequest = 8 << 20

type handler func(ctx context.Context, body json.RawMessage, out *json.Encoder) error

// Server answers calls. Add its routes to the zero value, then call Listen.
type Server struct {
	routes   map[string]handler
	listener net.Listener
	abort    context.CancelFunc
	wg       sync.WaitGroup

	mu        sync.Mutex
	open      int // connections
	lingering bool
}

// Handle serves a route that has one reply.
func (r Route[In, Out]) Handle(s *Server, fn func(context.Context, In) (Out, error)) {
	r.HandleStream(s, func(ctx context.Context, in In, reply func(Out) error) error {
		out, err := fn(ctx, in)
		if err != nil {
			return err
		}
		return reply(out)
	})
}

// HandleStream serves a route. The context ends if the caller hangs up.
func (r Route[In, Out]) HandleStream(s *Server, fn func(ctx context.Context, in In, reply func(Out) error) error) {
	if s.routes == nil {
		s.routes = map[string]handler{}
	}
	s.routes[string(r)] = func(ctx context.Context, body json.RawMessage, out *json.Encoder) error {
		var in In
		if err := json.Unmarshal(body, &in); err != nil {
			return err
		}
		return fn(ctx, in, func(reply Out) error {
			data, err := json.Marshal(reply)
			if err != nil {
				return err
			}
			return out.Encode(response{Body: data})
		})
	}
}

// ListenPrivately opens a socket that only this user can reach. It replaces any
// socket that is there.
func ListenPrivately(socket string) (net.Listener, error) {
	if err := os.MkdirAll(filepath.Dir(socket), 0o700); err != nil {
		return nil, err
	}
	if err := checkFolder(socket); err != nil {
		return nil, err
	}
	_ = os.Remove(socket) // left by a process that was killed
	listener, err := listen.On("unix", socket)
	if err != nil {
		return nil, err
	}
	if err := restrict(socket); err != nil {
		_ = listener.Close()
		return nil, err
	}
	return listener, nil
}

// Listen starts serving on a private socket.
func (s *Server) Listen(socket string) (err error) {
	if s.listener, err = ListenPrivately(socket); err != nil {
		return err
	}
	ctx, abort := context.WithCancel(context.Background())
	s.abort = abort
	s.wg.Go(func() {
		for {
			conn, err := s.listener.Accept()
			if err != nil {
				return // it was closed
			}
			if sandbox.IsConfined(conn) {
				_ = conn.Close()
				continue
			}
			s.count(+1)
			s.wg.Go(func() {
				defer s.count(-1)
				s.serve(ctx, conn)
			})
		}
	})
	return nil
}

func (s *Server) count(change int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.open += change
	if s.lingering && s.open == 0 {
		_ = s.listener.Close()
	}
}

// Linger serves until no caller is connected, or until ctx ends, and then closes.
func (s *Server) Linger(ctx context.Context) {
	if s.abort == nil {
		return
	}
	s.mu.Lock()
	s.lingering = true
	s.mu.Unlock()
	s.count(0)
	defer context.AfterFunc(ctx, s.abort)()
	s.wg.Wait()
	s.abort()
}

// Close hangs up on every caller, and waits for their handlers.
func (s *Server) Close() {
	if s.abort != nil {
		_ = s.listener.Close()
		s.abort()
		s.wg.Wait()
	}
}

func (s *Server) serve(ctx context.Context, conn net.Conn) {
	ctx, hangUp := context.WithCancel(ctx)
	defer hangUp()
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	out := json.NewEncoder(conn)
	var req request
	if out.Encode(response{}) != nil || json.NewDecoder(io.LimitReader(conn, maxRequest+1024)).Decode(&req) != nil {
		return
	}
	s.wg.Go(func() {
		_, _ = io.Copy(io.Discard, conn) // returns when either side closes
		hangUp()
	})
	end := response{End: true}
	if err := s.call(ctx, req, out); err != nil {
		end.Error = err.Error()
		end.ErrorZH = i18n.Chinese.Explain(err)
	}
	_ = out.Encode(end) // the caller may be gone
}

var sayUnknownRoute = i18n.Phrase{
	ZH: "正在运行的 wegate 不认识 %q：请重启它，换成当前版本",
	EN: "the running wegate does not know %q: restart it, so that it is this version",
}

func (s *Server) call(ctx context.Context, req request, out *json.Encoder) error {
	handle := s.routes[req.Route]
	if handle == nil {
		return i18n.Errorf(sayUnknownRoute, req.Route)
	}
	return handle(ctx, req.Body, out)
}
