// Package presets turns a configured agent into a driver, and knows the
// programs that have a preset: what each loads by itself, which
// permissions it can enforce, and how to resume its session in a terminal.
package presets

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/agent/acp"
	"wegate/internal/agent/capture"
	"wegate/internal/agent/claude"
	"wegate/internal/agent/codex"
	"wegate/internal/agent/command"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/model"
	"wegate/internal/agent/programs"
	"wegate/internal/config"
	"wegate/internal/notes/document"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
)

// Entry is one configured agent in one project folder. Its methods may be called
// concurrently.
type Entry struct {
	*config.Agent
	program  programs.Program // zero if it has no preset
	adapter  adapter
	home     string    // wegate's
	settings *sync.Map // the agent's own files, as last parsed
	launch   agent.Launch
	language i18n.Language
	stamp    string
	variant  string
	guest    *guestHome // nil unless the program runs for guests
	ownPaths func() []string
	// documents is for the built-in agent.
	documents document.Reader
}

// adapter is the code that is particular to one program. Any part may be missing,
// and a program needs no adapter at all.
type adapter struct {
	// native returns what the program loads by itself.
	native func(*Entry) briefing.Native
	// acp returns the variables that the program needs besides the user's, and its quirks.
	acp      func(*Entry) (env []string, o acp.Options, err error)
	warnings func(*Entry, Use) []error
	// loggedIn is for a program that opens a session without being so.
	loggedIn func(context.Context, *Entry) error
	// resumeOptions undo, in a terminal, what wegate has set in a session.
	resumeOptions func(*Entry) []string
	// records is for a program whose sessions wegate reads from its files.
	records func(*Entry) records
	// watch is Entry.Watch for a program that has no records.
	watch func(e *Entry, id string) (movedOn func() bool)
	// commands returns the files that would define a custom command of the user's.
	commands func(e *Entry, name string) []string
}

// adapters are keyed by the names in package programs.
var adapters = map[string]adapter{
	"claude":   {native: claudeNative, warnings: claudeWarnings, loggedIn: claudeLoggedIn, records: claudeRecords, commands: claudeCommands},
	"codex":    {native: codexNative, warnings: codexWarnings, loggedIn: codexLoggedIn, resumeOptions: codexResumeOptions},
	"qwen":     {native: qwenNative, warnings: qwenWarnings, acp: qwenACP, records: qwenRecords, commands: qwenCommands},
	"gemini":   {native: geminiNative, warnings: geminiWarnings, acp: geminiACP, records: geminiRecords, commands: geminiCommands},
	"opencode": {native: opencodeNative, warnings: opencodeWarnings, acp: opencodeACP, commands: opencodeCommands},
	"hermes":   {native: hermesNative, warnings: hermesWarnings, acp: hermesACP, watch: hermesWatch},
}

// Lookup returns the entry of an agent that cfg defines.
func Lookup(cfg *config.Config, name, dir string) *Entry {
	def := cfg.Agents[name]
	e := &Entry{
		Agent:    def,
		settings: new(sync.Map),
		program:  programs.Named(def.Preset),
		adapter:  adapters[def.Preset],
		home:     cfg.Home,
		language: cfg.Language,
		launch:   agent.Launch{Command: def.Command, Env: cfg.ChildEnv(def.Env), Dir: dir},
	}
	e.ownPaths = sync.OnceValue(func() []string { return e.layout().own })
	env := sha256.Sum256([]byte(strings.Join(e.launch.Env, "\x00")))
	e.stamp = fmt.Sprintf("%s%x%s", def.Fingerprint(), env[:12], dir)
	switch def.Type {
	case config.Capture:
		e.stamp += string(cfg.Language)
	case config.Model:
		e.documents = document.NewReader(cfg)
		e.stamp += fmt.Sprintf("%q", cfg.Converters)
	}
	return e
}

// Stamp changes whenever New would make a different agent.
func (e *Entry) Stamp() string { return e.stamp }

// For returns the entry for a session, which may need a driver of its own: some
// programs withhold tools only from a whole process, and the built-in agent has one model.
func (e *Entry) For(attended bool, model string) *Entry {
	other := *e
	switch {
	case !attended && e.program.UnattendedArgs != nil:
		other.launch.Command = slices.Concat(e.launch.Command, e.program.UnattendedArgs)
		other.variant = "unattended"
	case e.Type == config.Model && model != "":
		def := *e.Agent
		def.Model = model
		other.Agent = &def
		other.variant = model
	}
	other.stamp += other.variant
	return &other
}

// Variant differs between entries from For that cannot share a driver.
func (e *Entry) Variant() string { return e.variant }

// ForSender returns the entry of a program whose commands are told for whom they
// run. Its process serves nobody else.
func (e *Entry) ForSender(sender string) *Entry {
	told := e.WithEnv(agent.SenderEnv(sender)...)
	told.variant += sender
	return told
}

// CompactCommand returns the agent's own command that shortens a session, or "".
func (e *Entry) CompactCommand() string { return e.program.Compact }

// AnswersWithSummary reports whether its answer to that command is the whole summary.
func (e *Entry) AnswersWithSummary() bool { return e.program.AnswersWithSummary }

// Installed reports whether the agent's program, if it has one, can be found.
func (e *Entry) Installed() bool {
	_, err := proc.LookPath(e.launch)
	return len(e.Command) == 0 || err == nil
}

// New returns the driver. skills lists the project's skills as they are now.
func (e *Entry) New(skills func() []briefing.Skill) agent.Agent {
	if e.guest != nil {
		if err := e.guest.fill(); err != nil {
			return unready{fmt.Errorf("set up %s for a guest in %s: %w", e.Name, e.guest.dir, err)}
		}
		e = e.inGuestHome()
	}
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
	if e.adapter.acp == nil {
		return acp.New(e.launch, acp.Options{Failed: func(end acp.Ending) error { return failure.InReply(end.Reply) }})
	}
	env, options, err := e.adapter.acp(e)
	if err != nil {
		return unready{err}
	}
	// The last value of a variable counts, and the agent's own table has the last word.
	l := e.launch
	l.Env = slices.Concat(l.Env, slices.DeleteFunc(env, func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return e.sets(name)
	}))
	if e.program.StartsAlone {
		return queued{acp.New(l, options)}
	}
	return acp.New(l, options)
}

// opening is held while a queued agent opens a session.
var opening = make(chan struct{}, 1)

// queued is an agent that waits for others like it to have started.
type queued struct{ agent.Agent }

func (q queued) Open(ctx context.Context, setup agent.Setup) (agent.Session, error) {
	select {
	case opening <- struct{}{}:
		defer func() { <-opening }()
		return q.Agent.Open(ctx, setup)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (q queued) Sessions(ctx context.Context) ([]agent.StoredSession, error) {
	select {
	case opening <- struct{}{}:
		defer func() { <-opening }()
		return sessionsOf(ctx, q.Agent)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// sets reports whether the agent's table in the config sets a variable.
func (e *Entry) sets(name string) bool {
	_, ok := e.Env[name]
	return ok
}

// unready is an agent that could not be set up.
type unready struct{ err error }

func (u unready) Open(context.Context, agent.Setup) (agent.Session, error) { return nil, u.err }
func (unready) Close() error                                               { return nil }

func (e *Entry) model(skills func() []briefing.Skill) agent.Agent {
	return model.New(model.Options{
		Name: e.Name, BaseURL: e.BaseURL, Model: e.Model, APIKey: e.APIKey, Dir: e.launch.Dir, Env: e.launch.Env,
		Vision: e.Vision, ContextTokens: e.ContextTokens, MaxSteps: e.MaxSteps,
		Documents:    func(sender string) model.Documents { return e.documents.For(sender) },
		StallTimeout: e.StallTimeout, Headers: e.Headers, ExtraBody: e.ExtraBody,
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
// A tool server's token must never serve another session.
func (e *Entry) ProcessPerSession() bool { return e.program.ProcessPerSession }

// ReportsTools reports whether wegate sees the agent's tool calls.
func (e *Entry) ReportsTools() bool { return e.Type != config.Command }

// HasObsidianCLI reports whether the agent would find Obsidian's CLI on its PATH.
// The app installs it as obsidian or Obsidian, depending on the system.
func (e *Entry) HasObsidianCLI() bool {
	return slices.ContainsFunc([]string{"obsidian", "Obsidian", "OBSIDIAN"}, func(name string) bool {
		_, err := proc.LookPath(agent.Launch{Command: []string{name}, Env: e.launch.Env, Dir: e.launch.Dir})
		return err == nil
	})
}

// Native returns what the agent loads by itself in the project, as things are now.
func (e *Entry) Native() briefing.Native {
	if e.adapter.native == nil {
		return briefing.Native{}
	}
	if e.guest != nil {
		return e.guest.withoutPersonal(e.adapter.native(e))
	}
	return e.adapter.native(e)
}

// Detect returns the first supported agent on env's PATH, else "capture".
func Detect(env []string) string {
	for _, p := range programs.All() {
		if _, err := proc.LookPath(agent.Launch{Command: p.Command, Env: env}); err == nil {
			return p.Name
		}
	}
	return "capture"
}
