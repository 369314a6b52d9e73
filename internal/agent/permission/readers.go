package permission

import (
	"slices"
	"strings"

	"wegate/internal/agent"
)

// reader has the options of a program that neither write, run another program,
// follow links nor take file names from a file.
type reader struct {
	letters  string // may be run together, as in -la
	words    string // separated by spaces; may be followed by =value
	valued   string // those of both whose value names no file, separated by spaces
	searches bool   // its first operand is a pattern
}

var readers = map[string]reader{
	"cat":  {letters: "n"},
	"find": {words: "-name -iname -path -type -maxdepth -mindepth -not -o -print", valued: "-name -iname -path"},
	"grep": {
		letters: "ABCEFHchilnorvw", words: "--include --exclude --exclude-dir",
		valued: "A B C --include --exclude --exclude-dir", searches: true,
	},
	"head": {letters: "cn"},
	"ls":   {letters: "AFRSahlrt"},
	"nl":   {words: "-ba"},
	"pwd":  {},
	"rg": {
		letters: "ABCFScgilmnotvw", words: "--files --glob --hidden --line-number --max-count --no-heading",
		valued: "A B C g m t --glob --max-count", searches: true,
	},
	"sed":  {}, // only as in printsLines
	"tail": {letters: "cn"},
	"wc":   {letters: "clmw"},
}

// program judges one of the readers.
func (r *reading) program(args []string) bool {
	program, known := readers[args[0]]
	rest := args[1:]
	if args[0] == "sed" {
		if !printsLines(rest) {
			return false
		}
		rest = rest[2:]
	}
	if !known || !every(rest, program.allows) {
		return false
	}
	switch {
	case !r.system.windows:
		// Patterns and options are held to the rule for paths too, which saves
		// knowing which is which. On Windows few patterns would pass for a path.
	case r.shell == agent.POSIX, args[0] == "rg":
		rest = program.operands(rest)
	case strings.ContainsAny(strings.Join(rest, ""), `{'@`):
		return false // started by another shell, Git's programs expand their own arguments
	}
	return every(rest, r.file)
}

// printsLines reports whether sed's arguments begin like -n 1,80p.
func printsLines(args []string) bool {
	return len(args) >= 2 && args[0] == "-n" && strings.TrimLeft(args[1], "0123456789,$") == "p"
}

// allows is false only for an option that the reader lacks.
func (r reader) allows(arg string) bool {
	name, _, _ := strings.Cut(arg, "=")
	return !strings.HasPrefix(arg, "-") || slices.Contains(strings.Fields(r.words), name) || strings.Trim(arg[1:], r.letters+"0123456789") == ""
}

// operands returns the arguments that name files.
func (r reader) operands(args []string) (files []string) {
	wantsPattern := r.searches && !slices.Contains(args, "--files")
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case r.takesNext(arg):
			i++
		case strings.HasPrefix(arg, "-") && arg != "-":
		case wantsPattern:
			wantsPattern = false
		default:
			files = append(files, arg)
		}
	}
	return files
}

// takesNext reports whether an argument is an option whose value follows it.
func (r reader) takesNext(arg string) bool {
	valued := strings.Fields(r.valued)
	if !strings.HasPrefix(arg, "-") {
		return false
	}
	if slices.Contains(valued, arg) {
		return true
	}
	// In -gn, the value of g is n.
	first := strings.IndexFunc(arg, func(letter rune) bool { return slices.Contains(valued, string(letter)) })
	return !strings.HasPrefix(arg, "--") && first == len(arg)-1
}
