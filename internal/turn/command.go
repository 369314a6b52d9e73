package turn

import (
	"slices"
	"strings"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/config"
)

func (b brief) hasSkill(name string) bool {
	return slices.ContainsFunc(b.standing.Skills, func(s briefing.Skill) bool { return strings.EqualFold(s.Name, name) })
}

// ownCommand returns the name of the program's own command that the owner's words are,
// or "". A program takes all that follows a command for its arguments, so it is given
// nothing else. A skill is not such a command: it needs the briefing and the header.
func (b brief) ownCommand(req Request) string {
	if !req.Trusted || !b.KeepsHistory() || len(req.Messages) != 1 || len(req.Messages[0].Files) > 0 || req.Header.Quote != "" {
		return ""
	}
	name := agent.CommandName(req.Messages[0].Text)
	if b.hasSkill(name) && !req.Compact {
		return ""
	}
	return name
}

// ranWithoutModel reports whether the program answered a command by itself, so that
// there is nothing for the checks to judge.
func (t *turn) ranWithoutModel(b brief, said string) bool {
	countsTokens := b.Preset != ""
	return t.req.Compact || b.ownCommand(t.req) != "" && (said == "" || countsTokens && t.result.Usage == agent.Usage{})
}

// stateAfterCommand returns where a session stands that was given only a command.
func (b brief) stateAfterCommand(state agent.ResumeState, s Session) agent.ResumeState {
	if state.Turn >= s.Answered { // otherwise it has yet to be told the turns that it missed
		state.Turn = s.Turn
	}
	if b.Type == config.ACP { // its briefing is in its history, which the command may have cleared
		state.Digest = ""
	}
	return state
}
