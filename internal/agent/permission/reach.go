package permission

import (
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
	"wegate/internal/util/sandbox"
)

// forbids reports whether a call is refused at every level, with nobody asked.
func (p Policy) forbids(c agent.ToolCall) bool {
	return slices.ContainsFunc(c.Paths, func(path string) bool {
		path = p.absolute(path)
		switch {
		case p.Reach != nil && p.inProject(path) && p.Reach.Access(path) == sandbox.Closed:
			return true
		case !p.Guest:
			return false
		case c.Kind == agent.Edit && p.keptFromGuests(path):
			return true
		}
		return isEnvFile(path) || isEnvFile(resolved(path))
	})
}

func (p Policy) keptFromGuests(path string) bool {
	return p.Power.Contains(path) || p.Power.instructs(path) || p.Power.besideScript(path)
}

func isEnvFile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return name == ".env" || strings.HasPrefix(name, ".env.")
}

// reaches reports whether the turn has an access to path.
func (p Policy) reaches(path string, access sandbox.Access) bool {
	if p.Reach == nil {
		return p.inProject(path)
	}
	return isPlainPath(path) && p.Reach.Access(p.absolute(path)) >= access
}

// isPlainPath is false where an agent may expand a leading ~, and for "..", which
// after a symlink is not where it seems.
func isPlainPath(path string) bool { return path != "" && path[0] != '~' && !climbs(path) }

func (p Policy) absolute(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return safefs.Abs(p.Dir, path)
}
