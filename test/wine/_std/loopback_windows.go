package net

import (
	"context"
	"os"
)

// Wine 8 has no Unix sockets. Here one is a TCP socket on the loopback address,
// and its file holds the port.

func (sl *sysListener) listenUnix(ctx context.Context, laddr *UnixAddr) (*UnixListener, error) {
	file, err := os.OpenFile(laddr.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	tcp, err := ListenTCP("tcp4", &TCPAddr{IP: IPv4(127, 0, 0, 1)})
	if err != nil {
		return nil, err
	}
	if _, err := file.WriteString(tcp.Addr().String()); err != nil {
		tcp.Close()
		return nil, err
	}
	tcp.fd.laddr = laddr
	return &UnixListener{fd: tcp.fd, path: laddr.Name, unlink: true}, nil
}

func (sd *sysDialer) dialUnix(ctx context.Context, _, raddr *UnixAddr) (*UnixConn, error) {
	address, err := os.ReadFile(raddr.Name)
	if err != nil {
		return nil, err
	}
	tcp, err := sd.DialContext(ctx, "tcp4", string(address))
	if err != nil {
		return nil, err
	}
	return newUnixConn(tcp.(*TCPConn).fd), nil
}
