// Package listen opens listeners that outlast passing faults.
package listen

import (
	"errors"
	"net"
	"time"
)

// pause is the wait after a failed Accept, in which descriptors may come free.
const pause = 50 * time.Millisecond

// On is [net.Listen], but the listener's Accept fails only once it is closed.
func On(network, address string) (net.Listener, error) {
	l, err := net.Listen(network, address)
	if err != nil {
		return nil, err
	}
	return retrying{l}, nil
}

type retrying struct{ net.Listener }

func (l retrying) Accept() (net.Conn, error) {
	for {
		conn, err := l.Listener.Accept()
		if err == nil || errors.Is(err, net.ErrClosed) {
			return conn, err
		}
		time.Sleep(pause)
	}
}
