package importer

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"wegate/internal/ops/importer/source"
	"wegate/internal/util/safefs"
)

// Limits on the search for paths in one text.
const (
	maxPaths     = 1000
	maxPathBytes = 512
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	// pathStart finds how an absolute path begins, but not inside a word or a URL.
	pathStart = lazily(`(?:^|[^\w/.~}\\-])(~[/\\]|\$HOME/|\$\{HOME\}/|%USERPROFILE%\\|[A-Za-z]:[\\/]|/)[^/\s]`)
	vaultWord = lazily(`(?i)vault|obsidian|笔记库|知识库|仓库`)
	// defaultWord marks a sentence that makes one vault the usual one.
	defaultWord = lazily(`(?i)\b(default|main|primary|always)\b|默认|主库|主仓库|主笔记库|主 ?vault|一律|总是`)
	sentenceEnd = lazily(`[。；;！!？?\n]|\.\s`)
)

// fold is the form in which names and phrases are compared.
func fold(text string) string {
	return strings.Join(strings.Fields(cases.Fold().String(norm.NFKC.String(text))), " ")
}

// vaultsByPath returns the vault of each path in a text that leads into one.
func (p *planner) vaultsByPath(text string, known places) (dirs []string) {
	// A vault that is synced without its settings still has its rules.
	marks := []string{".obsidian"}
	if vaultWord().MatchString(text) {
		marks = append(marks, "AGENTS.md", "CLAUDE.md")
	}
	for _, match := range pathStart().FindAllStringSubmatchIndex(text, maxPaths) {
		rest, _, _ := strings.Cut(text[match[2]:min(len(text), match[2]+maxPathBytes)], "\n")
		if dir := p.vaultAlong(source.Expand(strings.ReplaceAll(rest, `\ `, " "), p.o.Env), marks, known); dir != "" {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// vaultAlong returns the vault on the path with which a text starts: the
// deepest that Obsidian opens, else the shallowest with rules. Prose does not
// say where a path ends, since a name can hold spaces, so the disk does.
func (p *planner) vaultAlong(text string, marks []string, known places) (vault string) {
	previous := '/'
	for i, r := range text + "\n" {
		ends := i > 0 && !continuesName(previous, r)
		previous = r
		if !ends {
			continue
		}
		dir := filepath.Clean(text[:i])
		if info, err := os.Stat(dir); err != nil || !info.IsDir() || !filepath.IsAbs(dir) {
			if r == '/' && filepath.IsAbs(dir) {
				break
			}
			continue
		}
		if safefs.Within(dir, p.o.Env.UserHome) || safefs.Within(p.from.Dir, dir) {
			continue
		}
		has := func(name string) bool { return exists(filepath.Join(dir, name)) }
		if known.at(dir) != nil || has(marks[0]) || (vault == "" || !safefs.Within(vault, dir)) && slices.ContainsFunc(marks, has) {
			vault = dir
		}
	}
	return vault
}

// continuesName reports whether a file's name cannot end between two characters.
// It can before Chinese, which follows without a space.
func continuesName(before, after rune) bool {
	return isLatin(after) && before != '/' && !unicode.Is(unicode.Han, before) || after == '-' || after == '_'
}

func isLatin(r rune) bool {
	return r <= unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r))
}

// mentioned returns the places that a text names, by path or as a vault: the
// one that it names most often first.
func (p *planner) mentioned(text string, known places) (named places) {
	counts := map[*place]int{}
	count := func(pl *place) {
		if pl != nil {
			counts[pl]++
			if counts[pl] == 1 {
				named = append(named, pl)
			}
		}
	}
	patterns := make([]*regexp.Regexp, len(known))
	for i, pl := range known {
		name, quote := regexp.QuoteMeta(fold(filepath.Base(pl.dir))), `[\s"'“”「」*`+"`"+`]*`
		patterns[i] = regexp.MustCompile(`(vault|库)[\s=:是为]*` + quote + name + `($|[^\w-])|(^|[^\w/-])` + name + quote + `(obsidian )?(vault|笔记库|知识库|仓库|库)`)
	}
	for line := range strings.Lines(text) {
		byPath := p.vaultsByPath(line, known)
		for _, dir := range byPath {
			count(known.at(dir))
		}
		if p.from.Vault != "" && strings.Contains(line, "OBSIDIAN_VAULT_PATH") && len(byPath) == 0 {
			count(known.at(p.from.Vault))
		}
		line = fold(line)
		if len(byPath) == 0 && (strings.Contains(line, "vault") || strings.Contains(line, "库")) {
			for _, pl := range inOrder(known, func(i int) []int { return patterns[i].FindStringIndex(line) }) {
				count(pl)
			}
		}
	}
	slices.SortStableFunc(named, func(a, b *place) int { return counts[b] - counts[a] })
	return named
}

// inOrder returns the places that find locates in a text, by where they are.
func inOrder(known places, find func(i int) []int) (named places) {
	at := map[*place]int{}
	for i, pl := range known {
		if span := find(i); span != nil {
			named, at[pl] = append(named, pl), span[0]
		}
	}
	slices.SortStableFunc(named, func(a, b *place) int { return at[a] - at[b] })
	return named
}

// namesDefault returns the sentence in which an entry names a default vault, if
// it has one, and that vault if it is the only known one there.
func (p *planner) namesDefault(entry string, known places) (*place, string) {
	for _, sentence := range sentenceEnd().Split(entry, -1) {
		if !defaultWord().MatchString(sentence) {
			continue
		}
		named := p.mentioned(sentence, known)
		if len(named) == 0 && vaultWord().MatchString(sentence) {
			named = inOrder(known, func(i int) []int {
				return regexp.MustCompile(`(^|[^\w-])` + regexp.QuoteMeta(fold(filepath.Base(known[i].dir))) + `($|[^\w-])`).FindStringIndex(fold(sentence))
			})
		}
		switch {
		case len(named) == 1:
			return named[0], sentence
		case len(named) > 1 || vaultWord().MatchString(sentence):
			return nil, sentence
		}
	}
	return nil, ""
}
