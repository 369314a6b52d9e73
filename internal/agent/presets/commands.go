package presets

import (
	"path/filepath"
	"slices"
	"strings"
)

// HasCommand reports whether the user has defined /name as a custom command of the agent.
func (e *Entry) HasCommand(name string) bool {
	if e.adapter.commands == nil || !filepath.IsLocal(name) || strings.ContainsAny(name, `/\`) {
		return false
	}
	return slices.ContainsFunc(e.adapter.commands(e, name), exists)
}

func claudeCommands(e *Entry, name string) []string {
	repo, _ := e.lineage().upTo(".git")
	return append(repo.paths(".claude/commands/"+name+".md"), filepath.Join(e.claudeHome(), "commands", name+".md"))
}

func qwenCommands(e *Entry, name string) []string {
	folders := lineage{e.qwenView().home, filepath.Join(e.launch.Dir, ".qwen")}
	return folders.paths("commands/"+name+".md", "commands/"+name+".toml")
}

func geminiCommands(e *Entry, name string) []string {
	folders := lineage{e.geminiView().home, filepath.Join(e.launch.Dir, ".gemini")}
	return folders.paths("commands/" + name + ".toml")
}

func opencodeCommands(e *Entry, name string) []string {
	v := e.opencodeView()
	folders := append(lineage(v.dirs.paths(".opencode")), v.home)
	return folders.paths("command/"+name+".md", "commands/"+name+".md")
}
