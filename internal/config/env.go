package config

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
)

// Env is what a config depends on besides its own files.
type Env struct {
	UserHome string   // what ~ stands for
	Vars     []string // the process's environment, as NAME=value
}

// SystemEnv returns the Env of this process.
func SystemEnv() Env {
	home, _ := os.UserHomeDir() // without one, only a path with ~ is an error
	return Env{UserHome: home, Vars: os.Environ()}
}

// Get returns a variable of the environment, or "".
func (e Env) Get(name string) string {
	for _, entry := range slices.Backward(e.Vars) {
		if n, value, _ := strings.Cut(entry, "="); varKey(n) == varKey(name) {
			return value
		}
	}
	return ""
}

// Home returns wegate's home as an absolute path: $WEGATE_HOME, else ~/.wegate.
func (e Env) Home() (string, error) {
	home := e.Get("WEGATE_HOME")
	if home == "" {
		home = "~/.wegate"
	}
	home, ok := e.expandTilde(home)
	if !ok {
		return "", i18n.Errorf(sayNoUserHome)
	}
	return filepath.Abs(home)
}

// expandTilde replaces a leading ~. It fails only if the user has no home.
func (e Env) expandTilde(path string) (string, bool) {
	if path != "~" && !strings.HasPrefix(path, "~/") && !strings.HasPrefix(path, `~\`) {
		return path, true
	}
	if e.UserHome == "" {
		return path, false
	}
	return filepath.Join(e.UserHome, path[min(2, len(path)):]), true
}

// varKey is what two names of the same variable have in common.
func varKey(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

// Secrets lists every secret value, longest first, for redaction.
func (c *Config) Secrets() []string { return slices.Clone(c.secrets) }

// ChildEnv returns the environment for an agent or a script: this process's
// own, without what the home's .env defines or one of wegate's secrets is read
// from, and with the proxy settings and extra. It is never nil, which would mean
// "inherit everything".
func (c *Config) ChildEnv(extra map[string]string) []string { return withVars(c.childEnv, extra) }

// withVars returns a copy of base in which extra is set.
func withVars(base []string, extra map[string]string) []string {
	replaced := make(map[string]bool, len(extra))
	for name := range extra {
		replaced[varKey(name)] = true
		if isProxyVar(name) { // or a program might prefer the other spelling
			replaced[strings.ToUpper(name)] = true
			replaced[strings.ToLower(name)] = true
		}
	}
	env := make([]string, 0, len(base)+len(extra))
	for _, entry := range base {
		if name, _, _ := strings.Cut(entry, "="); !replaced[varKey(name)] {
			env = append(env, entry)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(extra)) {
		env = append(env, name+"="+extra[name])
	}
	return env
}
