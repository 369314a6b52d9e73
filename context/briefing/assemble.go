package briefing

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"wegate/context/memory"
	"wegate/context/rules"
	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

const (
	maxFile  = 256 << 10 // bytes that are supplied of one file
	maxRules = 1 << 20   // and of all the rules together
)

// assembly is one standing part in the making.
type assembly struct {
	Input
	watch    *watch
	guard    guard
	own      *ownFiles
	out      *Standing
	sections []section
	supplied map[string]bool // by text
}

// assemble reads everything, except the skills if their index still holds.
func assemble(in Input, w *watch, skills *index) (*Standing, *index) {
	a := assembly{
		Input:    in,
		watch:    w,
		guard:    newGuard(in.Home, rules.Root(in.Dir, w.visit), in.Dir),
		out:      &Standing{Sources: []Source{}, Warnings: []string{}},
		supplied: map[string]bool{},
	}
	if skills == nil || skills.root != a.guard.root {
		skills = newIndex(in, a.guard)
	}
	a.own = readOwnFiles(in.Native, a.guard, w)
	a.warn(a.own.warnings...)

	a.addHomeFile(Persona, "Persona", "SOUL.md")
	a.addRules()
	a.addSkills(skills)
	if strings.TrimSpace(in.Facts) != "" {
		a.sections = append(a.sections, newSection("Surroundings", in.Facts))
	}
	if in.Private {
		a.addHomeFile(Profile, "About the user", "USER.md")
		a.addHomeFile(GlobalMemory, "Memory for all projects", "MEMORY.md")
	}
	a.addMemory()
	if in.Native.Frozen {
		a.addOwnNotices(skills)
	}
	for _, s := range a.own.sources {
		if !slices.ContainsFunc(a.out.Sources, func(o Source) bool { return o.Path == s.Path }) {
			a.out.Sources = append(a.out.Sources, s)
		}
	}

	a.out.setSections(a.sections)
	a.out.nativeStamp = shortSum(a.own.stamp.String() + skills.nativeStamp)
	// A caller's append must not write into what is shared.
	a.out.Sources, a.out.Skills, a.out.Warnings = slices.Clip(a.out.Sources), slices.Clip(a.out.Skills), slices.Clip(a.out.Warnings)
	a.out.Problems = slices.Clip(a.out.Problems)
	return a.out, skills
}

func (a *assembly) warn(errs ...error) {
	a.watch.notice(errs...)
	a.list(errs)
}

func (a *assembly) list(problems []error) {
	for _, err := range problems {
		a.out.Problems = append(a.out.Problems, err)
		a.out.Warnings = append(a.out.Warnings, err.Error())
	}
}

func (a *assembly) addHomeFile(kind Kind, title, name string) {
	if a.Home == "" {
		return
	}
	path := filepath.Join(a.Home, name)
	text, err := textfile.Read(a.visit(path))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		a.warn(i18n.AdviseApart(sayHomeFileLeftOut.With(name, err), sayHomeFileLeftOutRemedy.With()))
	}
	a.addFile(kind, title, path, text, maxFile)
}

func (a *assembly) addMemory() {
	if a.guard.projectIsHome() {
		return // its MEMORY.md is the global one
	}
	file := memory.Project(a.Dir, a.Home)
	path := a.visit(file.Path())
	text, err := file.Text()
	if err != nil {
		a.warn(i18n.AdviseApart(sayMemoryLeftOut.With(err), sayMemoryLeftOutRemedy.With()))
	}
	a.addFile(Memory, "Memory for this project", path, text, maxFile)
}

// visit watches a file, and the stub that would stand for it in iCloud.
func (a *assembly) visit(path string) string {
	a.watch.visit(path)
	a.watch.visit(textfile.Placeholder(path))
	return path
}

func (a *assembly) addRules() {
	files, warnings := rules.Load(rules.Options{Dir: a.Dir, Root: a.guard.root, Allow: a.guard.allow, Visit: a.watch.visit})
	a.warn(warnings...)
	room := maxRules
	for _, f := range files {
		room -= a.addFile(Rules, "Rules", f.Path, f.Text, min(room, maxFile))
	}
}

func (a *assembly) addSkills(x *index) {
	a.out.Skills = x.skills
	a.list(x.warnings)
	if x.text != "" {
		notice := section{skillFilesTitle, skillFilesNotice, x.filesSum, true}
		a.sections = append(a.sections, newSection("Skills", x.text), notice)
	}
}

// addFile supplies up to limit bytes of what the agent lacks of a file, and
// returns how many that was.
func (a *assembly) addFile(kind Kind, title, path, text string, limit int) int {
	key := strings.TrimSpace(text)
	if key == "" || a.supplied[key] {
		return 0
	}
	a.supplied[key] = true
	rest, why := a.own.lacks(text)
	if rest == "" {
		a.out.Sources = append(a.out.Sources, Source{kind, path, len(text), ByAgent})
		return 0
	}
	if why != nil {
		a.warn(fmt.Errorf("%s: %w", path, why))
	}
	title += ": " + path
	if len(rest) < len(key) {
		title += " (the rest, after the part that you load)"
	}
	body := rest
	if len(rest) > limit {
		rest = rest[:lineStart(rest, limit)]
		body = rest + "\n(wegate cut this file here. Read the rest from disk when you need it.)"
		a.warn(i18n.Advise(sayCut.With(path, len(rest), maxFile>>10, maxRules>>10), sayCutRemedy.With()))
	}
	a.out.Sources = append(a.out.Sources, Source{kind, path, len(text), ByWegate})
	a.sections = append(a.sections, newSection(title, body))
	return len(rest)
}

// lineStart moves an offset back to the start of its line, or in a very long
// line to the start of its character.
func lineStart(text string, at int) int {
	if i := strings.LastIndexByte(text[:at], '\n'); i >= 0 && at-i < 1000 {
		return i + 1
	}
	for at > 0 && at < len(text) && !utf8.RuneStart(text[at]) {
		at--
	}
	return at
}
