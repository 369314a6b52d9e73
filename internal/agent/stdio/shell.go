package stdio

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
)

// A command past either limit is never taken apart, and so has to be approved.
const (
	maxCommand = 64 << 10
	maxNesting = 200 // opening brackets; the parser recurses on each
)

// ShellCall describes a command that is to run in cwd. Both agents list and
// search files through the shell, so a command that provably only reads, inside
// the project or a skill's folder, is a Read. Anything else is an Execute.
func ShellCall(command, cwd, project string) agent.ToolCall {
	r := reading{cwd: cwd, project: project}
	statements := parse(command)
	if len(statements) > 0 && r.inProject(cwd) && r.all(statements...) {
		if len(r.paths) == 0 {
			r.paths = []string{cwd}
		}
		return agent.ToolCall{Kind: agent.Read, Command: command, Paths: r.paths}
	}
	if !SameFolder(cwd, project) {
		// The same words run another script in another folder.
		quoted, err := syntax.Quote(cwd, syntax.LangBash)
		if err != nil {
			quoted = strconv.Quote(cwd)
		}
		command = "cd " + quoted + " && " + command
	}
	return agent.ToolCall{Kind: agent.Execute, Command: command}
}

// SameFolder reports whether two paths name one folder.
func SameFolder(a, b string) bool {
	if a == b {
		return true
	}
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// Words splits one plain command into its arguments. It returns nil if the
// shell would do anything to the command besides removing quotes.
func Words(command string) []string {
	statements := parse(command)
	if len(statements) != 1 || len(statements[0].Redirs) > 0 || !plain(statements[0]) {
		return nil
	}
	return literals(statements[0].Cmd)
}

func parse(command string) []*syntax.Stmt {
	if len(command) > maxCommand || strings.Count(command, "(")+strings.Count(command, "{") > maxNesting {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	return file.Stmts
}

func plain(s *syntax.Stmt) bool { return !s.Background && !s.Coprocess && !s.Negated }

func literals(command syntax.Command) []string {
	call, ok := command.(*syntax.CallExpr)
	if !ok || len(call.Assigns) > 0 {
		return nil
	}
	for _, word := range call.Args {
		if slices.ContainsFunc(word.Parts, expands) {
			return nil
		}
	}
	args, err := expand.Fields(&expand.Config{}, call.Args...)
	if err != nil {
		return nil
	}
	return args
}

// expands reports whether bash or zsh might put something else in part's place.
func expands(part syntax.WordPart) bool {
	switch part := part.(type) {
	case *syntax.Lit:
		return strings.ContainsAny(part.Value, "*?[{~$") || strings.HasPrefix(part.Value, "=")
	case *syntax.SglQuoted:
		return part.Dollar
	case *syntax.DblQuoted:
		return part.Dollar || slices.ContainsFunc(part.Parts, func(inner syntax.WordPart) bool {
			_, literal := inner.(*syntax.Lit)
			return !literal
		})
	}
	return true
}

// reader has the options of a program that neither write, run another program,
// follow links nor take file names from a file.
type reader struct {
	letters string // may be run together, as in -la
	words   string // separated by spaces; may be followed by =value
}

var readers = map[string]reader{
	"cat":  {letters: "n"},
	"find": {words: "-name -iname -path -type -maxdepth -mindepth -not -o -print"},
	"grep": {"ABCEFHchilnorvw", "--include --exclude --exclude-dir"},
	"head": {letters: "cn"},
	"ls":   {letters: "AFRSahlrt"},
	"nl":   {words: "-ba"},
	"pwd":  {},
	"rg":   {"ABCFScgilmnotvw", "--files --glob --hidden --line-number --max-count --no-heading"},
	"sed":  {}, // only as in printsLines
	"tail": {letters: "cn"},
	"wc":   {letters: "clmw"},
}

func (r reader) allows(option string) bool {
	name, _, _ := strings.Cut(option, "=")
	return slices.Contains(strings.Fields(r.words), name) || strings.Trim(option[1:], r.letters+"0123456789") == ""
}

// reading checks that commands only read, and collects what they read.
type reading struct {
	cwd, project string
	paths        []string
}

func (r *reading) all(statements ...*syntax.Stmt) bool {
	for _, s := range statements {
		if !plain(s) || slices.ContainsFunc(s.Redirs, opensFile) {
			return false
		}
		if pair, ok := s.Cmd.(*syntax.BinaryCmd); ok {
			if !r.all(pair.X, pair.Y) {
				return false
			}
		} else if !r.command(literals(s.Cmd)) {
			return false
		}
	}
	return true
}

// opensFile is false only for 2>/dev/null and 2>&1.
func opensFile(r *syntax.Redirect) bool {
	if r.N == nil || r.N.Value != "2" {
		return true
	}
	target := r.Op.String() + r.Word.Lit()
	return target != ">/dev/null" && target != ">&1"
}

func (r *reading) command(args []string) bool {
	if len(args) == 0 {
		return false
	}
	program, known := readers[args[0]]
	rest := args[1:]
	if args[0] == "sed" {
		if known = printsLines(rest); known {
			rest = rest[2:]
		}
	}
	if !known {
		return false
	}
	for _, arg := range rest {
		if strings.HasPrefix(arg, "-") && !program.allows(arg) {
			return false
		}
		// Patterns and options are held to the rule for paths too, which saves
		// knowing which is which.
		if misleads(arg) || !r.inProject(r.abs(arg)) && !inSkill(r.abs(arg)) {
			return false
		}
		if _, err := os.Lstat(r.abs(arg)); err == nil {
			r.paths = append(r.paths, r.abs(arg))
		}
	}
	return true
}

// printsLines reports whether sed's arguments begin like -n 1,80p.
func printsLines(args []string) bool {
	return len(args) >= 2 && args[0] == "-n" && strings.TrimLeft(args[1], "0123456789,$") == "p"
}

func (r *reading) abs(name string) string {
	if filepath.IsAbs(name) {
		return filepath.Clean(name)
	}
	return filepath.Join(r.cwd, name)
}

func (r *reading) inProject(path string) bool {
	_, err := safefs.Resolve(r.project, path)
	return err == nil
}

// inSkill reports whether path exists in a skill's folder. Whether that skill
// may be read is for Permit to say.
func inSkill(path string) bool {
	if _, err := os.Stat(path); err != nil {
		return false
	}
	for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "SKILL.md")); err == nil {
			return true
		}
	}
	return false
}

// misleads reports whether a shell may find another file than Go does: .. may
// follow a link, and on Windows /c/x is on a drive, not a relative path.
func misleads(name string) bool {
	slashed := filepath.ToSlash(name)
	return slices.Contains(strings.Split(slashed, "/"), "..") || strings.HasPrefix(slashed, "/") && !filepath.IsAbs(name)
}
