package presets

import (
	"context"
	"slices"
	"strings"

	"wegate/internal/agent"
)

// maxSessions is how many stored sessions are listed.
const maxSessions = 10

// Sessions lists the latest sessions that the program has in the project's folder,
// newest first. The error is agent.ErrUnsupported if it has no list.
func (e *Entry) Sessions(ctx context.Context) ([]agent.StoredSession, error) {
	sessions, err := e.inGuestHome().storedSessions(ctx)
	// opencode stores a session as soon as it is opened, under this title.
	sessions = slices.DeleteFunc(sessions, func(s agent.StoredSession) bool { return strings.HasPrefix(s.Title, "New session - ") })
	slices.SortStableFunc(sessions, func(a, b agent.StoredSession) int { return b.UpdatedAt.Compare(a.UpdatedAt) })
	for i := range sessions {
		sessions[i].Title = ownWords(sessions[i].Title)
	}
	return sessions[:min(len(sessions), maxSessions)], err
}

func (e *Entry) storedSessions(ctx context.Context) ([]agent.StoredSession, error) {
	switch {
	case e.adapter.records != nil:
		return e.adapter.records(e).list(e.launch.Dir), nil
	case !e.KeepsHistory():
		return nil, agent.ErrUnsupported
	}
	a := e.New(nil)
	defer a.Close()
	return sessionsOf(ctx, a)
}

func sessionsOf(ctx context.Context, a agent.Agent) ([]agent.StoredSession, error) {
	if lister, ok := a.(agent.SessionLister); ok {
		return lister.Sessions(ctx)
	}
	return nil, agent.ErrUnsupported
}

// ownWords takes wegate's briefing and header off the first message of a session.
func ownWords(message string) string {
	if !strings.HasPrefix(message, "[wegate: ") {
		return message
	}
	_, header, _ := strings.Cut(message, "[wegate: this turn]")
	_, words, _ := strings.Cut(header, "\n\n")
	return words
}

// ResumesTerminalSessions reports whether Sessions has those begun in a terminal.
func (e *Entry) ResumesTerminalSessions() bool { return !e.program.OwnSessionsOnly }

// Watch notes where a stored session stands. What it returns reports whether the
// user has added to the session since, as from a terminal. Codex and opencode need
// no watching: they read a session anew for each turn.
func (e *Entry) Watch(id string) (movedOn func() bool) {
	e = e.inGuestHome()
	switch {
	case e.adapter.records != nil:
		return e.adapter.records(e).watch(id)
	case e.adapter.watch != nil:
		return e.adapter.watch(e, id)
	}
	return nil
}
