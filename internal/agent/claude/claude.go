// Package claude drives Claude Code through its stream-json protocol, with one
// process for each session.
package claude

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/google/uuid"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

// New returns Claude Code as an agent. l.Command is the program, with any flags
// of the user's own such as --model; the driver adds the rest.
func New(l agent.Launch) agent.Agent {
	return &driver{launch: l, conns: map[*stdio.Conn]bool{}}
}

type driver struct {
	launch agent.Launch

	mu     sync.Mutex
	closed bool
	conns  map[*stdio.Conn]bool
}

func (d *driver) Open(ctx context.Context, setup agent.Setup) (agent.Session, error) {
	s := &session{driver: d, setup: setup}
	id := setup.Resume
	if id == "" {
		id = uuid.NewString()
	} else if uuid.Validate(id) != nil {
		return nil, agent.ErrSessionLost // Claude would take it for a flag or a search
	}
	if err := s.load(ctx, id); err != nil {
		return nil, err
	}
	return s, nil
}

func (d *driver) Close() error {
	d.mu.Lock()
	d.closed = true
	var stopping sync.WaitGroup
	for conn := range d.conns {
		stopping.Go(func() { d.stop(conn) })
	}
	d.mu.Unlock()
	stopping.Wait()
	return nil
}

// flags hold nothing private: the rest of a Setup goes through standard input.
var flags = []string{
	"--print", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json",
	"--permission-mode", askingMode, "--permission-prompt-tool", "stdio",
}

// withheld returns the flag that names the tools which a session goes without.
func withheld(setup agent.Setup) string {
	flag := "--disallowedTools=ScheduleWakeup" // nobody would hear a turn that Claude starts itself
	if !setup.Attended {
		flag += "," + askTool + "," + enterPlanTool + "," + exitPlanTool
	}
	return flag
}

// defaults come before Launch.Env, which can override them.
var defaults = []string{
	"CLAUDE_CODE_MAX_RETRIES=2",              // ten retries take three minutes
	"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS=1", // their results would come after the answer
	"CLAUDE_CODE_DISABLE_CRON=1",
}

// start starts a process for the session with that id.
func (d *driver) start(id string, setup agent.Setup) (*process, error) {
	which := "--session-id"
	if setup.Resume != "" {
		which = "--resume"
	}
	l := d.launch
	if len(l.Command) == 0 {
		return nil, fmt.Errorf("%w: its command is empty", agent.ErrNotFound)
	}
	l.Command = slices.Concat(l.Command, flags, []string{withheld(setup), which, id})
	l.Env = slices.Concat(defaults, l.Env)

	d.mu.Lock()
	defer d.mu.Unlock()
	if d.closed {
		return nil, agent.ErrCutOff
	}
	conn, err := stdio.Start(l)
	if err != nil {
		return nil, err
	}
	d.conns[conn] = true
	p := &process{conn: conn, dir: l.Dir, cwd: l.Dir, plans: plansFolder(l), id: id}
	conn.Serve(p.handle)
	return p, nil
}

func (d *driver) stop(conn *stdio.Conn) {
	conn.Close()
	d.mu.Lock()
	defer d.mu.Unlock()
	delete(d.conns, conn)
}
