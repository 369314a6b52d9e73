// Package jobs tests jobs and reminders through the built binary.
package jobs

import (
	"encoding/json"
	"os"
	"slices"
	"strconv"
	"testing"

	"wegate/internal/store"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
)

// machine is a rig with the program "do", and ways to look at runs.
type machine struct {
	*rig.Rig
	t *testing.T
}

func bare(t *testing.T) machine {
	t.Parallel()
	m := machine{rig.New(t), t}
	m.install("do", portable.Self(t))
	return m
}

// newMachine has a project "notes" with the scripted agent. The config goes on
// in that project's table.
func newMachine(t *testing.T, config string) machine {
	m := bare(t)
	m.Write("notes/STATE.md", "yesterday")
	m.configure(config)
	return m
}

func (m machine) configure(config string) {
	m.Configure("language = 'en'\ntimezone = 'Asia/Shanghai'\ndefault_project = 'notes'\n[projects.notes]\ndir = '~/notes'\nagent = 'scripted'\n" + config)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (m machine) install(name, program string) {
	portable.Link(m.t, program, m.Path("bin/"+name))
}

// run does `jobs run`, and checks that its exit status tells the outcome.
func (m machine) run(want store.RunStatus, args ...string) (r store.RunView) {
	m.t.Helper()
	stdout, stderr, code := m.Try(append([]string{"jobs", "run", "--json"}, args...)...)
	if err := json.Unmarshal([]byte(stdout), &r); err != nil || r.Status != want || (code == 0) != (want == store.RunPassed) {
		m.t.Fatalf("jobs run %q exited with %d, want %s:\n%.3000s%s", args, code, want, stdout, stderr)
	}
	return r
}

// fails runs a job that must fail at a step, for a cause.
func (m machine) fails(step, cause string, args ...string) store.RunView {
	m.t.Helper()
	r := m.run(store.RunFailed, args...)
	if rig.Contains(m.t, r.Error, cause); r.FailedStep != step {
		m.t.Errorf("%q failed at %q, want %q", args, r.FailedStep, step)
	}
	return r
}

// refuses runs a command that must exit 1 and say why.
func (m machine) refuses(why string, args ...string) {
	m.t.Helper()
	_, stderr, code := m.Try(args...)
	if rig.Contains(m.t, stderr, why); code != 1 {
		m.t.Errorf("%q exited with %d", args, code)
	}
}

// ended waits until n runs have ended, and returns all runs, oldest first.
func (m machine) ended(n int) (runs []store.RunView) {
	m.t.Helper()
	m.Eventually(strconv.Itoa(n)+" runs have ended", func() bool {
		runs = nil
		m.JSON(&runs, "jobs", "history")
		slices.Reverse(runs)
		return len(slices.DeleteFunc(slices.Clone(runs), func(r store.RunView) bool { return !r.Ended() })) >= n
	})
	return runs
}

func (m machine) show(id int64) (r store.RunView) {
	m.t.Helper()
	m.JSON(&r, "jobs", "show", strconv.FormatInt(id, 10))
	return r
}

func (m machine) has(name, want string) {
	m.t.Helper()
	if got := m.Read(name); got != want {
		m.t.Errorf("%s holds %q, want %q", name, got, want)
	}
}

func (m machine) await(name, want string) {
	m.t.Helper()
	m.Eventually(name+" holds "+want, func() bool { return m.Read(name) == want })
}

// files lists the files, but not the folders, in a folder.
func (m machine) files(dir string) (names []string) {
	entries, _ := os.ReadDir(m.Path(dir)) // a missing one has none
	for _, e := range entries {
		if !e.IsDir() {
			names = append(names, e.Name())
		}
	}
	return names
}
