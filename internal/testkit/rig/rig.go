package rig

import (
	"bytes"
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/ilink/ilinktest"
	"wegate/internal/agent/agenttest"
	"wegate/internal/daemon"
	"wegate/internal/daemon/home"
	"wegate/internal/store"
	"wegate/internal/testkit/portable"
)

// Patience bounds every wait. It is generous, so that no test depends on speed.
const Patience = 90 * time.Second

// Owner is the WeChat user whom tests link first.
const Owner = "owner@im.wechat"

// Rig is one user's machine.
type Rig struct {
	// Dir is the user's home folder. Relative paths given to a Rig start here,
	// and the only folder on the PATH is its bin.
	Dir    string
	WeChat *ilinktest.Server
	// Env is the whole environment of wegate. A test may add to it.
	Env []string
	// Wrapper, if set, is a command that executes wegate, such as one that changes the user.
	Wrapper []string

	t         testing.TB
	gateway   *exec.Cmd
	askToStop func() error
	exited    chan error
}

// New returns a machine on which wegate has never run.
func New(t testing.TB) *Rig {
	t.Helper()
	dir := portable.TempDir(t)
	r := &Rig{t: t, Dir: dir, WeChat: ilinktest.NewServer()}
	r.Env = append(portable.Env(dir, r.Path("bin")), "WEGATE_WECHAT_URL="+r.WeChat.URL)
	t.Cleanup(func() {
		r.Kill()
		r.WeChat.Close()
		log := r.Log()
		if strings.Contains(log, "DATA RACE") || strings.Contains(log, "panic:") {
			t.Error("the gateway raced or panicked")
		}
		if t.Failed() {
			t.Logf("the end of the gateway's log:\n%s", log[max(0, len(log)-8000):])
		}
	})
	return r
}

// Path returns an absolute path.
func (r *Rig) Path(name string) string { return filepath.Join(r.Dir, filepath.FromSlash(name)) }

// Write creates a file and its folders. A name that ends in / is only a folder.
func (r *Rig) Write(name, content string) {
	r.t.Helper()
	folder, file := filepath.Split(name)
	err := os.MkdirAll(r.Path(folder), 0o700)
	if err == nil && file != "" {
		err = os.WriteFile(r.Path(name), []byte(content), 0o600)
	}
	if err != nil {
		r.t.Fatal(err)
	}
}

// Program puts a shell script on the PATH. See portable.Script.
func (r *Rig) Program(name, script string) {
	r.t.Helper()
	portable.Script(r.t, r.Path("bin/"+name), script)
}

// Read returns a file's content, or "" if it is not there.
func (r *Rig) Read(name string) string {
	data, _ := os.ReadFile(r.Path(name))
	return string(data)
}

// Configure writes the config: the given text, then a [wechat] table without
// pacing unless the text has its own, and the agent "scripted" (see agenttest).
func (r *Rig) Configure(config string) {
	r.t.Helper()
	if !strings.Contains(config, "[wechat]") {
		config += "\n[wechat]\nsend_gap = \"0s\"\n"
	}
	command, _ := json.Marshal([]string{portable.Self(r.t), agenttest.ACPArg, r.Path("scripted")}) // also valid TOML
	r.Write(".wegate/config.toml", config+"\n[agents.scripted]\ntype = \"acp\"\ncommand = "+string(command)+"\n")
}

// Prompts returns what the scripted agent has been given, oldest first.
func (r *Rig) Prompts() []agenttest.SeenPrompt {
	r.t.Helper()
	prompts, err := agenttest.ReadPrompts(r.Path("scripted"))
	if err != nil {
		r.t.Fatal(err)
	}
	return prompts
}

// Command returns a wegate command that has not been started.
func (r *Rig) Command(ctx context.Context, args ...string) *exec.Cmd {
	words := slices.Concat(r.Wrapper, []string{Binary(r.t)}, args)
	cmd := exec.CommandContext(ctx, words[0], words[1:]...)
	cmd.Dir, cmd.Env, cmd.WaitDelay = r.Dir, r.Env, time.Second
	return cmd
}

// Try runs a command to its end.
func (r *Rig) Try(args ...string) (stdout, stderr string, code int) {
	r.t.Helper()
	Binary(r.t) // not on the command's time
	ctx, cancel := context.WithTimeout(r.t.Context(), Patience)
	defer cancel()
	var out, errOut bytes.Buffer
	cmd := r.Command(ctx, args...)
	cmd.Stdout, cmd.Stderr = &out, &errOut
	if err := cmd.Run(); cmd.ProcessState == nil || ctx.Err() != nil {
		r.t.Fatalf("wegate %q: %v\n%s%s", args, err, &out, &errOut)
	}
	return out.String(), errOut.String(), cmd.ProcessState.ExitCode()
}

// Run runs a command that must succeed, and returns its standard output.
func (r *Rig) Run(args ...string) string {
	r.t.Helper()
	stdout, stderr, code := r.Try(args...)
	if code != 0 {
		r.t.Fatalf("wegate %q exited with %d:\n%s%s", args, code, stdout, stderr)
	}
	return stdout
}

// JSON runs a command with --json, and decodes what it prints.
func (r *Rig) JSON(into any, args ...string) {
	r.t.Helper()
	if err := json.Unmarshal([]byte(r.Run(append(args, "--json")...)), into); err != nil {
		r.t.Fatalf("wegate %q --json: %v", args, err)
	}
}

// Status returns what `wegate status` reports.
func (r *Rig) Status() (s daemon.Status) {
	r.t.Helper()
	r.JSON(&s, "status")
	return s
}

// Turns returns what `wegate turns` reports, newest first.
func (r *Rig) Turns() (turns []store.TurnView) {
	r.t.Helper()
	r.JSON(&turns, "turns")
	return turns
}

// Login links a user by `wegate login`, and returns their phone.
func (r *Rig) Login(user string, flags ...string) *ilinktest.Phone {
	r.t.Helper()
	phone := r.WeChat.Phone(user)
	phone.Scan(ilinktest.Scan{})
	r.Run(append([]string{"login"}, flags...)...)
	return phone
}

// Await waits for a bubble that contains want.
func (r *Rig) Await(phone *ilinktest.Phone, want string) ilinktest.Bubble {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), Patience)
	defer cancel()
	bubble, err := phone.Await(ctx, want)
	if err != nil {
		r.t.Fatal(err)
	}
	return bubble
}

// Ask sends a text, and returns the next bubble.
func (r *Rig) Ask(phone *ilinktest.Phone, text string) ilinktest.Bubble {
	r.t.Helper()
	return r.Next(phone, func() { phone.Say(text) })
}

// Next calls act, and returns the first bubble that appears afterwards.
func (r *Rig) Next(phone *ilinktest.Phone, act func()) ilinktest.Bubble {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), Patience)
	defer cancel()
	seen := len(phone.Bubbles())
	act()
	bubbles, err := phone.AwaitCount(ctx, seen+1)
	if err != nil {
		r.t.Fatal(err)
	}
	return bubbles[seen]
}

// Eventually waits for a condition.
func (r *Rig) Eventually(what string, holds func() bool) {
	r.t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// Launch runs `wegate start`, and does not wait for it to be ready.
func (r *Rig) Launch() {
	r.t.Helper()
	log, err := os.OpenFile(r.Path("gateway.log"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		r.t.Fatal(err)
	}
	defer log.Close()
	cmd, exited := r.Command(context.Background(), "start"), make(chan error, 1)
	cmd.Stdout, cmd.Stderr = log, log
	if r.askToStop, err = stoppable(cmd); err != nil {
		r.t.Fatal(err)
	}
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	go func() { exited <- cmd.Wait() }()
	r.gateway, r.exited = cmd, exited
}

// Start runs `wegate start`, and waits until it serves.
func (r *Rig) Start() {
	r.t.Helper()
	r.Launch()
	socket := daemon.Socket(home.Dir(r.Path(".wegate")))
	r.Eventually("the gateway serves", func() bool {
		if len(r.exited) > 0 {
			r.t.Fatal("the gateway exited")
		}
		status, _ := daemon.StatusRoute.Call(r.t.Context(), socket, daemon.StatusRequest{})
		return status.Running
	})
}

// Kill ends the gateway at once, if it runs.
func (r *Rig) Kill() {
	if r.gateway != nil {
		_, _ = r.gateway.Process.Kill(), <-r.exited // however it ended
		r.gateway = nil
	}
}

// Terminate asks the gateway to stop. The function that it returns waits for
// the gateway to exit, which it must do cleanly.
func (r *Rig) Terminate() (wait func()) {
	r.t.Helper()
	if err := r.askToStop(); err != nil {
		r.t.Fatal(err)
	}
	return func() {
		r.t.Helper()
		r.Eventually("the gateway exits", func() bool { return len(r.exited) > 0 })
		r.gateway = nil
		if err := <-r.exited; err != nil {
			r.t.Fatalf("the gateway's exit: %v", err)
		}
	}
}

// Stop ends the gateway gracefully.
func (r *Rig) Stop() {
	r.t.Helper()
	r.Terminate()()
}

// Log returns all that the gateway has printed.
func (r *Rig) Log() string { return r.Read("gateway.log") }

// Contains fails the test unless text holds every one of wants.
func Contains(t testing.TB, text string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
}

// Lacks fails the test if text holds any of unwanted.
func Lacks(t testing.TB, text string, unwanted ...string) {
	t.Helper()
	for _, bad := range unwanted {
		if strings.Contains(text, bad) {
			t.Errorf("%q should not be in:\n%s", bad, text)
		}
	}
}
