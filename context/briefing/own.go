package briefing

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"wegate/context/rules"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

const (
	nativeHops  = 4   // how deep the agents that expand imports go
	maxOwnFiles = 500 // how many of an agent's own files are compared
)

// ownFiles is what the agent reads by itself. Files are known by their text, so
// that a copy or a symlink counts as the file itself.
type ownFiles struct {
	byText   map[string]ownFile
	sources  []Source
	loaded   []section // a notice for each file, with what the agent takes of it
	stamp    strings.Builder
	warnings []error

	guard guard
	watch *watch
	seen  map[NativeFile]bool
}

// ownFile says what the agent lacks of a file that it reads, and why.
type ownFile struct {
	rest string
	why  error
}

func readOwnFiles(n Native, g guard, w *watch) *ownFiles {
	o := &ownFiles{byText: map[string]ownFile{}, guard: g, watch: w, seen: map[NativeFile]bool{}}
	for _, f := range n.Files {
		o.read(f, 0)
	}
	for _, path := range n.Other {
		w.visit(path)
		if info, err := os.Stat(path); err == nil {
			o.sources = append(o.sources, Source{AgentFile, path, int(info.Size()), ByAgent})
			fmt.Fprintln(&o.stamp, path, info.Size(), info.ModTime().UnixNano())
		}
	}
	return o
}

// lacks returns the part of a file's text that the agent does not load.
func (o *ownFiles) lacks(text string) (rest string, why error) {
	if f, ok := o.byText[strings.TrimSpace(text)]; ok {
		return f.rest, f.why
	}
	return text, nil
}

func (o *ownFiles) read(f NativeFile, hops int) {
	if o.seen[f] || len(o.sources) >= maxOwnFiles {
		return
	}
	o.seen[f] = true
	o.watch.visit(f.Path)
	target, err := filepath.EvalSymlinks(f.Path)
	if err != nil {
		return
	}
	if (hops > 0 || isLink(f.Path)) && o.guard.allow(target) != nil {
		o.warnings = append(o.warnings, i18n.Advise(sayAgentReadsHome.With(f.Path), sayAgentReadsHomeRemedy.With()))
		return
	}
	text, format, err := textfile.ReadFormat(f.Path)
	key := strings.TrimSpace(text)
	if o.watch.notice(err); key == "" {
		return
	}
	o.sources = append(o.sources, Source{Rules, f.Path, len(text), ByAgent})
	fmt.Fprintln(&o.stamp, f.Path, f.Limit, format, shortSum(text))
	own := missed(f, text, format)
	o.loaded = append(o.loaded, ownNotice(f.Path, strings.TrimSuffix(text, own.rest)))
	if other, ok := o.byText[key]; !ok || len(own.rest) < len(other.rest) {
		o.byText[key] = own
	}
	if !f.Imports || hops >= nativeHops || !format.IsUTF8() {
		return
	}
	inProject := safefs.Within(o.guard.root, f.Path)
	for _, imp := range rules.Imports(o.guard.spell(target), text) {
		// From a project's file, agents follow an import to elsewhere only after asking.
		if imp.Exact && (!inProject || safefs.Within(o.guard.root, imp.Path)) {
			o.read(NativeFile{Path: imp.Path, Imports: true}, hops+1)
		}
	}
}

func isLink(path string) bool {
	_, err := os.Readlink(path)
	return err == nil
}

// missed works out what the agent loses of a file that it reads.
func missed(f NativeFile, text string, format textfile.Format) ownFile {
	if !format.IsUTF8() {
		return ownFile{text, i18n.Advise(sayAgentMisreads.With(), sayAgentMisreadsRemedy.With())}
	}
	if f.Limit <= 0 {
		return ownFile{}
	}
	kept := min(len(text), keptOf(f))
	if strings.TrimSpace(text[kept:]) == "" {
		return ownFile{}
	}
	return ownFile{text[lineStart(text, kept):], i18n.AdviseApart(sayAgentCuts.With(f.Limit), sayAgentCutsRemedy.With())}
}

// keptOf returns how much text there is in the bytes that the agent keeps. A
// byte order mark and each CR count towards its limit, but are not in the text.
func keptOf(f NativeFile) int {
	file, err := os.Open(f.Path)
	if err != nil {
		return 0
	}
	defer file.Close()
	head, _ := io.ReadAll(io.LimitReader(file, int64(f.Limit))) // after an error, more is supplied
	text, _ := textfile.Decode([]byte(strings.ToValidUTF8(string(head), "")))
	return len(text)
}
