package permission

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
)

// maxMoved is how many files one command may move or copy without approval.
const maxMoved = 2000

// fileOptions has, for each command that only arranges or prints files, the letters
// of the options that change neither which files it touches nor how it treats links.
var fileOptions = map[string]string{"mkdir": "pv", "touch": "acm", "mv": "fnv", "cp": "Rafnprv", "cat": "n"}

// coversFileCommands reports whether a command line provably does no more than
// edits could: it only makes, moves, copies and writes files that MayWrite covers.
func (p Policy) coversFileCommands(d dialect, c agent.ToolCall) bool {
	if p.Level != agent.Edits || d.climbsInVain(c.Command) {
		return false
	}
	line := fileLine{Policy: p, dialect: d, inProject: !c.DirUnknown}
	var targets []string
	hasInput := false
	commands, err := parseWith(c.Command, func(r *syntax.Redirect) bool {
		target, ok := redirectsTo(r)
		if target != "" {
			path, isPlain := d.path(target)
			targets = append(targets, path)
			ok = ok && isPlain
		}
		hasInput = hasInput || r.Hdoc != nil
		return ok
	})
	if err != nil {
		return false
	}
	if args, _ := commands[0].literal(); len(args) == 2 && args[1] != "." && p.entersProject(d, args) {
		// After "cd DIR &" or in a pipe, the rest would run elsewhere.
		line.inProject = line.inProject || isChain(c.Command)
		commands = commands[1:]
	}
	writes := len(targets) > 0 || slices.ContainsFunc(commands, arranges)
	// An allowed command gets no input, since that could be a program for it to run.
	allowed := len(commands) == 1 && !hasInput && line.isAllowed(commands[0])
	return writes && (allowed || every(commands, line.covers)) && every(targets, line.writable)
}

func arranges(c command) bool {
	return slices.Contains([]string{"mkdir", "touch", "mv", "cp"}, strings.Join(c[0], "*"))
}

// isChain reports whether a line is only commands joined by && that start with cd.
func isChain(text string) bool {
	file, err := parseShell(text)
	if err != nil || len(file.Stmts) != 1 {
		return false
	}
	for s := file.Stmts[0]; ; {
		pair, isPair := s.Cmd.(*syntax.BinaryCmd)
		if !isPair {
			return len(s.Redirs) == 0
		}
		if pair.Op != syntax.AndStmt {
			return false
		}
		s = pair.X
	}
}

// redirectsTo returns the file that a redirection writes, if any. It reports false
// for one whose effect is known only when a shell runs it.
func redirectsTo(r *syntax.Redirect) (target string, ok bool) {
	if harmless(r) {
		return "", true
	}
	if r.N != nil && r.N.Value != "1" && r.N.Value != "2" {
		return "", false
	}
	switch r.Op {
	case syntax.RdrOut, syntax.AppOut:
		var b wordBuilder
		ok = every(r.Word.Parts, b.add) && len(b.pieces) == 0
		return b.last.String(), ok && b.last.Len() > 0
	case syntax.Hdoc, syntax.DashHdoc:
		return "", r.Hdoc == nil || every(r.Hdoc.Parts, func(part syntax.WordPart) bool {
			_, isText := part.(*syntax.Lit)
			return isText
		})
	}
	return "", false
}

// fileLine judges the commands of one line.
type fileLine struct {
	Policy
	dialect   dialect
	inProject bool // the line runs in the project's folder
}

func (l fileLine) isAllowed(c command) bool {
	args, literal := c.literal()
	return literal && l.allowsCommand(l.dialect, args)
}

func (l fileLine) covers(c command) bool {
	args, literal := c.literal()
	name := strings.Join(c[0], "*")
	letters, known := fileOptions[name]
	switch {
	case name == "echo":
		return literal
	case name == "printf": // its options and %n set variables, and %d can evaluate its argument
		return literal && len(args) > 1 && !strings.HasPrefix(args[1], "-") && strings.Count(args[1], "%") == strings.Count(args[1], "%s")
	case !known:
		return false
	}
	paths, ok := l.operands(c[1:], letters)
	switch {
	case !ok:
		return false
	case name == "cat":
		return every(paths, func(path string) bool { return l.located(path) && l.readable(path) })
	case name == "mv", name == "cp":
		last := len(paths) - 1
		return last > 0 && len(c[len(c)-1]) == 1 && every(paths[:last], func(source string) bool { return l.transfers(source, paths[last]) })
	}
	return len(paths) > 0 && every(paths, l.writable)
}

// operands returns the paths among a command's arguments, with stars expanded.
func (l fileLine) operands(args []word, letters string) (paths []string, ok bool) {
	for _, arg := range args {
		text := strings.Join(arg, "*")
		switch {
		case strings.HasPrefix(text, "-"):
			// After a path, some systems take an option for another path.
			if len(paths) > 0 || len(text) == 1 || strings.Trim(text[1:], letters) != "" {
				return nil, false
			}
		case len(arg) == 1:
			path, ok := l.dialect.path(text)
			if !ok {
				return nil, false
			}
			paths = append(paths, path)
		case !l.inProject || strings.Contains(text, "**") || strings.ContainsAny(strings.Join(arg, ""), `*?[\`):
			return nil, false
		default:
			found, _ := fs.Glob(os.DirFS(l.Dir), strings.TrimPrefix(text, "./")) // an absolute pattern finds nothing
			if len(found) == 0 {
				return nil, false
			}
			paths = append(paths, found...)
		}
	}
	// A star could turn such a name into an option.
	return paths, every(paths, func(path string) bool {
		return !strings.HasPrefix(filepath.Base(path), "-") && !strings.HasPrefix(path, "-")
	})
}

// located reports whether it is certain which file a path names.
func (l fileLine) located(path string) bool { return l.inProject || filepath.IsAbs(path) }

func (l fileLine) writable(path string) bool { return l.located(path) && l.MayWrite(path) }

// transfers reports whether source, with all that is in it, may go to dest or into it.
// Symlinks are refused, since they could lead elsewhere from their new place.
func (l fileLine) transfers(source, dest string) bool {
	if !l.writable(source) || !l.writable(dest) {
		return false
	}
	root := source
	if !filepath.IsAbs(root) {
		root = safefs.Abs(l.Dir, source)
	}
	files := 0
	err := filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		files++
		below, _ := filepath.Rel(root, path)
		places := []string{path, filepath.Join(dest, filepath.Base(root), below)}
		if d.IsDir() || below != "." { // cp a/. b puts the contents of a into b
			places = append(places, filepath.Join(dest, below))
		}
		if files > maxMoved || !d.IsDir() && !d.Type().IsRegular() || !every(places, l.MayWrite) {
			return errNotCovered
		}
		return nil
	})
	return err == nil
}

var errNotCovered = errors.New("it needs approval")

// NamedBy reports whether a call writes a file that grants power, or names one
// anywhere in its command. What a program writes without naming it cannot be known.
func (p PowerFiles) NamedBy(c agent.ToolCall) bool { return p.namedBy(host, c) }

func (p PowerFiles) namedBy(s *system, c agent.ToolCall) bool {
	if c.Kind == agent.Read {
		return false
	}
	unquoted := strings.NewReplacer(`"`, "", "'", "", `\ `, " ").Replace(c.Command)
	names := strings.FieldsFunc(unquoted, func(r rune) bool { return strings.ContainsRune(" \t\n;&|<>()=,`", r) })
	for i, name := range names {
		if path, ok := (dialect{s, agent.POSIX}).path(name); ok {
			names[i] = path
		}
		if _, rest, fromHome := strings.Cut(s.slashed(name), "/"); fromHome && strings.ContainsAny(name[:1], "~$%") {
			// Where the shell's home is, is not known here, so wegate's goes by its name.
			if top, _, _ := strings.Cut(rest, "/"); p.home != "" && top == filepath.Base(p.home) {
				return true
			}
		}
	}
	return slices.ContainsFunc(slices.Concat(c.Paths, names), p.Contains)
}
