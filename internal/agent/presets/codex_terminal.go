package presets

import (
	"cmp"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"
)

// codexSafety is the settings that a session of Codex keeps from its last turn.
type codexSafety struct {
	Sandbox     string `toml:"sandbox_mode"`
	Permissions string `toml:"default_permissions"` // a profile, in place of Sandbox
	Approval    any    `toml:"approval_policy"`     // a name or a table
}

func parseCodexSafety(text string) (s codexSafety) {
	_, _ = toml.Decode(text, &s) // Codex will not start with a bad file
	return s
}

// codexResumeOptions name the user's own sandbox and approvals. wegate's turns
// switch Codex's sandbox off, and a resumed session would leave it so.
func codexResumeOptions(e *Entry) (options []string) {
	v := e.codexView()
	configs := v.configs
	for _, profile := range e.flagValues("-p", "--profile") {
		configs = slices.Insert(configs, 1, filepath.Join(v.home, profile+".config.toml"))
	}
	var layers []codexSafety
	for _, path := range configs {
		layers = append(layers, load(e, path, parseCodexSafety))
	}
	for _, setting := range e.flagValues("-c", "--config") {
		key, value, _ := strings.Cut(setting, "=")
		layers = append(layers, parseCodexSafety(key+"="+strconv.Quote(strings.Trim(value, ` "'`))))
	}
	sandbox, approval := []string{"--sandbox", "read-only"}, "on-request"
	if v.trust != "" {
		sandbox = []string{"--sandbox", "workspace-write"}
	}
	for _, s := range layers {
		if s.Permissions != "" {
			sandbox = []string{"-c", "default_permissions=" + strconv.Quote(s.Permissions)}
		} else if s.Sandbox != "" {
			sandbox = []string{"--sandbox", s.Sandbox}
		}
		name, _ := s.Approval.(string)
		approval = cmp.Or(name, approval)
	}

	if slices.Contains(e.Command, "--dangerously-bypass-approvals-and-sandbox") {
		return nil
	}
	if len(e.flagValues("-s", "--sandbox")) == 0 {
		options = sandbox
	}
	if len(e.flagValues("-a", "--ask-for-approval")) == 0 {
		options = append(options, "-c", "approval_policy="+approval)
	}
	return options
}
