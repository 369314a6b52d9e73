package vaults

import (
	"fmt"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"wegate/internal/util/safefs"
)

const (
	maxEntries = 200_000 // names searched for a link's target
	maxLink    = 4096    // bytes
)

// Embed returns the text that shows file in note, in the vault's link style.
// Both are absolute paths inside the vault.
func (v *Vault) Embed(file, note string) string { return v.EmbedAll([]string{file}, note)[file] }

// EmbedAll is [Vault.Embed] for many files, with one walk through the vault.
func (v *Vault) EmbedAll(files []string, note string) map[string]string {
	embeds := map[string]string{}
	for file, target := range v.targets(files, note) {
		switch {
		case v.fitsWikilink(target):
			embeds[file] = "![[" + strings.TrimSuffix(target, ".md") + "]]"
		case !v.IsVault && !isPicture(target):
			embeds[file] = markdownLink(path.Base(target), target)
		default:
			embeds[file] = "![](" + escape(target) + ")"
		}
	}
	return embeds
}

// Link is like [Vault.Embed], for a link that does not show the file.
func (v *Vault) Link(file, note string) string {
	target := v.targets([]string{file}, note)[file]
	if v.fitsWikilink(target) {
		return "[[" + strings.TrimSuffix(target, ".md") + "]]"
	}
	return markdownLink(strings.TrimSuffix(path.Base(target), ".md"), target)
}

// targets returns the path by which a link in note names each file.
func (v *Vault) targets(files []string, note string) map[string]string {
	if v.app.LinkFormat != absoluteLinks && v.app.LinkFormat != relativeLinks {
		return v.shortestTargets(files)
	}
	targets := map[string]string{}
	for _, file := range files {
		targets[file] = v.relative(file)
		if rel, err := filepath.Rel(filepath.Dir(note), file); err == nil && v.app.LinkFormat == relativeLinks {
			targets[file] = filepath.ToSlash(rel)
		}
	}
	return targets
}

// shortestTargets returns each file's name, or its path from the root if another file has that name.
func (v *Vault) shortestTargets(files []string) map[string]string {
	targets := map[string]string{}
	byName := map[string][]string{}
	for _, file := range files {
		name := filepath.Base(file)
		targets[file] = name
		byName[fold(name)] = append(byName[fold(name)], file)
	}
	for other := range v.files() {
		name := fold(path.Base(other))
		namesakes := byName[name]
		if stem, isNote := strings.CutSuffix(name, ".md"); isNote {
			namesakes = slices.Concat(namesakes, byName[stem])
		}
		for _, file := range namesakes {
			if nfc(other) != nfc(v.relative(file)) {
				targets[file] = v.relative(file)
			}
		}
	}
	return targets
}

func (v *Vault) fitsWikilink(target string) bool {
	return !v.app.MarkdownLinks && !strings.ContainsAny(target, "#^|[]\r\n")
}

func markdownLink(label, target string) string {
	return "[" + strings.NewReplacer("[", "", "]", "", "\n", " ").Replace(label) + "](" + escape(target) + ")"
}

func isPicture(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".avif", ".bmp", ".gif", ".jpeg", ".jpg", ".png", ".svg", ".webp":
		return true
	}
	return false
}

// escape percent-encodes only what would break a link, so Chinese stays readable.
func escape(target string) string {
	var b strings.Builder
	for _, c := range []byte(target) {
		if c <= ' ' || strings.IndexByte(`"#%()<>?[\]^|`, c) >= 0 {
			fmt.Fprintf(&b, "%%%02X", c)
		} else {
			b.WriteByte(c)
		}
	}
	return b.String()
}

// Locate returns the absolute path of the file that a link means. The link is a
// whole wikilink or embed, or the target of any link: "![[a.png|100]]",
// "Note#Heading", "my%20folder/a.png". A path from the root wins; otherwise the
// nearest file to the root whose path ends that way, in any letter case. Like
// Obsidian, Locate does not see files or folders whose names start with a dot.
func (v *Vault) Locate(link string) (string, bool) {
	if len(link) > maxLink || strings.Contains(link, "://") {
		return "", false
	}
	link = strings.TrimSpace(link)
	if inner, ok := strings.CutPrefix(strings.TrimPrefix(link, "!"), "[["); ok {
		link = strings.TrimSuffix(inner, "]]")
	}
	link, _, _ = strings.Cut(link, "|")
	link, _, _ = strings.Cut(link, "#")
	targets := []string{link}
	if decoded, err := url.PathUnescape(link); err == nil && decoded != link {
		targets = append(targets, decoded)
	}
	for _, target := range targets {
		if filepath.IsAbs(target) && safefs.Within(v.Dir, filepath.Clean(target)) {
			target = v.relative(target)
		}
		if file, ok := v.locate(fromRoot(target)); ok {
			return file, true
		}
	}
	return "", false
}

func (v *Vault) locate(target string) (string, bool) {
	// The note that holds a relative link is unknown, so only its end can be used.
	target = strings.TrimPrefix(path.Clean("/"+target), "/")
	if target == "" {
		return "", false
	}
	if file, ok := v.visible(target, target+".md"); ok {
		return file, true
	}
	return v.visible(v.search(target)...)
}

// visible returns the first of these files that exists and that Obsidian shows.
func (v *Vault) visible(names ...string) (string, bool) {
	hidden := func(name string) bool { return strings.Contains("/"+name, "/.") }
	for _, name := range names {
		if file, err := v.resolve(name); err == nil && !hidden(name) && !hidden(v.relative(file)) && isFile(file) {
			return file, true
		}
	}
	return "", false
}

// search returns the files whose paths end in target, shallowest first.
func (v *Vault) search(target string) (found []string) {
	want := "/" + fold(target)
	for name := range v.files() {
		if have := "/" + fold(name); strings.HasSuffix(have, want) || strings.HasSuffix(have, want+".md") {
			found = append(found, name)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return found
}

// files yields the path from the root of each file outside hidden folders.
func (v *Vault) files() iter.Seq[string] {
	return func(yield func(string) bool) {
		seen := 0
		_ = fs.WalkDir(os.DirFS(v.Dir), ".", func(name string, d fs.DirEntry, err error) error {
			switch seen++; {
			case seen > maxEntries:
				return fs.SkipAll
			case err != nil || name == ".":
			case d.IsDir() && (d.Name()[0] == '.' || d.Name() == "node_modules"):
				return fs.SkipDir
			case !d.IsDir() && !yield(name):
				return fs.SkipAll
			}
			return nil
		})
	}
}

// FreeName returns a name for a new file that no file in the whole vault has:
// name, made safe, or else "name 1.ext", "name 2.ext" and so on. A link holds
// only a name, so a namesake in any folder could take over an old note's embed.
func (v *Vault) FreeName(name string) string {
	name = safefs.CleanName(name)
	if !v.IsVault {
		return name // its links are paths
	}
	ext := path.Ext(name)
	stem := strings.TrimSuffix(name, ext)
	prefix := fold(stem)
	taken := map[string]bool{}
	for file := range v.files() {
		if other := fold(unstub(path.Base(file))); strings.HasPrefix(other, prefix) {
			taken[other] = true
		}
	}
	for n := 1; taken[fold(name)]; n++ {
		name = fmt.Sprintf("%s %d%s", stem, n, ext)
	}
	return name
}

func fold(name string) string { return strings.Map(unicode.ToLower, nfc(name)) }
