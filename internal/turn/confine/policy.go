package confine

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"wegate/context/briefing"
	"wegate/internal/agent"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/util/safefs"
	"wegate/internal/util/sandbox"
)

var (
	// systemFolders are read by any program, on Linux or macOS.
	systemFolders = []string{
		"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc", "/proc", "/sys",
		"/etc/resolv.conf", "/run/systemd/resolve", "/run/resolvconf", "/run/NetworkManager",
		"/nix/store", "/snap", "/home/linuxbrew/.linuxbrew", "/opt/homebrew",
		"/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot", "/Library", "/Applications",
		"/private/var/db", "/private/var/select",
	}
	devices = []string{
		"/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/dtracehelper",
	}

	// These lie in the user's home.
	keys = []string{
		".ssh", ".gnupg", ".aws", ".azure", ".kube", ".docker", ".netrc", ".git-credentials", ".npmrc", ".pypirc", ".password-store",
		".config/gcloud", ".config/gh", ".local/share/keyrings", "Library/Keychains", ".bash_history", ".zsh_history",
		".mozilla", ".config/google-chrome", ".config/chromium", "Library/Application Support/Google/Chrome",
	}
	otherGateways = []string{".openclaw", ".cc-connect"}
	shellFiles    = []string{".profile", ".bashrc", ".bash_profile", ".zshrc", ".zshenv", ".zprofile", ".gitconfig", ".config/git"}
	autostart     = []string{".config/systemd", ".config/autostart", "Library/LaunchAgents"}

	// These lie in $XDG_RUNTIME_DIR, and would run a command or give a key.
	sessionServices = []string{"bus", "systemd", "gnupg", "keyring"}

	// These lie in wegate's home.
	openInHome = []string{"skills", "scripts", "agents"}
)

// Needs is what a turn must reach besides its project.
type Needs struct {
	Sources []briefing.Source
	Skills  []briefing.Skill
	// Tools, if set, returns the program and the socket through which wegate's tools are reached.
	Tools func() []string
	// ControlSocket is closed, with its folder. It lies outside wegate's home if that has a long path.
	ControlSocket string
}

func (t Turn) getenv(name string) string { return config.Env{Vars: t.Config.ChildEnv(nil)}.Get(name) }

func (t Turn) userHome() string { return cmp.Or(t.getenv("HOME"), t.getenv("USERPROFILE")) }

// within returns the paths of names in dir, or none if there is no dir.
func within(dir string, names []string) (paths []string) {
	for _, name := range names {
		if dir != "" {
			paths = append(paths, filepath.Join(dir, name))
		}
	}
	return paths
}

// keyPaths are closed unless sandbox_paths names them.
func (t Turn) keyPaths() []string {
	sshAgent := existing([]string{t.getenv("SSH_AUTH_SOCK")})
	return slices.Concat(within(t.userHome(), keys), within(t.getenv("XDG_RUNTIME_DIR"), sessionServices), sshAgent)
}

// privatePaths are closed whatever sandbox_paths says.
func (t Turn) privatePaths() []string {
	paths := []string{t.Config.Home}
	if !t.Shared {
		return paths
	}
	for _, name := range slices.Sorted(maps.Keys(t.Config.Agents)) {
		paths = append(paths, t.entry(name).OwnPaths()...)
	}
	return append(paths, within(t.userHome(), otherGateways)...)
}

func holds(folders []string, path string) bool {
	target, _ := safefs.Real(path)
	return slices.ContainsFunc(folders, func(folder string) bool {
		folder, err := safefs.Real(folder)
		return err == nil && safefs.Within(folder, target)
	})
}

// reach returns what tool calls may touch: the project, its skills, and sandbox_paths.
func (t Turn) reach(e *presets.Entry, needs Needs) *sandbox.Policy {
	if !t.limited() {
		return nil
	}
	p := new(sandbox.Policy)
	t.openProject(p, t.editAccess())
	openSkills(p, needs.Skills)
	p.Allow(sandbox.Read, e.SavedResults()...)
	p.Allow(sandbox.Read, t.temp(e.Name))
	return p
}

func (t Turn) editAccess() sandbox.Access {
	if t.Level == agent.ReadOnly {
		return sandbox.Read
	}
	return sandbox.Write
}

// openProject opens the project and sandbox_paths, and closes what is secret.
func (t Turn) openProject(p *sandbox.Policy, access sandbox.Access) {
	private := t.privatePaths()
	extra := slices.DeleteFunc(slices.Clone(t.Project.SandboxPaths), func(path string) bool { return holds(private, path) })
	p.Set(sandbox.Closed, t.keyPaths()...)
	p.Set(sandbox.Closed, private...)
	p.Set(sandbox.Read, within(t.Config.Home, openInHome)...)
	p.Allow(access, t.Project.Dir)
	for _, path := range extra {
		p.Set(max(access, p.Access(path)), path) // a folder that is named can be listed
	}
	p.Set(sandbox.Closed, private...) // the project may be one of them
}

// openSkills opens those in a closed folder too, but never that folder itself.
func openSkills(p *sandbox.Policy, skills []briefing.Skill) {
	for _, skill := range skills {
		if dir, err := safefs.Real(filepath.Dir(skill.Path)); err == nil && p.Deciding(dir).Path != dir {
			p.Allow(sandbox.Read, dir)
		}
	}
}

// processPolicy returns what the agent's processes may touch: the same, and
// what it takes to run. What is written comes first, so that no rule for
// reading lies inside it.
func (t Turn) processPolicy(e *presets.Entry, needs Needs) *sandbox.Policy {
	p := new(sandbox.Policy)
	if t.keepsDisk() {
		p.Set(sandbox.Write, "/", t.Project.Dir)
		p.Set(sandbox.Read, within(t.userHome(), slices.Concat(shellFiles, autostart))...)
	} else {
		p.Set(sandbox.Read, existing(systemFolders)...)
		p.Set(sandbox.Write, existing(devices)...)
		t.closeOtherProjects(p)
	}
	if needs.ControlSocket != "" {
		p.Set(sandbox.Closed, filepath.Dir(needs.ControlSocket)) // or the socket could be replaced
	}
	if len(t.Project.AllowCommands) > 0 { // they run at every level
		t.openProject(p, sandbox.Write)
	} else {
		t.openProject(p, t.editAccess())
	}
	p.Allow(sandbox.Write, e.Writes()...)
	p.Allow(sandbox.Write, t.temp(e.Name))

	openSkills(p, needs.Skills)
	closed := slices.Concat(t.keyPaths(), t.privatePaths())
	for _, source := range needs.Sources {
		if source.LoadedBy == briefing.ByAgent && !holds(closed, source.Path) {
			p.Allow(sandbox.Read, source.Path)
		}
	}
	if !t.Shared {
		p.Allow(sandbox.Read, within(t.userHome(), shellFiles)...)
	}
	p.Allow(sandbox.Read, e.Reads()...)
	if needs.Tools != nil && e.TakesMCP() {
		p.Allow(sandbox.Read, needs.Tools()...)
	}
	p.Set(sandbox.Closed, needs.ControlSocket)
	return p
}

// closeOtherProjects is for those in a system folder, such as /usr/local/crm.
func (t Turn) closeOtherProjects(p *sandbox.Policy) {
	for _, other := range t.Config.Projects {
		if p.Access(other.Dir) != sandbox.Closed && !holds([]string{t.Project.Dir}, other.Dir) {
			p.Set(sandbox.Closed, other.Dir)
		}
	}
}

func existing(paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return !exists(path) })
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
