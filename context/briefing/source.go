// Package briefing assembles all that an agent is told besides the user's
// words: a [Header] with the facts of each turn, and a standing part with the
// persona, rules, skills and memory that the agent would not load by itself.
package briefing

// Kind is the part that a source plays.
type Kind string

// The kinds of source.
const (
	Persona      Kind = "persona"       // the home's SOUL.md
	Rules        Kind = "rules"         // an instruction file, or one that it imports
	Profile      Kind = "profile"       // the home's USER.md
	GlobalMemory Kind = "global-memory" // the home's MEMORY.md
	Memory       Kind = "memory"        // the project's MEMORY.md
	AgentFile    Kind = "agent-file"    // one of Native.Other
)

// LoadedBy says who puts a source or skill before the model.
type LoadedBy string

// Who can load something. Where the agent takes only a part and wegate gives
// the rest, it is ByWegate, and a warning says so.
const (
	ByAgent  LoadedBy = "agent"
	ByWegate LoadedBy = "wegate"
)

// Source is a file that reaches the agent.
type Source struct {
	Kind     Kind     `json:"kind"`
	Path     string   `json:"path"`
	Bytes    int      `json:"bytes"`
	LoadedBy LoadedBy `json:"loaded_by"`
}

// Skill is a skill that the agent can use.
type Skill struct {
	Name     string   `json:"name"`
	Path     string   `json:"path"` // of its SKILL.md
	LoadedBy LoadedBy `json:"loaded_by"`
}
