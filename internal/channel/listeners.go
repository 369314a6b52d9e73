package app

import (
	"context"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"
)

// The port faces the internet, so no request may hold it for long.
const (
	readTimeout     = 10 * time.Second
	writeTimeout    = storeTimeout + readTimeout
	maxHeader       = 16 << 10 // bytes
	shutdownTimeout = 5 * time.Second
)

// Listeners lets apps share listen addresses. An address is open while an app
// that names it runs. The zero value is ready to use.
type Listeners struct {
	mu   sync.Mutex
	open map[string]*listener // by the address as configured
}

type listener struct {
	server *http.Server
	addr   string
	done   chan struct{}

	mu   sync.Mutex
	apps []*Channel
}

// join serves c's callbacks on address until leave is called.
func (ls *Listeners) join(address string, c *Channel) (bound string, leave func(), err error) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l := ls.open[address]
	if l == nil {
		if l, err = listen(address, c); err != nil {
			return "", nil, err
		}
		if ls.open == nil {
			ls.open = map[string]*listener{}
		}
		ls.open[address] = l
	} else {
		l.mu.Lock()
		l.apps = append(l.apps, c)
		l.mu.Unlock()
	}
	return l.addr, func() { ls.leave(address, c) }, nil
}

func (ls *Listeners) leave(address string, c *Channel) {
	ls.mu.Lock()
	defer ls.mu.Unlock()
	l := ls.open[address]
	l.mu.Lock()
	l.apps = slices.DeleteFunc(l.apps, func(other *Channel) bool { return other == c })
	last := len(l.apps) == 0
	l.mu.Unlock()
	if last {
		delete(ls.open, address)
		l.close()
	}
}

func listen(address string, first *Channel) (*listener, error) {
	socket, err := net.Listen("tcp", address)
	if err != nil {
		return nil, err
	}
	l := &listener{addr: socket.Addr().String(), done: make(chan struct{}), apps: []*Channel{first}}
	l.server = &http.Server{Handler: l, ReadHeaderTimeout: readTimeout, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, MaxHeaderBytes: maxHeader}
	go func() {
		defer close(l.done)
		_ = l.server.Serve(socket) // it outlasts passing faults, and ends when closed
	}()
	return l, nil
}

func (l *listener) close() {
	ctx, cancel := context.WithTimeout(context.Background(), shutdownTimeout)
	defer cancel()
	if l.server.Shutdown(ctx) != nil {
		_ = l.server.Close()
	}
	<-l.done
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if c := l.find(strings.TrimSuffix(r.URL.Path, "/")); c != nil {
		c.ServeHTTP(w, r)
	} else {
		http.NotFound(w, r)
	}
}

// find prefers the newer of two apps with one name, as there are during a change of config.
func (l *listener) find(path string) *Channel {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, c := range slices.Backward(l.apps) {
		if path == "/wecom/"+c.name {
			return c
		}
	}
	return nil
}
