package permission

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/cases"
)

// Names that mean something to another program, in lower case.
var (
	// powerNames grant power wherever they are, with all that is in them.
	powerNames = []string{
		".mcp.json", ".claude.json", "opencode.json", "opencode.jsonc", ".env", ".envrc",
		".husky", ".githooks", ".gitconfig", ".ssh",
		".profile", ".bashrc", ".bash_profile", ".zshrc", ".zshenv", ".zprofile",
	}
	// agentFolders grant power with all that is in them but agentTexts.
	agentFolders = []string{".claude", ".codex", ".qwen", ".gemini", ".opencode", ".hermes"}
	agentTexts   = []string{"skills", "skill", "commands", "command", "plans", "memories", "worktrees"}
	ruleFiles    = []string{
		"agents.md", "agents.override.md", "claude.md", "claude.local.md", "gemini.md", "qwen.md", "context.md",
		"hermes.md", ".hermes.md", ".cursorrules", "memory.md", "soul.md", "user.md", "skill.md",
	}
	// gitPower are the parts of .git, and of its submodules, that name commands.
	gitPower      = []string{"hooks", "config", "config.worktree", "commondir"}
	obsidianPower = []string{"plugins", "community-plugins.json"}
	// topNames are those with which the path of such a file can begin.
	topNames = slices.Concat(powerNames, agentFolders, []string{".git", ".obsidian"})

	// linkFolders are searched for hooks and settings that are symlinks.
	linkFolders = slices.Concat(agentFolders, []string{".git/hooks", ".obsidian/plugins"})

	// linkNames are the hooks and settings that may themselves be symlinks.
	linkNames = slices.Concat(powerNames, agentFolders, []string{".git/hooks", ".git/config", ".obsidian/plugins", ".obsidian/community-plugins.json"})

	// taskFiles hold the commands that a program runs.
	taskFiles = map[string][]string{
		"make": {"Makefile", "GNUmakefile"}, "just": {"justfile"},
		"npm": {"package.json"}, "pnpm": {"package.json"}, "yarn": {"package.json"},
	}
)

// components splits a path into names as macOS and Windows compare them: in any
// letter case, and without a stream's name or final dots and spaces.
func components(path string) (names []string) {
	path = strings.TrimPrefix(path, filepath.VolumeName(path))
	for name := range strings.SplitSeq(filepath.ToSlash(cases.Fold().String(path)), "/") {
		name, _, _ = strings.Cut(name, ":")
		if name = strings.TrimRight(name, ". "); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// namesPower reports whether the components of a path name a file that grants
// power, or a folder for such files.
func namesPower(names []string) bool {
	for i, name := range names {
		if grantsPower(name, names[i+1:]) {
			return true
		}
	}
	return false
}

// grantsPower judges the path rest inside the folder name, or name itself if
// rest is empty.
func grantsPower(name string, rest []string) bool {
	switch {
	case slices.Contains(powerNames, name):
		return true
	case name == ".git":
		return len(rest) == 0 || rest[len(rest)-1] == "modules" ||
			slices.ContainsFunc(rest, func(part string) bool { return slices.Contains(gitPower, part) })
	case name == ".obsidian":
		return len(rest) == 0 || slices.Contains(obsidianPower, rest[0])
	case name == ".claude" && len(rest) > 0 && rest[0] == "rules": // Codex's rules allow commands
		return false
	case name == ".claude" && len(rest) > 2 && rest[0] == "projects" && rest[2] == "memory":
		return false
	}
	return slices.Contains(agentFolders, name) && !isAgentText(rest)
}

// isAgentText reports whether a path inside an agent's folder is only text for the model.
func isAgentText(names []string) bool {
	return len(names) > 0 && (slices.Contains(agentTexts, names[0]) || slices.Contains(ruleFiles, names[0]))
}

// namesInstructions reports whether the components of a path name a rule, a
// memory or a skill, which later turns obey.
func namesInstructions(names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		return slices.Contains(ruleFiles, name) || slices.Contains(agentFolders, name) || name == ".agents" || name == ".cursor"
	})
}
