package control

import (
	"context"
	"errors"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	double Route[int, int]      = "double"
	wait   Route[int, struct{}] = "wait"
)

func TestCalls(t *testing.T) {
	socket := filepath.Join(t.TempDir(), "s")
	if _, err := double.Call(t.Context(), socket, 1); !errors.Is(err, ErrNoServer) {
		t.Errorf("with no server: %v", err)
	}
	var s Server
	double.Handle(&s, func(_ context.Context, n int) (int, error) {
		if n < 0 {
			return 0, errors.New("negative")
		}
		return 2 * n, nil
	})
	hungUp := make(chan struct{})
	wait.HandleStream(&s, func(ctx context.Context, _ int, reply func(struct{}) error) error {
		defer close(hungUp)
		err := reply(struct{}{})
		<-ctx.Done()
		return err
	})
	if err := s.Listen(socket); err != nil {
		t.Fatal(err)
	}
	defer s.Close()

	if _, err := double.Call(t.Context(), socket, -1); err == nil || err.Error() != "negative" {
		t.Errorf("error = %v", err)
	}
	if _, err := Route[int, int]("later").Call(t.Context(), socket, 1); err == nil {
		t.Error("an unknown route gave no error")
	}
	enough := errors.New("enough")
	if err := wait.Stream(t.Context(), socket, 0, func(struct{}) error { return enough }); !errors.Is(err, enough) {
		t.Errorf("error = %v", err)
	}
	<-hungUp

	release, err := Hold(t.Context(), socket)
	if err != nil {
		t.Fatal(err)
	}
	closed := make(chan struct{})
	go func() { s.Linger(t.Context()); close(closed) }()
	if n, err := double.Call(t.Context(), socket, 21); n != 42 {
		t.Errorf("while held: %d, %v", n, err)
	}
	release()
	<-closed
	if _, err := Hold(t.Context(), socket); !errors.Is(err, ErrNoServer) {
		t.Errorf("after lingering: %v", err)
	}
}
