package presets

import (
	"cmp"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"wegate/context/briefing"
	"wegate/internal/agent/acp"
	"wegate/internal/util/safefs"
)

func geminiACP(*Entry) ([]string, acp.Options, error) {
	// Nobody is at the screen to log in.
	return []string{"NO_BROWSER=true"}, acp.Options{GiveUp: geminiGiveUp, Shell: geminiShell(runtime.GOOS)}, nil
}

// geminiSettings also serves for Qwen, which began as a fork.
type geminiSettings struct {
	Context  struct{ FileName names }
	Security struct{ FolderTrust struct{ Enabled *bool } }
	Skills   struct{ Enabled *bool }
	Tools    struct {
		Allowed []string
		Sandbox setting
	}
	Permissions struct{ Allow, Ask []string }
}

// setting is true for any JSON value that switches something on.
type setting bool

func (s *setting) UnmarshalJSON(data []byte) error {
	*s = setting(!slices.Contains([]string{"false", "null", `""`}, string(data)))
	return nil
}

// geminiView is how Gemini or Qwen sees the project.
type geminiView struct {
	home      string
	trusted   bool
	trustFile string
	configs   []string // the user's settings, then the project's if they apply
	layers    []geminiSettings
}

// newGeminiView reads the settings in home and in the project's folder own.
// trusts is told whether the user has switched folder trust on or off.
func (e *Entry) newGeminiView(v geminiView, own string, trusts func(enabled *bool) bool) geminiView {
	add := func(dir string) {
		v.configs = append(v.configs, filepath.Join(dir, "settings.json"))
		v.layers = append(v.layers, load(e, filepath.Join(dir, "settings.json"), fromJSON[geminiSettings]))
	}
	add(v.home)
	if v.trusted = trusts(v.layers[0].Security.FolderTrust.Enabled); v.trusted {
		add(filepath.Join(e.launch.Dir, own))
	}
	return v
}

// trustIn returns the nearest ruling on the project in a trustedFolders.json.
func (e *Entry) trustIn(file string) (trusted, ruled bool) {
	dir, longest := realPath(e.launch.Dir), -1
	for rule, level := range load(e, file, fromJSON[map[string]string]) {
		covers := rule
		if level == "TRUST_PARENT" {
			covers = filepath.Dir(rule)
		}
		if len(rule) > longest && (safefs.Within(covers, dir) || safefs.Within(covers, e.launch.Dir)) {
			longest, trusted = len(rule), level != "DO_NOT_TRUST"
		}
	}
	return trusted, longest >= 0
}

// fileNames returns the names that the settings give to instruction files.
func (v geminiView) fileNames() (list []string) {
	for _, s := range v.layers {
		if len(s.Context.FileName) > 0 {
			list = s.Context.FileName
		}
	}
	return list
}

// warnings are those that Gemini and Qwen share.
func (v geminiView) warnings(e *Entry, u Use, sandboxVariable string) (warnings []error) {
	sandboxed := !slices.Contains([]string{"", "0", "false"}, e.getenv(sandboxVariable)) || slices.Contains(e.Command, "--sandbox")
	for i, s := range v.layers {
		if len(s.Tools.Allowed)+len(s.Permissions.Allow) > 0 {
			warnings = append(warnings, e.ownersRules(u, sayRunsAllowed.With(v.configs[i]))...)
		}
		sandboxed = sandboxed || bool(s.Tools.Sandbox)
	}
	if u.ObsidianCLI && sandboxed && e.getenv(sandboxVariable) != "false" {
		warnings = append(warnings, e.sandboxed(saySwitchSandboxOff.With(sandboxVariable)))
	}
	return warnings
}

func (e *Entry) geminiView() geminiView {
	v := geminiView{home: filepath.Join(e.place("GEMINI_CLI_HOME"), ".gemini")}
	v.trustFile = cmp.Or(e.getenv("GEMINI_CLI_TRUSTED_FOLDERS_PATH"), filepath.Join(v.home, "trustedFolders.json"))
	return e.newGeminiView(v, ".gemini", func(enabled *bool) bool {
		switch said := e.getenv("GEMINI_CLI_TRUST_WORKSPACE"); {
		case said == "false", e.getenv("GEMINI_RESTRICTED_MODE") == "true":
			return false
		case said == "true", enabled != nil && !*enabled, slices.Contains(e.Command, "--skip-trust"):
			return true
		}
		trusted, _ := e.trustIn(v.trustFile)
		return trusted
	})
}

func geminiNative(e *Entry) briefing.Native {
	v := e.geminiView()
	names := slices.Concat(v.fileNames(), []string{"GEMINI.md"})
	paths := lineage{v.home}.paths(names...)
	owners := lineage{filepath.Dir(v.home)}
	if v.trusted {
		repo, _ := e.lineage().upTo(".git")
		paths, owners = append(paths, repo.paths(names...)...), append(owners, e.launch.Dir)
	}
	n := briefing.Native{Files: files(briefing.NativeFile{Imports: true}, paths...), Other: append(v.configs, v.trustFile)}
	if !slices.ContainsFunc(v.layers, func(s geminiSettings) bool { return s.Skills.Enabled != nil && !*s.Skills.Enabled }) {
		n.Skills = skillFolders(briefing.NativeSkills{}, owners.paths(".gemini/skills", ".agents/skills")...)
	}
	return n
}

func geminiWarnings(e *Entry, u Use) []error {
	v := e.geminiView()
	warnings := append(v.warnings(e, u, "GEMINI_SANDBOX"), e.allowedBy(u, filesIn(filepath.Join(v.home, "policies"), ".toml", 0))...)
	if !v.trusted {
		warnings = append(warnings, e.untrusted())
	}
	return warnings
}

// geminiGiveUp reads a thought such as "[Retry 1/10] {...}. Retrying in 5s...".
func geminiGiveUp(thought string) error {
	rest, ok := strings.CutPrefix(thought, "[Retry ")
	count, rest, _ := strings.Cut(rest, "/")
	_, cause, _ := strings.Cut(rest, "] ")
	attempt, err := strconv.Atoi(count)
	if !ok || err != nil {
		return nil //nolint:nilerr // it is only a thought
	}
	cause, _, _ = strings.Cut(cause, ". Retrying in ")
	return giveUp(cause, attempt >= 2)
}
