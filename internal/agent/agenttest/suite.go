package agenttest

import (
	"context"
	"os"
	"path/filepath"
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/testkit/portable"
)

// Ability is a set of things that not every driver can do.
type Ability uint

// The abilities, each with the directives that the driver's scripted peer must obey.
const (
	// Scripted: the peer decides the answer. {say} {long} {think} {prompt} {touch} {wait}
	Scripted Ability = 1 << iota
	// Program: the peer is a program started from Launch. {cwd} {env} {hang} {crash} {garbage} {flood}
	Program
	// Resume: the agent keeps sessions, across restarts too. {turns}
	Resume
	// Tools: calls are reported, and Permit is asked. {tool} {result} {error} {request} {write}
	Tools
	// OwnTools: wegate's tools are reached, by Setup.MCP or Prompt.Tools. {mcp}
	OwnTools
	// Refusals: a provider's errors are recognised. {fail}
	Refusals
	// Usage: every turn reports input and output tokens.
	Usage

	// Everything is all of the above.
	Everything = Usage<<1 - 1
)

// Fixture is a driver with a scripted peer.
type Fixture struct {
	// New returns an agent for the project in dir. Agents for the same dir share
	// their stored sessions. The suite closes them.
	New func(t *testing.T, dir string) agent.Agent
	// Missing, if set, returns an agent whose program does not exist.
	Missing func(t *testing.T, dir string) agent.Agent
	Can     Ability
}

// Launch returns how to run this test binary, with args, as the agent of the
// project in dir. TestMain must notice the args. The environment holds an empty
// PATH, and Home(dir) as HOME.
func Launch(t testing.TB, dir string, args ...string) agent.Launch {
	t.Helper()
	if err := os.MkdirAll(Home(dir), 0o700); err != nil {
		t.Fatal(err)
	}
	return agent.Launch{
		Command: append([]string{portable.Self(t)}, args...),
		Env:     portable.Env(Home(dir), Home(dir)),
		Dir:     dir,
	}
}

// Home is the scratch home, beside dir, in which an agent keeps its sessions.
func Home(dir string) string { return dir + ".home" }

// Ask runs one turn on the given words, at the level agent.Ask.
func Ask(ctx context.Context, s agent.Session, words string, o agent.Observer) (agent.Outcome, error) {
	return s.Ask(ctx, promptOf(words), o)
}

func promptOf(words string) agent.Prompt {
	return agent.Prompt{
		Header:      "It is noon.",
		Messages:    []agent.Message{{Text: words, SentAt: time.Date(2026, 6, 2, 12, 0, 0, 0, time.UTC)}},
		Permissions: agent.Ask,
	}
}

// Run checks the promises of the Agent seam that the driver's abilities cover.
func Run(t *testing.T, f Fixture) {
	for _, c := range cases() {
		if f.Can&c.needs != c.needs {
			continue
		}
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			c.run(newTrial(t, f))
		})
	}
	if f.Missing != nil {
		t.Run("a missing program is named as such", func(t *testing.T) {
			missingProgram(newTrial(t, Fixture{New: f.Missing}))
		})
	}
}

// trial is one case's project and agent.
type trial struct {
	*testing.T
	Fixture
	ctx   context.Context
	dir   string
	agent agent.Agent
}

func newTrial(t *testing.T, f Fixture) *trial {
	dir := filepath.Join(portable.TempDir(t), "日语 notes")
	if err := os.Mkdir(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	tr := &trial{T: t, Fixture: f, ctx: ctx, dir: dir}
	tr.start()
	return tr
}

func (t *trial) start() {
	a := t.New(t.T, t.dir)
	t.agent = a
	t.Cleanup(func() { t.must(a.Close()) })
}

func (t *trial) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t *trial) open(resume string, servers ...agent.MCPServer) agent.Session {
	t.Helper()
	// The session must outlive the context that opened it.
	ctx, cancel := context.WithCancel(t.ctx)
	defer cancel()
	s, err := t.agent.Open(ctx, agent.Setup{Resume: resume, Permissions: agent.Ask, MCP: servers})
	t.must(err)
	return s
}

// ask runs a turn that must succeed.
func (t *trial) ask(s agent.Session, words string) *Recorder {
	t.Helper()
	r := new(Recorder)
	_, err := Ask(t.ctx, s, words, r)
	t.must(err)
	t.seal(r)
	return r
}

// seal checks, when the case is over, that r has been told nothing more.
func (t *trial) seal(r *Recorder) {
	before := r.count()
	t.Cleanup(func() {
		if r.count() != before {
			t.Error("the observer was called after Ask had returned")
		}
	})
}

// begin starts a turn, and returns once it is under way.
func (t *trial) begin(ctx context.Context, s agent.Session, name, words string) <-chan error {
	t.Helper()
	done := make(chan error, 1)
	go func() {
		_, err := Ask(ctx, s, "{touch="+filepath.Join(t.dir, name)+"}"+words, new(Recorder))
		done <- err
	}()
	if !awaitFile(t.ctx, filepath.Join(t.dir, name)) {
		t.Fatalf("the turn never began: %v", <-done)
	}
	return done
}

// gate returns a directive that holds a turn up, and a function that lets it go on.
func (t *trial) gate() (string, func()) {
	path := filepath.Join(t.dir, "gate")
	return "{wait=" + path + "}", func() { t.must(os.WriteFile(path, nil, 0o644)) }
}
