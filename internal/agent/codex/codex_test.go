package codex

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"go.uber.org/goleak"

	"wegate/internal/agent"
	"wegate/internal/agent/agenttest"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/stdio"
)

func TestMain(m *testing.M) {
	if slices.Contains(os.Args, "app-server") {
		serveStandIn()
	}
	goleak.VerifyTestMain(m)
}

func TestSuite(t *testing.T) {
	agenttest.Run(t, agenttest.Fixture{
		New: func(t *testing.T, dir string) agent.Agent { return New(agenttest.Launch(t, dir)) },
		Missing: func(_ *testing.T, dir string) agent.Agent {
			return New(agent.Launch{Command: []string{"no-such-codex"}, Dir: dir})
		},
		Can: agenttest.Everything,
	})
}

func TestIdleSessionOutlivesAnothersCrash(t *testing.T) {
	a := New(agenttest.Launch(t, t.TempDir()))
	defer a.Close()
	var sessions [2]agent.Session
	for i := range sessions {
		var err error
		if sessions[i], err = a.Open(t.Context(), agent.Setup{}); err != nil {
			t.Fatal(err)
		}
	}
	for _, want := range []string{"turns=0;", "turns=1;"} {
		seen := new(agenttest.Recorder)
		if _, err := agenttest.Ask(t.Context(), sessions[1], "{crash}", seen); !errors.Is(err, agent.ErrCrashed) {
			t.Fatal(err)
		}
		out, err := agenttest.Ask(t.Context(), sessions[0], "{turns}", seen)
		if err != nil || seen.Answer() != want || out.Usage.InputTokens != 100 {
			t.Errorf("got %q, %+v, %v; want %q", seen.Answer(), out.Usage, err, want)
		}
	}
}

func TestShellCall(t *testing.T) {
	dir := t.TempDir()
	bash := filepath.ToSlash(filepath.Join(t.TempDir(), "bash"))
	planted := filepath.ToSlash(filepath.Join(dir, "bash")) + " -lc ls"
	for wrapped, want := range map[string]string{
		bash + ` -lc 'python3 revenue.py 今天'`: "python3 revenue.py 今天",
		bash + ` -c "echo \"it's\" "'$HOME'`:  `echo "it's" $HOME`,
		bash + ` -lc make; rm x`:              bash + ` -lc make; rm x`,
		bash + ` --rcfile x -c make`:          bash + ` --rcfile x -c make`,
		planted:                               planted,
		"git status":                          "git status",
	} {
		if got := shellCall(wrapped, dir, dir); got.Kind != agent.Execute || got.Command != want {
			t.Errorf("%s is %+v, want the command %s", wrapped, got, want)
		}
	}
}

func TestMoveNamesBothPaths(t *testing.T) {
	dir := t.TempDir()
	var it item
	stdio.Decode([]byte(`{"type":"fileChange","changes":[{"path":"a","kind":{"move_path":"../b"}}]}`), &it)
	if call, _ := describe(it, dir); !slices.Equal(call.Paths, []string{filepath.Join(dir, "a"), filepath.Join(dir, "..", "b")}) {
		t.Errorf("the paths are %q", call.Paths)
	}
}

func TestClassify(t *testing.T) {
	for text, want := range map[string]failure.Class{
		`{"message":"No.","codexErrorInfo":"contextWindowExceeded"}`:                         failure.ContextLength,
		`{"message":"No.","codexErrorInfo":{"httpConnectionFailed":{"httpStatusCode":402}}}`: failure.Billing,
		`{"message":"No.","codexErrorInfo":"usageLimitExceeded"}`:                            failure.UsageWindow,
		`{"message":"Insufficient Balance","codexErrorInfo":"usageLimitExceeded"}`:           failure.Billing,
		`{"message":"No.","codexErrorInfo":null}`:                                            failure.Other,
	} {
		var e turnError
		if stdio.Decode([]byte(text), &e); e.classify().Class != want {
			t.Errorf("%s gives %v, want %s", text, e.classify(), want)
		}
	}
}

func FuzzNotifications(f *testing.F) {
	f.Add(`{"method":"item/started","params":{"item":{"type":"commandExecution","command":"/bin/sh -c 'cat a'"}}}`)
	f.Add(`{"method":"item/completed","params":{"item":{"type":"fileChange","changes":[{"path":"a"}]}}}`)
	f.Add(`{"method":"error","params":{"willRetry":true,"error":{"codexErrorInfo":{"x":{"httpStatusCode":500}}}}}`)
	dir := f.TempDir()
	f.Fuzz(func(t *testing.T, line string) {
		var m incoming
		if !stdio.Decode([]byte(line), &m) {
			return
		}
		seen := new(agenttest.Recorder)
		th := &thread{server: &server{dir: dir, threads: map[string]*thread{}}}
		th.turn.Store(&turn{Turn: stdio.NewTurn(t.Context(), seen), thread: th})
		th.follow(m.Method, m.Params)
		for _, call := range seen.Calls() {
			if slices.ContainsFunc(call.Paths, func(p string) bool { return !filepath.IsAbs(p) }) {
				t.Errorf("a path is relative: %+v", call)
			}
		}
	})
}

func TestPowerShellIsJudgedWithoutCodexsPrefix(t *testing.T) {
	dir := t.TempDir()
	pwsh := filepath.ToSlash(filepath.Join(t.TempDir(), "pwsh.exe"))
	for _, prefix := range append([]string{""}, utf8Prefixes...) {
		got := shellCall("'"+pwsh+"' -Command '"+prefix+"git status'", dir, dir)
		if got.Shell != agent.PowerShell || got.Command != "git status" {
			t.Errorf("after %q, the call is %#v", prefix, got)
		}
	}
}
