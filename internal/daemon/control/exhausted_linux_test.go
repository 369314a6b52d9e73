package control

import (
	"context"
	"path/filepath"
	"syscall"
	"testing"
	"time"
)

func TestServerOutlastsALackOfFileDescriptors(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "s")
	var s Server
	double.Handle(&s, func(_ context.Context, n int) (int, error) { return 2 * n, nil })
	if err := s.Listen(socket); err != nil {
		t.Fatal(err)
	}
	defer s.Close()

	caller, err := syscall.Socket(syscall.AF_UNIX, syscall.SOCK_STREAM, 0)
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(caller)
	withoutNewDescriptors(t, func() {
		if err := syscall.Connect(caller, &syscall.SockaddrUnix{Name: socket}); err != nil {
			t.Error(err)
		}
		time.Sleep(100 * time.Millisecond) // for the server's Accept to fail
	})

	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	if n, err := double.Call(ctx, socket, 21); n != 42 || err != nil {
		t.Errorf("got %d, %v", n, err)
	}
}

func withoutNewDescriptors(t *testing.T, do func()) {
	t.Helper()
	var limit syscall.Rlimit
	if err := syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &syscall.Rlimit{Max: limit.Max}); err != nil {
		t.Fatal(err)
	}
	do()
	if err := syscall.Setrlimit(syscall.RLIMIT_NOFILE, &limit); err != nil {
		t.Fatal(err)
	}
}
