package presets

import (
	"context"
	"path/filepath"
	"slices"

	"wegate/context/briefing"
)

const (
	claudeDescription = 1536 // characters that it lists of a skill
	claudeRulesDepth  = 4
)

func (e *Entry) claudeHome() string { return e.place("CLAUDE_CONFIG_DIR", ".claude") }

func (e *Entry) claudeSettings() []string {
	own := filepath.Join(e.launch.Dir, ".claude")
	return []string{filepath.Join(e.claudeHome(), "settings.json"), filepath.Join(own, "settings.json"), filepath.Join(own, "settings.local.json")}
}

func claudeNative(e *Entry) briefing.Native {
	if slices.Contains(e.Command, "--bare") {
		return briefing.Native{}
	}
	home, dirs := e.claudeHome(), e.lineage()
	repo, _ := dirs.upTo(".git")
	n := briefing.Native{
		Skills: skillFolders(briefing.NativeSkills{DescriptionLimit: claudeDescription},
			append(repo.paths(".claude/skills"), filepath.Join(home, "skills"))...),
		Other: append(e.claudeSettings(), filepath.Join(e.launch.Dir, ".mcp.json"),
			filepath.Join(home, "projects", slug(realPath(repo[len(repo)-1])), "memory", "MEMORY.md")),
	}
	if e.isOn("CLAUDE_CODE_DISABLE_CLAUDE_MDS") {
		return n
	}
	// ~/.claude is not a project's folder, even once Claude has moved out of it.
	personal, usual := filepath.Join(home, "CLAUDE.md"), filepath.Join(e.userHome(), ".claude", "CLAUDE.md")
	paths := slices.DeleteFunc(dirs.paths("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"), func(path string) bool {
		return path == personal || path == usual || !exists(path)
	})
	if len(paths) == 0 { // any one of those, however far up, hides every AGENTS.md
		paths = dirs.paths("AGENTS.md")
	}
	for _, dir := range append(dirs.paths(".claude/rules"), filepath.Join(home, "rules")) {
		paths = append(paths, filesIn(dir, ".md", claudeRulesDepth)...)
	}
	n.Files = files(briefing.NativeFile{Imports: true}, append(paths, personal)...)
	return n
}

func claudeWarnings(e *Entry, u Use) (warnings []error) {
	type settings struct {
		Sandbox struct {
			Enabled *bool
			Network struct {
				AllowAllUnixSockets bool
				AllowUnixSockets    []string
			}
			ExcludedCommands []string
		}
	}
	sandboxed, opened := "", false
	for _, path := range e.claudeSettings() {
		s := load(e, path, fromJSON[settings]).Sandbox
		switch {
		case s.Enabled == nil:
		case *s.Enabled:
			sandboxed = path
		default:
			sandboxed = ""
		}
		opened = opened || s.Network.AllowAllUnixSockets || len(s.Network.AllowUnixSockets) > 0 || slices.ContainsFunc(s.ExcludedCommands, namesObsidian)
	}
	if u.ObsidianCLI && sandboxed != "" && !opened {
		warnings = append(warnings, e.sandboxed(sayExcludeObsidian.With(sandboxed)))
	}
	return warnings
}

func claudeLoggedIn(ctx context.Context, e *Entry) error {
	out, _ := e.run(ctx, "auth", "status") // it exits 1 if not, and older versions lack the command
	if status := fromJSON[struct{ LoggedIn *bool }](out); status.LoggedIn != nil && !*status.LoggedIn {
		return errNoLogin
	}
	return nil
}
