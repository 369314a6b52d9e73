package presets

import (
	"fmt"
	"runtime"
	"slices"
	"strings"
	"unicode"
)

// Terminal returns the shell line that opens a session in a terminal, in the
// project's folder; on Windows it is for PowerShell. It reports false if the
// agent has no such way.
func (e *Entry) Terminal(session string) (string, bool) {
	return e.terminal(session, runtime.GOOS == "windows")
}

func (e *Entry) terminal(session string, powerShell bool) (string, bool) {
	if e.program.ResumeArg == "" || session == "" || session[0] == '-' {
		return "", false
	}
	quote, cd, set := quotePOSIX, "cd %s && ", "%s=%s "
	if powerShell {
		quote, cd, set = quotePowerShell, "Set-Location -LiteralPath %s -ErrorAction Stop; ", "$env:%s = %s; "
	}
	line := fmt.Sprintf(cd, quote(e.launch.Dir))
	for _, entry := range e.locationEnv() {
		name, value, _ := strings.Cut(entry, "=")
		line += fmt.Sprintf(set, name, quote(value))
	}
	if powerShell {
		line += "& "
	}
	var words []string
	for _, word := range slices.Concat(e.interactive(), e.resumeOptions(), []string{e.program.ResumeArg, session}) {
		words = append(words, quote(word))
	}
	return line + strings.Join(words, " "), true
}

// locationEnv returns the variables that say where the sessions are. The rest of
// the agent's env may hold keys, which never go into a chat.
func (e *Entry) locationEnv() (env []string) {
	if e.guest != nil {
		return e.guest.locationEnv()
	}
	for _, name := range e.program.LocationVars {
		if e.sets(name) {
			env = append(env, name+"="+e.Env[name])
		}
	}
	return env
}

func (e *Entry) resumeOptions() []string {
	if e.adapter.resumeOptions == nil {
		return nil
	}
	return e.adapter.resumeOptions(e)
}

// interactive returns the agent's command without what makes it a server.
func (e *Entry) interactive() []string {
	return append(e.Command[:1:1], slices.DeleteFunc(slices.Clone(e.Command[1:]), func(arg string) bool {
		return slices.Contains([]string{"acp", "--acp", "--experimental-acp", "app-server"}, arg)
	})...)
}

func quotePOSIX(word string) string {
	plain := func(r rune) bool {
		return r < unicode.MaxASCII && (unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-./", r))
	}
	if word != "" && strings.TrimFunc(word, plain) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}

// quotePowerShell doubles curly quotes too, since they end a string there.
func quotePowerShell(word string) string {
	return "'" + strings.NewReplacer("'", "''", "‘", "‘‘", "’", "’’", "‚", "‚‚", "‛", "‛‛").Replace(word) + "'"
}
