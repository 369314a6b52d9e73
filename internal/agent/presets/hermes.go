package presets

import (
	"cmp"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/acp"
	"wegate/internal/agent/failure"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
)

// hermesOverlay is laid over the user's own settings, as an administrator's
// would be.
const hermesOverlay = `# wegate writes this file.
# No model may approve a command in the owner's place.
approvals: {mode: manual, cron_mode: deny}
# A subagent would edit without asking, and its result would come after the answer.
delegation: {max_iterations: 0}
# The user's own value would decide which folder's rules load.
terminal: {cwd: "${WEGATE_PROJECT_DIR}"}
`

func hermesACP(e *Entry) ([]string, acp.Options, error) {
	options := acp.Options{
		Failed: hermesFailed, RunningUsage: true, CallsInProse: true, ShellReads: true, RefusesUnknown: true,
		Shell:         agent.POSIX,
		Truncated:     e.hermesTruncated,
		PermitTimeout: 58 * time.Second, // it gives up after 60
	}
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
	_, err := e.provide("config.yaml", hermesOverlay)
	dotenv, envErr := e.provide(".env", "TERMINAL_CWD=${WEGATE_PROJECT_DIR}\n")
	return append(env, "HERMES_MANAGED_DIR="+filepath.Dir(dotenv)), options, cmp.Or(err, envErr)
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

func hermesWarnings(e *Entry, u Use) (warnings []error) {
	v := e.hermesView()
	if e.hermesScanner() == "" || slices.ContainsFunc([]string{"TIRITH_ENABLED", "TIRITH_BIN", "HERMES_CRON_SESSION"}, e.sets) || e.isOn("HERMES_YOLO_MODE") {
		warnings = e.unheld(u, i18n.AdviseApart, saySkipsAsking.With(), sayMakeHermesAsk.With())
	}
	if dir := e.hermesManagedBy(); dir != "" {
		warnings = append(warnings, e.unheld(u, i18n.Advise, sayApprovesItself.With(dir), sayApproveManually.With())...)
	}
	if len(v.CommandAllowlist) > 0 {
		warnings = append(warnings, e.ownersRules(u, sayRunsAllowlist.With(v.config))...)
	}
	if u.Level != agent.Edits && e.launch.Sandbox == nil { // which is no more than the owner expects of it
		warnings = append(warnings, e.unheld(u, i18n.Advise, sayRoams.With(), sayKeepFromGuests.With())...)
	}
	for _, path := range e.hermesRules() {
		if load(e, path, parseHermesFile).suspect {
			warnings = append(warnings, i18n.AdviseApart(sayMayWithhold.With(e.Name, path), sayMayWithholdRemedy.With()))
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
	case !end.Midway:
		return nil
	}
	// Once the model has said anything in a turn, a later error is only printed.
	for _, mark := range []string{"📝 Error: ", "[ERROR] agent.conversation_loop: "} {
		if i := strings.LastIndex(end.Stderr, mark); i >= 0 {
			line, _, _ := strings.Cut(end.Stderr[i+len(mark):], "\n")
			return failure.FromText(line)
		}
	}
	return &failure.Error{Class: failure.Other, Detail: "Hermes broke off after a tool call; its own log may say why"}
}
