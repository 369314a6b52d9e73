// Package permission decides which tool calls may run without asking, and which
// count as having fetched data. A command is judged as its shell will read it. The
// package keeps no state, and looks at the disk only for names and links.
package permission

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
	"wegate/internal/util/sandbox"
)

// Verdict is what becomes of a tool call.
type Verdict string

// The verdicts.
const (
	Allow Verdict = "allow"
	Ask   Verdict = "ask" // an owner must approve
	Deny  Verdict = "deny"
)

// Policy is what one turn may do in one project.
type Policy struct {
	Level agent.Level
	Dir   string // the project's absolute folder
	// ReadDirs may be read although they lie outside Dir: the folders of skills.
	ReadDirs []string
	// AllowCommands are patterns of commands that run at every level; see CheckPattern.
	AllowCommands []string
	// Vault and VaultID name the project to Obsidian. They are empty if it is not a vault.
	Vault, VaultID string
	// Servers are the names of the project's MCP servers.
	Servers []string
	// Power are the files that only a person's approval lets an agent write.
	Power PowerFiles
	// Guest says that the turn is not the owner's. It may write no rule or skill.
	Guest bool
	// Reach, unless it is nil, takes the place of Dir and ReadDirs as what calls may
	// touch. Confined says that the operating system keeps the agent from the rest.
	Reach    *sandbox.Policy
	Confined bool

	system *system // host if nil
}

// Decide says whether a call may run. What the policy does not cover is asked
// about, or at the read-only level (and at one that is unknown) denied.
func (p Policy) Decide(c agent.ToolCall) Verdict {
	switch {
	case p.forbids(c):
		return Deny
	case p.Level == agent.All || p.covers(c):
		return Allow
	case p.Level == agent.Ask || p.Level == agent.Edits:
		return Ask
	}
	return Deny
}

func (p Policy) covers(c agent.ToolCall) bool {
	switch c.Kind {
	case agent.Meta:
		return true
	case agent.MCP:
		return c.Server == agent.OwnServer || slices.Contains(p.Servers, c.Server)
	case agent.Read: // one that names no path searches the project
		return every(c.Paths, p.readable)
	case agent.Edit:
		return len(c.Paths) > 0 && every(c.Paths, p.MayWrite)
	case agent.Execute:
		s := cmp.Or(p.system, host)
		return every(s.dialects(c.Shell), func(d dialect) bool { return p.coversCommand(d, c.Command) }) ||
			s.onlyPOSIX(c.Shell) && p.coversFileCommands(dialect{s, agent.POSIX}, c)
	}
	return false
}

// MayWrite reports whether the level edits covers a change of path, which is
// absolute or relative to the project.
func (p Policy) MayWrite(path string) bool {
	if p.Level != agent.Edits || !p.reaches(path, sandbox.Write) {
		return false
	}
	path = p.absolute(path)
	return !p.Power.Contains(path) && (!p.Guest || !p.keptFromGuests(path))
}

func (p Policy) inProject(path string) bool { return inside(p.Dir, path) }

func (p Policy) readable(path string) bool {
	if p.Reach != nil {
		return p.reaches(path, sandbox.Read) && (p.Confined || !p.Reach.ClosesPartOf(p.absolute(path)))
	}
	return p.inProject(path) && !p.Power.inHome(resolved(p.absolute(path))) ||
		filepath.IsAbs(path) && slices.ContainsFunc(p.ReadDirs, func(dir string) bool { return inside(dir, path) })
}

func inside(dir, path string) bool {
	if !filepath.IsAbs(dir) || !isPlainPath(path) {
		return false
	}
	_, err := safefs.Resolve(dir, path)
	return err == nil
}

// folderChangers are the commands, in any shell, after which a line runs elsewhere.
var folderChangers = []string{"cd", "chdir", "set-location", "sl", "pushd", "push-location"}

func (p Policy) coversCommand(d dialect, text string) bool {
	line := d.invocations(text)
	elsewhere := false // an allowed cd may have left the project
	for _, c := range line {
		switch {
		case d.isShadowed(c.args[0], p.Dir), d.shell == agent.Cmd && elsewhere && !strings.Contains(c.args[0], `\`):
			return false
		case !elsewhere && p.entersProject(d, c.args), p.coversObsidian(c.args, elsewhere):
		case p.allowsCommand(d, c.args):
			elsewhere = elsewhere || slices.Contains(folderChangers, strings.ToLower(c.args[0]))
		default:
			return false
		}
	}
	return len(line) > 0
}

func (p Policy) allowsCommand(d dialect, args []string) bool {
	return slices.ContainsFunc(p.AllowCommands, func(pattern string) bool { return d.matches(pattern, args) })
}

// entersProject reports whether args is a cd to the project's own folder.
func (p Policy) entersProject(d dialect, args []string) bool {
	isCd := args[0] == "cd" || d.shell == agent.PowerShell && strings.EqualFold(args[0], "Set-Location")
	operands := args[1:]
	if d.shell == agent.Cmd && len(operands) > 0 && strings.EqualFold(operands[0], "/d") {
		operands = operands[1:]
	}
	if !isCd || len(operands) != 1 {
		return false
	}
	if operands[0] == "." {
		return true
	}
	folder, ok := d.path(operands[0])
	if !ok || !filepath.IsAbs(folder) || climbs(folder) {
		return false
	}
	target, err := safefs.Real(folder)
	dir, dirErr := safefs.Real(p.Dir)
	return err == nil && dirErr == nil && target == dir
}

func every[T any](items []T, ok func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !ok(item) })
}
