package turn

import (
	"fmt"

	"wegate/internal/agent"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/turn/confine"
	"wegate/internal/util/i18n"
)

// sharedWithGuests reports whether a guest speaks in the session, or may do so.
// A job that the owner starts in a group has a session of its own.
func (req Request) sharedWithGuests() bool {
	return req.Header.Guest || req.Header.Group && req.Trusted
}

func (req Request) toolAccess() agent.ToolAccess {
	return agent.ToolAccess{
		Sender:     req.Header.Sender,
		Guest:      req.Header.Guest,
		ReadOnly:   req.Level == agent.ReadOnly,
		GuestTools: req.Project.GuestTools,
	}
}

// confineTurn returns what the limits of req's agents depend on.
func (r *Briefer) confineTurn(req Request) confine.Turn {
	return confine.Turn{
		Config:       req.Config,
		Project:      req.Project,
		Level:        req.Level,
		Shared:       req.sharedWithGuests(),
		Conversation: req.Header.Conversation,
		Sender:       req.Header.Sender,
		Entry:        func(name string) *presets.Entry { return r.entry(req.Config, req.Project, name) },
	}
}

// poolKey keeps the owner's processes apart from those that guests use. A process
// of a session's own is replaced when the speaker needs another, since two would
// each go on from their own history.
func poolKey(req Request, b brief) string {
	key := fmt.Sprintf("%s\x00%s\x00%t", b.Name, req.Project.Name, req.sharedWithGuests())
	if b.confinement.OwnProcess {
		return key
	}
	return key + "\x00" + b.Variant()
}

// speakerStamp changes when such a process must be replaced to offer other tools.
func speakerStamp(req Request, b brief) string {
	if !b.confinement.OwnProcess {
		return ""
	}
	return fmt.Sprint(b.Variant(), req.Header.Guest && req.Project.GuestTools != nil, req.Project.GuestTools)
}

// Sandbox says how the operating system limits a turn.
type Sandbox struct {
	Mode     config.SandboxMode `json:"mode"`
	Confined bool               `json:"confined"`
	// KeepsDisk says that a confined turn reaches all that is not expressly closed.
	KeepsDisk bool     `json:"keeps_disk"`
	Paths     []string `json:"paths"` // the project's sandbox_paths
}

func (b brief) sandbox(p *config.Project) Sandbox {
	return Sandbox{
		Mode:      p.Sandbox,
		Confined:  b.confinement.Enforced(),
		KeepsDisk: b.confinement.KeepsDisk(),
		Paths:     append([]string{}, p.SandboxPaths...),
	}
}

func (s Sandbox) String() string { return s.Describe().String() }

// Describe gives the mode, and what it means for the turn.
func (s Sandbox) Describe() i18n.Text {
	switch {
	case !s.Confined:
		return sayNotConfined.With(s.Mode)
	case s.KeepsDisk:
		return sayKeptFromSecrets.With(s.Mode)
	}
	return sayConfined.With(s.Mode)
}

var (
	sayNotConfined     = i18n.Phrase{ZH: "%s（这一轮不受沙箱限制）", EN: "%s (this turn is not confined)"}
	sayKeptFromSecrets = i18n.Phrase{
		ZH: "%s（这一轮碰不到 wegate 目录、你的密钥和智能体的历史记录）",
		EN: "%s (this turn is kept from wegate's home, your keys and your agents' histories)",
	}
	sayConfined = i18n.Phrase{
		ZH: "%s（这一轮只能访问项目和 sandbox_paths）",
		EN: "%s (this turn is confined to the project and sandbox_paths)",
	}
)
