package ops

import (
	"context"
	"os"
	"os/exec"
	"strings"
	"testing"

	"wegate/internal/ops/doctor"
	"wegate/internal/ops/service"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
)

const unit = ".config/systemd/user/wegate.service"

// systemctl stands in for systemd. It runs the unit's command, with only the
// unit's environment, and keeps the process id in a file while that runs.
const systemctl = `
PATH=/usr/bin:/bin pid=$HOME/pid
echo "$*" >>"$HOME/calls"
values() { sed -n "s/^$1=//p" "$HOME/` + unit + `" | tr '\n' ' '; }
start() {
	[ ! -e "$pid" ] || return 0
	(eval "exec env -i $(values Environment) $(values ExecStart)" & echo $! >"$pid"; wait $!; mv "$pid" "$pid.old") </dev/null >"$HOME/journal" 2>&1 &
}
stop() {
	[ ! -e "$pid" ] || kill "$(cat "$pid")"
	while [ -e "$pid" ]; do sleep 0.05; done
}
case $2 in
start) start;;
stop) stop;;
restart) stop; start;;
show) if [ -e "$pid" ]; then echo SubState=running; else echo SubState=dead; fi;;
esac
`

func install(t *testing.T, r *rig.Rig) {
	r.Program("systemctl", systemctl)
	t.Cleanup(func() {
		ctx, cancel := context.WithTimeout(context.Background(), rig.Patience)
		defer cancel()
		stop := exec.CommandContext(ctx, r.Path("bin/systemctl"), "--user", "stop")
		stop.Env = r.Env
		must(t, stop.Run())
	})
	rig.Contains(t, r.Run("service", "install"), r.Path(unit), "loginctl enable-linger")
}

// serving runs a service command, and returns the process that then serves.
func serving(r *rig.Rig, args ...string) int {
	r.Run(append([]string{"service"}, args...)...)
	r.Eventually("the gateway answers", func() bool { return r.Status().Running })
	return r.Status().PID
}

func wantState(t *testing.T, r *rig.Rig, want service.State) {
	t.Helper()
	var status service.Status
	if r.JSON(&status, "service", "status"); status.State != want {
		t.Errorf("the service is %+v, want %s", status, want)
	}
}

func TestServiceFromInstallToUninstall(t *testing.T) {
	r := newRig(t, "")
	wantState(t, r, service.NotInstalled)
	for _, verb := range []string{"start", "stop", "restart"} {
		refused(t, r, []string{"service", verb}, "wegate service install")
	}
	refused(t, r, []string{"service", "begin"}, "unknown command")
	install(t, r)
	wantState(t, r, service.Stopped)

	r.Start()
	refused(t, r, []string{"service", "start"}, "outside the service")
	r.Stop()

	serving(r, "start")
	wantState(t, r, service.Running)
	r.Eventually("the log asks for a login", func() bool { return strings.Contains(r.Run("service", "logs"), "wegate login") })
	if printed := r.Read("journal"); printed != "" {
		t.Errorf("the service printed, to nobody:\n%s", printed)
	}
	rig.Contains(t, r.Ask(r.Login(rig.Owner), "{say=served}").Text, "served")

	r.Run("service", "uninstall")
	wantState(t, r, service.NotInstalled)
	if r.Status().Running {
		t.Error("the gateway still runs")
	}
	rig.Contains(t, r.Read("calls"), "--user enable wegate.service", "--user disable wegate.service")
	rig.Contains(t, r.Run("service", "logs", "-n", "1"), "wegate has stopped")
}

func TestRestartLeavesTheOldGatewayUnlessTheNewCanStart(t *testing.T) {
	r := newRig(t, "")
	phone := r.Login(rig.Owner)
	r.Write("bin/", "")
	must(t, os.Symlink(rig.Binary(t), r.Path("bin/wegate")))
	install(t, r)
	old := serving(r, "start")
	restart := []string{"service", "restart"}
	const leftAlone = "Nothing was restarted"

	r.Configure(notes + "keywrods = []\n")
	refused(t, r, restart, "config.toml:5", "keywrods", leftAlone)
	rig.Contains(t, r.Ask(phone, "{say=still here}").Text, "still here")

	r.Configure(notes + "[projects.other]\ndir = \"~/notes\"\nagent = \"broken\"\n[agents.broken]\ntype = \"acp\"\ncommand = [\"broken\"]\n")
	r.Program("broken", "echo cannot load its library >&2; exit 1")
	refused(t, r, restart, "cannot load its library", leftAlone)

	r.Env = append(r.Env, "OPS_KEY=only-in-this-shell")
	r.Configure(notes + "[wecom.webhooks.ops]\nkey = \"${OPS_KEY}\"\n")
	refused(t, r, restart, "OPS_KEY", leftAlone)

	r.Configure(notes)
	must(t, os.Rename(r.Path("bin/wegate"), r.Path("bin/good")))
	refused(t, r, restart, "missing or not executable", leftAlone)
	r.Program("wegate", "echo half downloaded >&2; exit 2")
	refused(t, r, restart, "half downloaded", leftAlone)

	if now := r.Status().PID; now != old {
		t.Fatalf("process %d has replaced %d", now, old)
	}
	rig.Lacks(t, r.Read("calls"), "restart", "stop")

	must(t, os.Rename(r.Path("bin/good"), r.Path("bin/wegate")))
	if serving(r, "restart") == old {
		t.Error("with all mended, the old process still serves")
	}
	r.Run("send", "after the restart")
	r.Await(phone, "after the restart")
}

func TestDoctorComparesTheShellWithTheService(t *testing.T) {
	r := newRig(t, "")
	install(t, r)
	rig.Contains(t, diagnose(t, r)[doctor.OK], "service: installed, with the same settings")

	portable.Script(t, r.Path("later/helper"), "")
	r.Env = append(r.Env, "PATH="+r.Path("bin")+":"+r.Path("later"), "HTTPS_PROXY=http://me:proxy-password@127.0.0.1:1", "ANTHROPIC_API_KEY=key-of-this-shell")
	r.Configure(notes + "[projects.other]\ndir = \"~/notes\"\nagent = \"helper\"\n[agents.helper]\ntype = \"command\"\ncommand = [\"helper\"]\n")
	d := diagnose(t, r)
	rig.Contains(t, d[doctor.Fault], "agent helper is "+r.Path("later/helper")+" in this shell, but is not on the service's PATH")
	rig.Contains(t, d[doctor.Warning], "HTTPS_PROXY", "PATH lacks "+r.Path("later"), "ANTHROPIC_API_KEY is set in this shell")
	rig.Lacks(t, d[doctor.Fault]+d[doctor.Warning], "proxy-password", "key-of-this-shell")

	r.Run("service", "install")
	d = diagnose(t, r)
	d.wantNoFault(t)
	rig.Lacks(t, d[doctor.Warning], "HTTPS_PROXY", "PATH lacks")
	rig.Lacks(t, r.Read(unit), "key-of-this-shell")

	r.Env = append(r.Env, "WEGATE_HOME="+r.Path("second"))
	refused(t, r, []string{"service", "install"}, "your service serves "+r.Path(".wegate"))
}

func TestLogFileSaysWhyStartFailed(t *testing.T) {
	r := newRig(t, "keywrods = []\n")
	refused(t, r, []string{"start", "--log-file", "log/out"}, "keywrods")
	rig.Contains(t, r.Read("log/out"), "wegate failed", "keywrods")
}

func TestStopAtEOF(t *testing.T) {
	r := newRig(t, "")
	r.Run("start", "--no-login", "--stop-at-eof", "--log-file", "out")
	rig.Contains(t, r.Read("out"), "wegate has stopped")
}
