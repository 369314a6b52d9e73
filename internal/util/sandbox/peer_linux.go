package sandbox

import (
	"errors"
	"net"

	"golang.org/x/sys/unix"
)

// confinedLocks marks a confined process. It is the value of a limit that Linux
// no longer enforces, that children inherit, and that only root can raise.
const confinedLocks = 1 << 30

// markConfined lowers the limit of this process.
func markConfined() error {
	var limit unix.Rlimit
	if err := unix.Getrlimit(unix.RLIMIT_LOCKS, &limit); err != nil {
		return err
	}
	limit.Max = min(limit.Max, confinedLocks)
	limit.Cur = min(limit.Cur, limit.Max)
	return unix.Setrlimit(unix.RLIMIT_LOCKS, &limit)
}

// IsConfined reports whether the other end of a Unix socket is a confined
// process, or one that is already gone. Older kernels let those connect to any
// socket, so a server that they must not reach has to turn them away itself.
func IsConfined(conn net.Conn) bool {
	pid := peerOf(conn)
	if pid == 0 { // it is outside this container, so it was not started here
		return false
	}
	var theirs, ours unix.Rlimit
	if err := unix.Prlimit(pid, unix.RLIMIT_LOCKS, nil, &theirs); err != nil {
		return errors.Is(err, unix.ESRCH) // otherwise it is another user's
	}
	_ = unix.Getrlimit(unix.RLIMIT_LOCKS, &ours)
	return theirs.Max <= confinedLocks && theirs.Max < ours.Max
}

// peerOf returns the id of the process at the other end, or 0.
func peerOf(conn net.Conn) (pid int) {
	socket, ok := conn.(*net.UnixConn)
	if !ok {
		return 0
	}
	raw, err := socket.SyscallConn()
	if err != nil {
		return 0
	}
	_ = raw.Control(func(fd uintptr) {
		if peer, err := unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED); err == nil {
			pid = int(peer.Pid)
		}
	})
	return pid
}
