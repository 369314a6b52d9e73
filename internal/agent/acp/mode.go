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

// modesOf returns the modes that a session offers, and the id of the config
// option that sets them if there is no other way.
func modesOf(r openResponse) (modes []string, optionID string) {
	for _, mode := range r.Modes.AvailableModes {
		modes = append(modes, mode.ID)
	}
	if len(modes) > 0 {
		return modes, ""
	}
	option, _ := optionOf(r.ConfigOptions, modeCategory)
	for _, c := range option.choices() {
		modes = append(modes, c.Value)
	}
	return modes, option.ID
}

// modeAfter returns the mode that an update announces, or "".
func (s *session) modeAfter(u *update) string {
	if option, ok := optionOf(u.ConfigOptions, modeCategory); ok && option.ID == s.modeOption {
		return option.current()
	}
	return u.newMode()
}

// setLevel puts the session in the mode for a level. The mode that an agent
// starts in is never trusted: some start in one that does not ask, and some
// keep the last one across a restart.
func (s *session) setLevel(ctx context.Context, level agent.Level) error {
	mode := s.modeFor(level)
	if current := s.mode.Load(); mode == "" || current != nil && *current == mode {
		return nil
	}
	switch err := s.requestMode(ctx, mode); {
	case err == nil:
	case isRejection(err) && level == agent.All:
		// Any mode will do, since every request is then granted.
	default:
		s.mode.Store(nil)
		return fmt.Errorf("set the mode %q: %w", mode, explain(err))
	}
	s.mode.Store(&mode)
	return nil
}

func (s *session) requestMode(ctx context.Context, mode string) error {
	if s.modeOption != "" {
		return s.setOption(ctx, s.modeOption, mode)
	}
	_, err := call[struct{}](ctx, s.conn, sdk.AgentMethodSessionSetMode,
		sdk.SetSessionModeRequest{SessionId: sdk.SessionId(s.id), ModeId: sdk.SessionModeId(mode)})
	if hasCode(err, codeMethodNotFound) {
		return nil // it has no modes
	}
	return err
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
