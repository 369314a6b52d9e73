//go:build unix

package service

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"wegate/internal/config"
	"wegate/internal/daemon/home"
)

func (m machine) definition() Definition {
	return Definition{Program: "/opt/my apps/100%/wegate", Env: []string{
		"WEGATE_HOME=" + filepath.Join(m.UserHome, `笔记 $HOME %h "x" <&>`), `HTTPS_PROXY=http://u:p%40\'@127.0.0.1:7890`,
	}}
}

func TestDefinitionsAreReadBack(t *testing.T) {
	m := newMachine(t)
	m.program("systemctl", "")
	m.program("schtasks", "")
	for _, s := range []Service{{systemd{m.Env}}, {launchd{m.Env}}, {scheduler{m.Env}}} {
		if _, err := s.Definition(); !errors.Is(err, ErrNotInstalled) {
			t.Errorf("before installing: %v", err)
		}
		must(t, s.Install(t.Context(), m.definition()))
		got, err := s.Definition()
		if diff := cmp.Diff(m.definition(), got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", s.File(), err, diff)
		}
		if info, err := os.Stat(s.File()); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s is not private (%v)", s.File(), err)
		}
		must(t, os.WriteFile(s.File(), []byte("nonsense"), 0o600))
		if _, err := s.Definition(); err == nil || !strings.Contains(err.Error(), "wegate service install") {
			t.Errorf("a spoilt %s: %v", s.File(), err)
		}
	}
}

func TestUnit(t *testing.T) {
	unit, err := writeUnit(Definition{Program: "/my apps/wegate", Env: []string{"WEGATE_HOME=/a/50% $x", "PATH=/bin"}})
	must(t, err)
	for _, line := range []string{
		`ExecStart="/my apps/wegate" start --no-login --log-file "/a/50%% $$x/logs/wegate.log"`,
		`Environment="WEGATE_HOME=/a/50%% $x"`, "Environment=PATH=/bin",
		"Restart=on-failure", "KillMode=mixed", "TimeoutStopSec=45", "WantedBy=default.target",
	} {
		if !strings.Contains(string(unit), "\n"+line+"\n") {
			t.Errorf("no line %s in\n%s", line, unit)
		}
	}
	if _, err := writeUnit(Definition{Program: "/it's/wegate"}); err == nil {
		t.Error("a path that systemd refuses was accepted")
	}
}

func TestEnvironmentHasTheManagersAndDropIns(t *testing.T) {
	m := newMachine(t)
	m.Vars = append(m.Vars, "SHELL_ONLY=1")
	m.program("systemctl", `printf '%s\n' PATH=/usr/bin "SPACED=\$'a b\\tc'"`)
	s := Service{systemd{m.Env}}
	must(t, s.Install(t.Context(), m.definition()), os.Mkdir(s.File()+".d", 0o700),
		os.WriteFile(s.File()+".d/override.conf", []byte("[Service]\n#Environment=NO=1\nEnvironment=A=1 \\\n 'PATH=%h/b in'\n"), 0o600))
	d, err := s.Definition()
	must(t, err)
	env := config.Env{Vars: s.Environment(t.Context(), d)}
	for name, want := range map[string]string{"A": "1", "PATH": m.UserHome + "/b in", "SPACED": "a b\tc", "NO": "", "SHELL_ONLY": ""} {
		if got := env.Get(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestCapture(t *testing.T) {
	env := config.Env{Vars: []string{"PATH=/a:.:/b::/a", "https_proxy=http://127.0.0.1:1", "ANTHROPIC_API_KEY=sk-secret"}}
	d, err := Capture(env, "/home")
	if want := []string{"WEGATE_HOME=/home", "PATH=/a:/b", "https_proxy=http://127.0.0.1:1"}; err != nil || !slices.Equal(d.Env, want) || !filepath.IsAbs(d.Program) {
		t.Errorf("got %+v, %v", d, err)
	}
	if _, err := Capture(env, home.Dir("/a\nExecStartPre=/x")); err == nil || !strings.Contains(err.Error(), "WEGATE_HOME") {
		t.Errorf("a line break gave %v", err)
	}
}

func TestFailedInstallLeavesWhatWasThere(t *testing.T) {
	m := newMachine(t)
	s := Service{systemd{m.Env}}
	if err := s.Install(t.Context(), m.definition()); err == nil || !strings.Contains(err.Error(), "systemctl is not on PATH") {
		t.Errorf("without systemctl: %v", err)
	}
	if status, err := s.Status(t.Context()); status.State != NotInstalled {
		t.Errorf("got %+v, %v", status, err)
	}
	m.program("systemctl", "")
	must(t, s.Install(t.Context(), m.definition()))
	m.program("systemctl", "echo Failed to connect to bus; exit 1")
	if err := s.Install(t.Context(), Definition{Program: "/other"}); err == nil || !strings.Contains(err.Error(), "connect to bus") {
		t.Errorf("without a bus: %v", err)
	}
	if d, err := s.Definition(); d.Program != m.definition().Program {
		t.Errorf("got %+v, %v", d, err)
	}
}

func TestStartReportsAFailure(t *testing.T) {
	m := newMachine(t)
	m.program("systemctl", "echo SubState=auto-restart")
	s := Service{systemd{m.Env}}
	must(t, s.Install(t.Context(), m.definition()))
	if _, err := s.Start(t.Context()); err == nil || !strings.Contains(err.Error(), "wegate service logs") {
		t.Errorf("got %v", err)
	}
}

func TestLaunchd(t *testing.T) {
	m := newMachine(t)
	m.program("launchctl", `case $1 in
bootstrap) echo "state = running" >"$HOME/job";;
bootout) : >"$HOME/job";;
print) read -r job <"$HOME/job" && echo "$job";;
esac`)
	l := launchd{m.Env}
	want := func(state State) {
		t.Helper()
		if got := l.state(t.Context()); got != state {
			t.Errorf("it is %s, want %s, after\n%s", got, state, m.calls())
		}
	}
	want(Stopped)
	must(t, l.start(t.Context()), l.start(t.Context()), l.restart(t.Context()))
	want(Running)
	if calls := m.calls(); strings.Count(calls, "bootstrap "+l.domain()+" "+l.file()) != 2 || strings.Count(calls, "bootout") != 1 {
		t.Errorf("the calls were\n%s", calls)
	}
	must(t, os.WriteFile(filepath.Join(m.UserHome, "job"), []byte("last exit code = 1\n"), 0o600))
	want(Failing)
	must(t, l.stop(t.Context()))
	want(Stopped)
}

func TestLaunchdReloadsOnlyAChangedFile(t *testing.T) {
	m := newMachine(t)
	m.program("launchctl", `printf '\tprogram = /wegate\n\t\tWEGATE_HOME => /h\n\t\tTZ => UTC\n'`)
	l := launchd{m.Env}
	for zone, want := range map[string]bool{"TZ=UTC": true, "TZ=Asia/Shanghai": false, "": false} {
		must(t, Service{l}.Install(t.Context(), Definition{Program: "/wegate", Env: strings.Fields("WEGATE_HOME=/h " + zone)}))
		if l.upToDate(t.Context()) != want {
			t.Errorf("with %q in the file, want up to date to be %t", zone, want)
		}
	}
}

func TestLaunchdMayDownloadFilesAndIsNotThrottled(t *testing.T) {
	m := newMachine(t)
	m.program("launchctl", `printf '\tprogram = /wegate\n\t\tWEGATE_HOME => /h\n\tspawn type = daemon (3)\n'`)
	l := launchd{m.Env}
	s := Service{l}
	wanted := Definition{Program: "/wegate", Env: []string{"WEGATE_HOME=/h"}}
	must(t, s.Install(t.Context(), wanted))
	plist, err := os.ReadFile(s.File())
	must(t, err)
	const keys = "  <key>MaterializeDatalessFiles</key><true/>\n  <key>ProcessType</key><string>Interactive</string>\n"
	if !strings.Contains(string(plist), keys) {
		t.Fatalf("the file is:\n%s", plist)
	}
	if l.upToDate(t.Context()) {
		t.Error("a job that was loaded without the keys would not be loaded again")
	}

	// The first release wrote neither.
	must(t, os.WriteFile(s.File(), []byte(strings.Replace(string(plist), keys, "", 1)), 0o600))
	got, err := s.Definition()
	wanted.Lacks = []string{"MaterializeDatalessFiles", "ProcessType"}
	if diff := cmp.Diff(wanted, got); err != nil || diff != "" || !l.upToDate(t.Context()) {
		t.Errorf("%v\n%s", err, diff)
	}
}

func FuzzDefinition(f *testing.F) {
	for _, seed := range []string{"", `a "b\" 'c`, "%h%%", `\`, "日语;", "Environment=\\x4", "<plist><dict><key/></dict></plist>"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = readUnit(text, "/home")
		_, _ = launchd{}.decode([]byte(text))
		d, err := Capture(config.Env{}, home.Dir(text))
		if err != nil {
			return
		}
		unit, err := writeUnit(d)
		must(t, err)
		if got, err := readUnit(string(unit), "/home"); err != nil || !cmp.Equal(got, d) {
			t.Errorf("%+v came back as %+v, %v", d, got, err)
		}
	})
}
