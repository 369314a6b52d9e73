package channel

import (
	"context"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"wegate/internal/util/listen"
)

// CallbackTimeout is how long the handler of a callback may take.
const CallbackTimeout = 30 * time.Second

// The port faces the internet, so no request may hold it for long.
const (
	readTimeout     = 10 * time.Second
	writeTimeout    = CallbackTimeout + readTimeout
	maxHeader       = 16 << 10 // bytes
	shutdownTimeout = 5 * time.Second
)

// Listeners lets channels that take callbacks share listen addresses. An address
// is open while some channel has joined it. The zero value is ready to use.
type Listeners struct {
	mu   sync.Mutex
	open map[string]*listener // by the address as configured
}

type listener struct {
	server  *http.Server
	bound   string
	serving sync.WaitGroup

	mu     sync.Mutex
	routes []*route
}

type route struct {
	path    string
	handler http.Handler
}

// Join serves a path on an address until leave is called. It returns the
// address with the port that was bound.
func (ls *Listeners) Join(address, path string, handler http.Handler) (bound string, leave func(), err error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	r := &route{path, handler}
	l := ls.open[address]
	if l != nil {
		l.add(r)
	} else if l, err = openListener(address, r); err != nil {
		return "", nil, err
	}
	if ls.open == nil {
		ls.open = map[string]*listener{}
	}
	ls.open[address] = l
	return l.bound, func() { ls.leave(address, r) }, nil
}

func (ls *Listeners) leave(address string, r *route) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l := ls.open[address]
	if l.remove(r) == 0 {
		delete(ls.open, address)
		l.close()
	}
}

func openListener(address string, first *route) (*listener, error) {
	socket, err := listen.On("tcp", address)
	if err != nil {
		return nil, err
	}
	l := &listener{bound: socket.Addr().String(), routes: []*route{first}}
	l.server = &http.Server{
		Handler: l, MaxHeaderBytes: maxHeader,
		ReadHeaderTimeout: readTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout,
	}
	l.serving.Go(func() { _ = l.server.Serve(socket) }) // it ends only when closed
	return l, nil
}

func (l *listener) add(r *route) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.routes = append(l.routes, r)
}

func (l *listener) remove(r *route) (left int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.routes = slices.DeleteFunc(l.routes, func(other *route) bool { return other == r })
	return len(l.routes)
}

func (l *listener) close() {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	if l.server.Shutdown(ctx) != nil {
		_ = l.server.Close()
	}
	l.serving.Wait()
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.handlerFor(strings.TrimSuffix(r.URL.Path, "/")).ServeHTTP(w, r)
}

// handlerFor prefers the newer of two routes with one path.
func (l *listener) handlerFor(path string) http.Handler {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range slices.Backward(l.routes) {
		if r.path == path {
			return r.handler
		}
	}
	return http.NotFoundHandler()
}
