package presets

import (
	"maps"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/BurntSushi/toml"
	"go.yaml.in/yaml/v3"
)

func claudeLayout(e *Entry) layout {
	home := e.claudeHome()
	state := filepath.Join(e.place("CLAUDE_CONFIG_DIR"), ".claude.json")
	settings := e.jsonSettings(filepath.Join(home, "settings.json")).only(
		"env", "model", "modelOverrides", "effortLevel", "language", "permissions",
		"apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "forceLoginMethod", "forceLoginOrgUUID",
	).without("permissions.allow", "permissions.additionalDirectories", "permissions.defaultMode")
	l := layout{
		own:       []string{home, state, state + ".backup"},
		installed: []string{filepath.Join(home, "local"), e.claudeKeyHelper(filepath.Join(home, "settings.json"))},
		variables: map[string]string{"CLAUDE_CONFIG_DIR": ".claude"},
		settings: map[string]string{
			".claude/settings.json": string(settings.json()),
			".claude/.claude.json":  string(e.jsonSettings(state).only("primaryApiKey", "oauthAccount", "hasCompletedOnboarding").json()),
		},
		skills:  sameNames(".claude", home, "skills", "commands"),
		logins:  sameNames(".claude", home, ".credentials.json"),
		results: ".claude/projects",
	}
	if runtime.GOOS == "darwin" { // the login is in the keychain, under a name that depends on this
		l.env = []string{"CLAUDE_SECURESTORAGE_CONFIG_DIR=" + e.getenv("CLAUDE_CONFIG_DIR")}
		l.keychain = []string{filepath.Join(e.userHome(), "Library", "Keychains")}
	}
	return l
}

func codexLayout(e *Entry) layout {
	v := e.codexView()
	l := layout{
		own:       []string{v.home},
		installed: []string{filepath.Join(v.home, "packages")},
		variables: map[string]string{"CODEX_HOME": ".codex", "CODEX_SQLITE_HOME": ".codex"},
		shared:    sameNames(".codex", v.home, ".env"),
		skills:    sameNames(".codex", v.home, "skills"),
		logins:    sameNames(".codex", v.home, "auth.json"),
	}
	if e.getenv("CODEX_SQLITE_HOME") != "" {
		l.own = append(l.own, e.place("CODEX_SQLITE_HOME"))
	}
	settings := map[string]any{} // whatever else the owner has set is passed on unread
	_, _ = toml.Decode(e.text(v.configs[0]), &settings)
	for _, key := range []string{"mcp_servers", "hooks", "notify", "plugins", "sqlite_home", "log_dir"} {
		delete(settings, key)
	}
	if v.trust == "trusted" && slices.ContainsFunc(v.repo.paths(".codex/rules"), exists) {
		delete(settings, "projects") // the rules of a trusted project allow commands
	}
	for _, key := range []string{"model_catalog_json", "model_instructions_file"} {
		if path, ok := settings[key].(string); ok {
			settings[key] = key
			l.shared[filepath.Join(".codex", key)] = e.absolute(v.home, path)
		}
	}
	text, _ := toml.Marshal(settings) // it was TOML
	l.settings = map[string]string{".codex/config.toml": string(text)}
	return l
}

// geminiGuestSettings serves for Qwen too.
func (e *Entry) geminiGuestSettings(v geminiView) members {
	return e.jsonSettings(v.configs[0]).without(
		"mcpServers", "hooks", "policyPaths", "permissions.allow", "tools.allowed", "tools.approvalMode", "tools.sandbox",
		"general.defaultApprovalMode", "context.includeDirectories", "advanced.runtimeOutputDir",
	)
}

func qwenLayout(e *Entry) layout {
	v := e.qwenView()
	// Asking overrules whatever the project's own settings allow.
	settings := e.geminiGuestSettings(v).with("permissions.ask", `["Bash", "Read", "Edit", "WebFetch"]`)
	l := layout{
		own:       []string{v.home},
		variables: map[string]string{"QWEN_HOME": ".qwen", "QWEN_RUNTIME_DIR": ".qwen", "QWEN_CODE_TRUSTED_FOLDERS_PATH": ".qwen/trustedFolders.json"},
		settings:  map[string]string{".qwen/settings.json": string(settings.json())},
		shared:    map[string]string{".qwen/.env": filepath.Join(v.home, ".env"), ".qwen/trustedFolders.json": v.trustFile},
		skills:    sameNames(".qwen", v.home, "skills", "commands"),
		logins:    sameNames(".qwen", v.home, "oauth_creds.json"),
		results:   ".qwen/tmp",
	}
	if e.getenv("QWEN_RUNTIME_DIR") != "" {
		l.own = append(l.own, e.place("QWEN_RUNTIME_DIR"))
	}
	return l
}

// geminiGuestPolicy ranks above tools.allowed in any settings, and below tools.exclude.
// Its searches are left out: it keeps them in the project, and would not say where they look.
const geminiGuestPolicy = `[[rule]]
toolName = ["run_shell_command", "read_file", "write_file", "replace", "web_fetch", "mcp_*"]
decision = "ask_user"
priority = 350
`

func geminiLayout(e *Entry) layout {
	v := e.geminiView()
	l := layout{
		own:       []string{v.home},
		variables: map[string]string{"GEMINI_CLI_HOME": ".", "GEMINI_CLI_TRUSTED_FOLDERS_PATH": ".gemini/trustedFolders.json"},
		settings: map[string]string{
			".gemini/settings.json":        string(e.geminiGuestSettings(v).json()),
			".gemini/policies/wegate.toml": geminiGuestPolicy,
		},
		shared:  map[string]string{".gemini/.env": filepath.Join(v.home, ".env"), ".gemini/trustedFolders.json": v.trustFile},
		skills:  sameNames(".gemini", v.home, "skills", "commands"),
		logins:  sameNames(".gemini", v.home, "oauth_creds.json", "google_accounts.json", "gemini-credentials.json"),
		results: ".gemini/tmp",
	}
	l.skills[".agents/skills"] = filepath.Join(filepath.Dir(v.home), ".agents", "skills")
	return l
}

func opencodeLayout(e *Entry) layout {
	v := e.opencodeView()
	data := filepath.Join(e.place("XDG_DATA_HOME", ".local", "share"), "opencode")
	l := layout{
		own: []string{
			v.home, data,
			filepath.Join(e.place("XDG_STATE_HOME", ".local", "state"), "opencode"),
			filepath.Join(e.place("XDG_CACHE_HOME", ".cache"), "opencode"),
		},
		installed: []string{filepath.Join(e.userHome(), ".opencode")},
		variables: map[string]string{"XDG_CONFIG_HOME": "config", "XDG_DATA_HOME": "data", "XDG_STATE_HOME": "state", "XDG_CACHE_HOME": "cache"},
		env:       []string{"OPENCODE_DISABLE_CLAUDE_CODE_PROMPT=1"}, // or it would read the owner's ~/.claude/CLAUDE.md
		settings:  map[string]string{},
		skills:    sameNames("config/opencode", v.home, "skills", "commands"),
		logins:    sameNames("data/opencode", data, "auth.json"),
		results:   "data/opencode/tool-output",
	}
	configs := sameNames("config/opencode", v.home, "config.json", "opencode.json", "opencode.jsonc")
	if e.getenv("OPENCODE_CONFIG") != "" {
		configs["opencode.json"] = e.place("OPENCODE_CONFIG")
		l.variables["OPENCODE_CONFIG"] = "opencode.json"
	}
	for name, path := range configs {
		l.settings[name] = string(e.jsonSettings(path).without("mcp", "instructions", "agent", "mode").json())
	}
	owners := slices.Collect(maps.Values(configs))
	if slices.ContainsFunc(v.configs, func(path string) bool { return !slices.Contains(owners, path) && e.opencodeAllowsAgents(path) }) {
		l.env = append(l.env, "OPENCODE_DISABLE_PROJECT_CONFIG=1")
	}
	return l
}

type hermesHook struct{ Matcher, Command string }

// hermesGuestHooks take the place of the owner's. Hermes browses without asking,
// and may do so in the owner's own browser, which runs outside the sandbox.
var hermesGuestHooks = map[string][]hermesHook{"pre_tool_call": {{
	Matcher: "browser_.*",
	Command: `echo '{"action": "block", "message": "The browser is not allowed in a chat with guests."}'`,
}}}

func hermesLayout(e *Entry) layout {
	v := e.hermesView()
	root, guest := v.home, ".hermes"
	if parent := filepath.Dir(v.home); filepath.Base(parent) == "profiles" {
		root = filepath.Dir(parent)
		guest = filepath.Join(guest, "profiles", filepath.Base(v.home))
	}
	l := layout{
		own:          []string{root},
		installed:    slices.Collect(maps.Values(sameNames("", root, "hermes-agent", "node", "bin"))),
		variables:    map[string]string{"HERMES_HOME": guest},
		shared:       sameNames(guest, v.home, ".env", "SOUL.md"),
		logins:       sameNames(guest, v.home, "auth.json", ".anthropic_oauth.json"),
		followsLinks: true,
		readsUnasked: true,
	}
	maps.Copy(l.logins, sameNames(".hermes", root, "auth.json"))
	l.installed = append(l.installed, e.hermesSkillFolders(v)...) // it finds skills by listing these

	settings := map[string]any{} // whatever else the owner has set is passed on unread
	decodeHermesYAML(e.text(v.config), settings)
	for _, key := range []string{"command_allowlist", "mcp_servers", "plugins"} {
		delete(settings, key)
	}
	settings["hooks"] = hermesGuestHooks
	settings["hooks_auto_accept"] = true
	memory, _ := settings["memory"].(map[string]any)
	delete(memory, "provider") // a service with the owner's memories
	skills, ok := settings["skills"].(map[string]any)
	if !ok {
		skills = map[string]any{}
	}
	// It writes in its own folder of skills, so the owner's are named as external.
	skills["external_dirs"] = e.hermesSkillFolders(v)
	settings["skills"] = skills
	text, _ := yaml.Marshal(settings) // it was YAML
	l.settings = map[string]string{filepath.Join(guest, "config.yaml"): string(text)}
	return l
}
