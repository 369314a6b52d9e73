// Package ilinktest simulates WeChat's iLink servers, its CDN and the phones at
// the other end. It shares no code with package ilink, and needs no testing.T.
//
// A [Phone] writes to its bot and shows what its user would really see, which is
// not all that the API accepts. The defaults follow the best-supported reading
// of Tencent's client and of other implementers' reports; what is unknown or
// disputed is a switch in [Behavior]. Nothing here was checked against the live
// service.
package ilinktest

import (
	"context"
	"net"
	"net/http"
	"sync"
	"time"
)

// Server is one simulated WeChat. All its methods are safe for concurrent use.
type Server struct {
	URL    string // the API
	CDNURL string
	// OtherURL is a second host with the same API, and an origin that is not the CDN's.
	OtherURL string
	// Transport reaches a server from NewInMemory. It is nil for any other.
	Transport http.RoundTripper

	http    *http.Server
	serving sync.WaitGroup
	closed  chan struct{}
	once    sync.Once

	mu       sync.Mutex
	changed  chan struct{} // closed and replaced by each update
	conns    map[net.Conn]bool
	behavior Behavior
	offset   time.Duration
	serial   uint64
	calls    []Call
	problems []string
	faults   map[Endpoint][]*injection
	phones   map[string]*Phone // by user id
	bots     map[string]*bot   // by token
	qrs      map[string]*qr
	scans    []*scan
	blobs    map[string]*blob // by download parameter
	slots    map[string]*slot // by upload parameter
}

// NewServer starts a server on loopback. It panics if there is no port to be had.
func NewServer() *Server { return start(listen(), listen()) }

func listen() net.Listener {
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		panic("ilinktest: " + err.Error())
	}
	return l
}

// NewInMemory starts a server that is reached only through its Transport. It
// uses no sockets, so it works with the clock of package testing/synctest.
func NewInMemory() *Server {
	first, second := newPipes("ilink.invalid:80"), newPipes("other.invalid:80")
	s := start(first, second)
	s.Transport = pipeTransport(first, second)
	return s
}

func start(first, second net.Listener) *Server {
	s := &Server{
		URL: "http://" + first.Addr().String(), OtherURL: "http://" + second.Addr().String(),
		closed: make(chan struct{}), changed: make(chan struct{}), behavior: defaultBehavior(),
		conns: map[net.Conn]bool{}, faults: map[Endpoint][]*injection{},
		phones: map[string]*Phone{}, bots: map[string]*bot{}, qrs: map[string]*qr{},
		blobs: map[string]*blob{}, slots: map[string]*slot{},
	}
	s.CDNURL = s.URL + "/c2c"
	s.http = &http.Server{Handler: http.HandlerFunc(s.serve), ConnState: s.track, ReadHeaderTimeout: time.Hour}
	for _, l := range []net.Listener{first, second} {
		s.serving.Go(func() { _ = s.http.Serve(l) }) // it ends only with Close
	}
	return s
}

func (s *Server) track(conn net.Conn, state http.ConnState) {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch state {
	case http.StateNew:
		s.conns[conn] = true
	case http.StateClosed:
		delete(s.conns, conn)
	}
}

// Close stops the server, and ends every wait on it.
func (s *Server) Close() {
	s.once.Do(func() { close(s.closed) })
	_ = s.http.Close()
	s.serving.Wait()
}

// Disconnect breaks every open connection, held polls included.
func (s *Server) Disconnect() {
	s.update(func() {
		for conn := range s.conns {
			_ = conn.Close()
		}
	})
}

// Configure changes how the server behaves from now on.
func (s *Server) Configure(change func(*Behavior)) { s.update(func() { change(&s.behavior) }) }

// Advance moves the server's clock on. It dates messages, and ends send windows,
// throttles, tickets and links. Polls are held by the ordinary clock.
func (s *Server) Advance(d time.Duration) { s.update(func() { s.offset += d }) }

func (s *Server) now() time.Time { return time.Now().Add(s.offset) }

// nextID gives ids that are above 2^53 and differ only in their last digits.
func (s *Server) nextID() uint64 {
	s.serial++
	return 7_500_000_000_000_000_000 + s.serial
}

// Until waits for cond, which it checks after every change to the server. It
// fails if ctx ends or the server closes first.
func (s *Server) Until(ctx context.Context, cond func() bool) error {
	for {
		changed := read(s, func() chan struct{} { return s.changed })
		if cond() {
			return nil
		}
		select {
		case <-changed:
		case <-s.closed:
			return net.ErrClosed
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// update runs change under the lock, and wakes whoever waits.
func (s *Server) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
	close(s.changed)
	s.changed = make(chan struct{})
}

// hold waits for at most d until cond, which runs under the lock.
func (s *Server) hold(ctx context.Context, d time.Duration, cond func() bool) {
	ctx, cancel := context.WithTimeout(ctx, d)
	defer cancel()
	_ = s.Until(ctx, func() bool { return read(s, cond) }) // the caller looks again either way
}

func read[T any](s *Server, get func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return get()
}
