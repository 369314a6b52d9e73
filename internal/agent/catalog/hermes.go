package catalog

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"

	"wegate/internal/agent"
	"wegate/internal/agent/acp"
	"wegate/internal/agent/proc"
	"wegate/internal/failure"
	"wegate/internal/safefs"
)

func hermesHabits() habits {
	return habits{
		native: hermesNative, warnings: hermesWarnings, acp: hermesACP,
		sharesServers: true, resume: "--resume", places: []string{"HERMES_HOME"},
		install: "pip install 'hermes-agent[acp,mcp]'", login: "hermes model",
	}
}

// hermesOverlay is laid over the user's own settings, as an administrator's
// would be. It keeps a model from approving commands, and keeps a terminal.cwd
// or a TERMINAL_CWD of the user's from deciding which folder's rules load.
var hermesOverlay = [...]struct{ name, text string }{
	{"config.yaml", "approvals:\n  mode: manual\n  cron_mode: deny\nterminal:\n  cwd: ${WEGATE_PROJECT_DIR}\n"},
	{".env", "TERMINAL_CWD=${WEGATE_PROJECT_DIR}\n"},
}

func hermesACP(e *Entry) ([]string, acp.Options, error) {
	options := acp.Options{Failed: hermesFailed, RunningUsage: true, CallsInProse: true, RefusesUnknown: true}
	env := []string{
		"TERMINAL_CWD=" + e.launch.Dir, "WEGATE_PROJECT_DIR=" + e.launch.Dir,
		"HERMES_CRON_SESSION=1", // refuses execute_code, for which it cannot ask
	}
	// Hermes asks only about commands that its scanner objects to, so it is given
	// one that objects to all.
	if scanner := e.hermesScanner(); scanner != "" {
		env = append(env, "TIRITH_ENABLED=1", "TIRITH_BIN="+scanner)
	}
	if e.hermesManagedBy() != "" {
		return env, options, nil
	}
	dir := filepath.Join(e.home, "agents", "hermes")
	err := os.MkdirAll(dir, 0o700)
	for _, file := range hermesOverlay {
		path := filepath.Join(dir, file.name)
		if old, _ := os.ReadFile(path); err == nil && string(old) != file.text {
			err = safefs.WriteFile(path, []byte(file.text), 0o600)
		}
	}
	if err != nil {
		return nil, options, fmt.Errorf("write the settings that make Hermes ask for permission: %w", err)
	}
	return append(env, "HERMES_MANAGED_DIR="+dir), options, nil
}

// hermesScanner returns the program false, or "" where Hermes runs no scanner.
func (e *Entry) hermesScanner() string {
	if runtime.GOOS == "windows" {
		return ""
	}
	path, _ := proc.LookPath(agent.Launch{Command: []string{"false"}, Env: []string{"PATH=/usr/bin:/bin:" + e.getenv("PATH")}})
	return path
}

// hermesManagedBy returns the folder of an administrator's settings, if there is
// one. wegate's own must not take its place.
func (e *Entry) hermesManagedBy() string {
	return cmp.Or(e.getenv("HERMES_MANAGED_DIR"), firstIn("/etc", "hermes"))
}

func hermesWarnings(e *Entry, u Use) (warnings []string) {
	v := e.hermesView()
	if e.hermesScanner() == "" || slices.ContainsFunc([]string{"TIRITH_ENABLED", "TIRITH_BIN", "HERMES_CRON_SESSION"}, e.sets) || e.isOn("HERMES_YOLO_MODE") {
		warnings = e.unheld(u, "does not ask before every command, on this system or with this env", "")
	}
	if dir := e.hermesManagedBy(); dir != "" {
		warnings = append(warnings, e.unheld(u, "may approve commands by itself, as "+dir+" says", "set approvals.mode to manual there")...)
	}
	if len(v.CommandAllowlist) > 0 {
		warnings = append(warnings, e.unheld(u, "runs what the command_allowlist in "+v.config+" names without asking", "move those rules to allow_commands")...)
	}
	if u.Level == agent.ReadOnly {
		warnings = append(warnings, e.unheld(u, "reads outside the project, browses, and changes its own memory and skills without asking",
			"give guests another agent, or a Hermes profile of their own")...)
	}
	for _, path := range e.hermesRules() {
		if load(e, path, parseHermesFile).suspect {
			warnings = append(warnings, fmt.Sprintf("agent %s may withhold %s, for an invisible character (as in some emoji) or a phrase that it takes for an attack, so wegate supplies it", e.Name, path))
		}
	}
	return warnings
}

// hermesErrors matches the start of what Hermes says in place of an answer.
var hermesErrors = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:Error(?: code)?: |HTTP \d{3}\b|API call failed|Billing or credits|Invalid API response|Context (?:length|overflow)|` +
		`Request payload too large|max_tokens exceeds|Stream repeatedly dropped|Model generated invalid|(?:First r|R)esponse truncated|⏳ )`)
})

// hermesFailed finds the errors that Hermes gives as replies. A turn that the
// model finished has a count of tokens, so an answer about an error is not one.
func hermesFailed(end acp.Ending) error {
	switch {
	case strings.HasPrefix(end.Reply, "I apologize, but I encountered ") && strings.Contains(end.Reply, ": "):
		return failure.FromText(end.Reply)
	case end.Counted:
		return nil
	case hermesErrors().MatchString(end.Reply):
		return failure.FromText(end.Reply)
	}
	// Once the model has said anything in a turn, a later error is only logged.
	const logged = "[ERROR] agent.conversation_loop: "
	if i := strings.LastIndex(end.Stderr, logged); i >= 0 {
		line, _, _ := strings.Cut(end.Stderr[i+len(logged):], "\n")
		return failure.FromText(line)
	}
	return nil
}
