//go:build real

package ops

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"wegate/internal/testkit/rig"
)

// run runs a program that must succeed, and returns all that it prints.
func run(t *testing.T, dir string, env []string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = dir, env
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, out)
	}
	return string(out)
}

func TestRealSystemdAcceptsTheUnit(t *testing.T) {
	r := rig.New(t)
	const odd = "我的 apps 100%h $HOME"
	r.Program("systemctl", "")
	r.Write(odd+"/", "")
	r.Write("run/", "")
	run(t, r.Dir, r.Env, "cp", rig.Binary(t), r.Path(odd+"/wegate"))
	env := append(r.Env, "WEGATE_HOME="+r.Path(odd+`/"home" \ it's`), "HTTPS_PROXY=http://me:p%40ss@127.0.0.1:1")
	run(t, r.Dir, env, r.Path(odd+"/wegate"), "service", "install")

	// verify loads the unit in a manager of its own, and starts nothing.
	offline := []string{"HOME=" + r.Dir, "PATH=/usr/bin:/bin", "XDG_RUNTIME_DIR=" + r.Path("run")}
	verify := []string{"systemd-analyze", "--user", "--generators=no", "verify", r.Path(unit)}
	if complaints := run(t, r.Dir, offline, verify...); complaints != "" {
		t.Errorf("systemd complains:\n%s\nof\n%s", complaints, r.Read(unit))
	}
	understood := run(t, r.Dir, append(offline, "SYSTEMD_LOG_LEVEL=debug"), verify...)
	for _, entry := range env[len(env)-2:] {
		rig.Contains(t, understood, "Environment: "+entry+"\n")
	}
}

func TestRealInstalledWegateWritesANote(t *testing.T) {
	r := rig.New(t)
	tools := append([]string{"HOME=" + r.Dir, "PATH=" + goFolder(t) + ":/usr/sbin:/usr/bin:/sbin:/bin", "GOPROXY=off", "GOTOOLCHAIN=local"}, goCaches(t)...)
	clone, dist := r.Path("clone"), r.Path("dist")
	checkout, err := filepath.Abs("../..")
	must(t, err)
	r.Write(".gitconfig", "[safe]\ndirectory = *\n")
	run(t, r.Dir, tools, "git", "clone", "--quiet", checkout, clone)
	run(t, clone, tools, "make", "install", "dist", "VERSION=v1.2.3", "PREFIX="+r.Path("my prefix"), "DIST="+dist, "TARGETS=linux/"+runtime.GOARCH)
	must(t, os.RemoveAll(clone))
	run(t, dist, tools, "sha256sum", "--check", "--strict", "SHA256SUMS")

	archive := "wegate_1.2.3_linux_" + runtime.GOARCH
	run(t, r.Dir, tools, "tar", "-xzf", filepath.Join(dist, archive+".tar.gz"))
	rig.Contains(t, r.Read(archive+"/THIRD-PARTY-LICENSES"), "modernc.org/sqlite", "github.com/spf13/cobra")

	r.Write("root/var/lib/dpkg/status", "")
	r.Write("root/var/lib/dpkg/updates/", "")
	run(t, r.Dir, tools, "dpkg", "--root="+r.Path("root"), "--log="+r.Path("dpkg.log"), "--force-not-root", "--path-include=*",
		"--install", filepath.Join(dist, "wegate_1.2.3_"+runtime.GOARCH+".deb"))
	rig.Contains(t, r.Read("root/usr/share/bash-completion/completions/wegate"), "__start_wegate")
	rig.Contains(t, r.Read("root/usr/share/doc/wegate/copyright"), "MIT License")

	for _, folder := range []string{"my prefix/bin", archive, "root/usr/bin"} {
		user, wegate := rig.New(t), r.Path(folder+"/wegate")
		rig.Contains(t, run(t, user.Dir, user.Env, wegate, "version"), "v1.2.3")
		run(t, user.Dir, user.Env, wegate, "chat", "记得买牛奶")
		rig.Contains(t, run(t, user.Dir, user.Env, "grep", "-r", "牛奶", "wegate-notes"), ".md:")
	}
}

// goFolder and goCaches let a build with a scratch home use this test's Go, and
// what that has compiled.
func goFolder(t *testing.T) string {
	return filepath.Join(strings.TrimSpace(run(t, ".", nil, "go", "env", "GOROOT")), "bin")
}

func goCaches(t *testing.T) (env []string) {
	for _, name := range []string{"GOCACHE", "GOMODCACHE", "GOFLAGS"} {
		env = append(env, name+"="+strings.TrimSpace(run(t, ".", nil, "go", "env", name)))
	}
	return env
}
