package service

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/daemon/home"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/safefs"
)

// Definition is what the service runs.
type Definition struct {
	Program string   `json:"program"` // absolute
	Env     []string `json:"env"`     // NAME=value, over what the service manager gives
	// Lacks names the keys of a launchd agent that the installed file does not have,
	// as after an install by an earlier version.
	Lacks []string `json:"-"`
}

// Home returns the home that the service serves.
func (d Definition) Home() home.Dir {
	return home.Dir(config.Env{Vars: d.Env}.Get("WEGATE_HOME"))
}

func (d Definition) command() []string {
	return []string{d.Program, "start", "--no-login", "--log-file", LogPath(d.Home())}
}

// Settings names the variables that Capture copies from the shell: where
// programs, their logins and the network are found. Keys are not among them,
// since other programs can read a service's environment.
func Settings() []string {
	return []string{
		"PATH",
		"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "http_proxy", "https_proxy", "all_proxy", "no_proxy",
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS",
		"XDG_CONFIG_HOME", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "HERMES_HOME",
		"LANG", "LC_ALL", "TZ", "WEGATE_WECHAT_URL",
	}
}

// Capture defines a service that runs this binary on dir, as a shell with env would.
func Capture(env config.Env, dir home.Dir) (Definition, error) {
	program, err := lastingPath(env)
	if err != nil {
		return Definition{}, err
	}
	d := Definition{Program: program, Env: []string{"WEGATE_HOME=" + string(dir)}}
	for _, name := range append(Settings(), "HOME") {
		value := env.Get(name)
		if name == "PATH" {
			value = strings.Join(Folders(value), string(os.PathListSeparator))
		}
		if value != "" {
			d.Env = append(d.Env, name+"="+value)
		}
	}
	for _, entry := range append([]string{"the binary's path=" + program}, d.Env...) {
		if name, value, _ := strings.Cut(entry, "="); !utf8.ValidString(value) || strings.ContainsFunc(value, unicode.IsControl) {
			return Definition{}, i18n.Errorf(sayUnfitValue, name)
		}
	}
	return d, nil
}

// Folders returns the absolute folders of a PATH, each once.
func Folders(path string) (folders []string) {
	for _, folder := range filepath.SplitList(path) {
		if filepath.IsAbs(folder) && !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// lastingPath returns this binary's path. It prefers the name on the PATH, which
// may be a link that outlives the version that it leads to now.
func lastingPath(env config.Env) (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", i18n.Errorf(sayNoOwnBinary, err)
	}
	if onPath, err := proc.LookPath(agent.Launch{Command: []string{"wegate"}, Env: env.Vars}); err == nil && safefs.Same(self, onPath) {
		return onPath, nil
	}
	return self, nil
}

// pick returns those of env's variables that have one of the names.
func pick(env config.Env, names ...string) (vars []string) {
	for _, name := range names {
		if value := env.Get(name); value != "" {
			vars = append(vars, name+"="+value)
		}
	}
	return vars
}

var (
	sayUnfitValue = i18n.Phrase{
		ZH: "%s 含有换行、控制字符或不是 UTF-8 的字节，不能传给服务：请修改它",
		EN: "%s has a line break, a control character or bytes that are not UTF-8, which a service cannot be given: change it",
	}
	sayNoOwnBinary = i18n.Phrase{ZH: "找不到 wegate 自己的程序文件：%w", EN: "cannot find wegate's own binary: %w"}
)
