package stdio

import "wegate/internal/agent"

// Standing tracks what a loaded session knows of the standing briefing.
//
// Both agents take it as system text when a session is loaded. They keep the
// text of the session's first turn until they compact its history, and then
// switch to the text given at the latest loading. Changes since that loading
// travel in messages, which compaction may drop.
type Standing struct {
	system  string
	inForce bool // the session began with system, not with an older text
	unasked bool
	changes string // what messages have added to system
}

// NewStanding returns the state of a session that has just been loaded with s.
func NewStanding(s agent.Setup) Standing {
	return Standing{system: s.Briefing, inForce: s.Resume == "", unasked: s.Resume == ""}
}

// Unasked reports whether the session has had no turn, and so cannot be resumed.
func (s *Standing) Unasked() bool { return s.unasked }

// Outdated reports whether the briefing changed while the session waited for
// its first turn. It should then be opened afresh, or the agent gets both texts.
func (s *Standing) Outdated(p agent.Prompt) bool {
	return s.unasked && s.system != "" && p.BriefingDelta != "" && p.BriefingDelta != s.system
}

// Tell returns the message for a turn, and the system text that reaches the
// model for the first time with it. compacted says that earlier messages have
// been dropped since the last turn began.
func (s *Standing) Tell(p agent.Prompt, compacted bool) (system, message string) {
	if s.unasked {
		s.unasked, system = false, s.system
	}
	if s.inForce && s.changes == "" && p.BriefingDelta == s.system {
		p.BriefingDelta = "" // the first turn's, which comes again if that turn fails
	}
	if p.Briefing == s.system {
		s.changes = ""
		return system, p.Text()
	}
	s.changes = agent.Paragraphs(s.changes, p.BriefingDelta)
	if len(s.changes) > len(p.Briefing) {
		s.changes = p.Briefing
	}
	if compacted {
		p.BriefingDelta = s.changes
	}
	return system, p.Text()
}
