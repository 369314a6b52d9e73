package presets

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"

	"wegate/context/briefing"
)

// codexBudget is the bytes that Codex takes of all a project's instruction files.
const codexBudget = 32 << 10

type codexSettings struct {
	Budget    *int      `toml:"project_doc_max_bytes"`
	Fallbacks *[]string `toml:"project_doc_fallback_filenames"`
	Markers   *[]string `toml:"project_root_markers"`
	Provider  string    `toml:"model_provider"`
	Projects  map[string]struct {
		Trust string `toml:"trust_level"`
	} `toml:"projects"`
}

func parseCodex(text string) (s codexSettings) {
	_, _ = toml.Decode(text, &s) // Codex will not start with a bad file
	return s
}

// overlay lets what o sets win.
func (s *codexSettings) overlay(o codexSettings) {
	s.Budget = cmp.Or(o.Budget, s.Budget)
	s.Fallbacks = cmp.Or(o.Fallbacks, s.Fallbacks)
	s.Provider = cmp.Or(o.Provider, s.Provider)
}

// codexView is how Codex sees the project.
type codexView struct {
	codexSettings
	home    string
	repo    lineage
	trust   string   // "trusted", "untrusted", or empty if the user has not said
	configs []string // the files behind the settings
}

func (e *Entry) codexView() codexView {
	v := codexView{home: e.place("CODEX_HOME", ".codex")}
	v.configs = []string{filepath.Join(v.home, "config.toml")}
	v.codexSettings = load(e, v.configs[0], parseCodex)
	var flags codexSettings
	for _, setting := range e.flagValues("-c", "--config") {
		one := parseCodex(setting)
		flags.overlay(one)
		v.Markers = cmp.Or(one.Markers, v.Markers)
	}
	v.repo, _ = e.lineage().upTo(*cmp.Or(v.Markers, &[]string{".git"})...)
	v.trust = cmp.Or(v.Projects[e.launch.Dir].Trust, v.Projects[realPath(e.launch.Dir)].Trust, v.Projects[v.repo[len(v.repo)-1]].Trust)
	if v.trust == "trusted" {
		for _, path := range v.repo.paths(".codex/config.toml") {
			v.overlay(load(e, path, parseCodex))
			v.configs = append(v.configs, path)
		}
	}
	v.overlay(flags)
	return v
}

func codexNative(e *Entry) briefing.Native {
	v := e.codexView()
	n := briefing.Native{
		Skills: skillFolders(briefing.NativeSkills{Nested: true, DescriptionLimit: briefing.NoDescriptions},
			append(v.repo.paths(".agents/skills", ".codex/skills"), filepath.Join(e.userHome(), ".agents", "skills"), filepath.Join(v.home, "skills"))...),
		Other: v.configs,
	}
	personal := filepath.Join(v.home, "AGENTS.override.md")
	if !hasText(personal) {
		personal = filepath.Join(v.home, "AGENTS.md")
	}
	n.Files = []briefing.NativeFile{{Path: personal}}
	if v.trust == "untrusted" {
		return n
	}
	// The budget is spent from the root down, so the project's own file is cut first.
	budget := *cmp.Or(v.Budget, new(codexBudget))
	choices := append([]string{"AGENTS.override.md", "AGENTS.md"}, *cmp.Or(v.Fallbacks, new([]string))...)
	for _, dir := range slices.Backward(v.repo) {
		path := firstIn(dir, choices...)
		if info, err := os.Stat(path); err == nil && budget > 0 {
			n.Files = append(n.Files, briefing.NativeFile{Path: path, Limit: budget})
			budget -= int(info.Size())
		}
	}
	return n
}

func codexWarnings(e *Entry, u Use) (warnings []error) {
	v := e.codexView()
	folders := []string{filepath.Join(v.home, "rules")}
	if v.trust == "trusted" {
		folders = append(folders, v.repo.paths(".codex/rules")...)
	}
	for _, folder := range folders {
		warnings = append(warnings, e.allowedBy(u, filesIn(folder, ".rules", 0))...)
	}
	return warnings
}

func codexLoggedIn(ctx context.Context, e *Entry) error {
	elsewhere := cmp.Or(e.codexView().Provider, "openai") != "openai" || len(e.flagValues("-c", "--config", "-p", "--profile")) > 0
	if elsewhere || e.getenv("CODEX_API_KEY") != "" {
		return nil // the login may not be what it uses
	}
	if out, err := e.run(ctx, "login", "status"); err != nil && strings.Contains(out+err.Error(), "Not logged in") {
		return errNoLogin
	}
	return nil
}
