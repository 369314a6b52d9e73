package toolserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"time"
)

// Bridge joins an agent's pipes to the gateway named in its environment, until
// either side hangs up or ctx ends. It is a process's whole work: a read of
// stdin cannot be interrupted, and may outlast it.
func Bridge(ctx context.Context, getenv func(string) string, stdin io.Reader, stdout io.Writer) error {
	socket, token := getenv(socketVariable), getenv(tokenVariable)
	if socket == "" || token == "" {
		return fmt.Errorf("%s or %s is not set; only an agent started by wegate can run this command", socketVariable, tokenVariable)
	}
	conn, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socket, Net: "unix"})
	if err != nil {
		return fmt.Errorf("the wegate that started this agent is no longer running: %w", err)
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if !present(conn, token+" "+getenv(serverVariable)) {
		return errors.New("wegate refused the token: its session has ended")
	}
	go func() {
		_, _ = io.Copy(conn, stdin) // a broken connection ends the other copy too
		_ = conn.CloseWrite()
	}()
	if _, err := io.Copy(stdout, conn); err != nil && ctx.Err() == nil {
		return fmt.Errorf("pass on wegate's answers: %w", err)
	}
	return nil
}

// present reports whether the server accepts a token, followed by the name of
// any server to relay.
func present(conn net.Conn, greeting string) bool {
	_ = conn.SetDeadline(time.Now().Add(greetingTimeout))
	if _, err := io.WriteString(conn, greeting+"\n"); err != nil {
		return false
	}
	answer := make([]byte, len(accepted))
	_, err := io.ReadFull(conn, answer)
	return err == nil && string(answer) == accepted && conn.SetDeadline(time.Time{}) == nil
}
