// Package catalog turns a configured agent into a driver, and knows the habits
// of the programs that have a preset: what each loads by itself, which
// permissions it can enforce, and how to resume its session in a terminal.
package catalog

import (
	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/agent/acp"
	"wegate/internal/agent/capture"
	"wegate/internal/agent/claude"
	"wegate/internal/agent/codex"
	"wegate/internal/agent/command"
	"wegate/internal/agent/model"
	"wegate/internal/agent/proc"
	"wegate/internal/config"
	"wegate/internal/words"
)

// Entry is one configured agent in one project folder. It never changes.
type Entry struct {
	*config.Agent
	launch   agent.Launch
	language words.Language
	stamp    string
}

// Lookup returns the entry of an agent that cfg defines.
func Lookup(cfg *config.Config, name, dir string) *Entry {
	def := cfg.Agents[name]
	e := &Entry{Agent: def, language: cfg.Language, launch: agent.Launch{Command: def.Command, Env: cfg.ChildEnv(def.Env), Dir: dir}}
	e.stamp = def.Fingerprint() + dir
	if def.Type == config.Capture {
		e.stamp += string(cfg.Language)
	}
	return e
}

// Stamp changes whenever New would make a different agent.
func (e *Entry) Stamp() string { return e.stamp }

// New returns the driver. skills lists the project's skills as they are now.
func (e *Entry) New(skills func() []briefing.Skill) agent.Agent {
	switch e.Type {
	case config.Claude:
		return claude.New(e.launch)
	case config.Codex:
		return codex.New(e.launch)
	case config.Command:
		return command.New(e.launch)
	case config.Capture:
		return capture.New(e.launch.Dir, e.language)
	case config.Model:
		return e.model(skills)
	}
	return acp.New(e.launch, acp.Options{})
}

func (e *Entry) model(skills func() []briefing.Skill) agent.Agent {
	return model.New(model.Options{
		Name: e.Name, BaseURL: e.BaseURL, Model: e.Model, APIKey: e.APIKey, Dir: e.launch.Dir, Env: e.launch.Env,
		Vision: e.Vision, ContextTokens: e.ContextTokens, MaxSteps: e.MaxSteps,
		Skills: func() (list []model.Skill) {
			for _, s := range skills() {
				list = append(list, model.Skill{Name: s.Name, Path: s.Path})
			}
			return list
		},
	})
}

// KeepsHistory reports whether the agent is a program that holds its own sessions.
func (e *Entry) KeepsHistory() bool {
	return e.Type == config.ACP || e.Type == config.Claude || e.Type == config.Codex
}

// TakesMCP reports whether wegate's tools must reach the agent as an MCP server.
func (e *Entry) TakesMCP() bool { return e.KeepsHistory() }

// ProcessPerSession reports whether each session needs a process of its own.
func (e *Entry) ProcessPerSession() bool { return e.Type == config.Claude }

// ReportsTools reports whether wegate sees the agent's tool calls.
func (e *Entry) ReportsTools() bool { return e.Type != config.Command }

// HasObsidianCLI reports whether the agent would find Obsidian's CLI on its PATH.
func (e *Entry) HasObsidianCLI() bool {
	_, err := proc.LookPath(agent.Launch{Command: []string{"obsidian"}, Env: e.launch.Env, Dir: e.launch.Dir})
	return err == nil
}

// Native returns what the agent loads by itself in the project, as things are now.
func (e *Entry) Native() briefing.Native { return briefing.Native{} }

// Use is how a project uses an agent.
type Use struct {
	Level        agent.Level
	RequireTools bool
	ObsidianCLI  bool // the project is a vault, and the CLI is installed
}

// Warnings lists where the agent falls short of a use.
func (e *Entry) Warnings(u Use) (warnings []string) {
	if e.Type == config.Command && u.Level != agent.All {
		warnings = append(warnings, "agent "+e.Name+" is a plain command, so it cannot be held to permissions = \""+string(u.Level)+"\"")
	}
	if e.Type == config.Command && u.RequireTools {
		warnings = append(warnings, "agent "+e.Name+" reports no tool calls, so require_tools will refuse all its answers")
	}
	return warnings
}

// Terminal returns the shell line that opens a session in a terminal, in the
// project's folder. It reports false if the agent has no such way.
func (e *Entry) Terminal(session string) (string, bool) { return "", false }

// Detect returns the first supported agent on env's PATH, else "capture".
func Detect(env []string) string {
	for _, name := range []string{"claude", "codex", "qwen", "gemini", "opencode", "hermes"} {
		if _, err := proc.LookPath(agent.Launch{Command: []string{name}, Env: env}); err == nil {
			return name
		}
	}
	return "capture"
}
