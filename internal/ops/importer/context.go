package importer

import (
	"context"
	"crypto/sha256"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"wegate/context/memory"
	"wegate/context/skills"
	"wegate/internal/ops/importer/source"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

func (p *planner) texts() {
	p.text("persona", "SOUL.md", p.from.Persona)
	p.text("profile", "USER.md", p.from.Profile)
	p.text("memory", "MEMORY.md", p.from.Memory)
}

// text plans one of the home's own files: a copy if there is none, else the
// entries that it lacks.
func (p *planner) text(part, name, theirs string) {
	if theirs == "" {
		return
	}
	path := p.o.Home.Join(name)
	ours, err := textfile.Read(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		p.say(Skip, part, name, sayAsIs, err)
		return
	}
	addition := theirs + "\n"
	detail := sayCopiedTo.With(path)
	if strings.TrimSpace(ours) != "" {
		missing := missingEntries(ours, theirs)
		if len(missing) == 0 {
			p.say(Present, part, name, sayHasAll, path)
			return
		}
		addition = layOut(missing, ours, part != "persona")
		detail = sayAppended.With(path, len(missing), len(entries(theirs)))
	}
	if len(ours)+len(addition) > memory.MaxSize {
		p.say(Skip, part, name, sayWouldGrow, memory.MaxSize>>10)
		return
	}
	if p.linksBack(part, name, path) {
		return
	}
	isNew := err != nil
	p.say(Add, part, name, sayAsIs, detail).write = func(context.Context) error {
		if isNew && !exists(path) {
			return safefs.WriteFile(path, []byte(addition), 0o600)
		}
		return textfile.Append(path, addition)
	}
}

func isSeparator(line string) bool { return strings.TrimSpace(line) == "§" }

func isSeparated(text string) bool {
	return slices.ContainsFunc(strings.Split(text, "\n"), isSeparator)
}

// entries cuts a text at its § lines, or if it has none, into paragraphs and
// the items of its lists.
func entries(text string) (list []string) {
	separated := isSeparated(text)
	var entry []string
	for line := range strings.SplitSeq(text+"\n§", "\n") {
		isGap := isSeparator(line) || !separated && strings.TrimSpace(line) == ""
		if isGap || !separated && strings.HasPrefix(line, "- ") {
			if whole := strings.TrimSpace(strings.Join(entry, "\n")); whole != "" {
				list = append(list, whole)
			}
			entry = nil
		}
		if !isGap {
			entry = append(entry, line)
		}
	}
	return list
}

// missingEntries returns those of theirs that have a line which ours lacks,
// whatever the bullets and indentation.
func missingEntries(ours, theirs string) (missing []string) {
	bare := func(line string) string { return strings.TrimLeft(fold(line), "-*+• ") }
	have := map[string]bool{"": true}
	for line := range strings.Lines(ours) {
		have[bare(line)] = true
	}
	for _, entry := range entries(theirs) {
		if slices.ContainsFunc(strings.Split(entry, "\n"), func(line string) bool { return !have[bare(line)] }) {
			missing = append(missing, entry)
		}
	}
	return missing
}

// layOut writes entries as a continuation of ours.
func layOut(entries []string, ours string, asList bool) string {
	var b strings.Builder
	if !strings.HasSuffix(ours, "\n") {
		b.WriteString("\n")
	}
	for _, entry := range entries {
		switch {
		case isSeparated(ours):
			b.WriteString("§\n" + entry + "\n")
		case asList && entry[0] != '#':
			b.WriteString("- " + strings.ReplaceAll(strings.TrimPrefix(entry, "- "), "\n", "\n  ") + "\n")
		default:
			b.WriteString("\n" + entry + "\n")
		}
	}
	return b.String()
}

func (p *planner) skills() {
	root := p.o.Home.Join("skills")
	have, _ := skills.Scan(skills.Options{Dirs: []string{root}}) // doctor reports their faults
	var planned []string
	for _, s := range p.from.Skills {
		if i := slices.IndexFunc(have, func(own skills.Skill) bool { return strings.EqualFold(own.Name, s.Name) }); i >= 0 {
			detail := sayIn.With(filepath.Dir(have[i].Path))
			if have[i].Sum != sha256.Sum256([]byte(s.Text)) {
				detail = sayDiffers.With(filepath.Dir(have[i].Path), s.Dir)
			}
			p.say(Present, "skill", s.Name, sayAsIs, detail)
			continue
		}
		from, err := listFolder(s.Dir)
		if err != nil {
			p.say(Skip, "skill", s.Name, sayAsIs, err)
			continue
		}
		name := freeName(filepath.Base(s.Dir), "-", func(name string) bool {
			return slices.Contains(planned, fold(name)) || from.clashesAt(filepath.Join(root, name))
		})
		planned = append(planned, fold(name))
		p.skill(s, from, filepath.Join(root, name))
	}
}

func (p *planner) skill(s source.Skill, from folder, dir string) {
	if exists(dir) {
		p.say(Present, "skill", s.Name, sayIn, dir)
		return
	}
	if p.linksBack("skill", s.Name, dir) {
		return
	}
	p.say(Add, "skill", s.Name, sayAsIs, from.describeCopy(dir)).write = func(context.Context) error { return from.copyTo(dir) }
	if strings.Contains(s.Text, ".hermes/") || strings.Contains(s.Text, "HERMES_") {
		p.say(Note, "skill", s.Name, sayRefersToHermes)
	}
}

var (
	sayCopiedTo  = i18n.Phrase{ZH: "复制到 %s", EN: "copied to %s"}
	sayHasAll    = i18n.Phrase{ZH: "%s 里都已经有了", EN: "%s has all of it"}
	sayAppended  = i18n.Phrase{ZH: "追加到 %s 的末尾：%d 条（共 %d 条）", EN: "added below what %s has: %d of %d entries"}
	sayWouldGrow = i18n.Phrase{
		ZH: "它会超过 %d KB，而每个会话都要带上它：请精简后再导入",
		EN: "it would grow past %d KB, and goes into every session: shorten it, and import again",
	}
	sayIn             = i18n.Phrase{ZH: "在 %s", EN: "in %s"}
	sayDiffers        = i18n.Phrase{ZH: "%s 里的那份和 %s 不同，保留前者", EN: "the one in %s differs from %s, and is kept"}
	sayRefersToHermes = i18n.Phrase{
		ZH: "它用到了 Hermes 自己的文件或变量：删除 Hermes 之前请先修改这份副本",
		EN: "it refers to Hermes's own files or variables: edit the copy before you remove Hermes",
	}
)
