package presets

import (
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"wegate/context/briefing"
	"wegate/internal/agent/acp"
	"wegate/internal/util/i18n"
)

func opencodeACP(e *Entry) ([]string, acp.Options, error) {
	env := []string{"OPENCODE_PERMISSION=" + e.opencodePermissions(), "OPENCODE_PRINT_LOGS=1", "OPENCODE_LOG_LEVEL=ERROR"}
	return env, acp.Options{
		Stuck: opencodeStuck, Truncated: e.opencodeTruncated, ShellReads: true, TakesSecondPrompt: true, DropsUnknownCommands: true,
	}, nil
}

type opencodeSettings struct {
	Instructions []string
	Permission   members
	MCP          map[string]struct{}
	Agent        map[string]struct{ Permission members }
}

// opencodeView is how opencode sees the project.
type opencodeView struct {
	home    string
	dirs    lineage  // where it looks for the project's files
	configs []string // each overrides those before it
}

func (e *Entry) opencodeView() opencodeView {
	v := opencodeView{home: filepath.Join(e.place("XDG_CONFIG_HOME", ".config"), "opencode"), dirs: e.lineage()}
	if repo, found := v.dirs.upTo(".git"); found {
		v.dirs = repo
	}
	v.configs = lineage{v.home}.paths("config.json", "opencode.json", "opencode.jsonc")
	if e.getenv("OPENCODE_CONFIG") != "" {
		v.configs = append(v.configs, e.place("OPENCODE_CONFIG"))
	}
	if !e.isOn("OPENCODE_DISABLE_PROJECT_CONFIG") {
		v.configs = append(v.configs, v.dirs.paths("opencode.json", "opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc")...)
	}
	return v
}

func opencodeNative(e *Entry) briefing.Native {
	v, user := e.opencodeView(), lineage{e.userHome()}
	ignoresClaude := func(part string) bool {
		return e.isOn("OPENCODE_DISABLE_CLAUDE_CODE") || e.isOn("OPENCODE_DISABLE_CLAUDE_CODE_"+part)
	}
	paths, names := []string{filepath.Join(v.home, "AGENTS.md")}, []string{"AGENTS.md", "CONTEXT.md"}
	if !ignoresClaude("PROMPT") {
		names = slices.Insert(names, 1, "CLAUDE.md")
		if !exists(paths[0]) {
			paths = user.paths(".claude/CLAUDE.md")
		}
	}
	skills := lineage{v.home}.paths("skills")
	if !e.isOn("OPENCODE_DISABLE_PROJECT_CONFIG") {
		// The first name that occurs anywhere is the only one that it reads.
		if i := slices.IndexFunc(names, func(name string) bool { return slices.ContainsFunc(v.dirs.paths(name), exists) }); i >= 0 {
			paths = append(paths, v.dirs.paths(names[i])...)
		}
		paths = append(paths, e.opencodeInstructions(v)...)
		skills = append(skills, v.dirs.paths(".opencode/skills")...)
	}
	if !e.isOn("OPENCODE_DISABLE_EXTERNAL_SKILLS") {
		owners := slices.Concat(v.dirs, user)
		skills = append(skills, owners.paths(".agents/skills")...)
		if !ignoresClaude("SKILLS") {
			skills = append(skills, owners.paths(".claude/skills")...)
		}
	}
	return briefing.Native{Files: files(briefing.NativeFile{}, paths...), Skills: skillFolders(briefing.NativeSkills{Nested: true}, skills...), Other: v.configs}
}

// opencodeInstructions returns the files that its settings add.
func (e *Entry) opencodeInstructions(v opencodeView) (paths []string) {
	for _, config := range v.configs {
		for _, pattern := range load(e, config, fromJSON[opencodeSettings]).Instructions {
			for _, dir := range v.dirs {
				matches, _ := filepath.Glob(e.absolute(dir, pattern)) // wegate supplies what it misses here
				paths = append(paths, matches[:min(len(matches), maxListed)]...)
			}
		}
	}
	return paths
}

func opencodeWarnings(e *Entry, u Use) (warnings []error) {
	if e.sets("OPENCODE_PERMISSION") {
		return e.unheld(u, i18n.Advise, sayAsksByVariable.With(), sayRemoveVariable.With())
	}
	for _, config := range e.opencodeView().configs {
		if e.opencodeAllowsAgents(config) {
			warnings = append(warnings, e.ownersRules(u, sayRunsAllowedToAgents.With(config))...)
		}
	}
	return warnings
}

// opencodeAllowsAgents reports whether a config allows something to a single
// agent, which overrules OPENCODE_PERMISSION.
func (e *Entry) opencodeAllowsAgents(config string) bool {
	for _, a := range load(e, config, fromJSON[opencodeSettings]).Agent {
		if slices.ContainsFunc(rulesOf(a.Permission), func(r opencodeRule) bool { return r.action == "allow" }) {
			return true
		}
	}
	return false
}

// opencodeStuck reads opencode's log, where each failed request of a session has
// a line with timestamp=, session.id= and, last, error.error="...".
func opencodeStuck(s acp.Silence) error {
	var causes []string
	for line := range strings.Lines(s.Stderr) {
		stamp, _, _ := strings.Cut(strings.TrimPrefix(line, "timestamp="), " ")
		at, err := time.Parse(time.RFC3339, stamp)
		_, cause, failed := strings.Cut(line, " error.error=")
		if err != nil || at.Before(s.Since) || !failed || !strings.Contains(line, " session.id="+s.Session+" small=false ") {
			continue
		}
		if quoted, err := strconv.QuotedPrefix(cause); err == nil {
			cause, _ = strconv.Unquote(quoted)
		}
		causes = append(causes, cause)
	}
	if len(causes) == 0 {
		return nil
	}
	return giveUp(causes[len(causes)-1], len(causes) >= 3)
}
