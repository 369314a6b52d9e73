package presets

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/proc"
	"wegate/internal/util/safefs"
)

const (
	maxShebang      = 256
	maxInterpreters = 3 // a script's interpreter may be a script
)

var (
	// toolchains are where version managers install, below the user's home.
	toolchains = []string{
		".nvm", ".volta", ".fnm", ".bun", ".asdf", ".pyenv", ".rbenv", ".rustup", ".tool-versions",
		".local/share/fnm", ".local/share/mise", ".local/share/pnpm", ".local/share/uv/python", ".local/share/uv/tools", ".local/share/pipx",
	}
	// fileVariables name files that programs read as they start.
	fileVariables = []string{
		"SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "NODE_COMPILE_CACHE",
		"GOOGLE_APPLICATION_CREDENTIALS", "QWEN_CODE_SYSTEM_SETTINGS_PATH", "QWEN_CODE_SYSTEM_DEFAULTS_PATH",
		"GEMINI_CLI_SYSTEM_SETTINGS_PATH", "HERMES_MANAGED_DIR", "OPENCODE_CONFIG",
	}
)

// Reads returns what the program needs in order to run, besides the system's
// folders: its installation and interpreter, and the commands on its PATH.
func (e *Entry) Reads() []string {
	paths := e.layout().installed
	if e.guest != nil {
		paths = append(paths, e.guest.reads()...)
	}
	for _, folder := range toolchains {
		paths = append(paths, filepath.Join(e.userHome(), folder))
	}
	for _, name := range fileVariables {
		paths = append(paths, e.getenv(name))
	}
	for _, dir := range filepath.SplitList(e.getenv("PATH")) {
		paths = append(paths, withLibraries(dir)...)
	}
	for _, command := range [][]string{e.launch.Command, e.program.Command} { // the first may be a wrapper around the second
		if program, err := e.lookPath(command); err == nil {
			paths = append(paths, e.installation(program, maxInterpreters)...)
		}
	}
	for _, arg := range e.Command {
		if _, value, joined := strings.Cut(arg, "="); joined && strings.HasPrefix(arg, "-") {
			arg = value
		}
		if filepath.IsAbs(arg) && hasText(arg) { // as in node /opt/agent/cli.js
			paths = append(paths, e.installation(arg, 0)...)
		}
	}
	return slices.DeleteFunc(paths, func(path string) bool {
		return !filepath.IsAbs(path) || !exists(path) || safefs.Within(realPath(path), realPath(e.userHome()))
	})
}

// withLibraries returns a folder of programs, and those of their libraries.
func withLibraries(dir string) []string {
	if filepath.Base(dir) != "bin" {
		return []string{dir}
	}
	return lineage{filepath.Dir(dir)}.paths("bin", "lib", "lib64", "libexec", "pyvenv.cfg", "ssl")
}

// installation returns the files that come with a program.
func (e *Entry) installation(program string, interpreters int) []string {
	target := realPath(program)
	paths := []string{target}
	for _, path := range []string{program, target} {
		dir := filepath.Dir(path)
		prefix := filepath.Dir(dir)
		packages, _, inPackage := strings.Cut(path, "/node_modules/")
		switch {
		case inPackage:
			paths = append(paths, packages+"/node_modules")
		case exists(filepath.Join(prefix, "pyvenv.cfg")):
			paths = append(paths, prefix)
		case filepath.Base(dir) == "bin":
			paths = append(paths, withLibraries(dir)...)
		}
	}
	if interpreter := e.interpreterOf(target); interpreter != "" && interpreters > 0 {
		paths = append(paths, e.installation(interpreter, interpreters-1)...)
	}
	return paths
}

// interpreterOf returns the program that a script's first line names, or "".
func (e *Entry) interpreterOf(script string) string {
	file, err := os.Open(script)
	if err != nil {
		return ""
	}
	defer file.Close()
	line, _ := bufio.NewReader(io.LimitReader(file, maxShebang)).ReadString('\n')
	line, isScript := strings.CutPrefix(line, "#!")
	command := slices.DeleteFunc(strings.Fields(line), func(word string) bool {
		return filepath.Base(word) == "env" || strings.HasPrefix(word, "-")
	})
	if !isScript {
		return ""
	}
	path, _ := e.lookPath(command)
	return path
}

// lookPath returns the file that a command would run in the agent's environment.
func (e *Entry) lookPath(command []string) (string, error) {
	return proc.LookPath(agent.Launch{Command: command, Env: e.launch.Env, Dir: e.launch.Dir})
}

// claudeKeyHelper returns the script that gives Claude Code its key, or "". It often
// lies beside the settings, where no line of sandbox_paths could open it to guests.
func (e *Entry) claudeKeyHelper(settings string) string {
	type keyHelper struct {
		Command string `json:"apiKeyHelper"`
	}
	words := strings.Fields(load(e, settings, fromJSON[keyHelper]).Command)
	if len(words) == 0 {
		return ""
	}
	script, _ := e.lookPath([]string{e.absolute(e.launch.Dir, words[0])})
	return script
}
