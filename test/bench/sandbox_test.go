//go:build linux

package bench

import (
	"os/exec"
	"strconv"
	"syscall"
	"testing"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/presets"
	"wegate/internal/config"
	"wegate/internal/testkit/rig"
	"wegate/internal/turn/confine"
	"wegate/internal/util/sandbox"
)

// BenchmarkConfinedStart starts a program that ends at once: plainly, and as a
// guest's Claude would be, from working out the policy to the built binary's
// launcher. The difference is what confinement adds to an agent's start.
func BenchmarkConfinedStart(b *testing.B) {
	program := sandbox.Command{Path: "/bin/true", Args: []string{"true"}, Env: []string{}}
	run := func(b *testing.B, c sandbox.Command) {
		if out, err := (&exec.Cmd{Path: c.Path, Args: c.Args, Env: c.Env}).CombinedOutput(); err != nil {
			b.Fatalf("%v: %s", err, out)
		}
	}
	b.Run("plain", func(b *testing.B) {
		defer reportProcessorTime(b)()
		for b.Loop() {
			run(b, program)
		}
	})
	for _, c := range []struct {
		name, keys string
		entries    int // more in the user's home
	}{
		{"project", "", 0},
		{"rest of the disk", "allow_commands = ['ls']", 0},
		{"rest of a crowded disk", "allow_commands = ['ls']", 1000},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := rig.New(b)
			r.Write("notes/", "")
			for i := range c.entries {
				r.Write(strconv.Itoa(i), "")
			}
			r.Configure("[projects.notes]\ndir = '~/notes'\nagent = 'claude'\n" + c.keys)
			cfg, err := config.Load(r.Path(".wegate"), config.Env{UserHome: r.Dir, Vars: r.Env})
			if err != nil {
				b.Fatal(err)
			}
			launcher := rig.Binary(b)
			turn := confine.Turn{Config: cfg, Project: cfg.Projects[0], Level: agent.ReadOnly, Shared: true}
			entries := map[string]*presets.Entry{} // the gateway keeps these for each version of the config
			for name := range cfg.Agents {
				entries[name] = presets.Lookup(cfg, name, turn.Project.Dir)
			}
			turn.Entry = func(name string) *presets.Entry { return entries[name] }
			defer reportProcessorTime(b)()
			for b.Loop() {
				confinement := turn.Confine(turn.Agent("claude"), confine.Needs{})
				if err := confinement.Prepare(); err != nil {
					b.Fatal(err)
				}
				c, err := confinement.Policy().Confine(program)
				if err != nil {
					b.Fatal(err)
				}
				c.Path = launcher
				run(b, c)
			}
		})
	}
}

// reportProcessorTime returns a function that reports what this process and its
// children have used since the call.
func reportProcessorTime(b *testing.B) (report func()) {
	used := func() (total time.Duration) {
		for _, who := range []int{syscall.RUSAGE_SELF, syscall.RUSAGE_CHILDREN} {
			var usage syscall.Rusage
			_ = syscall.Getrusage(who, &usage) // both values are valid
			total += time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
		}
		return total
	}
	before := used()
	return func() { b.ReportMetric((used()-before).Seconds()*1000/float64(b.N), "cpu-ms/op") }
}
