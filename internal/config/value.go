package config

import (
	"errors"
	"math"
	"net"
	"net/url"
	"path/filepath"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"wegate/internal/util/i18n"
)

// verbatim reports whether a key holds words or patterns, in which ${ has no
// meaning. That also keeps secrets out of prompts.
func verbatim(path []string) bool {
	if len(path) < 3 || path[0] != "projects" && path[0] != "jobs" || path[len(path)-2] == "env" {
		return false
	}
	return slices.Contains(path[2:], "args") || slices.Contains([]string{
		"description", "aliases", "keywords", "patterns", "allow_commands", "require_tools", "empty_message",
		"on_message", "prompt", "check", "sections",
	}, path[len(path)-1])
}

// text reads a string and fills in its variables.
func (v value) text() string {
	s, ok := v.data.(string)
	if !ok && v.isSet() {
		v.fail(sayNotText, v.key())
	}
	if verbatim(v.path) {
		return s
	}
	s, err := expandVars(s, func(name string) string {
		v.l.used[name] = true
		return v.l.lookup(name)
	})
	if err != nil {
		v.failWith(err)
	}
	return s
}

// texts reads a list of strings, none of them blank.
func (v value) texts() []string {
	var texts []string
	for _, item := range v.items() {
		s := item.text()
		if strings.TrimSpace(s) == "" {
			item.fail(sayEmptyEntry)
			continue
		}
		texts = append(texts, s)
	}
	return texts
}

// oneOf reads a word from a fixed set.
func oneOf[T ~string](v value, fallback T, allowed ...T) T {
	if !v.isSet() {
		return fallback
	}
	word := T(v.text())
	if !slices.Contains(allowed, word) {
		names := make([]string, len(allowed))
		for i, a := range allowed {
			names[i] = string(a)
		}
		v.reject(sayNotAllowed, strings.Join(names, ", "))
		return fallback
	}
	return word
}

// reference reads the name of something that is defined elsewhere in the file.
func (v value) reference(kind i18n.Phrase, known []string) string {
	name := v.text()
	if v.isSet() && !slices.Contains(known, name) {
		v.reject(sayUnknownName, kind.With(), suggest(name, known))
	}
	return name
}

func (v value) boolean(fallback bool) bool {
	b, ok := v.data.(bool)
	if !ok {
		if v.isSet() {
			v.fail(sayNotBoolean)
		}
		return fallback
	}
	return b
}

// integer reads a whole number. In quotes it may come from a variable.
func (v value) integer(fallback, least int) int {
	if !v.isSet() {
		return fallback
	}
	n, ok := v.data.(int64)
	if _, quoted := v.data.(string); quoted {
		parsed, err := strconv.ParseInt(v.text(), 10, 64)
		n, ok = parsed, err == nil
	}
	if !ok || n < int64(least) || n > math.MaxInt32 {
		v.fail(sayNotInteger, least, math.MaxInt32)
		return fallback
	}
	return int(n)
}

// duration reads a length of time that may be zero.
func (v value) duration(fallback time.Duration) time.Duration {
	switch v.data.(type) {
	case nil:
		return fallback
	case int64, float64:
		if v.data != int64(0) {
			v.reject(sayNotDuration)
		}
		return 0
	}
	d, ok := parseDuration(v.text())
	if !ok {
		v.reject(sayNotDuration)
		return fallback
	}
	return d
}

// limit reads a length of time that must be above zero.
func (v value) limit(fallback time.Duration) time.Duration {
	d := v.duration(fallback)
	if d == 0 && v.isSet() {
		v.fail(sayZeroLimit)
	}
	return d
}

// parseDuration adds days and "off" to time.ParseDuration.
func parseDuration(s string) (time.Duration, bool) {
	s = strings.ReplaceAll(s, " ", "")
	if s == "off" {
		return 0, true
	}
	var days time.Duration
	if count, rest, found := strings.Cut(s, "d"); found {
		n, err := strconv.ParseUint(count, 10, 16)
		if err != nil {
			return 0, false
		}
		days, s = time.Duration(n)*24*time.Hour, "0s"+rest
	}
	d, err := time.ParseDuration(s)
	return days + d, err == nil && d >= 0 && days+d >= 0
}

// size reads a number of bytes. A KB is 1,024 of them.
func (v value) size(fallback int64) int64 {
	if !v.isSet() {
		return fallback
	}
	if _, quoted := v.data.(string); quoted {
		s := strings.ToUpper(v.text())
		digits := strings.TrimRightFunc(s, unicode.IsLetter)
		n, err := strconv.ParseFloat(strings.TrimSpace(digits), 64)
		n *= map[string]float64{
			"B": 1, "K": 1 << 10, "KB": 1 << 10, "KIB": 1 << 10,
			"M": 1 << 20, "MB": 1 << 20, "MIB": 1 << 20, "G": 1 << 30, "GB": 1 << 30, "GIB": 1 << 30,
		}[s[len(digits):]]
		if err == nil && n >= 1 && n <= 1<<50 {
			return int64(n)
		}
	}
	v.reject(sayNotSize)
	return fallback
}

func (v value) pattern() *regexp.Regexp {
	s := v.text()
	if s == "" {
		if v.isSet() {
			v.fail(sayEmptyPattern)
		}
		return nil
	}
	re, err := regexp.Compile(s)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		v.fail(sayUseRE2, i18n.Either("正则表达式在 `"+bad.Expr+"` 处有误", bad.Error()))
	} else if strings.Contains(s, "\b") {
		v.fail(sayBackspace)
	}
	return re
}

// address reads a URL with the given scheme or its secure form.
func (v value) address(scheme, fallback string) string {
	if !v.isSet() {
		return fallback
	}
	s := strings.TrimSpace(v.text())
	u, err := url.Parse(s)
	if err != nil || u.Host == "" || u.Scheme != scheme && u.Scheme != scheme+"s" {
		v.fail(sayNotAddress, scheme, fullWidthHint(s))
		return fallback
	}
	v.l.addURLSecrets(u)
	return s
}

// baseURL reads an address to which paths will be added.
func (v value) baseURL(fallback string) string {
	return strings.TrimRight(v.address("http", fallback), "/")
}

// listen reads a host and a port.
func (v value) listen() string {
	s := v.text()
	if !v.isSet() {
		return ""
	}
	_, port, _ := net.SplitHostPort(s)
	if _, err := strconv.ParseUint(port, 10, 16); err != nil {
		v.reject(sayNotListen)
	}
	return s
}

// filePath reads a path and fills in its ~.
func (v value) filePath() string {
	s := v.text()
	if strings.ContainsFunc(s, unicode.IsControl) {
		v.fail(sayWindowsPath) // "C:\notes" is valid TOML, with a newline in it
	}
	return v.tilde(s)
}

func (v value) tilde(s string) string {
	s, ok := v.l.env.expandTilde(s)
	if !ok {
		v.fail(sayNoTilde)
	}
	return s
}

// insidePath reads a path in a project, and returns it relative to that.
func (v value) insidePath(dir string) string {
	s := v.filePath()
	if s == "" {
		return ""
	}
	if filepath.IsAbs(s) {
		if rel, err := filepath.Rel(dir, s); err == nil {
			s = rel
		}
	}
	if s = filepath.Clean(s); !filepath.IsLocal(s) || s == "." {
		v.reject(sayOutsideProject)
	}
	return s
}

// command reads a program and its arguments.
func (v value) command() []string {
	if s, ok := v.data.(string); ok && strings.Contains(s, " ") {
		v.fail(sayNotSplit, v.key())
	}
	var words []string
	for i, item := range v.items() {
		if i > 0 {
			words = append(words, item.argument())
		} else if words = append(words, item.filePath()); words[0] == "" {
			item.fail(sayNoProgram)
		}
	}
	return words
}

func (v value) argument() string {
	s := v.text()
	if len(s) > 2 && s[1] == ':' && strings.ContainsAny(s[2:3], "\b\t\n\f\r") {
		v.fail(sayWindowsPath)
	}
	if strings.HasPrefix(filepath.ToSlash(s), "~/") {
		return v.tilde(s)
	}
	return s
}

// environment reads the variables to give to a program.
func (v value) environment() map[string]string {
	var env map[string]string
	for _, entry := range v.table().entries() {
		if !isVarName(entry.key()) {
			entry.fail(sayNotVariable)
		}
		if env == nil {
			env = map[string]string{}
		}
		env[entry.key()] = entry.argument()
		if secretName(entry.key()) && !filepath.IsAbs(env[entry.key()]) {
			v.l.addSecret(env[entry.key()])
		}
	}
	return env
}
