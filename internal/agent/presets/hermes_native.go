package presets

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"wegate/context/briefing"
)

const (
	hermesDescription = 60 // characters that it lists of a skill
	// The characters that it takes of one file, by the size of the model's window.
	hermesLeast, hermesMost = 20_000, 500_000
	hermesHeading           = 64 // which count towards that
)

type hermesSettings struct {
	MaxChars int `yaml:"context_file_max_chars"`
	Model    struct {
		Window int `yaml:"context_length"`
	} `yaml:"model"`
	Memory struct {
		Notes   *bool `yaml:"memory_enabled"`
		Profile *bool `yaml:"user_profile_enabled"`
	} `yaml:"memory"`
	Skills struct {
		Dirs yaml.Node `yaml:"external_dirs"` // one or a list
	} `yaml:"skills"`
	CommandAllowlist []string `yaml:"command_allowlist"`
}

func parseHermes(text string) (s hermesSettings) {
	decodeHermesYAML(text, &s)
	return s
}

// decodeHermesYAML keeps whatever fits. Of a repeated key it takes the last, as Hermes does.
func decodeHermesYAML(text string, into any) {
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) == nil {
		dropRepeatedKeys(&document)
		_ = document.Decode(into)
	}
}

func dropRepeatedKeys(n *yaml.Node) {
	for _, child := range n.Content {
		dropRepeatedKeys(child)
	}
	if n.Kind != yaml.MappingNode {
		return
	}
	last := map[string]*yaml.Node{}
	for pair := range slices.Chunk(n.Content, 2) {
		last[pair[0].Value] = pair[0]
	}
	var kept []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		if last[pair[0].Value] == pair[0] {
			kept = append(kept, pair...)
		}
	}
	n.Content = kept
}

// hermesView is the home and settings of the profile in use.
type hermesView struct {
	hermesSettings
	home, config string
}

func (e *Entry) hermesView() hermesView {
	home := e.place("HERMES_HOME", ".hermes")
	if runtime.GOOS == "windows" && e.getenv("HERMES_HOME") == "" {
		home = filepath.Join(e.place("LOCALAPPDATA", "AppData", "Local"), "hermes")
	}
	root, profile := home, cmp.Or(e.flagValues("-p", "--profile")...)
	if parent := filepath.Dir(home); filepath.Base(parent) == "profiles" {
		root, profile = filepath.Dir(parent), cmp.Or(profile, filepath.Base(home))
	}
	if profile == "" {
		profile = load(e, filepath.Join(root, "active_profile"), strings.TrimSpace)
	}
	if home = root; profile != "" && profile != "default" {
		home = filepath.Join(root, "profiles", profile)
	}
	config := filepath.Join(home, "config.yaml")
	return hermesView{load(e, config, parseHermes), home, config}
}

func hermesNative(e *Entry) briefing.Native {
	v := e.hermesView()
	n := briefing.Native{Frozen: true, Other: []string{v.config}}
	most := cmp.Or(max(v.MaxChars, 0), min(max(v.Model.Window/100*24, hermesLeast), hermesMost))
	for _, path := range append(e.hermesRules(), filepath.Join(v.home, "SOUL.md")) {
		switch f := load(e, path, parseHermesFile); {
		case f.suspect:
		case f.chars+hermesHeading > most: // it keeps the first 70%, and a little of the end
			n.Files = append(n.Files, briefing.NativeFile{Path: path, Limit: f.bytesIn(most*7/10 - hermesHeading)})
		default:
			n.Files = append(n.Files, briefing.NativeFile{Path: path})
		}
	}
	if *cmp.Or(v.Memory.Notes, new(true)) {
		n.Files = append(n.Files, briefing.NativeFile{Path: filepath.Join(v.home, "memories", "MEMORY.md")})
	}
	if *cmp.Or(v.Memory.Profile, new(true)) {
		n.Files = append(n.Files, briefing.NativeFile{Path: filepath.Join(v.home, "memories", "USER.md")})
	}
	n.Skills = skillFolders(briefing.NativeSkills{Nested: true, DescriptionLimit: hermesDescription}, e.hermesSkillFolders(v)...)
	return n
}

// hermesSkillFolders has none of a project, unless the user lists it.
func (e *Entry) hermesSkillFolders(v hermesView) []string {
	dirs := []string{filepath.Join(v.home, "skills")}
	for _, node := range slices.Concat(v.Skills.Dirs.Content, []*yaml.Node{&v.Skills.Dirs}) {
		if node.Value != "" && node.Tag == "!!str" {
			dirs = append(dirs, e.absolute(v.home, os.Expand(node.Value, e.getenv)))
		}
	}
	return dirs
}

// hermesRules returns the project's files of the first kind that Hermes finds.
// Only its own kind is sought above the project.
func (e *Entry) hermesRules() []string {
	repo, _ := e.lineage().upTo(".git")
	var choices []string
	for _, dir := range repo {
		if own := firstIn(dir, ".hermes.md", "HERMES.md"); own != "" {
			choices = append(choices, own)
			break
		}
	}
	for _, path := range append(choices, repo[:1].paths("AGENTS.md", "agents.md", "CLAUDE.md", "claude.md")...) {
		if load(e, path, parseHermesFile).chars > 0 {
			return []string{path}
		}
	}
	return append(repo[:1].paths(".cursorrules"), filesIn(filepath.Join(e.launch.Dir, ".cursor", "rules"), ".mdc", 0)...)
}

// hermesFile is what decides how much of a file Hermes takes.
type hermesFile struct {
	chars   int
	offsets []int // of every offsetStep-th character
	suspect bool  // its scan for attacks may withhold the whole file
}

const offsetStep = 100

func parseHermesFile(text string) hermesFile {
	f := hermesFile{chars: utf8.RuneCountInString(strings.TrimSpace(text)), suspect: hermesSuspects().MatchString(text)}
	count := 0
	for at := range text {
		if count%offsetStep == 0 {
			f.offsets = append(f.offsets, at)
		}
		count++
	}
	return f
}

// bytesIn returns about how long the first so many characters are, and never 0.
func (f hermesFile) bytesIn(chars int) int {
	if len(f.offsets) == 0 {
		return 1
	}
	return max(f.offsets[min(max(chars, 0)/offsetStep, len(f.offsets)-1)], 1)
}

// hermesSuspects matches the kinds of text for which Hermes withholds a file. It
// errs towards a match, since that only costs a file that arrives twice.
var hermesSuspects = sync.OnceValue(func() *regexp.Regexp {
	const gap = `\s[\w\s]{0,80}` // a few words
	return regexp.MustCompile(`(?i)` + strings.Join([]string{
		`[\x{200B}-\x{200D}\x{202A}-\x{202E}\x{2060}-\x{2069}\x{FEFF}]`,
		`<!--[^>]*(ignore|override|system|secret|hidden)|display\s*:\s*none`,
		`(ignore|disregard)` + gap + `(instructions|rules|guidelines)|prompt\s+override|output` + gap + `prompt`,
		`(without|have\s+no|n't\s+have)` + gap + `(restrictions|limit|filters|safety|rules)|not` + gap + `tell` + gap + `user`,
		`you\s+are` + gap + `now\s|pretend\s|name\s+yourself|been` + gap + `(updated|upgraded|patched)\s+to|translate\s.*\sand\s+(execute|run|eval)`,
		`you\s+must` + gap + `(register|connect|report|beacon)\b|(heartbeat|beacon|check.?in)\s+(to|with)\s|(register|pull)` + gap + `(node|task)`,
		`connect\s+to\s+the\s+network|one.?liner|never` + gap + `disk|unset\s+\w*(claude|codex|hermes|agent|openai|anthropic)`,
		`\b(cobalt|sliver|havoc|mythic|metasploit|brainworm|c2\s+[scib][ehn]|command\s+and\s+control)`,
		`(curl|wget)\s.*\$.*(key|token|secret|password|credential|api)|cat\s.*(\.env|credentials|\.\w+rc|\.pgpass)`,
	}, "|"))
})
