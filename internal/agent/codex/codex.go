// Package codex drives Codex through its app-server protocol. All sessions
// share one process, in which each is a thread.
package codex

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"wegate/internal/agent"
)

// New returns Codex as an agent. l.Command is the program, with any options of
// the user's own; the driver adds app-server unless it is there.
func New(l agent.Launch) agent.Agent { return &driver{launch: l} }

type driver struct {
	launch agent.Launch

	mu     sync.Mutex
	closed bool
	server *server
}

func (d *driver) Open(ctx context.Context, setup agent.Setup) (agent.Session, error) {
	s := &session{driver: d, setup: setup, id: setup.Resume}
	err := s.load(ctx, false)
	if err != nil && !errors.Is(err, errOpenElsewhere) {
		return nil, err
	}
	s.unload()
	return s, nil
}

// Sessions implements agent.SessionLister.
func (d *driver) Sessions(ctx context.Context) ([]agent.StoredSession, error) {
	server, err := d.connect(ctx)
	if err != nil {
		return nil, err
	}
	var listed struct {
		Data []struct {
			ID, Name, Preview string
			UpdatedAt         int64
		}
	}
	p := listParams{target: target{Cwd: server.dir}, Sources: []string{"cli", "vscode", "exec", "appServer"}, SortKey: "updated_at"}
	err = server.call(ctx, "thread/list", p, &listed)
	var sessions []agent.StoredSession
	for _, th := range listed.Data {
		sessions = append(sessions, agent.StoredSession{ID: th.ID, Title: cmp.Or(th.Name, th.Preview), UpdatedAt: time.Unix(th.UpdatedAt, 0)})
	}
	return sessions, err
}

func (d *driver) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.closed = true
	if d.server != nil {
		d.server.close()
	}
	return nil
}

// connect returns a server that is ready for requests.
func (d *driver) connect(ctx context.Context) (*server, error) {
	s, err := d.running()
	if err != nil {
		return nil, err
	}
	select {
	case <-s.greeted:
		return s, s.greetErr
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// running returns the server, which it starts if there is none or that has ended.
func (d *driver) running() (*server, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil, agent.ErrCutOff
	}
	if d.server != nil {
		if !d.server.conn.Ended() {
			return d.server, nil
		}
		d.server.close()
	}
	l := d.launch
	if len(l.Command) == 0 {
		return nil, fmt.Errorf("%w: its command is empty", agent.ErrNotFound)
	}
	// While a thread is loaded no terminal can resume it, and resuming it here
	// may keep its old rules and tool servers.
	l.Command = slices.Concat(l.Command, []string{"-c", "thread_unload_delay_secs=0"})
	if !slices.Contains(l.Command, "app-server") {
		l.Command = append(l.Command, "app-server")
	}
	var err error
	d.server, err = startServer(l)
	return d.server, err
}
