// Package skills finds Agent Skills: folders with a SKILL.md whose front matter
// gives a name and a description. It reads front matter as people write it,
// which is often not valid YAML.
package skills

import (
	"crypto/sha256"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

const (
	fileName   = "SKILL.md"
	maxDepth   = 6    // folders below a skill folder
	maxFolders = 5000 // folders looked at in one scan, skills included
)

// Skill is what an index says of a skill.
type Skill struct {
	Name        string
	Description string // on one line, with any when_to_use
	Path        string // of its SKILL.md
	Manual      bool   // only the user may call it: disable-model-invocation
	// Irregular says that a strict reader would skip the file, or find another
	// description in it.
	Irregular bool
	Sum       [sha256.Size]byte // of the file's text
}

// Options says where [Scan] looks.
type Options struct {
	Dirs []string // skill folders; those that do not exist are passed over
	Flat bool     // look only at DIR/NAME/SKILL.md, not into categories
	// Allow, if set, can refuse a SKILL.md before it is read.
	Allow func(path string) error
	// Visit, if set, is called before each look at a file or folder, present or
	// not. While none of those changes, neither does the result.
	Visit func(path string)
}

// Folders returns the skill folders of the project in dir, nearest first, up to
// root, which is dir or above it.
func Folders(root, dir string) []string {
	var folders []string
	for at := filepath.Clean(dir); ; at = filepath.Dir(at) {
		for _, owner := range []string{".agents", ".claude", ".codex", ".hermes", ".gemini", ".qwen", ".opencode", ".cursor", ".codebuddy", ".github", ""} {
			folders = append(folders, filepath.Join(at, owner, "skills"))
		}
		if parent := filepath.Dir(at); parent == at || !safefs.Within(root, parent) {
			return folders
		}
	}
}

// Scan returns the skills in the folders, in their order and then by path. It
// follows symlinks. Of skills with one name, the first wins. Whatever is left
// out has a warning, unless it is an exact copy.
func Scan(o Options) (skills []Skill, warnings []error) {
	if o.Visit == nil {
		o.Visit = func(string) {}
	}
	s := scanner{Options: o, walked: map[string]bool{}, byName: map[string]Skill{}}
	for _, dir := range o.Dirs {
		s.walk(dir, 0)
	}
	return s.skills, s.warnings
}

type scanner struct {
	Options
	skills   []Skill
	warnings []error
	walked   map[string]bool // by real path, which stops a cycle of links
	byName   map[string]Skill
	folders  int
}

func (s *scanner) warn(err error) { s.warnings = append(s.warnings, err) }

func (s *scanner) walk(dir string, depth int) {
	if s.folders++; s.folders > maxFolders {
		if s.folders == maxFolders+1 {
			s.warn(i18n.Advise(sayTooManyFolders.With(dir, maxFolders), sayTooManyFoldersRemedy.With()))
		}
		return
	}
	// The usual case needs no listing, and so no Visit of the folder.
	if _, err := os.Lstat(filepath.Join(dir, fileName)); err == nil && depth > 0 {
		s.load(filepath.Join(dir, fileName))
		return
	}
	entries := s.list(dir)
	if name, ok := skillFile(entries); ok && depth > 0 {
		s.load(filepath.Join(dir, name))
		return
	} else if ok {
		s.warn(i18n.AdviseAfterColon(sayLooseFile.With(filepath.Join(dir, name)), sayLooseFileRemedy.With(filepath.Join(dir, "my-skill"))))
	}
	for _, e := range entries {
		switch {
		case !e.IsDir() && e.Type()&fs.ModeSymlink == 0, pruned(e.Name()), s.Flat && depth > 0:
		case depth >= maxDepth:
			s.warn(i18n.Advise(sayTooDeep.With(dir, maxDepth), sayTooDeepRemedy.With()))
			return
		default:
			s.walk(filepath.Join(dir, e.Name()), depth+1)
		}
	}
}

// list returns nothing for a folder that has been listed before.
func (s *scanner) list(dir string) []fs.DirEntry {
	s.Visit(dir)
	info, err := os.Stat(dir)
	if err != nil {
		if target, linkErr := os.Readlink(dir); linkErr == nil {
			s.warn(i18n.Advise(sayBrokenLink.With(dir, target), sayBrokenLinkRemedy.With()))
		} else if errors.Is(err, fs.ErrPermission) {
			s.warn(i18n.AdviseApart(sayCannotLook.With(err), sayCannotLookRemedy.With()))
		}
		return nil
	}
	resolved, _ := filepath.EvalSymlinks(dir) // a failure shows in ReadDir
	if !info.IsDir() || resolved != "" && s.walked[resolved] {
		return nil
	}
	s.walked[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.warn(i18n.AdviseApart(sayCannotLook.With(err), sayCannotLookRemedy.With()))
	}
	return entries
}

// skillFile finds a SKILL.md in any letter case, or one that iCloud has evicted.
func skillFile(entries []fs.DirEntry) (string, bool) {
	for _, e := range entries {
		name := strings.TrimPrefix(strings.TrimSuffix(e.Name(), ".icloud"), ".")
		if strings.EqualFold(name, fileName) {
			return name, true
		}
	}
	return "", false
}

func pruned(name string) bool {
	return strings.HasPrefix(name, ".") || name == "node_modules" || name == "__pycache__" || name == "venv" || name == "__MACOSX"
}

func (s *scanner) load(path string) {
	s.Visit(path)
	skill, flaw, err := s.read(path)
	if err != nil {
		s.warn(i18n.AdviseApart(sayLeftOut.With(path, err), sayLeftOutRemedy.With()))
		return
	}
	key := strings.ToLower(skill.Name)
	if first, taken := s.byName[key]; taken {
		if first.Sum != skill.Sum {
			s.warn(i18n.Advise(saySameName.With(path, first.Path, skill.Name), saySameNameRemedy.With()))
		}
		return
	}
	if flaw != nil {
		s.warn(i18n.Errorf(sayFlawed, path, flaw))
	}
	s.byName[key] = skill
	s.skills = append(s.skills, skill)
}

func (s *scanner) read(path string) (skill Skill, flaw, err error) {
	if s.Allow != nil {
		if err := s.Allow(path); err != nil {
			return Skill{}, nil, err
		}
	}
	text, format, err := textfile.ReadFormat(path)
	if err != nil {
		return Skill{}, nil, err
	}
	skill, flaw, err = parse(filepath.Base(filepath.Dir(path)), text)
	skill.Path = path
	skill.Irregular = skill.Irregular || !format.IsUTF8() || format.HasBOM() || filepath.Base(path) != fileName
	return skill, flaw, err
}
