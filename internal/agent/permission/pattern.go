package permission

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
)

// CheckPattern says what is wrong with an entry of allow_commands.
//
// A pattern is one command, quoted as in a shell. A last word * stands for any
// further arguments, or none. Any other * stands for part of one argument, but
// never for a path that climbs with "..". On Windows a backslash is the same as /.
func CheckPattern(pattern string) error {
	_, err := parsePattern(pattern)
	return err
}

func parsePattern(pattern string) (command, error) { return host.parsePattern(pattern) }

func (s *system) parsePattern(pattern string) (command, error) {
	commands, err := parse(s.slashed(pattern))
	switch {
	case err != nil:
		return nil, i18n.Advise(sayUnmatchable.With(pattern, err), sayUnmatchableRemedy.With())
	case len(commands) > 1:
		return nil, i18n.Advise(saySeveralCommands.With(pattern), saySeveralCommandsRemedy.With())
	case strings.Join(commands[0][0], "") == "":
		return nil, i18n.Advise(sayNoProgram.With(pattern), sayNoProgramRemedy.With())
	}
	return commands[0], nil
}

func (d dialect) matches(pattern string, args []string) bool {
	want, err := d.system.parsePattern(pattern)
	if err != nil || d.reachesCmd(args) {
		return false
	}
	if last := len(want) - 1; slices.Equal(want[last], word{"", ""}) {
		want, args = want[:last], args[:min(last, len(args))]
	}
	if len(want) != len(args) {
		return false
	}
	isProgram := d.matchesWord(want[0], args[0]) || d.system.windows && isPython(strings.Join(want[0], "*")) && isPython(args[0])
	return isProgram && slices.EqualFunc(want[1:], args[1:], func(w word, arg string) bool {
		return d.matchesWord(w, arg) || d.system.windows && d.matchesWord(w, strings.TrimPrefix(arg, `.\`))
	})
}

func (d dialect) matchesWord(w word, arg string) bool {
	arg = d.system.slashed(arg)
	if len(w) == 1 {
		return w.match(arg)
	}
	// At these, PowerShell or cmd may begin another path.
	splits := d.shell != agent.POSIX && strings.ContainsAny(strings.TrimPrefix(arg, w[0]), ",;=`")
	return w.match(arg) && !climbs(arg) && !splits
}

// isPython knows the names of Python on Windows, where python3 is seldom installed.
func isPython(program string) bool {
	return slices.Contains([]string{"python3", "python", "py"}, program)
}

// match reports whether s is the word's pieces with anything between them.
func (w word) match(s string) bool {
	s, ok := strings.CutPrefix(s, w[0])
	if len(w) == 1 {
		return ok && s == ""
	}
	for _, piece := range w[1 : len(w)-1] {
		if ok {
			_, s, ok = strings.Cut(s, piece)
		}
	}
	return ok && strings.HasSuffix(s, w[len(w)-1])
}

// climbs reports whether an argument holds ".." as part of a path.
func climbs(arg string) bool {
	return slices.Contains(strings.FieldsFunc(arg, func(r rune) bool { return r == '/' || r == '\\' || r == '=' }), "..")
}

// Suggest returns the config line that would let a command run, such as
//
//	allow_commands = ["python3 revenue.py *"]
//
// Only a script gets free arguments. The line is empty if none can permit the call.
func Suggest(c agent.ToolCall) string { return host.suggest(c) }

func (s *system) suggest(c agent.ToolCall) string {
	dialects := s.dialects(c.Shell)
	patterns := dialects[0].patternsFor(c.Command)
	agreed := every(dialects[1:], func(d dialect) bool { return slices.Equal(d.patternsFor(c.Command), patterns) })
	if c.Kind != agent.Execute || len(patterns) == 0 || !agreed {
		return ""
	}
	return "allow_commands = [" + strings.Join(patterns, ", ") + "]"
}

// patternsFor returns the quoted patterns that a line needs, or none if no pattern fits a part of it.
func (d dialect) patternsFor(text string) (patterns []string) {
	for _, c := range d.invocations(text) {
		pattern := d.patternFor(c.args)
		if !d.matches(pattern, c.args) || strings.ContainsFunc(pattern, unprintable) {
			return nil
		}
		if quoted := strconv.Quote(pattern); !slices.Contains(patterns, quoted) {
			patterns = append(patterns, quoted)
		}
	}
	return patterns
}

// unprintable reports the characters for which Go and TOML have no common escape.
func unprintable(r rune) bool { return unicode.IsControl(r) && r != '\n' && r != '\t' }

func (d dialect) patternFor(args []string) string {
	var words []string
	for i, arg := range args {
		words = append(words, quote(d.system.slashed(arg)))
		if i == 0 && isScript(arg) || i == 1 && isScript(arg) && isInterpreter(args[0]) {
			return strings.Join(words, " ") + " *"
		}
	}
	return strings.Join(words, " ")
}

func isScript(name string) bool {
	return slices.Contains([]string{".py", ".js", ".mjs", ".ts", ".sh", ".rb", ".pl", ".php", ".ps1", ".cmd", ".bat"}, path.Ext(name))
}

func isInterpreter(program string) bool {
	name := strings.TrimRight(strings.TrimSuffix(filepath.Base(program), ".exe"), "0123456789.")
	return slices.Contains([]string{"python", "py", "node", "bun", "sh", "bash", "zsh", "ruby", "perl", "php"}, name)
}

func quote(arg string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-./:=,+@%", r)
	}
	if arg != "" && arg[0] != '=' && !strings.ContainsFunc(arg, special) {
		return arg
	}
	return "'" + strings.ReplaceAll(arg, "'", `'"'"'`) + "'"
}
