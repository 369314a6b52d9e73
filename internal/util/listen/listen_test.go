package listen

import (
	"errors"
	"net"
	"syscall"
	"testing"
)

// faulty fails with each of its faults in turn, and then accepts.
type faulty struct {
	net.Listener
	faults []error
}

func (l *faulty) Accept() (net.Conn, error) {
	if len(l.faults) == 0 {
		return l.Listener.Accept()
	}
	fault := l.faults[0]
	l.faults = l.faults[1:]
	return nil, fault
}

func TestAcceptFailsOnlyOnceClosed(t *testing.T) {
	opened, err := On("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	l := opened.(retrying)
	l.Listener = &faulty{l.Listener, []error{syscall.EMFILE, syscall.ENOBUFS}}
	caller, err := net.Dial("tcp", l.Addr().String())
	if err != nil {
		t.Fatal(err)
	}
	defer caller.Close()

	conn, err := l.Accept()
	if err != nil {
		t.Fatalf("after two faults: %v", err)
	}
	defer conn.Close()

	if err := l.Close(); err != nil {
		t.Fatal(err)
	}
	if _, err := l.Accept(); !errors.Is(err, net.ErrClosed) {
		t.Errorf("once closed: %v", err)
	}
}
