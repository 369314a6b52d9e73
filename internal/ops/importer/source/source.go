// Package source reads the home of another gateway into typed values. It never
// writes, and nothing in a home stops it: what it cannot use becomes a Remark.
package source

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"

	"wegate/internal/config"
	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

// maxFileBytes bounds each file that is read.
const maxFileBytes = 4 << 20

// Setup is what another gateway had.
type Setup struct {
	Product string // "Hermes" or "OpenClaw"
	Dir     string // absolute

	Logins  []Login  // the owner's first
	Allowed []string // WeChat user ids
	CDNURL  string

	Robots []Robot
	Apps   []App
	API    *APIServer
	MCP    []MCPServer

	Persona, Profile, Memory string
	Skills                   []Skill
	Providers                []Provider // in fallback order
	Jobs                     []Job
	Scripts                  string // the folder of the jobs' scripts
	Timezone                 string

	WorkDir string // where the gateway ran its agent, if that is a folder here
	Vault   string // the folder in OBSIDIAN_VAULT_PATH, likewise

	Remarks []Remark
	Secrets []string // every secret that was seen, for redaction
}

// Login is a linked WeChat account.
type Login struct {
	UserID, BotID, Token string
	BaseURL              string // empty for WeChat's own
	Cursor               string
	ReplyTokens          map[string]string // by user id
	savedAt              time.Time
}

// Skill is one of the user's own skills.
type Skill struct {
	Name, Description string
	Dir               string
	Text              string // of its SKILL.md
}

// Provider is a model behind a chat-completions endpoint.
type Provider struct {
	ID, BaseURL, Model string
	Key                string // may be empty
	KeyVar             string // the variable that held Key, if one did
	ContextTokens      int
}

// Job is a scheduled prompt or script.
type Job struct {
	ID, Name string
	Schedule string    // as wegate writes one; empty if the job must not run by itself
	Prompt   string    // empty if the script is the whole job
	Script   string    // relative to Setup.Scripts
	WorkDir  string    // an existing folder, or empty
	Provider *Provider // its own model, if it has one
	Notify   []string  // WeChat user ids, in which "" is the owner
	Caveats  []i18n.Text

	ScriptMissing bool
	// Servers are the MCP servers that the job or one of its skills names.
	Servers []string
}

// Remark is something that the user should know about a part of the home.
type Remark struct {
	Part, Name string
	Lost       bool // it cannot be carried over
	Text       i18n.Text
}

// reader is one reading of a home.
type reader struct {
	*Setup
	env config.Env
}

func newReader(product, dir string, env config.Env) (*reader, error) {
	dir, err := filepath.Abs(Expand(dir, env))
	if err != nil {
		return nil, err
	}
	if _, err := os.ReadDir(dir); err != nil {
		return nil, i18n.Errorf(sayNoHome, product, err, strings.ToLower(product))
	}
	return &reader{&Setup{Product: product, Dir: dir}, env}, nil
}

func (r *reader) lose(part, name string, phrase i18n.Phrase, args ...any) {
	r.remark(Remark{part, name, true, phrase.With(args...)})
}

func (r *reader) note(part, name string, phrase i18n.Phrase, args ...any) {
	r.remark(Remark{part, name, false, phrase.With(args...)})
}

func (r *reader) remark(remark Remark) {
	same := func(earlier Remark) bool {
		return earlier.Part == remark.Part && earlier.Name == remark.Name && earlier.Text.String() == remark.Text.String()
	}
	if !slices.ContainsFunc(r.Remarks, same) {
		r.Remarks = append(r.Remarks, remark)
	}
}

// secret notes a value that must never be shown, and returns it.
func (r *reader) secret(value string) string {
	const shortest = 8 // anything shorter would blank out ordinary words
	if len(value) >= shortest {
		r.Secrets = append(r.Secrets, value)
	}
	return value
}

func (r *reader) path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// text returns a file of the home, or "" if it is missing or cannot be read.
func (r *reader) text(name string) string {
	text, err := textfile.Read(r.path(name))
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		r.lose("file", name, sayAsIs, err)
	case len(text) > maxFileBytes:
		r.lose("file", name, sayFileTooLarge, maxFileBytes>>20)
		return ""
	}
	return text
}

// json returns as much of a JSON file as can be read.
func (r *reader) json(name string) tree {
	text := r.text(name)
	if strings.TrimSpace(text) == "" {
		if info, err := os.Stat(r.path(name)); err == nil && info.Size() == 0 {
			r.lose("file", name, sayEmptyFile)
		}
		return tree{}
	}
	t, err := parseJSON(text)
	if err != nil {
		r.lose("file", name, sayPartlyRead, err)
	}
	return t
}

// list returns the names in a folder of the home.
func (r *reader) list(name string) (names []string) {
	entries, err := os.ReadDir(r.path(name))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		r.lose("file", name, sayAsIs, err)
	}
	for _, e := range entries {
		if !strings.HasPrefix(e.Name(), ".") {
			names = append(names, e.Name())
		}
	}
	return names
}

// Expand spells out the user's home at the start of a path.
func Expand(path string, env config.Env) string {
	for _, home := range []string{"~", "$HOME", "${HOME}", "%USERPROFILE%"} {
		if rest, ok := strings.CutPrefix(path, home); ok && env.UserHome != "" && (rest == "" || os.IsPathSeparator(rest[0]) || rest[0] == '/') {
			return env.UserHome + rest
		}
	}
	return path
}

// folder returns the folder that a setting names, or why it can be no project.
func (r *reader) folder(setting string) (string, error) {
	dir := filepath.Clean(Expand(setting, r.env))
	switch {
	case !filepath.IsAbs(dir):
		return "", i18n.Errorf(sayNotAbsolute, setting)
	case r.isWholeHome(dir):
		return "", i18n.Errorf(sayTooWide, dir)
	case !isDir(dir):
		return "", i18n.Errorf(sayNotAFolder, dir)
	}
	return dir, nil
}

func (r *reader) isWholeHome(dir string) bool {
	dir = filepath.Clean(Expand(dir, r.env))
	return filepath.IsAbs(dir) && (dir == filepath.Clean(r.env.UserHome) || dir == filepath.Dir(dir))
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// splitList reads a list that was typed on one line.
func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,，、;；[]"'`, r) })
}

// isSecretName reports whether a variable or a header seems to hold a secret.
func isSecretName(name string) bool {
	return slices.ContainsFunc([]string{"KEY", "TOKEN", "SECRET", "PASSWORD", "AUTHORIZATION", "COOKIE"}, func(word string) bool {
		return strings.Contains(strings.ToUpper(name), word)
	})
}

func isYes(text string) bool {
	return slices.Contains([]string{"true", "yes", "on", "1"}, strings.ToLower(text))
}

func isNo(text string) bool {
	return slices.Contains([]string{"false", "no", "off", "0"}, strings.ToLower(text))
}

var (
	sayAsIs   = i18n.Phrase{ZH: "%v", EN: "%v"}
	sayNoHome = i18n.Phrase{
		ZH: "找不到 %s 的目录（%w）：请指定它的文件夹，比如 `wegate import %s DIR`",
		EN: "there is no %s home to read (%w): give its folder, as in `wegate import %s DIR`",
	}
	sayFileTooLarge = i18n.Phrase{ZH: "它超过了 %d MB：请确认文件没有弄错", EN: "it is larger than %d MB: check that it is the right file"}
	sayEmptyFile    = i18n.Phrase{ZH: "它是空的", EN: "it is empty"}
	sayPartlyRead   = i18n.Phrase{
		ZH: "%v；只读到了出错之前的部分：请改好后再导入",
		EN: "%v; only what comes before that was read: mend it, and import again",
	}
	sayNotAbsolute = i18n.Phrase{ZH: "%s 在本机上不是绝对路径", EN: "%s is not an absolute path on this machine"}
	sayTooWide     = i18n.Phrase{ZH: "%s 范围太大，不适合作为项目", EN: "%s is far too wide for a project"}
	sayNotAFolder  = i18n.Phrase{ZH: "%s 在本机上不是文件夹", EN: "%s is not a folder on this machine"}
)
