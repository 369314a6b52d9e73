package ilinktest

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
)

// pipes is a listener without a socket.
type pipes struct {
	address string
	conns   chan net.Conn
	closed  chan struct{}
	once    sync.Once
}

func newPipes(address string) *pipes {
	return &pipes{address: address, conns: make(chan net.Conn), closed: make(chan struct{})}
}

func (p *pipes) Accept() (net.Conn, error) {
	select {
	case conn := <-p.conns:
		return conn, nil
	case <-p.closed:
		return nil, net.ErrClosed
	}
}

func (p *pipes) Close() error {
	p.once.Do(func() { close(p.closed) })
	return nil
}

func (p *pipes) Addr() net.Addr  { return p }
func (p *pipes) Network() string { return "pipe" }
func (p *pipes) String() string  { return p.address }

func pipeTransport(listeners ...*pipes) http.RoundTripper {
	return &http.Transport{DialContext: func(_ context.Context, network, address string) (net.Conn, error) {
		for _, p := range listeners {
			if p.address != address {
				continue
			}
			client, server := net.Pipe()
			select {
			case p.conns <- server:
				return client, nil
			case <-p.closed:
			}
		}
		return nil, &net.OpError{Op: "dial", Net: network, Err: errors.New("connection refused")}
	}}
}
