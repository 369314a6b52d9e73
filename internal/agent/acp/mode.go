package acp

import (
	"context"
	"fmt"
	"slices"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
)

// What well-known agents call the mode that always asks, and the one that never does.
var (
	askingModes = []string{"default", "manual", "read-only", "ask"}
	boldModes   = []string{"bypassPermissions", "yolo", "agent-full-access", "full-access"}
)

// setLevel puts the session in the mode for a level. The mode that an agent
// starts in is never trusted: some start in one that does not ask, and some
// keep the last one across a restart.
func (s *session) setLevel(ctx context.Context, level agent.Level) error {
	mode := s.modeFor(level)
	if current := s.mode.Load(); mode == "" || current != nil && *current == mode {
		return nil
	}
	_, err := call[struct{}](ctx, s.conn, sdk.AgentMethodSessionSetMode,
		sdk.SetSessionModeRequest{SessionId: sdk.SessionId(s.id), ModeId: sdk.SessionModeId(mode)})
	switch {
	case err == nil, hasCode(err, codeMethodNotFound):
	case isRejection(err) && level == agent.All:
		// Any mode will do, since every request is then granted.
	default:
		s.mode.Store(nil)
		return fmt.Errorf("set the mode %q: %w", mode, explain(err))
	}
	s.mode.Store(&mode)
	return nil
}

// modeFor returns "" if the agent has no mode for the level that wegate knows of.
func (s *session) modeFor(level agent.Level) string {
	if mode := s.conn.options.Modes[level]; mode != "" && (len(s.offered) == 0 || slices.Contains(s.offered, mode)) {
		return mode
	}
	asking := s.firstOffered(askingModes)
	// The bold mode is entered only if there is a way back.
	if bold := s.firstOffered(boldModes); level == agent.All && asking != "" && bold != "" {
		return bold
	}
	return asking
}

func (s *session) firstOffered(modes []string) string {
	for _, mode := range modes {
		if slices.Contains(s.offered, mode) {
			return mode
		}
	}
	return ""
}
