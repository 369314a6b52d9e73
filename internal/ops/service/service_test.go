package service

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"go.uber.org/goleak"

	"wegate/internal/config"
	"wegate/internal/testkit/portable"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// machine is a user whose PATH has only stand-ins.
type machine struct {
	config.Env
	t *testing.T
}

func newMachine(t *testing.T) machine {
	dir := t.TempDir()
	return machine{config.Env{UserHome: dir, Vars: append(portable.Env(dir, dir), "USERNAME=mei", "USERDOMAIN=PC")}, t}
}

// program makes a stand-in that notes its arguments, and then runs script.
func (m machine) program(name, script string) string {
	return portable.Script(m.t, filepath.Join(m.UserHome, name), `echo "$*" >>"$HOME/calls"`+"\n"+script)
}

func (m machine) calls() string {
	data, _ := os.ReadFile(filepath.Join(m.UserHome, "calls"))
	return string(data)
}

func TestSupervisor(t *testing.T) {
	for script, state := range map[string]State{`read -r _; echo "drained $WEGATE_HOME" >>"$HOME/calls"`: Running, "exit 1": Failing} {
		m := newMachine(t)
		m.program("schtasks", "")
		task := scheduler{m.Env}
		must(t, Service{task}.Install(t.Context(), Definition{Program: m.program("gateway", script), Env: []string{"WEGATE_HOME=" + portable.Abs("/h")}}))
		ended := make(chan error)
		go func() { ended <- Supervise(t.Context(), m.Env) }()
		if !await(t.Context(), managerTimeout, func(ctx context.Context) bool { return task.state(ctx) == state }) {
			t.Errorf("it never was %s", state)
		}
		must(t, task.restart(t.Context()))
		if !await(t.Context(), managerTimeout, func(context.Context) bool { return strings.Count(m.calls(), "--stop-at-eof") >= 2 }) {
			t.Error("no second gateway was started")
		}
		must(t, task.stop(t.Context()), <-ended)
		if calls := m.calls(); state == Running && !strings.HasSuffix(calls, "drained "+portable.Abs("/h")+"\n/End /TN wegate-mei\n") {
			t.Errorf("the calls were\n%s", calls)
		}
	}
}
