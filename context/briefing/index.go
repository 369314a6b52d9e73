package briefing

import (
	"fmt"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"wegate/context/skills"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

const (
	maxIndex = 1 << 20 // bytes

	indexOpening = "When a request fits a skill's description, or starts with /NAME, read its file first and follow it. " +
		"Paths in a skill count from its folder."

	// A session that has read a skill would otherwise go on following the old text.
	skillFilesTitle  = "Skill files"
	skillFilesNotice = "Skill files have changed. Read a skill's file again before you next use it."
)

// index is the skills of a project, with the text that lists those that the
// agent would miss.
type index struct {
	root        string
	skills      []Skill
	text        string
	filesSum    string // of the whole files of the skills in text
	nativeStamp string
	warnings    []error
	watch       watch
}

// ownSkill is a skill that the agent finds by itself.
type ownSkill struct {
	skills.Skill
	limit int // as NativeSkills.DescriptionLimit
}

// whole reports whether the agent lists all that wegate would.
func (s ownSkill) whole() bool {
	return !s.Irregular && (s.limit == 0 || s.Manual || utf8.RuneCountInString(s.Description) <= s.limit)
}

func newIndex(in Input, g guard) *index {
	x := &index{root: g.root, skills: []Skill{}}
	visited := map[string]bool{} // the agent's folders are mostly the project's too
	scan := func(dirs []string, flat bool) ([]skills.Skill, []error) {
		found, warnings := skills.Scan(skills.Options{Dirs: dirs, Flat: flat, Allow: g.allowSkill, Visit: func(path string) {
			if !visited[path] {
				visited[path] = true
				x.watch.visit(path)
			}
		}})
		x.watch.notice(warnings...)
		return found, warnings
	}

	var own []ownSkill
	var stamp strings.Builder
	for _, folder := range in.Native.Skills {
		found, _ := scan([]string{folder.Dir}, !folder.Nested) // the project's are warned of below
		for _, s := range found {
			own = append(own, ownSkill{s, folder.DescriptionLimit})
			fmt.Fprintf(&stamp, "%s %x\n", s.Path, s.Sum)
		}
	}
	x.nativeStamp = shortSum(stamp.String())

	dirs := skills.Folders(g.root, in.Dir)
	if in.Home != "" {
		dirs = append(dirs, filepath.Join(in.Home, "skills"))
	}
	found, warnings := scan(dirs, false)
	x.warnings = warnings
	x.warnOfLinks(found, in.Home, g)
	x.write(x.share(found, own))
	return x
}

// share lists every skill with who loads it, and returns those left to wegate.
func (x *index) share(found []skills.Skill, own []ownSkill) (supply []skills.Skill) {
	byName := map[string]ownSkill{}
	for _, o := range own {
		if first, taken := byName[strings.ToLower(o.Name)]; !taken || !first.whole() && o.whole() {
			byName[strings.ToLower(o.Name)] = o
		}
	}
	var cut, irregular []string
	for _, s := range found {
		o, has := byName[strings.ToLower(s.Name)]
		delete(byName, strings.ToLower(s.Name))
		switch {
		case !has:
		case o.Sum != s.Sum && safefs.Within(x.root, s.Path) && !safefs.Within(x.root, o.Path):
			x.warn(i18n.Advise(saySeesBoth.With(s.Path, o.Path), saySeesBothRemedy.With()))
		case o.whole():
			if o.Sum != s.Sum && !safefs.Within(x.root, o.Path) {
				x.warn(i18n.Advise(sayShadowed.With(s.Path, o.Path), sayShadowedRemedy.With()))
			}
			x.skills = append(x.skills, Skill{o.Name, o.Path, ByAgent})
			continue
		case o.Irregular:
			irregular = append(irregular, s.Name)
		default:
			cut = append(cut, s.Name)
		}
		supply = append(supply, s)
	}
	for _, o := range own {
		if byName[strings.ToLower(o.Name)] == o {
			x.skills = append(x.skills, Skill{o.Name, o.Path, ByAgent})
		}
	}
	if len(cut) > 0 {
		x.warn(i18n.AdviseApart(sayShortDescriptions.With(someOf(cut)), sayShortDescriptionsRemedy.With()))
	}
	if len(irregular) > 0 {
		x.warn(i18n.AdviseApart(sayIrregular.With(someOf(irregular)), sayIrregularRemedy.With()))
	}
	return supply
}

func (x *index) write(supply []skills.Skill) {
	if len(supply) == 0 {
		return
	}
	var text, sums strings.Builder
	text.WriteString(indexOpening)
	for i, s := range supply {
		if text.Len() > maxIndex {
			x.warn(i18n.Advise(sayIndexFull.With(len(supply)-i, s.Path, maxIndex>>10), sayIndexFullRemedy.With()))
			break
		}
		if s.Manual {
			s.Description = "Use it only when the user writes /" + s.Name + "."
		}
		fmt.Fprintf(&text, "\n- %s: %s\n  File: %s", s.Name, s.Description, inline(s.Path))
		sums.Write(s.Sum[:])
		x.skills = append(x.skills, Skill{s.Name, s.Path, ByWegate})
	}
	x.text, x.filesSum = text.String(), shortSum(sums.String())
}

// warnOfLinks points out the project's skills that are kept somewhere else.
func (x *index) warnOfLinks(found []skills.Skill, home string, g guard) {
	homeSkills := filepath.Join(home, "skills")
	var outside []string
	for _, s := range found {
		if !safefs.Within(homeSkills, s.Path) && !safefs.Within(g.realRoot, resolved(s.Path)) {
			outside = append(outside, s.Name)
		}
	}
	if len(outside) > 0 {
		x.warn(i18n.AdviseApart(sayLinkedSkills.With(g.root, someOf(outside)), sayLinkedSkillsRemedy.With()))
	}
}

func (x *index) warn(err error) { x.warnings = append(x.warnings, err) }

// someOf names the first few skills, so that one warning serves for any number.
func someOf(names []string) i18n.Text {
	const shown = 8
	if len(names) > shown {
		return sayAndMore.With(strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return i18n.Plain(strings.Join(names, ", "))
}
